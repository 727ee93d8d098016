//! Exit codes, and the errors that lead to them.

use console::style;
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
pub enum Failure {
    /// The files or the options are wrong. The text is ready to show.
    Refused(String),
    Usage(String),
    /// Reprise itself could not work.
    Unable(String),
}

impl Failure {
    pub fn unable(error: impl fmt::Display) -> Self {
        Self::Unable(error.to_string())
    }

    pub fn refused(refusal: &Refusal, sources: &reprise_language::files::project::Sources) -> Self {
        Self::Refused(crate::report::problems::render(refusal, sources))
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Refused(_) | Self::Usage(_) => Exit::Usage,
            Self::Unable(_) => Exit::Unable,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(text) => f.write_str(text),
            Self::Usage(why) | Self::Unable(why) => write!(f, "{}: {why}", style("error").red().bold().for_stderr()),
        }
    }
}

impl From<tonic::Status> for Failure {
    fn from(status: tonic::Status) -> Self {
        let message = status.message().lines().map(crate::report::plain).collect::<Vec<_>>().join("\n");
        match status.code() {
            tonic::Code::InvalidArgument | tonic::Code::NotFound => Self::Usage(message),
            _ => Self::Unable(message),
        }
    }
}
