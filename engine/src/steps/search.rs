//! Deciding, from one look at the page, what the search for a step's element does next. Nothing here touches a page.

use crate::surface::Quiescence;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::healing;
use reprise_domain::matching::locate::{self, Found, Miss};
use reprise_domain::matching::{Element, Family, Observation, Want};
use reprise_domain::recording::Fingerprint;
use reprise_domain::results::ChosenBy;
use reprise_language::sentence::{Target, TargetName};

/// One of a sentence's targets.
#[derive(Clone, Copy)]
pub struct Wanted<'t> {
    pub target: &'t Target,
    pub want: Want,
    /// Which of the sentence's targets it is, from 0.
    pub slot: usize,
}

impl<'t> Wanted<'t> {
    pub fn first(target: &'t Target, want: Want) -> Self {
        Self { target, want, slot: 0 }
    }
}

/// What is known of the element after one look.
pub struct Clues<'c> {
    /// What the step's words may name.
    pub named: &'c Observation,
    /// What the page is still busy with.
    pub busy: Option<&'c str>,
    pub recorded: Option<&'c Fingerprint>,
    /// What the recorded element has been healed to, and the page's controls among which to find that.
    pub healed: Option<(&'c Fingerprint, &'c Observation)>,
    /// The element that a person has pinned, if it is on the page.
    pub pinned: Option<&'c Element>,
}

/// What comes next in a search.
#[derive(Debug)]
pub enum NextMove<'c> {
    Act(Found<'c>, ChoiceReason),
    /// The search now wants another query or quiescence.
    LookAgain,
    /// Wait for the page to change and look again. If the time runs out first, [`Search::time_is_up`] takes the failure.
    Wait(Failure),
    /// Try to heal the recorded element, and fail with this if that is refused.
    Heal(Failure),
    Fail(Failure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceReason {
    Pinned,
    Named,
    NamedAsRecorded,
    NamedUnlikeRecorded,
    RecordedAmongNamed,
    Healed,
}

/// What the search is waiting for, beyond the element itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SearchStage {
    Searching,
    /// The pinned element may only be late, and must not lose to one that the words name.
    AwaitingPin,
    /// The words name plain text, which may only be standing in for a control that is still on its way.
    DoubtingText,
}

pub struct Search<'s> {
    wanted: Wanted<'s>,
    stage: SearchStage,
    /// The step has a pin, which has not been waited for yet.
    awaits_pin: bool,
    /// The step may heal, and has not tried yet.
    may_heal: bool,
    /// In the last look, the words named nothing at all. Only then is a heal allowed.
    named_nothing: bool,
    /// The next look should describe where each element stands.
    pub needs_signals: bool,
}

impl<'s> Search<'s> {
    pub fn new(wanted: Wanted<'s>, has_pin: bool, may_heal: bool) -> Self {
        Self {
            wanted,
            stage: SearchStage::Searching,
            awaits_pin: has_pin,
            may_heal,
            named_nothing: false,
            needs_signals: false,
        }
    }

    /// How quiet the page must be in the next look.
    pub fn quiescence(&self) -> Quiescence {
        match self.stage {
            SearchStage::Searching if self.wanted.want == Want::Labelled => Quiescence::Fetched,
            SearchStage::Searching => Quiescence::Actable,
            SearchStage::AwaitingPin => Quiescence::Idle,
            SearchStage::DoubtingText => Quiescence::Settled,
        }
    }

    pub fn next<'c>(&mut self, clues: &Clues<'c>) -> NextMove<'c> {
        let target = self.wanted.target;
        match (self.stage, clues.pinned, clues.busy) {
            (SearchStage::AwaitingPin, None, Some(what)) => return NextMove::Wait(Failure::timed_out(what)),
            (SearchStage::AwaitingPin, None, None) => return self.give_up_pin(),
            (SearchStage::AwaitingPin, Some(_), _) => return self.enter(SearchStage::Searching),
            (_, None, _) if self.awaits_pin => return self.enter(SearchStage::AwaitingPin),
            _ => {}
        }
        let chosen = self.choose(clues);
        if let Some(what) = clues.busy {
            return NextMove::Wait(Failure::timed_out(what));
        }
        match chosen {
            Ok((found, _))
                if self.quiescence() == Quiescence::Actable && self.may_be_premature(found.element, clues) =>
            {
                self.enter(SearchStage::DoubtingText)
            }
            Ok((found, reason)) => NextMove::Act(found, reason),
            Err(miss @ Miss::InvalidSelector) => NextMove::Fail(miss.failure(target)),
            // Where each one stands may settle the tie, and is needed to list them.
            Err(Miss::Tied(_)) if !self.needs_signals => {
                self.needs_signals = true;
                NextMove::LookAgain
            }
            Err(miss) => NextMove::Wait(miss.failure(target)),
        }
    }

    /// Only now is it certain that the element is not merely late, so only now may it be healed.
    pub fn time_is_up(&mut self, failure: Failure) -> NextMove<'static> {
        if self.stage == SearchStage::AwaitingPin {
            self.give_up_pin()
        } else if self.may_heal && self.named_nothing && failure.kind == FailureKind::NotFound {
            self.may_heal = false;
            NextMove::Heal(failure)
        } else {
            NextMove::Fail(failure)
        }
    }

    fn enter(&mut self, stage: SearchStage) -> NextMove<'static> {
        self.stage = stage;
        NextMove::LookAgain
    }

    fn give_up_pin(&mut self) -> NextMove<'static> {
        self.awaits_pin = false;
        self.enter(SearchStage::Searching)
    }

    /// A pin comes first, then the words. A heal counts only where the words name nothing.
    fn choose<'c>(&mut self, clues: &Clues<'c>) -> Result<(Found<'c>, ChoiceReason), Miss<'c>> {
        let alone = |element| Found { element, runners_up: Vec::new() };
        let Wanted { target, want, .. } = self.wanted;
        let chosen = match clues.pinned {
            Some(element) => Ok((alone(element), ChoiceReason::Pinned)),
            None => self.choose_by_words(clues),
        };
        self.named_nothing = matches!(chosen, Err(Miss::NotFound(0)));
        let healed = clues.healed.filter(|_| self.named_nothing);
        let healed =
            healed.and_then(|(to, controls)| healing::find_again(to, &locate::in_scope(target, want, controls).ok()?));
        healed.map_or(chosen, |element| Ok((alone(element), ChoiceReason::Healed)))
    }

    /// The words decide. The recording only settles a tie between elements that the words fit equally.
    fn choose_by_words<'c>(&self, clues: &Clues<'c>) -> Result<(Found<'c>, ChoiceReason), Miss<'c>> {
        match (locate::choose(self.wanted.target, self.wanted.want, clues.named), clues.recorded) {
            (Ok(found), None) => Ok((found, ChoiceReason::Named)),
            // The same words stood on the page as text beside the recorded control, so this text is not that control.
            (Ok(found), Some(recorded)) if found.element.family() == Family::Plain && recorded.echoed => {
                Err(Miss::NotFound(0))
            }
            (Ok(found), Some(recorded)) if recorded.agrees_with(found.element) => {
                Ok((found, ChoiceReason::NamedAsRecorded))
            }
            (Ok(found), Some(_)) => Ok((found, ChoiceReason::NamedUnlikeRecorded)),
            (Err(Miss::Tied(mut tied)), Some(recorded)) => {
                let Some(element) = recorded.singles_out(&tied) else { return Err(Miss::Tied(tied)) };
                tied.retain(|other| other.at != element.at);
                Ok((Found { element, runners_up: tied }, ChoiceReason::RecordedAmongNamed))
            }
            (Err(miss), _) => Err(miss),
        }
    }

    fn may_be_premature(&self, element: &Element, clues: &Clues) -> bool {
        let target = self.wanted.target;
        let is_plain = element.family() == Family::Plain
            && target.kind.is_none()
            && !matches!(target.name, TargetName::Css(_) | TargetName::TestId(_));
        is_plain && !clues.recorded.is_some_and(|recorded| recorded.agrees_with(element))
    }
}

impl ChoiceReason {
    /// How the evidence puts it.
    pub fn explain(self) -> (ChosenBy, &'static str) {
        match self {
            Self::Pinned => (ChosenBy::Pin, "a person has pinned it"),
            Self::Named => (ChosenBy::Words, "the step's words name it"),
            Self::NamedAsRecorded => (ChosenBy::Recording, "the step's words name it, and it is as recorded"),
            Self::NamedUnlikeRecorded => (ChosenBy::Words, "the step's words name it, though another was recorded"),
            Self::RecordedAmongNamed => {
                (ChosenBy::Recording, "the step's words name several, and only this one is as recorded")
            }
            Self::Healed => (ChosenBy::Heal, "the step's words name nothing, and the recorded element has become this"),
        }
    }
}

#[cfg(test)]
mod tests;
