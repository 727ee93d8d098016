//! A report as people read it. The terminal, the web app and an exported page all show these.

use reprise_language::ids::{RunId, TestId};
use reprise_language::worded;

pub trait Report {
    fn sheet(&self) -> ReportView;

    /// Returns whether the report should fail a CI job.
    fn has_faults(&self) -> bool;
}

#[derive(Clone, Debug, Default)]
pub struct ReportView {
    pub title: &'static str,
    pub summary: Vec<String>,
    pub sections: Vec<(&'static str, Vec<ReportItem>)>,
}

#[derive(Clone, Debug, Default)]
pub struct ReportItem {
    pub standing: String,
    pub tone: Tone,
    pub name: String,
    pub test: Option<TestId>,
    /// The run that holds the item's evidence.
    pub run: Option<RunId>,
    pub lines: Vec<String>,
    pub offers: Vec<Offer>,
}

worded! {
    /// How good or bad an item is, which decides its colour and its order. The worst is first.
    Tone {
        Bad = "failed",
        Unsure = "needs_attention",
        #[default]
        Quiet = "skipped",
        Good = "passed",
    }
}

worded! {
    /// What a person can do about an item.
    Offer {
        #[default]
        Triage = "triage",
        Flag = "flag",
        Accept = "accept",
        Retire = "retire",
    }
}

impl ReportItem {
    /// Makes an item with no test or run. `standing` is a stored word, such as `weak_checks`, and is shown with spaces.
    pub fn new(standing: &str, tone: Tone, name: impl Into<String>) -> Self {
        Self { standing: standing.replace('_', " "), tone, name: name.into(), ..Self::default() }
    }

    pub fn of_test(standing: &str, tone: Tone, test: &TestId, run: Option<&RunId>) -> Self {
        Self { test: Some(test.clone()), run: run.cloned(), ..Self::new(standing, tone, test.as_str()) }
    }

    pub fn saying(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.lines.extend(lines);
        self
    }
}

pub(super) fn worst_first(items: impl Iterator<Item = ReportItem>) -> Vec<ReportItem> {
    let mut items: Vec<ReportItem> = items.collect();
    items.sort_by_key(|item| item.tone);
    items
}

/// Counts the items of each standing, as in `3 healthy, 1 broken`.
pub(super) fn tally(items: &[ReportItem]) -> String {
    let mut counts = indexmap::IndexMap::<&str, usize>::new();
    items.iter().for_each(|item| *counts.entry(&item.standing).or_default() += 1);
    Vec::from_iter(counts.iter().map(|(standing, count)| format!("{count} {standing}"))).join(", ")
}

pub(super) fn day(at: i64) -> String {
    jiff::Timestamp::from_millisecond(at).unwrap_or_default().strftime("%Y-%m-%d %H:%M UTC").to_string()
}
