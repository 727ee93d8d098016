//! What a sentence can do to a page, and the one word by which each kind of sentence is stored.

use super::check::Check;
use super::claim::MailLink;
use super::target::Target;
use crate::worded;
use serde::{Deserialize, Serialize};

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

worded! {
    /// What a sentence does, in one word. Recordings and traces store these words, so a released one never changes.
    Verb {
        /// Opens an address, or a link from an email.
        Open = "open",
        Reload = "reload",
        Back = "back",
        Forward = "forward",
        Click = "click",
        DoubleClick = "double_click",
        RightClick = "right_click",
        Hover = "hover",
        Scroll = "scroll",
        Type = "type",
        Select = "select",
        Check = "check",
        Uncheck = "uncheck",
        Press = "press",
        Upload = "upload",
        Drag = "drag",
        /// Accepts or dismisses a dialog.
        Dialog = "dialog",
        /// Switches to a tab, or closes one.
        Tab = "tab",
        Remember = "remember",
        Wait = "wait",
        Script = "script",
        Stub = "stub",
        /// The verb of every check. It is not called `Check`, because that is the verb that ticks a checkbox.
        Verify = "verify",
        /// A sentence outside the grammar, which a model works out.
        #[default]
        Model = "model",
        /// Sends an HTTP request.
        Send = "send",
        /// Runs an SQL statement.
        Query = "query",
        /// Waits for an email.
        Mail = "mail",
    }
}

impl Action {
    pub fn verb(&self) -> Verb {
        match self {
            Self::Open(_) | Self::OpenLink(_) => Verb::Open,
            Self::Reload => Verb::Reload,
            Self::Back => Verb::Back,
            Self::Forward => Verb::Forward,
            Self::Point(Gesture::Click, _) => Verb::Click,
            Self::Point(Gesture::DoubleClick, _) => Verb::DoubleClick,
            Self::Point(Gesture::RightClick, _) => Verb::RightClick,
            Self::Point(Gesture::Hover, _) => Verb::Hover,
            Self::Point(Gesture::Scroll, _) => Verb::Scroll,
            Self::Type(..) => Verb::Type,
            Self::Select(..) => Verb::Select,
            Self::SetChecked(true, _) => Verb::Check,
            Self::SetChecked(false, _) => Verb::Uncheck,
            Self::Press(..) => Verb::Press,
            Self::Upload(..) => Verb::Upload,
            Self::Drag(..) => Verb::Drag,
            Self::AnswerDialog { .. } => Verb::Dialog,
            Self::SwitchTab | Self::CloseTab => Verb::Tab,
            Self::Remember(..) => Verb::Remember,
            Self::WaitUntil(_) => Verb::Wait,
            Self::RunScript(_) => Verb::Script,
            Self::Stub { .. } => Verb::Stub,
        }
    }

    /// The strings in which placeholders are filled.
    pub(super) fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Open(text) | Self::RunScript(text) | Self::Stub { address: text, .. } => vec![text],
            Self::Point(_, target) | Self::SetChecked(_, target) | Self::Remember(target, _) => {
                target.texts().collect()
            }
            Self::Type(text, target) | Self::Select(text, target) | Self::Upload(text, target) => {
                target.texts().chain([text]).collect()
            }
            Self::Press(key, target) => target.iter_mut().flat_map(Target::texts).chain([key]).collect(),
            Self::Drag(from, to) => from.texts().chain(to.texts()).collect(),
            Self::AnswerDialog { text, .. } => text.iter_mut().collect(),
            Self::OpenLink(link) => link.text().into_iter().collect(),
            Self::WaitUntil(check) => check.texts(),
            Self::Reload | Self::Back | Self::Forward | Self::SwitchTab | Self::CloseTab => Vec::new(),
        }
    }
}
