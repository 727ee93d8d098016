//! The tab that a test is in. Every call to it ends, even if a dialog opens, the page hangs or the browser dies.

use super::page::Page;
use crate::surface::{Halt, Result};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_driver::activity::BrowserState;
use reprise_driver::{Frame, Session};
use std::collections::HashMap;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// How long a page may go without answering, unless the step's own timeout is longer.
const HANG: Duration = Duration::from_secs(15);

pub struct Tab<'s> {
    pub session: &'s dyn Session,
    pub id: String,
    /// The tabs that the test has been in, with the one that each was opened from.
    visited: Vec<(String, Option<String>)>,
    pub cancel: CancellationToken,
    /// The current step's timeout.
    pub timeout: Duration,
    /// What this attempt has last copied, in any of its tabs, by media type.
    pub clipboard: HashMap<String, String>,
    /// The page's clocks may be ahead of real time.
    pub may_have_lead: bool,
    /// The count of navigations when the page's origin was last read.
    pub origin_read_at: Option<u64>,
}

impl<'s> Tab<'s> {
    pub fn new(session: &'s dyn Session, cancel: CancellationToken) -> Self {
        let id = session.activity().read(|state| state.tabs.first().map(|tab| tab.id.clone())).unwrap_or_default();
        Self {
            session,
            visited: vec![(id.clone(), None)],
            id,
            cancel,
            timeout: Duration::ZERO,
            clipboard: HashMap::new(),
            may_have_lead: false,
            origin_read_at: None,
        }
    }

    pub fn top(&self) -> Frame {
        Frame::top(&self.id)
    }

    pub fn state<T>(&self, read: impl FnOnce(&BrowserState) -> T) -> T {
        self.session.activity().read(read)
    }

    /// How many navigations the tab has been through.
    pub fn navigations(&self, state: &BrowserState) -> u64 {
        state.tab(&self.id).map_or(0, |tab| tab.arrivals)
    }

    pub fn is_navigating(&self) -> bool {
        self.state(|state| state.is_navigating(&self.top()))
    }

    /// The page script in one of the tab's frames.
    pub fn page<'p>(&'p self, frame: &'p Frame) -> Page<'p> {
        Page { tab: self, frame }
    }

    /// The newest tab that the test has not been in.
    pub fn unvisited(&self, state: &BrowserState) -> Option<String> {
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

    /// Runs a browser command until it ends or something makes waiting for it pointless.
    pub async fn guard<T>(&self, command: impl Future<Output = reprise_driver::Result<T>>) -> Result<T> {
        let limit = HANG.max(self.timeout);
        match self.within(limit, command).await? {
            Some(result) => Ok(result?),
            // A page does not answer while its successor is being fetched.
            None if self.is_navigating() => Err(Halt::Gone),
            None => Err(Failure::new(
                FailureKind::Hang,
                format!("the page hangs: it did not respond for {} s", limit.as_secs()),
            )
            .into()),
        }
    }

    /// Waits for something in the browser's activity; `None` if it does not come in time.
    pub async fn until<T>(&self, limit: Duration, find: impl FnMut(&BrowserState) -> Option<T>) -> Result<Option<T>> {
        self.within(limit, self.session.activity().until(find)).await
    }

    async fn within<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Result<Option<T>> {
        let interruption = self.session.activity().until(|state| match (state.tab(&self.id), &state.dialog) {
            _ if state.lost => Some(reprise_driver::Error::Lost.into()),
            (Some(tab), _) if tab.crashed => Some(Failure::new(FailureKind::Hang, "the page crashed").into()),
            (_, Some(dialog)) => Some(Halt::Dialog(dialog.clone())),
            (None, _) => Some(Halt::Gone),
            _ => None,
        });
        tokio::select! {
            biased;
            () = self.cancel.cancelled() => Err(Failure::cancelled().into()),
            halt = interruption => Err(halt),
            result = tokio::time::timeout(limit, work) => Ok(result.ok()),
        }
    }
}
