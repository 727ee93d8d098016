//! The queries that Reprise sends to a page, the observations that the page returns, and the rules that judge them.
//!
//! `engine/page/src/protocol.ts` is generated from these types.

mod comparing;
pub mod concealment;
pub mod facts;
mod groups;
mod icons;
pub mod judge;
pub mod locate;
pub mod loose;
pub mod near_misses;
mod offers;
mod order;
mod placing;
pub mod pointing;
mod query;
mod scope;
mod sighting;
mod sorting;
pub mod typed;
pub mod wording;

pub use concealment::Concealment;
pub use order::Order;
pub use query::{Look, Query, Want, operands};

use reprise_language::roles::AriaRole;
use reprise_language::text;
use serde::{Deserialize, Serialize};
use std::fmt;
use ts_rs::TS;

/// What a page and its frames showed at one moment, narrowed by a [`Query`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Observation {
    pub url: String,
    pub title: String,
    pub language: String,
    /// The status with which the top document was served.
    pub http_status: Option<u16>,
    /// Whether nothing at all is visible.
    pub blank: bool,
    /// Whether part of the page could not be read, in which case the absence of something proves nothing.
    pub partial: bool,
    pub invalid_selector: bool,
    pub passages: Vec<Passage>,
    /// Some of the lines that contain the query's near misses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub near_misses: Vec<Passage>,
    pub elements: Vec<Element>,
    pub areas: Vec<Area>,
    pub columns: Vec<Column>,
    /// The names of files whose download has finished and that no check has counted yet.
    pub downloads: Vec<String>,
    /// The origin of the document. `frame_origins` has the origin of each frame that was read, with its position.
    pub origin: String,
    pub frame_origins: Vec<(Position, String)>,
    /// What the page showed at other scroll positions of its virtual lists.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scrolled: Vec<Observation>,
    /// The answers to the query's `others`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Observation>,
    /// What the browser knows of the query's [`facts::Fact`], such as a cookie's value. The page does not give these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub facts: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub requests: Vec<facts::SentRequest>,
}

/// A place in document order: the index of each enclosing frame in its page, and then the node's own.
pub type Position = Vec<u32>;

/// One or more lines of visible text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Passage {
    pub frame: Position,
    /// Each text node's index and text. A line break stands between blocks, and a tab between boxes on one line.
    pub pieces: Vec<(u32, String)>,
    /// The index and text of each element in the passage whose whole text is close to what was looked for.
    pub wholes: Vec<(u32, String)>,
    /// The pieces that a closer check has found not to be visible, each with the reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub concealed: Vec<(u32, Concealment)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields, rename = "Described")]
pub struct Element {
    /// The handle by which the page script acts on the element.
    pub node: u64,
    pub at: Position,
    /// The index of the element's last descendant.
    pub end: u32,
    #[ts(type = "string")]
    pub role: AriaRole,
    pub tag: String,
    pub input_type: String,
    pub href: String,
    pub names: Vec<Label>,
    pub text: String,
    /// The ways to state a field's value. There may be several, as a chosen option has both a label and a value.
    pub values: Vec<String>,
    /// A list's options. They are given in an inventory for a native list, and for a check on them.
    pub options: Vec<String>,
    /// Whether the browser has refused to submit the form because this field is invalid.
    pub invalid: bool,
    pub editable: bool,
    /// Whether the element is a rich-text or code editor.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub editor: bool,
    pub disabled: bool,
    pub checked: Option<bool>,
    /// Whether what it opens is open. It is `None` for an element that opens nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    /// Whether the field's value is accepted. It is `None` for a fault that nobody has been shown yet, as in a required
    /// field that is still untouched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub valid: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub focused: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub read_only: bool,
    /// Whether the element is behind a modal dialog.
    pub blocked: bool,
    /// Whether the element shows a picture or a symbol and no words.
    pub icon: bool,
    /// Whether the element is a password field, or has had a secret typed into it.
    pub secret: bool,
    /// Words from the element's attributes that say what it is for.
    pub hints: String,
    /// Words from the name of the element's picture.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub picture: String,
    pub signals: Option<Signals>,
    /// Whether text has been typed to search the field's list, with nothing chosen yet. That text is not in `values`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unchosen: bool,
    /// Whether the field's content was typed, and no option has been clicked since.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub holds_typed_text: bool,
    /// Whether the list takes several choices, because it says so or shows them as chips.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub multiple: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    /// The coordinates that the element would have with everything scrolled to its start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spot: Option<(i64, i64)>,
    /// For each container of the element, from the nearest outwards, the texts that no nearer container has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub surroundings: Vec<Vec<String>>,
    /// The reason why the element cannot be seen, if a closer check has found one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concealment: Option<Concealment>,
    /// Whether the element lacks every role that the query asks for, but looks and acts as if it had one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lookalike: bool,
    /// Whether the element is one field in several parts, as a code with a box for each digit is.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub segmented: bool,
    /// Whether the element is not drawn. Only a query for hidden elements gives such a one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The element's left, top, right and bottom in its frame's window.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<[i32; 4]>,
    /// The value of the attribute that the query names, if the element has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    /// The values of the fields in a row, an item or a cell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<String>,
    /// What the browser and the page say is wrong with an invalid field.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub complaints: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Label {
    pub source: NameSource,
    pub text: String,
}

/// The places that an element's name can come from, in order from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NameSource {
    Text,
    Label,
    Aria,
    Placeholder,
    Title,
    Alt,
    /// Text that stands beside the element without being tied to it.
    Near,
    /// One whole piece of a control's text, or the choice that a list shows.
    Part,
    /// A `name`, an `id`, a test id or a selector.
    Markup,
}

/// The properties that may identify an element once its name has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Signals {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// A link's destination, with `*` for each id that it shares with the page's own address. For a tab, it is the
    /// panel.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub link: String,
    /// The path of the element's page, with `*` for each id.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub page: String,
    /// Whether the element is in one of several records of a table or a list, rather than in a menu.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub listed: bool,
    /// The element's `name` attribute, with the `value` of a box or a button.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub classes: String,
    /// Words that describe the element's icon.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub icon: String,
    /// For a form's first submit button, where the form is sent.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub submits: String,
    /// The visible text before the element. `after` is the text after it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub before: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub after: String,
    /// The first text of the row that the element is in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub row: String,
    /// The name of the section that the element is in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub section: String,
    /// The landmark that the element is in, such as `banner` or `dialog`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub landmark: String,
    /// The element's left, top, width and height on the page, separated by spaces.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub place: String,
}

/// A container that may be the one that a scope names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Area {
    /// The index of the query's scope that this area may match.
    pub scope: usize,
    pub frame: Position,
    pub names: Vec<String>,
    /// Whether the area is a fallback, used only if no other area has the name.
    pub weak: bool,
    /// For a scope such as `next to`, the roles of the element that has the words and of those just around it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(type = "string[]")]
    pub roles: Vec<AriaRole>,
    /// The nodes that the area covers: one range, or for `next to` one for each container around the words, from the
    /// smallest outwards.
    pub rings: Vec<Ring>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
}

/// A range of nodes in document order, from `start` to `end` inclusive.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Ring {
    pub start: u32,
    pub end: u32,
    /// The ranges inside the ring that belong to something else, such as the other rows of a list.
    pub holes: Vec<(u32, u32)>,
    /// For a scope such as `below "Mug"`, how far the nodes are from those words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<u32>,
    /// For such a scope, whether the nodes belong to another row or heading than the words do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foreign: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Column {
    pub at: Position,
    pub names: Vec<String>,
    /// The text of each cell, from top to bottom.
    pub cells: Vec<String>,
    /// Where each cell would start with everything scrolled to its top.
    #[serde(default)]
    pub tops: Vec<i64>,
}

impl Observation {
    /// Returns the lines of the page's text.
    pub fn lines(&self) -> Vec<String> {
        let texts = self
            .passages
            .iter()
            .map(|passage| passage.pieces.iter().map(|(_, text)| text.as_str()).collect::<String>());
        texts
            .flat_map(|text| {
                text.lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty())
                    .map(|line| line.replace('\t', " "))
                    .collect::<Vec<_>>()
            })
            .collect()
    }

    /// Returns the page as it stood, and then as it was at each other scroll position.
    pub fn views(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.scrolled)
    }

    /// Removes the elements and passages of the frames whose origins are not allowed.
    pub fn keep_origins(&mut self, is_allowed: impl Fn(&str) -> bool) {
        let foreign: Vec<&Position> =
            self.frame_origins.iter().filter(|(_, origin)| !is_allowed(origin)).map(|(frame, _)| frame).collect();
        self.elements.retain(|element| !foreign.iter().any(|frame| element.frame().starts_with(frame)));
        self.passages.retain(|passage| !foreign.iter().any(|frame| passage.frame.starts_with(frame)));
    }

    /// Merges in the observation of the frame at position `frame`.
    pub fn absorb(&mut self, frame: &[u32], mut inner: Self) {
        let passages = inner.passages.iter_mut().chain(&mut inner.near_misses).map(|passage| &mut passage.frame);
        let positions = passages
            .chain(inner.elements.iter_mut().map(|element| &mut element.at))
            .chain(inner.areas.iter_mut().map(|area| &mut area.frame))
            .chain(inner.columns.iter_mut().map(|column| &mut column.at));
        positions.for_each(|position| *position = [frame, position].concat());
        for (own, inner) in self.others.iter_mut().zip(inner.others) {
            own.absorb(frame, inner);
        }
        self.frame_origins.push((frame.to_vec(), inner.origin));
        self.blank &= inner.blank;
        self.partial |= inner.partial;
        self.passages.append(&mut inner.passages);
        self.near_misses.append(&mut inner.near_misses);
        self.elements.append(&mut inner.elements);
        self.areas.append(&mut inner.areas);
        self.columns.append(&mut inner.columns);
        self.elements.sort_by(|a, b| a.at.cmp(&b.at));
    }
}

/// A group of roles whose elements can stand in for one another, such as buttons and links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Pressed,
    Filled,
    Toggled,
    Plain,
}

const UNNAMED: &str = "(unnamed)";

impl Family {
    pub fn of(role: &AriaRole) -> Self {
        match role {
            AriaRole::Button
            | AriaRole::Link
            | AriaRole::Tab
            | AriaRole::MenuItem
            | AriaRole::Option
            | AriaRole::TreeItem
            | AriaRole::Clickable => Self::Pressed,
            AriaRole::TextBox
            | AriaRole::SearchBox
            | AriaRole::SpinButton
            | AriaRole::ComboBox
            | AriaRole::ListBox
            | AriaRole::Slider
            | AriaRole::File => Self::Filled,
            AriaRole::Checkbox
            | AriaRole::Radio
            | AriaRole::Switch
            | AriaRole::MenuItemCheckbox
            | AriaRole::MenuItemRadio => Self::Toggled,
            _ => Self::Plain,
        }
    }
}

impl Element {
    pub fn name(&self) -> &str {
        self.names.iter().min_by_key(|label| label.source).map_or("", |label| &label.text)
    }

    pub fn frame(&self) -> &[u32] {
        self.at.split_last().map_or(&[], |(_, frame)| frame)
    }

    pub fn index(&self) -> u32 {
        self.at.last().copied().unwrap_or(0)
    }

    pub fn family(&self) -> Family {
        Family::of(&self.role)
    }

    pub fn has_words(&self) -> bool {
        self.name().contains(char::is_alphanumeric)
    }

    /// Returns the element's name. For a nameless control it returns its icon or `name` attribute, to tell it from
    /// others.
    pub fn alias(&self) -> String {
        let Signals { icon, field, .. } = self.signals.clone().unwrap_or_default();
        text::shorten([self.name(), &icon, &field].into_iter().find(|name| !name.is_empty()).unwrap_or(UNNAMED), 120)
    }

    /// Returns whether the element is a list that shows `option` as its choice, or as one of several.
    pub fn has_chosen(&self, option: &str) -> bool {
        let is_it = |value: &str| text::same(value, option) || text::same_but_for_icons(value, option);
        let shown = self.values.first().filter(|_| !self.disabled && !self.holds_typed_text);
        // "Lyon, France" is one choice, so a part counts only in a list that takes several.
        shown.is_some_and(|value| is_it(value) || (self.multiple && value.split(", ").any(is_it)))
    }

    /// Returns whether the element is a list whose choice cannot be typed.
    pub fn is_closed_list(&self) -> bool {
        let is_list =
            self.lookalike || matches!(self.role, AriaRole::ComboBox | AriaRole::ListBox | AriaRole::RadioGroup);
        is_list && (!self.editable || (self.read_only && self.role == AriaRole::ComboBox))
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.frame() == other.frame() && self.index() < other.index() && other.index() <= self.end
    }
}

/// Describes the element as a person would point it out: `the "Edit" link in the row "Jug"`.
impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.role.describe(self.name()))?;
        let elsewhere = |place: &&String| !place.is_empty() && !text::same(place, self.name());
        let (row, section) = self.signals.as_ref().map(|signals| (&signals.row, &signals.section)).unzip();
        match (row.filter(elsewhere), section.filter(elsewhere)) {
            (Some(row), _) => write!(f, " in the row {}", text::quoted(row)),
            (_, Some(section)) => write!(f, " in the {} section", text::quoted(section)),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests;
