//! Marks and repairs: what a person says about one step of a run, and the one fix that follows from it by fixed rules.

pub mod example;
pub mod records;
mod repair;
mod signature;
mod subject;

pub use repair::Repair;
pub use signature::failure_signature;
pub use subject::MarkedStep;

use crate::agent::claims::is_claim;
use crate::edit_error::EditError;
use crate::failure::FailureKind;
use crate::results::{Attempt, LearnedInput, Status, StepResult, TestResult};
use crate::workspace::{Edit, Workspace};
use reprise_language::ids::{RunId, TestId};
use reprise_language::lessons::{Lesson, LessonKind};
use reprise_language::problem::Mistake;
use reprise_language::sentence::{self, Check, Sentence};
use reprise_language::text::quoted;
use reprise_language::worded;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

pub const LONGEST_NOTE: usize = 2000;
/// How long a step with a hint waits for the page.
const HINT_SECONDS: u32 = 10;

worded! {
    MarkKind {
        /// The step failed, although the application was right.
        #[default]
        FalseFail = "false-fail",
        /// The step passed, although the application was wrong.
        FalsePass = "false-pass",
        ConfirmedBug = "confirmed-bug",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub kind: MarkKind,
    pub note: String,
    /// The corrected expectation: a whole check, or only the text that the step should have expected.
    pub expectation: Option<String>,
    pub action: Option<String>,
}

worded! {
    MarkOutcome {
        #[default]
        NoChange = "no_change",
        Applied = "applied",
        Confirmed = "confirmed",
        /// Nothing is learned from the mark, because the result was noise such as a timeout. The test is left as it is.
        Quarantined = "quarantined",
    }
}

/// The record of a mark, and of the fix that it led to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Receipt {
    /// The mark's id, which is empty in a preview.
    pub id: String,
    pub run: RunId,
    pub test: TestId,
    pub step: u32,
    pub text: String,
    #[serde(flatten)]
    pub mark: Mark,
    pub by: String,
    pub at: i64,
    pub outcome: MarkOutcome,
    /// A description of what was done, or of why nothing was.
    pub summary: String,
    /// The rules that were tried and did not apply.
    pub checked: Vec<String>,
    pub lesson: Option<Lesson>,
    /// The ids of the lessons that the mark confirms.
    pub confirms: Vec<String>,
    pub changes: Vec<FileDiff>,
    /// The id of the earlier mark on the same step that this one replaces. The earlier mark's fix stays in place.
    pub replaces: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileDiff {
    pub path: String,
    pub diff: Vec<String>,
}

impl Receipt {
    /// Returns the sentence that the mark wrote into its step, if it did.
    pub fn wording(&self, step: &StepResult) -> Option<String> {
        let is_edit = self.outcome == MarkOutcome::Applied && self.lesson.is_none();
        match self.mark.correction(step).ok().filter(|_| is_edit)? {
            Some(Correction::Instead(sentence)) => Some(sentence.trim().to_owned()),
            _ => matching_check(step),
        }
    }

    /// Whether the mark's fix is still in the files. Its lesson may have been forgotten, or its change set closed.
    pub fn holds(&self, subject: &MarkedStep, workspace: &Workspace) -> Result<bool, EditError> {
        Ok(match (&self.lesson, self.wording(subject.step)) {
            (Some(own), _) => workspace.lessons()?.values().flatten().any(|lesson| lesson.id == own.id),
            (None, Some(sentence)) => subject.edited_to(workspace) == Some(sentence),
            (None, None) => true,
        })
    }

    /// Returns the outcome in words. A preview has applied nothing.
    pub fn outcome_in_words(&self) -> String {
        match self.outcome {
            MarkOutcome::NoChange => "no change".to_owned(),
            outcome if self.id.is_empty() => format!("would be {}", outcome.as_str()),
            outcome => outcome.as_str().to_owned(),
        }
    }
}

impl Mark {
    /// Returns whether this mark says the same as an earlier one, ignoring their notes.
    pub fn repeats(&self, earlier: &Self) -> bool {
        (self.kind, &self.expectation, &self.action) == (earlier.kind, &earlier.expectation, &earlier.action)
    }

    /// Finds the latest attempt in which step `number` ended as the mark says, and returns it with that step.
    pub fn find<'t>(&self, test: &'t TestResult, number: u32) -> Result<(&'t Attempt, &'t StepResult), EditError> {
        let steps = || {
            test.attempts
                .iter()
                .filter_map(|attempt| Some((attempt, attempt.steps.iter().find(|step| step.number == number)?)))
        };
        let (_, last) = steps()
            .next_back()
            .ok_or_else(|| EditError::NotFound(format!("`{}` has no step {number} in that run", test.id)))?;
        let fits = |step: &StepResult| {
            if self.kind == MarkKind::FalsePass { step.status == Status::Passed } else { step.failure.is_some() }
        };
        Ok(steps().rfind(|(_, step)| fits(step)).ok_or_else(|| {
            let fate = if last.status == Status::Skipped { "was skipped" } else { last.status.as_str() };
            format!("step {number} {fate}, so it cannot be marked {}", self.kind.as_str())
        })?)
    }

    /// Makes the mark's fix in the workspace, and returns the receipt for it.
    pub fn apply(&self, subject: &MarkedStep, workspace: &mut Workspace) -> Result<Receipt, EditError> {
        if self.note.chars().count() > LONGEST_NOTE {
            return Err(format!("a note has at most {LONGEST_NOTE} characters").into());
        }
        let correction = self.correction(subject.step)?;
        let mut receipt = Receipt {
            run: subject.run.clone(),
            test: subject.test.id.clone(),
            step: subject.step.number,
            text: subject.step.text.clone(),
            mark: self.clone(),
            by: subject.by.to_owned(),
            ..Receipt::default()
        };
        if let Some(why) = subject.noise() {
            return Ok(Receipt {
                outcome: MarkOutcome::Quarantined,
                summary: format!("Nothing is learned, because {why}."),
                ..receipt
            });
        }
        (receipt.outcome, receipt.summary) = match self.kind {
            MarkKind::ConfirmedBug => (
                MarkOutcome::Confirmed,
                "The bug is confirmed, and so is what the step went by. Nothing changes.".to_owned(),
            ),
            _ => match self.fix(subject, correction, workspace, &mut receipt)? {
                Some(done) => (MarkOutcome::Applied, done),
                None => (
                    MarkOutcome::NoChange,
                    "No rule gives a fix, so nothing changes. A corrected expectation or action would.".to_owned(),
                ),
            },
        };
        let mut confirms = subject.lessons();
        confirms.retain(|id| receipt.lesson.as_ref().is_none_or(|lesson| !lesson.supersedes.contains(id)));
        Ok(Receipt { changes: changes(workspace), confirms, ..receipt })
    }

    /// Makes the fix of the first rule that applies, and returns a description of it. Returns `None` if no rule
    /// applies.
    fn fix(
        &self,
        subject: &MarkedStep,
        correction: Option<Correction>,
        workspace: &mut Workspace,
        receipt: &mut Receipt,
    ) -> Result<Option<String>, EditError> {
        let step = subject.step;
        let mut lesson = subject.lesson(&self.note);
        (lesson.instead, lesson.first) = match correction.clone() {
            Some(Correction::Instead(sentence)) => (Some(sentence), None),
            Some(Correction::First(sentence)) => (None, Some(sentence)),
            None => (None, None),
        };
        let known = subject.known(workspace)?;
        let stays = |id: &String| known.iter().any(|known| known.id == *id && !known.can_be_superseded());
        let doubted =
            Vec::from_iter(step.given.iter().filter(|given| !matches!(given, LearnedInput::Lesson(id) if stays(id))));
        if !doubted.is_empty() {
            lesson.kind = if self.kind == MarkKind::FalsePass { LessonKind::Caution } else { LessonKind::Fact };
            for given in doubted {
                match given {
                    LearnedInput::Lesson(id) => lesson.supersedes.push(id.clone()),
                    LearnedInput::Heal(name) => lesson.never_heal_to.push(name.clone()),
                    LearnedInput::Plan(digest) => lesson.wrong_plan = Some(digest.clone()),
                }
            }
            if !lesson.never_heal_to.is_empty() {
                // Drop the heal without rejecting it. Only the lesson then forbids it, so forgetting the lesson allows
                // it again.
                workspace.undo_heal(&subject.test.id, step.number as usize, crate::recording::RecordedStep::drop_heals);
            }
        } else if subject.used_a_procedure() {
            receipt.checked.push(NO_RECORD.to_owned());
            lesson.kind = LessonKind::Hint;
            lesson.seconds = correction.is_none().then_some(HINT_SECONDS);
        } else {
            receipt.checked.extend([NO_RECORD, NO_PROCEDURE].map(str::to_owned));
            let is_as_written = known.iter().all(|known| known.instead.is_none());
            let matching = matching_check(step).filter(|_| self.kind == MarkKind::FalseFail && is_as_written);
            match correction.or(matching.map(Correction::Instead)) {
                Some(Correction::Instead(sentence)) => {
                    return subject.reword(&sentence, &self.note, workspace, &mut receipt.lesson).map(Some);
                }
                Some(Correction::First(_)) => lesson.kind = LessonKind::Hint,
                None => {
                    receipt.checked.push("nothing shows what the step should say instead".to_owned());
                    return Ok(None);
                }
            }
        }
        let lesson = receipt.lesson.insert(subject.teach(lesson, workspace)?);
        Ok(Some(format!("A {} is added. {}.", lesson.kind.as_str(), lesson.effect())))
    }

    fn correction(&self, step: &StepResult) -> Result<Option<Correction>, EditError> {
        let is_check = |text: &str| matches!(sentence::parse(text), Ok(Sentence::Check(_)));
        let acts = matches!(sentence::parse(&step.text), Ok(Sentence::Act(_)));
        Ok(Some(match (&self.expectation, &self.action) {
            (None, None) => return Ok(None),
            (Some(_), Some(_)) => {
                return Err("give a corrected expectation or a corrected action, and not both".into());
            }
            (Some(_), None) if acts => {
                return Err(format!("step {} is an action, so give a corrected action", step.number).into());
            }
            (Some(check), None) if is_check(check) => Correction::Instead(check.clone()),
            (Some(value), None) => Correction::Instead(
                expecting(&step.text, value)
                    .ok_or(r#"write the expectation as a whole check, such as: I see "Saved""#)?,
            ),
            (None, Some(action)) => match sentence::parse(action) {
                // An action checks nothing, so it goes before a check rather than replacing it.
                Ok(Sentence::Act(_)) if is_check(&step.text) || (!acts && is_claim(&step.text, true)) => {
                    Correction::First(action.clone())
                }
                Ok(Sentence::Act(_)) => Correction::Instead(action.clone()),
                _ => {
                    return Err(format!(
                        r#"{} is not an action that Reprise knows, such as: I click "Save""#,
                        quoted(action)
                    )
                    .into());
                }
            },
        }))
    }
}

const NO_RECORD: &str = "the step went by no heal, model's plan, fact, hint or pin";
const NO_PROCEDURE: &str = "the test had used no shared steps and no model's plan by then";

#[derive(Clone)]
enum Correction {
    Instead(String),
    First(String),
}

pub fn changes(workspace: &Workspace) -> Vec<FileDiff> {
    workspace.edits().iter().map(|edit: &Edit| FileDiff { path: edit.path.clone(), diff: edit.diff() }).collect()
}

/// Returns the failed check reworded to expect what the page showed, if that was one plain value.
fn matching_check(step: &StepResult) -> Option<String> {
    let failure = step.failure.as_ref().filter(|failure| failure.kind == FailureKind::Mismatch)?;
    let is_exact = matches!(
        sentence::parse(&step.text).ok()?,
        Sentence::Check(Check::Value { .. } | Check::Shows { whole: true, .. } | Check::Title { whole: true, .. })
    );
    let actual = failure.actual.as_ref().filter(|_| is_exact && !step.text.contains("{{"))?;
    let [value] = &sentence::quoted_parts(actual)[..] else { return None };
    let is_plain = *actual == quoted(value)
        && !value.is_empty()
        && !value.contains(reprise_language::secret::MASK)
        && !value.contains(['…'])
        && !value.contains("{{");
    expecting(&step.text, value).filter(|_| is_plain)
}

/// Returns the sentence `check` reworded to expect `value`.
fn expecting(check: &str, value: &str) -> Option<String> {
    let Ok(Sentence::Check(mut expected)) = sentence::parse(check) else { return None };
    let (Check::Text { text, .. }
    | Check::Value { value: text, .. }
    | Check::Shows { text, .. }
    | Check::Url { text, .. }
    | Check::Title { text, .. }
    | Check::Download(text)) = &mut expected
    else {
        return None;
    };
    let old = std::mem::replace(text, value.to_owned());
    let new = sentence::quote(value);
    let spellings = [sentence::quote(&old), format!("'{old}'"), format!("“{old}”")];
    let places = spellings.iter().flat_map(|old| check.match_indices(old.as_str()));
    let mut rewordings = places.map(|(at, old)| format!("{}{new}{}", &check[..at], &check[at + old.len()..]));
    rewordings.find(|reworded| sentence::parse(reworded).as_ref() == Ok(&Sentence::Check(expected.clone())))
}

impl FromStr for MarkKind {
    type Err = Mistake;

    fn from_str(word: &str) -> Result<Self, Mistake> {
        Self::from_word(word).ok_or_else(|| "the kind is false-fail, false-pass or confirmed-bug".into())
    }
}

#[cfg(test)]
mod tests;
