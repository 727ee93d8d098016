//! A run, and the events by which it is followed.

use super::review::Review;
use super::test::{Status, StepResult, TestResult};
use reprise_language::ids::{RunId, TestId};
use reprise_language::problem::Mistake;
use reprise_language::settings::BrowserName;
use reprise_language::settings::model::Usage;
use reprise_language::suite::Context;
use reprise_language::test::find_named;
use reprise_language::worded;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    pub project: String,
    pub environment: String,
    pub base_url: String,
    pub browser: BrowserName,
    pub state: RunState,
    /// Why Reprise itself could not finish the run.
    pub error: Option<String>,
    /// The start of the run, in milliseconds since the Unix epoch like all times in the results.
    pub started_at: i64,
    pub finished_at: Option<i64>,
    pub context: Context,
    /// The id of the run's OpenTelemetry trace.
    pub trace_id: Option<String>,
    pub tests: Vec<TestResult>,
    /// The run's review, which is recorded as the run ends.
    pub review: Option<Review>,
    /// The errors that kept a status, a comment or a notification from being delivered. They change no result.
    #[serde(default)]
    pub reporting_errors: Vec<String>,
}

worded! {
    RunState {
        #[default]
        Running = "running",
        Finished = "finished",
        Cancelled = "cancelled",
    }
}

/// An event in a run's progress. Every reporter is fed by the same stream of these.
#[derive(Clone, Debug, PartialEq)]
pub enum RunEvent {
    Started(Box<Run>),
    Warning(String),
    /// An attempt of this test has started. A rerun comes with its hypothesis, which says what it is meant to show.
    AttemptStarted(TestId, Option<String>),
    StepFinished(TestId, Box<StepResult>),
    /// An attempt of this test was lost with its runner, for the given reason.
    AttemptLost(TestId, String),
    /// The new content of a test's recording.
    Recorded(TestId, String),
    TestFinished(Box<TestResult>),
    Finished(Box<Run>),
}

impl Run {
    /// Finds one of the run's tests by its id or its file.
    pub fn test_named(&self, name: &str) -> Result<&TestResult, Mistake> {
        find_named(name, &self.tests, |test| (&test.id, &test.about))
            .map_err(|lack| format!("the run has {lack}").into())
    }

    pub fn count(&self, status: Status) -> usize {
        self.tests.iter().filter(|test| test.status == status).count()
    }

    /// Returns the word for the run's verdict. A run that is unfinished, cancelled or seeded gives its state instead.
    pub fn standing(&self) -> &'static str {
        self.review
            .as_ref()
            .filter(|_| self.state == RunState::Finished && !self.context.seeded)
            .map_or(self.state.as_str(), |review| review.verdict.as_str())
    }

    /// Returns the run's verdict and headline, such as `Broken: 1 issue to fix`, or its state if it has not finished.
    pub fn title(&self) -> String {
        match (self.state, &self.review) {
            (RunState::Finished, Some(review)) => format!("{}: {}", review.verdict.title(), review.headline),
            (state, _) => reprise_language::text::capitalised(state.as_str()),
        }
    }

    pub fn usage(&self) -> Usage {
        self.tests.iter().map(TestResult::usage).chain(self.review.as_ref().map(|review| review.usage)).sum()
    }

    /// Returns whether the run finished, and every test passed, was skipped, or failed in the same way on an earlier
    /// commit.
    pub fn has_no_regressions(&self) -> bool {
        let is_excused =
            |test: &TestResult| self.review.as_ref().is_some_and(|review| review.excused.contains(&test.id));
        let is_fine = |test: &TestResult| matches!(test.status, Status::Passed | Status::Skipped) || is_excused(test);
        self.state == RunState::Finished && self.tests.iter().all(is_fine)
    }

    /// Returns whether the run finished and every test that was not skipped passed.
    pub fn passed(&self) -> bool {
        let whole = self.state == RunState::Finished && self.error.is_none();
        whole && self.tests.iter().all(|test| matches!(test.status, Status::Passed | Status::Skipped))
    }

    pub fn duration_ms(&self) -> u64 {
        self.finished_at.map_or(0, |end| (end - self.started_at).max(0).unsigned_abs())
    }
}
