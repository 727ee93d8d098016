//! The evidence of one step.

use crate::matching::{Element, Observation};
use crate::recording::Fingerprint;
use reprise_language::lessons::Pointer;
use reprise_language::sentence::Check;
use reprise_language::worded;
use serde::{Deserialize, Serialize};

/// What one step saw, such as its requests, console output and checks. It is stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub url: String,
    pub console: Vec<ConsoleLine>,
    /// The exceptions that the page threw and nothing caught.
    pub errors: Vec<String>,
    pub requests: Vec<Request>,
    pub choices: Vec<Choice>,
    pub checks: Vec<CheckEvidence>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub heals: Vec<HealEvidence>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<Control>,
    /// The request that the step sent by itself, with no browser.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent: Option<Box<crate::fetched::HttpRequest>>,
    /// The reply, the rows or the email that the step fetched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetched: Option<Box<crate::fetched::Gathered>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Box<crate::fetched::ClaimEvidence>>,
    /// The width and height of the browser's viewport.
    pub viewport: Option<(u32, u32)>,
    /// The parts of the evidence that could not be collected, so that their absence is not read as "nothing happened".
    pub missing: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConsoleLine {
    pub level: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub kind: RequestKind,
    /// The HTTP status of the answer. If there is neither a status nor an error, the request was still unanswered.
    pub status: Option<u16>,
    pub error: Option<String>,
    /// Whether the answer came from the test's own `requests to … answer` step.
    pub stubbed: bool,
    pub started_at: i64,
    pub duration_ms: u32,
}

worded! {
    RequestKind {
        Document = "document",
        /// A script or a style sheet.
        Code = "code",
        Fetch = "fetch",
        #[default]
        Other = "other",
    }
}

/// How an element was chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub element: String,
    pub why: String,
    #[serde(default)]
    pub by: ChosenBy,
    /// How sure the choice is. A heal's score is with the step's result.
    #[serde(default)]
    pub confidence: Option<super::Confidence>,
    /// The frames that lead to the element, each by its index in the page that holds it.
    pub frame: Vec<u32>,
    pub runners_up: Vec<String>,
    /// Whether the element is a password field.
    pub secret: bool,
}

/// The evidence that is needed to judge a check again without a browser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckEvidence {
    /// The check, with its placeholders filled.
    pub check: Check,
    /// The page before the action that the check follows.
    pub before: Option<Observation>,
    pub after: Observation,
    /// Whether the check's text had to be the whole text of an element, as it was when recorded.
    #[serde(default)]
    pub whole: bool,
}

/// The evidence that is needed to decide on a heal again without a browser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HealEvidence {
    pub recorded: Fingerprint,
    pub controls: Vec<Element>,
}

/// A control on the page where a step failed, which a person can point to in a repair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub pointer: Pointer,
    /// The control's left, top, width and height in the step's picture, if the picture shows it.
    pub place: Option<[i32; 4]>,
}

worded! {
    ChosenBy {
        #[default]
        Words = "words",
        Recording = "recording",
        Heal = "heal",
        Model = "model",
        Pin = "pin",
    }
}
