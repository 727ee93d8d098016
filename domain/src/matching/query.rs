//! What to ask a page. A query only narrows: the page may answer with more than the words name, never less.

use super::facts::Fact;
use super::loose::looks_like_code;
use super::{Element, Family};
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{
    Check, CheckSubject, Comparison, ElementKind, ElementState, Group, Scope, ScopeKind, Target, TargetName, Term,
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
    /// Whether the words look like code, and so may be a `name`, an `id`, a test id or a selector.
    pub markup: bool,
    /// Whether the step wants a list or a field, so that what is only drawn as one counts too.
    pub fields: bool,
    /// Whether to give each element's edges.
    pub placed: bool,
    /// Whether to include the elements that are not drawn.
    pub hidden: bool,
    pub attribute: Option<String>,
    /// The handle of the list whose options are asked for.
    pub list: Option<u64>,
    /// Queries for the other things that a check reads at the same moment.
    pub others: Vec<Query>,
    #[serde(skip)]
    pub fact: Option<Fact>,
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
    /// Asks for the options that one list is showing.
    Options,
}

/// What a sentence's verb needs its target to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Any,
    Editable,
    List,
    Checkable,
    Expandable,
    /// Either checkable or expandable.
    Toggled,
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
            // An icon may be known by another word, so the page cannot narrow by the step's own.
            words: target.words().filter(|_| !super::icons::may_be_meant(target)).unwrap_or_default().to_owned(),
            css: match &target.name {
                TargetName::Css(selector) => Some(selector.clone()),
                TargetName::TestId(id) => Some(selector_of_test_id(id)),
                _ => None,
            },
            roles: target.kind.map(roles).unwrap_or_default().to_vec(),
            hints: matches!(target.name, TargetName::Unquoted(_)) || target.kind == Some(ElementKind::Icon),
            markup: matches!(&target.name, TargetName::Whole(words) if looks_like_code(words)),
            fields: matches!(want, Want::List | Want::Editable | Want::Field | Want::Labelled),
            files: want == Want::File,
            ordered: within.ordered || target.ordinal.is_some(),
            positional: within.positional || target.ordinal.is_some(),
            ..within
        }
    }

    pub fn for_check(check: &Check) -> Self {
        let others = operands(check).iter().map(|operand| Self { placed: true, ..Self::for_check(operand) }).collect();
        let attribute = match check {
            Check::Compare { subject: CheckSubject::Attribute(_, name), .. } => Some(name.clone()),
            _ => None,
        };
        let placed = matches!(check.claim(), Check::Placed { .. });
        Self { others, attribute, placed, fact: Fact::read_by(check), ..Self::for_subject(check.claim()) }
    }

    fn for_subject(check: &Check) -> Self {
        match (check, check.target()) {
            (Check::Text { text, scopes, present }, _) => {
                let near_misses = if *present { super::near_misses::wrong_texts(text) } else { Vec::new() };
                let css = (!present && super::loose::looks_like_a_selector(text)).then(|| text.clone());
                Self { look: Look::Text, words: text.clone(), near_misses, css, ..Self::within(scopes) }
            }
            (
                Check::Sorted { column, scopes, .. }
                | Check::Every { group: Group::Cells { column, scopes }, .. }
                | Check::Numbers { left: Term::Sum { column, scopes }, .. },
                _,
            ) => Self { look: Look::Columns, words: column.clone(), ..Self::within(scopes) },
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
        let for_page = |scope: &Scope| match (scope.kind, scope.words.as_deref().unwrap_or_default()) {
            (ScopeKind::TestId, id) => (ScopeKind::Element, selector_of_test_id(id)),
            (kind, words) => (kind, words.to_owned()),
        };
        let scopes = scopes.iter().map(for_page).collect();
        Self { scopes, ordered, positional, ..Self::default() }
    }
}

/// Returns a check that each of the other things which `check` reads is there. They are the query's `others`.
pub fn operands(check: &Check) -> Vec<Check> {
    let exists = |term: &Term| match term.clone() {
        Term::Number(_) => None,
        Term::Shown(target) => Some(Check::Compare {
            subject: CheckSubject::Shown(target),
            comparison: Comparison::Exists,
            expected: String::new(),
        }),
        Term::Sum { column, scopes } => Some(Check::Every {
            group: Group::Cells { column, scopes },
            comparison: Comparison::Exists,
            expected: String::new(),
        }),
    };
    match check.claim() {
        Check::Numbers { right, .. } => right.iter().filter_map(exists).collect(),
        Check::Placed { other, .. } => vec![Check::Sees { target: other.clone(), present: true }],
        _ => Vec::new(),
    }
}

fn selector_of_test_id(id: &str) -> String {
    let escaped: String = id.chars().map(|c| format!("\\{:x} ", u32::from(c))).collect();
    ["testid", "test-id", "test", "cy", "qa"].map(|name| format!("[data-{name}=\"{escaped}\"]")).join(",")
}

impl Want {
    pub fn of(check: &Check) -> Self {
        match check.claim() {
            Check::Offers { .. } => Self::List,
            Check::Numbers { .. } => Self::Labelled,
            Check::Compare { subject: CheckSubject::Complaint(_), .. } => Self::Control,
            Check::State { state: ElementState::Expanded | ElementState::Collapsed, .. } => Self::Expandable,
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
            Self::Editable if element.editable => Some(0),
            Self::Editable => (*role == AriaRole::Slider || element.is_closed_list()).then_some(1),
            Self::Expandable if element.expanded.is_some() && family == Family::Toggled => Some(2),
            Self::Expandable if element.expanded.is_some() => Some(pressable),
            Self::Expandable if family == Family::Plain => (*role == AriaRole::Heading).then_some(4),
            Self::Expandable => Some(3),
            Self::Toggled => Self::Checkable.fit(element).or(element.expanded.map(|_| pressable)),
            Self::List if matches!(role, AriaRole::ComboBox | AriaRole::ListBox | AriaRole::RadioGroup) => Some(0),
            Self::List => (matches!(role, AriaRole::Button | AriaRole::Clickable | AriaRole::Group)
                || element.editable
                || element.lookalike)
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
        ElementKind::Field | ElementKind::Editor => FIELDS,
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
        ElementKind::Node => &[TreeItem],
        ElementKind::Chip => &[Chip],
        ElementKind::Toolbar => &[Toolbar],
        ElementKind::Sidebar => &[Complementary],
        ElementKind::Text | ElementKind::Element => &[],
    }
}
