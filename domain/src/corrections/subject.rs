//! The step that a mark or a repair is about, both in its run and in the current files.

use crate::edit_error::EditError;
use crate::failure::FailureKind;
use crate::results::{Attempt, Cause, LearnedInput, StepResult, TestResult};
use crate::workspace::Workspace;
use reprise_language::ids::RunId;
use reprise_language::lessons::{Lesson, LessonKind};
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

    /// Returns the attempt's steps that have the same sentence as this one, including this one.
    fn twins(&self) -> impl Iterator<Item = &StepResult> {
        self.attempt.steps.iter().filter(|other| text::same(&other.text, &self.step.text))
    }

    /// Returns a lesson that identifies this step but has no instruction yet.
    pub(super) fn lesson(&self, note: &str) -> Lesson {
        let repeat = self.twins().filter(|other| other.number < self.step.number).count() as u32;
        let step = self.step.text.clone();
        let by = self.by.to_owned();
        let run = self.run.to_string();
        let twins = self.twins().count() as u32 - 1;
        let note = note.trim().to_owned();
        Lesson { repeat, twins, note, step, by, run, ..Lesson::default() }
    }

    /// Returns the workspace's lessons about this step.
    pub(super) fn known(&self, workspace: &Workspace) -> Result<Vec<Lesson>, EditError> {
        let own = self.lesson("");
        let mut all = workspace.lessons()?.remove(&self.test.id).unwrap_or_default();
        all.retain(|lesson| text::same(&lesson.step, &own.step) && lesson.repeat == own.repeat);
        Ok(all)
    }

    /// Changes the step's sentence by editing its file or, on a server, by adding a lesson to the same effect. Only a
    /// sentence that a person has typed may replace an edit made since the run.
    pub(super) fn reword(
        &self,
        (sentence, is_typed): (&str, bool),
        note: &str,
        workspace: &mut Workspace,
        taught: &mut Option<Lesson>,
    ) -> Result<String, EditError> {
        if self.is_local {
            let step = self.today(workspace, is_typed).ok_or_else(|| {
                EditError::Outdated("the test no longer has that step: it has changed since this run".into())
            })?;
            workspace.reword(&step, sentence)?;
            return Ok(format!("{} now says: {}", step.place, sentence.trim()));
        }
        let kind = if self.step.failure.is_some() { LessonKind::Fact } else { LessonKind::Caution };
        let supersedes = self
            .known(workspace)?
            .into_iter()
            .filter(|known| known.kind == LessonKind::Pin)
            .map(|pin| pin.id)
            .collect();
        let lesson = Lesson { kind, instead: Some(sentence.trim().to_owned()), supersedes, ..self.lesson(note) };
        let lesson = taught.insert(lesson.named(&self.test.id));
        workspace.teach(&self.test.id, lesson)?;
        let kind = kind.as_str();
        let file = &self.step.place.file;
        Ok(format!("A {kind} stands in for the edit until you make it in {file}. {}.", lesson.effect()))
    }

    /// Finds the step in the current test: as the only one with its sentence, or else in its old place. With
    /// `may_differ`, the step in the old place may have another sentence.
    fn today(&self, workspace: &Workspace, may_differ: bool) -> Option<Step> {
        let test = workspace.read_some(|id| *id == self.test.id).tests.remove(&self.test.id)?;
        let steps = Vec::from_iter(test.steps.into_iter().chain(test.after));
        let says_the_same = |step: &&Step| text::same(&step.text, &self.step.text);
        let is_in_place = |step: &&Step| {
            (&step.place.file, step.place.line) == (&self.step.place.file, self.step.place.line)
                && steps.len() == self.attempt.steps.len()
        };
        match Vec::from_iter(steps.iter().filter(says_the_same))[..] {
            [only] if self.twins().count() == 1 => Some(only.clone()),
            _ => steps
                .get(self.step.number as usize - 1)
                .filter(is_in_place)
                .filter(|step| may_differ || says_the_same(step))
                .cloned(),
        }
    }
}
