//! What a step's sentence means. Its strings are templates until an attempt fills them.

mod action;
mod action_grammar;
mod check;
mod check_grammar;
mod claim;
mod comparison;
mod direct;
mod direct_grammar;
mod flaws;
mod grammar;
mod hints;
pub mod json;
pub mod keys;
mod pattern;
mod reword;
pub mod sql;
mod summary;
mod target;
mod tokens;

pub use action::{Action, Gesture, Insertion, Modifier, Stretch, Verb};
pub use check::{Check, ElementState};
pub use claim::{Claim, FetchSource, Field, MailLink, Relation};
pub use comparison::{CheckSubject, Comparison, Group, Offer, SentBody, Term};
pub use direct::{Body, Direct, Sending};
pub use grammar::{SentenceError, joined_actions, parse, parse_for_page, says_key, says_still};
pub use reword::{retarget, reword};
pub use summary::{CheckSummary, Strictness};
pub use target::{ElementKind, Ordinal, Scope, ScopeKind, Side, Target, TargetName};
pub use tokens::{has_open_quote, quote, quoted_parts};

use serde::{Deserialize, Serialize};
use std::convert::Infallible;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sentence {
    Act(Action),
    Check(Check),
    Direct(Direct),
    /// A sentence outside the grammar, for a model to work out. `help` is shown if no model is available.
    Free {
        help: String,
    },
}

impl Sentence {
    pub fn verb(&self) -> Verb {
        match self {
            Self::Act(action) => action.verb(),
            Self::Check(_) => Verb::Verify,
            Self::Direct(direct) => direct.verb(),
            Self::Free { .. } => Verb::Model,
        }
    }

    pub fn is_check(&self) -> bool {
        matches!(self, Self::Check(_) | Self::Direct(Direct::Claim(_)))
    }

    pub fn direct(&self) -> Option<&Direct> {
        if let Self::Direct(direct) = self { Some(direct) } else { None }
    }

    /// Returns the source that an earlier step must have fetched for this sentence to read.
    pub fn reads(&self) -> Option<FetchSource> {
        match self {
            Self::Act(Action::OpenLink(_)) => Some(FetchSource::Mail),
            other => other.direct()?.field().map(|field| field.source()),
        }
    }

    /// Returns all the strings of the sentence, including those of a request's headers and body.
    pub fn strings(&self) -> Vec<String> {
        self.clone().texts().into_iter().map(std::mem::take).collect()
    }

    /// Returns the project file that the sentence uploads or runs.
    pub fn asset(&self) -> Option<&str> {
        match self {
            Self::Act(Action::Upload(file, _) | Action::RunScript(file)) => Some(file),
            _ => None,
        }
    }

    pub fn map_text(&self, mut change: impl FnMut(&str) -> String) -> Self {
        let Ok(changed) = self.try_map_text::<Infallible>(|text| Ok(change(text)));
        changed
    }

    /// Returns a copy of the sentence in which `change` has been applied to each string.
    pub fn try_map_text<E>(&self, mut change: impl FnMut(&str) -> Result<String, E>) -> Result<Self, E> {
        let mut changed = self.clone();
        for text in changed.texts() {
            *text = change(text)?;
        }
        Ok(changed)
    }

    fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Act(action) => action.texts(),
            Self::Check(check) => check.texts(),
            Self::Direct(direct) => direct.texts(),
            Self::Free { .. } => Vec::new(),
        }
    }
}
