//! The grammar of the sentences that need no model, as one table of rules.

use super::target::{ElementKind, Scope, ScopeKind, Target, TargetName, parse_scopes};
use super::tokens::{self, QuoteError, SentenceToken};
use super::{Action, Check, CheckSubject, Comparison, ElementState, Gesture, Sentence, keys};
use crate::problem::Mistake;
use crate::{limits, placeholder, text};
use regex::Regex;
use std::sync::LazyLock;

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
    if let Some(actions) = joined_actions(sentence, &read) {
        let message = "this sentence has several actions".to_owned();
        return Err(SentenceError {
            message,
            help: format!("give each a step of its own: {}", actions.join("; ")),
            is_free_form: true,
        });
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

/// Returns the parts of a sentence that joins several actions by commas or "and". Read as one, its last words could be
/// taken for a name.
fn joined_actions<'s>(
    sentence: &'s str,
    read: &impl Fn(&[SentenceToken]) -> Option<Result<Sentence, Mistake>>,
) -> Option<Vec<&'s str>> {
    static JOINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i),\s+(?:and\s+)?(?:then\s+)?|\s+and\s+(?:then\s+)?").expect("a constant pattern")
    });
    let mut parts = Vec::new();
    let mut start = 0;
    for joint in JOINT.find_iter(sentence).take(MAX_TOKENS) {
        if !tokens::has_open_quote(&sentence[start..joint.start()]) {
            parts.push(&sentence[start..joint.start()]);
            start = joint.end();
        }
    }
    parts.push(&sentence[start..]);
    let is_action =
        |part: &&str| matches!(tokens::split(part).ok().and_then(|tokens| read(&tokens)), Some(Ok(Sentence::Act(_))));
    (parts.len() > 1 && parts.iter().all(is_action)).then_some(parts)
}

/// The words that may lead any sentence, and mean nothing.
const READERS_WORDS: [&str; 6] = ["given", "when", "then", "and", "but", "i"];
const MAX_TOKENS: usize = 40;

/// One kind of sentence: the patterns that match it, an example, and the function that builds its meaning.
///
/// In a pattern, `a|b` are alternatives, `_` joins words and a trailing `?` makes a part optional.
/// `Q` is quoted text, `N` a number, `K` a key, `S` any scopes and `P` a target in the plural.
/// `T` is a target; `U` is one that may also be bare words (`the total`).
/// `B` is a bound such as `at least 3`, and `C` a comparison such as `is not "x"` or `is at least 3`.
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

/// What may stand for `B` in a pattern. `A` is an amount: a number, or a placeholder.
const BOUNDS: [(&str, Comparison); 4] = [
    ("at_least|no_less_than|no_fewer_than A", Comparison::AtLeast),
    ("at_most|no_more_than A", Comparison::AtMost),
    ("more_than|greater_than A", Comparison::MoreThan),
    ("less_than|fewer_than A", Comparison::LessThan),
];

/// What may stand for `C` in a pattern, as may `is` and a bound.
const COMPARISONS: [(&str, Comparison); 5] = [
    ("is_not|isn't|should_not_be|does_not_equal|doesn't_equal Q", Comparison::IsNot),
    ("does_not|doesn't|should_not contain|include the_text? Q", Comparison::Lacks),
    // Whoever writes `does not show "Error"` would not accept "Error 12".
    ("does_not|doesn't|should_not show|display|say Q", Comparison::Lacks),
    ("matches|should_match the_pattern? Q", Comparison::Matches),
    ("does_not|doesn't|should_not match the_pattern? Q", Comparison::DoesNotMatch),
];

/// The first row that fits a sentence reads it.
#[rustfmt::skip]
const RULES: &[GrammarRule] = &[
    rule(r#"I open "/path""#, &["open|visit|go_to|navigate_to|browse_to|am_on the? page|url|address|site? Q page?"], |p| act(Action::Open(p.text()?))),
    rule("I open the home page", &["open|visit|go_to|navigate_to|am_on the? homepage|home_page"], |_| act(Action::Open("/".to_owned()))),
    rule("I reload the page", &["reload|refresh the? page?"], |_| act(Action::Reload)),
    rule("I go back", &["go|navigate|move back|backward one_page?"], |_| act(Action::Back)),
    rule("I go forward", &["go|navigate|move forward one_page?"], |_| act(Action::Forward)),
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
    rule(r#"I fill the "Name" field with "x""#, &["fill in|out? U with Q", "set U to Q", "fill_in Q for T"], |p| act(Action::Type(p.text()?, p.target()?))),
    rule(r#"I clear the "Name" field"#, &["clear|empty T"], |p| act(Action::Type(String::new(), p.target()?))),
    rule(r#"I select "Large" from "Size""#, &["select|choose|pick the? option? Q option? from|in|for|as U"], |p| act(Action::Select(p.text()?, p.target()?))),
    rule(r#"I check "Gift wrap""#, &["check|tick|turn_on|switch_on T"], |p| act(Action::SetChecked(true, p.target()?))),
    rule(r#"I choose the "Express" radio"#, &["select|choose|pick T"], |p| choose(p.target()?)),
    rule(r#"I uncheck "Gift wrap""#, &["uncheck|untick|turn_off|switch_off T"], |p| act(Action::SetChecked(false, p.target()?))),
    rule(r#"I upload "file.png" to the "Photo" field"#, &["upload|attach the? file? Q to|into|in|as|with U"], |p| act(Action::Upload(p.text()?, p.target()?))),
    rule(r#"I drag "Task" to "Done""#, &["drag T to|onto|into|over T"], |p| act(Action::Drag(p.target()?, p.target()?))),
    rule(r#"I remember "Order number" as "order""#, &["remember|store|note the_value_of|the_text_of? U as Q"], |p| act(Action::Remember(p.target()?, p.text()?))),
    rule(r#"I wait until "Saved" is visible"#, &["wait until|for|on T is_visible|is_shown|appears|to_appear|to_be_visible", "wait for|until_i_see T"], |p| wait(p, true)),
    rule(r#"I wait until "Loading" is gone"#, &["wait until|for|on T is_gone|is_hidden|is_not_visible|disappears|to_disappear|to_be_gone"], |p| wait(p, false)),
    rule(r#"I wait until the "Pay" button is enabled"#, &["wait until|for T is|to_be enabled"], |p| act(Action::WaitUntil(Check::State { target: p.target()?, state: ElementState::Enabled }))),
    rule(r#"I run the script "x.js""#, &["run|execute the? script Q"], |p| act(Action::RunScript(p.text()?))),
    rule(r#"requests to "/api/x" answer 500"#, &["all? requests|calls to Q answer|return|respond|fail with? status? N"], |p| act(Action::Stub { address: p.text()?, status: p.text()?.parse().ok()? })),
    rule(r#"the URL contains "x""#, &["the? page? url|address contains|includes|should_contain Q"], |p| check(Check::Url { text: p.text()?, whole: false })),
    rule(r#"the URL is "/path""#, &["the? page? url|address is|equals|should_be Q"], |p| check(Check::Url { text: p.text()?, whole: true })),
    rule(r#"the title is "x""#, &["the? page? title is|equals|should_be Q"], |p| check(Check::Title { text: p.text()?, whole: true })),
    rule(r#"the title contains "x""#, &["the? page? title contains|includes|should_contain Q"], |p| check(Check::Title { text: p.text()?, whole: false })),
    rule(r#"the URL is not "/path""#, &["the? page? url|address C"], |p| compare(CheckSubject::Url, p)),
    rule(r#"the title does not contain "x""#, &["the? page? title C"], |p| compare(CheckSubject::Title, p)),
    rule(r#"a file "report.csv" is downloaded"#, &["a|the? file? named|called? Q is|was|should_be|has_been downloaded"], |p| check(Check::Download(p.text()?))),
    rule(r#"the "Price" column is sorted ascending"#, &["the? column? Q column? S is|should_be sorted in? ascending order?"], |p| sorted(p, true)),
    rule(r#"the "Price" column is sorted descending"#, &["the? column? Q column? S is|should_be sorted in? descending order?"], |p| sorted(p, false)),
    rule(r#"I see 3 "Remove" buttons"#, &["see|should_see|can_see exactly? N P", "there is|are|should_be exactly? N P"], |p| check(Check::Count { count: p.text()?, target: p.target()? })),
    rule(r#"I see at least 3 "Remove" buttons"#, &["see|should_see|can_see B P", "there is|are|should_be B P"], |p| compare(CheckSubject::Count(p.target()?), p)),
    rule(r#"I see "text""#, &["see|should_see|can_see T", "the? page shows|contains|should_show|should_contain T", "T is|should_be visible|shown|displayed"], |p| check(sees(p.target()?, true))),
    rule(r#"I do not see "text""#, &[
        "do_not|don't|should_not|shouldn't|cannot|can't|can_not|no_longer|should_no_longer see T",
        "the? page does_not|doesn't|should_not|shouldn't show|contain T",
        "T is_not|isn't|should_not_be|is_no_longer visible|shown|displayed",
        "T is|should_be gone|hidden",
    ], |p| check(sees(p.target()?, false))),
    rule(r#"the "Name" field has the value "x""#, &["U has|should_have the? value Q", "T is|should_be filled with Q", "the value of U is|should_be Q"], |p| check(Check::Value { target: p.target()?, value: p.text()? })),
    rule(r#"the "Name" field is empty"#, &["T is|should_be empty", "T does_not|doesn't contain any text"], |p| check(Check::Value { target: p.target()?, value: String::new() })),
    rule(r#"the "Total" shows "x""#, &["U shows|should_show|displays|reads|says|equals|is|should_be Q"], |p| shows(p, true)),
    rule(r#"the "Total" contains "x""#, &["U contains|should_contain|includes the_text? Q"], |p| shows(p, false)),
    rule(r#"the "Name" field does not have the value "x""#, &["U does_not|doesn't|should_not have the? value Q"], |p| value_is_not(p.target()?, p.text()?)),
    rule(r#"the "Name" field is not empty"#, &["T is_not|isn't|should_not_be empty"], |p| value_is_not(p.target()?, String::new())),
    rule(r#"the value of the "Code" field matches "^\d{6}$""#, &["the value of U C"], |p| compare(CheckSubject::Value(p.target()?), p)),
    rule(r#"the "Total" is at least 10"#, &["U C"], compare_shown),
    rule(r#"the "Save" button is enabled"#, &["T is|should_be enabled", "T is_not|should_not_be disabled"], |p| state(p, ElementState::Enabled)),
    rule(r#"the "Save" button is disabled"#, &["T is|should_be disabled", "T is_not|should_not_be enabled"], |p| state(p, ElementState::Disabled)),
    rule(r#"the "Gift wrap" checkbox is checked"#, &["T is|should_be checked|ticked|selected"], |p| state(p, ElementState::Checked)),
    rule(r#"the "Gift wrap" checkbox is unchecked"#, &["T is|should_be unchecked|unticked", "T is_not|isn't|should_not_be checked|ticked|selected"], |p| state(p, ElementState::Unchecked)),
    rule(r#"the "Details" button is expanded"#, &["T is|should_be expanded", "T is_not|isn't|should_not_be collapsed"], |p| state(p, ElementState::Expanded)),
    rule(r#"the "Details" button is collapsed"#, &["T is|should_be collapsed", "T is_not|isn't|should_not_be expanded"], |p| state(p, ElementState::Collapsed)),
    rule(r#"the "Name" field is focused"#, &["T is|should_be focused", "T has|should_have the? focus"], |p| state(p, ElementState::Focused)),
    rule(r#"the "Name" field is not focused"#, &["T is_not|isn't|should_not_be focused", "T does_not|doesn't|should_not have the? focus"], |p| state(p, ElementState::Unfocused)),
    rule(r#"the "Email" field is invalid"#, &["T is|should_be invalid", "T is_not|isn't|should_not_be valid"], |p| state(p, ElementState::Invalid)),
    rule(r#"the "Email" field is valid"#, &["T is|should_be valid", "T is_not|isn't|should_not_be invalid"], |p| state(p, ElementState::Valid)),
    rule(r#"the "Name" field is read-only"#, &["T is|should_be read-only|readonly|read_only"], |p| state(p, ElementState::ReadOnly)),
    rule(r#"the "Name" field is editable"#, &["T is|should_be editable", "T is_not|isn't|should_not_be read-only|readonly|read_only"], |p| state(p, ElementState::Editable)),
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
    check(match as_scopes(&target).filter(|_| !whole) {
        Some(scopes) => Check::Text { text, scopes, present: true },
        None => Check::Shows { target, text, whole },
    })
}

/// Returns a section or a row as scopes. A section may be no element at all, only what follows a heading, and a row may
/// be any repeated block.
fn as_scopes(target: &Target) -> Option<Vec<Scope>> {
    let kind = match target.kind? {
        ElementKind::Section => ScopeKind::Section,
        ElementKind::Row | ElementKind::Item => ScopeKind::Row,
        _ => return None,
    };
    let words = target.words().map(str::to_owned);
    let containing = matches!(target.name, TargetName::Containing(_));
    Some([&[Scope { kind, words, containing, ordinal: target.ordinal }], &target.scopes[..]].concat())
}

fn compare(subject: CheckSubject, parts: &mut Parts) -> Option<Sentence> {
    let (comparison, expected) = parts.comparison.take()?;
    let is_about_the_tab = subject.target().is_none();
    check(Check::Compare { subject, comparison, expected }).filter(|_| !(is_about_the_tab && comparison.is_bound()))
}

fn compare_shown(parts: &mut Parts) -> Option<Sentence> {
    let target = parts.target()?;
    match (as_scopes(&target), &parts.comparison) {
        (Some(scopes), Some((Comparison::Lacks, text))) => {
            check(Check::Text { text: text.clone(), scopes, present: false })
        }
        _ => compare(CheckSubject::Shown(target), parts),
    }
}

fn value_is_not(target: Target, expected: String) -> Option<Sentence> {
    check(Check::Compare { subject: CheckSubject::Value(target), comparison: Comparison::IsNot, expected })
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
    comparison: Option<(Comparison, String)>,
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
        "B" | "C" => (2..=tokens.len().min(7)).find_map(|split| {
            let comparison = comparison(part, &tokens[..split])?;
            Some(Parts { comparison: Some(comparison), ..fit(pattern, &tokens[split..])? })
        }),
        "Q" | "N" | "K" | "M" | "L" | "A" => {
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

/// Reads the tokens as the whole of a `B` or a `C`, with the text or the amount that it compares with.
fn comparison(slot: &str, tokens: &[SentenceToken]) -> Option<(Comparison, String)> {
    let among = |table: &[(&str, Comparison)], lead: &str| {
        table
            .iter()
            .find_map(|(pattern, comparison)| Some((*comparison, fit(&format!("{lead}{pattern}"), tokens)?.text()?)))
    };
    if slot == "B" { among(&BOUNDS, "") } else { among(&COMPARISONS, "").or_else(|| among(&BOUNDS, "is|should_be ")) }
}

fn slot(slot: &str, token: &SentenceToken) -> Option<String> {
    const NUMBERS: [&str; 11] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    match (slot, token) {
        ("Q" | "K", SentenceToken::Quoted(text)) => Some(text.clone()),
        ("M", SentenceToken::Word(word)) => ["get", "post", "put", "patch", "delete", "head", "options"]
            .contains(&word.as_str())
            .then(|| word.to_uppercase()),
        ("L", SentenceToken::Word(word)) => super::json::is_literal(word).then(|| word.clone()),
        ("A", SentenceToken::Word(number) | SentenceToken::Quoted(number))
            if number.parse().is_ok_and(f64::is_finite) =>
        {
            Some(number.clone())
        }
        ("A", _) => self::slot("N", token).filter(|_| token.word() != Some("no")),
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
            (first, _) if READERS_WORDS.contains(&first) => &tokens[1..],
            ("verify" | "check" | "ensure" | "expect" | "assert" | "confirm", "that") | ("make", "sure") => {
                &tokens[2..]
            }
            ("verify" | "ensure" | "assert" | "that", _) => &tokens[1..],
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
        Sentence::Check(Check::Compare { subject, comparison, expected }) => {
            flaw_in_comparison(subject, *comparison, expected)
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

fn flaw_in_comparison(
    subject: &CheckSubject,
    comparison: Comparison,
    expected: &str,
) -> Option<(&'static str, String)> {
    let is_count = matches!(subject, CheckSubject::Count(_));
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
        Comparison::Lacks if expected.trim().is_empty() => {
            Some(("the text to look for is empty", "put it between the quotes".to_owned()))
        }
        Comparison::AtLeast if is_count && expected.parse().is_ok_and(|least: f64| least <= 0.0) => {
            Some(("every page has at least none", "ask for at least 1".to_owned()))
        }
        _ => None,
    }
}

/// Words that no sentence starts with, each with the example that does what they usually mean.
const MEANINGS: [(&str, &str); 4] = [
    ("search", r#"I type "x" into the search field"#),
    ("add buy submit log sign expand collapse toggle sort remove delete", r#"I click the "Save" button"#),
    ("pause sleep", r#"I wait until "Saved" is visible"#),
    ("download downloaded", r#"a file "report.csv" is downloaded"#),
];

fn nearest(tokens: &[SentenceToken]) -> &'static str {
    let verb = tokens.iter().filter_map(SentenceToken::word).find(|word| *word != "the");
    if let Some((_, example)) = MEANINGS.iter().find(|(words, _)| words.split(' ').any(|word| Some(word) == verb)) {
        return example;
    }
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
            (r#"type "mug" in search box, hit Enter"#, r#"a step of its own: type "mug" in search box; hit Enter"#),
            (r#"the downloaded file contains "x""#, "is downloaded"),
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
