//! The tab that a test is in. Every call to it ends, even if a dialog opens, the page hangs or the browser dies.

use crate::browser::activity::{Dialog, State};
use crate::browser::{self, Frame, PAGE_SCRIPT, Session};
use crate::page_state::Clipboard;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_language::text::quoted;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// How long a page may go without answering, unless the step's own timeout is longer.
const HANG: Duration = Duration::from_secs(15);
pub const SCRIPT: &str = "self[Symbol.for('reprise')]";

pub struct Tab<'s> {
    pub session: &'s dyn Session,
    pub id: String,
    /// The tabs that the test has been in, with the one that each was opened from.
    visited: Vec<(String, Option<String>)>,
    pub cancel: CancellationToken,
    /// The current step's timeout.
    pub timeout: Duration,
    /// What this attempt has last copied, in any of its tabs.
    pub clipboard: Clipboard,
}

/// Why a call to the page did not finish.
#[derive(Debug)]
pub enum Halt {
    /// The document or the tab went away. Looking again is safe.
    Gone,
    Dialog(Dialog),
    Failed(Box<Failure>),
}

pub type Result<T> = std::result::Result<T, Halt>;

impl<'s> Tab<'s> {
    pub fn new(session: &'s dyn Session, cancel: CancellationToken) -> Self {
        let id = session.activity().read(|state| state.tabs.first().map(|tab| tab.id.clone())).unwrap_or_default();
        Self {
            session,
            visited: vec![(id.clone(), None)],
            id,
            cancel,
            timeout: Duration::ZERO,
            clipboard: Clipboard::new(),
        }
    }

    pub fn top(&self) -> Frame {
        Frame::top(&self.id)
    }

    pub fn state<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        self.session.activity().read(read)
    }

    /// The newest tab that the test has not been in.
    pub fn unvisited(&self, state: &State) -> Option<String> {
        state.tabs.iter().rev().map(|tab| &tab.id).find(|id| !self.visited.iter().any(|(seen, _)| seen == *id)).cloned()
    }

    pub async fn enter(&mut self, id: &str) -> Result<()> {
        if !self.visited.iter().any(|(seen, _)| seen == id) {
            self.visited.push((id.to_owned(), self.state(|state| state.tab(id)?.opener.clone())));
        }
        id.clone_into(&mut self.id);
        self.guard(self.session.show_tab(id)).await
    }

    /// If the tab has closed, goes on in its opener.
    pub async fn follow_closing(&mut self) -> Result<()> {
        let next = self.state(|state| {
            let opener = self.visited.iter().find(|(id, _)| *id == self.id).and_then(|(_, opener)| opener.as_ref());
            let earlier = self.visited.iter().rev().map(|(id, _)| id);
            [&self.id]
                .into_iter()
                .chain(opener)
                .chain(earlier)
                .find(|id| state.lost || state.tab(id).is_some())
                .cloned()
        });
        match next {
            Some(id) if id == self.id => Ok(()),
            Some(id) => self.enter(&id).await,
            None => Err(Failure::new(FailureKind::Step, "the last tab has been closed").into()),
        }
    }

    /// Calls a function of the page script. `arguments` is a tuple.
    pub async fn call<T: DeserializeOwned>(&self, frame: &Frame, method: &str, arguments: impl Serialize) -> Result<T> {
        let arguments = serde_json::to_string(&arguments).map_err(|error| browser::Error::Script(error.to_string()))?;
        let call = format!("{SCRIPT}?.document===document&&{SCRIPT}.call('{method}',{arguments}??[])");
        let answer = match self.guard(self.session.evaluate(frame, &call)).await? {
            Some(answer) => answer,
            // A blank tab or an error page has not run the script.
            None => {
                self.guard(self.session.evaluate(frame, &format!("{PAGE_SCRIPT};{call}"))).await?.ok_or(Halt::Gone)?
            }
        };
        Ok(serde_json::from_str(&answer)
            .map_err(|error| browser::Error::Script(format!("the page answered `{method}` wrongly: {error}")))?)
    }

    /// Runs a browser command until it ends or something makes waiting for it pointless.
    pub async fn guard<T>(&self, command: impl Future<Output = browser::Result<T>>) -> Result<T> {
        let limit = HANG.max(self.timeout);
        match self.within(limit, command).await? {
            Some(result) => Ok(result?),
            // A page does not answer while its successor is being fetched.
            None if self.state(|state| state.is_navigating(&self.top())) => Err(Halt::Gone),
            None => Err(Failure::new(
                FailureKind::Hang,
                format!("the page hangs: it did not respond for {} s", limit.as_secs()),
            )
            .into()),
        }
    }

    /// Waits for something in the browser's activity; `None` if it does not come in time.
    pub async fn until<T>(&self, limit: Duration, find: impl FnMut(&State) -> Option<T>) -> Result<Option<T>> {
        self.within(limit, self.session.activity().until(find)).await
    }

    async fn within<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Result<Option<T>> {
        let interruption = self.session.activity().until(|state| match (state.tab(&self.id), &state.dialog) {
            _ if state.lost => Some(browser::Error::Lost.into()),
            (Some(tab), _) if tab.crashed => Some(Failure::new(FailureKind::Hang, "the page crashed").into()),
            (_, Some(dialog)) => Some(Halt::Dialog(dialog.clone())),
            (None, _) => Some(Halt::Gone),
            _ => None,
        });
        tokio::select! {
            biased;
            () = self.cancel.cancelled() => Err(Failure::new(FailureKind::Cancelled, crate::attempt::CANCELLED).into()),
            halt = interruption => Err(halt),
            result = tokio::time::timeout(limit, work) => Ok(result.ok()),
        }
    }
}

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

impl From<browser::Error> for Halt {
    fn from(error: browser::Error) -> Self {
        match error {
            browser::Error::Gone => Self::Gone,
            browser::Error::Script(why) => {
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
