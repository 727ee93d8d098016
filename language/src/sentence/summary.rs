//! A check in the terms by which the check history compares two versions of it.

use super::{Check, CheckSubject, Comparison, Group, Offer, SentBody, Target, TargetName, Term};
use crate::text::fold;
use serde::{Deserialize, Serialize};

/// How much a check pins down, in order from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strictness {
    /// The check is a free-form sentence, and its `expected` is the plan that a model made for it.
    #[default]
    Model,
    Absent,
    Exists,
    Contains,
    Equals,
}

/// A check in the terms by which two versions of it are compared. Check histories store these, so their words are fixed.
pub struct CheckSummary {
    /// What the check looks at, without its scopes.
    pub subject: String,
    pub expected: String,
    pub strictness: Strictness,
}

impl CheckSummary {
    pub const URL: &str = "the URL";
    pub const TITLE: &str = "the title";

    /// Reads a bound from `expected`. Returns whether it is an upper one, and a number that is larger the more it allows.
    pub fn bound_in(expected: &str) -> Option<(bool, f64)> {
        let bounds = [Comparison::AtLeast, Comparison::MoreThan, Comparison::AtMost, Comparison::LessThan];
        bounds.into_iter().find_map(|bound| {
            let limit: f64 = expected.strip_prefix(bound.phrase())?.trim().parse().ok()?;
            let allowance = if bound.is_upper_bound() { limit } else { -limit };
            let includes_limit = matches!(bound, Comparison::AtLeast | Comparison::AtMost);
            Some((bound.is_upper_bound(), if includes_limit { allowance.next_up() } else { allowance }))
        })
    }
}

impl Check {
    pub fn summary(&self) -> CheckSummary {
        let unscoped = |target: &Target| fold(&Target { scopes: Vec::new(), ..target.clone() }.to_string());
        let exact = |whole: bool| if whole { Strictness::Equals } else { Strictness::Contains };
        let unless_absent = |present: bool, strictness| if present { strictness } else { Strictness::Absent };
        let (subject, expected, strictness) = match self {
            Self::Text { text, present, .. } => {
                ("the page's text".to_owned(), text.clone(), unless_absent(*present, Strictness::Contains))
            }
            Self::Sees { target, present } => {
                let kind = Target { kind: target.kind, ..Target::default() };
                let strictness = exact(!matches!(target.name, TargetName::Containing(_)));
                (kind.to_string(), target.words().unwrap_or_default().to_owned(), unless_absent(*present, strictness))
            }
            Self::Count { target, count } => {
                (format!("the number of {}", unscoped(target)), count.clone(), Strictness::Equals)
            }
            Self::Value { target, value } => (unscoped(target), value.clone(), Strictness::Equals),
            Self::Shows { target, text, whole } => (unscoped(target), text.clone(), exact(*whole)),
            Self::State { target, state } => {
                (format!("the state of {}", unscoped(target)), format!("{state:?}"), Strictness::Equals)
            }
            Self::Url { text, whole } => (CheckSummary::URL.to_owned(), text.clone(), exact(*whole)),
            Self::Title { text, whole } => (CheckSummary::TITLE.to_owned(), text.clone(), exact(*whole)),
            Self::Compare { subject, comparison, expected } => {
                let subject = match subject {
                    CheckSubject::Url | CheckSubject::Title => subject.to_string(),
                    CheckSubject::Value(target) | CheckSubject::Shown(target) => unscoped(target),
                    CheckSubject::Count(target) => format!("the number of {}", unscoped(target)),
                    other => fold(&other.to_string()),
                };
                let (expected, strictness) = compared(*comparison, expected);
                (subject, expected, strictness)
            }
            Self::Every { group, comparison, expected } => {
                let (expected, strictness) = compared(*comparison, expected);
                let subject = match group {
                    Group::Elements(target) => format!("every one of {}", unscoped(target)),
                    cells => fold(&cells.to_string()),
                };
                (subject, expected, strictness)
            }
            Self::Numbers { left, comparison, right } => {
                let (expected, strictness) =
                    compared(*comparison, &Vec::from_iter(right.iter().map(Term::to_string)).join(" + "));
                let subject = if let Term::Shown(target) = left { unscoped(target) } else { fold(&left.to_string()) };
                (subject, expected, strictness)
            }
            Self::Offers { target, offer, options } => {
                let strictness = unless_absent(*offer != Offer::Excludes, exact(*offer == Offer::Exactly));
                (format!("the options of {}", unscoped(target)), options.join(", "), strictness)
            }
            Self::Placed { target, side, other } => {
                (format!("the place of {}", unscoped(target)), format!("{} {other}", side.phrase()), Strictness::Equals)
            }
            Self::Request { method, address, body } => {
                let (expected, strictness) = match body {
                    None => (String::new(), Strictness::Exists),
                    Some(SentBody::Containing(text)) => (text.clone(), Strictness::Contains),
                    Some(SentBody::Json(fields)) => (fields.inside(), Strictness::Contains),
                };
                (format!("a {} request to {address}", method.as_deref().unwrap_or("")), expected, strictness)
            }
            Self::ConsoleError => ("the console".to_owned(), "an error".to_owned(), Strictness::Exists),
            Self::Not(claim) => return CheckSummary { strictness: Strictness::Absent, ..claim.summary() },
            Self::Download(name) => ("the download".to_owned(), name.clone(), Strictness::Equals),
            Self::Sorted { column, ascending, .. } => {
                (format!("the order of {}", fold(column)), ascending.to_string(), Strictness::Equals)
            }
        };
        CheckSummary { subject, expected, strictness }
    }
}

/// Returns what a comparison expects, such as `be at least 3`, and how much that pins down.
fn compared(comparison: Comparison, expected: &str) -> (String, Strictness) {
    let phrase = format!("{} {expected}", comparison.phrase());
    match comparison {
        Comparison::Is => (expected.to_owned(), Strictness::Equals),
        Comparison::Contains => (expected.to_owned(), Strictness::Contains),
        Comparison::IsNot | Comparison::Lacks => (expected.to_owned(), Strictness::Absent),
        Comparison::DoesNotMatch | Comparison::Absent => (phrase, Strictness::Absent),
        _ => (phrase, Strictness::Exists),
    }
}
