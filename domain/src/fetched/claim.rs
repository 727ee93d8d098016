//! Judges a check on a reply, on rows or on an email. The value that it read is stored, so it can be judged again.

use crate::failure::{Failure, FailureKind};
use reprise_language::sentence::{Claim, FetchSource, Field, Relation};
use reprise_language::text::{self, count, quoted};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The value that was read from a field of a reply, of rows or of an email.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    Missing,
    Found(Value),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClaimEvidence {
    /// The claim, with its placeholders filled.
    pub claim: Claim,
    /// The value read from the same request or query, if the test also made that before its last action.
    pub before: Option<Reading>,
    /// The value that the check read, or `None` if it was too large to keep.
    pub after: Option<Reading>,
}

/// Checks that a claim holds for the value that was read.
pub fn judge_claim(claim: &Claim, reading: &Reading) -> Result<(), Failure> {
    let Claim { field, relation } = claim;
    let mismatch = |message: String, actual: String| {
        Err(Failure::new(FailureKind::Mismatch, message).comparing(relation.to_string(), actual))
    };
    let actual = match (reading, relation) {
        (Reading::Missing, Relation::Exists(false)) => return Ok(()),
        (Reading::Missing, _) => return mismatch(format!("{field} is missing"), "nothing".to_owned()),
        (Reading::Found(actual), _) => actual,
    };
    let holds = match (relation, actual) {
        (Relation::Exists(exists), _) => *exists,
        (Relation::IsLiteral(_), Value::String(_)) if matches!(field, Field::Json(_)) => false,
        (Relation::IsLiteral(literal), _) if literal == "null" => actual.is_null(),
        (Relation::Is(expected), Value::String(text)) if field.source() == FetchSource::Mail => {
            text::same(text, expected)
        }
        (Relation::Is(expected) | Relation::IsLiteral(expected), _) => equals(actual, expected),
        (Relation::Contains(part), Value::String(text)) => text::contains(text, part),
        (Relation::Contains(item), Value::Array(items)) => items.iter().any(|actual| equals(actual, item)),
        (Relation::Items(expected), Value::Array(items)) => expected.trim().parse() == Ok(items.len()),
        (Relation::Items(expected), Value::String(text)) => expected == "0" && text.is_empty(),
        (Relation::IsNot(other), Value::String(text)) => !text::same(text, other),
        (Relation::IsNot(other), _) => !(equals(actual, other) || (other == "null" && actual.is_null())),
        (Relation::Lacks(part), Value::String(text)) => !text::fold(text).contains(&text::fold(part)),
        (Relation::Lacks(part), Value::Array(_) | Value::Object(_)) => {
            !text::fold(&actual.to_string()).contains(&text::fold(part))
        }
        (Relation::Contains(_) | Relation::Lacks(_) | Relation::Items(_), _) => false,
    };
    let shown = match (relation, actual) {
        _ if holds => return Ok(()),
        (Relation::Items(_), Value::Array(items)) => format!("a list of {}", count(items.len(), "item")),
        (_, Value::String(text)) => quoted(text),
        (_, other) => text::shorten(&format!("{other:#}"), 160),
    };
    mismatch(format!("{field} is {shown}, not {relation}"), shown)
}

/// Returns whether a JSON value equals the expected text. Strings are compared exactly, and numbers by their value.
fn equals(actual: &Value, expected: &str) -> bool {
    let plain = |number: &str| match number.contains('.') && !number.contains(['e', 'E']) {
        true => number.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => number.to_owned(),
    };
    match actual {
        Value::String(text) => text == expected,
        Value::Number(number) => plain(&number.to_string()) == plain(expected.trim()),
        Value::Bool(flag) => expected.parse() == Ok(*flag),
        Value::Null => false,
        whole => serde_json::from_str::<Value>(expected).is_ok_and(|expected| expected == *whole),
    }
}
