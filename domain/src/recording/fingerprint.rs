//! An element as a recording describes it, well enough to find it again.

use crate::matching::{Element, Signals};
use reprise_language::roles::AriaRole;
use reprise_language::text;
use serde::{Deserialize, Serialize};

/// A description of an element as it was when recorded, with placeholders in place of their values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub role: AriaRole,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    pub tag: String,
    #[serde(default, rename = "type", skip_serializing_if = "String::is_empty")]
    pub input_type: String,
    #[serde(flatten)]
    pub signals: Signals,
    /// The names of the similar controls that were on the page with the element, nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<String>,
    /// Whether plain text on the page had the same words. That text must not be clicked in the element's place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub echoed: bool,
    /// For an element in a model's plan, the texts that tied it to the step's sentence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<Vec<Anchor>>,
}

/// A text that stood with a recorded element and had some of the sentence's words, such as `Oak tray, large`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub text: String,
    /// The index of the container that had the text, among the element's surroundings, counted outwards from 0.
    pub within: usize,
    /// Whether `text` is only a part of a longer text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
}

impl Fingerprint {
    const MAX_OTHERS: usize = 40;

    /// Describes an element. `page` holds the controls that were in the step's scopes with it.
    pub fn of(element: &Element, page: &[&Element]) -> Self {
        let mut others: Vec<&Element> =
            page.iter().copied().filter(|other| other.at != element.at && other.family() == element.family()).collect();
        let mut names: Vec<_> = element.names.iter().collect();
        names.sort_by_key(|name| name.source);
        // These names are given only in answer to a step's own words, so a later inventory would lack them.
        names.retain(|name| name.source < crate::matching::NameSource::Part);
        others.sort_by_key(|other| (other.frame() != element.frame(), other.index().abs_diff(element.index())));
        Self {
            role: element.role.clone(),
            names: distinct(names.iter().map(|name| name.text.clone())),
            tag: element.tag.clone(),
            input_type: element.input_type.clone(),
            signals: element.signals.clone().unwrap_or_default(),
            others: distinct(others.iter().map(|other| other.alias())).into_iter().take(Self::MAX_OTHERS).collect(),
            echoed: false,
            about: None,
        }
    }

    /// Returns what [`Element::alias`] gave for the recorded element.
    pub fn alias(&self) -> String {
        let names = self
            .names
            .iter()
            .map(|name| crate::matching::Label { source: crate::matching::NameSource::Text, text: name.clone() })
            .collect();
        Element { names, signals: Some(self.signals.clone()), ..Element::default() }.alias()
    }

    pub fn describe(&self) -> String {
        self.role.describe(self.names.first().map_or("", String::as_str))
    }

    /// Returns a copy in which `change` has been applied to each text from the page. The role, tag, type and place are
    /// kept.
    pub fn map_text(&self, change: &dyn Fn(&str) -> String) -> Self {
        let mut changed = reprise_language::secret::map_strings(self, change).unwrap_or_default();
        changed.role = self.role.clone();
        changed.tag = self.tag.clone();
        changed.input_type = self.input_type.clone();
        changed.signals.place.clone_from(&self.signals.place);
        changed
    }

    /// Whether the element has the role and a name that were recorded.
    pub fn agrees_with(&self, element: &Element) -> bool {
        let named =
            |name: &String| element.names.iter().any(|label| text::same(&text::shorten(&label.text, 120), name));
        self.role == element.role
            && (self.names.iter().any(named) || (self.names.is_empty() && element.names.is_empty()))
    }

    /// Breaks a tie between elements that a step's words fit equally. Returns the only one with the recorded role,
    /// name, row and section. Ids and positions do not count, since they are the first things to pass from one element
    /// to another.
    pub fn singles_out<'e>(&self, tied: &[&'e Element]) -> Option<&'e Element> {
        let in_place = |signals: &Signals| {
            text::same(&signals.row, &self.signals.row) && text::same(&signals.section, &self.signals.section)
        };
        let mut found =
            tied.iter().filter(|element| self.agrees_with(element) && element.signals.as_ref().is_some_and(in_place));
        found.next().filter(|_| found.next().is_none()).copied()
    }
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let names: indexmap::IndexSet<String> =
        names.map(|name| text::shorten(&name, 120)).filter(|name| !name.is_empty()).collect();
    names.into_iter().collect()
}
