//! How a test's checks have changed, and which changes let more through.

use super::outline::{Expectation, Outline};
use super::view::{Report, ReportItem, ReportView, Tone, day};
use super::{TestProfile, TestVersion, WINDOW_MS};
use crate::results::Status;
use reprise_language::ids::{RunId, TestId};
use reprise_language::sentence::{CheckSummary, Field, Strictness};
use reprise_language::text::{self, count};
use reprise_language::worded;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

worded! {
    CheckChangeKind {
        #[default]
        Added = "added",
        Changed = "expectation_changed",
        Tightened = "tightened",
        ReadAnew = "read_anew",
/// The check now reads a different request or query.
Refetched = "source_changed",
Untagged = "tag_removed",
        Removed = "removed",
        MadeOptional = "made_optional",
        Loosened = "loosened",
        Reversed = "reversed",
Moved = "moved_before_its_action",
        FailureAccepted = "failure_accepted",
        Healed = "locator_healed",
        Skipped = "test_skipped",
        TestRemoved = "test_removed",
    }
}

impl CheckChangeKind {
    pub fn weakens(self) -> bool {
        self >= Self::Removed
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckChange {
    pub test: TestId,
    pub step: Option<u32>,
    pub kind: CheckChangeKind,
    pub weakened: bool,
    pub before: Option<String>,
    pub after: Option<String>,
    pub by: String,
    pub at: i64,
}

impl CheckChange {
    pub fn new(
        test: &TestId,
        kind: CheckChangeKind,
        step: Option<u32>,
        before: Option<&str>,
        after: Option<&str>,
    ) -> Self {
        let before = before.map(str::to_owned);
        let after = after.map(str::to_owned);
        Self { test: test.clone(), weakened: kind.weakens(), kind, step, before, after, ..Self::default() }
    }

    /// Describes the change in one line, such as `step 3, loosened: … → …`.
    pub fn describe(&self) -> String {
        let texts = Vec::from_iter(
            self.before.iter().chain(self.after.iter().filter(|after| Some(*after) != self.before.as_ref())).cloned(),
        );
        let step = self.step.map(|step| format!("step {step}, ")).unwrap_or_default();
        format!(
            "{step}{}{}{}",
            self.kind.as_str().replace('_', " "),
            if texts.is_empty() { "" } else { ": " },
            texts.join(" → ")
        )
    }
}

/// Returns how a test's checks changed from `old` to `new`, where `None` means that the test was removed. A check that
/// is replaced by a check on something else counts as removed.
pub fn changes(test: &TestId, old: &Outline, new: Option<&Outline>) -> Vec<CheckChange> {
    let Some(new) = new else { return vec![CheckChange::new(test, CheckChangeKind::TestRemoved, None, None, None)] };
    let mut all = Vec::from_iter(
        (old.skip.is_none() && new.skip.is_some())
            .then(|| CheckChange::new(test, CheckChangeKind::Skipped, None, None, new.skip.as_deref())),
    );
    let lost = old.about.tags.iter().filter(|tag| !new.about.tags.iter().any(|kept| text::same(kept, tag)));
    all.extend(lost.map(|tag| CheckChange::new(test, CheckChangeKind::Untagged, None, Some(tag), None)));
    let was = old;
    let is = new;
    let (mut gone, mut come): (Vec<_>, Vec<_>) = (old.checks.iter().collect(), new.checks.iter().collect());
    let likenesses: [fn(&Expectation, &Expectation) -> bool; 4] = [
        |a, b| a.text == b.text,
        |a, b| a.subject == b.subject && text::same(&a.expected, &b.expected),
        |a, b| a.subject == b.subject,
        |a, b| !a.expected.is_empty() && text::same(&a.expected, &b.expected),
    ];
    for is_alike in likenesses {
        gone.retain(|old| {
            let nearest = (0..come.len())
                .filter(|&at| is_alike(old, come[at]))
                .min_by_key(|&at| come[at].step.abs_diff(old.step));
            let Some(new) = nearest.map(|at| come.remove(at)) else { return true };
            let shown = |check: &'_ Expectation| {
                if check.strictness == Strictness::Model && old.text == new.text {
                    check.expected.clone()
                } else {
                    check.text.clone()
                }
            };
            all.extend(
                differences(old, new)
                    .map(|kind| CheckChange::new(test, kind, Some(new.step), Some(&shown(old)), Some(&shown(new)))),
            );
            all.extend(placement(test, (was, old), (is, new)));
            false
        });
    }
    all.extend(
        gone.iter().map(|old| CheckChange::new(test, CheckChangeKind::Removed, Some(old.step), Some(&old.text), None)),
    );
    all.extend(
        come.iter().map(|new| CheckChange::new(test, CheckChangeKind::Added, Some(new.step), None, Some(&new.text))),
    );
    all.sort_by_key(|change| change.step);
    all
}

/// Detects a check whose words are the same but whose meaning is not, because it has moved before its action or now
/// follows another request or query.
fn placement(
    test: &TestId,
    (was, old): (&Outline, &Expectation),
    (is, new): (&Outline, &Expectation),
) -> Option<CheckChange> {
    let [before, after] = [(was, old), (is, new)].map(|(outline, check)| {
        outline.actions.iter().rfind(|(step, _)| *step < check.step).map(|(_, text)| text.as_str())
    });
    let times = |outline: &Outline, check: &Expectation| {
        outline.actions.iter().filter(|(step, text)| *step > check.step && Some(text.as_str()) == before).count()
    };
    let fetches =
        |text: &str| reprise_language::sentence::parse(text).is_ok_and(|sentence| sentence.direct().is_some());
    match before {
        _ if before == after => None,
        Some(_) if times(is, new) > times(was, old) => {
            Some(CheckChange::new(test, CheckChangeKind::Moved, Some(new.step), Some(&new.text), None))
        }
        Some(fetch) if fetches(fetch) && fetches(&old.text) => {
            Some(CheckChange::new(test, CheckChangeKind::Refetched, Some(new.step), before, after))
        }
        _ => None,
    }
}

fn differences(old: &Expectation, new: &Expectation) -> impl Iterator<Item = CheckChangeKind> + use<> {
    let is_same = text::same(&old.expected, &new.expected);
    let is_absence = old.strictness == Strictness::Absent;
    // A shorter text or a wider scope is easier to find, and so harder to rule out.
    let is_shorter = !is_same
        && matches!(new.strictness, Strictness::Contains | Strictness::Absent)
        && text::fold(&old.expected).contains(&text::fold(&new.expected));
    let is_longer = !is_same
        && matches!(new.strictness, Strictness::Contains | Strictness::Absent)
        && text::fold(&new.expected).contains(&text::fold(&old.expected));
    let is_easier = is_shorter || new.scopes.len() < old.scopes.len();
    let is_harder = is_longer || new.scopes.len() > old.scopes.len();
    let (is_looser, is_tighter) = if is_absence { (is_harder, is_easier) } else { (is_easier, is_harder) };
    let bounds = CheckSummary::bound_in(&old.expected).zip(CheckSummary::bound_in(&new.expected));
    let meaning = match (old.strictness, new.strictness) {
        (Strictness::Model, Strictness::Model) => {
            (!is_same && !old.expected.is_empty() && !new.expected.is_empty()).then_some(CheckChangeKind::ReadAnew)
        }
        _ if is_absence != (new.strictness == Strictness::Absent) => Some(CheckChangeKind::Reversed),
        _ if old.subject == Field::Status.to_string()
            && old.expected.starts_with('2')
            && new.expected.starts_with(['4', '5']) =>
        {
            Some(CheckChangeKind::Reversed)
        }
        _ if old.subject != new.subject && [CheckSummary::URL, CheckSummary::TITLE].contains(&new.subject.as_str()) => {
            Some(CheckChangeKind::Loosened)
        }
        _ if let Some(((was_upper, was), (is_upper, is))) = bounds
            && was != is =>
        {
            Some(if was_upper != is_upper {
                CheckChangeKind::Reversed
            } else if is > was {
                CheckChangeKind::Loosened
            } else {
                CheckChangeKind::Tightened
            })
        }
        (was, is) if is < was || is_looser => Some(CheckChangeKind::Loosened),
        (was, is) if is > was || is_tighter => Some(CheckChangeKind::Tightened),
        _ => (old.expected != new.expected || old.scopes != new.scopes || old.subject != new.subject)
            .then_some(CheckChangeKind::Changed),
    };
    let optional = (old.optional != new.optional).then_some(if new.optional {
        CheckChangeKind::MadeOptional
    } else {
        CheckChangeKind::Tightened
    });
    let accepted =
        new.accepted.iter().any(|failure| !old.accepted.contains(failure)).then_some(CheckChangeKind::FailureAccepted);
    [meaning, optional, accepted].into_iter().flatten()
}

worded! {
    Exercise {
        #[default]
        NotRun = "not_run",
        /// A check of the test has been weakened since the test last ran.
        Weakened = "weakened",
        NotVerified = "not_verified",
        Failing = "failing",
        Exercised = "exercised",
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CheckHistory {
    /// The changes to the tests' checks, newest first.
    pub changes: Vec<CheckChange>,
    pub weakened_in_30_days: usize,
    pub tickets: BTreeMap<String, Vec<Covering>>,
    /// The tests that have been weakened since their last run.
    pub weakened: Vec<TestId>,
}

/// A test that covers a ticket, with how it stands after its latest run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Covering {
    pub test: TestId,
    pub standing: Exercise,
    pub run: Option<RunId>,
}

impl CheckHistory {
    /// Builds the report. `last_runs` has, for each test, the latest run of any version of it.
    pub fn of(
        profiles: &[TestProfile],
        changes: Vec<CheckChange>,
        last_runs: &BTreeMap<TestId, TestVersion>,
        now: i64,
    ) -> Self {
        let mut history = Self::default();
        let mut weakened_at = BTreeMap::<&TestId, i64>::new();
        for change in changes.iter().filter(|change| change.weakened) {
            history.weakened_in_30_days += usize::from(now - change.at < WINDOW_MS);
            weakened_at.entry(&change.test).and_modify(|at| *at = change.at.max(*at)).or_insert(change.at);
        }
        for TestProfile { id, outline, .. } in profiles {
            let last = last_runs.get(id);
            let standing = match last.map(|last| (last.status, weakened_at.get(id).is_some_and(|at| *at > last.at))) {
                Some((_, true)) => Exercise::Weakened,
                _ if outline.skip.is_some() => Exercise::NotRun,
                Some((Status::Passed, _)) => Exercise::Exercised,
                Some((Status::Failed, _)) => Exercise::Failing,
                Some((Status::NotVerified, _)) => Exercise::NotVerified,
                _ => Exercise::NotRun,
            };
            history.weakened.extend((standing == Exercise::Weakened).then(|| id.clone()));
            for ticket in &outline.about.tickets {
                let covering = Covering { test: id.clone(), standing, run: last.map(|last| last.run.clone()) };
                history.tickets.entry(ticket.clone()).or_default().push(covering);
            }
        }
        Self { changes, ..history }
    }
}

impl Report for CheckHistory {
    fn sheet(&self) -> ReportView {
        let change = |change: &CheckChange| {
            let (standing, tone) = if change.weakened { ("weakened", Tone::Unsure) } else { ("changed", Tone::Quiet) };
            let lines = [text::capitalised(&change.describe()), format!("By {}, {}.", change.by, day(change.at))];
            ReportItem::of_test(standing, tone, &change.test, None).saying(lines)
        };
        let covering = |ticket: &String, Covering { test, standing, run }: &Covering| {
            let tone = match standing {
                Exercise::Exercised => Tone::Good,
                Exercise::Failing => Tone::Bad,
                _ => Tone::Unsure,
            };
            ReportItem {
                name: format!("{ticket}: {test}"),
                ..ReportItem::of_test(standing.as_str(), tone, test, run.as_ref())
            }
        };
        let tickets = self.tickets.iter().flat_map(|(ticket, tests)| tests.iter().map(|test| covering(ticket, test)));
        let summary = vec![
            format!("{} weakened a check in the last 30 days.", count(self.weakened_in_30_days, "change")),
            format!("Weakened since their last run: {}.", count(self.weakened.len(), "test")),
        ];
        ReportView {
            title: "Check history",
            summary,
            sections: vec![("Tickets", tickets.collect()), ("Changes", self.changes.iter().map(change).collect())],
        }
    }

    fn has_faults(&self) -> bool {
        !self.weakened.is_empty()
    }
}
