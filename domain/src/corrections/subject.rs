//! The step that a mark or a repair is about, both in its run and in the current files.

use crate::edit_error::EditError;
use crate::failure::FailureKind;
use crate::results::{Attempt, Cause, LearnedInput, StepResult, TestResult};
use crate::workspace::{RewordedTarget, Workspace};
use reprise_language::ids::RunId;
use reprise_language::lessons::{Anchor, Lesson, LessonKind};
use reprise_language::test::Step;
use reprise_language::text;

/// One step of one attempt, and the person who is marking or repairing it.
pub struct MarkedStep<'r> {
    pub run: &'r RunId,
    pub test: &'r TestResult,
    pub attempt: &'r Attempt,
    pub step: &'r StepResult,
    /// The cause that the review gave for the test's failure.
    pub cause: Option<Cause>,
    pub by: &'r str,
    /// Whether the workspace has the files that the run was made from. A server's copy does not, because a run that
    /// brings its own files ignores it.
    pub is_local: bool,
    /// What the person knows the step to say by now, if it has been edited since the run.
    pub seen: Option<String>,
}

impl MarkedStep<'_> {
    /// Returns the reason why the step's result says nothing about the test, such as a timeout, if there is one.
    pub(super) fn noise(&self) -> Option<&'static str> {
        let kind = self.step.failure.as_ref().map(|failure| failure.kind);
        match (self.cause, kind) {
            _ if self.test.is_flaky() && kind.is_some() => Some("the failure was flaky: the test passed on a rerun"),
            (Some(Cause::Timing), Some(_)) | (_, Some(FailureKind::Busy | FailureKind::Hang)) => {
                Some("the cause was a timeout")
            }
            (cause, Some(kind)) if !kind.is_the_tests() || cause.is_some_and(|cause| cause.policy().is_outage) => {
                Some("the cause was the environment")
            }
            _ => None,
        }
    }

    pub(super) fn lessons(&self) -> Vec<String> {
        self.step
            .given
            .iter()
            .filter_map(|given| if let LearnedInput::Lesson(id) = given { Some(id.clone()) } else { None })
            .collect()
    }

    pub(super) fn used_a_procedure(&self) -> bool {
        let mut so_far = self.attempt.steps.iter().take_while(|step| step.number <= self.step.number);
        so_far.any(|step| {
            step.place.file != self.test.about.file
                || step.given.iter().any(|given| matches!(given, LearnedInput::Plan(_)))
        })
    }

    /// Returns a lesson that has no step and no instruction yet.
    pub(super) fn lesson(&self, note: &str) -> Lesson {
        Lesson { note: note.trim().to_owned(), by: self.by.to_owned(), run: self.run.to_string(), ..Lesson::default() }
    }

    /// Attaches a lesson to the step as it is now, and adds it to the workspace.
    pub(super) fn teach(&self, lesson: Lesson, workspace: &mut Workspace) -> Result<Lesson, EditError> {
        let anchor = if self.is_local { self.today(workspace)?.1 } else { self.anchor() };
        let lesson = lesson.at(anchor).named(&self.test.id);
        workspace.teach(&self.test.id, &lesson).map(|()| lesson)
    }

    /// Returns the workspace's lessons about this step.
    pub fn known(&self, workspace: &Workspace) -> Result<Vec<Lesson>, EditError> {
        let today = self.today(workspace).ok().filter(|_| self.is_local);
        let anchor = today.map_or_else(|| self.anchor(), |(_, anchor)| anchor);
        let mut all = workspace.lessons()?.remove(&self.test.id).unwrap_or_default();
        all.retain(|lesson| lesson.is_about(&anchor));
        Ok(all)
    }

    /// Forgets those of the step's lessons that a new one replaces, and returns a sentence that says so.
    pub(super) fn forget(
        &self,
        is_replaced: impl Fn(&Lesson) -> bool,
        workspace: &mut Workspace,
    ) -> Result<String, EditError> {
        let known = self.known(workspace)?;
        let forget = |old: Lesson| {
            workspace.forget(&old.id).map(|_| format!(" This replaces the {} {}.", old.kind.as_str(), old.id))
        };
        known.into_iter().filter(is_replaced).map(forget).collect()
    }

    /// Changes the step's sentence by editing its file or, on a server, by adding a lesson to the same effect.
    pub(super) fn reword(
        &self,
        sentence: &str,
        note: &str,
        workspace: &mut Workspace,
        taught: &mut Option<Lesson>,
    ) -> Result<String, EditError> {
        let sentence = sentence.trim();
        if self.is_local {
            let (step, _) = self.today(workspace)?;
            let earlier = workspace.lapsed_lessons()?;
            workspace.reword(&step, sentence, RewordedTarget::MayDiffer)?;
            let lapsed = Vec::from_iter(workspace.lapsed_lessons()?.into_iter().filter(|id| !earlier.contains(id)));
            let note =
                lapsed.first().map(|_| format!("\nThese lessons of the old words lapse: {}.", lapsed.join(", ")));
            return Ok(format!("{} now says: {sentence}{}", step.place, note.unwrap_or_default()));
        }
        // A pin would outrank the new words.
        let is_pin = |lesson: &Lesson| lesson.kind == LessonKind::Pin;
        let kind = if self.step.failure.is_some() { LessonKind::Fact } else { LessonKind::Caution };
        let supersedes = self.known(workspace)?.into_iter().filter(is_pin).map(|pin| pin.id).collect();
        let lesson = Lesson { kind, instead: Some(sentence.to_owned()), supersedes, ..self.lesson(note) };
        let lesson = taught.insert(self.teach(lesson, workspace)?);
        let kind = kind.as_str();
        let file = &self.step.place.file;
        Ok(format!("A {kind} stands in for the edit until you make it in {file}. {}.", lesson.effect()))
    }

    /// Returns the sentence that has taken the step's place since the run, if one has.
    pub fn edited_to(&self, workspace: &Workspace) -> Option<String> {
        let (step, _) = self.find(workspace).filter(|_| self.is_local)?;
        Some(step.text).filter(|text| !self.is_as_it_ran(text))
    }

    /// Letter case counts here, since it does in a text that is typed.
    fn is_as_it_ran(&self, sentence: &str) -> bool {
        text::fold_keeping_case(sentence) == text::fold_keeping_case(&self.step.text)
    }

    /// Returns how a lesson names the step as it was in its run.
    fn anchor(&self) -> Anchor {
        let index = self.attempt.steps.iter().position(|step| step.number == self.step.number).unwrap_or(0);
        Anchor::all(self.attempt.steps.iter().map(|step| &step.text)).swap_remove(index)
    }

    /// Returns the step as it is now, unless it says something that the person has not seen.
    fn today(&self, workspace: &Workspace) -> Result<(Step, Anchor), EditError> {
        let why = match self.find(workspace) {
            Some(found) if self.is_as_it_ran(&found.0.text) || self.seen.as_ref() == Some(&found.0.text) => {
                return Ok(found);
            }
            Some((step, _)) => {
                format!("the test has changed since this run, and {} now says: {}", step.place, step.text)
            }
            None => "the test no longer has that step: it has changed since this run".to_owned(),
        };
        Err(EditError::Outdated(why))
    }

    /// Finds the step in the current test: as the only one with its sentence, or else whatever is in its old place.
    fn find(&self, workspace: &Workspace) -> Option<(Step, Anchor)> {
        let test = workspace.read_some(|id| *id == self.test.id).tests.remove(&self.test.id)?;
        let anchors = test.anchors();
        let steps = Vec::from_iter(test.steps.into_iter().chain(test.after).zip(anchors));
        let is_in_place = |(step, _): &&(Step, Anchor)| {
            (&step.place.file, step.place.line) == (&self.step.place.file, self.step.place.line)
                && steps.len() == self.attempt.steps.len()
        };
        match Vec::from_iter(steps.iter().filter(|(step, _)| text::same(&step.text, &self.step.text)))[..] {
            [only] if self.anchor().twins == 0 => Some(only.clone()),
            _ => steps.get(self.step.number as usize - 1).filter(is_in_place).cloned(),
        }
    }
}
