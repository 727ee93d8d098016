//! The benchmark's figures, as Markdown.

use super::trial::{FaultTrial, Judgement};
use reprise_domain::results::Cause;

pub struct FaultReport<'a> {
    pub trials: Vec<FaultTrial<'a>>,
}

impl FaultReport<'_> {
    pub fn summary(&self) -> String {
        let right = self.count(|trial| trial.is_right());
        let all = self.trials.len();
        let share = 100.0 * right as f64 / all as f64;
        let persistent = self.count(|trial| trial.scenario.has_bug() && !trial.scenario.intermittent);
        format!(
            "Every cause is right in {right} of {all} scenarios ({share:.1}%); the expected causes are model-labelled.\n\
             Of {persistent} scenarios with a persistent product bug, {} ended verified or with exit 0.\n\n{}\n\n{}",
            self.escaped_bugs(),
            self.matrix(),
            self.reruns()
        )
    }

    pub fn escaped_bugs(&self) -> usize {
        self.count(|trial| trial.scenario.has_bug() && !trial.scenario.intermittent && trial.looks_green())
    }

    pub fn misses(&self) -> String {
        let mut lines = Vec::new();
        for trial in &self.trials {
            for Judgement { test, expected } in trial.judgements().filter(|judgement| !judgement.is_right()) {
                lines.push(format!(
                    "- {}, {}: expected {}, got {}\n  - finding: {}\n  - step: {}",
                    trial.scenario.name,
                    test.id,
                    expected.map_or("no failure", Cause::as_str),
                    test.cause.map_or("no cause", Cause::as_str),
                    trial.review.finding_about(&test.id).unwrap_or("none"),
                    test.error().as_deref().unwrap_or("none failed"),
                ));
            }
        }
        lines.join("\n")
    }

    /// Counts tests, with a row for each expected cause and a column for each given one.
    fn matrix(&self) -> String {
        let judgements: Vec<Judgement<'_>> = self.trials.iter().flat_map(|trial| trial.judgements()).collect();
        let causes: Vec<Option<Cause>> = Cause::ALL.iter().copied().map(Some).chain([None]).collect();
        let names: Vec<&str> = causes.iter().map(|cause| cause.map_or("no cause", Cause::as_str)).collect();
        let mut lines = vec![
            format!("| Expected, by test | {} |", names.join(" | ")),
            format!("|---|{}", "--:|".repeat(names.len())),
        ];
        for &expected in &causes {
            let row: Vec<Option<Cause>> = judgements
                .iter()
                .filter(|judgement| judgement.expected == expected)
                .map(|judgement| judgement.test.cause)
                .collect();
            if !row.is_empty() {
                let cells: Vec<String> =
                    causes.iter().map(|given| row.iter().filter(|cause| *cause == given).count().to_string()).collect();
                lines.push(format!("| {} | {} |", expected.map_or("no failure", Cause::as_str), cells.join(" | ")));
            }
        }
        lines.join("\n")
    }

    fn reruns(&self) -> String {
        let mut bugs = 0;
        let mut hidden = 0;
        let mut hidden_by_retries = 0;
        for trial in &self.trials {
            for Judgement { test, expected } in trial.judgements() {
                if expected == Some(Cause::ProductBug) {
                    bugs += 1;
                    hidden += usize::from(test.passed() && test.cause != expected);
                    let retried = trial.baseline.as_ref().is_some_and(|baseline| baseline.green.contains(&test.id));
                    hidden_by_retries += usize::from(retried);
                }
            }
        }
        let reruns: usize = self.trials.iter().map(|trial| trial.review.reruns()).sum();
        let mut table = format!(
            "| Policy | Reruns | Tests that met a product bug and ended green with no issue |\n|---|--:|--:|\n\
             | The review | {reruns} | {hidden} of {bugs} |"
        );
        let retries: Option<usize> =
            self.trials.iter().map(|trial| trial.baseline.as_ref().map(|baseline| baseline.reruns)).sum();
        if let Some(retries) = retries {
            table.push_str(&format!("\n| Retry every failure twice | {retries} | {hidden_by_retries} of {bugs} |"));
        }
        table
    }

    fn count(&self, holds: impl Fn(&FaultTrial<'_>) -> bool) -> usize {
        self.trials.iter().filter(|trial| holds(trial)).count()
    }
}
