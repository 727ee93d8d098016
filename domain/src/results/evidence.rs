//! What one step saw, as it is stored.

use crate::matching::{Element, Observation};
use crate::recording::Fingerprint;
use reprise_language::lessons::Pointer;
use reprise_language::sentence::Check;
use reprise_language::worded;
use serde::{Deserialize, Serialize};

/// What one step saw. Stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub url: String,
    pub console: Vec<ConsoleLine>,
    /// Exceptions that nothing caught.
    pub errors: Vec<String>,
    pub requests: Vec<Request>,
    pub choices: Vec<Choice>,
    pub checks: Vec<CheckEvidence>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub heals: Vec<HealEvidence>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<Control>,
    /// The reply, the rows or the email that the step fetched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetched: Option<Box<crate::fetched::Gathered>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Box<crate::fetched::ClaimEvidence>>,
    /// Its width and height.
    pub viewport: Option<(u32, u32)>,
    /// What could not be collected, so that its absence is not read as "nothing happened".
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
    /// Without this or an error, the request was still unanswered.
    pub status: Option<u16>,
    pub error: Option<String>,
    /// The test's own `requests to … answer` step gave the answer.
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
    /// The frames that lead to it, by their place in each page.
    pub frame: Vec<u32>,
    pub runners_up: Vec<String>,
    /// It is a password field.
    pub secret: bool,
}

/// Enough to judge a check again with no browser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckEvidence {
    /// With its placeholders filled.
    pub check: Check,
    /// The page before the action that the check follows.
    pub before: Option<Observation>,
    pub after: Observation,
    /// Its text had to be a whole element, as when it was recorded.
    #[serde(default)]
    pub whole: bool,
}

/// Enough to decide on a heal again with no browser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HealEvidence {
    pub recorded: Fingerprint,
    pub controls: Vec<Element>,
}

/// A control on a failing page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub pointer: Pointer,
    /// Left, top, width and height in the picture, if it is in it.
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
