//! What a sensitivity run caught, against each priority's bar.

use crate::defects::SeededDefect;
use crate::quality::percent;
use crate::quality::view::{Offer, Report, ReportItem, ReportView, Tone, day, worst_first};
use crate::results::{Status, TestResult};
use reprise_language::ids::{RunId, TestId};
use reprise_language::problem::Mistake;
use reprise_language::settings::SensitivityBars;
use reprise_language::test::Priority;
use reprise_language::text::{capitalised, count};
use reprise_language::worded;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

const SHORTEST_REASON: usize = 10;
const LONGEST_REASON: usize = 2000;

worded! {
    TriageDecision {
        #[default]
        WillFix = "will_fix",
        RiskAccepted = "risk_accepted",
        Equivalent = "equivalent",
        NotExercised = "not_exercised",
        WrongLayer = "wrong_layer",
        Transient = "transient",
    }
}

worded! {
    Catch {
        Caught = "caught",
        Missed = "missed",
        /// The test never reached its defect, so its result proves nothing.
        #[default]
        NotMeasured = "not_measured",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Triage {
    pub decision: TriageDecision,
    pub reason: String,
    pub by: String,
    pub at: i64,
    pub run: RunId,
    /// The key of what was triaged, which identifies the version of the test and its defect.
    pub key: String,
}

/// The stored data on one test of a sensitivity run, from which its [`Probe`] is made.
#[derive(Default)]
pub struct Trial {
    /// The sensitivity run, or `None` if no defect has been seeded in the test's current version.
    pub run: Option<RunId>,
    pub result: TestResult,
    pub digest: String,
    pub seeded: Option<SeededDefect>,
    /// The triage decisions that people have made on this test, oldest first.
    pub triages: Vec<Triage>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sensitivity {
    /// The latest sensitivity run, or `None` if sensitivity has never been measured.
    pub run: Option<RunId>,
    pub at: i64,
    pub caught: usize,
    /// The number of seeded defects that count, which leaves out those that a triage has set aside.
    pub counted: usize,
    pub bars: Vec<Bar>,
    pub tests: Vec<Probe>,
}

/// The percentage of seeded defects that the tests of one priority must catch, and whether they did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bar {
    pub priority: Priority,
    pub needs_percent: u32,
    pub caught: usize,
    pub accepted: usize,
    pub counted: usize,
    pub met: bool,
}

/// The result of one test in a sensitivity report: its defect, and whether the test caught it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Probe {
    pub id: TestId,
    pub run: Option<RunId>,
    pub priority: Priority,
    pub outcome: Catch,
    pub defect: Option<SeededDefect>,
    pub why: String,
    pub key: String,
    pub triage: Option<Triage>,
}

impl TriageDecision {
    pub fn check(self, reason: &str) -> Result<(), Mistake> {
        match reason.trim().chars().count() {
            length if length > LONGEST_REASON => {
                Err(format!("a reason has at most {LONGEST_REASON} characters").into())
            }
            length if length < SHORTEST_REASON && self != Self::WillFix => {
                Err(format!("give a reason of at least {SHORTEST_REASON} characters").into())
            }
            _ => Ok(()),
        }
    }

    fn sets_aside(self) -> bool {
        self > Self::RiskAccepted
    }
}

impl Probe {
    fn of(Trial { run, result, digest, seeded, triages }: Trial) -> Self {
        let struck = seeded.as_ref().filter(|seeded| seeded.has_struck);
        let failure = result
            .failed_step()
            .map(|step| (step.number, step.failure.as_ref().map_or("", |failure| &failure.message)));
        let (outcome, why) = match (struck, result.status, failure) {
            (Some(_), Status::Failed, Some((step, message))) => {
                (Catch::Caught, format!("step {step} failed: {message}"))
            }
            (Some(_), Status::Passed | Status::NotVerified, _) => (Catch::Missed, "no step failed".to_owned()),
            (None, Status::Failed, Some((step, message))) => {
                (Catch::NotMeasured, format!("step {step} failed before any defect struck: {message}"))
            }
            (None, Status::Passed | Status::NotVerified, _) if seeded.is_some() => {
                (Catch::NotMeasured, "the test did not come to its defect this time".to_owned())
            }
            (None, Status::Passed | Status::NotVerified, _) => {
                (Catch::NotMeasured, "it touches nothing that a defect can be seeded in".to_owned())
            }
            _ => (
                Catch::NotMeasured,
                result
                    .reason
                    .clone()
                    .unwrap_or_else(|| "no defect has been seeded in it as it is now written".to_owned()),
            ),
        };
        let key = seeded.as_ref().map_or(digest.clone(), |seeded| format!("{digest} {} {}", seeded.step, seeded.what));
        // "Transient" and "not exercised" describe one run, so those decisions do not carry over to the next.
        let holds = |triage: &Triage| {
            triage.key == key
                && (Some(&triage.run) == run.as_ref()
                    || !matches!(triage.decision, TriageDecision::Transient | TriageDecision::NotExercised))
        };
        let triage = triages.into_iter().rfind(holds).filter(|_| outcome != Catch::Caught);
        Self { id: result.id, run, priority: result.about.priority, defect: seeded, outcome, why, key, triage }
    }

    pub fn is_caught(&self) -> bool {
        self.outcome == Catch::Caught
    }

    fn decided(&self, is_it: impl Fn(TriageDecision) -> bool) -> bool {
        self.triage.as_ref().is_some_and(|triage| is_it(triage.decision))
    }
}

impl Sensitivity {
    /// Builds the report of a sensitivity run. A test that was not measured counts against its bar like a miss.
    pub fn of(run: RunId, at: i64, trials: Vec<Trial>, bars: SensitivityBars) -> Self {
        let trials = trials
            .into_iter()
            .filter(|trial| trial.result.status != Status::Skipped && super::original(&trial.result.id).is_none());
        let tests: Vec<Probe> = trials.map(Probe::of).collect();
        let bar = |((_, priority), needs_percent): ((&str, Priority), u32)| {
            let own =
                || tests.iter().filter(|test| test.priority == priority && !test.decided(TriageDecision::sets_aside));
            let caught = own().filter(|test| test.is_caught()).count();
            let counted = own().count();
            let accepted =
                own().filter(|test| test.decided(|decision| decision == TriageDecision::RiskAccepted)).count();
            Bar {
                met: (caught + accepted) * 100 >= counted * needs_percent as usize,
                priority,
                needs_percent,
                caught,
                accepted,
                counted,
            }
        };
        let bars: Vec<Bar> = Priority::CHOICES.iter().copied().zip(bars.0).map(bar).collect();
        let caught = bars.iter().map(|bar| bar.caught).sum();
        let counted = bars.iter().map(|bar| bar.counted).sum();
        Self { run: Some(run), at, caught, counted, bars, tests }
    }
}

impl Report for Sensitivity {
    fn sheet(&self) -> ReportView {
        let Some(run) = &self.run else {
            return ReportView {
                title: "Suite sensitivity",
                summary: vec!["Not measured.".to_owned()],
                sections: Vec::new(),
            };
        };
        let bar = |bar: &Bar| {
            let (standing, tone) = if bar.met { ("met", Tone::Good) } else { ("missed", Tone::Bad) };
            let accepted =
                if bar.accepted > 0 { format!(", {} accepted", count(bar.accepted, "risk")) } else { String::new() };
            let name = format!(
                "{:?}: {} of {} caught{accepted}; the bar is {}%",
                bar.priority, bar.caught, bar.counted, bar.needs_percent
            );
            ReportItem::new(standing, tone, name)
        };
        let test = |test: &Probe| {
            let tone = match test.outcome {
                Catch::Caught => Tone::Good,
                _ if test.decided(|decision| decision != TriageDecision::WillFix) => Tone::Quiet,
                Catch::Missed => Tone::Bad,
                Catch::NotMeasured => Tone::Unsure,
            };
            let defect = test
                .defect
                .iter()
                .filter(|defect| defect.has_struck)
                .map(|defect| format!("At step {}, {}.", defect.step, defect.what));
            let triage = test.triage.iter().map(|Triage { decision, reason, by, at, .. }| {
                format!(
                    "Marked {} by {by}, {}{}{reason}",
                    decision.as_str().replace('_', " "),
                    day(*at),
                    if reason.is_empty() { "." } else { ": " }
                )
            });
            let offers = Vec::from_iter((!test.is_caught() && test.run.is_some()).then_some(Offer::Triage));
            let lines = defect.chain([format!("{}.", capitalised(&test.why))]).chain(triage);
            ReportItem { offers, ..ReportItem::of_test(test.outcome.as_str(), tone, &test.id, test.run.as_ref()) }
                .saying(lines)
        };
        let share = percent(self.caught, self.counted).map(|share| format!(" ({share}%)")).unwrap_or_default();
        let summary = vec![format!(
            "{} of {} caught{share}. The latest run is {run}, of {}.",
            self.caught,
            count(self.counted, "seeded defect"),
            day(self.at)
        )];
        let bars = self.bars.iter().filter(|bar| bar.counted > 0).map(bar).collect();
        ReportView {
            title: "Suite sensitivity",
            summary,
            sections: vec![("Bars", bars), ("Tests", worst_first(self.tests.iter().map(test)))],
        }
    }

    fn has_faults(&self) -> bool {
        self.bars.iter().any(|bar| !bar.met)
    }
}

impl FromStr for TriageDecision {
    type Err = Mistake;

    fn from_str(word: &str) -> Result<Self, Mistake> {
        Self::from_word(&word.replace('-', "_")).ok_or_else(|| {
            format!("the decision is one of {}", Vec::from_iter(Self::CHOICES.iter().map(|(word, _)| *word)).join(", "))
                .into()
        })
    }
}
