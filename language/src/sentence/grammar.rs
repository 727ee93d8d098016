//! The grammar of the sentences that need no model, as one table of rules.

use super::target::{ElementKind, Scope, ScopeKind, Target, TargetName, parse_scopes};
use super::tokens::{self, QuoteError, SentenceToken};
use super::{Action, Check, ElementState, Gesture, Sentence, keys};
use crate::problem::Mistake;
use crate::{limits, placeholder, text};

#[derive(Debug, PartialEq)]
pub struct SentenceError {
    pub message: String,
    pub help: String,
    /// Whether the sentence is well formed but not in the grammar, so that a model may be able to work it out.
    pub is_free_form: bool,
}

pub fn parse(sentence: &str) -> Result<Sentence, SentenceError> {
    parse_by(&[super::direct_grammar::RULES, RULES], sentence)
}

/// Parses a sentence without the rules for requests, queries and mail. `the email contains "x"` is then about something
/// on the page that is labelled "email".
pub fn parse_for_page(sentence: &str) -> Result<Sentence, SentenceError> {
    parse_by(&[RULES], sentence)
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
    let read = |tokens: &[SentenceToken]| {
        let mut rules = tables.iter().copied().flatten().filter(|_| tokens.len() <= MAX_TOKENS);
        rules.find_map(|rule| apply(rule, without_lead(tokens)))
    };
    let plain = Vec::from_iter(tokens.iter().filter(|token| !is_still(token)).cloned());
    let as_check = (plain.len() < tokens.len()).then(|| read(&plain)).flatten();
    let parsed = as_check.filter(|parsed| parsed.as_ref().is_ok_and(Sentence::is_check)).or_else(|| read(&tokens));
    let parsed = parsed.transpose().map_err(|help| error("what stands in quotes cannot be used", &help.to_string()))?;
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

const MAX_TOKENS: usize = 40;

/// One kind of sentence: the patterns that match it, an example, and the function that builds its meaning.
///
/// In a pattern, `a|b` are alternatives, `_` joins words and a trailing `?` makes a part optional.
/// `Q` is quoted text, `N` a number, `K` a key, `S` any scopes and `P` a target in the plural.
/// `T` is a target; `U` is one that may also be bare words (`the total`).
/// `M` is an HTTP method, `L` a number, `true`, `false` or `null`, and `F` a field of a reply, of rows or of an email.
pub(super) struct GrammarRule {
    patterns: &'static [&'static str],
    example: &'static str,
    build: fn(&mut Parts) -> Option<Sentence>,
}

pub(super) const fn rule(
    example: &'static str,
    patterns: &'static [&'static str],
    build: fn(&mut Parts) -> Option<Sentence>,
) -> GrammarRule {
    GrammarRule { patterns, example, build }
}

/// The first row that fits a sentence reads it.
#[rustfmt::skip]
const RULES: &[GrammarRule] = &[
    rule(r#"I open "/path""#, &["open|visit|go_to|navigate_to|browse_to|am_on the? page|url|address? Q page?"], |p| act(Action::Open(p.text()?))),
    rule("I reload the page", &["reload|refresh the? page?"], |_| act(Action::Reload)),
    rule("I go back", &["go|navigate back"], |_| act(Action::Back)),
    rule("I go forward", &["go|navigate forward"], |_| act(Action::Forward)),
    rule("I accept the dialog", &["accept|confirm the? dialog|alert|confirm|confirmation|prompt dialog?"], |_| dialog(true, None)),
    rule(r#"I accept the dialog with "x""#, &["accept|answer the? dialog|prompt with Q", "type|enter Q into|in the prompt"], |p| dialog(true, p.text())),
    rule("I dismiss the dialog", &["dismiss|cancel the? dialog|alert|confirm|confirmation|prompt dialog?"], |_| dialog(false, None)),
    rule("I switch to the new tab", &["switch|go to the? new tab|window", "switch to the? popup|pop-up"], |_| act(Action::SwitchTab)),
    rule("I close the tab", &["close the|this? current|new? tab|window"], |_| act(Action::CloseTab)),
    rule(r#"I press "Enter""#, &["press|hit the? K key?"], |p| act(Action::Press(p.text()?, None))),
    rule(r#"I press "Enter" in the "Search" field"#, &["press|hit the? K key? in|on T"], |p| act(Action::Press(p.text()?, p.target()))),
    rule(r#"I click the "Save" button"#, &["click|tap on? T", "follow T"], |p| point(Gesture::Click, p)),
    rule(r#"I press the "Save" button"#, &["press|hit T"], |p| p.target().filter(|t| t.kind.is_some()).and_then(|t| act(Action::Point(Gesture::Click, t)))),
    rule(r#"I double-click "Name""#, &["double-click|double_click|doubleclick|double-tap on? T"], |p| point(Gesture::DoubleClick, p)),
    rule(r#"I right-click "Name""#, &["right-click|right_click on? T"], |p| point(Gesture::RightClick, p)),
    rule(r#"I hover over "Menu""#, &["hover over|on? T", "mouse over T"], |p| point(Gesture::Hover, p)),
    rule(r#"I scroll to "Reviews""#, &["scroll down|up? to T"], |p| point(Gesture::Scroll, p)),
    rule(r#"I type "x" into the "Name" field"#, &["type|enter|write|input|fill|fill_in|put Q into|in|in_to U"], |p| act(Action::Type(p.text()?, p.target()?))),
    rule(r#"I fill the "Name" field with "x""#, &["fill in|out? U with Q", "set U to Q"], |p| act(Action::Type(p.text()?, p.target()?))),
    rule(r#"I clear the "Name" field"#, &["clear|empty T"], |p| act(Action::Type(String::new(), p.target()?))),
    rule(r#"I select "Large" from "Size""#, &["select|choose|pick the? option? Q option? from|in|for|as U"], |p| act(Action::Select(p.text()?, p.target()?))),
    rule(r#"I check "Gift wrap""#, &["check|tick|turn_on|switch_on T"], |p| act(Action::SetChecked(true, p.target()?))),
    rule(r#"I choose the "Express" radio"#, &["select|choose|pick T"], |p| choose(p.target()?)),
    rule(r#"I uncheck "Gift wrap""#, &["uncheck|untick|turn_off|switch_off T"], |p| act(Action::SetChecked(false, p.target()?))),
    rule(r#"I upload "file.png" to the "Photo" field"#, &["upload|attach the? file? Q to|into|in|as|with U"], |p| act(Action::Upload(p.text()?, p.target()?))),
    rule(r#"I drag "Task" to "Done""#, &["drag T to|onto|into|over T"], |p| act(Action::Drag(p.target()?, p.target()?))),
    rule(r#"I remember "Order number" as "order""#, &["remember|store|note the_value_of|the_text_of? U as Q"], |p| act(Action::Remember(p.target()?, p.text()?))),
    rule(r#"I wait until "Saved" is visible"#, &["wait until|for T is_visible|is_shown|appears|to_appear|to_be_visible", "wait for|until_i_see T"], |p| wait(p, true)),
    rule(r#"I wait until "Loading" is gone"#, &["wait until|for T is_gone|is_hidden|is_not_visible|disappears|to_disappear|to_be_gone"], |p| wait(p, false)),
    rule(r#"I wait until the "Pay" button is enabled"#, &["wait until|for T is|to_be enabled"], |p| act(Action::WaitUntil(Check::State { target: p.target()?, state: ElementState::Enabled }))),
    rule(r#"I run the script "x.js""#, &["run|execute the? script Q"], |p| act(Action::RunScript(p.text()?))),
    rule(r#"requests to "/api/x" answer 500"#, &["all? requests|calls to Q answer|return|respond|fail with? status? N"], |p| act(Action::Stub { address: p.text()?, status: p.text()?.parse().ok()? })),
    rule(r#"the URL contains "x""#, &["the? page? url|address contains|includes|should_contain Q"], |p| check(Check::Url { text: p.text()?, whole: false })),
    rule(r#"the URL is "/path""#, &["the? page? url|address is|equals|should_be Q"], |p| check(Check::Url { text: p.text()?, whole: true })),
    rule(r#"the title is "x""#, &["the? page? title is|equals|should_be Q"], |p| check(Check::Title { text: p.text()?, whole: true })),
    rule(r#"the title contains "x""#, &["the? page? title contains|includes|should_contain Q"], |p| check(Check::Title { text: p.text()?, whole: false })),
    rule(r#"a file "report.csv" is downloaded"#, &["a|the? file? named|called? Q is|was|should_be|has_been downloaded"], |p| check(Check::Download(p.text()?))),
    rule(r#"the "Price" column is sorted ascending"#, &["the? column? Q column? S is|should_be sorted in? ascending order?"], |p| sorted(p, true)),
    rule(r#"the "Price" column is sorted descending"#, &["the? column? Q column? S is|should_be sorted in? descending order?"], |p| sorted(p, false)),
    rule(r#"I see 3 "Remove" buttons"#, &["see|should_see|can_see exactly? N P", "there is|are|should_be exactly? N P"], |p| check(Check::Count { count: p.text()?, target: p.target()? })),
    rule(r#"I see "text""#, &["see|should_see|can_see T", "the page shows|contains|should_show|should_contain T", "T is|should_be visible|shown|displayed"], |p| check(sees(p.target()?, true))),
    rule(r#"I do not see "text""#, &[
        "do_not|don't|should_not|shouldn't|cannot|can't|can_not|no_longer|should_no_longer see T",
        "the page does|should not show|contain T",
        "T is_not|isn't|should_not_be|is_no_longer visible|shown|displayed",
        "T is|should_be gone|hidden",
    ], |p| check(sees(p.target()?, false))),
    rule(r#"the "Name" field has the value "x""#, &["U has|should_have the? value Q", "the value of U is|should_be Q"], |p| check(Check::Value { target: p.target()?, value: p.text()? })),
    rule(r#"the "Name" field is empty"#, &["T is|should_be empty"], |p| check(Check::Value { target: p.target()?, value: String::new() })),
    rule(r#"the "Total" shows "x""#, &["U shows|should_show|displays|reads|says|equals|is|should_be Q"], |p| shows(p, true)),
    rule(r#"the "Total" contains "x""#, &["U contains|should_contain|includes Q"], |p| shows(p, false)),
    rule(r#"the "Save" button is enabled"#, &["T is|should_be enabled", "T is_not|should_not_be disabled"], |p| state(p, ElementState::Enabled)),
    rule(r#"the "Save" button is disabled"#, &["T is|should_be disabled", "T is_not|should_not_be enabled"], |p| state(p, ElementState::Disabled)),
    rule(r#"the "Gift wrap" checkbox is checked"#, &["T is|should_be checked|ticked|selected"], |p| state(p, ElementState::Checked)),
    rule(r#"the "Gift wrap" checkbox is unchecked"#, &["T is|should_be unchecked|unticked", "T is_not|isn't|should_not_be checked|ticked|selected"], |p| state(p, ElementState::Unchecked)),
];

fn act(action: Action) -> Option<Sentence> {
    Some(Sentence::Act(action))
}

fn check(check: Check) -> Option<Sentence> {
    Some(Sentence::Check(check))
}

fn dialog(accept: bool, text: Option<String>) -> Option<Sentence> {
    act(Action::AnswerDialog { accept, text })
}

fn point(gesture: Gesture, parts: &mut Parts) -> Option<Sentence> {
    act(Action::Point(gesture, parts.target()?))
}

fn choose(target: Target) -> Option<Sentence> {
    match target.kind? {
        ElementKind::Radio | ElementKind::Checkbox => act(Action::SetChecked(true, target)),
        ElementKind::Option | ElementKind::Tab | ElementKind::MenuItem => act(Action::Point(Gesture::Click, target)),
        _ => None,
    }
}

fn sees(target: Target, present: bool) -> Check {
    match target.as_text() {
        Some(text) => Check::Text { text: text.to_owned(), scopes: target.scopes, present },
        None => Check::Sees { target, present },
    }
}

fn wait(parts: &mut Parts, present: bool) -> Option<Sentence> {
    act(Action::WaitUntil(sees(parts.target()?, present)))
}

fn shows(parts: &mut Parts, whole: bool) -> Option<Sentence> {
    let target = parts.target()?;
    let text = parts.text()?;
    // A section may be just what follows a heading, and a row may be any repeated block. Neither need be an element, so
    // "contains" on one becomes a search for text within a scope.
    let kind = match target.kind {
        Some(ElementKind::Section) if !whole => ScopeKind::Section,
        Some(ElementKind::Row | ElementKind::Item) if !whole => ScopeKind::Row,
        _ => return check(Check::Shows { target, text, whole }),
    };
    let words = target.words().map(str::to_owned);
    let containing = matches!(target.name, TargetName::Containing(_));
    let scopes = [vec![Scope { kind, words, containing, ordinal: target.ordinal }], target.scopes].concat();
    check(Check::Text { text, scopes, present: true })
}

fn state(parts: &mut Parts, state: ElementState) -> Option<Sentence> {
    check(Check::State { target: parts.target()?, state })
}

fn sorted(parts: &mut Parts, ascending: bool) -> Option<Sentence> {
    check(Check::Sorted { column: parts.text()?, scopes: std::mem::take(&mut parts.scopes), ascending })
}

/// The values that a pattern's slots matched. They are stored last first, so popping yields them in sentence order.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) field: Option<super::Field>,
    /// The reason why a sentence that matches the pattern is still invalid, such as malformed JSON in its quotes.
    pub(super) flaw: Option<String>,
    texts: Vec<String>,
    targets: Vec<Target>,
    scopes: Vec<Scope>,
}

impl Parts {
    pub(super) fn accept<T>(&mut self, read: Result<T, Mistake>) -> Option<T> {
        read.map_err(|why| self.flaw = Some(why.to_string())).ok()
    }

    pub(super) fn text(&mut self) -> Option<String> {
        self.texts.pop()
    }

    fn target(&mut self) -> Option<Target> {
        self.targets.pop()
    }
}

fn apply(rule: &GrammarRule, tokens: &[SentenceToken]) -> Option<Result<Sentence, Mistake>> {
    rule.patterns.iter().find_map(|pattern| {
        let mut parts = fit(pattern, tokens)?;
        (rule.build)(&mut parts).map(Ok).or(parts.flaw.map(|flaw| Err(flaw.into())))
    })
}

pub(super) fn fit(pattern: &str, tokens: &[SentenceToken]) -> Option<Parts> {
    if pattern.is_empty() {
        return tokens.is_empty().then(Parts::default);
    }
    let (part, pattern) = pattern.split_once(' ').unwrap_or((pattern, ""));
    match part {
        "Q" | "N" | "K" | "M" | "L" => {
            let text = slot(part, tokens.first()?)?;
            let mut parts = fit(pattern, &tokens[1..])?;
            parts.texts.push(text);
            Some(parts)
        }
        "T" | "U" | "P" | "S" | "F" => (0..=tokens.len()).find_map(|split| {
            let taken = &tokens[..split];
            let mut parts = fit(pattern, &tokens[split..])?;
            if part == "S" {
                parts.scopes = parse_scopes(taken)?;
            } else if part == "F" {
                super::direct_grammar::field(taken, &mut parts)?;
            } else {
                let is_bare = |target: &Target| matches!(target.name, TargetName::Unquoted(_)) && target.kind.is_none();
                parts.targets.push(Target::parse(taken, part == "P").filter(|target| part == "U" || !is_bare(target))?);
            }
            Some(parts)
        }),
        _ => {
            let taken = part.trim_end_matches('?').split('|').find_map(|phrase| {
                let mut rest = tokens.iter();
                let here = phrase.split('_').all(|word| rest.next().and_then(SentenceToken::word) == Some(word));
                here.then(|| fit(pattern, rest.as_slice()))?
            });
            taken.or_else(|| part.ends_with('?').then(|| fit(pattern, tokens))?)
        }
    }
}

fn slot(slot: &str, token: &SentenceToken) -> Option<String> {
    const NUMBERS: [&str; 11] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    match (slot, token) {
        ("Q" | "K", SentenceToken::Quoted(text)) => Some(text.clone()),
        ("M", SentenceToken::Word(word)) => ["get", "post", "put", "patch", "delete", "head", "options"]
            .contains(&word.as_str())
            .then(|| word.to_uppercase()),
        ("L", SentenceToken::Word(word)) => super::json::is_literal(word).then(|| word.clone()),
        ("K", SentenceToken::Word(word)) => keys::chord(word).is_ok().then(|| word.clone()),
        ("N", SentenceToken::Quoted(text)) => (text.starts_with("{{") && text.ends_with("}}")).then(|| text.clone()),
        ("N", SentenceToken::Word(word)) => {
            word.parse().ok().or(NUMBERS.iter().position(|known| known == word)).map(|n| n.to_string())
        }
        _ => None,
    }
}

/// Drops leading words such as `Given`, `I` and `verify that`, which do not change the meaning.
fn without_lead(mut tokens: &[SentenceToken]) -> &[SentenceToken] {
    loop {
        let word = |at: usize| tokens.get(at).and_then(SentenceToken::word).unwrap_or_default();
        tokens = match (word(0), word(1)) {
            ("given" | "when" | "then" | "and" | "but" | "i", _) => &tokens[1..],
            ("verify" | "check" | "ensure", "that") => &tokens[2..],
            _ => return tokens,
        };
    }
}

/// Returns a message and help if the sentence fits the grammar but could never work, or never fail.
fn flaw(sentence: &Sentence) -> Option<(&'static str, String)> {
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
        Sentence::Check(
            Check::Text { text, .. }
            | Check::Url { text, .. }
            | Check::Title { text, whole: false }
            | Check::Shows { text, whole: false, .. },
        ) if text.trim().is_empty() => Some(("the text to look for is empty", "put it between the quotes".to_owned())),
        _ => None,
    }
}

fn nearest(tokens: &[SentenceToken]) -> &'static str {
    let shape = |tokens: &[SentenceToken]| {
        tokens.iter().map(|token| token.word().unwrap_or("\"\"")).collect::<Vec<_>>().join(" ")
    };
    let first = |shape: &str| shape.split(' ').next().unwrap_or_default().to_owned();
    let written = text::shorten(&shape(tokens), 200);
    let likeness = |rule: &GrammarRule| {
        let example = shape(without_lead(&tokens::split(rule.example).unwrap_or_default()));
        let verbs =
            rule.patterns.iter().flat_map(|pattern| first(pattern).split('|').map(str::to_owned).collect::<Vec<_>>());
        let verb =
            verbs.map(|verb| strsim::normalized_damerau_levenshtein(&verb, &first(&written))).fold(0.0, f64::max);
        strsim::sorensen_dice(&example, &written) + if verb > 0.6 { verb } else { 0.0 }
    };
    RULES
        .iter()
        .chain(super::direct_grammar::RULES)
        .rev()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .map_or("", |rule| rule.example)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_example_is_read_by_its_own_rule() {
        for rule in RULES {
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
            (r#"I click "Save" and "Close""#, "the nearest is"),
            (r#"I see "a" or "b""#, "the nearest is"),
            (r#"I see "a"b""#, "write a quote"),
            (r#"I see """#, "between the quotes"),
            (r#"I press "Entr""#, "did you mean `Enter`"),
            (r#"I see "{{order""#, "close it"),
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
