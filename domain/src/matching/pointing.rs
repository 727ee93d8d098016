//! Describes an element that a person has pointed to, and finds it again or not at all.

use super::{Element, Signals};
use reprise_language::lessons::Pointer;
use reprise_language::text;

/// For each of [`Pointer::marks`], in the same order, the signal of an element that it is compared with.
const SIGNALS: [fn(&Signals) -> &String; 6] = [
    |signals| &signals.test_id,
    |signals| &signals.field,
    |signals| &signals.link,
    |signals| &signals.landmark,
    |signals| &signals.id,
    |signals| &signals.before,
];

/// Describes an element so that it can be found again. Returns `None` if only its position tells it from another
/// element on the page.
pub fn pointer_to(element: &Element, page: &[Element]) -> Option<Pointer> {
    let signals = element.signals.as_ref()?;
    let mut pointer = Pointer {
        role: element.role.clone(),
        name: element.alias(),
        row: signals.row.clone(),
        section: signals.section.clone(),
        ..Pointer::default()
    };
    let mut rivals: Vec<&Element> =
        page.iter().filter(|other| !is_same(element, other) && fits(&pointer, other)).collect();
    for (mark, signal) in pointer.marks_mut().into_iter().zip(SIGNALS) {
        let count = rivals.len();
        rivals.retain(|rival| rival.signals.as_ref().is_some_and(|theirs| text::same(signal(theirs), signal(signals))));
        if rivals.len() < count {
            *mark = Some(signal(signals).clone());
        }
    }
    rivals.is_empty().then_some(pointer)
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
    // A section is also reported as a row while another section has a twin of the element, so such a row is ignored.
    let row = |row: &str| if text::same(row, &pointer.section) { String::new() } else { text::fold(row) };
    let is_placed = row(&pointer.row) == row(&signals.row) && text::same(&pointer.section, &signals.section);
    let mut marks = pointer.marks().into_iter().zip(SIGNALS);
    text::same(&pointer.name, &element.alias())
        && is_placed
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
                let pointer = pointer_to(element, &page);
                prop_assert_eq!(pointer.is_some(), shapes.iter().filter(|other| *other == shape).count() == 1);
                let Some(pointer) = pointer else { continue };
                prop_assert_eq!(find(&pointer, page.iter().rev()), Some(element));
                prop_assert_eq!(find(&pointer, page.iter().filter(|other| *other != element)), None);
            }
        }
    }
}
