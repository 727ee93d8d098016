//! How long a step goes on looking.

use crate::page_state::{Calm, PageState, Work};
use crate::tab::{Result, Tab, unless_gone};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::Query;
use std::time::Duration;
use tokio::time::Instant;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
/// However busy the page stays, a step ends after this or after its own timeout, whichever is longer.
const LONGEST: Duration = Duration::from_secs(30);
/// What is left of a step's time when the page stops fetching, for it to draw what it fetched.
const TO_DRAW: Duration = Duration::from_secs(1);
/// Styles and frames can change what is visible without waking the top document.
const POLL: Duration = Duration::from_millis(50);

pub struct Deadline {
    ends_at: Instant,
    limit: Instant,
    /// Give up as soon as nothing could change the page any more.
    until_idle: bool,
    was_idle: bool,
    looks: u32,
    look_took: Duration,
}

impl Deadline {
    pub fn new(timeout: Duration, until_idle: bool) -> Self {
        let now = Instant::now();
        Self {
            ends_at: now + timeout,
            limit: now + timeout.max(LONGEST),
            until_idle,
            was_idle: false,
            looks: 0,
            look_took: Duration::ZERO,
        }
    }

    /// Looks at the page, waiting out any navigation first.
    pub async fn look(&mut self, tab: &mut Tab<'_>, queries: &[Query], calm: Calm) -> Result<PageState> {
        loop {
            let started = Instant::now();
            if let Some(page_state) = tab.look(queries, calm).await? {
                self.looks = self.looks + 1;
                self.look_took = started.elapsed();
                return Ok(page_state);
            }
            self.wait_for_document(tab).await?;
        }
    }

    /// Waits for the navigation under way, or a moment if the browser has not yet told of it.
    pub async fn wait_for_document(&mut self, tab: &Tab<'_>) -> Result<()> {
        let top = tab.top();
        let left = self.limit.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(busy("the page to load").into());
        }
        match tab.state(|state| state.is_navigating(&top)) {
            true => drop(unless_gone(tab.until(left, |state| (!state.is_navigating(&top)).then_some(())).await)?),
            false => tokio::time::sleep(Duration::from_millis(2)).await,
        }
        self.extend(tab);
        Ok(())
    }

    /// Waits for the page to change. `false` if the step's time is up.
    pub async fn wait(&mut self, tab: &mut Tab<'_>, work: &Work) -> Result<bool> {
        if work.fetching {
            self.extend(tab);
        }
        let now = Instant::now();
        if now >= self.limit || (work.busy.is_none() && (now >= self.ends_at || self.was_idle)) {
            return Ok(false);
        }
        if self.until_idle && work.busy.is_none() {
            // One more look follows, in case the last of the page's work ended just now.
            self.was_idle = tab
                .look(&[], Calm::Idle)
                .await?
                .is_some_and(|page_state| page_state.work.busy.is_none() && !page_state.work.fetching);
        }
        // A page that never stops changing must not be left with no time to run.
        if self.looks > 4 {
            tokio::time::sleep(self.look_took.max(Duration::from_millis(10))).await;
        }
        let top = tab.top();
        let code_arrived = tab.state(|state| state.loading_code(&top)).map(|url| {
            tab.session.activity().until(move |state| (state.loading_code(&top).as_ref() != Some(&url)).then_some(()))
        });
        let top = tab.top();
        tokio::select! {
            changed = tab.call::<()>(&top, "changed", (work.version, POLL.as_millis() as u64)) => drop(unless_gone(changed)?),
            Some(()) = futures::future::OptionFuture::from(code_arrived) => {}
        }
        Ok(true)
    }

    /// Waits until the page is as calm as asked, and gives the look that found it so.
    pub async fn calm(&mut self, tab: &mut Tab<'_>, queries: &[Query], calm: Calm) -> Result<PageState> {
        loop {
            let page_state = self.look(tab, queries, calm).await?;
            let Some(what) = &page_state.work.busy else { return Ok(page_state) };
            if !self.wait(tab, &page_state.work).await? {
                return Err(busy(what).into());
            }
        }
    }

    pub fn left(&self) -> Duration {
        self.limit.saturating_duration_since(Instant::now())
    }

    fn extend(&mut self, tab: &Tab<'_>) {
        self.ends_at = self.ends_at.max(Instant::now() + tab.timeout.min(TO_DRAW));
    }
}

pub fn busy(what: &str) -> Failure {
    Failure::new(FailureKind::Busy, format!("the time ran out while waiting for {what}"))
}
