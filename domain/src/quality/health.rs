//! Flaky tests and repeated errors, from each test's latest results.

use super::view::{Offer, Report, ReportItem, ReportView, Tone, day, worst_first};
use reprise_language::ids::{RunId, TestId};
use reprise_language::text::count;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const RUNS: usize = 20;
/// The number of flips between passing and failing that makes a test flaky. With fewer, it leaves quarantine.
const FLIPS: usize = 2;
/// The number of runs that a test needs before it can be called steady.
const LEAST_RUNS: usize = 3;
const MINUTES_SAVED: u32 = 30;

/// One test's result in one run.
#[derive(Clone, Debug, Default)]
pub struct TestOutcome {
    pub test: TestId,
    /// The project, environment and browser of the run. Results are compared only within one setting and one branch.
    pub setting: String,
    /// The run's branch, or an empty string for the main branch.
    pub branch: String,
    pub at: i64,
    pub run: RunId,
    pub has_failed: bool,
    /// Whether the test failed and then passed on a rerun.
    pub is_flaky: bool,
    pub message: Option<String>,
}

/// A person's decision to quarantine or release a test. It overrides the flip count until a person changes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    pub quarantined: bool,
    pub by: String,
    pub at: i64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Health {
    pub tests: Vec<TestHealth>,
    pub errors: Vec<RepeatedError>,
    pub heals: usize,
    pub estimated_hours_saved: f64,
    pub assumed_minutes_each: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestHealth {
    pub id: TestId,
    pub runs: usize,
    pub failures: usize,
    pub flips: usize,
    pub quarantined: bool,
    pub flag: Option<Flag>,
    pub last_failure: Option<RunId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RepeatedError {
    pub message: String,
    pub count: usize,
    pub tests: BTreeSet<TestId>,
    pub run: RunId,
}

impl Health {
    /// Works out the health of the tests from their `outcomes`, which are newest first. Each test is judged by its
    /// series of results with the most flips.
    pub fn of<'t>(
        tests: impl Iterator<Item = &'t TestId>,
        outcomes: &[TestOutcome],
        flags: &BTreeMap<TestId, Flag>,
        heals: usize,
        minutes: Option<u32>,
    ) -> Self {
        let mut by_test = BTreeMap::<&TestId, Vec<&TestOutcome>>::new();
        outcomes.iter().for_each(|outcome| by_test.entry(&outcome.test).or_default().push(outcome));
        let mut health = Self { heals, ..Self::default() };
        let mut errors = indexmap::IndexMap::<String, RepeatedError>::new();
        for id in tests {
            let own = series(by_test.get(id).map_or(&[], Vec::as_slice));
            for (outcome, message) in
                own.iter().flatten().filter_map(|outcome| Some((outcome, outcome.message.as_ref()?)))
            {
                let first =
                    || RepeatedError { message: message.clone(), run: outcome.run.clone(), ..RepeatedError::default() };
                let repeated = errors.entry(without_ids(message)).or_insert_with(first);
                repeated.count += 1;
                repeated.tests.insert(id.clone());
            }
            let worst = own.into_iter().max_by_key(|latest| (flips(latest), latest.len())).unwrap_or_default();
            let failures = || worst.iter().filter(|outcome| outcome.has_failed || outcome.is_flaky);
            let flag = flags.get(id).cloned();
            health.tests.push(TestHealth {
                id: id.clone(),
                runs: worst.len(),
                failures: failures().count(),
                flips: flips(&worst),
                quarantined: flag.as_ref().map_or(flips(&worst) >= FLIPS, |flag| flag.quarantined),
                last_failure: failures().next().map(|outcome| outcome.run.clone()),
                flag,
            });
        }
        health.errors = errors.into_values().filter(|repeated| repeated.count > 1).collect();
        health.errors.sort_by_key(|repeated| std::cmp::Reverse(repeated.count));
        health.assumed_minutes_each = minutes.unwrap_or(MINUTES_SAVED);
        health.estimated_hours_saved =
            (heals + health.quarantined().count()) as f64 * f64::from(health.assumed_minutes_each) / 60.0;
        health
    }

    pub fn quarantined(&self) -> impl Iterator<Item = &TestId> {
        self.tests.iter().filter(|test| test.quarantined).map(|test| &test.id)
    }
}

impl TestHealth {
    pub fn is_flaky(&self) -> bool {
        self.flips >= FLIPS
    }

    pub fn is_measured(&self) -> bool {
        self.runs >= LEAST_RUNS || self.is_flaky()
    }
}

/// Groups a test's outcomes into series by setting and branch. Branches are broken and fixed on purpose, so they count
/// only if main has no result. A setting that the test has not run in for a month is dropped, since nothing there could
/// ever release the test from quarantine.
fn series<'o>(outcomes: &[&'o TestOutcome]) -> Vec<Vec<&'o TestOutcome>> {
    let has_main = outcomes.iter().any(|outcome| outcome.branch.is_empty());
    let mut all = BTreeMap::<(&str, &str), Vec<&TestOutcome>>::new();
    for outcome in outcomes.iter().filter(|outcome| !has_main || outcome.branch.is_empty()) {
        let own = all.entry((&outcome.setting, &outcome.branch)).or_default();
        own.extend((own.len() < RUNS).then_some(outcome));
    }
    let latest = all.values().map(|own| own[0].at).max().unwrap_or_default();
    all.into_values().filter(|own| latest - own[0].at < super::WINDOW_MS).collect()
}

/// Counts the changes between passing and failing in a series. A pass on a rerun counts as a failure and then a pass.
fn flips(latest: &[&TestOutcome]) -> usize {
    let results: Vec<bool> =
        latest.iter().flat_map(|outcome| [outcome.has_failed, outcome.has_failed || outcome.is_flaky]).collect();
    results.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

/// Replaces the ids in a message with `*`, so that repeats of an error compare equal. Order numbers and `{{unique}}`
/// differ from run to run, while a status code or a small count does not and is kept.
fn without_ids(message: &str) -> String {
    let words = message.split_inclusive(|c: char| !c.is_alphanumeric());
    words
        .map(|word| {
            if word.trim_end_matches(|c: char| !c.is_alphanumeric()).len() > 3 && word.contains(char::is_numeric) {
                "*"
            } else {
                word
            }
        })
        .collect()
}

impl Report for Health {
    fn sheet(&self) -> ReportView {
        let test = |test: &TestHealth| {
            let (standing, tone) = match (test.quarantined, test.is_flaky(), test.is_measured()) {
                (true, ..) => ("quarantined", Tone::Unsure),
                (_, true, _) => ("released by hand", Tone::Unsure),
                (.., true) => ("steady", Tone::Good),
                _ => ("too few runs", Tone::Quiet),
            };
            let figures = format!(
                "{} and {} in {}.",
                count(test.flips, "flip"),
                count(test.failures, "failure"),
                count(test.runs, "run")
            );
            let flag = test.flag.iter().map(|flag| {
                format!("{} by {}, {}.", if flag.quarantined { "Flagged" } else { "Released" }, flag.by, day(flag.at))
            });
            ReportItem {
                offers: vec![Offer::Flag],
                ..ReportItem::of_test(standing, tone, &test.id, test.last_failure.as_ref())
            }
            .saying([figures].into_iter().chain(flag))
        };
        let error = |RepeatedError { message, count, tests, run }: &RepeatedError| {
            let tests = format!("In {}.", Vec::from_iter(tests.iter().take(10).map(TestId::as_str)).join(", "));
            ReportItem { run: Some(run.clone()), ..ReportItem::new(&format!("{count} times"), Tone::Bad, message) }
                .saying([tests])
        };
        let quarantined = count(self.quarantined().count(), "test");
        let summary = vec![
            format!("{quarantined} in quarantine. A test in quarantine still runs, and its failure still counts."),
            format!(
                "Hours saved, an estimate: {:.1}. It assumes {} minutes for each of {} in 30 days and {quarantined} in quarantine.",
                self.estimated_hours_saved,
                self.assumed_minutes_each,
                count(self.heals, "heal")
            ),
        ];
        let sections = vec![
            ("Repeated errors", self.errors.iter().map(error).collect()),
            ("Tests", worst_first(self.tests.iter().map(test))),
        ];
        ReportView { title: "Test health", summary, sections }
    }

    fn has_faults(&self) -> bool {
        false
    }
}
