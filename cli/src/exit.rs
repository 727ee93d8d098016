//! Exit codes, and the errors that lead to them.

use console::style;
use reprise_domain::edit_error::EditError;
use reprise_language::problem::Mistake;
use reprise_language::suite::Refusal;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    TestsFailed = 1,
    Usage = 2,
    Unable = 3,
    TimedOut = 4,
    Interrupted = 130,
}

#[derive(Debug)]
pub enum CommandError {
    /// The files or the options are wrong. The text is ready to show.
    Refused(String),
    Usage(String),
    /// Reprise itself could not work.
    Unable(String),
}

impl CommandError {
    pub fn unable(error: impl fmt::Display) -> Self {
        Self::Unable(error.to_string())
    }

    pub fn refused(refusal: &Refusal, sources: &reprise_language::files::project::Sources) -> Self {
        Self::Refused(crate::problems::render(refusal, sources))
    }

    /// Returns the text with no colours and no `error:` before it, for a reader that is not a terminal.
    pub fn message(&self) -> String {
        match self {
            Self::Refused(text) => console::strip_ansi_codes(text).trim_start_matches("error: ").to_owned(),
            Self::Usage(why) | Self::Unable(why) => why.clone(),
        }
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Refused(_) | Self::Usage(_) => Exit::Usage,
            Self::Unable(_) => Exit::Unable,
        }
    }
}

impl fmt::Display for CommandError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(text) => f.write_str(text),
            Self::Usage(why) | Self::Unable(why) => write!(f, "{}: {why}", style("error").red().bold().for_stderr()),
        }
    }
}

impl From<tonic::Status> for CommandError {
    fn from(status: tonic::Status) -> Self {
        let message = status.message().lines().map(reprise_language::text::plain).collect::<Vec<_>>().join("\n");
        match status.code() {
            tonic::Code::InvalidArgument | tonic::Code::NotFound | tonic::Code::Aborted => Self::Usage(message),
            _ => Self::Unable(message),
        }
    }
}

impl From<reprise_coordinator::Error> for CommandError {
    fn from(error: reprise_coordinator::Error) -> Self {
        tonic::Status::from(error).into()
    }
}

impl From<EditError> for CommandError {
    fn from(error: EditError) -> Self {
        reprise_coordinator::Error::from(error).into()
    }
}

impl From<Mistake> for CommandError {
    fn from(mistake: Mistake) -> Self {
        EditError::from(mistake).into()
    }
}
