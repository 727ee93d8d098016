//! What a person has said about a step's elements: which one it is, and which it is not.

use super::search::Wanted;
use crate::surface::{Execution, PageState};
use reprise_domain::matching::{Element, Observation, Query, locate, pointing};
use reprise_language::lessons::{Pin, Pointer};
use reprise_language::sentence::{Action, Gesture, Sentence};

/// The target's pin, with its placeholders filled.
pub fn pin_for(wanted: Wanted<'_>, run: &Execution) -> Option<Pin> {
    let fill = |text: &str| run.filler.refill(text);
    Some(match run.step().guidance.as_ref()?.pins.get(&wanted.slot).filter(|_| !run.is_planned())? {
        Pin::Element(pointer) => Pin::Element(pointer.map_text(&fill).into()),
        Pin::Locator(target) => {
            let sentence = Sentence::Act(Action::Point(Gesture::Click, target.clone()));
            Pin::Locator(sentence.map_text(fill).targets().pop()?.clone())
        }
    })
}

pub fn rules_out_any(run: &Execution) -> bool {
    run.step().guidance.as_ref().is_some_and(|guidance| !guidance.ruled_out.is_empty())
}

/// The observations must have their elements' signals.
pub fn drop_ruled_out(page_state: &mut PageState, run: &Execution) {
    let fill = |pointer: &Pointer| pointer.map_text(&|text| run.filler.refill(text));
    for (pointer, namesakes) in run.step().guidance.iter().flat_map(|guidance| &guidance.ruled_out) {
        let pointer = fill(pointer);
        let namesakes = Vec::from_iter(namesakes.iter().map(fill));
        for page in &mut page_state.observations {
            pointing::rule_out(&pointer, &namesakes, &mut page.elements);
        }
    }
}

pub fn query(pin: &Pin, wanted: Wanted<'_>) -> Query {
    match pin {
        Pin::Element(_) => Query::inventory(&[]),
        Pin::Locator(target) => Query { signals: true, ..Query::for_target(target, wanted.want) },
    }
}

/// The pinned element, if it is on screen and alone.
pub fn find<'o>(pin: &Pin, wanted: Wanted<'_>, page: &'o Observation) -> Option<&'o Element> {
    match pin {
        Pin::Element(pointer) => {
            pointing::find(pointer, page.elements.iter().filter(|element| wanted.want.fit(element).is_some()))
        }
        Pin::Locator(target) => locate::choose(target, wanted.want, page).ok().map(|found| found.element),
    }
}
