//! A check on a reply, on rows or on an email, as a sentence states it.

use super::json;
use crate::text::quoted;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub field: Field,
    pub relation: Relation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FetchSource {
    Reply,
    Rows,
    Mail,
}

/// The part of a reply, of a query's rows or of an email that a step reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Status,
    Header(String),
    Body,
    Json(Vec<String>),
    RowCount,
    ChangedRows,
    /// One cell of a query's result. Rows count from 1. If no row is given, the result must have exactly one.
    Cell {
        column: String,
        row: Option<usize>,
    },
    Subject,
    Sender,
    Text,
    Code,
    Link(MailLink),
}

/// What a check expects of a [`Field`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Is(String),
    /// The field equals a number, `true`, `false` or `null` written without quotes. A JSON string never does.
    IsLiteral(String),
    /// The field differs from the value, which may be a literal or quoted text.
    IsNot(String),
    Contains(String),
    /// The field does not contain the text, even as part of a word.
    Lacks(String),
    Items(String),
    Exists(bool),
}

impl Field {
    pub fn source(&self) -> FetchSource {
        match self {
            Self::Status | Self::Header(_) | Self::Body | Self::Json(_) => FetchSource::Reply,
            Self::RowCount | Self::ChangedRows | Self::Cell { .. } => FetchSource::Rows,
            Self::Subject | Self::Sender | Self::Text | Self::Code | Self::Link(_) => FetchSource::Mail,
        }
    }

    pub(super) fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Header(name) | Self::Cell { column: name, .. } => vec![name],
            Self::Json(path) => path.iter_mut().collect(),
            Self::Link(link) => link.text().into_iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Relation {
    /// Returns whether the relation only says what the field is not. Such a check also passes on many wrong results,
    /// such as an error in place of the answer.
    pub fn is_negative(&self) -> bool {
        matches!(self, Self::Exists(false) | Self::IsNot(_) | Self::Lacks(_))
    }

    pub fn text(&mut self) -> Option<&mut String> {
        match self {
            Self::Is(text)
            | Self::IsLiteral(text)
            | Self::IsNot(text)
            | Self::Contains(text)
            | Self::Lacks(text)
            | Self::Items(text) => Some(text),
            Self::Exists(_) => None,
        }
    }
}

impl FetchSource {
    /// Returns an example of a step that fetches this source.
    pub fn example(self) -> &'static str {
        match self {
            Self::Reply => r#"I send a GET request to "/api/orders""#,
            Self::Rows => r#"I query the database with "SELECT …""#,
            Self::Mail => r#"I wait for an email to "ann@example.test""#,
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status => f.write_str("the response status"),
            Self::Header(name) => write!(f, "the response header {}", quoted(name)),
            Self::Body => f.write_str("the response body"),
            Self::Json(path) => write!(f, "the response field {}", quoted(&json::show_path(path))),
            Self::RowCount => f.write_str("the number of rows"),
            Self::ChangedRows => f.write_str("the number of changed rows"),
            Self::Cell { column, row: None } => write!(f, "the column {}", quoted(column)),
            Self::Cell { column, row: Some(row) } => write!(f, "the column {} of row {row}", quoted(column)),
            Self::Subject => f.write_str("the email's subject"),
            Self::Sender => f.write_str("the email's sender"),
            Self::Text => f.write_str("the email's text"),
            Self::Code => f.write_str("the email's code"),
            Self::Link(_) => f.write_str("the email's link"),
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(text) => f.write_str(&quoted(text)),
            Self::IsLiteral(text) => f.write_str(text),
            Self::Contains(text) => write!(f, "something with {} in it", quoted(text)),
            Self::IsNot(text) => write!(f, "something other than {}", quoted(text)),
            Self::Lacks(text) => write!(f, "something without {}", quoted(text)),
            Self::Items(number) => write!(f, "a list of {number}"),
            Self::Exists(exists) => f.write_str(if *exists { "present" } else { "absent" }),
        }
    }
}

/// The way that a sentence picks one of an email's links.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MailLink {
    Only,
    Named(String),
    /// The link that has this text in its words or its address.
    Containing(String),
}

impl MailLink {
    pub(crate) fn text(&mut self) -> Option<&mut String> {
        match self {
            Self::Only => None,
            Self::Named(text) | Self::Containing(text) => Some(text),
        }
    }
}
