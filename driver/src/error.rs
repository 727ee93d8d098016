//! Why a call to a browser failed.

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Launch(String),
    #[error("the browser crashed or was closed")]
    Lost,
    /// The document, frame or tab went away under the call.
    #[error("the page changed")]
    Gone,
    #[error("{0}")]
    Script(String),
    #[error("the browser refused a command: {0}")]
    Refused(String),
    #[error("the browser's answer to `{0}` could not be read")]
    Unreadable(&'static str),
}

pub type Result<T> = std::result::Result<T, Error>;
