//! What to ask a page. A query only narrows: the page may answer with more than the words name, never less.

use super::{Element, Family};
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{
    Check, CheckSubject, ElementKind, ElementState, Scope, ScopeKind, Target, TargetName,
};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Query {
    pub look: Look,
    pub words: String,
    /// Wrong versions of the words, so that it can be told later whether they would have passed too.
    pub near_misses: Vec<String>,
    pub css: Option<String>,
    /// The roles to look for. An empty list means any role.
    #[ts(type = "string[]")]
    pub roles: Vec<AriaRole>,
    #[ts(type = "[kind: string, words: string][]")]
    pub scopes: Vec<(ScopeKind, String)>,
    /// Whether to match the words against attributes too.
    pub hints: bool,
    /// Whether to include file inputs that are hidden.
    pub files: bool,
    pub signals: bool,
    pub surroundings: bool,
    /// Whether to give each element and area its place in the order of drawing.
    pub ordered: bool,
    /// Whether the step names an element or a row by its position, which is counted among what is drawn.
    pub positional: bool,
    /// Whether to report if the page has more than it has drawn, and where each element lies in the page.
    pub whole_page: bool,
}

/// The kind of content that a query asks the page for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    /// Asks for only the address and the title.
    #[default]
    Page,
    Text,
    Elements,
    /// Asks for elements and labelled values.
    Values,
    Columns,
    /// Asks for every control and heading.
    Inventory,
}

/// What a sentence's verb needs its target to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Any,
    Editable,
    List,
    Checkable,
    File,
    Field,
    Control,
    Labelled,
}

const FIELDS: &[AriaRole] = &[
    AriaRole::TextBox,
    AriaRole::SearchBox,
    AriaRole::SpinButton,
    AriaRole::ComboBox,
    AriaRole::ListBox,
    AriaRole::Slider,
    AriaRole::File,
    AriaRole::Checkbox,
    AriaRole::Radio,
    AriaRole::Switch,
];

impl Query {
    pub fn for_target(target: &Target, want: Want) -> Self {
        let within = Self::within(&target.scopes);
        Self {
            look: if want == Want::Labelled { Look::Values } else { Look::Elements },
            words: target.words().unwrap_or_default().to_owned(),
            css: if let TargetName::Css(selector) = &target.name { Some(selector.clone()) } else { None },
            roles: target.kind.map(roles).unwrap_or_default().to_vec(),
            hints: matches!(target.name, TargetName::Unquoted(_)),
            files: want == Want::File,
            ordered: within.ordered || target.ordinal.is_some(),
            positional: within.positional || target.ordinal.is_some(),
            ..within
        }
    }

    pub fn for_check(check: &Check) -> Self {
        match (check, check.target()) {
            (Check::Text { text, scopes, present }, _) => {
                let near_misses = if *present { super::near_misses::wrong_texts(text) } else { Vec::new() };
                let css = (!present && super::loose::looks_like_a_selector(text)).then(|| text.clone());
                Self { look: Look::Text, words: text.clone(), near_misses, css, ..Self::within(scopes) }
            }
            (Check::Sorted { column, scopes, .. }, _) => {
                Self { look: Look::Columns, words: column.clone(), ..Self::within(scopes) }
            }
            (Check::Sees { present: false, .. }, Some(target)) if target.kind == Some(ElementKind::Button) => Self {
                roles: [roles(ElementKind::Button), roles(ElementKind::Link)].concat(),
                ..Self::for_target(target, Want::Any)
            },
            (_, Some(target)) => Self::for_target(target, Want::of(check)),
            (_, None) => Self::default(),
        }
    }

    pub fn inventory(scopes: &[Scope]) -> Self {
        Self { look: Look::Inventory, signals: true, files: true, ..Self::within(scopes) }
    }

    pub fn within(scopes: &[Scope]) -> Self {
        let ordered = scopes.iter().any(|scope| scope.ordinal.is_some());
        let is_in_a_list = |scope: &&Scope| matches!(scope.kind, ScopeKind::Row | ScopeKind::NextTo);
        let positional = scopes.iter().filter(is_in_a_list).any(|scope| scope.ordinal.is_some());
        let scopes = scopes.iter().map(|scope| (scope.kind, scope.words.clone().unwrap_or_default())).collect();
        Self { scopes, ordered, positional, ..Self::default() }
    }
}

impl Want {
    pub fn of(check: &Check) -> Self {
        match check {
            Check::Value { .. }
            | Check::Compare { subject: CheckSubject::Value(_), .. }
            | Check::State { state: ElementState::ReadOnly | ElementState::Editable, .. } => Self::Field,
            Check::Shows { .. } | Check::Compare { subject: CheckSubject::Shown(_), .. } => Self::Labelled,
            Check::State { state: ElementState::Checked | ElementState::Unchecked, .. } => Self::Checkable,
            Check::State { .. } => Self::Control,
            _ => Self::Any,
        }
    }

    /// Ranks how well an element suits the verb, where 0 is best. Returns `None` if it does not suit the verb at all.
    pub fn fit(self, element: &Element) -> Option<u8> {
        let role = &element.role;
        let family = element.family();
        let pressable = match family {
            Family::Plain => 2,
            _ => u8::from(*role == AriaRole::Clickable),
        };
        match self {
            Self::Any => Some(pressable),
            Self::Editable => element.editable.then_some(0),
            Self::List if matches!(role, AriaRole::ComboBox | AriaRole::ListBox | AriaRole::RadioGroup) => Some(0),
            Self::List => (matches!(role, AriaRole::Button | AriaRole::Clickable | AriaRole::Group)
                || element.editable)
                .then_some(1),
            Self::Checkable => element.checked.map(|_| u8::from(family != Family::Toggled)),
            Self::File => Some(if *role == AriaRole::File { 0 } else { 1 + pressable }),
            Self::Field => (!element.values.is_empty()).then_some(0),
            Self::Control => (family != Family::Plain || *role == AriaRole::Group).then_some(pressable),
            Self::Labelled => Some(0),
        }
    }
}

/// Returns the roles that a kind stands for, the plainest meaning first. An empty list means any role.
pub(super) fn roles(kind: ElementKind) -> &'static [AriaRole] {
    use AriaRole::*;
    match kind {
        ElementKind::Button => &[Button, Clickable, File],
        ElementKind::Link => &[Link],
        ElementKind::Field => FIELDS,
        ElementKind::Checkbox => &[Checkbox, Switch, MenuItemCheckbox],
        ElementKind::Switch => &[Switch, Checkbox, Button],
        ElementKind::Radio => &[Radio, MenuItemRadio],
        ElementKind::Tab => &[Tab],
        ElementKind::MenuItem => &[MenuItem, MenuItemCheckbox, MenuItemRadio],
        ElementKind::Option => &[Option, Radio, MenuItemRadio],
        ElementKind::Heading => &[Heading, ColumnHeader],
        ElementKind::Image => &[Image],
        ElementKind::Icon => &[Button, Link, Clickable, Image],
        ElementKind::Dropdown => &[ComboBox, ListBox, Button],
        ElementKind::List => &[ListBox, ComboBox, List],
        ElementKind::Slider => &[Slider],
        ElementKind::Row => &[Row, ListItem],
        ElementKind::Item => &[ListItem, Article, TreeItem, MenuItem, Option],
        ElementKind::Cell => &[Cell, GridCell, RowHeader],
        ElementKind::ColumnHeader => &[ColumnHeader],
        ElementKind::Dialog => &[Dialog],
        ElementKind::Menu => &[Menu, MenuBar, Navigation, ComboBox, Button],
        ElementKind::Table => &[Table, Grid],
        ElementKind::Form => &[Form],
        ElementKind::Section => &[Region, Group, TabPanel, Form, Heading],
        ElementKind::Alert => &[Alert, Status],
        ElementKind::Tooltip => &[Tooltip],
        ElementKind::Text | ElementKind::Element => &[],
    }
}
