//! A run that has not ended, as its coordinator holds it in memory. Its secrets are nowhere else.

use crate::feed::Feed;
use reprise_domain::ids::{AttemptId, TestId};
use reprise_domain::job::{Carry, Job};
use reprise_domain::recording::Recording;
use reprise_domain::result::{Run, Status, TestResult};
use reprise_domain::schedule::{Progress, Schedule};
use reprise_domain::suite::{Submission, Suite};
use std::collections::{BTreeMap, HashMap};
use tokio_util::sync::CancellationToken;

pub struct LiveRun {
    /// The run without its tests.
    pub head: Run,
    pub suite: Suite,
    pub schedule: Schedule,
    pub progress: Vec<Progress>,
    /// Each running attempt's test and start.
    pub running: HashMap<AttemptId, (usize, i64)>,
    pub carries: Vec<Carry>,
    pub feed: Feed,
    pub cancel: CancellationToken,
    attempts: u32,
    recordings: BTreeMap<TestId, Recording>,
    assets: BTreeMap<String, Vec<u8>>,
    all_pictures: bool,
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
            attempts: 0,
            assets: submission.assets,
            all_pictures: submission.options.all_pictures,
            head,
            suite,
            schedule,
            recordings,
        }
    }

    pub fn next_attempt(&self) -> AttemptId {
        format!("{}.{}", self.head.id, self.attempts + 1).into()
    }

    pub fn start(&mut self, index: usize, started_at: i64) -> Job {
        let (attempt, test) = (self.next_attempt(), &self.suite.tests[index]);
        self.attempts += 1;
        self.progress[index] = Progress::Running;
        self.running.insert(attempt.clone(), (index, started_at));
        let upstream = self.schedule.upstream(index);
        let login = upstream.iter().find(|&&up| Some(&self.suite.tests[up].id) == test.login.as_ref());
        Job {
            attempt,
            environment: self.suite.environment.clone(),
            recording: self.recordings.get(&test.id).cloned(),
            inherited: Carry {
                remembered: upstream.iter().flat_map(|&up| self.carries[up].remembered.clone()).collect(),
                session: login.and_then(|&login| self.carries[login].session.clone()),
            },
            keeps_session: self.suite.tests.iter().any(|other| other.login.as_ref() == Some(&test.id)),
            all_pictures: self.all_pictures,
            assets: test.assets().filter_map(|path| Some((path.to_owned(), self.assets.get(path)?.clone()))).collect(),
            test: test.clone(),
        }
    }

    /// Gives a result to each waiting test that will never start, and to those behind it.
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
                self.progress[index] = Progress::Done(status);
                results.push(self.result(index, status, Some(reason)));
            }
        }
    }

    fn reason_not_to_start(&self, index: usize) -> Option<(Status, String)> {
        let stopped = || match &self.head.error {
            Some(_) => "the run could not go on".to_owned(),
            None => "the run was cancelled".to_owned(),
        };
        let skipped = self.suite.tests[index].skip.clone().map(|reason| (Status::Skipped, reason));
        skipped.or_else(|| self.cancel.is_cancelled().then(|| (Status::Unverifiable, stopped())))
    }

    fn blocked_by(&self, index: usize, up: usize) -> String {
        let (test, upstream) = (&self.suite.tests[index], &self.suite.tests[up].id);
        let link = if test.login.as_ref() == Some(upstream) { "its role signs in with" } else { "it needs" };
        let fate = match self.progress[up] {
            Progress::Done(Status::Failed) => "failed",
            Progress::Done(Status::Skipped) => "was skipped",
            Progress::Done(Status::NotVerified) => "confirmed no check",
            _ => "could not be verified",
        };
        format!("{link} `{upstream}`, which {fate}")
    }

    pub fn result(&self, index: usize, status: Status, reason: Option<String>) -> TestResult {
        let test = &self.suite.tests[index];
        TestResult { id: test.id.clone(), about: test.about.clone(), status, reason, attempts: Vec::new() }
    }

    pub fn is_over(&self) -> bool {
        self.progress.iter().all(|progress| matches!(progress, Progress::Done(_)))
    }
}
