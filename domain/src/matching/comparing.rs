//! Whether a text or a number meets a comparison. Where a rule could go either way, the check fails.

use super::sorting::amount;
use regex::Regex;
use reprise_language::sentence::Comparison;
use reprise_language::text;

/// Words that make a number much larger than its digits say.
const MULTIPLIERS: [&str; 7] = ["k", "m", "b", "bn", "thousand", "million", "billion"];

/// Returns `None` if a bound is asked of a text that is not one plain number. `language` is the page's.
pub fn holds(actual: &str, comparison: Comparison, expected: &str, language: &str) -> Option<bool> {
    let matches = || Regex::new(expected).ok().map(|pattern| pattern.is_match(&text::fold_keeping_case(actual)));
    Some(match comparison {
        Comparison::Is => text::same(actual, expected),
        Comparison::IsNot => !text::same(actual, expected) && !text::same_but_for_icons(actual, expected),
        Comparison::Contains => text::affirms(actual, expected),
        // Even a part of a word counts, so `does not contain "log"` fails on "login".
        Comparison::Lacks => !text::fold(actual).contains(&text::fold_label(expected)),
        Comparison::Matches => matches()?,
        Comparison::DoesNotMatch => !matches()?,
        Comparison::Exists => true,
        Comparison::Absent => false,
        bound => {
            let limits = numbers_in(expected, language);
            let numbers = numbers_in(actual, language);
            let limits = expected.trim().parse().map_or(limits, |plain| vec![plain]);
            let is_met = |number: &f64| limits.iter().all(|limit| meets(*number, bound, *limit));
            return (!numbers.is_empty() && !limits.is_empty()).then(|| numbers.iter().all(is_met));
        }
    })
}

fn numbers_in(text: &str, language: &str) -> Vec<f64> {
    readings(language, |decimal| number_in(text, decimal))
}

/// Returns what `read` gives for each decimal separator that a page could mean. `1,500` is 1500 on an English page, and
/// may be 1.5 on any other.
pub fn readings<T>(language: &str, read: impl Fn(char) -> Option<T>) -> Vec<T> {
    match read('.') {
        Some(reading) if language.to_lowercase().starts_with("en") => vec![reading],
        with_a_point => with_a_point.into_iter().chain(read(',')).collect(),
    }
}

/// Reads the one plain number in a text. `decimal` is the decimal separator.
pub fn number_in(text: &str, decimal: char) -> Option<f64> {
    amount(text, decimal).filter(|(_, words)| !MULTIPLIERS.contains(&words.as_str())).map(|(number, _)| number)
}

/// Returns the words for what a comparison asks, such as `be at least 3`.
pub fn wanted(comparison: Comparison, expected: &str) -> String {
    match comparison {
        Comparison::Exists | Comparison::Absent => comparison.phrase().to_owned(),
        bound if bound.is_bound() => format!("{} {expected}", bound.phrase()),
        other => format!("{} {}", other.phrase(), text::quoted(expected)),
    }
}

pub fn meets(number: f64, bound: Comparison, limit: f64) -> bool {
    match bound {
        Comparison::Is => number == limit,
        Comparison::IsNot => number != limit,
        Comparison::AtLeast => number >= limit,
        Comparison::MoreThan => number > limit,
        Comparison::AtMost => number <= limit,
        _ => number < limit,
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison::*;

    #[test]
    fn a_comparison_holds_only_on_every_reading_of_the_text() {
        for (actual, comparison, expected, language, result) in [
            ("$12.50", AtLeast, "12.5", "en", Some(true)),
            ("$12.50", MoreThan, "12.5", "en", Some(false)),
            ("12,50 €", AtMost, "13", "fi", Some(true)),
            ("-$3", LessThan, "0", "", Some(true)),
            ("–$3", LessThan, "0", "", Some(true)),
            ("12.50-", AtLeast, "1", "en", Some(false)),
            ("1,500", AtLeast, "1000", "en-GB", Some(true)),
            ("1,500", AtLeast, "1000", "de", Some(false)),
            ("1,500", AtMost, "1000", "de", Some(false)),
            ("$20.00", MoreThan, "$12.00", "en", Some(true)),
            ("3 of 12", AtLeast, "1", "en", None),
            ("2k", AtMost, "10", "en", None),
            ("Loading", AtMost, "10", "en", None),
            ("Login", Lacks, "log", "en", Some(false)),
            ("ERROR", IsNot, "Error", "en", Some(false)),
            ("⚠ Error", IsNot, "Error", "en", Some(false)),
            ("Saved", IsNot, "Error", "en", Some(true)),
            ("Order  A-17", Matches, r"^Order [A-Z]-\d+$", "en", Some(true)),
            ("Order a-17", Matches, r"[A-Z]-\d+", "en", Some(false)),
            ("NaN", DoesNotMatch, "NaN|undefined", "en", Some(false)),
        ] {
            assert_eq!(
                super::holds(actual, comparison, expected, language),
                result,
                "{actual} {comparison:?} {expected}"
            );
        }
    }
}
