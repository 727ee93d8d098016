//! What a model is told, what it may answer, and how far its answer is trusted.

pub mod claims;
pub mod subject;
mod view;

pub use view::View;

use reprise_language::placeholder;
use reprise_language::problem::Mistake;
use reprise_language::sentence::{self, Sentence};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const SYSTEM_PROMPT: &str = include_str!("prompt.txt");

/// One message to the model. As JSON, the page's text cannot pass for any other part of it.
#[derive(Debug, Serialize)]
pub struct ModelRequest<'a> {
    pub task: &'static str,
    pub sentence: &'a str,
    pub values: BTreeMap<String, String>,
    pub done_so_far: &'a [String],
    /// What people have said about the step.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<&'a crate::recording::Fingerprint>,
    pub page: &'a View,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum ModelReply {
    Click {
        r#ref: usize,
    },
    Hover {
        r#ref: usize,
    },
    Check {
        r#ref: usize,
    },
    Uncheck {
        r#ref: usize,
    },
    Type {
        r#ref: usize,
        text: String,
    },
    Select {
        r#ref: usize,
        option: String,
    },
    Press {
        key: String,
    },
    Open {
        address: String,
    },
    Done {
        depends_on_data: Option<bool>,
    },
    Verify {
        checks: Vec<String>,
    },
    Heal {
        r#ref: usize,
    },
    Cannot {
        #[serde(default)]
        reason: String,
    },
}

impl ModelReply {
    pub fn element(&self) -> Option<usize> {
        match self {
            Self::Click { r#ref } | Self::Hover { r#ref } | Self::Check { r#ref } | Self::Uncheck { r#ref } => {
                Some(*r#ref)
            }
            Self::Type { r#ref, .. } | Self::Select { r#ref, .. } | Self::Heal { r#ref } => Some(*r#ref),
            _ => None,
        }
    }

    /// Returns the text that the action types, chooses, presses or opens.
    pub fn value(&self) -> Option<&str> {
        match self {
            Self::Type { text, .. }
            | Self::Select { option: text, .. }
            | Self::Press { key: text }
            | Self::Open { address: text } => Some(text),
            _ => None,
        }
    }

    /// Writes the action as a sentence of the grammar, given the words for its element and its value as a template.
    pub fn sentence(&self, target: &str, value: &str) -> Option<String> {
        let value = sentence::quote(value);
        Some(match self {
            Self::Click { .. } => format!("I click {target}"),
            Self::Hover { .. } => format!("I hover over {target}"),
            Self::Check { .. } => format!("I check {target}"),
            Self::Uncheck { .. } => format!("I uncheck {target}"),
            Self::Type { .. } => format!("I type {value} into {target}"),
            Self::Select { .. } => format!("I select {value} from {target}"),
            Self::Press { .. } => format!("I press {value}"),
            Self::Open { .. } => format!("I open {value}"),
            _ => return None,
        })
    }
}

/// Parses the one JSON object in a model's reply, ignoring any code fence or remark around it.
pub fn json_object<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Mistake> {
    let object = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    let object = object.ok_or("the answer was not a whole JSON object")?;
    serde_json::from_str(object)
        .map_err(|error| {
            format!(
                "the answer was not one of the allowed objects ({})",
                reprise_language::text::shorten(&error.to_string(), 80)
            )
        })
        .map_err(Into::into)
}

/// Reads a sentence that a model wrote. It may use only the placeholders in `allowed`.
pub fn admit(text: &str, allowed: &[String]) -> Result<Sentence, Mistake> {
    if let Some(name) = placeholder::names(text).iter().find(|name| !allowed.contains(name)) {
        return Err(
            format!("the step's sentence has no placeholder `{}`", reprise_language::text::shorten(name, 40)).into()
        );
    }
    sentence::parse_for_page(text).map_err(|error| format!("{}; {}", error.message, error.help)).map_err(Into::into)
}
