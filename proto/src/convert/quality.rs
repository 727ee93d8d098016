//! Converts the quality reports to and from their API messages.

use super::{Convert, lists, messages};
use crate::v1;
use crate::v1::trust_report::Report;
use reprise_domain::defects::SeededDefect;
use reprise_domain::quality::coverage::{Coverage, Gap};
use reprise_domain::quality::health::{Flag, Health, RepeatedError, TestHealth};
use reprise_domain::quality::history::{CheckChange, CheckHistory, Covering};
use reprise_domain::quality::maintenance::{MaintainedTest, Maintenance, Suggestion};
use reprise_domain::quality::report::QualityReport;
use reprise_domain::quality::scorecard::{Scorecard, Tile};
use reprise_domain::quality::sensitivity::Bar;
use reprise_domain::quality::sensitivity::{Probe, Sensitivity, Triage};
use reprise_domain::quality::strength::{GradedCheck, RatedTest, Strength};
use reprise_domain::workspace::Edit;

messages! {
    Scorecard = Scorecard { tiles, has_faults }
    Tile = Tile { id, name, value, unit, detail, evidence, tone }
    Strength = Strength { tests }
    RatedTest = RatedTest { id, standing, why, run, checks }
    GradedCheck = GradedCheck { step, text, grade, why, tighten, confirmed }
    Sensitivity = Sensitivity { run, at, caught, counted, bars, tests }
    Bar = Bar { priority, needs_percent, caught, accepted, counted, met }
    Probe = Probe { id, run, priority, outcome, defect, why, key, triage }
    SeededDefect = SeededDefect { step, kind, what, has_struck }
    Triage = Triage { decision, reason, by, at, run, key }
    CheckHistory = CheckHistory { changes, weakened_in_30_days, tickets, weakened }
    CheckChange = CheckChange { test, step, kind, weakened, before, after, by, at }
    Covering = Covering { test, standing, run }
    Health = Health { tests, errors, heals, estimated_hours_saved, assumed_minutes_each }
    TestHealth = TestHealth { id, runs, failures, flips, quarantined, flag, last_failure }
    Flag = Flag { quarantined, by, at }
    RepeatedError = RepeatedError { message, count, tests, run }
    Maintenance = Maintenance { tests, edits, is_preview, done }
    MaintainedTest = MaintainedTest { id, standing, reasons, run, updated, suggested }
    Suggestion = Suggestion { step, says, would_say, why, is_heal }
    Edit = Edit { path, before, after }
    Coverage = Coverage {
        seen, screens, controls, api_paths, targets, fragile_steps, fields, unread_fields, checks, unconfirmed_checks,
    }
    Gap = Gap { what, test, run }
}

lists! {
    Covering = Coverings.tests,
}

impl Convert<v1::TrustReport> for QualityReport {
    fn to_wire(self) -> v1::TrustReport {
        let report = match self {
            Self::Scorecard(report) => Report::Scorecard(report.to_wire()),
            Self::Strength(report) => Report::Strength(report.to_wire()),
            Self::Sensitivity(report) => Report::Sensitivity(report.to_wire()),
            Self::History(report) => Report::History(report.to_wire()),
            Self::Health(report) => Report::Health(report.to_wire()),
            Self::Maintenance(report) => Report::Maintenance(report.to_wire()),
            Self::Gaps(report) => Report::Gaps(report.to_wire()),
        };
        v1::TrustReport { report: Some(report) }
    }

    fn from_wire(wire: v1::TrustReport) -> Result<Self, tonic::Status> {
        match wire.report.ok_or_else(|| tonic::Status::invalid_argument("the report is of an unknown kind"))? {
            Report::Scorecard(report) => Convert::from_wire(report).map(Self::Scorecard),
            Report::Strength(report) => Convert::from_wire(report).map(Self::Strength),
            Report::Sensitivity(report) => Convert::from_wire(report).map(Self::Sensitivity),
            Report::History(report) => Convert::from_wire(report).map(Self::History),
            Report::Health(report) => Convert::from_wire(report).map(Self::Health),
            Report::Maintenance(report) => Convert::from_wire(report).map(Self::Maintenance),
            Report::Gaps(report) => Convert::from_wire(report).map(Self::Gaps),
        }
    }
}
