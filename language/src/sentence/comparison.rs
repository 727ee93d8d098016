//! Checks that read one thing from the page and compare it, such as `the "Total" is at least 10`.

use super::json::Template;
use super::target::{Scope, Target};
use super::tokens::quote;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What a comparison reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckSubject {
    Url,
    Title,
    /// A field's value.
    Value(Target),
    /// What an element shows, or the value beside a label.
    Shown(Target),
    /// How many elements the target names.
    Count(Target),
    /// The attribute of this name.
    Attribute(Target, String),
    /// What the browser or the page says is wrong with an invalid field.
    Complaint(Target),
    Cookie(String),
    Clipboard,
    /// The text of the last download, or of the last with this name.
    Download(Option<String>),
}

/// The things of which a check says "every".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    Elements(Target),
    Cells { column: String, scopes: Vec<Scope> },
}

/// One of the numbers in a check such as `the "Total" is the sum of "Net" and "Tax"`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    Number(String),
    Shown(Target),
    Sum { column: String, scopes: Vec<Scope> },
}

/// How a list's options must relate to those in a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Offer {
    Includes,
    Excludes,
    Exactly,
}

/// What the body of a request must have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SentBody {
    Containing(String),
    /// These fields, among any others.
    Json(Template),
}

/// Returns the words of a column and of its scopes.
pub(super) fn column_texts<'t>(column: &'t mut String, scopes: &'t mut [Scope]) -> Vec<&'t mut String> {
    scopes.iter_mut().filter_map(|scope| scope.words.as_mut()).chain([column]).collect()
}

impl Term {
    pub(super) fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Number(number) => vec![number],
            Self::Shown(target) => target.texts().collect(),
            Self::Sum { column, scopes } => column_texts(column, scopes),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(number),
            Self::Shown(target) => target.fmt(f),
            Self::Sum { column, .. } => write!(f, "the sum of the {} column", quote(column)),
        }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Elements(target) => write!(f, "every {}", target.to_string().trim_start_matches("the ")),
            Self::Cells { column, .. } => write!(f, "every value in the {} column", quote(column)),
        }
    }
}

impl fmt::Display for CheckSubject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Url => f.write_str("the URL"),
            Self::Title => f.write_str("the title"),
            Self::Value(target) => write!(f, "the value of {target}"),
            Self::Shown(target) => target.fmt(f),
            Self::Count(target) => write!(f, "the number of {target}"),
            Self::Attribute(target, name) => write!(f, "the {} attribute of {target}", quote(name)),
            Self::Complaint(target) => write!(f, "the validation message of {target}"),
            Self::Cookie(name) => write!(f, "the cookie {}", quote(name)),
            Self::Clipboard => f.write_str("the clipboard"),
            Self::Download(None) => f.write_str("the downloaded file"),
            Self::Download(Some(name)) => write!(f, "the downloaded file {}", quote(name)),
        }
    }
}

/// How what was read must relate to what is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    Is,
    IsNot,
    Contains,
    Lacks,
    Matches,
    DoesNotMatch,
    AtLeast,
    LessThan,
    AtMost,
    MoreThan,
    Exists,
    Absent,
}

impl CheckSubject {
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Url | Self::Title | Self::Cookie(_) | Self::Clipboard | Self::Download(_) => None,
            Self::Value(target)
            | Self::Shown(target)
            | Self::Count(target)
            | Self::Attribute(target, _)
            | Self::Complaint(target) => Some(target),
        }
    }

    pub(super) fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::Url | Self::Title | Self::Cookie(_) | Self::Clipboard | Self::Download(_) => None,
            Self::Value(target)
            | Self::Shown(target)
            | Self::Count(target)
            | Self::Attribute(target, _)
            | Self::Complaint(target) => Some(target),
        }
    }

    pub(super) fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Cookie(name) | Self::Download(Some(name)) => vec![name],
            Self::Attribute(target, name) => target.texts().chain([name]).collect(),
            other => other.target_mut().into_iter().flat_map(Target::texts).collect(),
        }
    }
}

impl Comparison {
    pub fn opposite(self) -> Self {
        match self {
            Self::Is => Self::IsNot,
            Self::IsNot => Self::Is,
            Self::Contains => Self::Lacks,
            Self::Lacks => Self::Contains,
            Self::Matches => Self::DoesNotMatch,
            Self::DoesNotMatch => Self::Matches,
            Self::AtLeast => Self::LessThan,
            Self::LessThan => Self::AtLeast,
            Self::AtMost => Self::MoreThan,
            Self::MoreThan => Self::AtMost,
            Self::Exists => Self::Absent,
            Self::Absent => Self::Exists,
        }
    }

    /// Whether it holds for nearly anything, including a page that has not shown its answer yet.
    pub fn is_denial(self) -> bool {
        matches!(self, Self::IsNot | Self::Lacks | Self::DoesNotMatch | Self::Absent)
    }

    pub fn is_upper_bound(self) -> bool {
        matches!(self, Self::AtMost | Self::LessThan)
    }

    pub fn is_bound(self) -> bool {
        self.is_upper_bound() || self.opposite().is_upper_bound()
    }

    /// The words that follow "should" in a message, as in `should be at least`.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Is => "be",
            Self::IsNot => "not be",
            Self::Contains => "contain",
            Self::Lacks => "not contain",
            Self::Matches => "match",
            Self::DoesNotMatch => "not match",
            Self::AtLeast => "be at least",
            Self::LessThan => "be less than",
            Self::AtMost => "be at most",
            Self::MoreThan => "be more than",
            Self::Exists => "exist",
            Self::Absent => "not exist",
        }
    }
}
