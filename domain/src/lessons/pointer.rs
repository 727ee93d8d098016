//! An element that a person has pointed to, described so that it is found again or not at all.

use super::is_default;
use crate::page::{self, Element, Signals};
use crate::text::{self, quoted};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The role, name, row and section must always agree. The rest are there only if those did not single it out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pointer {
    pub role: String,
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub row: String,
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    #[serde(skip_serializing_if = "is_default")]
    test_id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    field: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    link: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    landmark: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    before: Option<String>,
}

type Extra = (fn(&mut Pointer) -> &mut Option<String>, fn(&Signals) -> &String);

/// The most lasting first.
const EXTRAS: [Extra; 6] = [
    (|pointer| &mut pointer.test_id, |signals| &signals.test_id),
    (|pointer| &mut pointer.field, |signals| &signals.field),
    (|pointer| &mut pointer.link, |signals| &signals.link),
    (|pointer| &mut pointer.landmark, |signals| &signals.landmark),
    (|pointer| &mut pointer.id, |signals| &signals.id),
    (|pointer| &mut pointer.before, |signals| &signals.before),
];

impl Pointer {
    /// `None` if nothing but its place tells the element from another on the page.
    pub fn to(element: &Element, page: &[Element]) -> Option<Self> {
        let signals = element.signals.as_ref()?;
        let (row, section) = (signals.row.clone(), signals.section.clone());
        let mut pointer = Self { role: element.role.clone(), name: element.alias(), row, section, ..Self::default() };
        let mut rivals: Vec<&Element> =
            page.iter().filter(|other| !is_same(element, other) && pointer.fits(other)).collect();
        for (own, signal) in EXTRAS {
            let count = rivals.len();
            rivals.retain(|rival| {
                rival.signals.as_ref().is_some_and(|theirs| text::same(signal(theirs), signal(signals)))
            });
            if rivals.len() < count {
                *own(&mut pointer) = Some(signal(signals).clone());
            }
        }
        rivals.is_empty().then_some(pointer)
    }

    pub fn fits(&self, element: &Element) -> bool {
        let Some(signals) = element.signals.as_ref().filter(|_| self.role == element.role) else { return false };
        // A section is also a row for as long as another has a twin of the element.
        let row = |row: &str| if text::same(row, &self.section) { String::new() } else { text::fold(row) };
        let is_placed = || row(&self.row) == row(&signals.row) && text::same(&self.section, &signals.section);
        let agrees =
            |(own, signal): &Extra| own(&mut self.clone()).as_ref().is_none_or(|own| text::same(own, signal(signals)));
        text::same(&self.name, &element.alias()) && is_placed() && EXTRAS.iter().all(agrees)
    }

    pub fn is_namesake_of(&self, other: &Self) -> bool {
        self != other && self.role == other.role && text::same(&self.name, &other.name)
    }

    /// Takes the element off the page, with all that a click on it could be aimed at. If it is no longer as it was
    /// described, it may be any of its role and name but the `namesakes` that it had then.
    pub fn rule_out(&self, namesakes: &[Self], page: &mut Vec<Element>) {
        let is_named = |element: &Element| text::same(&self.name, &element.alias());
        let is_gone = !page.iter().any(|element| self.fits(element));
        let may_be = |element: &Element| {
            element.role == self.role && is_named(element) && !namesakes.iter().any(|other| other.fits(element))
        };
        let out: Vec<Element> =
            page.iter().filter(|element| if is_gone { may_be(element) } else { self.fits(element) }).cloned().collect();
        page.retain(|element| {
            !out.iter()
                .any(|out| is_same(out, element) || out.holds(element) || (element.holds(out) && is_named(element)))
        });
    }

    /// Of several that fit, none is taken.
    pub fn find<'e>(&self, page: impl Iterator<Item = &'e Element>) -> Option<&'e Element> {
        let mut fitting = page.filter(|element| self.fits(element));
        let first = fitting.next()?;
        fitting.all(|other| is_same(first, other)).then_some(first)
    }

    /// The same with each text from the page changed.
    pub fn map_text(&self, change: &dyn Fn(&str) -> String) -> Self {
        Self { role: self.role.clone(), ..crate::secret::map_strings(self, change).unwrap_or_default() }
    }
}

/// Links to one address count as one.
fn is_same(a: &Element, b: &Element) -> bool {
    a.at == b.at || (!a.href.is_empty() && a.href == b.href)
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&page::describe(&self.role, &self.name))?;
        match (&self.row, &self.section) {
            (row, _) if !row.is_empty() && *row != self.name => write!(f, " in the row {}", quoted(row))?,
            (_, section) if !section.is_empty() => write!(f, " in the {} section", quoted(section))?,
            _ => {}
        }
        let extra = EXTRAS.iter().find_map(|(own, _)| own(&mut self.clone()).take().filter(|extra| !extra.is_empty()));
        extra.iter().try_for_each(|extra| write!(f, " ({extra})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::{Label, Source};
    use proptest::prelude::*;

    fn button(at: u32, (name, row, id): (u8, u8, u8)) -> Element {
        let signals = Signals { row: format!("row {row}"), id: format!("id{id}"), ..Signals::default() };
        let names = vec![Label { source: Source::Text, text: format!("name {name}") }];
        Element { at: vec![at], role: "button".into(), names, signals: Some(signals), ..Element::default() }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn a_pointer_finds_its_element_or_with_that_gone_none(shapes in prop::collection::vec((0..2u8, 0..2u8, 0..3u8), 1..8)) {
            let page: Vec<Element> = (0..).zip(&shapes).map(|(at, shape)| button(at, *shape)).collect();
            for (element, shape) in page.iter().zip(&shapes) {
                let pointer = Pointer::to(element, &page);
                prop_assert_eq!(pointer.is_some(), shapes.iter().filter(|other| *other == shape).count() == 1);
                let Some(pointer) = pointer else { continue };
                prop_assert_eq!(pointer.find(page.iter().rev()), Some(element));
                prop_assert_eq!(pointer.find(page.iter().filter(|other| *other != element)), None);
            }
        }
    }
}
