//! What to suggest for a sentence that is not in the grammar.

use super::grammar::{TABLES, without_lead};
use super::pattern::GrammarRule;
use super::tokens::{self, SentenceToken};
use crate::text;

/// Patterns for what people write for other tools, each with the way to say it here. The first that is found wins.
#[rustfmt::skip]
const MEANINGS: [(&str, &str); 14] = [
    (r"\busing ai\b", r#"I click the basket icon"#),
    (r"^(search|find|look for|filter)\b", r#"I type "x" into the search field"#),
    (r"^(log|sign) ?(out|off)\b", r#"I click "Sign out""#),
    (r"^(am |should be )?(log|sign)(ged|ed)? ?in\b", r#"`role: clerk` at the top of the test, or I click the "Sign in" button"#),
    (r"^(should be|am) on\b", r#"the URL contains "/orders""#),
    (r"^(go|navigate|open|visit|browse)\b", r#"I open "/path""#),
    (r"^wait\b.*\d", r#"I wait until "Saved" is visible, with `timeout: 3s` on the step"#),
    (r"^(pause|sleep|wait)\b", r#"I wait until "Saved" is visible"#),
    (r"^(add|buy|put|save|create)\b", r#"I click "Add" in the row "Blue mug""#),
    (r"^(remove|delete)\b", r#"I click "Remove" in the row "Blue mug""#),
    (r"^download\b", r#"I click "Download", and then: a file "report.csv" is downloaded"#),
    (r"^(cl[ick]{2,4}|tap)\b", r#"I click the "Save" button"#),
    (r"^there (is|are)\b.*\b(top|bottom|left|right|corner)\b", "I see the basket icon in the header"),
    (r"^there (is|are)\b", r#"I see the "Save" button"#),
];

pub(super) fn nearest(tokens: &[SentenceToken]) -> &'static str {
    let shape = |tokens: &[SentenceToken]| {
        tokens.iter().map(|token| token.word().unwrap_or("\"\"")).collect::<Vec<_>>().join(" ")
    };
    let first = |shape: &str| shape.split(' ').next().unwrap_or_default().to_owned();
    let written = text::shorten(&shape(tokens), 200);
    let is_meant = |pattern: &str| regex::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&written));
    if let Some((_, example)) = MEANINGS.iter().find(|(pattern, _)| is_meant(pattern)) {
        return example;
    }
    let likeness = |rule: &GrammarRule| {
        let example = shape(without_lead(&tokens::split(rule.example).unwrap_or_default()));
        let verbs =
            rule.patterns.iter().flat_map(|pattern| first(pattern).split('|').map(str::to_owned).collect::<Vec<_>>());
        let verb =
            verbs.map(|verb| strsim::normalized_damerau_levenshtein(&verb, &first(&written))).fold(0.0, f64::max);
        strsim::sorensen_dice(&example, &written) + if verb > 0.6 { verb } else { 0.0 }
    };
    TABLES
        .into_iter()
        .rev()
        .flat_map(|table| table.iter())
        .rev()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .map_or("", |rule| rule.example)
}
