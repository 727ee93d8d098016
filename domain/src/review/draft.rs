//! The sentence that an outdated step could say instead. It is only ever a draft for a person.

use super::symptoms::Symptoms;
use crate::vocabulary::{self, NameRelation};
use reprise_language::secret::MASK;
use reprise_language::sentence::{self, ElementKind, Target, quote, quoted_parts};

/// Drafts the failed step so that it names `nearest`, an element as a failure lists it, such as `the "Log in" button`.
pub fn naming(symptoms: &Symptoms, nearest: &str) -> Option<String> {
    let name = quoted_parts(nearest).into_iter().next()?;
    let old = symptoms.last.words.iter().find(|words| vocabulary::overlap(words, nearest) >= 0.5)?;
    let is_control = Target::read(nearest).is_some_and(|target| target.kind != Some(ElementKind::Text));
    let is_the_target = symptoms.last.words.first() == Some(old) && is_control;
    let replaced = replacing(symptoms, old, &name)?;
    Some(sentence::reword(&symptoms.step.text, 0, nearest).filter(|_| is_the_target).unwrap_or(replaced))
}

/// Drafts the failed check so that it expects `line`. Returns `None` if the line was there before the action, since
/// that check could never fail.
pub fn expecting(symptoms: &Symptoms, line: &str) -> Option<String> {
    let old = symptoms.last.words.last()?;
    let steps = &symptoms.trace.steps;
    let before = steps[..symptoms.last_action().unwrap_or(0)].iter().rfind(|step| step.changed_page);
    let was_there = super::phrases::digests(&format!("<p>{line}"))
        .iter()
        .any(|digest| before.is_some_and(|step| step.texts.contains(digest)));
    let is_a_whole_passage = line.split(' ').count() > old.split(' ').count() * 2 + 2;
    replacing(symptoms, old, line).filter(|_| !was_there && !is_a_whole_passage)
}

/// Returns the failed step's sentence with the quoted text `old` replaced by `new`. It never changes to an opposite
/// meaning, and never puts a value in place of a placeholder.
fn replacing(symptoms: &Symptoms, old: &str, new: &str) -> Option<String> {
    let is_plain = |text: &str| !text.contains("{{") && !text.contains(MASK) && !text.ends_with('…');
    let is_turned = matches!(vocabulary::relate(old, new, false), NameRelation::Turned(_));
    let (before, after) =
        symptoms.step.text.split_once(&quote(old)).filter(|_| is_plain(old) && is_plain(new) && !is_turned)?;
    Some(format!("{before}{}{after}", quote(new))).filter(|drafted| sentence::parse(drafted).is_ok())
}
