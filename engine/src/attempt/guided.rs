//! A step's lessons, as far as they are about the step as a whole.

use super::{Attempt, Move};
use crate::deadline::Deadline;
use crate::page_state::Calm;
use crate::steps::Traces;
use crate::tab::{Halt, Result};
use reprise_domain::corrections::failure_signature;
use reprise_domain::failure::Failure;
use reprise_domain::matching::{Look, Query, pointing};
use reprise_domain::recording::{RecordedStep, plan_digest};
use reprise_domain::results::{Control, LearnedInput, Status, StepResult};

/// How many of a failing page's controls can be pointed to.
const MOST_CONTROLS: usize = 300;

impl Attempt<'_> {
    /// Does what is to come before the step.
    pub(super) async fn lead_in(&mut self, index: usize, traces: &mut Traces) -> std::result::Result<(), Failure> {
        let step = self.steps[index];
        let Some(guidance) = &step.guidance else { return Ok(()) };
        traces.given.extend(guidance.lessons.iter().cloned().map(LearnedInput::Lesson));
        if let Some(wait) = guidance.wait {
            self.scene.tab.timeout = self.scene.tab.timeout.max(wait);
            // A page that never comes to rest is for the step itself to judge.
            let _ = Deadline::new(self.scene.tab.timeout, false).calm(&mut self.scene.tab, &[], Calm::Idle).await;
        }
        for (text, sentence) in &guidance.first {
            traces.note = Some(format!("first, by a lesson: {text}"));
            let first = Move { index, text, sentence, following: index..index + 1 };
            self.perform(first, Err(RecordedStep::planned(text, sentence)), traces).await?;
        }
        if guidance.is_corrected {
            traces.note = Some(format!("by a lesson: {}", step.bound));
        }
        Ok(())
    }

    /// Notes a model's plan as given, and doubts it if a person has found the same one wrong.
    pub(super) fn vet_plan(&mut self, index: usize, entry: &RecordedStep, traces: &mut Traces) {
        let Some(digest) = plan_digest(entry) else { return };
        if self.steps[index].guidance.as_ref().is_some_and(|guidance| guidance.wrong_plans.contains(&digest)) {
            self.doubt
                .get_or_insert(format!("a model has made of step {} what a person has marked as wrong", index + 1));
        }
        traces.given.push(LearnedInput::Plan(digest));
    }

    /// Signs a failure that could be accepted, and lets the test go on if it has been.
    pub(super) async fn accept(&mut self, index: usize, result: &mut StepResult, was_sent: bool) {
        let Some(failure) = result.failure.as_mut().filter(|failure| failure.kind.is_absence() && !was_sent) else {
            return;
        };
        let text = Query { look: Look::Text, ..Query::default() };
        let Ok(Some(page_state)) = self.scene.tab.look(&[text], Calm::Written).await else { return };
        let lines =
            Vec::from_iter(page_state.observations.iter().flat_map(|page| page.lines()).map(|line| line.to_string()));
        let signature = failure_signature(failure, &self.trace, &lines, |text| self.filler.generalise(text));
        result.accepted =
            self.steps[index].guidance.as_ref().and_then(|guidance| guidance.accepted.get(&signature).cloned());
        failure.signature = Some(signature.into());
        if result.accepted.is_some() {
            result.status = Status::Skipped;
        }
    }

    /// The controls in a failure's picture, for a person to point to.
    pub(super) async fn controls(&mut self) -> Result<Vec<Control>> {
        let tab = &mut self.scene.tab;
        let page_state = tab.look(&[Query::inventory(&[])], Calm::Written).await?.ok_or(Halt::Gone)?;
        let page = &page_state.observations.first().ok_or(Halt::Gone)?.elements;
        let mut controls = Vec::new();
        for (position, located) in &page_state.frames {
            let own: Vec<_> =
                page.iter().filter(|element| element.frame() == position && element.role != "heading").collect();
            let mut places: Vec<[i32; 4]> =
                tab.call(&located.frame, "boxes", (Vec::from_iter(own.iter().map(|element| element.node)),)).await?;
            for (host, handle) in &located.hosts {
                let [[left, top, ..]]: [[i32; 4]; 1] = tab.call(host, "boxes", ([handle],)).await?;
                places.iter_mut().for_each(|place| (place[0], place[1]) = (place[0] + left, place[1] + top));
            }
            controls.extend(own.into_iter().zip(places));
        }
        let (width, height) = self.job.environment.browser.viewport;
        let is_pictured = |[left, top, wide, high]: [i32; 4]| {
            left + wide > 0 && top + high > 0 && left < width as i32 && top < height as i32
        };
        controls.sort_by_key(|(element, place)| (!is_pictured(*place), element.at.clone()));
        let control = |(element, place)| {
            let pointer = pointing::pointer_to(element, page)?.map_text(&|text| self.filler.generalise(text));
            Some(Control { pointer, place: Some(place).filter(|place| is_pictured(*place)) })
        };
        Ok(controls.into_iter().take(MOST_CONTROLS).filter_map(control).collect())
    }
}
