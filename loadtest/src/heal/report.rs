//! The benchmark's results as Markdown.

use super::case::{Actions, HealCase, HealOutcome, LeftOut};
use super::scripts::LocatorBaseline;
use super::trial::HealTrial;
use std::collections::{BTreeMap, BTreeSet};

pub struct HealReport<'a> {
    /// Those of one kind are next to each other.
    pub trials: Vec<HealTrial<'a>>,
    pub baselines: Vec<(LocatorBaseline, Actions)>,
    pub dropped: &'a [LeftOut],
    pub unrecorded: &'a [LeftOut],
}

impl HealReport<'_> {
    pub fn summary(&self) -> String {
        let pages: BTreeSet<&str> = self.trials.iter().map(|trial| trial.case.page.as_str()).collect();
        let mut lines = vec![format!("{} changes to {} pages, model-labelled.\n", self.trials.len(), pages.len())];
        lines.extend(self.table());
        lines.push(String::new());
        lines.extend(self.notes());
        lines.join("\n")
    }

    pub fn details(&self) -> String {
        let mut lines: Vec<String> = self.trials.iter().filter_map(detail).collect();
        lines.extend(self.dropped.iter().map(|case| format!("- Dropped: `{}`: {}", case.name, case.reason)));
        lines.join("\n")
    }

    fn table(&self) -> Vec<String> {
        let mut header = "| Change | Cases | Healed to the right element | Refused | Wrong element |".to_owned();
        for (baseline, _) in &self.baselines {
            header.push_str(&format!(" {}: right / refused / wrong |", baseline.title()));
        }
        let mut rows = vec![header, format!("|{}", "---|".repeat(5 + self.baselines.len()))];
        for (title, healable) in [("**Healable**", true), ("**Failing is right**", false)] {
            let group: Vec<&HealTrial> =
                self.trials.iter().filter(|trial| trial.case.is_healable() == healable).collect();
            for of_kind in group.chunk_by(|a, b| a.case.kind == b.case.kind) {
                rows.push(self.row(&of_kind[0].case.kind, of_kind));
            }
            rows.push(self.row(title, &group));
        }
        let all: Vec<&HealTrial> = self.trials.iter().collect();
        rows.push(self.row("**Total**", &all));
        rows
    }

    fn row(&self, title: &str, trials: &[&HealTrial]) -> String {
        let [right, refused, wrong] = tally(trials, |trial| trial.outcome);
        let mut row = format!("| {title} | {} | {right} | {refused} | {wrong} |", trials.len());
        for (_, actions) in &self.baselines {
            let [right, refused, wrong] = tally(trials, |trial| trial.case.on_changed_page(actions));
            row.push_str(&format!(" {right} / {refused} / {wrong} |"));
        }
        row
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let healable = self.count(|trial| trial.case.is_healable());
        if healable > 0 {
            let share = 100.0 * self.count(|trial| trial.outcome == HealOutcome::Right) as f64 / healable as f64;
            notes.push(format!("- Healed: {share:.1}% of the healable changes."));
        }
        let mut remarks: BTreeMap<String, usize> = BTreeMap::new();
        for remark in self.trials.iter().filter_map(disagreement) {
            *remarks.entry(remark.to_owned()).or_default() += 1;
        }
        for case in self.dropped {
            *remarks.entry(format!("Not counted, because {}", case.reason)).or_default() += 1;
        }
        notes.extend(remarks.iter().map(|(remark, count)| format!("- {remark}: {count}.")));
        for case in self.unrecorded {
            notes.push(format!("- Not counted, because `{}` failed to record: {}", case.name, one_line(&case.reason)));
        }
        notes
    }

    fn count(&self, wanted: impl Fn(&HealTrial) -> bool) -> usize {
        self.trials.iter().filter(|&trial| wanted(trial)).count()
    }
}

fn tally(trials: &[&HealTrial], outcome_of: impl Fn(&HealTrial) -> HealOutcome) -> [usize; 3] {
    [HealOutcome::Right, HealOutcome::Refused, HealOutcome::Wrong]
        .map(|outcome| trials.iter().filter(|&&trial| outcome_of(trial) == outcome).count())
}

/// The table follows the server alone, so a report from Reprise that tells another story is shown beside it.
fn disagreement(trial: &HealTrial) -> Option<&'static str> {
    match (trial.outcome, trial.result.passed(), trial.result.healed) {
        (HealOutcome::Right, false, _) => Some("Acted on the right element, but did not pass"),
        (HealOutcome::Right, true, false) => Some("Acted on the right element, but reported no heal"),
        (HealOutcome::Refused, true, _) => Some("Passed without acting"),
        _ => None,
    }
}

fn detail(trial: &HealTrial) -> Option<String> {
    let case = trial.case;
    let label = match (trial.outcome, disagreement(trial)) {
        (HealOutcome::Wrong, _) => "**Wrong element**",
        (_, Some(remark)) => remark,
        (HealOutcome::Refused, None) if case.is_healable() => "Not healed",
        _ => return None,
    };
    let error = trial.result.step_error().map(|error| format!("\n  - Error: {}", one_line(&error))).unwrap_or_default();
    let HealCase { name, number, sentence, change, .. } = case;
    Some(format!("- {label}: `{name}` (page {number})\n  - Step: {sentence}\n  - Change: {change}{error}"))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
