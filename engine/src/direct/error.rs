//! Why a database or a mailbox could not be used.

use reprise_domain::failure::{Failure, FailureKind};
use reprise_language::problem::Mistake;

#[derive(Debug, thiserror::Error)]
pub enum BackEndError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Imap(#[from] async_imap::error::Error),
    #[error("{}", root_cause(.0))]
    Http(#[from] reqwest::Error),
    #[error(transparent)]
    Address(#[from] url::ParseError),
    /// The environment names something that cannot be used, or that this machine does not allow.
    #[error(transparent)]
    Setting(#[from] Mistake),
    #[error("its token endpoint gave no access token ({0})")]
    NoToken(String),
    #[error("it does not answer")]
    Silent,
    #[error("it closed the connection")]
    Closed,
    #[error("it answered {0}")]
    Status(reqwest::StatusCode),
    #[error("it does not answer as Mailpit does")]
    NotMailpit,
    #[error("it does not say which messages are new (UIDNEXT)")]
    NoNextId,
    #[error("an email is over the limit of 8 MiB")]
    EmailTooLarge,
}

/// `what` is `the database` or `the mailbox`.
pub fn unusable(what: &str, why: impl Into<BackEndError>) -> Failure {
    Failure::new(FailureKind::BackEnd, format!("{what} could not be used: {}", why.into()))
}

pub fn too_large(what: &str) -> Failure {
    Failure::new(FailureKind::Step, format!("{what} is over the limit of 8 MiB"))
}

pub fn root_cause(error: &reqwest::Error) -> String {
    if let Some(refusal) = reprise_driver::tls::refusal_in(error) {
        return refusal.to_string();
    }
    let first: &dyn std::error::Error = error;
    std::iter::successors(Some(first), |error| error.source()).last().unwrap_or(first).to_string()
}
