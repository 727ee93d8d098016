//! The review, which decides from a run's evidence on reruns and then on one verdict. It never changes a test.

mod cause;
pub mod chat;
mod clash;
mod draft;
mod findings;
pub mod guard;
mod neighbours;
mod phrases;
mod reruns;
pub mod second_opinion;
mod symptoms;
mod tracing;

pub use findings::conclude;
pub use reruns::{MOST_RERUNS, MOST_ROUNDS, Rerun, next_round};
pub use tracing::{PageDigest, trace_step};

use crate::results::Trace;
use crate::results::{Attempt, Status, TestResult};
use reprise_language::ids::TestId;
use serde::{Deserialize, Serialize};

/// One test as the review sees it.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub result: TestResult,
    /// The trace of each attempt, in the same order as the attempts.
    pub traces: Vec<Trace>,
    pub links: Links,
    pub past: Past,
}

/// What a test's file says about its place among the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Links {
    pub login: Option<TestId>,
    pub needs: Vec<TestId>,
    pub never_rerun: bool,
    /// A digest that identifies the version of the test.
    #[serde(default)]
    pub digest: String,
    /// On a branch with proposals, the test's [`edition`](crate::change_sets::files::edition), which a pass verifies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edition: Option<String>,
}

/// A test's history in the same environment, before this run.
#[derive(Clone, Debug, Default)]
pub struct Past {
    pub last_pass: Option<Trace>,
    /// The test's results in earlier runs, newest first.
    pub results: Vec<guard::Earlier>,
    /// The time at which the first run of this commit started.
    pub commit_first_run: Option<i64>,
    /// The default base branch: `main` or `master`, if any test has a result there.
    pub usual_base: Option<String>,
}

impl Links {
    pub fn upstream(&self) -> impl Iterator<Item = &TestId> {
        self.login.iter().chain(&self.needs)
    }
}

impl Case {
    /// Returns the attempts that failed or were unverifiable, with their indexes and traces.
    fn failures(&self) -> impl DoubleEndedIterator<Item = (usize, &Attempt, &Trace)> {
        let attempts = self.result.attempts.iter().zip(&self.traces).enumerate();
        attempts
            .filter(|(_, (attempt, _))| matches!(attempt.status, Status::Failed | Status::Unverifiable))
            .map(|(index, (attempt, trace))| (index, attempt, trace))
    }

    /// Returns whether the test passed in one of its last five runs.
    fn passed_recently(&self) -> bool {
        self.past.results.iter().take(5).any(|earlier| earlier.failure.is_none())
    }
}

#[cfg(test)]
mod tests;
