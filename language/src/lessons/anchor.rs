//! How a lesson says which step it is about.

use super::{Lesson, LessonKind};
use crate::text::fold;
use std::collections::HashMap;

/// A step by its sentence, and by its place among the test's steps that have the same sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    pub step: String,
    /// The number of earlier steps with the same sentence.
    pub repeat: u32,
    /// The number of other steps, earlier or later, with the same sentence.
    pub twins: u32,
}

impl Anchor {
    /// Returns the anchor of each of a test's sentences.
    pub fn all<'s>(sentences: impl Iterator<Item = &'s String> + Clone) -> Vec<Self> {
        let mut counts = HashMap::<String, u32>::new();
        let repeat = |sentence: &String| *counts.entry(fold(sentence)).and_modify(|count| *count += 1).or_default();
        let repeats = Vec::from_iter(sentences.clone().map(repeat));
        let anchor = |(step, repeat): (&String, u32)| Self { step: step.clone(), repeat, twins: counts[&fold(step)] };
        sentences.zip(repeats).map(anchor).collect()
    }
}

impl Lesson {
    /// If a step with the same sentence has been added or removed since the lesson was made, there is no telling which
    /// step was meant. Only a rule-out then applies, and to all of them.
    pub fn is_about(&self, anchor: &Anchor) -> bool {
        let is_meant =
            if self.twins == anchor.twins { self.repeat == anchor.repeat } else { self.kind == LessonKind::RuleOut };
        is_meant && fold(&self.step) == fold(&anchor.step)
    }

    pub fn at(self, Anchor { step, repeat, twins }: Anchor) -> Self {
        Self { step, repeat, twins, ..self }
    }
}
