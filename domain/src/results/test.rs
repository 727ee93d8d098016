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
    /// Why it was skipped, is unverifiable or is not verified.
    pub reason: Option<String>,
    pub attempts: Vec<Attempt>,
    /// The attempts that ended with their runner. They say nothing of the test, so the review does not see them.
    pub lost: Vec<Attempt>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub id: AttemptId,
    /// What a rerun is meant to show.
    pub hypothesis: Option<String>,
    /// No other attempt touched its environment meanwhile.
    pub alone: bool,
    pub status: Status,
    pub reason: Option<String>,
    /// The name of the runner that had it.
    pub runner: String,
    pub way: Way,
    /// Since when nothing but a slot or a lock had kept it waiting.
    pub ready_at: i64,
    pub started_at: i64,
    pub finished_at: Option<i64>,
    /// The test's steps and then its clean-up.
    pub steps: Vec<StepResult>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    /// Counted from 1, through the steps and on through the clean-up.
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
    /// What it went by that had been learned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<LearnedInput>,
    /// Why a person has accepted its failure. The step then counts as skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    pub usage: Usage,
    pub duration_ms: u32,
    /// Keys in the evidence store.
    pub picture: Option<String>,
    pub snapshot: Option<String>,
}

worded! {
    /// A step is only ever passed, failed or skipped.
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
        /// The runner asked the server for it.
        #[default]
        Direct = "direct",
        Kafka = "kafka",
        /// Its record had not been claimed after a moment, so an idle runner took it.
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

/// A step acted on the element that its recorded one has become. The step's picture shows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heal {
    pub from: String,
    pub to: String,
    pub score: f64,
    pub margin: f64,
    pub by: Healer,
}

/// Something learned that a step went by. A mark's fix is chosen by these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LearnedInput {
    Lesson(String),
    /// With the name of the element that it healed to.
    Heal(String),
    /// With its digest.
    Plan(String),
}

impl TestResult {
    pub fn duration_ms(&self) -> u64 {
        self.attempts.iter().map(Attempt::duration_ms).sum()
    }

    /// The steps of a passed test that acted on a healed element.
    pub fn healed_steps(&self) -> impl Iterator<Item = &StepResult> {
        let steps =
            self.decisive().filter(|_| self.status == Status::Passed).into_iter().flat_map(|attempt| &attempt.steps);
        steps.filter(|step| !step.heals.is_empty())
    }

    /// The steps whose failure a person has accepted.
    pub fn accepted_steps(&self) -> impl Iterator<Item = &StepResult> {
        self.decisive().into_iter().flat_map(|attempt| &attempt.steps).filter(|step| step.accepted.is_some())
    }

    pub fn is_healed(&self) -> bool {
        self.healed_steps().next().is_some()
    }

    /// It failed, and passed on a rerun.
    pub fn is_flaky(&self) -> bool {
        self.status == Status::Passed && self.attempts.iter().any(|attempt| attempt.status != Status::Passed)
    }

    pub fn usage(&self) -> Usage {
        self.attempts.iter().chain(&self.lost).flat_map(|attempt| &attempt.steps).map(|step| step.usage).sum()
    }

    /// Every attempt in the order of its start, with whether it was lost.
    pub fn history(&self) -> Vec<(&Attempt, bool)> {
        let lost = self.lost.iter().map(|attempt| (attempt, true));
        let mut all: Vec<_> = lost.chain(self.attempts.iter().map(|attempt| (attempt, false))).collect();
        all.sort_by_key(|(attempt, _)| attempt.started_at);
        all
    }

    /// The message of the first step that failed one of its attempts.
    pub fn first_error(&self) -> Option<&str> {
        self.attempts.iter().find_map(|attempt| Some(attempt.failed_step()?.failure.as_ref()?.message.as_str()))
    }

    pub fn has_started(&self) -> bool {
        !self.attempts.is_empty() || !self.lost.is_empty()
    }

    /// The attempt that gave the result: the last, unless that one could not be tried.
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
