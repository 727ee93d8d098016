//! Testing the tests: what each would catch, how its checks have changed, and how far a plan can be trusted.

pub mod analysis;
pub mod coverage;
pub mod health;
pub mod history;
pub mod maintenance;
pub mod mutation;
pub mod outline;
pub mod report;
pub mod scorecard;
pub mod sensitivity;
pub mod strength;
pub mod view;

use crate::results::Status;
use reprise_language::ids::{AttemptId, RunId, TestId};
use reprise_language::worded;

/// How far back the figures that count events go.
pub const WINDOW_MS: i64 = 30 * 24 * 3600 * 1000;

worded! {
    /// A report, by the name that its page and the API have for it.
    Topic {
        #[default]
        Scorecard = "trust",
        Strength = "strength",
        Sensitivity = "sensitivity",
        History = "history",
        Health = "health",
        Maintenance = "maintenance",
        Gaps = "gaps",
    }
}

/// A test as it is now, with what its runs have shown.
#[derive(Clone, Debug, Default)]
pub struct TestProfile {
    pub id: TestId,
    pub outline: outline::Outline,
    /// The runs of the test's current version, if it has any.
    pub version: Option<TestVersion>,
    /// Whether another version of the test has been through all of its steps.
    pub has_earlier: bool,
}

/// The runs of one version of a test.
#[derive(Clone, Debug, Default)]
pub struct TestVersion {
    /// The latest run that tried this version.
    pub run: RunId,
    pub at: i64,
    pub status: Status,
    /// The project, environment and browser of the run in `run`.
    pub setting: String,
    /// The latest attempt in which no step failed.
    pub whole: Option<AttemptId>,
    pub analysis: Option<analysis::AttemptAnalysis>,
    pub analysed_at: i64,
}

impl TestProfile {
    pub fn analysis(&self) -> Option<&analysis::AttemptAnalysis> {
        self.version.as_ref()?.analysis.as_ref()
    }
}

/// Returns `part` as a percentage of `whole`, or `None` if `whole` is 0.
fn percent(part: usize, whole: usize) -> Option<u32> {
    (part * 100).checked_div(whole).map(|share| share as u32)
}

#[cfg(test)]
mod tests;
