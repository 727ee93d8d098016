//! Wrong versions of what a check expects.

use crate::matching::near_misses::wrong_texts;
use reprise_language::sentence::{Check, Claim, Relation};
use reprise_language::text::quoted;

/// Returns wrong versions of a check, each with a description of what it expects.
pub fn wrong_checks(check: &Check) -> Vec<(String, Check)> {
    if let Some((name, opposite)) = check.opposite() {
        return vec![(name.to_owned(), opposite)];
    }
    let right = check.clone().expected().cloned().unwrap_or_default();
    wrong_texts(&right).into_iter().map(|wrong| (quoted(&wrong), expecting(check, wrong))).collect()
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
