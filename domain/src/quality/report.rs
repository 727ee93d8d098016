//! Any one of the reports on the tests.

use super::coverage::Coverage;
use super::health::Health;
use super::history::CheckHistory;
use super::maintenance::Maintenance;
use super::scorecard::Scorecard;
use super::sensitivity::Sensitivity;
use super::strength::Strength;
use super::view::Report;
use serde::Serialize;

/// A report of any [`Topic`](super::Topic), with one variant for each. It serialises as the report inside, with no tag.
#[derive(Serialize)]
#[serde(untagged)]
pub enum QualityReport {
    Scorecard(Scorecard),
    Strength(Strength),
    Sensitivity(Sensitivity),
    History(CheckHistory),
    Health(Health),
    Maintenance(Maintenance),
    Gaps(Coverage),
}

impl QualityReport {
    pub fn as_report(&self) -> &dyn Report {
        match self {
            Self::Scorecard(report) => report,
            Self::Strength(report) => report,
            Self::Sensitivity(report) => report,
            Self::History(report) => report,
            Self::Health(report) => report,
            Self::Maintenance(report) => report,
            Self::Gaps(report) => report,
        }
    }
}
