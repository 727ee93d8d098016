//! The decisions that people make on the heals and the models' checks in a project's recordings.

use super::{Recorded, RewordedTarget, Workspace};
use crate::edit_error::EditError;
use crate::recording::RecordedStep;
use reprise_language::ids::TestId;
use reprise_language::lessons::digest;
use reprise_language::test::Step;
use serde::Serialize;

impl Workspace {
    /// Fails unless a test's step `number` still has the heal whose version a person was shown.
    pub fn check_heal(&self, test: &TestId, number: usize, seen: &str) -> Result<(), EditError> {
        let mut pending =
            self.healed().into_iter().filter(|own| own.test.id == *test).flat_map(Recorded::pending_heals);
        match pending.any(|heal| heal.step == number && heal.version() == seen) {
            true => Ok(()),
            false => Err(EditError::Outdated("that heal has changed, or been decided, since it was shown".into())),
        }
    }

    /// Rejects the heals of a test's step `number`. Returns whether the step had any.
    pub fn reject_heal(&mut self, test: &TestId, number: usize) -> bool {
        self.undo_heal(test, number, RecordedStep::reject_heals)
    }

    pub(crate) fn undo_heal(&mut self, test: &TestId, number: usize, undo: fn(&mut RecordedStep)) -> bool {
        let Some(mut recorded) = self.healed().into_iter().find(|recorded| recorded.test.id == *test) else {
            return false;
        };
        let had =
            recorded.steps(Some(number)).find(|(.., entry)| entry.is_healed()).map(|(.., entry)| undo(entry)).is_some();
        if had {
            self.save(&recorded);
        }
        had
    }

    /// Writes the healed element's words into a step, and returns the step with its new sentence. Returns `None` if the
    /// step has no heal, as when the heal of a shared step has been accepted in another test.
    pub fn accept_heal(&mut self, test: &TestId, number: usize) -> Result<Option<(Step, String)>, EditError> {
        let mut all: Vec<Recorded> = self.read().0.tests.into_values().map(|test| self.recorded(test)).collect();
        let mut own = all
            .iter_mut()
            .filter(|recorded| recorded.test.id == *test)
            .flat_map(|recorded| recorded.steps(Some(number)));
        let Some((step, accepted)) =
            own.find(|(.., entry)| entry.is_healed()).map(|(_, step, entry)| (step.clone(), entry.accepted(step)))
        else {
            return Ok(None);
        };
        drop(own);
        let accepted = accepted?;
        let is_edited = accepted.step != step.text;
        if is_edited {
            self.reword(&step, &accepted.step, RewordedTarget::Same)?;
        }
        // A shared step is one line in its file, but has an entry in the recording of every test that uses it. Entries
        // that did not heal in the same way are dropped, to be recorded again.
        for mut recorded in all {
            let is_own = recorded.test.id == *test;
            let changed = recorded
                .steps(None)
                .filter(|(at, other, _)| other.place == step.place && (is_edited || (is_own && *at == number)));
            let changes: Vec<_> = changed
                .map(|(at, other, entry)| (at, entry.accepted(other).ok().filter(|own| own.step == accepted.step)))
                .collect();
            if !changes.is_empty() {
                changes.into_iter().for_each(|(at, entry)| recorded.entries[at - 1] = entry);
                self.save(&recorded);
            }
        }
        Ok(Some((step, accepted.step)))
    }
}

/// A heal that waits for a person to accept or reject it.
#[derive(Clone, Debug, Serialize)]
pub struct PendingHeal {
    pub test: TestId,
    pub step: usize,
    pub place: String,
    pub text: String,
    pub would_say: Option<String>,
    pub from: String,
    pub to: String,
    pub score: f64,
    pub margin: f64,
    pub by: crate::recording::Healer,
}

impl PendingHeal {
    /// Returns a digest of what a person is asked to decide.
    pub fn version(&self) -> String {
        digest(&format!("{}\n{}\n{}", self.text, self.from, self.to))
    }
}

impl Recorded {
    /// Accepts or rejects the checks that a model made and that wait for a person. Returns the numbers of their steps.
    pub fn decide_checks(&mut self, only: Option<usize>, accepts: bool) -> Vec<usize> {
        let mut decided = Vec::new();
        for (number, _, entry) in self.steps(only) {
            // A person may reject one step's plan even if it needed no acceptance, since it can still be wrong.
            let is_singled_out = !accepts && only.is_some() && !entry.plan.is_empty();
            if entry.unaccepted || is_singled_out {
                entry.unaccepted = false;
                entry.plan.retain(|_| accepts);
                decided.push(number);
            }
        }
        decided
    }

    /// Returns each recorded step with its number and its entry, or only the step with number `only`.
    pub fn steps(&mut self, only: Option<usize>) -> impl Iterator<Item = (usize, &Step, &mut RecordedStep)> {
        let numbered = (1..).zip(self.test.steps.iter().chain(&self.test.after)).zip(&mut self.entries);
        numbered
            .filter(move |((number, _), _)| only.is_none_or(|only| only == *number))
            .filter_map(|((number, step), entry)| Some((number, step, entry.as_mut()?)))
    }

    pub fn pending_heals(mut self) -> Vec<PendingHeal> {
        let test = self.test.id.clone();
        let mut all = Vec::new();
        for (number, step, entry) in self.steps(None) {
            for owner in entry.plan.iter().chain([&*entry]) {
                all.extend(owner.heals.iter().map(|heal| {
                    PendingHeal {
                        test: test.clone(),
                        step: number,
                        place: step.place.to_string(),
                        text: step.text.clone(),
                        would_say: heal
                            .words
                            .as_ref()
                            .and_then(|words| reprise_language::sentence::reword(&owner.step, heal.element, words)),
                        from: owner.elements.get(heal.element).map(|old| old.describe()).unwrap_or_default(),
                        to: heal.to.describe(),
                        score: heal.score,
                        margin: heal.margin,
                        by: heal.by,
                    }
                }));
            }
        }
        all
    }
}
