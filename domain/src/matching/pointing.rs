//! Describes an element that a person has pointed to, and finds it again or not at all.

use super::{Element, Signals};
use reprise_language::lessons::Pointer;
use reprise_language::roles::AriaRole;
use reprise_language::text;
use std::collections::HashMap;

/// For each of [`Pointer::marks`], in the same order, the signal of an element that it is compared with.
const SIGNALS: [fn(&Signals) -> &String; 6] = [
    |signals| &signals.test_id,
    |signals| &signals.field,
    |signals| &signals.link,
    |signals| &signals.landmark,
    |signals| &signals.id,
    |signals| &signals.before,
];

/// What a pointer says of its element before any mark: its role, and its folded name, row and section.
#[derive(PartialEq, Eq, Hash)]
struct Description(AriaRole, [String; 3]);

impl Description {
    fn of(pointer: &Pointer) -> Self {
        // A section is also reported as a row while another section has a twin of the element, so such a row is ignored.
        let row = if text::same(&pointer.row, &pointer.section) { String::new() } else { text::fold(&pointer.row) };
        Self(pointer.role.clone(), [text::fold_label(&pointer.name), row, text::fold_label(&pointer.section)])
    }
}

/// The elements of a page, grouped so that describing one looks only at those that could be taken for it.
pub struct Lookalikes<'p>(HashMap<Description, Vec<&'p Element>>);

impl<'p> Lookalikes<'p> {
    pub fn on(page: &'p [Element]) -> Self {
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        for element in page {
            if let Some(pointer) = unmarked_pointer(element) {
                groups.entry(Description::of(&pointer)).or_default().push(element);
            }
        }
        Self(groups)
    }

    /// Describes an element so that it can be found again. Returns `None` if only its position tells it from another
    /// element on the page.
    pub fn pointer_to(&self, element: &Element) -> Option<Pointer> {
        let signals = element.signals.as_ref()?;
        let mut pointer = unmarked_pointer(element)?;
        let mut rivals = self.0.get(&Description::of(&pointer)).cloned().unwrap_or_default();
        rivals.retain(|other| !is_same(element, other));
        for (mark, signal) in pointer.marks_mut().into_iter().zip(SIGNALS) {
            let count = rivals.len();
            let is_alike = |theirs: &Signals| text::same(signal(theirs), signal(signals));
            rivals.retain(|rival| rival.signals.as_ref().is_some_and(is_alike));
            if rivals.len() < count {
                *mark = Some(signal(signals).clone());
            }
        }
        rivals.is_empty().then_some(pointer)
    }
}

fn unmarked_pointer(element: &Element) -> Option<Pointer> {
    let signals = element.signals.as_ref()?;
    Some(Pointer {
        role: element.role.clone(),
        name: element.alias(),
        row: signals.row.clone(),
        section: signals.section.clone(),
        ..Pointer::default()
    })
}

/// Finds the one element that the pointer describes. Returns `None` if several match.
pub fn find<'e>(pointer: &Pointer, page: impl Iterator<Item = &'e Element>) -> Option<&'e Element> {
    let mut fitting = page.filter(|element| fits(pointer, element));
    let first = fitting.next()?;
    fitting.all(|other| is_same(first, other)).then_some(first)
}

/// Removes the pointer's element from `page`, along with everything that a click on it could be aimed at. If no element
/// matches the pointer any more, every element with its role and name is removed, except the `namesakes` that it had
/// when it was described.
pub fn rule_out(pointer: &Pointer, namesakes: &[Pointer], page: &mut Vec<Element>) {
    let is_named = |element: &Element| text::same(&pointer.name, &element.alias());
    let is_gone = !page.iter().any(|element| fits(pointer, element));
    let may_be = |element: &Element| {
        element.role == pointer.role && is_named(element) && !namesakes.iter().any(|other| fits(other, element))
    };
    let is_out = |element: &&Element| if is_gone { may_be(element) } else { fits(pointer, element) };
    let out: Vec<Element> = page.iter().filter(is_out).cloned().collect();
    page.retain(|element| {
        !out.iter().any(|out| is_same(out, element) || out.holds(element) || (element.holds(out) && is_named(element)))
    });
}

fn fits(pointer: &Pointer, element: &Element) -> bool {
    let Some(signals) = element.signals.as_ref().filter(|_| pointer.role == element.role) else { return false };
    let mut marks = pointer.marks().into_iter().zip(SIGNALS);
    unmarked_pointer(element).is_some_and(|own| Description::of(&own) == Description::of(pointer))
        && marks.all(|(mark, signal)| mark.as_ref().is_none_or(|mark| text::same(mark, signal(signals))))
}

/// Returns whether two elements are the same one. Links to the same address count as one.
fn is_same(a: &Element, b: &Element) -> bool {
    a.at == b.at || (!a.href.is_empty() && a.href == b.href)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::{Label, NameSource};
    use proptest::prelude::*;

    fn button(at: u32, (name, row, id): (u8, u8, u8)) -> Element {
        let signals = Signals { row: format!("row {row}"), id: format!("id{id}"), ..Signals::default() };
        let names = vec![Label { source: NameSource::Text, text: format!("name {name}") }];
        Element { at: vec![at], role: "button".into(), names, signals: Some(signals), ..Element::default() }
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn a_pointer_finds_its_element_or_with_that_gone_none(shapes in prop::collection::vec((0..2u8, 0..2u8, 0..3u8), 1..8)) {
            let page: Vec<Element> = (0..).zip(&shapes).map(|(at, shape)| button(at, *shape)).collect();
            for (element, shape) in page.iter().zip(&shapes) {
                let pointer = Lookalikes::on(&page).pointer_to(element);
                prop_assert_eq!(pointer.is_some(), shapes.iter().filter(|other| *other == shape).count() == 1);
                let Some(pointer) = pointer else { continue };
                prop_assert_eq!(find(&pointer, page.iter().rev()), Some(element));
                prop_assert_eq!(find(&pointer, page.iter().filter(|other| *other != element)), None);
            }
        }
    }
}
