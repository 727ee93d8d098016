//! A check on the page, and all that can be told of one without a page. `reprise_domain::matching::judge` judges it.

use super::comparison::{CheckSubject, Comparison, Group, Offer, SentBody, Term, column_texts};
use super::target::{Scope, Side, Target};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Text {
        text: String,
        scopes: Vec<Scope>,
        present: bool,
    },
    Sees {
        target: Target,
        present: bool,
    },
    Count {
        target: Target,
        count: String,
    },
    Value {
        target: Target,
        value: String,
    },
    Shows {
        target: Target,
        text: String,
        whole: bool,
    },
    State {
        target: Target,
        state: ElementState,
    },
    Url {
        text: String,
        whole: bool,
    },
    Title {
        text: String,
        whole: bool,
    },
    Download(String),
    Sorted {
        column: String,
        scopes: Vec<Scope>,
        ascending: bool,
    },
    /// Any comparison that is not one of the checks above.
    Compare {
        subject: CheckSubject,
        comparison: Comparison,
        expected: String,
    },
    Every {
        group: Group,
        comparison: Comparison,
        expected: String,
    },
    /// Compares a number with the sum of others.
    Numbers {
        left: Term,
        comparison: Comparison,
        right: Vec<Term>,
    },
    Offers {
        target: Target,
        offer: Offer,
        options: Vec<String>,
    },
    Placed {
        target: Target,
        side: Side,
        other: Target,
    },
    /// The page has sent such a request.
    Request {
        method: Option<String>,
        address: String,
        body: Option<SentBody>,
    },
    ConsoleError,
    /// The negative of a check that has none of its own. It holds only if that check can be judged, and is false.
    Not(Box<Check>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ElementState {
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Expanded,
    Collapsed,
    Focused,
    Unfocused,
    Invalid,
    Valid,
    ReadOnly,
    Editable,
}

impl ElementState {
    pub fn word(self) -> &'static str {
        match self {
            Self::Enabled => "enabled",
            Self::Disabled => "disabled",
            Self::Checked => "checked",
            Self::Unchecked => "unchecked",
            Self::Expanded => "expanded",
            Self::Collapsed => "collapsed",
            Self::Focused => "focused",
            Self::Unfocused => "not focused",
            Self::Invalid => "invalid",
            Self::Valid => "valid",
            Self::ReadOnly => "read-only",
            Self::Editable => "editable",
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Enabled => Self::Disabled,
            Self::Disabled => Self::Enabled,
            Self::Checked => Self::Unchecked,
            Self::Unchecked => Self::Checked,
            Self::Expanded => Self::Collapsed,
            Self::Collapsed => Self::Expanded,
            Self::Focused => Self::Unfocused,
            Self::Unfocused => Self::Focused,
            Self::Invalid => Self::Valid,
            Self::Valid => Self::Invalid,
            Self::ReadOnly => Self::Editable,
            Self::Editable => Self::ReadOnly,
        }
    }
}

impl Check {
    /// Whether the check holds by something being absent, which an unfinished page would also satisfy.
    pub fn is_negative(&self) -> bool {
        match self {
            Self::Text { present, .. } | Self::Sees { present, .. } => !present,
            Self::Count { count, .. } => count.trim() == "0",
            Self::Compare { comparison, .. } => {
                comparison.is_denial() || (self.is_count() && comparison.is_upper_bound())
            }
            Self::Every { comparison, .. } | Self::Numbers { comparison, .. } => comparison.is_denial(),
            Self::Offers { offer, .. } => *offer == Offer::Excludes,
            Self::Not(_) => true,
            Self::Value { .. }
            | Self::Shows { .. }
            | Self::State { .. }
            | Self::Url { .. }
            | Self::Title { .. }
            | Self::Download(_)
            | Self::Sorted { .. }
            | Self::Placed { .. }
            | Self::Request { .. }
            | Self::ConsoleError => false,
        }
    }

    /// Whether a page that lacks some of its content, or has yet to get it, could satisfy the check.
    pub fn needs_the_whole_page(&self) -> bool {
        match self {
            // A field is valid until the page has finished finding fault with it, and a bound may hold of a placeholder.
            Self::Count { .. } | Self::Sorted { .. } | Self::State { state: ElementState::Valid, .. } => true,
            Self::Compare { comparison, .. } if comparison.is_bound() => true,
            Self::Every { .. } | Self::Offers { offer: Offer::Exactly, .. } => true,
            Self::Numbers { comparison, right, .. }
                if comparison.is_bound() || !matches!(right[..], [Term::Number(_)]) =>
            {
                true
            }
            Self::Numbers { left: Term::Sum { .. }, .. } => true,
            Self::Value { value: text, .. } | Self::Shows { text, .. } => text.trim().is_empty(),
            _ => self.is_negative(),
        }
    }

    /// Returns the text or the number that the check expects.
    pub fn expected(&mut self) -> Option<&mut String> {
        match self {
            Self::Text { text, .. }
            | Self::Value { value: text, .. }
            | Self::Shows { text, .. }
            | Self::Url { text, .. }
            | Self::Title { text, .. }
            | Self::Count { count: text, .. }
            | Self::Compare { expected: text, .. }
            | Self::Every { expected: text, .. }
            | Self::Request { body: Some(SentBody::Containing(text)), .. }
            | Self::Download(text) => Some(text),
            Self::Offers { options, .. } => options.first_mut(),
            Self::Numbers { right, .. } => match &mut right[..] {
                [Term::Number(number)] => Some(number),
                _ => None,
            },
            Self::Sees { .. }
            | Self::State { .. }
            | Self::Sorted { .. }
            | Self::Placed { .. }
            | Self::Request { .. }
            | Self::ConsoleError
            | Self::Not(_) => None,
        }
    }

    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Sees { target, .. }
            | Self::Count { target, .. }
            | Self::Value { target, .. }
            | Self::Shows { target, .. }
            | Self::State { target, .. }
            | Self::Offers { target, .. }
            | Self::Placed { target, .. }
            | Self::Every { group: Group::Elements(target), .. }
            | Self::Numbers { left: Term::Shown(target), .. } => Some(target),
            Self::Compare { subject, .. } => subject.target(),
            Self::Not(claim) => claim.target(),
            _ => None,
        }
    }

    pub(super) fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::Sees { target, .. }
            | Self::Count { target, .. }
            | Self::Value { target, .. }
            | Self::Shows { target, .. }
            | Self::State { target, .. }
            | Self::Offers { target, .. }
            | Self::Placed { target, .. }
            | Self::Every { group: Group::Elements(target), .. }
            | Self::Numbers { left: Term::Shown(target), .. } => Some(target),
            Self::Compare { subject, .. } => subject.target_mut(),
            Self::Not(claim) => claim.target_mut(),
            _ => None,
        }
    }

    /// Returns the check that this one denies, or else this one.
    pub fn claim(&self) -> &Self {
        if let Self::Not(claim) = self { claim } else { self }
    }

    pub(super) fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text { text, scopes, .. } | Self::Sorted { column: text, scopes, .. } => column_texts(text, scopes),
            Self::Sees { target, .. } | Self::State { target, .. } => target.texts().collect(),
            Self::Count { target, count: text }
            | Self::Value { target, value: text }
            | Self::Shows { target, text, .. } => target.texts().chain([text]).collect(),
            Self::Url { text, .. } | Self::Title { text, .. } | Self::Download(text) => vec![text],
            Self::Compare { subject, expected, .. } => subject.texts().into_iter().chain([expected]).collect(),
            Self::Every { group: Group::Elements(target), expected, .. } => target.texts().chain([expected]).collect(),
            Self::Every { group: Group::Cells { column, scopes }, expected, .. } => {
                column_texts(column, scopes).into_iter().chain([expected]).collect()
            }
            Self::Numbers { left, right, .. } => [left].into_iter().chain(right).flat_map(Term::texts).collect(),
            Self::Offers { target, options, .. } => target.texts().chain(options).collect(),
            Self::Placed { target, other, .. } => target.texts().chain(other.texts()).collect(),
            Self::Request { address, body: None, .. } => vec![address],
            Self::Request { address, body: Some(SentBody::Containing(text)), .. } => vec![address, text],
            Self::Request { address, body: Some(SentBody::Json(fields)), .. } => {
                [address].into_iter().chain(&mut fields.values).collect()
            }
            Self::ConsoleError => Vec::new(),
            Self::Not(claim) => claim.texts(),
        }
    }

    pub fn is_count(&self) -> bool {
        matches!(self, Self::Count { .. } | Self::Compare { subject: CheckSubject::Count(_), .. })
    }

    /// Whether it reads one element, the address or the title, so that the undrawn rows of a list have no bearing on it.
    pub fn reads_one_thing(&self) -> bool {
        match self.claim() {
            Self::Text { .. } | Self::Sees { .. } | Self::Sorted { .. } | Self::Every { .. } => false,
            Self::Numbers { left, right, .. } => {
                !right.iter().chain([left]).any(|term| matches!(term, Term::Sum { .. }))
            }
            other => !other.is_count(),
        }
    }

    pub fn scopes(&self) -> &[Scope] {
        match self {
            Self::Text { scopes, .. }
            | Self::Sorted { scopes, .. }
            | Self::Every { group: Group::Cells { scopes, .. }, .. }
            | Self::Numbers { left: Term::Sum { scopes, .. }, .. } => scopes,
            Self::Not(claim) => claim.scopes(),
            other => other.target().map_or(&[], |target| &target.scopes),
        }
    }

    /// Returns the check that says the opposite, and a name for that, if a wrong text cannot make this one wrong.
    pub fn opposite(&self) -> Option<(&'static str, Self)> {
        let mut opposite = self.clone();
        let name = match &mut opposite {
            Self::Text { present: true, .. }
            | Self::Value { .. }
            | Self::Shows { .. }
            | Self::Url { .. }
            | Self::Title { .. }
            | Self::Count { .. }
            | Self::Compare { comparison: Comparison::Is | Comparison::Contains, .. }
            | Self::Every { comparison: Comparison::Is | Comparison::Contains, .. }
            | Self::Offers { offer: Offer::Includes | Offer::Exactly, .. }
            | Self::Request { body: Some(SentBody::Containing(_)), .. }
            | Self::Download(_) => return None,
            Self::Numbers { comparison: Comparison::Is, right, .. } if matches!(right[..], [Term::Number(_)]) => {
                return None;
            }
            Self::Not(claim) => return Some(("the opposite", (**claim).clone())),
            Self::Placed { .. } | Self::Request { .. } | Self::ConsoleError => {
                return Some(("the opposite", Self::Not(Box::new(self.clone()))));
            }
            Self::Offers { offer, .. } => {
                *offer = Offer::Includes;
                "the opposite"
            }
            Self::Text { present, .. } | Self::Sees { present, .. } => {
                *present = !*present;
                "the opposite"
            }
            Self::Sorted { ascending, .. } => {
                *ascending = !*ascending;
                "the opposite order"
            }
            Self::Compare { comparison, .. } | Self::Every { comparison, .. } | Self::Numbers { comparison, .. } => {
                *comparison = comparison.opposite();
                "the opposite"
            }
            Self::State { state, .. } => {
                *state = state.opposite();
                "the opposite state"
            }
        };
        Some((name, opposite))
    }

    /// For a check that expects a word of the grammar and no text, returns the name that it is about and that word.
    pub fn expected_word(&self) -> Option<(&str, &'static str)> {
        match self {
            Self::State { target, state } => Some((target.words()?, state.word())),
            Self::Sorted { column, ascending, .. } => {
                Some((column, if *ascending { "ascending" } else { "descending" }))
            }
            _ => None,
        }
    }
}
