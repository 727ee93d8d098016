//! What a step's sentence means. Its strings are templates until an attempt fills them.

mod claim;
mod direct;
mod direct_grammar;
mod grammar;
pub mod json;
pub mod keys;
mod reword;
pub mod sql;
mod target;
mod tokens;
mod verb;

pub use claim::{Claim, FetchSource, Field, MailLink, Relation};
pub use direct::{Body, Direct, Sending};
pub use grammar::{SentenceError, parse, parse_for_page, says_key, says_still};
pub use reword::reword;
pub use target::{ElementKind, Ordinal, Scope, ScopeKind, Target, TargetName};
pub use tokens::{has_open_quote, quote, quoted_parts};
pub use verb::Verb;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Open(String),
    /// Opens a link in the email that the test last waited for.
    OpenLink(MailLink),
    Reload,
    Back,
    Forward,
    Point(Gesture, Target),
    Type(String, Target),
    Select(String, Target),
    SetChecked(bool, Target),
    Press(String, Option<Target>),
    Upload(String, Target),
    Drag(Target, Target),
    AnswerDialog {
        accept: bool,
        text: Option<String>,
    },
    SwitchTab,
    CloseTab,
    Remember(Target, String),
    /// Waits until the check holds, but does not count as a check of the test.
    WaitUntil(Check),
    RunScript(String),
    Stub {
        address: String,
        status: u16,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Scroll,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Text { text: String, scopes: Vec<Scope>, present: bool },
    Sees { target: Target, present: bool },
    Count { target: Target, count: String },
    Value { target: Target, value: String },
    Shows { target: Target, text: String, whole: bool },
    State { target: Target, state: ElementState },
    Url { text: String, whole: bool },
    Title { text: String, whole: bool },
    Download(String),
    Sorted { column: String, scopes: Vec<Scope>, ascending: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ElementState {
    Enabled,
    Disabled,
    Checked,
    Unchecked,
}

impl Sentence {
    pub fn verb(&self) -> Verb {
        let action = match self {
            Self::Act(action) => action,
            Self::Check(_) => return Verb::Verify,
            Self::Direct(direct) => return direct.verb(),
            Self::Free { .. } => return Verb::Model,
        };
        match action {
            Action::Open(_) | Action::OpenLink(_) => Verb::Open,
            Action::Reload => Verb::Reload,
            Action::Back => Verb::Back,
            Action::Forward => Verb::Forward,
            Action::Point(Gesture::Click, _) => Verb::Click,
            Action::Point(Gesture::DoubleClick, _) => Verb::DoubleClick,
            Action::Point(Gesture::RightClick, _) => Verb::RightClick,
            Action::Point(Gesture::Hover, _) => Verb::Hover,
            Action::Point(Gesture::Scroll, _) => Verb::Scroll,
            Action::Type(..) => Verb::Type,
            Action::Select(..) => Verb::Select,
            Action::SetChecked(true, _) => Verb::Check,
            Action::SetChecked(false, _) => Verb::Uncheck,
            Action::Press(..) => Verb::Press,
            Action::Upload(..) => Verb::Upload,
            Action::Drag(..) => Verb::Drag,
            Action::AnswerDialog { .. } => Verb::Dialog,
            Action::SwitchTab | Action::CloseTab => Verb::Tab,
            Action::Remember(..) => Verb::Remember,
            Action::WaitUntil(_) => Verb::Wait,
            Action::RunScript(_) => Verb::Script,
            Action::Stub { .. } => Verb::Stub,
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
        let action = match self {
            Self::Check(check) | Self::Act(Action::WaitUntil(check)) => return check.texts(),
            Self::Act(action) => action,
            Self::Direct(direct) => return direct.texts(),
            Self::Free { .. } => return Vec::new(),
        };
        match action {
            Action::Open(text) | Action::RunScript(text) | Action::Stub { address: text, .. } => vec![text],
            Action::Point(_, target) | Action::SetChecked(_, target) | Action::Remember(target, _) => {
                target.texts().collect()
            }
            Action::Type(text, target) | Action::Select(text, target) | Action::Upload(text, target) => {
                target.texts().chain([text]).collect()
            }
            Action::Press(key, target) => target.iter_mut().flat_map(Target::texts).chain([key]).collect(),
            Action::Drag(from, to) => from.texts().chain(to.texts()).collect(),
            Action::AnswerDialog { text, .. } => text.iter_mut().collect(),
            Action::OpenLink(link) => link.text().into_iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Check {
    /// Whether the check holds by something being absent, which an unfinished page would also satisfy.
    pub fn is_negative(&self) -> bool {
        match self {
            Self::Text { present, .. } | Self::Sees { present, .. } => !present,
            Self::Count { count, .. } => count.trim() == "0",
            _ => false,
        }
    }

    /// Whether a page that lacks some of its content, or has yet to get it, could satisfy the check.
    pub fn needs_the_whole_page(&self) -> bool {
        match self {
            Self::Count { .. } | Self::Sorted { .. } => true,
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
            _ => None,
        }
    }

    fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text { text, scopes, .. } | Self::Sorted { column: text, scopes, .. } => {
                scopes.iter_mut().filter_map(|scope| scope.words.as_mut()).chain([text]).collect()
            }
            Self::Sees { target, .. } | Self::State { target, .. } => target.texts().collect(),
            Self::Count { target, count: text }
            | Self::Value { target, value: text }
            | Self::Shows { target, text, .. } => target.texts().chain([text]).collect(),
            Self::Url { text, .. } | Self::Title { text, .. } | Self::Download(text) => vec![text],
        }
    }
}
