//! The defects that a sensitivity run seeds between a test and its application.

mod tamper;

pub use tamper::{change_value, of_no_record};

use crate::fetched::HttpReply;
use reprise_language::sentence::{Check, Sentence};
use reprise_language::worded;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Defect {
    pub step: u32,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// A write never reaches the application, and gets the reply that it got when the test passed.
    DroppedWrite {
        endpoint: Endpoint,
        reply: HttpReply,
    },
    ServerError {
        endpoint: Endpoint,
    },
    /// A value in a reply is changed. On a page, it is the value that step number `check` reads.
    ChangedValue {
        endpoint: Endpoint,
        check: Option<u32>,
    },
    DeadControl,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Endpoint {
    pub method: String,
    /// The request's path, with `*` for each id.
    pub path: String,
}

worded! {
    DefectKind {
        #[default]
        DroppedWrite = "dropped_write",
        ServerError = "server_error",
        ChangedValue = "changed_value",
        DeadControl = "dead_control",
    }
}

/// A defect as an attempt reports it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeededDefect {
    pub step: u32,
    pub kind: DefectKind,
    pub what: String,
    /// Whether the test reached the defect, so that it took effect.
    pub has_struck: bool,
}

impl SeededDefect {
    pub fn new(step: u32, fault: &Fault) -> Self {
        let named = |Endpoint { method, path }: &Endpoint| format!("{method} {path}");
        let (kind, what) = match fault {
            Fault::DroppedWrite { endpoint, .. } => {
                (DefectKind::DroppedWrite, format!("{} was dropped, and answered with success", named(endpoint)))
            }
            Fault::ServerError { endpoint } => (DefectKind::ServerError, format!("{} answered 500", named(endpoint))),
            Fault::ChangedValue { endpoint, .. } if endpoint.path.is_empty() => {
                (DefectKind::ChangedValue, "a value in what it fetched was changed".to_owned())
            }
            Fault::ChangedValue { endpoint, .. } => {
                (DefectKind::ChangedValue, format!("a value in the reply to {} was changed", named(endpoint)))
            }
            Fault::DeadControl => (DefectKind::DeadControl, "the control did nothing".to_owned()),
        };
        Self { step, kind, what, has_struck: false }
    }
}

/// Returns the text that a check expects a page to show.
pub fn value_read_by(sentence: &Sentence) -> Option<String> {
    match sentence {
        Sentence::Check(Check::Text { text, present: true, .. } | Check::Shows { text, .. }) => {
            Some(text.clone()).filter(|text| text.contains(char::is_alphanumeric))
        }
        _ => None,
    }
}

/// Changes every letter and digit of a text, so that no check of it can hold and no secret can be read back from it.
pub fn scramble(text: &str) -> String {
    let other = |c: char| match c {
        '7' => '3',
        'x' | 'X' => 'z',
        _ if c.is_numeric() => '7',
        _ if c.is_alphabetic() => 'x',
        _ => c,
    };
    text.chars().map(other).collect()
}
