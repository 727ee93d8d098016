//! Seven figures for how far a plan's results can be trusted. `docs/trust.md` defines each.

use super::coverage::Coverage;
use super::health::Health;
use super::sensitivity::Sensitivity;
use super::strength::{Grade, Strength};
use super::view::{Report, ReportItem, ReportView, Tone};
use super::{Topic, percent};
use reprise_language::text::count;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scorecard {
    pub tiles: Vec<Tile>,
    /// Whether any check is weak or any sensitivity bar is missed.
    pub has_faults: bool,
}

/// One figure of the scorecard.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tile {
    pub id: String,
    pub name: String,
    /// The tile's figure, or `None` if it has not been measured.
    pub value: Option<u32>,
    /// The figure's unit: `%`, or an empty string for a count.
    pub unit: String,
    pub detail: String,
    /// The report that holds the evidence for the figure.
    pub evidence: Topic,
    pub tone: Tone,
}

impl Scorecard {
    pub fn of(sensitivity: &Sensitivity, strength: &Strength, coverage: &Coverage, health: &Health) -> Self {
        let tile = |name: &str, evidence: Topic, value: Option<u32>, tone: Tone, detail: String, remedy: &str| Tile {
            id: name.to_lowercase().replace([' ', '-'], "_"),
            name: name.to_owned(),
            evidence,
            unit: if ["Coverage gaps", "Self-heals"].contains(&name) { "" } else { "%" }.to_owned(),
            detail: if value.is_some() { detail } else { remedy.to_owned() },
            tone: if value.is_some() { tone } else { Tone::Quiet },
            value,
        };
        let unless = |is_wrong: bool, tone: Tone| if is_wrong { tone } else { Tone::Good };
        let run_them = "Run the tests.";
        let caught = sensitivity.caught;
        let counted = sensitivity.counted;
        let missed = Vec::from_iter(
            sensitivity.bars.iter().filter(|bar| !bar.met).map(|bar| format!(" The {:?} bar is missed.", bar.priority)),
        );
        let strong = strength.count(Grade::Strong);
        let weak = strength.count(Grade::Weak);
        let weak_tests = strength.tests.iter().filter(|test| test.standing.is_weak()).count();
        let unchecked = strength.tests.iter().filter(|test| test.run.is_none()).count();
        let confirmed = coverage.checks - coverage.unconfirmed_checks.len();
        let fragile = coverage.fragile_steps.len();
        let unread = coverage.unread_fields.len();
        let fragility = [
            (fragile, coverage.targets, "steps that name an element rest on more than its words"),
            (unread, coverage.fields, "reply fields are read by no check"),
        ];
        let fragility = Vec::from_iter(
            fragility.iter().filter(|(_, all, _)| *all > 0).map(|(some, all, what)| format!("{some} of {all} {what}.")),
        );
        let measured = health.tests.iter().filter(|test| test.is_measured()).count();
        let flaky = health.tests.iter().filter(|test| test.is_flaky()).count();
        let has_run = coverage.checks > 0;
        let gaps = [
            (coverage.screens.len(), "screen"),
            (coverage.controls.len(), "control"),
            (coverage.api_paths.len(), "API path"),
        ]
        .map(|(number, noun)| count(number, noun));
        let tiles = vec![
            tile(
                "Sensitivity",
                Topic::Sensitivity,
                percent(caught, counted),
                unless(sensitivity.has_faults(), Tone::Bad),
                format!("{caught} of {} caught.{}", count(counted, "seeded defect"), missed.concat()),
                "Seed defects to measure it.",
            ),
            tile(
                "Check strength",
                Topic::Strength,
                percent(strong, strong + weak).or((weak_tests > 0).then_some(0)),
                unless(weak_tests > 0, Tone::Bad),
                format!(
                    "{strong} of {} seen to fail. {} weak, and {unchecked} not checked.",
                    count(strong + weak, "check"),
                    count(weak_tests, "test")
                ),
                run_them,
            ),
            tile(
                "Confirmation rate",
                Topic::Gaps,
                percent(confirmed, coverage.checks),
                unless(confirmed < coverage.checks, Tone::Unsure),
                format!("{confirmed} of {} confirmed by their test's latest run.", count(coverage.checks, "check")),
                run_them,
            ),
            tile(
                "Fragility",
                Topic::Gaps,
                percent(fragile + unread, coverage.targets + coverage.fields),
                unless(fragile + unread > 0, Tone::Unsure),
                fragility.join(" "),
                "No step names an element, and no reply has been seen.",
            ),
            tile(
                "Flakiness",
                Topic::Health,
                percent(flaky, measured),
                unless(flaky > 0, Tone::Unsure),
                format!("{flaky} of {} flipped twice or more.", count(measured, "test")),
                "A test needs three runs.",
            ),
            tile(
                "Coverage gaps",
                Topic::Gaps,
                (coverage.seen > 0).then_some(coverage.gaps() as u32),
                unless(coverage.gaps() > 0, Tone::Unsure),
                format!("{}, of {} seen.", gaps.join(", "), coverage.seen),
                run_them,
            ),
            tile(
                "Self-heals",
                Topic::History,
                has_run.then_some(health.heals as u32),
                unless(health.heals > 0, Tone::Unsure),
                "In the last 30 days.".to_owned(),
                run_them,
            ),
        ];
        Self { tiles, has_faults: sensitivity.has_faults() || strength.has_faults() }
    }
}

impl Tile {
    pub fn figure(&self) -> String {
        self.value.map_or_else(|| "not measured".to_owned(), |value| format!("{value}{}", self.unit))
    }
}

impl Report for Scorecard {
    fn sheet(&self) -> ReportView {
        let item = |tile: &Tile| {
            let command = match tile.evidence {
                Topic::Sensitivity if tile.value.is_some() => "sensitivity show",
                Topic::History => "checks history",
                Topic::Gaps => "trust --gaps",
                other => other.as_str(),
            };
            ReportItem::new(&tile.figure(), tile.tone, &tile.name)
                .saying([format!("{} See `reprise {command}`.", tile.detail)])
        };
        ReportView { title: "Trust", summary: Vec::new(), sections: vec![("", self.tiles.iter().map(item).collect())] }
    }

    fn has_faults(&self) -> bool {
        self.has_faults
    }
}
