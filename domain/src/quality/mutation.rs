//! Wrong versions of what a check expects.

use crate::matching::near_misses::wrong_texts;
use reprise_language::sentence::{Check, Claim, ElementState, Relation};
use reprise_language::text::quoted;

/// Returns wrong versions of a check, each with a description of what it expects.
pub fn wrong_checks(check: &Check) -> Vec<(String, Check)> {
    let mut flipped = check.clone();
    let opposite = match &mut flipped {
        Check::Text { present: true, text, .. }
        | Check::Value { value: text, .. }
        | Check::Shows { text, .. }
        | Check::Url { text, .. }
        | Check::Title { text, .. }
        | Check::Count { count: text, .. }
        | Check::Download(text) => {
            return wrong_texts(text).into_iter().map(|wrong| (quoted(&wrong), expecting(check, wrong))).collect();
        }
        Check::Text { present, .. } | Check::Sees { present, .. } => {
            *present = !*present;
            "the opposite"
        }
        Check::Sorted { ascending, .. } => {
            *ascending = !*ascending;
            "the opposite order"
        }
        Check::State { state, .. } => {
            *state = match state {
                ElementState::Enabled => ElementState::Disabled,
                ElementState::Disabled => ElementState::Enabled,
                ElementState::Checked => ElementState::Unchecked,
                ElementState::Unchecked => ElementState::Checked,
            };
            "the opposite state"
        }
    };
    vec![(opposite.to_owned(), flipped)]
}

fn expecting(check: &Check, wrong: String) -> Check {
    let mut check = check.clone();
    check.expected().into_iter().for_each(|text| text.clone_from(&wrong));
    check
}

pub fn wrong_claims(claim: &Claim) -> Vec<(String, Claim)> {
    let relations: Vec<Relation> = match &claim.relation {
        Relation::Exists(exists) => vec![Relation::Exists(!exists)],
        Relation::IsNot(text) => vec![Relation::Is(text.clone())],
        Relation::Lacks(text) => vec![Relation::Contains(text.clone())],
        Relation::IsLiteral(text) if text.parse::<f64>().is_err() => {
            vec![Relation::IsLiteral((text != "true").to_string())]
        }
        Relation::IsLiteral(text) => wrong_texts(text).into_iter().map(Relation::IsLiteral).collect(),
        Relation::Is(text) => wrong_texts(text).into_iter().map(Relation::Is).collect(),
        Relation::Contains(text) => wrong_texts(text).into_iter().map(Relation::Contains).collect(),
        Relation::Items(text) => wrong_texts(text).into_iter().map(Relation::Items).collect(),
    };
    relations
        .into_iter()
        .map(|relation| (relation.to_string(), Claim { field: claim.field.clone(), relation }))
        .collect()
}
