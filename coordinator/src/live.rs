//! A run that has not ended, as its coordinator holds it in memory. Its secrets are nowhere else.

use crate::feed::Feed;
use reprise_domain::ids::{AttemptId, TestId};
use reprise_domain::job::{Carry, Job, Outcome};
use reprise_domain::recording::Recording;
use reprise_domain::result::{Attempt, Run, RunEvent, RunState, Status, StepResult, TestResult};
use reprise_domain::review::Rerun;
use reprise_domain::schedule::{Progress, Schedule};
use reprise_domain::suite::{Options, Submission, Suite};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use tokio_util::sync::CancellationToken;

pub struct LiveRun {
    /// The run without its tests.
    pub head: Run,
    pub suite: Suite,
    pub progress: Vec<Progress>,
    /// Each running attempt, with its test's index.
    pub running: HashMap<AttemptId, (usize, Attempt)>,
    pub feed: Feed,
    pub cancel: CancellationToken,
    /// How many rounds of reruns have begun.
    pub rounds: u32,
    /// For each test of the current round, its rerun and the result that it had before.
    reruns: HashMap<usize, (Rerun, Status)>,
    /// The review's deadline has passed.
    is_released: bool,
    last_attempt_at: i64,
    schedule: Schedule,
    carries: Vec<Carry>,
    attempts: u32,
    recordings: BTreeMap<TestId, Recording>,
    assets: BTreeMap<String, Vec<u8>>,
    options: Options,
}

impl LiveRun {
    pub fn new(
        head: Run,
        suite: Suite,
        schedule: Schedule,
        recordings: BTreeMap<TestId, Recording>,
        submission: Submission,
    ) -> Self {
        Self {
            progress: vec![Progress::Waiting; suite.tests.len()],
            carries: vec![Carry::default(); suite.tests.len()],
            running: HashMap::new(),
            feed: Feed::default(),
            cancel: CancellationToken::new(),
            rounds: 0,
            reruns: HashMap::new(),
            is_released: false,
            last_attempt_at: head.started_at,
            attempts: 0,
            assets: submission.assets,
            options: submission.options,
            head,
            suite,
            schedule,
            recordings,
        }
    }

    /// Those that must be alone go last, since nothing can run beside them.
    pub fn next_ready(&self, held: &BTreeSet<String>) -> Option<usize> {
        let ready = || self.schedule.ready(&self.suite.tests, &self.progress, held);
        ready().find(|index| !self.is_alone(*index)).or_else(|| ready().next())
    }

    fn is_alone(&self, index: usize) -> bool {
        self.reruns.get(&index).is_some_and(|(rerun, _)| rerun.alone)
    }

    pub fn wants_to_be_alone(&self) -> bool {
        self.reruns.keys().any(|&index| self.is_alone(index) && !matches!(self.progress[index], Progress::Done(_)))
    }

    pub fn next_attempt(&self, index: usize, started_at: i64) -> Attempt {
        let (id, hypothesis) = (
            format!("{}.{}", self.head.id, self.attempts + 1).into(),
            self.reruns.get(&index).map(|(rerun, _)| rerun.hypothesis.clone()),
        );
        Attempt { id, hypothesis, alone: self.is_alone(index), started_at, ..Attempt::default() }
    }

    pub fn start(&mut self, index: usize, attempt: Attempt) -> Job {
        let (id, test) = (attempt.id.clone(), &self.suite.tests[index]);
        self.attempts += 1;
        self.progress[index] = Progress::Running;
        self.running.insert(id.clone(), (index, attempt));
        let upstream = self.schedule.upstream(index);
        let login = upstream.iter().find(|&&up| Some(&self.suite.tests[up].id) == test.login.as_ref());
        let is_strong = self.reruns.get(&index).is_some_and(|(rerun, _)| rerun.strong);
        Job {
            run: self.head.id.clone(),
            attempt: id,
            model: if is_strong { &self.suite.strong } else { &self.suite.model }.clone(),
            environment: self.suite.environment.clone(),
            recording: self.recordings.get(&test.id).cloned(),
            inherited: Carry {
                remembered: upstream.iter().flat_map(|&up| self.carries[up].remembered.clone()).collect(),
                session: login.and_then(|&login| self.carries[login].session.clone()),
            },
            keeps_session: self.suite.tests.iter().any(|other| other.login.as_ref() == Some(&test.id)),
            all_pictures: self.options.all_pictures,
            assets: test.assets().filter_map(|path| Some((path.to_owned(), self.assets.get(path)?.clone()))).collect(),
            test: test.clone(),
        }
    }

    /// Gives the test's result, with this attempt alone in it.
    pub fn end(
        &mut self,
        id: &AttemptId,
        steps: Vec<StepResult>,
        outcome: &mut Outcome,
        at: i64,
    ) -> Option<TestResult> {
        let (index, attempt) = self.running.remove(id)?;
        let flaw = self
            .reruns
            .get(&index)
            .filter(|_| outcome.status == Status::Passed)
            .and_then(|(rerun, _)| rerun.flaw(&outcome.trace));
        if flaw.is_some() {
            (outcome.status, outcome.reason, outcome.recording) = (Status::NotVerified, flaw, None);
        }
        self.recordings.extend(
            outcome
                .recording
                .clone()
                .filter(|_| outcome.status == Status::Failed)
                .map(|recording| (self.suite.tests[index].id.clone(), recording)),
        );
        // A rerun that could not be tried, or proved nothing, says less than the result that it was to test.
        let earlier =
            self.reruns.get(&index).map(|(_, status)| *status).filter(|status| *status != Status::Unverifiable);
        let mut result = match earlier.filter(|_| matches!(outcome.status, Status::Unverifiable | Status::NotVerified))
        {
            Some(status) => self.result(index, status, None),
            None => self.result(index, outcome.status, outcome.reason.clone()),
        };
        result.attempts.push(Attempt {
            status: outcome.status,
            reason: outcome.reason.take(),
            finished_at: Some(at),
            steps,
            ..attempt
        });
        (self.progress[index], self.last_attempt_at) = (Progress::Done(result.status), at);
        if outcome.status == Status::Passed {
            self.carries[index] = std::mem::take(&mut outcome.carry);
        }
        Some(result)
    }

    pub fn may_rerun(&self) -> bool {
        let has_failures = self
            .progress
            .iter()
            .any(|progress| matches!(progress, Progress::Done(Status::Failed | Status::Unverifiable)));
        has_failures && !self.options.no_reruns && !self.is_released && !self.cancel.is_cancelled()
    }

    pub fn begin_round(&mut self, mut round: BTreeMap<TestId, Rerun>) {
        self.rounds += 1;
        self.reruns.clear();
        for (index, test) in self.suite.tests.iter().enumerate() {
            if let (Some(rerun), Progress::Done(status)) = (round.remove(&test.id), self.progress[index]) {
                self.reruns.insert(index, (rerun, status));
                self.progress[index] = Progress::Waiting;
            }
        }
    }

    pub fn release_if_overdue(&mut self, now: i64) -> Option<()> {
        let is_overdue =
            (now - self.last_attempt_at).max(0).unsigned_abs() > self.suite.review.deadline.as_millis() as u64;
        (self.rounds > 0 && self.running.is_empty() && is_overdue && !std::mem::replace(&mut self.is_released, true))
            .then(|| {
                self.feed.push(RunEvent::Warning(
                    "the review's deadline has passed, so its waiting reruns are dropped".to_owned(),
                ));
            })
    }

    /// Gives a result to each waiting test that will never start, and to those behind it.
    /// One whose rerun is dropped keeps the result that it had.
    pub fn rule_out(&mut self) -> Vec<TestResult> {
        let mut results = Vec::new();
        loop {
            let waiting = (0..self.progress.len()).filter(|&index| self.progress[index] == Progress::Waiting);
            let mut ruled: Vec<_> =
                waiting.filter_map(|index| Some((index, self.reason_not_to_start(index)?))).collect();
            if ruled.is_empty() {
                let behind = |(index, up)| (index, (Status::Unverifiable, self.blocked_by(index, up)));
                ruled = self.schedule.blocked(&self.progress).map(behind).collect();
            }
            if ruled.is_empty() {
                return results;
            }
            for (index, (status, reason)) in ruled {
                let earlier = self.reruns.get(&index).map(|(_, earlier)| *earlier);
                self.progress[index] = Progress::Done(earlier.unwrap_or(status));
                results.extend(earlier.is_none().then(|| self.result(index, status, Some(reason))));
            }
        }
    }

    fn reason_not_to_start(&self, index: usize) -> Option<(Status, String)> {
        let stopped = if self.head.error.is_some() { "the run could not go on" } else { "the run was cancelled" };
        let skipped = self.suite.tests[index].skip.clone().map(|reason| (Status::Skipped, reason));
        skipped.or_else(|| {
            (self.cancel.is_cancelled() || self.is_released).then(|| (Status::Unverifiable, stopped.to_owned()))
        })
    }

    fn blocked_by(&self, index: usize, up: usize) -> String {
        let (test, upstream) = (&self.suite.tests[index], &self.suite.tests[up].id);
        let link = if test.login.as_ref() == Some(upstream) { "its role signs in with" } else { "it needs" };
        let fate = match self.progress[up] {
            Progress::Done(Status::Failed) => "failed",
            Progress::Done(Status::Skipped) => "was skipped",
            Progress::Done(Status::NotVerified) => "was not verified",
            _ => "could not be tried",
        };
        format!("{link} `{upstream}`, which {fate}")
    }

    pub fn result(&self, index: usize, status: Status, reason: Option<String>) -> TestResult {
        let test = &self.suite.tests[index];
        TestResult { id: test.id.clone(), about: test.about.clone(), status, reason, attempts: Vec::new() }
    }

    /// Reprise itself cannot go on with this run.
    pub fn stop(&mut self, why: String) {
        self.head.error.get_or_insert(why);
        self.cancel.cancel();
    }

    pub fn is_over(&self) -> bool {
        self.progress.iter().all(|progress| matches!(progress, Progress::Done(_)))
    }

    pub fn final_head(&self) -> Run {
        Run {
            state: if self.cancel.is_cancelled() { RunState::Cancelled } else { RunState::Finished },
            ..self.head.clone()
        }
    }
}
