//! A marked step as a labelled example, on which the current rules can be tested without a browser.

use super::MarkKind;
use crate::healing::{self, HealDecision};
use crate::matching::judge::judge;
use crate::results::{Cause, CheckEvidence, HealEvidence, Run, TestResult, Trace};
use crate::review::{self, Case};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Example {
    pub version: u32,
    pub label: MarkKind,
    pub checks: Vec<CheckEvidence>,
    pub heals: Vec<HealEvidence>,
    /// If the step failed, its test's result with only that attempt, and the attempt's trace.
    pub failure: Option<(TestResult, Trace)>,
    /// Whether the rules agreed with the label when it was given.
    pub agreed_then: Option<bool>,
}

impl Example {
    /// Returns whether the current rules agree with the label, and what they say. Returns `None` if the example has no
    /// evidence that a rule can judge.
    pub fn judge(&self) -> Option<(bool, String)> {
        let holds =
            self.checks.iter().map(|seen| judge(&seen.check, &seen.after, seen.whole).is_ok()).reduce(|a, b| a && b);
        let heals = |seen: &HealEvidence| {
            matches!(healing::heal(&seen.recorded, &Vec::from_iter(&seen.controls), &[]), HealDecision::Healed(_))
        };
        let goes_on = match (holds, self.heals.iter().map(heals).reduce(|a, b| a && b)) {
            (Some(holds), _) => Some((holds, if holds { "the check passes" } else { "the check fails" })),
            (None, healed) => {
                healed.map(|healed| (healed, if healed { "the step heals" } else { "the step does not heal" }))
            }
        };
        match (self.label, goes_on) {
            (MarkKind::FalseFail, Some((goes_on, said))) => Some((goes_on, said.to_owned())),
            (MarkKind::FalsePass, goes_on) => goes_on.map(|(goes_on, said)| (!goes_on, said.to_owned())),
            (MarkKind::ConfirmedBug, Some((true, said))) => Some((false, said.to_owned())),
            (label, _) => {
                let cause = self.cause()?;
                let said =
                    format!("the review's cause is {}", cause.map_or("unclear", Cause::as_str).replace('_', " "));
                Some(((cause == Some(Cause::ProductBug)) == (label == MarkKind::ConfirmedBug), said))
            }
        }
    }

    fn cause(&self) -> Option<Option<Cause>> {
        let (result, trace) = self.failure.clone()?;
        let cases = [Case { result, traces: vec![trace], ..Case::default() }];
        Some(review::conclude(&Run::default(), &cases, &[]).diagnoses.first()?.cause)
    }
}
