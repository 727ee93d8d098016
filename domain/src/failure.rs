//! Why a step failed.

use reprise_language::worded;
use serde::{Deserialize, Serialize};

/// A failed step. Rules go by `kind` and `detail`. The texts are for people, and may quote the page under test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredFailure")]
pub struct Failure {
    pub kind: FailureKind,
    pub detail: FailureDetail,
    pub message: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The names on the page most like the step's words.
    pub nearest: Vec<String>,
    /// What the page has in place of the step's target, such as an element of another kind with that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Sentences to paste in place of the step. Each names one element on the page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sentences: Vec<String>,
    /// A digest that tells this failure from the step's other failures. It is set only if the failure can be accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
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

worded! {
    /// What tells two failures of one kind apart, where a rule needs to.
    FailureDetail {
        #[default]
        None = "none",
        /// The scope that was not found is a row, or the words of `next to`.
        MissingRow = "missing_row",
        /// The step's words name an element in each of several different rows.
        SeveralRows = "several_rows",
        /// The step's words name an element in each of several rows that read the same.
        DuplicateRows = "duplicate_rows",
        /// The click may pay, delete or send, and nobody has confirmed it.
        Unconfirmed = "unconfirmed",
    }
}

/// A failure as it is stored. Database format 3 has no `detail`, which is then worked out from the message.
#[derive(Deserialize)]
struct StoredFailure {
    kind: FailureKind,
    detail: Option<FailureDetail>,
    message: String,
    expected: Option<String>,
    actual: Option<String>,
    nearest: Vec<String>,
    note: Option<String>,
    #[serde(default)]
    sentences: Vec<String>,
    signature: Option<Box<str>>,
}

impl From<StoredFailure> for Failure {
    fn from(
        StoredFailure { kind, detail, message, expected, actual, nearest, note, sentences, signature }: StoredFailure,
    ) -> Self {
        let detail = detail.unwrap_or_else(|| match kind {
            FailureKind::NoScope if message.contains(" row") || message.ends_with("next to") => {
                FailureDetail::MissingRow
            }
            FailureKind::Ambiguous if message.matches("in the row").count() > 2 => FailureDetail::SeveralRows,
            _ => FailureDetail::None,
        });
        Self { kind, detail, message, expected, actual, nearest, note, sentences, signature }
    }
}

impl Failure {
    /// Returns the failure of a step that was stopped because its run was cancelled.
    pub fn cancelled() -> Self {
        Self::new(FailureKind::Cancelled, "the run was cancelled")
    }

    /// Returns the failure of a step whose time ran out while it was waiting for `what`, such as `the page to load`.
    pub fn timed_out(what: &str) -> Self {
        Self::new(FailureKind::Busy, format!("the time ran out while waiting for {what}"))
    }

    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), ..Self::default() }
    }

    pub fn comparing(self, expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self { expected: Some(expected.into()), actual: Some(actual.into()), ..self }
    }
}

impl FailureKind {
    /// Returns whether the failure says anything about the test or the application, rather than about a browser, model
    /// or back end that Reprise uses.
    pub fn is_the_tests(self) -> bool {
        !matches!(self, Self::Browser | Self::BackEnd | Self::Cancelled | Self::Model)
    }

    /// Returns whether the step found nothing to act on or to confirm, which is allowed for an optional step.
    pub fn is_absence(self) -> bool {
        matches!(
            self,
            Self::NotFound | Self::NoScope | Self::Covered | Self::NotReady | Self::Mismatch | Self::ErrorPage
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_a_failure_stored_without_a_detail_gets_one_from_its_message() {
        let message = r#"could not find the row "Jug" to look in"#;
        let mut stored = json!({"kind": "no_scope", "message": message, "nearest": []});
        let read = |stored: &serde_json::Value| Failure::deserialize(stored).expect("a failure").detail;
        assert_eq!(read(&stored), FailureDetail::MissingRow);
        stored["detail"] = json!("none");
        assert_eq!(read(&stored), FailureDetail::None);
    }
}
