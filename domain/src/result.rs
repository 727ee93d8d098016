//! What happened in a run, from the whole of it down to one step's evidence.

pub use crate::context::Context;
pub use crate::evidence::*;

use crate::ids::{AttemptId, RunId, TestId};
use crate::lessons::Given;
use crate::model::Usage;
use crate::problem::Place;
use crate::review::Review;
use crate::suite::About;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    pub project: String,
    pub environment: String,
    pub base_url: String,
    pub browser: String,
    pub state: RunState,
    /// Why Reprise itself could not finish the run.
    pub error: Option<String>,
    /// Milliseconds since the Unix epoch, as are all times here.
    pub started_at: i64,
    pub finished_at: Option<i64>,
    pub context: Context,
    /// That of its OpenTelemetry trace.
    pub trace_id: Option<String>,
    pub tests: Vec<TestResult>,
    /// Recorded as the run ends.
    pub review: Option<Review>,
    /// Why a status, a comment or a notification has not got through. They change no result.
    #[serde(default)]
    pub reporting_errors: Vec<String>,
}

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
    pub given: Vec<Given>,
    /// Why a person has accepted its failure. The step then counts as skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    pub usage: Usage,
    pub duration_ms: u32,
    /// Keys in the evidence store.
    pub picture: Option<String>,
    pub snapshot: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The names on the page most like the step's words.
    pub nearest: Vec<String>,
    /// Tells it from the step's other failures, if it is one that can be accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Box<str>>,
}

/// An enum that is stored and shown by fixed words.
macro_rules! worded {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$note])* #[serde(rename = $word)] $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            pub fn from_word(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.as_str() == word)
            }
        }
    };
}

pub(crate) use worded;

worded! {
    RunState {
        #[default]
        Running = "running",
        Finished = "finished",
        Cancelled = "cancelled",
    }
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

worded! {
    Healer {
        #[default]
        Rules = "rules",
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

worded! {
    FailureKind {
        /// The step could not be carried out as it is written.
        #[default]
        Step = "step",
        NotFound = "not_found",
        NoScope = "no_scope",
        Ambiguous = "ambiguous",
        Covered = "covered",
        /// The element is there but disabled, moving or out of reach.
        NotReady = "not_ready",
        /// The element was acted on and did not take the value.
        NoEffect = "no_effect",
        Mismatch = "mismatch",
        ErrorPage = "error_page",
        /// A write that a step set off ended in a server error or got no answer.
        FailedWrite = "failed_write",
        Dialog = "dialog",
        Navigation = "navigation",
        /// The page was still loading or writing when the time ran out.
        Busy = "busy",
        Hang = "hang",
        /// The model answered, but not with a way to carry the step out.
        Agent = "agent",
        /// The model did not answer.
        Model = "model",
        Browser = "browser",
        /// A database or a mailbox could not be used.
        BackEnd = "back_end",
        Cancelled = "cancelled",
    }
}

/// The one stream that feeds every reporter.
#[derive(Clone, Debug, PartialEq)]
pub enum RunEvent {
    Started(Box<Run>),
    Warning(String),
    /// With its hypothesis, if it is a rerun.
    AttemptStarted(TestId, Option<String>),
    StepFinished(TestId, Box<StepResult>),
    /// With why.
    AttemptLost(TestId, String),
    /// The new content of a test's recording.
    Recorded(TestId, String),
    TestFinished(Box<TestResult>),
    Finished(Box<Run>),
}

impl Run {
    pub fn count(&self, status: Status) -> usize {
        self.tests.iter().filter(|test| test.status == status).count()
    }

    /// Its verdict, or its state if it has none that counts.
    pub fn standing(&self) -> &'static str {
        self.review
            .as_ref()
            .filter(|_| self.state == RunState::Finished && !self.context.seeded)
            .map_or(self.state.as_str(), |review| review.verdict.as_str())
    }

    /// Such as `Broken: 1 issue to fix`.
    pub fn title(&self) -> String {
        match (self.state, &self.review) {
            (RunState::Finished, Some(review)) => format!("{}: {}", review.verdict.title(), review.headline),
            (state, _) => crate::text::capitalised(state.as_str()),
        }
    }

    pub fn usage(&self) -> Usage {
        self.tests.iter().map(TestResult::usage).chain(self.review.as_ref().map(|review| review.usage)).sum()
    }

    /// Whether it ran to its end, and every test that did not pass was skipped or failed just so on an earlier commit.
    pub fn has_no_regressions(&self) -> bool {
        let is_excused =
            |test: &TestResult| self.review.as_ref().is_some_and(|review| review.excused.contains(&test.id));
        let is_fine = |test: &TestResult| matches!(test.status, Status::Passed | Status::Skipped) || is_excused(test);
        self.state == RunState::Finished && self.tests.iter().all(is_fine)
    }

    /// Whether it ran to its end and every test that was not skipped passed.
    pub fn passed(&self) -> bool {
        let whole = self.state == RunState::Finished && self.error.is_none();
        whole && self.tests.iter().all(|test| matches!(test.status, Status::Passed | Status::Skipped))
    }

    pub fn duration_ms(&self) -> u64 {
        self.finished_at.map_or(0, |end| (end - self.started_at).max(0).unsigned_abs())
    }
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

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), ..Self::default() }
    }

    pub fn comparing(self, expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self { expected: Some(expected.into()), actual: Some(actual.into()), ..self }
    }
}

impl FailureKind {
    /// Whether it says anything about the test or the application, rather than about Reprise's own means.
    pub fn is_the_tests(self) -> bool {
        !matches!(self, Self::Browser | Self::BackEnd | Self::Cancelled | Self::Model)
    }

    /// Whether the step found nothing to act on or to confirm, which an optional step may.
    pub fn is_absence(self) -> bool {
        matches!(
            self,
            Self::NotFound | Self::NoScope | Self::Covered | Self::NotReady | Self::Mismatch | Self::ErrorPage
        )
    }
}
