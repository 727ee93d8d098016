//! Why a change to a project's files was refused.

use reprise_language::problem::Mistake;

/// The reason why an edit was refused. Nothing has changed when one is returned, and each message is worded for whoever
/// asked for the edit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// The change makes no sense as it was asked for, or would leave a mistake in a file.
    #[error("{0}")]
    Invalid(String),
    /// The test, step, lesson or proposal that the change names does not exist.
    #[error("{0}")]
    NotFound(String),
    /// Something that the change was based on has itself changed since.
    #[error("{0}")]
    Outdated(String),
}

impl From<Mistake> for EditError {
    fn from(mistake: Mistake) -> Self {
        Self::Invalid(mistake.into())
    }
}

impl From<String> for EditError {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl From<&str> for EditError {
    fn from(message: &str) -> Self {
        Self::Invalid(message.to_owned())
    }
}
