//! Reads a sentence by the grammar's tables, which hold every sentence that needs no model.

use super::flaws::flaw;
use super::hints::nearest;
use super::pattern::{GrammarRule, apply};
use super::tokens::{self, QuoteError, SentenceToken};
use super::{Sentence, action_grammar, check_grammar, direct_grammar};
use crate::problem::Mistake;
use crate::{limits, placeholder};
use regex::Regex;
use std::sync::LazyLock;

#[derive(Debug, PartialEq)]
pub struct SentenceError {
    pub message: String,
    pub help: String,
    /// Whether the sentence is well formed but not in the grammar, so that a model may be able to work it out.
    pub is_free_form: bool,
}

/// The tables, in the order in which they are tried.
pub(super) const TABLES: [&[GrammarRule]; 3] = [direct_grammar::RULES, action_grammar::RULES, check_grammar::RULES];

pub fn parse(sentence: &str) -> Result<Sentence, SentenceError> {
    parse_by(&TABLES, sentence)
}

/// Parses a sentence without the rules for requests, queries and mail. `the email contains "x"` is then about something
/// on the page that is labelled "email".
pub fn parse_for_page(sentence: &str) -> Result<Sentence, SentenceError> {
    parse_by(&TABLES[1..], sentence)
}

/// Whether a check says, with the word "still", that it is meant to have been true before.
pub fn says_still(sentence: &str) -> bool {
    tokens::split(sentence).is_ok_and(|tokens| tokens.iter().any(is_still))
}

/// Whether a sentence has the word "key", as `I press the "Delete" key` has.
pub fn says_key(sentence: &str) -> bool {
    tokens::split(sentence).is_ok_and(|tokens| tokens.iter().any(|token| token.word() == Some("key")))
}

fn is_still(token: &SentenceToken) -> bool {
    token.word() == Some("still")
}

fn parse_by(tables: &[&[GrammarRule]], sentence: &str) -> Result<Sentence, SentenceError> {
    let error = |message: &str, help: &str| SentenceError {
        message: message.to_owned(),
        help: help.to_owned(),
        is_free_form: false,
    };
    if sentence.chars().count() > limits::SENTENCE_CHARS {
        let message = format!("the sentence is over the limit of {} characters", limits::SENTENCE_CHARS);
        return Err(error(&message, "move long text into a variable"));
    }
    if placeholder::is_unclosed(sentence) {
        return Err(error("`{{` is never closed", "close it with `}}`, or write `\\{{` for the braces themselves"));
    }
    let tokens = tokens::split(sentence).map_err(|quote| match quote {
        QuoteError::Unclosed => error("a quote is never closed", "close it; inside quotes, write a quote as \\\""),
        QuoteError::Stray => error("a quote stands inside a word", "inside quotes, write a quote as \\\""),
    })?;
    let read = |tokens: &[SentenceToken]| read(tables, tokens);
    if let Some(actions) = joined_actions(sentence) {
        let help = format!("give each a step of its own: {}", actions.join("; "));
        return Err(SentenceError { is_free_form: true, ..error("this sentence has several actions", &help) });
    }
    let plain = Vec::from_iter(tokens.iter().filter(|token| !is_still(token)).cloned());
    let as_check = (plain.len() < tokens.len()).then(|| read(&plain)).flatten();
    let parsed = as_check.filter(|parsed| parsed.as_ref().is_ok_and(Sentence::is_check)).or_else(|| read(&tokens));
    let parsed = parsed.transpose().map_err(|help| error("what stands in quotes cannot be used", &help.to_string()))?;
    // `verify click "Save"` must not click, so a word that asks for a check must be followed by one.
    let lead = &tokens[..tokens.len() - without_lead(&tokens).len()];
    let asks_for_a_check = lead.iter().filter_map(SentenceToken::word).any(|word| !READERS_WORDS.contains(&word));
    let parsed = parsed.filter(|parsed| parsed.is_check() || !asks_for_a_check);
    let tokens = without_lead(&tokens);
    let parsed = parsed.ok_or_else(|| SentenceError {
        message: "this is not a sentence that Reprise knows".to_owned(),
        help: format!("the nearest is: {}", nearest(tokens)),
        is_free_form: !tokens.is_empty(),
    })?;
    match flaw(&parsed) {
        Some((message, help)) => Err(error(message, &help)),
        None => Ok(parsed),
    }
}

fn read(tables: &[&[GrammarRule]], tokens: &[SentenceToken]) -> Option<Result<Sentence, Mistake>> {
    let mut rules = tables.iter().copied().flatten().filter(|_| tokens.len() <= MAX_TOKENS);
    rules.find_map(|rule| apply(rule, without_lead(tokens)))
}

/// Returns the parts of a sentence that joins several actions by commas or "and". Each is a step of its own.
pub fn joined_actions(sentence: &str) -> Option<Vec<&str>> {
    static JOINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i),\s+(?:and\s+)?(?:then\s+)?|\s+and\s+(?:then\s+)?|\s+then\s+").expect("a constant pattern")
    });
    let mut parts = Vec::new();
    let mut start = 0;
    for joint in JOINT.find_iter(sentence).take(MAX_TOKENS) {
        // The comma of a position, as in `at 20, 10`, joins nothing.
        let is_in_a_position = sentence[joint.end()..].starts_with(|c: char| c.is_ascii_digit() || c == '-');
        if !is_in_a_position && !tokens::has_open_quote(&sentence[start..joint.start()]) {
            parts.push(&sentence[start..joint.start()]);
            start = joint.end();
        }
    }
    parts.push(&sentence[start..]);
    let is_action = |part: &&str| {
        matches!(tokens::split(part).ok().and_then(|tokens| read(&TABLES, &tokens)), Some(Ok(Sentence::Act(_))))
    };
    (parts.len() > 1 && parts.iter().all(is_action)).then_some(parts)
}

/// The words that may lead any sentence, and mean nothing.
const READERS_WORDS: [&str; 6] = ["given", "when", "then", "and", "but", "i"];
const MAX_TOKENS: usize = 40;

/// Drops leading words such as `Given`, `I` and `verify that`, which do not change the meaning.
pub(super) fn without_lead(mut tokens: &[SentenceToken]) -> &[SentenceToken] {
    loop {
        let word = |at: usize| tokens.get(at).and_then(SentenceToken::word).unwrap_or_default();
        tokens = match (word(0), word(1)) {
            (first, _) if READERS_WORDS.contains(&first) => &tokens[1..],
            ("verify" | "check" | "ensure" | "expect" | "assert" | "confirm", "that") | ("make", "sure") => {
                &tokens[2..]
            }
            ("verify" | "ensure" | "assert" | "that", _) => &tokens[1..],
            _ => return tokens,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sentence::{Action, Target};
    use proptest::prelude::*;

    #[test]
    fn every_example_is_read_by_its_own_rule() {
        for rule in TABLES[1..].iter().copied().flatten() {
            let tokens = tokens::split(rule.example).unwrap();
            assert_eq!(parse(rule.example).unwrap(), apply(rule, without_lead(&tokens)).expect(rule.example).unwrap());
        }
    }

    #[test]
    fn rewordings_mean_the_same() {
        for (a, b) in [
            (r#"I open "/a""#, "Go to /a."),
            (r#"I click the "Save" button"#, "TAP ON THE BUTTON “Save”."),
            (r#"I click "Yes, I'm sure""#, "click 'Yes, I'm sure'"),
            (r#"I type "x" into "Name""#, "fill in the ‘Name’ with 'x'"),
            (r#"I type "x" into the "Name" field in the "A" form"#, r#"enter "x" in the "Name" field in the "A" form"#),
            (r#"I see "a \"b\"""#, r#"Then I should see 'a "b"'"#),
            (r#"I do not see "x""#, "I don’t see the text “x”"),
            (r#"I see 3 "Remove" buttons"#, r#"there are three "Remove" buttons"#),
            (r#"I see "{{order}}""#, "I see {{order}}"),
            (r#"I see "Saved""#, r#"check that page contains "Saved""#),
            (r#"I do not see "Lost""#, r#"make sure that page doesn't contain "Lost""#),
            (r#"I do not see "Lost" in the row "Jug""#, r#"the "Jug" row does not contain "Lost""#),
            (r#"the title is not "Error""#, r#"I expect that the page title isn't "Error""#),
            (r#"I see at least 1 "Edit" link"#, r#"there are no fewer than one "Edit" links"#),
            (r#"I type "Turku" into "Town""#, r#"I fill in "Turku" for "Town""#),
            (r#"I type "a, click b" into "Note""#, r#"type 'a, click b' in "Note""#),
            (r#"the "A" checkbox is checked"#, r#"I check that the "A" checkbox is checked"#),
        ] {
            assert_eq!(parse(a).expect(a), parse(b).expect(b));
        }
    }

    #[test]
    fn a_target_reads_back_as_it_was_written() {
        for target in [
            r#""Save""#,
            r#"the second "Edit" link in the row "Jug" in the "Stock" table"#,
            r#"the link containing "Invoice""#,
            "the search field",
            "the first name field",
            "the last field in the dialog",
            r#"the icon next to "Save""#,
            r#"the test id "save" in the element "form > p""#,
            r#"the field left of "Save" in the "Billing" tab"#,
            r#""Ship" below the second "Mug""#,
            r#"the element "a > b" in the row containing "mug""#,
        ] {
            let Ok(Sentence::Act(Action::Point(_, parsed))) = parse(&format!("I click {target}")) else {
                panic!("{target}")
            };
            assert_eq!(parsed.to_string(), target);
        }
    }

    #[test]
    fn what_the_grammar_cannot_honour_is_refused() {
        for (sentence, help) in [
            ("I add the cheapest mug to the cart", "the nearest is"),
            ("I click the cheapest link", r#"I click the "Save" button"#),
            (r#"I clik "Save""#, r#"I click the "Save" button"#),
            (r#"I click "Save" twice"#, "the nearest is"),
            (r#"I remove "Mug" from the "Cart" section"#, "in the row"),
            (r#"I click "Save" and "Close""#, "the nearest is"),
            (r#"I see "a" or "b""#, "the nearest is"),
            (r#"I see "a"b""#, "write a quote"),
            (r#"I see """#, "between the quotes"),
            (r#"I press "Entr""#, "did you mean `Enter`"),
            (r#"I see "{{order""#, "close it"),
            (r#"type "mug" in search box, hit Enter"#, r#"a step of its own: type "mug" in search box; hit Enter"#),
            ("I log out", "Sign out"),
            ("I go to the settings page", "I open"),
            ("I pause for 500ms", "I wait until"),
            ("I search for mugs", "into the search field"),
            (r#"verify click "Save""#, "the nearest is"),
            (r#""Code" matches "\d*""#, "put `^` before it"),
            (r#""Code" matches "(""#, "unclosed group"),
            (r#""Code" matches "{{code}}""#, "`contains`"),
            (r#"I see at least 0 "Edit" links"#, "at least 1"),
        ] {
            let error = parse(sentence).expect_err(sentence);
            assert!(error.help.contains(help), "{sentence}: {error:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn quoted_text_is_never_read_as_grammar(text in r#"( into | in the row |"|'|“|”|\\|[a-zé#:.]){0,12}"#) {
            let escaped = text.replace('\\', r"\\").replace('"', "\\\"");
            let parsed = parse(&format!(r#"I type "{escaped}" into "Name""#));
            prop_assert_eq!(parsed, Ok(Sentence::Act(Action::Type(text, Target::named("Name", None)))));
        }
    }
}
