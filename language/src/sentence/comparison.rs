//! Checks that read one thing from the page and compare it, such as `the "Total" is at least 10`.

use super::target::Target;
use serde::{Deserialize, Serialize};

/// What a comparison reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckSubject {
    Url,
    Title,
    /// A field's value.
    Value(Target),
    /// What an element shows, or the value beside a label.
    Shown(Target),
    /// How many elements the target names.
    Count(Target),
}

/// How what was read must relate to what is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    Is,
    IsNot,
    Contains,
    Lacks,
    Matches,
    DoesNotMatch,
    AtLeast,
    LessThan,
    AtMost,
    MoreThan,
}

impl CheckSubject {
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Url | Self::Title => None,
            Self::Value(target) | Self::Shown(target) | Self::Count(target) => Some(target),
        }
    }

    pub(super) fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Url | Self::Title => Vec::new(),
            Self::Value(target) | Self::Shown(target) | Self::Count(target) => target.texts().collect(),
        }
    }
}

impl Comparison {
    pub fn opposite(self) -> Self {
        match self {
            Self::Is => Self::IsNot,
            Self::IsNot => Self::Is,
            Self::Contains => Self::Lacks,
            Self::Lacks => Self::Contains,
            Self::Matches => Self::DoesNotMatch,
            Self::DoesNotMatch => Self::Matches,
            Self::AtLeast => Self::LessThan,
            Self::LessThan => Self::AtLeast,
            Self::AtMost => Self::MoreThan,
            Self::MoreThan => Self::AtMost,
        }
    }

    /// Whether it holds for nearly anything, including a page that has not shown its answer yet.
    pub fn is_denial(self) -> bool {
        matches!(self, Self::IsNot | Self::Lacks | Self::DoesNotMatch)
    }

    pub fn is_upper_bound(self) -> bool {
        matches!(self, Self::AtMost | Self::LessThan)
    }

    pub fn is_bound(self) -> bool {
        self.is_upper_bound() || self.opposite().is_upper_bound()
    }

    /// The words that follow "should" in a message, as in `should be at least`.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Is => "be",
            Self::IsNot => "not be",
            Self::Contains => "contain",
            Self::Lacks => "not contain",
            Self::Matches => "match",
            Self::DoesNotMatch => "not match",
            Self::AtLeast => "be at least",
            Self::LessThan => "be less than",
            Self::AtMost => "be at most",
            Self::MoreThan => "be more than",
        }
    }
}
