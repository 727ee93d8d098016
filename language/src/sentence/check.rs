//! A check on the page, and all that can be told of one without a page. `reprise_domain::matching::judge` judges it.

use super::comparison::{CheckSubject, Comparison};
use super::target::{Scope, Target, TargetName};
use crate::text::fold;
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
    /// A denial, a pattern or a bound. A plain `is` or `contains` is one of the checks above.
    Compare {
        subject: CheckSubject,
        comparison: Comparison,
        expected: String,
    },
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
            Self::Value { .. }
            | Self::Shows { .. }
            | Self::State { .. }
            | Self::Url { .. }
            | Self::Title { .. }
            | Self::Download(_)
            | Self::Sorted { .. } => false,
        }
    }

    /// Whether a page that lacks some of its content, or has yet to get it, could satisfy the check.
    pub fn needs_the_whole_page(&self) -> bool {
        match self {
            // A field is valid until the page has finished finding fault with it, and a bound may hold of a placeholder.
            Self::Count { .. } | Self::Sorted { .. } | Self::State { state: ElementState::Valid, .. } => true,
            Self::Compare { comparison, .. } if comparison.is_bound() => true,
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
            | Self::Download(text) => Some(text),
            Self::Sees { .. } | Self::State { .. } | Self::Sorted { .. } => None,
        }
    }

    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Sees { target, .. }
            | Self::Count { target, .. }
            | Self::Value { target, .. }
            | Self::Shows { target, .. }
            | Self::State { target, .. } => Some(target),
            Self::Compare { subject, .. } => subject.target(),
            _ => None,
        }
    }

    pub(super) fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text { text, scopes, .. } | Self::Sorted { column: text, scopes, .. } => {
                scopes.iter_mut().filter_map(|scope| scope.words.as_mut()).chain([text]).collect()
            }
            Self::Sees { target, .. } | Self::State { target, .. } => target.texts().collect(),
            Self::Count { target, count: text }
            | Self::Value { target, value: text }
            | Self::Shows { target, text, .. } => target.texts().chain([text]).collect(),
            Self::Url { text, .. } | Self::Title { text, .. } | Self::Download(text) => vec![text],
            Self::Compare { subject, expected, .. } => subject.texts().into_iter().chain([expected]).collect(),
        }
    }

    pub fn is_count(&self) -> bool {
        matches!(self, Self::Count { .. } | Self::Compare { subject: CheckSubject::Count(_), .. })
    }

    /// Whether it reads one element, the address or the title, so that the undrawn rows of a list have no bearing on it.
    pub fn reads_one_thing(&self) -> bool {
        !self.is_count()
            && matches!(self, Self::Value { .. } | Self::Shows { .. } | Self::State { .. } | Self::Compare { .. })
    }

    pub fn scopes(&self) -> &[Scope] {
        match self {
            Self::Text { scopes, .. } | Self::Sorted { scopes, .. } => scopes,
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
            | Self::Download(_) => return None,
            Self::Text { present, .. } | Self::Sees { present, .. } => {
                *present = !*present;
                "the opposite"
            }
            Self::Sorted { ascending, .. } => {
                *ascending = !*ascending;
                "the opposite order"
            }
            Self::Compare { comparison, .. } => {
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
                    CheckSubject::Url => CheckSummary::URL.to_owned(),
                    CheckSubject::Title => CheckSummary::TITLE.to_owned(),
                    CheckSubject::Value(target) | CheckSubject::Shown(target) => unscoped(target),
                    CheckSubject::Count(target) => format!("the number of {}", unscoped(target)),
                };
                match comparison {
                    Comparison::IsNot | Comparison::Lacks => (subject, expected.clone(), Strictness::Absent),
                    other => (
                        subject,
                        format!("{} {expected}", other.phrase()),
                        unless_absent(!other.is_denial(), Strictness::Exists),
                    ),
                }
            }
            Self::Download(name) => ("the download".to_owned(), name.clone(), Strictness::Equals),
            Self::Sorted { column, ascending, .. } => {
                (format!("the order of {}", fold(column)), ascending.to_string(), Strictness::Equals)
            }
        };
        CheckSummary { subject, expected, strictness }
    }
}
