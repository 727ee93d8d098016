//! How long a step goes on looking.

use super::{PageState, Quiescence, Result, Surface, Work};
use reprise_domain::failure::Failure;
use reprise_domain::job::Job;
use reprise_domain::matching::Query;
use reprise_language::test::Step;
use std::time::Duration;
use tokio::time::Instant;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

/// However busy the page stays, a step ends after this or after its own timeout, whichever is longer.
const LONGEST: Duration = Duration::from_secs(30);

/// What is left of a step's time when the page stops fetching, for it to draw what it fetched.
const TO_DRAW: Duration = Duration::from_secs(1);

const MOMENT: Duration = Duration::from_millis(300);

/// How long a page must stay idle and unchanged before a step that is not optional gives up.
const GRACE: Duration = Duration::from_millis(200);

/// How a step treats time in which nothing happens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Every timer and the whole timeout are waited out, as in a rerun.
    RealTime,
    /// Timers may be run ahead, but the step does not give up before its timeout, which it has asked for.
    WholeTimeout,
    /// Timers may be run ahead, and the step gives up shortly after nothing could change the page any more.
    Quick,
    /// The step gives up as soon as the page is idle.
    Optional,
}

impl Pace {
    pub fn of(step: &Step, job: &Job) -> Self {
        match (step.timeout, step.optional) {
            (None, true) => Self::Optional,
            _ if job.is_rerun => Self::RealTime,
            (Some(_), _) => Self::WholeTimeout,
            (None, false) => Self::Quick,
        }
    }
}

pub struct Deadline {
    started: Instant,
    timeout: Duration,
    /// When the step's time is up, if the page has no work left. It moves on while the page is fetching.
    ends_at: Instant,
    /// When the step's time is up in any case.
    limit: Instant,
    pace: Pace,
    /// Since when the page has been idle, and its version then.
    idle_since: Option<(Instant, u64)>,
    /// The count of navigations at the last look, and how far that page's clocks were ahead.
    lead: Option<(u64, Duration)>,
    is_over: bool,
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
            pace: Pace::RealTime,
            idle_since: None,
            lead: None,
            is_over: false,
            looks: 0,
            last_look_took: Duration::ZERO,
        }
    }

    pub fn at_pace(timeout: Duration, pace: Pace) -> Self {
        Self { pace, ..Self::new(timeout) }
    }

    /// Gives the step its whole time again. An optional step has found its element by now, and no longer gives up early.
    pub fn restart(&mut self) {
        *self = Self::at_pace(self.timeout, if self.pace == Pace::Optional { Pace::RealTime } else { self.pace });
    }

    pub fn extend(&mut self, by: Duration) {
        self.ends_at += by;
        self.limit += by;
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Returns whether the step has waited long enough to suppose that what it lacks is not merely late. An optional step
    /// never has.
    pub fn has_waited_a_moment(&self) -> bool {
        self.pace != Pace::Optional && self.started.elapsed() >= MOMENT.min(self.timeout / 2)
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
                self.keep_time_with(&page_state);
                return Ok(page_state);
            }
            self.wait_for_page(surface).await?;
        }
    }

    /// Time that the page's clocks have jumped over counts against the step, so that it ends as it would in real time.
    fn keep_time_with(&mut self, page_state: &PageState) {
        let lead = Duration::from_millis(page_state.work.lead_ms);
        if let Some((navigations, earlier)) = self.lead.replace((page_state.navigations, lead))
            && navigations == page_state.navigations
        {
            self.ends_at = self.ends_at + earlier - lead;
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
        if now >= self.limit || (work.busy.is_none() && (now >= self.ends_at || self.is_over)) {
            return Ok(false);
        }
        // If the page turns out to be idle, one more look follows, in case the last of its work ended just now.
        self.is_over = work.busy.is_none() && self.is_hopeless(surface).await?;
        let is_in_time = |jump: &u64| work.busy.is_some() || now + Duration::from_millis(*jump) < self.ends_at;
        let jump_ms = work.jump_ms.filter(|_| matches!(self.pace, Pace::Quick | Pace::WholeTimeout)).filter(is_in_time);
        // A page that never stops changing must not be left with no time to run.
        if self.looks > 4 && jump_ms.is_none() {
            tokio::time::sleep(self.last_look_took.max(Duration::from_millis(10))).await;
        }
        surface.wait_for_change(&Work { jump_ms, ..work.clone() }).await?;
        Ok(true)
    }

    /// Whether the step's pace lets it give up early, and nothing is left that could change the page.
    async fn is_hopeless(&mut self, surface: &mut dyn Surface) -> Result<bool> {
        let may_give_up = self.pace == Pace::Optional || (self.pace == Pace::Quick && self.has_waited_a_moment());
        if !may_give_up {
            return Ok(false);
        }
        let work = surface.observe(&[], Quiescence::Idle).await?.map(|page_state| page_state.work);
        let idle = work.filter(|work| work.busy.is_none() && !work.fetching);
        if self.pace == Pace::Optional {
            return Ok(idle.is_some());
        }
        let version = idle.filter(|work| !work.may_change_unseen).map(|work| work.version);
        let unchanged = self.idle_since.filter(|(_, earlier)| Some(*earlier) == version);
        self.idle_since = unchanged.or(version.map(|version| (Instant::now(), version)));
        Ok(unchanged.is_some_and(|(since, _)| since.elapsed() >= GRACE))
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
