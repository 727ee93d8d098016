//! An attempt's evidence, cut down to what tells one cause from another.

use super::RequestKind;
use reprise_language::sentence::Verb;
use reprise_language::worded;
use serde::{Deserialize, Serialize};

/// Every text in it is masked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// The steps that ran, without the clean-up.
    pub steps: Vec<StepTrace>,
    /// The lines of text on the page at the failure.
    pub text: Vec<String>,
    /// The page had a password field at the failure.
    pub asks_for_password: bool,
    /// A field that the browser's own validation would not let a form be sent with.
    pub unfilled: Option<String>,
    /// What the failed step waited for came just after its time ran out.
    pub came_late: bool,
    /// In a sensitivity run, the defect that it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeded: Option<crate::defects::SeededDefect>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepTrace {
    pub text: String,
    pub action: Verb,
    /// What its sentence looks for or types, with placeholders.
    pub words: Vec<String>,
    pub check: CheckKind,
    /// A digest of the sentence, if it typed into a password field.
    pub password: Option<String>,
    /// Its recorded element was one record of a list.
    pub listed: bool,
    /// The page's path at its end.
    pub path: String,
    pub changed_page: bool,
    /// The telling phrases in its snapshot.
    pub phrases: Vec<String>,
    /// Digests of the words in its snapshot.
    pub texts: Vec<u16>,
    /// It acted on a healed element.
    pub healed: bool,
    /// Its check was true before the action that it follows, too.
    pub held_before: bool,
    /// The step is a check, in the grammar or for a model.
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
        /// Some words are on the page or in its title.
        Text = "text",
        /// Something is not there.
        Absence = "absence",
        /// An element is there.
        Element = "element",
        /// An element, a reply, a row or an email has a certain value or state.
        Value = "value",
        /// The page is at a certain address.
        Address = "address",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    pub method: String,
    /// Empty for the application's own site.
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
        self.check == CheckKind::None && !matches!(self.action, Verb::Remember | Verb::Stub)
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

    /// The application's own code failed, rather than something in front of it.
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

    /// `POST /orders/*`: the same for every record.
    pub fn endpoint(&self) -> String {
        format!("{} {}{}", self.method, self.host, path_pattern(&self.path))
    }

    /// `POST /orders/7 answered 500`.
    pub fn describe(&self) -> String {
        let answer = match (self.status, &self.error) {
            (_, Some(error)) => format!("failed with {error}"),
            (Some(status), None) => format!("answered {status}"),
            (None, None) => "was not answered".to_owned(),
        };
        format!("{} {}{} {answer}", self.method, self.host, self.path)
    }
}

/// A path with `*` for each part that names a record: an id, or what follows a plural such as `/products`.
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

    /// Each failed request and uncaught error, in a form that is the same from one attempt to the next.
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
