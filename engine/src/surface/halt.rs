//! Why a call to a surface did not finish.

use reprise_domain::failure::{Failure, FailureKind};
use reprise_driver::activity::Dialog;
use reprise_language::text::quoted;

#[derive(Debug)]
pub enum Halt {
    /// The document or the tab went away. Looking again is safe.
    Gone,
    Dialog(Dialog),
    Failed(Box<Failure>),
}

pub type Result<T> = std::result::Result<T, Halt>;

/// Turns "the page went away" into `None`, for callers that will look again.
pub fn unless_gone<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Halt::Gone) => Ok(None),
        other => other.map(Some),
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(Box::new(failure))
    }
}

impl From<reprise_driver::Error> for Halt {
    fn from(error: reprise_driver::Error) -> Self {
        match error {
            reprise_driver::Error::Gone => Self::Gone,
            reprise_driver::Error::Script(why) => {
                Failure::new(FailureKind::Step, format!("a script failed in the page: {why}")).into()
            }
            other => Failure::new(FailureKind::Browser, other.to_string()).into(),
        }
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(failure) => *failure,
            Halt::Gone => Self::new(FailureKind::Navigation, "the page went away in the middle of the step"),
            Halt::Dialog(Dialog { kind, message, .. }) => Self::new(
                FailureKind::Dialog,
                format!(
                    "an unexpected {kind} dialog says {}. If it belongs here, add `I accept the dialog`",
                    quoted(&message)
                ),
            ),
        }
    }
}

impl Halt {
    /// Turns any halt into a failure. A page that goes away between the two halves of an action has not had the action.
    pub fn into_failure(self) -> Self {
        Failure::from(self).into()
    }
}
