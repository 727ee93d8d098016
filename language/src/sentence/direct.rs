//! Steps that go to the application's API, database or mail directly, with no browser.

use super::{Claim, FetchSource, Field, Verb};
use crate::problem::Mistake;
use serde::{Deserialize, Serialize};

/// A step that needs no browser: a request, a query, a wait for an email, or a read of what one of those fetched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direct {
    Send(Sending),
    Query { database: Option<String>, statement: crate::sentence::sql::Statement },
    AwaitMail { to: String, subject: Option<String> },
    Remember(Field, String),
    Claim(Claim),
}

/// The HTTP request that a step sends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sending {
    pub method: String,
    pub address: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<Body>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    Text(String),
    Form(Vec<(String, String)>),
    Json(crate::sentence::json::Template),
}

impl Direct {
    pub fn verb(&self) -> Verb {
        match self {
            Self::Send(_) => Verb::Send,
            Self::Query { .. } => Verb::Query,
            Self::AwaitMail { .. } => Verb::Mail,
            Self::Remember(..) => Verb::Remember,
            Self::Claim(_) => Verb::Verify,
        }
    }

    /// Returns the source that this step fetches for later steps to read.
    pub fn gives(&self) -> Option<FetchSource> {
        match self {
            Self::Send(_) => Some(FetchSource::Reply),
            Self::Query { .. } => Some(FetchSource::Rows),
            Self::AwaitMail { .. } => Some(FetchSource::Mail),
            Self::Remember(..) | Self::Claim(_) => None,
        }
    }

    pub fn field(&self) -> Option<&Field> {
        match self {
            Self::Remember(field, _) | Self::Claim(Claim { field, .. }) => Some(field),
            _ => None,
        }
    }

    pub(crate) fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Send(Sending { address, headers, body, .. }) => {
                let body: Vec<_> = match body {
                    Some(Body::Text(text)) => vec![text],
                    Some(Body::Form(fields)) => fields.iter_mut().map(|(_, value)| value).collect(),
                    Some(Body::Json(template)) => template.values.iter_mut().collect(),
                    None => Vec::new(),
                };
                [address].into_iter().chain(headers.iter_mut().map(|(_, value)| value)).chain(body).collect()
            }
            Self::Query { statement, .. } => statement.parameters.iter_mut().collect(),
            Self::AwaitMail { to, subject } => [to].into_iter().chain(subject).collect(),
            Self::Remember(field, _) => field.texts(),
            Self::Claim(Claim { field, relation }) => field.texts().into_iter().chain(relation.text()).collect(),
        }
    }
}

impl Sending {
    pub fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }
}

impl Body {
    /// Returns the encoded body, and the content type to send if the step gives none. Call it after the placeholders
    /// are filled.
    pub fn encode(&self) -> Result<(String, &'static str), Mistake> {
        Ok(match self {
            Self::Text(text) => (text.clone(), "text/plain; charset=utf-8"),
            Self::Form(fields) => (
                url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish(),
                "application/x-www-form-urlencoded",
            ),
            Self::Json(template) => (template.render()?, "application/json"),
        })
    }
}
