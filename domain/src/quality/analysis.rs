//! What one attempt that got through all its steps shows about its test: its checks' strength, and what it touched.

use super::strength::{self, GradedCheck};
use crate::results::{Call, Evidence, RequestKind, StepResult, Trace, path_pattern};
use reprise_language::ids::RunId;
use reprise_language::sentence::{Field, Verb, json, quoted_parts};
use reprise_language::text::fold_label;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The format version of an analysis. One stored in another format is made again from the evidence.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AttemptAnalysis {
    pub version: u32,
    pub run: RunId,
    pub checks: Vec<GradedCheck>,
    /// Each path that the test visited, with the key of a snapshot of it.
    pub screens: BTreeMap<String, Option<String>>,
    /// Each endpoint that the test or its pages called, with whether a check followed the step that called it.
    pub calls: BTreeMap<String, bool>,
    /// The folded names of the controls that the test used or checked.
    pub controls: BTreeSet<String>,
    /// Each field in the replies to the test's own requests, with whether a step read it.
    pub fields: BTreeMap<String, bool>,
}

impl AttemptAnalysis {
    pub fn of(run: RunId, trace: &Trace, steps: &[(StepResult, Evidence)]) -> Self {
        let mut analysis =
            Self { version: VERSION, run, checks: strength::grade_checks(&trace.steps, steps), ..Self::default() };
        for (index, (step, (result, evidence))) in trace.steps.iter().zip(steps).enumerate() {
            if result.snapshot.is_some() && !step.path.is_empty() {
                // An action's snapshot is taken later, when the page may have moved on to another path.
                let screen = analysis.screens.entry(path_pattern(&step.path)).or_default();
                if screen.is_none() || !step.is_action() {
                    screen.clone_from(&result.snapshot);
                }
            }
            let mut until_next_action =
                trace.steps[index..].iter().enumerate().take_while(|(at, later)| *at == 0 || !later.is_action());
            let is_checked = until_next_action.any(|(_, later)| later.checks && !later.optional);
            let is_api = |call: &&Call| {
                call.is_own() && !call.is_tracking() && (call.kind == RequestKind::Fetch || call.is_write())
            };
            for call in step.calls.iter().filter(is_api) {
                *analysis.calls.entry(call.endpoint()).or_default() |= is_checked;
            }
            let chosen = evidence.choices.iter().filter_map(|choice| quoted_parts(&choice.element).into_iter().next());
            analysis.controls.extend(chosen.chain(step.words.iter().cloned()).map(|name| fold_label(&name)));
            if let Some(body) = evidence.fetched.as_ref().and_then(|fetched| fetched.reply.as_ref()?.json().ok()) {
                let later = trace.steps[index + 1..]
                    .iter()
                    .zip(&steps[index + 1..])
                    .take_while(|(later, _)| later.action != Verb::Send);
                let read: Vec<Vec<String>> = later.filter_map(|(_, (_, evidence))| path_read(evidence)).collect();
                let endpoint = step.calls.last().map(Call::endpoint).unwrap_or_default();
                for (path, _) in json::leaves(&body) {
                    let path = any_index(&path);
                    let is_read = read.iter().any(|read| path.starts_with(read));
                    *analysis
                        .fields
                        .entry(format!("{endpoint}: {}", json::show_path(&path).replace("[0]", "[]")))
                        .or_default() |= is_read;
                }
            }
        }

        analysis
    }
}

/// Returns the JSON path whose value a check read. A check that a field exists, or of how many items it has, reads no
/// value.
fn path_read(evidence: &Evidence) -> Option<Vec<String>> {
    use reprise_language::sentence::Relation::{Contains, Is, IsLiteral};
    let claim = &evidence.claim.as_ref()?.claim;
    match (&claim.field, &claim.relation) {
        (Field::Json(path), Is(_) | IsLiteral(_) | Contains(_)) => Some(any_index(path)),
        (Field::Body, Is(_)) => Some(Vec::new()),
        _ => None,
    }
}

fn any_index(path: &[String]) -> Vec<String> {
    path.iter().map(|step| if step.parse::<i64>().is_ok() { "0".to_owned() } else { step.clone() }).collect()
}
