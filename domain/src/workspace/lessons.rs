//! Adds, moves and removes the lessons among a project's files.

use super::Workspace;
use crate::edit_error::EditError;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::ids::TestId;
use reprise_language::lessons::{self, Lesson, LessonKind};
use std::collections::BTreeMap;

/// Whether a step's new words name the element that its old words did.
#[derive(Clone, Copy, PartialEq)]
pub enum RewordedTarget {
    Same,
    MayDiffer,
}

impl Workspace {
    /// Returns the lessons of every test. A lessons file that cannot be read is an error, and is never skipped.
    pub fn lessons(&self) -> Result<BTreeMap<TestId, Vec<Lesson>>, EditError> {
        let mut all = BTreeMap::new();
        for (path, text) in &self.files {
            if let Some(FileKind::Lessons(test)) = kind_of(path) {
                all.insert(test.into(), lessons::file::read(text).map_err(|why| format!("{path}: {why}"))?);
            }
        }
        Ok(all)
    }

    /// Adds a lesson, unless that would give the project a mistake that it did not have.
    pub fn teach(&mut self, test: &TestId, lesson: &Lesson) -> Result<(), EditError> {
        lesson.check()?;
        lesson.locator.iter().try_for_each(|locator| lessons::check_selector(locator))?;
        self.change(|next| next.add_lesson(test, lesson))
    }

    pub fn forget(&mut self, id: &str) -> Result<Lesson, EditError> {
        let own = |(test, lessons): (TestId, Vec<Lesson>)| {
            Some((lessons::file::path(&test), lessons.into_iter().find(|lesson| lesson.id == id)?))
        };
        let (path, lesson) = self
            .lessons()?
            .into_iter()
            .find_map(own)
            .ok_or_else(|| EditError::NotFound(format!("there is no lesson `{id}`")))?;
        let text = self.files.get(&path).ok_or_else(|| format!("rename the lesson's file to {path}"))?;
        self.set(&path, lessons::file::remove(text, id).map_err(|why| format!("{path}: {why}"))?);
        Ok(lesson)
    }

    /// Returns the ids of the lessons whose step is no longer in their test. Those of a test that is kept elsewhere
    /// are not among them, since that cannot be told.
    pub fn lapsed_lessons(&self) -> Result<Vec<String>, EditError> {
        let all = self.lessons()?;
        let tests = self.read_some(|id| all.contains_key(id)).tests;
        let has_tests = self.files.keys().any(|path| matches!(kind_of(path), Some(FileKind::Test(_))));
        let mut lapsed = Vec::new();
        for (id, lessons) in all.into_iter().filter(|_| has_tests) {
            let anchors = tests.get(&id).map(|test| test.anchors()).unwrap_or_default();
            let has_lapsed = |lesson: &Lesson| !anchors.iter().any(|anchor| lesson.is_about(anchor));
            lapsed.extend(lessons.into_iter().filter(has_lapsed).map(|lesson| lesson.id));
        }
        Ok(lapsed)
    }

    /// Keeps each lesson with its step, after sentences have been reworded in what was `before`. A lesson that replaces
    /// the old sentence or accepts its failure stays behind, since it says nothing of the new one. So does a pin, unless
    /// the new words name the same element.
    pub(super) fn move_lessons(&mut self, before: &Self, target: RewordedTarget) -> Result<(), EditError> {
        let all = self.lessons()?;
        let [old, new] = [before, self].map(|side| side.read_some(|id| all.contains_key(id)).tests);
        for (id, lessons) in all {
            let Some((old, new)) = old.get(&id).zip(new.get(&id)).map(|(old, new)| (old.anchors(), new.anchors()))
            else {
                continue;
            };
            if old == new {
                continue;
            }
            // Every lesson is added again, so that they keep their order.
            for lesson in lessons {
                let is_of_the_words = lesson.instead.is_some()
                    || lesson.kind == LessonKind::Accepted
                    || (lesson.kind == LessonKind::Pin && target == RewordedTarget::MayDiffer);
                let follows = |at: &usize| !is_of_the_words || old[*at].step == new[*at].step;
                let mut moved = match old.iter().position(|anchor| lesson.is_about(anchor)).filter(follows) {
                    Some(at) if lesson.twins == old[at].twins => lesson.clone().at(new[at].clone()),
                    _ => lesson.clone(),
                };
                if lesson.forbids() && moved.step != lesson.step {
                    self.add_lesson(&id, &lesson)?;
                    moved = moved.named(&id);
                }
                self.add_lesson(&id, &moved)?;
            }
        }
        Ok(())
    }

    fn add_lesson(&mut self, test: &TestId, lesson: &Lesson) -> Result<(), EditError> {
        let path = lessons::file::path(test);
        let text = lessons::file::add(self.files.get(&path).map(String::as_str), lesson)
            .map_err(|why| format!("{path}: {why}"))?;
        self.set(&path, Some(text));
        Ok(())
    }
}
