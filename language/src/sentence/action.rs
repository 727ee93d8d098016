//! What a sentence can do to a page, and the one word by which each kind of sentence is stored.

use super::check::Check;
use super::claim::MailLink;
use super::target::{Side, Target};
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
    /// Adds text at the end of a field, or with no target at the caret.
    Insert(Insertion, Option<Target>),
    Select(String, Target),
    Deselect(String, Target),
    SetChecked(bool, Target),
    SetExpanded(bool, Target),
    Toggle(Target),
    Close(Target),
    /// Clicks a column's header: once, or until the column is in the given order.
    Sort {
        header: Target,
        ascending: Option<bool>,
    },
    /// Scrolls inside the target, or with no target the page.
    Scroll(Stretch, Option<Target>),
    Press(String, Option<Target>),
    Upload(String, Target),
    Drag(Target, Target),
    DragBeside(Target, Side, Target),
    /// Drags by so many pixels to the right and down.
    DragBy(Target, i32, i32),
    SetCookie {
        name: String,
        value: String,
    },
    SetOffline(bool),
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
    ClickWith(Modifier),
    /// Clicks so many pixels to the right of the element's top left corner, and so many below it.
    ClickAt(i32, i32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Insertion {
    Typed(String),
    /// With no text, what the test has copied is pasted.
    Pasted(Option<String>),
}

/// How far to scroll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stretch {
    PageDown,
    PageUp,
    Start,
    End,
}

worded! {
    /// A key that is held during a click.
    Modifier {
        #[default]
        Shift = "Shift",
        Control = "Control",
        Alt = "Alt",
        Meta = "Meta",
    }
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
        Cookie = "cookie",
        /// Goes offline or online.
        Network = "network",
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
            Self::Point(Gesture::Click | Gesture::ClickWith(_) | Gesture::ClickAt(..), _)
            | Self::SetExpanded(..)
            | Self::Toggle(_)
            | Self::Close(_)
            | Self::Sort { .. } => Verb::Click,
            Self::SetCookie { .. } => Verb::Cookie,
            Self::SetOffline(_) => Verb::Network,
            Self::Point(Gesture::DoubleClick, _) => Verb::DoubleClick,
            Self::Point(Gesture::RightClick, _) => Verb::RightClick,
            Self::Point(Gesture::Hover, _) => Verb::Hover,
            Self::Point(Gesture::Scroll, _) | Self::Scroll(..) => Verb::Scroll,
            Self::Type(..) | Self::Insert(..) => Verb::Type,
            Self::Select(..) | Self::Deselect(..) => Verb::Select,
            Self::SetChecked(true, _) => Verb::Check,
            Self::SetChecked(false, _) => Verb::Uncheck,
            Self::Press(..) => Verb::Press,
            Self::Upload(..) => Verb::Upload,
            Self::Drag(..) | Self::DragBeside(..) | Self::DragBy(..) => Verb::Drag,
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
            Self::Point(_, target)
            | Self::SetChecked(_, target)
            | Self::Remember(target, _)
            | Self::SetExpanded(_, target)
            | Self::Toggle(target)
            | Self::Close(target)
            | Self::Sort { header: target, .. }
            | Self::DragBy(target, ..) => target.texts().collect(),
            Self::Type(text, target)
            | Self::Select(text, target)
            | Self::Deselect(text, target)
            | Self::Upload(text, target) => target.texts().chain([text]).collect(),
            Self::Press(text, target)
            | Self::Insert(Insertion::Typed(text) | Insertion::Pasted(Some(text)), target) => {
                target.iter_mut().flat_map(Target::texts).chain([text]).collect()
            }
            Self::Scroll(_, target) | Self::Insert(Insertion::Pasted(None), target) => {
                target.iter_mut().flat_map(Target::texts).collect()
            }
            Self::SetCookie { name, value } => vec![name, value],
            Self::Drag(from, to) | Self::DragBeside(from, _, to) => from.texts().chain(to.texts()).collect(),
            Self::AnswerDialog { text, .. } => text.iter_mut().collect(),
            Self::OpenLink(link) => link.text().into_iter().collect(),
            Self::WaitUntil(check) => check.texts(),
            Self::Reload | Self::Back | Self::Forward | Self::SwitchTab | Self::CloseTab | Self::SetOffline(_) => {
                Vec::new()
            }
        }
    }
}
