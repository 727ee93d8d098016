//! A run that has not ended: where each of its tests stands.

use super::queue::Queue;
use super::{Booking, JournalChange, Loss, RunPlan};
use crate::job::AttemptOutcome;
use crate::results::{Status, Trace};
use crate::review::Rerun;
use reprise_language::ids::{AttemptId, NodeId, TestId};
use reprise_language::settings::model::Usage;
use std::collections::{BTreeMap, BTreeSet};

/// The number of losses that a test might be to blame for, after which it is unverifiable.
pub const MOST_LOSSES: u8 = 3;
/// The number of losses of any kind after which a test is unverifiable, so that every run ends.
const MOST_RESTARTS: u8 = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct OpenRun {
    pub plan: RunPlan,
    /// The attempts that are offered or running.
    pub active: BTreeMap<AttemptId, Active>,
    /// The number of rounds of reruns that have begun.
    pub rounds: u32,
    pub is_stopped: bool,
    /// The reason why Reprise itself could not go on with the run.
    pub error: Option<String>,
    pub is_abandoned: bool,
    /// Whether the run was abandoned before each of its tests had a first result.
    pub is_cut_short: bool,
    /// The time at which a coordinator last said that it was working on the review.
    pub reviewed_at: Option<i64>,
    pub spent: Usage,
    /// The time since which the run has been waiting to have its environment to itself, for a rerun that must be alone.
    pub(super) turn: Option<i64>,
    pub(super) ready: Queue,
    pub(super) booked: u32,
    tests: Vec<TestState>,
    /// The indexes of the waiting tests that will never start, because they are skipped or need a test that did not
    /// pass.
    doomed: BTreeSet<usize>,
    undone: usize,
    /// For each test of the current round, its rerun and the result that it had before.
    reruns: BTreeMap<usize, (Rerun, Status)>,
    is_released: bool,
    last_attempt_at: i64,
}

/// An attempt that has been offered to a node or is running on one.
#[derive(Clone, Debug, PartialEq)]
pub struct Active {
    pub test: usize,
    pub node: NodeId,
    pub alone: bool,
    pub ready_at: i64,
    /// The time at which the attempt started, or was offered if it has not started yet.
    pub since: i64,
    pub has_started: bool,
    /// The number of the attempt's last stored step.
    pub steps: u32,
    /// The attempt's trace, once a step has failed the test.
    pub failure: Option<Box<Trace>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct TestState {
    progress: TestProgress,
    downstream: Vec<usize>,
    losses: u8,
    /// The number of the test's lost attempts, of any kind.
    restarts: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum TestProgress {
    #[default]
    Waiting,
    Ready {
        since: i64,
    },
    Active,
    Done(Status),
}

impl OpenRun {
    pub(super) fn new(plan: RunPlan, at: i64) -> Self {
        let mut tests = vec![TestState::default(); plan.tests.len()];
        for (index, test) in plan.tests.iter().enumerate() {
            test.upstream.iter().for_each(|&up| tests[up].downstream.push(index));
        }
        let mut run = Self {
            undone: tests.len(),
            last_attempt_at: at,
            active: BTreeMap::new(),
            rounds: 0,
            is_stopped: false,
            error: None,
            is_abandoned: false,
            is_cut_short: false,
            reviewed_at: None,
            spent: Usage::default(),
            turn: None,
            ready: Queue::default(),
            booked: 0,
            doomed: BTreeSet::new(),
            reruns: BTreeMap::new(),
            is_released: false,
            tests,
            plan,
        };
        (0..run.tests.len()).for_each(|index| run.reconsider(index, at));
        run
    }

    pub fn rerun(&self, test: usize) -> Option<&Rerun> {
        self.reruns.get(&test).map(|(rerun, _)| rerun)
    }

    pub(super) fn is_alone(&self, test: usize) -> bool {
        self.rerun(test).is_some_and(|rerun| rerun.alone)
    }

    /// Returns whether every test has a result, so that the review can go ahead.
    pub fn is_settled(&self) -> bool {
        self.undone == 0
    }

    pub(super) fn takes_work(&self) -> bool {
        !self.is_stopped && !self.is_released
    }

    pub fn may_rerun(&self) -> bool {
        let has_failed =
            |test: &TestState| matches!(test.progress, TestProgress::Done(Status::Failed | Status::Unverifiable));
        self.plan.reruns && self.takes_work() && !self.is_abandoned && self.tests.iter().any(has_failed)
    }

    /// Returns whether the run's reruns have waited past the review's deadline.
    pub fn is_overdue(&self, now: i64) -> bool {
        let is_waiting = self.rounds > 0 && self.active.is_empty() && !self.is_settled() && self.takes_work();
        is_waiting && now - self.last_attempt_at > self.plan.deadline_ms
    }

    /// Returns the change that ends an attempt. If the attempt is a rerun whose pass proves nothing, `outcome` is first
    /// changed to not verified.
    pub fn judge(&self, attempt: &AttemptId, outcome: &mut AttemptOutcome) -> Option<JournalChange> {
        let index = self.active.get(attempt)?.test;
        let passed = self.rerun(index).filter(|_| outcome.status == Status::Passed);
        if let Some(flaw) = passed.and_then(|rerun| rerun.flaw(&outcome.trace)) {
            outcome.status = Status::NotVerified;
            outcome.reason = Some(flaw);
            outcome.recording = None;
        }
        // A rerun that could not be tried, or proved nothing, does not replace the test's earlier result.
        let says_less = matches!(outcome.status, Status::Unverifiable | Status::NotVerified);
        let (status, reason) = match self.reruns.get(&index) {
            Some((_, earlier)) if says_less && *earlier != Status::Unverifiable => (*earlier, None),
            _ => (outcome.status, outcome.reason.clone()),
        };
        Some(JournalChange::Ended { attempt: attempt.clone(), test: self.plan.tests[index].id.clone(), status, reason })
    }

    /// Returns the changes that follow from the loss of an attempt.
    pub fn lose(&self, attempt: &AttemptId, loss: Loss) -> Vec<JournalChange> {
        let Some(&Active { test: index, .. }) = self.active.get(attempt) else { return Vec::new() };
        let test = &self.plan.tests[index];
        let why = match loss.reason() {
            reason if test.never_rerun && loss.may_have_acted() => {
                Some(format!("{reason}, and it says `rerun: never`"))
            }
            reason if loss.counts() && self.tests[index].losses + 1 >= MOST_LOSSES => {
                Some(format!("it was started {MOST_LOSSES} times with no result; the last time, {reason}"))
            }
            reason if self.tests[index].restarts + 1 >= MOST_RESTARTS => {
                Some(format!("it was started {MOST_RESTARTS} times with no result; the last time, {reason}"))
            }
            _ => None,
        };
        let lost = JournalChange::Lost { attempt: attempt.clone(), test: test.id.clone(), loss };
        [lost].into_iter().chain(why.map(|why| self.give_up(index, Status::Unverifiable, why))).collect()
    }

    /// Returns the changes that settle the waiting tests that will never start. Applying them may leave more such
    /// tests.
    pub fn dead_ends(&self) -> Vec<JournalChange> {
        let skipped = |index: usize| Some(self.give_up(index, Status::Skipped, self.plan.tests[index].skip.clone()?));
        if self.takes_work() {
            let blocked = |index| self.give_up(index, Status::Unverifiable, self.blocked_by(index));
            return self.doomed.iter().map(|&index| skipped(index).unwrap_or_else(|| blocked(index))).collect();
        }
        let why = if self.error.is_some() { "the run could not go on" } else { "the run was cancelled" };
        let offers = self.active.iter().filter(|(_, active)| !active.has_started);
        let waiting = (0..if self.undone > self.active.len() { self.tests.len() } else { 0 })
            .filter(|&index| matches!(self.tests[index].progress, TestProgress::Waiting | TestProgress::Ready { .. }))
            .map(|index| skipped(index).unwrap_or_else(|| self.give_up(index, Status::Unverifiable, why.to_owned())));
        offers.map(|(attempt, _)| JournalChange::Withdrawn(attempt.clone())).chain(waiting).collect()
    }

    fn give_up(&self, index: usize, status: Status, reason: String) -> JournalChange {
        let test = self.plan.tests[index].id.clone();
        if self.reruns.contains_key(&index) {
            JournalChange::Dropped(test)
        } else {
            JournalChange::Settled { test, status, reason }
        }
    }

    fn blocked_by(&self, index: usize) -> String {
        let test = &self.plan.tests[index];
        let Some((up, status)) = test.upstream.iter().find_map(|&up| Some((up, self.failure_of(up)?))) else {
            return String::new();
        };
        let link = if test.login == Some(up) { "its role signs in with" } else { "it needs" };
        let fate = match status {
            Status::Failed => "failed",
            Status::Skipped => "was skipped",
            Status::NotVerified => "was not verified",
            _ => "could not be tried",
        };
        format!("{link} `{}`, which {fate}", self.plan.tests[up].id)
    }

    fn failure_of(&self, index: usize) -> Option<Status> {
        match self.tests[index].progress {
            TestProgress::Done(status) if status != Status::Passed => Some(status),
            _ => None,
        }
    }

    /// Applies a journal change to this run. If the change ends an attempt, `ScheduleState` has already taken that
    /// attempt out of `active`, and passes it as `ended`.
    pub(super) fn apply(&mut self, change: &JournalChange, ended: Option<&Active>, at: i64) {
        match change {
            JournalChange::Offered(booking) => self.book(booking, false, at),
            JournalChange::Started { booking, .. } => self.book(booking, true, at),
            JournalChange::Stepped { attempt, last, usage, failure, .. } => {
                if let Some(active) = self.active.get_mut(attempt) {
                    active.steps = *last;
                    active.failure = active.failure.take().or(failure.clone());
                }
                self.spent = self.spent + *usage;
            }
            JournalChange::Withdrawn(_) => ended.into_iter().for_each(|active| self.wait(active.test, active.ready_at)),
            JournalChange::Lost { loss, .. } => {
                if let Some(active) = ended {
                    self.tests[active.test].losses += u8::from(loss.counts());
                    self.tests[active.test].restarts += 1;
                    self.wait(active.test, at);
                }
            }
            JournalChange::Ended { test, status, .. } | JournalChange::Settled { test, status, .. } => {
                self.last_attempt_at = at;
                self.plan.index(test).into_iter().for_each(|index| self.finish(index, *status, at));
            }
            JournalChange::Dropped(test) => {
                let earlier = self.plan.index(test).and_then(|index| Some((index, self.reruns.get(&index)?.1)));
                earlier.into_iter().for_each(|(index, status)| self.finish(index, status, at));
            }
            JournalChange::Reviewing => self.reviewed_at = Some(at),
            JournalChange::Round(round) => self.begin_round(round, at),
            JournalChange::Released => self.is_released = true,
            JournalChange::Stopped(error) => {
                self.is_stopped = true;
                self.error = self.error.take().or(error.clone());
                self.reviewed_at = None;
            }
            JournalChange::Abandoned { heir } => {
                self.is_cut_short |= self.rounds == 0 && !self.is_settled();
                self.plan.owner = heir.clone();
                self.is_abandoned = true;
                self.reviewed_at = None;
                (0..self.tests.len()).for_each(|index| self.finish(index, Status::Unverifiable, at));
            }
            JournalChange::Opened(_)
            | JournalChange::Warning(_)
            | JournalChange::Recorded { .. }
            | JournalChange::Closed => {}
        }
    }

    fn book(&mut self, Booking { attempt, test, node }: &Booking, has_started: bool, at: i64) {
        if let Some(offered) = self.active.get_mut(attempt) {
            offered.node = node.clone();
            offered.since = at;
            offered.has_started = has_started;
        } else if let Some(index) = self.plan.index(test)
            && let TestProgress::Ready { since: ready_at } = self.tests[index].progress
        {
            self.set(index, TestProgress::Active);
            self.booked += 1;
            let node = node.clone();
            let alone = self.is_alone(index);
            self.active.insert(
                attempt.clone(),
                Active { test: index, node, alone, ready_at, since: at, has_started, steps: 0, failure: None },
            );
        }
    }

    fn begin_round(&mut self, round: &BTreeMap<TestId, Rerun>, at: i64) {
        self.rounds += 1;
        self.reviewed_at = None;
        self.reruns.clear();
        for (test, rerun) in round {
            if let Some(index) = self.plan.index(test)
                && let TestProgress::Done(status) = self.tests[index].progress
            {
                self.reruns.insert(index, (rerun.clone(), status));
                self.set(index, TestProgress::Waiting);
            }
        }
        self.reruns.keys().copied().collect::<Vec<_>>().into_iter().for_each(|index| self.reconsider(index, at));
    }

    fn wait(&mut self, index: usize, since: i64) {
        self.set(index, TestProgress::Waiting);
        self.reconsider(index, since);
    }

    fn finish(&mut self, index: usize, status: Status, at: i64) {
        self.set(index, TestProgress::Done(status));
        self.tests[index].downstream.clone().into_iter().for_each(|down| self.reconsider(down, at));
        let is_due =
            |&index: &usize| self.is_alone(index) && !matches!(self.tests[index].progress, TestProgress::Done(_));
        if self.turn.is_some() && !self.reruns.keys().any(is_due) {
            self.turn = None;
        }
    }

    fn reconsider(&mut self, index: usize, at: i64) {
        let test = &self.plan.tests[index];
        if self.tests[index].progress != TestProgress::Waiting {
            return;
        }
        if test.skip.is_some() || test.upstream.iter().any(|&up| self.failure_of(up).is_some()) {
            self.doomed.insert(index);
        } else if test.upstream.iter().all(|&up| self.tests[up].progress == TestProgress::Done(Status::Passed)) {
            self.set(index, TestProgress::Ready { since: at });
            if self.is_alone(index) {
                self.turn.get_or_insert(at);
            }
        }
    }

    /// Sets a test's progress. Every such change goes through here, so that the queue and the counts stay in step with
    /// it.
    fn set(&mut self, index: usize, progress: TestProgress) {
        let test = &self.plan.tests[index];
        let alone = self.is_alone(index);
        match std::mem::replace(&mut self.tests[index].progress, progress) {
            TestProgress::Waiting => drop(self.doomed.remove(&index)),
            TestProgress::Ready { .. } => self.ready.remove(index, test, alone),
            TestProgress::Done(_) => self.undone += 1,
            TestProgress::Active => {}
        }
        match progress {
            TestProgress::Ready { .. } => self.ready.add(index, test, alone),
            TestProgress::Done(_) => self.undone -= 1,
            TestProgress::Waiting | TestProgress::Active => {}
        }
    }
}
