//! A sensitivity run's defect, between the browser and the application. The application itself is never touched.

use super::Attempt;
use crate::browser::intercept::Seed;
use crate::deadline::Deadline;
use crate::page_state::Calm;
use crate::tab::Result;
use reprise_domain::defects::{Fault, SeededDefect, value_read_by};
use reprise_language::sentence::{Action, Gesture, Sentence};

impl Attempt<'_> {
    /// Arms the defect at its step, and disarms it at the first action after it has struck. Says whether the page then
    /// has a changed value, which must be gone before anything can save or remember it.
    pub(super) async fn seed(&mut self, index: usize) -> Result<bool> {
        let (Some(defect), mut is_changed) = (&self.job.defect, false) else { return Ok(false) };
        let step = self.steps[index];
        let armed = &mut self.scene.rules.seed;
        if defect.step as usize == index + 1 && step.sentence.direct().is_none() {
            let value = match defect.fault {
                Fault::ChangedValue { check: Some(check), .. } if self.scene.tab.session.can_change_replies() => {
                    let check = self.steps[check as usize - 1];
                    let prepared = self.filler.prepare(&check.bound, &self.scene.remembered);
                    prepared.and_then(|()| self.filler.sentence(&check.sentence)).ok().as_ref().and_then(value_read_by)
                }
                _ => None,
            };
            *armed = Seed::new(&defect.fault, value.as_deref());
        } else {
            let Some(seed) = armed.take_if(|seed| seed.has_struck() && !step.sentence.is_check()) else {
                return Ok(false);
            };
            is_changed = seed.value.is_some() && !matches!(step.sentence, Sentence::Act(Action::Open(_)));
        }
        self.apply_rules().await.map(|()| is_changed)
    }

    /// With a dead control, the pointer comes and nothing follows.
    pub(super) fn deaden(&mut self, index: usize, sentence: &Sentence) -> Option<Sentence> {
        self.job
            .defect
            .as_ref()
            .filter(|defect| defect.step as usize == index + 1 && defect.fault == Fault::DeadControl)?;
        let dead = match sentence {
            Sentence::Act(Action::Point(_, target)) => Action::Point(Gesture::Hover, target.clone()),
            Sentence::Act(Action::Press(_, target)) => Action::Press("Shift".to_owned(), target.clone()),
            _ => return None,
        };
        self.trace.seeded.iter_mut().for_each(|seeded| seeded.has_struck = true);
        Some(Sentence::Act(dead))
    }

    /// Whether the page has to be opened again with a server error, since no reply held the value to be changed.
    pub(super) async fn seed_again(&mut self, index: usize) -> Result<bool> {
        let is_due = self.job.defect.as_ref().is_some_and(|defect| defect.step as usize == index + 1);
        if !is_due || self.scene.rules.seed.as_ref().is_none_or(|seed| seed.value.is_none()) {
            return Ok(false);
        }
        let _ = Deadline::new(self.scene.tab.timeout, false).calm(&mut self.scene.tab, &[], Calm::Fetched).await;
        let Some(seed) = self.scene.rules.seed.as_mut().filter(|seed| !seed.has_struck()) else { return Ok(false) };
        seed.value = None;
        self.apply_rules().await.map(|()| true)
    }

    pub(super) fn note_seeding(&mut self) {
        let Some((seed, defect)) = self.scene.rules.seed.as_ref().zip(self.job.defect.as_ref()) else { return };
        let fault = match &defect.fault {
            Fault::ChangedValue { endpoint, .. } if seed.value.is_none() => {
                Fault::ServerError { endpoint: endpoint.clone() }
            }
            fault => fault.clone(),
        };
        self.trace.seeded =
            Some(SeededDefect { has_struck: seed.has_struck(), ..SeededDefect::new(defect.step, &fault) });
    }

    async fn apply_rules(&self) -> Result<()> {
        let tab = &self.scene.tab;
        tab.guard(tab.session.intercept(self.scene.rules.clone())).await
    }
}
