//! How long a step goes on looking.

use super::{PageState, Quiescence, Result, Surface, Work};
use reprise_domain::failure::Failure;
use reprise_domain::matching::Query;
use std::time::Duration;
use tokio::time::Instant;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

/// However busy the page stays, a step ends after this or after its own timeout, whichever is longer.
const LONGEST: Duration = Duration::from_secs(30);

/// What is left of a step's time when the page stops fetching, for it to draw what it fetched.
const TO_DRAW: Duration = Duration::from_secs(1);

const MOMENT: Duration = Duration::from_millis(300);

pub struct Deadline {
    started: Instant,
    timeout: Duration,
    /// When the step's time is up, if the page has no work left. It moves on while the page is fetching.
    ends_at: Instant,
    /// When the step's time is up in any case.
    limit: Instant,
    /// The step gives up as soon as nothing could change the page any more.
    ends_when_idle: bool,
    was_idle: bool,
    looks: u32,
    last_look_took: Duration,
}

impl Deadline {
    pub fn new(timeout: Duration) -> Self {
        let now = Instant::now();
        let limit = now + timeout.max(LONGEST);
        Self {
            started: now,
            timeout,
            ends_at: now + timeout,
            limit,
            ends_when_idle: false,
            was_idle: false,
            looks: 0,
            last_look_took: Duration::ZERO,
        }
    }

    /// A deadline that also ends as soon as the page is idle, as that of an optional step does.
    pub fn until_idle(timeout: Duration) -> Self {
        Self { ends_when_idle: true, ..Self::new(timeout) }
    }

    /// Gives the step its whole time again.
    pub fn restart(&mut self) {
        *self = Self::new(self.timeout);
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Returns whether the step has waited long enough to suppose that what it lacks is not merely late. An optional step
    /// never has.
    pub fn has_waited_a_moment(&self) -> bool {
        !self.ends_when_idle && self.started.elapsed() >= MOMENT.min(self.timeout / 2)
    }

    /// The most time that the step can still have.
    pub fn left(&self) -> Duration {
        self.limit.saturating_duration_since(Instant::now())
    }

    /// Observes the page, waiting out any navigation first.
    pub async fn look(
        &mut self,
        surface: &mut dyn Surface,
        queries: &[Query],
        quiescence: Quiescence,
    ) -> Result<PageState> {
        loop {
            let started = Instant::now();
            if let Some(page_state) = surface.observe(queries, quiescence).await? {
                self.looks += 1;
                self.last_look_took = started.elapsed();
                return Ok(page_state);
            }
            self.wait_for_page(surface).await?;
        }
    }

    /// Waits for the navigation that is under way.
    pub async fn wait_for_page(&mut self, surface: &mut dyn Surface) -> Result<()> {
        if self.left().is_zero() {
            return Err(Failure::timed_out("the page to load").into());
        }
        surface.wait_for_page(self.left()).await?;
        self.leave_time_to_draw();
        Ok(())
    }

    /// Waits for the page to change. Gives `false` if the step's time is up.
    pub async fn wait(&mut self, surface: &mut dyn Surface, work: &Work) -> Result<bool> {
        if work.fetching {
            self.leave_time_to_draw();
        }
        let now = Instant::now();
        if now >= self.limit || (work.busy.is_none() && (now >= self.ends_at || self.was_idle)) {
            return Ok(false);
        }
        if self.ends_when_idle && work.busy.is_none() {
            // One more look follows, in case the last of the page's work ended just now.
            let page_state = surface.observe(&[], Quiescence::Idle).await?;
            self.was_idle =
                page_state.is_some_and(|page_state| page_state.work.busy.is_none() && !page_state.work.fetching);
        }
        // A page that never stops changing must not be left with no time to run.
        if self.looks > 4 {
            tokio::time::sleep(self.last_look_took.max(Duration::from_millis(10))).await;
        }
        surface.wait_for_change(work).await?;
        Ok(true)
    }

    /// Waits until the page is as quiet as asked, and gives the look that found it so.
    pub async fn settle(
        &mut self,
        surface: &mut dyn Surface,
        queries: &[Query],
        quiescence: Quiescence,
    ) -> Result<PageState> {
        loop {
            let page_state = self.look(surface, queries, quiescence).await?;
            let Some(what) = &page_state.work.busy else { return Ok(page_state) };
            if !self.wait(surface, &page_state.work).await? {
                return Err(Failure::timed_out(what).into());
            }
        }
    }

    fn leave_time_to_draw(&mut self) {
        self.ends_at = self.ends_at.max(Instant::now() + self.timeout.min(TO_DRAW));
    }
}
