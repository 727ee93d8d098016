//! What a person has said about a step's elements: which one it is, and which it is not.

use super::Performer;
use super::finding::Wanted;
use crate::page_state::PageState;
use reprise_domain::matching::{Element, Observation, Query, locate, pointing};
use reprise_language::lessons::{Pin, Pointer};
use reprise_language::sentence::{Action, Gesture, Sentence};

impl Performer<'_, '_> {
    /// With its placeholders filled.
    pub(super) fn pin(&self, wanted: Wanted<'_>) -> Option<Pin> {
        Some(match self.guidance?.pins.get(&wanted.slot).filter(|_| !self.is_planned)? {
            Pin::Element(pointer) => Pin::Element(pointer.map_text(&|text| self.filler.refill(text)).into()),
            Pin::Locator(target) => {
                let sentence = Sentence::Act(Action::Point(Gesture::Click, target.clone()));
                Pin::Locator(sentence.map_text(|text| self.filler.refill(text)).targets().pop()?.clone())
            }
        })
    }

    pub(super) fn rules_out_any(&self) -> bool {
        self.guidance.is_some_and(|guidance| !guidance.ruled_out.is_empty())
    }

    /// The observations must have their elements' signals.
    pub(super) fn drop_ruled_out(&self, page_state: &mut PageState) {
        let fill = |pointer: &Pointer| pointer.map_text(&|text| self.filler.refill(text));
        for (pointer, namesakes) in self.guidance.iter().flat_map(|guidance| &guidance.ruled_out) {
            let pointer = fill(pointer);
            let namesakes = Vec::from_iter(namesakes.iter().map(fill));
            page_state
                .observations
                .iter_mut()
                .for_each(|page| pointing::rule_out(&pointer, &namesakes, &mut page.elements));
        }
    }
}

pub(super) fn query(pin: &Pin, wanted: Wanted<'_>) -> Query {
    match pin {
        Pin::Element(_) => Query::inventory(&[]),
        Pin::Locator(target) => Query { signals: true, ..Query::for_target(target, wanted.want) },
    }
}

/// The pinned element, if it is on screen and alone.
pub(super) fn find<'o>(pin: &Pin, wanted: Wanted<'_>, page: &'o Observation) -> Option<&'o Element> {
    match pin {
        Pin::Element(pointer) => {
            pointing::find(pointer, page.elements.iter().filter(|element| wanted.want.fit(element).is_some()))
        }
        Pin::Locator(target) => locate::choose(target, wanted.want, page).ok().map(|found| found.element),
    }
}
