//! One test's result in a run: its attempts and their steps.

use crate::failure::Failure;
use crate::recording::Healer;
use reprise_language::ids::{AttemptId, TestId};
use reprise_language::problem::Place;
use reprise_language::settings::model::Usage;
use reprise_language::test::About;
use reprise_language::worded;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub id: TestId,
    pub about: About,
    pub status: Status,
    /// The reason why the test was skipped, is unverifiable or is not verified.
    pub reason: Option<String>,
    pub attempts: Vec<Attempt>,
    /// The attempts that were lost with their runner. They say nothing about the test, so the review does not see them.
    pub lost: Vec<Attempt>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub id: AttemptId,
    /// What a rerun is meant to show.
    pub hypothesis: Option<String>,
    /// Whether the attempt ran with no other attempt in its environment.
    pub alone: bool,
    pub status: Status,
    pub reason: Option<String>,
    /// The name of the runner that ran the attempt.
    pub runner: String,
    pub way: Way,
    /// The time from which the attempt was ready to start, and waited only for a slot or a lock.
    pub ready_at: i64,
    pub started_at: i64,
    pub finished_at: Option<i64>,
    /// The results of the test's steps, followed by those of its clean-up steps.
    pub steps: Vec<StepResult>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    /// The step's number, counted from 1. The clean-up steps continue the count.
    pub number: u32,
    pub text: String,
    pub place: Place,
    pub clean_up: bool,
    pub status: Status,
    pub mode: Mode,
    pub failure: Option<Failure>,
    /// Why an optional step was skipped, what a model made of the step, or why no heal was made.
    pub note: Option<String>,
    pub heals: Vec<Heal>,
    /// The lessons, heals and model's plans that the step relied on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<LearnedInput>,
    /// The note with which a person has accepted the step's failure. The step then counts as skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    pub usage: Usage,
    pub duration_ms: u32,
    /// The key of the step's picture in the evidence store. `snapshot` is the key of its snapshot.
    pub picture: Option<String>,
    pub snapshot: Option<String>,
}

worded! {
    /// The status of a test, an attempt or a step. A step is only ever passed, failed or skipped.
    Status {
        #[default]
        Pending = "pending",
        Passed = "passed",
        Failed = "failed",
        /// Every step worked, but no check was confirmed.
        NotVerified = "not_verified",
        /// The test could not be tried, which says nothing about the application.
        Unverifiable = "unverifiable",
        Skipped = "skipped",
    }
}

worded! {
    /// How an attempt came to its runner.
    Way {
        /// The runner asked the server for the attempt.
        #[default]
        Direct = "direct",
        Kafka = "kafka",
        /// The attempt's Kafka record was not claimed in time, so an idle runner took the attempt.
        Overdue = "overdue",
    }
}

worded! {
    /// How a step was worked out.
    Mode {
        #[default]
        Grammar = "grammar",
        Replay = "replay",
        Heal = "heal",
        Model = "model",
    }
}

/// A heal that a step made: it acted on the element that its recorded one has become. The step's picture shows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heal {
    pub from: String,
    pub to: String,
    pub score: f64,
    pub margin: f64,
    pub by: Healer,
}

/// Something learned earlier that a step relied on. The fix for a mark depends on which of these the step had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LearnedInput {
    Lesson(String),
    /// A heal, with the name of the element that the step healed to.
    Heal(String),
    /// A model's plan, identified by its digest.
    Plan(String),
}

impl TestResult {
    pub fn duration_ms(&self) -> u64 {
        self.attempts.iter().map(Attempt::duration_ms).sum()
    }

    /// Returns the steps that acted on a healed element, if the test passed.
    pub fn healed_steps(&self) -> impl Iterator<Item = &StepResult> {
        let steps =
            self.decisive().filter(|_| self.status == Status::Passed).into_iter().flat_map(|attempt| &attempt.steps);
        steps.filter(|step| !step.heals.is_empty())
    }

    /// Returns the steps whose failure a person has accepted.
    pub fn accepted_steps(&self) -> impl Iterator<Item = &StepResult> {
        self.decisive().into_iter().flat_map(|attempt| &attempt.steps).filter(|step| step.accepted.is_some())
    }

    pub fn is_healed(&self) -> bool {
        self.healed_steps().next().is_some()
    }

    /// Returns whether the test failed and then passed on a rerun.
    pub fn is_flaky(&self) -> bool {
        self.status == Status::Passed && self.attempts.iter().any(|attempt| attempt.status != Status::Passed)
    }

    pub fn usage(&self) -> Usage {
        self.attempts.iter().chain(&self.lost).flat_map(|attempt| &attempt.steps).map(|step| step.usage).sum()
    }

    /// Returns every attempt in the order in which they started, each with whether it was lost.
    pub fn history(&self) -> Vec<(&Attempt, bool)> {
        let lost = self.lost.iter().map(|attempt| (attempt, true));
        let mut all: Vec<_> = lost.chain(self.attempts.iter().map(|attempt| (attempt, false))).collect();
        all.sort_by_key(|(attempt, _)| attempt.started_at);
        all
    }

    /// Returns the failure message of the test's first attempt that has a failed step.
    pub fn first_error(&self) -> Option<&str> {
        self.attempts.iter().find_map(|attempt| Some(attempt.failed_step()?.failure.as_ref()?.message.as_str()))
    }

    pub fn has_started(&self) -> bool {
        !self.attempts.is_empty() || !self.lost.is_empty()
    }

    /// Returns the attempt that gave the test its status. That is the last one, unless the last one proved nothing.
    pub fn decisive(&self) -> Option<&Attempt> {
        self.attempts.iter().rfind(|attempt| attempt.status == self.status)
    }

    pub fn failed_step(&self) -> Option<&StepResult> {
        self.decisive()?.failed_step()
    }
}

impl Attempt {
    pub fn duration_ms(&self) -> u64 {
        self.finished_at.map_or(0, |end| (end - self.started_at).max(0).unsigned_abs())
    }

    pub fn failed_step(&self) -> Option<&StepResult> {
        self.steps.iter().find(|step| step.status == Status::Failed && !step.clean_up)
    }
}
