//! What the engine decides for itself about a free-form sentence, whatever a model says.

use crate::matching::Element;
use reprise_language::placeholder;
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{Check, quoted_parts};
use reprise_language::text::{self, contains};

/// Returns whether the sentence states something, rather than asks for an action. A model must not be able to make a
/// claim true by acting. If the words do not settle it, as in an unknown language, a step under `then` is a claim.
pub fn is_claim(sentence: &str, is_under_then: bool) -> bool {
    let words = text::fold(&without_quotes(sentence));
    let is_first_person = words.split(' ').take(2).any(|word| word == "i");
    let words = ["given ", "when ", "then ", "and ", "but ", "i "]
        .iter()
        .fold(words.as_str(), |rest, lead| rest.strip_prefix(lead).unwrap_or(rest));
    let openers = "see|can|can't|cannot|do not|don't|no|nothing|am|have|there|it|its|my|every|each|all|only|both|verify|ensure|expect|assert\
        |make sure|check that|check if|check whether|confirm that";
    let starts = |opener: &str| words.strip_prefix(opener).is_some_and(|rest| rest.starts_with([' ', '\'']));
    // "The shopper signs in" is an action, and "the shopper is signed in" a claim.
    let is_about_someone = ["user", "shopper", "customer", "visitor", "admin"]
        .iter()
        .any(|who| starts(&format!("the {who}")) || starts(&format!("a {who}")));
    let states = ["is", "are", "has", "have", "sees", "can", "cannot", "shows", "contains"]
        .iter()
        .any(|verb| contains(words, verb));
    let has_subject =
        ["the", "a", "an", "\"\""].iter().any(|article| starts(article)) || words.starts_with(char::is_numeric);
    let is_request = is_first_person || is_about_someone || crate::vocabulary::is_command(words);
    let is_stated = if has_subject { states || !is_about_someone } else { !is_request && (states || is_under_then) };
    openers.split('|').any(starts) || contains(words, "should") || is_stated
}

/// Returns whether the sentence picks by data that can change, as "the cheapest mug" does. Such a step must be worked
/// out on every run.
pub fn is_about_data(sentence: &str) -> bool {
    let words = without_quotes(sentence);
    let picks = "cheapest dearest priciest highest lowest largest smallest biggest newest oldest latest earliest best worst longest shortest \
        nearest closest heaviest lightest fastest slowest soonest most least fewest recent random any available unread overdue today tomorrow \
        yesterday cheaper under over above below every each whichever";
    picks.split_whitespace().any(|word| contains(&words, word))
}

/// Whether the model picked one record out of a list by something other than words that the sentence has.
pub fn is_picked_from_list(element: &Element, sentence: &str) -> bool {
    let Some(signals) = element.signals.as_ref().filter(|signals| signals.listed) else { return false };
    let is_mentioned = |name: &str| !name.is_empty() && contains(sentence, name);
    !is_mentioned(&signals.row) && (element.role != AriaRole::Link || !is_mentioned(element.name()))
}

/// Whether the checks expect just what the sentence spells out: each of its quoted texts, numbers and placeholders,
/// nothing else, and the same way round. Anything more may be the page describing itself, bug included.
pub fn follows_from(sentence: &str, checks: &[Check]) -> bool {
    let bare = without_quotes(sentence);
    let numbers = bare
        .split_whitespace()
        .filter(|word| word.contains(char::is_numeric) && !word.contains("{{"))
        .map(|word| word.trim_end_matches(['.', ',']).to_owned());
    let placeholders = placeholder::names(&bare).into_iter().map(|name| format!("{{{{{name}}}}}"));
    let literals: Vec<String> = quoted_parts(sentence).into_iter().chain(numbers).chain(placeholders).collect();
    let is_literal = |text: &str| literals.iter().any(|literal| text::same(literal, text));
    let is_given = |check: &Check| match (check.clone().expected(), check.expected_word()) {
        // A denial, a pattern or a bound may have the sentence's own text and still ask for much less.
        _ if matches!(
            check,
            Check::Compare { .. }
                | Check::Every { .. }
                | Check::Numbers { .. }
                | Check::Offers { .. }
                | Check::Request { .. }
        ) =>
        {
            false
        }
        (Some(text), _) => is_literal(text),
        (None, Some((name, word))) => contains(sentence, name) && contains(&bare, word),
        (None, None) => matches!(check, Check::Sees { target, .. } if target.words().is_some_and(is_literal)),
    };
    let mut used = Vec::new();
    for check in checks {
        reprise_language::sentence::Sentence::Check(check.clone()).map_text(|text| {
            used.push(text.to_owned());
            String::new()
        });
    }
    let denies = "not no never none nothing without gone isn't aren't doesn't don't cannot can't hidden removed disappears disappeared".split(' ').any(|word| contains(&bare, word));
    // Only these words may be left unchecked. Any other may be the very thing that is claimed: in `the order "A-17" is
    // paid`, seeing "A-17" is not enough.
    let plain = "the a an i see sees should can be is are there it its page now also and with of in on at to as has have holds hold shows show \
        shown lists list listed contains contain displays display displayed says say names reads mentions includes appears appear visible present \
        comes equals exactly still not no longer never gone does do doesn't don't isn't aren't enabled disabled checked unchecked sorted by \
        ascending descending order button link field then my that";
    let words: Vec<&str> = bare
        .split(|c: char| c.is_whitespace() || "\"“”,".contains(c))
        .map(|word| word.trim_matches(['.', '\'']))
        .collect();
    let is_known = |word: &str| {
        plain.split_whitespace().any(|plain| text::same(plain, word)) || used.iter().any(|text| contains(text, word))
    };
    // A word after "the" or "my" only says where to look, so it need not be checked.
    let is_place = |at: usize| at > 0 && ["the", "my"].contains(&words[at - 1].to_lowercase().as_str());
    let is_plain =
        (0..words.len()).all(|at| words[at].is_empty() || is_literal(words[at]) || is_known(words[at]) || is_place(at));
    let is_covered = literals.iter().all(|literal| used.iter().any(|text| text::same(text, literal)));
    let place = |text: &str| text::fold(sentence).find(&text::fold(text));
    let label_of = |check: &Check| place(check.target()?.words()?);
    // With several values, each must follow its own label with no other label between them.
    let is_paired = |check: &Check| match (check, label_of(check)) {
        (Check::Shows { text, .. } | Check::Value { value: text, .. }, Some(label)) if checks.len() > 1 => place(text)
            .is_some_and(|value| {
                label < value && !checks.iter().filter_map(label_of).any(|other| label < other && other < value)
            }),
        _ => true,
    };
    is_plain
        && is_covered
        && checks.iter().all(|check| is_given(check) && is_paired(check) && check.is_negative() == denies)
}

fn without_quotes(sentence: &str) -> String {
    let quoted = quoted_parts(sentence).into_iter().filter(|part| !part.is_empty());
    quoted.fold(sentence.to_owned(), |rest, part| rest.replacen(&part, "", 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use reprise_language::sentence::{Sentence, parse};

    #[test]
    fn a_statement_is_told_from_a_request() {
        for (sentence, expected) in [
            ("the cart holds one mug", true),
            ("Then I should be signed in", true),
            ("there's nothing left", true),
            ("the shopper is signed in", true),
            ("the shopper signs in", false),
            ("newsletter is ticked by default", true),
            ("I add the cheapest mug to the cart", false),
            (r#"search for "you should""#, false),
        ] {
            assert_eq!(is_claim(sentence, false), expected, "{sentence}");
        }
    }

    #[test]
    fn a_check_is_trusted_only_for_what_the_sentence_spells_out() {
        for (sentence, check, expected) in [
            (r#"the cart lists "Blue mug""#, r#"I see "Blue mug" in the "Cart" section"#, true),
            ("the order comes to $12.50", r#"the "Total" shows "$12.50""#, true),
            ("the greeting names {{user}}", r#"I see "{{user}}""#, true),
            ("the total is correct", r#"the "Total" shows "$12.50""#, false),
            ("the total is correct", r#"I see "total""#, false),
            (r#"the order "A-17" is paid"#, r#"I see "A-17""#, false),
            (r#"the cart no longer lists "Blue mug""#, r#"I see "Blue mug""#, false),
            (r#"the cart lists "Blue mug" at $9"#, r#"I see "Blue mug""#, false),
            ("the total is less than 20", r#"I see "20""#, false),
        ] {
            let Ok(Sentence::Check(parsed)) = parse(check) else { panic!("{check}") };
            assert_eq!(follows_from(sentence, &[parsed]), expected, "{sentence}");
        }
    }
}
