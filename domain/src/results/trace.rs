//! An attempt's evidence, cut down to what tells one cause from another.

use super::RequestKind;
use reprise_language::sentence::Verb;
use reprise_language::worded;
use serde::{Deserialize, Serialize};

/// The summary of an attempt's evidence that the review works from. Every text in it is masked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// The steps that ran, without the clean-up.
    pub steps: Vec<StepTrace>,
    /// The lines of text on the page at the failure.
    pub text: Vec<String>,
    /// Whether the page had a password field at the failure.
    pub asks_for_password: bool,
    /// A field that failed the browser's own validation, and so kept its form from being submitted.
    pub unfilled: Option<String>,
    /// Whether what the failed step waited for came just after its time ran out.
    pub came_late: bool,
    /// In a sensitivity run, the defect that the attempt was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeded: Option<crate::defects::SeededDefect>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepTrace {
    pub text: String,
    pub action: Verb,
    /// The texts that the step's sentence looks for or types, with their placeholders unfilled.
    pub words: Vec<String>,
    pub check: CheckKind,
    /// A short digest of the text as the sentence has it, if the step typed into a password field.
    pub password: Option<String>,
    /// Whether the step's recorded element was in one record of a list.
    pub listed: bool,
    /// The page's path at the end of the step.
    pub path: String,
    pub changed_page: bool,
    /// The phrases in the step's snapshot that suggest trouble, such as "out of stock".
    pub phrases: Vec<String>,
    /// Digests of the texts in the step's snapshot.
    pub texts: Vec<u16>,
    /// Whether the step acted on a healed element.
    pub healed: bool,
    /// Whether the step's check was already true before the action that it follows.
    pub held_before: bool,
    /// Whether the step is a check, either in the grammar or for a model.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub checks: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    pub calls: Vec<Call>,
    pub errors: Vec<String>,
}

worded! {
    /// What a step checks or waits for, where the grammar says so.
    CheckKind {
        /// The step is an action, or a sentence for a model.
        #[default]
        None = "",
        /// The step looks for some words on the page or in its title.
        Text = "text",
        /// The step expects something to be absent.
        Absence = "absence",
        /// The step expects an element to be there.
        Element = "element",
        /// The step expects an element, a reply, a row or an email to have a certain value or state.
        Value = "value",
        /// The step expects the page to be at a certain address.
        Address = "address",
    }
}

/// One HTTP request in an attempt's trace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    pub method: String,
    /// The host of a third party, or an empty string for the application's own site.
    pub host: String,
    pub path: String,
    pub kind: RequestKind,
    pub status: Option<u16>,
    pub error: Option<String>,
    pub at: i64,
    pub duration_ms: u32,
}

impl StepTrace {
    pub fn is_action(&self) -> bool {
        self.check == CheckKind::None
            && !matches!(self.action, Verb::Remember | Verb::Stub | Verb::Cookie | Verb::Network)
    }
}

impl Call {
    pub fn is_own(&self) -> bool {
        self.host.is_empty()
    }

    pub fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    pub fn is_trouble(&self) -> bool {
        self.error.is_some() || self.status.is_some_and(|status| status >= 400)
    }

    /// Returns whether the application's own code failed with a server error, rather than a gateway in front of it.
    pub fn is_crash(&self) -> bool {
        self.is_own() && self.status.is_some_and(|status| status >= 500 && !(502..=504).contains(&status))
    }

    pub fn is_tracking(&self) -> bool {
        let endpoint = self.endpoint();
        ["analytic", "/collect", "/track", "telemetry", "beacon", "/metrics", "pixel"]
            .iter()
            .any(|sign| endpoint.contains(sign))
    }

    pub fn is_slow(&self) -> bool {
        self.duration_ms >= 800
    }

    /// Returns the method and the path pattern, such as `POST /orders/*`, which is the same for every record.
    pub fn endpoint(&self) -> String {
        format!("{} {}{}", self.method, self.host, path_pattern(&self.path))
    }

    /// Describes the request and how it ended, as in `POST /orders/7 answered 500`.
    pub fn describe(&self) -> String {
        let answer = match (self.status, &self.error) {
            (_, Some(error)) => format!("failed with {error}"),
            (Some(status), None) => format!("answered {status}"),
            (None, None) => "was not answered".to_owned(),
        };
        format!("{} {}{} {answer}", self.method, self.host, self.path)
    }
}

/// Returns the path with `*` for each part that names a record: an id, or what follows a plural such as `/products`.
pub fn path_pattern(path: &str) -> String {
    let is_id = |part: &str| {
        part.matches(char::is_numeric).count() >= part.len().clamp(1, 2)
            || part.split('-').any(|word| word.parse::<u64>().is_ok())
    };
    let is_collection = |part: &str| {
        part.ends_with('s') && !["settings", "preferences", "accounts", "docs", "tools", "status"].contains(&part)
    };
    let is_verb = |part: &str| {
        ["", "new", "add", "edit", "search", "export", "import", "remove", "delete"].contains(&part)
            || part.contains('.')
    };
    let parts: Vec<&str> = path.split('/').collect();
    let is_record = |at: usize| is_id(parts[at]) || (at > 0 && is_collection(parts[at - 1]) && !is_verb(parts[at]));
    (0..parts.len()).map(|at| if is_record(at) { "*" } else { parts[at] }).collect::<Vec<_>>().join("/")
}

impl Trace {
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.steps.iter().flat_map(|step| &step.calls)
    }

    /// Returns each failed request and uncaught error, in a form that is the same from one attempt to the next.
    pub(crate) fn noises(&self) -> impl Iterator<Item = String> {
        let errors = self.steps.iter().flat_map(|step| &step.errors).map(|error| noise_of_error(error));
        self.calls().filter(|call| call.is_trouble()).map(noise_of_call).chain(errors)
    }
}

pub(crate) fn noise_of_call(call: &Call) -> String {
    format!("{} {}", call.endpoint(), call.status.unwrap_or(0))
}

pub(crate) fn noise_of_error(error: &str) -> String {
    error.replace(char::is_numeric, "")
}
