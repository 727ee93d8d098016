//! The patterns in which the grammar is written, and how a sentence is fitted to one.

use super::target::{Scope, Side, Target, TargetName, parse_scopes};
use super::tokens::SentenceToken;
use super::{Comparison, Sentence, keys};
use crate::problem::Mistake;

/// One kind of sentence: the patterns that match it, an example, and the function that builds its meaning.
///
/// In a pattern, `a|b` are alternatives, `_` joins words and a trailing `?` makes a part optional.
/// `Q` is quoted text, `N` a number, `K` a key, `S` any scopes and `P` a target in the plural.
/// `T` is a target; `U` is one that may also be bare words (`the total`).
/// `B` is a bound such as `at least 3`, and `C` a comparison such as `is not "x"` or `is at least 3`.
/// `E` is `is "x"` or `contains "x"`, or any `C`. `O` is a list of quoted texts, `I` a whole number and `D` a side.
/// `M` is an HTTP method, `L` a number, `true`, `false` or `null`, and `F` a field of a reply, of rows or of an email.
pub(super) struct GrammarRule {
    pub patterns: &'static [&'static str],
    pub example: &'static str,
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

/// What may stand for `E` in a pattern, as may any `C`.
const AFFIRMATIONS: [(&str, Comparison); 2] = [
    ("is|equals|shows|says|should_be Q", Comparison::Is),
    ("contains|includes|should_contain the_text? Q", Comparison::Contains),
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

/// The values that a pattern's slots matched. They are stored last first, so popping yields them in sentence order.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) field: Option<super::Field>,
    /// The reason why a sentence that matches the pattern is still invalid, such as malformed JSON in its quotes.
    pub(super) flaw: Option<String>,
    texts: Vec<String>,
    targets: Vec<Target>,
    pub(super) scopes: Vec<Scope>,
    pub(super) comparison: Option<(Comparison, String)>,
    pub(super) list: Vec<String>,
    pub(super) side: Option<Side>,
}

impl Parts {
    pub(super) fn accept<T>(&mut self, read: Result<T, Mistake>) -> Option<T> {
        read.map_err(|why| self.flaw = Some(why.to_string())).ok()
    }

    pub(super) fn text(&mut self) -> Option<String> {
        self.texts.pop()
    }

    pub(super) fn integer(&mut self) -> Option<i32> {
        self.text()?.parse().ok()
    }

    pub(super) fn target(&mut self) -> Option<Target> {
        self.targets.pop()
    }
}

pub(super) fn apply(rule: &GrammarRule, tokens: &[SentenceToken]) -> Option<Result<Sentence, Mistake>> {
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
        "D" => (1..=tokens.len().min(4)).find_map(|split| {
            Some(Parts { side: Some(Side::read(&tokens[..split])?), ..fit(pattern, &tokens[split..])? })
        }),
        "O" => (1..=tokens.len())
            .find_map(|split| Some(Parts { list: list(&tokens[..split])?, ..fit(pattern, &tokens[split..])? })),
        "B" | "C" | "E" => (2..=tokens.len().min(7)).find_map(|split| {
            let comparison = comparison(part, &tokens[..split])?;
            Some(Parts { comparison: Some(comparison), ..fit(pattern, &tokens[split..])? })
        }),
        "Q" | "N" | "K" | "M" | "L" | "A" | "I" => {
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

/// Reads the tokens as the whole of a `B`, a `C` or an `E`, with the text or the amount that it compares with.
fn comparison(slot: &str, tokens: &[SentenceToken]) -> Option<(Comparison, String)> {
    let among = |table: &[(&str, Comparison)], lead: &str| {
        table
            .iter()
            .find_map(|(pattern, comparison)| Some((*comparison, fit(&format!("{lead}{pattern}"), tokens)?.text()?)))
    };
    match slot {
        "B" => among(&BOUNDS, ""),
        "C" => among(&COMPARISONS, "").or_else(|| among(&BOUNDS, "is|should_be ")),
        _ => among(&AFFIRMATIONS, "").or_else(|| comparison("C", tokens)),
    }
}

/// Reads quoted texts such as `"a", "b" and "c"`.
fn list(tokens: &[SentenceToken]) -> Option<Vec<String>> {
    tokens.last().filter(|last| last.word().is_none())?;
    tokens.iter().filter(|token| token.word() != Some("and")).map(|token| slot("Q", token)).collect()
}

fn slot(slot: &str, token: &SentenceToken) -> Option<String> {
    const NUMBERS: [&str; 11] = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    match (slot, token) {
        ("Q" | "K", SentenceToken::Quoted(text)) => Some(text.clone()),
        ("M", SentenceToken::Word(word)) => ["get", "post", "put", "patch", "delete", "head", "options"]
            .contains(&word.as_str())
            .then(|| word.to_uppercase()),
        ("I", SentenceToken::Word(word)) => {
            word.trim_end_matches("px").parse::<i16>().ok().map(|number| number.to_string())
        }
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
