//! What can go wrong, and what a caller is told.

use reprise_language::ids::RunId;
use tonic::{Code, Status};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Exists(String),
    #[error("{0}")]
    Full(String),
    /// The caller is.
    #[error("{0}")]
    Unknown(&'static str),
    #[error("{0}")]
    Forbidden(String),
    #[error("the history could not be used: {0}")]
    Database(String),
    #[error("the history holds something that this Reprise cannot read: {0}")]
    Unreadable(String),
    #[error("the evidence could not be stored or read: {0}")]
    Evidence(String),
    #[error("the data folder could not be used: {0}")]
    Folder(String),
}

impl Error {
    pub fn changed(path: &str) -> Self {
        Self::Exists(format!("{path} has changed meanwhile, so nothing was saved; try again"))
    }

    pub fn no_run(id: &RunId) -> Self {
        Self::NotFound(format!("there is no run `{id}`"))
    }
}

/// A gRPC message travels in a header, and a client drops the whole call if that is too large.
const MESSAGE_BYTES: usize = 4000;

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Invalid(_) => Code::InvalidArgument,
            Error::NotFound(_) => Code::NotFound,
            Error::Exists(_) => Code::AlreadyExists,
            Error::Full(_) => Code::ResourceExhausted,
            Error::Unknown(_) => Code::Unauthenticated,
            Error::Forbidden(_) => Code::PermissionDenied,
            Error::Unreadable(_) => Code::FailedPrecondition,
            Error::Database(_) | Error::Evidence(_) | Error::Folder(_) => Code::Unavailable,
        };
        let message = error.to_string();
        match message.split_at(message.floor_char_boundary(MESSAGE_BYTES)) {
            (_, "") => Self::new(code, message),
            (start, rest) => Self::new(code, format!("{start}… and {} more lines", rest.lines().count())),
        }
    }
}

macro_rules! causes {
    ($($cause:ty => $variant:ident,)*) => {
        $(impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::$variant(cause.to_string())
            }
        })*
    };
}

causes! {
    sqlx::Error => Database,
    serde_json::Error => Unreadable,
    object_store::Error => Evidence,
    std::io::Error => Folder,
}
