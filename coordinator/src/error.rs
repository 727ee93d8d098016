//! What can go wrong, and what a caller is told.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use reprise_domain::edit_error::EditError;
use reprise_language::ids::RunId;
use reprise_language::problem::Mistake;
use reprise_language::suite::Refusal;
use sqlx::error::DatabaseError;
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
    /// Only an SQLite file can be damaged in this way.
    #[error(
        "the history is damaged ({0}), and has been left as it is. It is the file history.db, or on a server server.db. \
         Put a backup in its place, or move it away with its -wal and -shm files to start a new history"
    )]
    Damaged(String),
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
        Self::Outdated(format!("{path} has changed meanwhile, so nothing was saved; try again"))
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
            Error::Damaged(_) | Error::Unreadable(_) | Error::File(_) => Code::FailedPrecondition,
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

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        const CORRUPT: u8 = 11;
        const FULL: u8 = 13;
        const NOT_A_DATABASE: u8 = 26;
        const IO: u8 = 10;
        let sqlite = error.as_database_error().and_then(|error| error.try_downcast_ref::<sqlx::sqlite::SqliteError>());
        let Some(sqlite) = sqlite else { return Self::Database(error.to_string()) };
        // The lowest byte of an extended result code is its primary code.
        match sqlite.code().and_then(|code| code.parse::<u32>().ok()).map(|code| code as u8) {
            Some(CORRUPT | NOT_A_DATABASE) => Self::Damaged(sqlite.message().to_owned()),
            Some(FULL | IO) => Self::Database(format!(
                "{}. If the disk that has history.db, or a server's server.db, is full, make room and try again",
                sqlite.message()
            )),
            _ => Self::Database(error.to_string()),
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
    serde_json::Error => Unreadable,
    object_store::Error => Evidence,
    std::io::Error => Folder,
}
