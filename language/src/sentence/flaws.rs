//! Sentences that fit the grammar but could never work, or never fail.

use super::{Action, Check, CheckSubject, Comparison, Sentence, keys};
use crate::placeholder;
use regex::Regex;

/// Returns a message and help if the sentence fits the grammar but could never work, or never fail.
pub(super) fn flaw(sentence: &Sentence) -> Option<(&'static str, String)> {
    match sentence {
        Sentence::Act(Action::Press(key, _)) if !key.contains("{{") => {
            keys::chord(key).err().map(|help| ("`press` takes a key; use `click` for a button", help.into()))
        }
        Sentence::Act(Action::Stub { status, .. }) if !(200..600).contains(status) => {
            Some(("that is not an HTTP status", "use one from 200 to 599".to_owned()))
        }
        Sentence::Act(Action::Remember(_, name)) | Sentence::Direct(super::Direct::Remember(_, name)) => {
            let valid = matches!(placeholder::parse(name), Ok(placeholder::Placeholder::Variable(_)));
            let valid = valid && !name.is_empty() && name.trim() == name && !name.contains(['{', '}']);
            (!valid).then(|| {
                ("a value cannot be remembered under that name", "use a plain name such as \"order\"".to_owned())
            })
        }
        Sentence::Check(Check::Compare { subject, comparison, expected }) => {
            flaw_in_comparison(matches!(subject, CheckSubject::Count(_)), *comparison, expected)
        }
        Sentence::Check(Check::Every { comparison, expected, .. }) => flaw_in_comparison(false, *comparison, expected),
        Sentence::Check(Check::Not(claim)) if !matches!(**claim, Check::Download(_)) => {
            flaw(&Sentence::Check((**claim).clone()))
        }
        Sentence::Check(
            Check::Text { text, .. }
            | Check::Url { text, .. }
            | Check::Download(text)
            | Check::Request { body: Some(super::SentBody::Containing(text)), .. }
            | Check::Title { text, whole: false }
            | Check::Shows { text, whole: false, .. },
        ) if text.trim().is_empty() => Some(("the text to look for is empty", "put it between the quotes".to_owned())),
        _ => None,
    }
}

fn flaw_in_comparison(is_count: bool, comparison: Comparison, expected: &str) -> Option<(&'static str, String)> {
    match comparison {
        Comparison::Matches | Comparison::DoesNotMatch if !placeholder::names(expected).is_empty() => {
            Some(("a pattern cannot have a placeholder", "check for the value with `contains`".to_owned()))
        }
        Comparison::Matches | Comparison::DoesNotMatch => match Regex::new(expected) {
            Err(error) => Some((
                "the pattern is not a regular expression",
                error.to_string().lines().last().unwrap_or_default().to_owned(),
            )),
            Ok(pattern) if ["", "\u{1}"].iter().all(|text| pattern.is_match(text)) => Some((
                "the pattern matches any text",
                "put `^` before it and `$` after it, or ask for at least one character".to_owned(),
            )),
            Ok(_) => None,
        },
        Comparison::Lacks | Comparison::Contains if expected.trim().is_empty() => {
            Some(("the text to look for is empty", "put it between the quotes".to_owned()))
        }
        Comparison::AtLeast if is_count && expected.parse().is_ok_and(|least: f64| least <= 0.0) => {
            Some(("every page has at least none", "ask for at least 1".to_owned()))
        }
        _ => None,
    }
}
