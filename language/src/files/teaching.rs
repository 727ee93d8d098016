//! Applies each lesson to the step that it is about.

use crate::ids::TestId;
use crate::lessons::{Lesson, LessonKind, Pin, parse_locator};
use crate::test::{Step, Test};
use crate::{placeholder, sentence, text};
use std::collections::BTreeMap;
use std::time::Duration;

/// Applies the lessons to the steps of the tests. Each test's lessons must be in order, oldest first, because the later
/// of two conflicting lessons wins.
pub fn apply(tests: &mut BTreeMap<TestId, Test>, lessons: &BTreeMap<TestId, Vec<Lesson>>) {
    let mut by_sentence = BTreeMap::<String, Vec<(&TestId, &Lesson)>>::new();
    for (test, lesson) in lessons.iter().flat_map(|(test, lessons)| lessons.iter().map(move |lesson| (test, lesson))) {
        by_sentence.entry(text::fold(&lesson.step)).or_default().push((test, lesson));
    }
    for test in tests.values_mut().filter(|_| !by_sentence.is_empty()) {
        let anchors = test.anchors();
        for (step, anchor) in test.steps.iter_mut().chain(&mut test.after).zip(anchors) {
            for (owner, lesson) in by_sentence.get(&text::fold(&step.text)).into_iter().flatten() {
                if **owner == test.id && lesson.is_about(&anchor) && lesson.successor(&lessons[*owner]).is_none() {
                    teach(step, lesson);
                }
                // A heal or a plan that was found wrong stays forbidden, even if its lesson has been superseded.
                if lesson.forbids() {
                    let guidance = step.guidance.get_or_insert_default();
                    guidance.never_heal_to.extend(lesson.never_heal_to.iter().cloned());
                    guidance.wrong_plans.extend(lesson.wrong_plan.clone());
                }
            }
        }
    }
}

fn teach(step: &mut Step, lesson: &Lesson) {
    let parse = if step.sentence.direct().is_some() { sentence::parse } else { sentence::parse_for_page };
    let bind = |text: &str| placeholder::bind(text, &step.arguments);
    let parsed = |text: &Option<String>| {
        let text = text.as_ref()?;
        Some((bind(text), parse(text).or_else(|_| sentence::parse(text)).ok()?.map_text(bind)))
    };
    let guidance = step.guidance.get_or_insert_default();
    guidance.lessons.push(lesson.id.clone());
    if let Some((text, sentence)) = parsed(&lesson.instead) {
        step.bound = text;
        step.sentence = sentence;
        guidance.is_corrected = true;
    }
    guidance.first.extend(parsed(&lesson.first));
    guidance.wait = guidance.wait.max(lesson.seconds.map(|seconds| Duration::from_secs(seconds.into())));
    let locator = lesson.locator.as_ref().and_then(|locator| parse_locator(locator).ok());
    let locator = locator.map(|target| Pin::Locator(target.map_text(bind)));
    match (lesson.kind, lesson.element.clone()) {
        (LessonKind::RuleOut, element) => {
            guidance.ruled_out.extend(element.map(|element| (element, lesson.namesakes.clone())))
        }
        (_, element) => guidance
            .pins
            .extend(element.map(|element| Pin::Element(element.into())).or(locator).map(|pin| (lesson.target, pin))),
    }
    guidance.accepted.extend(lesson.failure.clone().map(|failure| (failure, lesson.note.clone())));
    guidance.notes.extend(Some(lesson.note.clone()).filter(|note| !note.is_empty() && lesson.kind <= LessonKind::Hint));
}
