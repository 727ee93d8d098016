//! Steps that go to the application's API, database or mail directly, with no browser.

mod claim;
mod gathered;
pub mod json;
pub mod mail;
pub mod sql;

pub use claim::{Claim, ClaimEvidence, Field, Reading, Relation, Source};
pub use gathered::{Gathered, Reply, Rows};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direct {
    Send(Sending),
    Query { database: Option<String>, statement: sql::Statement },
    AwaitMail { to: String, subject: Option<String> },
    Remember(Field, String),
    Claim(Claim),
}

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
    Json(json::Template),
}

impl Direct {
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Send(_) => "send",
            Self::Query { .. } => "query",
            Self::AwaitMail { .. } => "mail",
            Self::Remember(..) => "remember",
            Self::Claim(_) => "verify",
        }
    }

    /// What it fetches for the steps after it.
    pub fn gives(&self) -> Option<Source> {
        match self {
            Self::Send(_) => Some(Source::Reply),
            Self::Query { .. } => Some(Source::Rows),
            Self::AwaitMail { .. } => Some(Source::Mail),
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
    /// Its bytes, once its placeholders are filled, and the type to send if the step gives none.
    pub fn encode(&self) -> Result<(String, &'static str), String> {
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

#[cfg(test)]
mod tests;
