//! Why a step failed.

use reprise_language::worded;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The names on the page most like the step's words.
    pub nearest: Vec<String>,
    /// Tells it from the step's other failures, if it is one that can be accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Box<str>>,
}

worded! {
    FailureKind {
        /// The step could not be carried out as it is written.
        #[default]
        Step = "step",
        NotFound = "not_found",
        NoScope = "no_scope",
        Ambiguous = "ambiguous",
        Covered = "covered",
        /// The element is there but disabled, moving or out of reach.
        NotReady = "not_ready",
        /// The element was acted on and did not take the value.
        NoEffect = "no_effect",
        Mismatch = "mismatch",
        ErrorPage = "error_page",
        /// A write that a step set off ended in a server error or got no answer.
        FailedWrite = "failed_write",
        Dialog = "dialog",
        Navigation = "navigation",
        /// The page was still loading or writing when the time ran out.
        Busy = "busy",
        Hang = "hang",
        /// The model answered, but not with a way to carry the step out.
        Agent = "agent",
        /// The model did not answer.
        Model = "model",
        Browser = "browser",
        /// A database or a mailbox could not be used.
        BackEnd = "back_end",
        Cancelled = "cancelled",
    }
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), ..Self::default() }
    }

    pub fn comparing(self, expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self { expected: Some(expected.into()), actual: Some(actual.into()), ..self }
    }
}

impl FailureKind {
    /// Whether it says anything about the test or the application, rather than about Reprise's own means.
    pub fn is_the_tests(self) -> bool {
        !matches!(self, Self::Browser | Self::BackEnd | Self::Cancelled | Self::Model)
    }

    /// Whether the step found nothing to act on or to confirm, which an optional step may.
    pub fn is_absence(self) -> bool {
        matches!(
            self,
            Self::NotFound | Self::NoScope | Self::Covered | Self::NotReady | Self::Mismatch | Self::ErrorPage
        )
    }
}
