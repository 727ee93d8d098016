//! Where a run's time went.

use crate::results::{Attempt, Mode, Run, Way};
use indexmap::IndexMap;
use reprise_language::ids::TestId;
use serde::Serialize;
use std::collections::BTreeMap;

const SLOWEST: usize = 5;

#[derive(Debug, Default, Serialize)]
pub struct Timing {
    /// The run's wall-clock time, by activity. The parts add up to the length of the run.
    pub wall_ms: IndexMap<&'static str, u64>,
    /// The attempts' time, by activity. The parts add up to the lengths of all attempts.
    pub attempts_ms: IndexMap<&'static str, u64>,
    pub median_wait_ms: u64,
    pub longest_wait_ms: u64,
    pub runners: BTreeMap<String, RunnerTime>,
    pub slowest_steps: Vec<SlowStep>,
}

#[derive(Debug, Default, Serialize)]
pub struct RunnerTime {
    pub busy_ms: u64,
    pub ways: BTreeMap<Way, usize>,
}

#[derive(Debug, Serialize)]
pub struct SlowStep {
    pub test: TestId,
    pub number: u32,
    pub text: String,
    pub ms: u64,
}

impl Timing {
    /// Works out where a run's time went. A run or an attempt that has not ended is counted up to `now`.
    pub fn of(run: &Run, now: i64) -> Self {
        let mut timing = Self::default();
        let end = run.finished_at.unwrap_or(now);
        let mut attempts: Vec<_> =
            run.tests.iter().flat_map(|test| test.history().into_iter().map(move |each| (&test.id, each))).collect();
        attempts.sort_by_key(|(_, (attempt, _))| attempt.started_at);
        let mut reached = run.started_at;
        let mut waits = Vec::new();
        let mut pass = |timing: &mut Self, what, until: i64| {
            *timing.wall_ms.entry(what).or_default() += (until - reached).max(0).unsigned_abs();
            reached = reached.max(until);
        };
        for (test, (attempt, is_lost)) in attempts {
            let ended = attempt.finished_at.unwrap_or(end);
            pass(&mut timing, if attempt.hypothesis.is_some() { "review" } else { "submission" }, attempt.ready_at);
            pass(&mut timing, "waiting for a runner, a lock or a turn alone", attempt.started_at);
            pass(&mut timing, if attempt.hypothesis.is_some() { "reruns" } else { "first attempts" }, ended);
            timing.add(test, attempt, is_lost, (ended - attempt.started_at).max(0).unsigned_abs());
            waits.push((attempt.started_at - attempt.ready_at).max(0).unsigned_abs());
        }
        let is_reviewed = run.finished_at.is_some() && !waits.is_empty();
        pass(&mut timing, if is_reviewed { "review" } else { "waiting for a runner, a lock or a turn alone" }, end);
        waits.sort_unstable();
        timing.median_wait_ms = waits.get(waits.len() / 2).copied().unwrap_or(0);
        timing.longest_wait_ms = waits.pop().unwrap_or(0);
        timing
    }

    fn add(&mut self, test: &TestId, attempt: &Attempt, is_lost: bool, length: u64) {
        let runner = self.runners.entry(attempt.runner.clone()).or_default();
        runner.busy_ms += length;
        *runner.ways.entry(attempt.way).or_default() += 1;
        let mut rest = length;
        for step in attempt.steps.iter().filter(|_| !is_lost) {
            let what = match step.mode {
                _ if step.failure.is_some() => "steps that failed",
                _ if step.usage.calls > 0 => "steps that asked a model",
                Mode::Heal => "steps that healed",
                _ => "steps",
            };
            let ms = u64::from(step.duration_ms).min(rest);
            *self.attempts_ms.entry(what).or_default() += ms;
            rest -= ms;
            let place = self.slowest_steps.partition_point(|slower| slower.ms >= ms);
            if place < SLOWEST {
                self.slowest_steps
                    .insert(place, SlowStep { test: test.clone(), number: step.number, text: step.text.clone(), ms });
                self.slowest_steps.truncate(SLOWEST);
            }
        }
        *self
            .attempts_ms
            .entry(if is_lost { "lost with a runner" } else { "opening browsers and storing evidence" })
            .or_default() += rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::{StepResult, TestResult};

    #[test]
    fn overlapping_attempts_count_once_on_the_clock() {
        let attempt = |ready_at, started_at, end, hypothesis: Option<&str>| Attempt {
            steps: vec![StepResult { duration_ms: 100, ..StepResult::default() }],
            hypothesis: hypothesis.map(Into::into),
            finished_at: Some(end),
            ready_at,
            started_at,
            ..Attempt::default()
        };
        let attempts =
            vec![attempt(10, 50, 400, None), attempt(10, 60, 300, None), attempt(420, 430, 600, Some("why"))];
        let run = Run {
            finished_at: Some(605),
            tests: vec![TestResult { attempts, ..TestResult::default() }],
            ..Run::default()
        };
        let timing = Timing::of(&run, 9999);
        assert_eq!(Vec::from_iter(timing.wall_ms.values().copied()), [10, 50, 350, 25, 170]);
        assert_eq!(Vec::from_iter(timing.attempts_ms.values().copied()), [300, 460]);
    }
}
