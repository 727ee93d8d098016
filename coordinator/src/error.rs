//! What can go wrong, and what a caller is told.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use reprise_domain::edit_error::EditError;
use reprise_language::ids::RunId;
use reprise_language::problem::Mistake;
use reprise_language::suite::Refusal;
use tonic::{Code, Status};

pub type Result<T> = std::result::Result<T, Error>;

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
    /// The data that the request was based on has changed since the caller read it.
    #[error("{0}")]
    Outdated(String),
    /// The caller has no valid token or signature.
    #[error("{0}")]
    Unauthenticated(&'static str),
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
    /// A file in the project's folder could not be written.
    #[error("{0}")]
    File(String),
}

impl Error {
    pub fn changed(path: &str) -> Self {
        Self::Exists(format!("{path} has changed meanwhile, so nothing was saved; try again"))
    }

    pub fn no_run(id: &RunId) -> Self {
        Self::NotFound(format!("there is no run `{id}`"))
    }
}

/// The limit on an error's message. A gRPC message travels in a header, and a client drops the whole call if that
/// header is too large.
const MESSAGE_BYTES: usize = 4000;

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Invalid(_) => Code::InvalidArgument,
            Error::NotFound(_) => Code::NotFound,
            Error::Exists(_) => Code::AlreadyExists,
            Error::Full(_) => Code::ResourceExhausted,
            Error::Outdated(_) => Code::Aborted,
            Error::Unauthenticated(_) => Code::Unauthenticated,
            Error::Forbidden(_) => Code::PermissionDenied,
            Error::Unreadable(_) | Error::File(_) => Code::FailedPrecondition,
            Error::Database(_) | Error::Evidence(_) | Error::Folder(_) => Code::Unavailable,
        };
        let message = error.to_string();
        match message.split_at(message.floor_char_boundary(MESSAGE_BYTES)) {
            (_, "") => Self::new(code, message),
            (start, rest) => Self::new(code, format!("{start}… and {} more lines", rest.lines().count())),
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = Status::from(self);
        let code = match status.code() {
            Code::InvalidArgument => StatusCode::BAD_REQUEST,
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::AlreadyExists | Code::Aborted => StatusCode::CONFLICT,
            Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
            Code::Unauthenticated => StatusCode::UNAUTHORIZED,
            Code::PermissionDenied => StatusCode::FORBIDDEN,
            Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (code, format!("{}\n", status.message())).into_response()
    }
}

impl From<EditError> for Error {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Invalid(why) => Self::Invalid(why),
            EditError::NotFound(why) => Self::NotFound(why),
            EditError::Outdated(why) => Self::Outdated(why),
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
    Mistake => Invalid,
    Refusal => Invalid,
    sqlx::Error => Database,
    serde_json::Error => Unreadable,
    object_store::Error => Evidence,
    std::io::Error => Folder,
}
