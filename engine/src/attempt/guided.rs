//! A step's lessons, as far as they are about the step as a whole.

use super::on_screen::{ScreenStep, SentenceRecord, StepSentence};
use crate::surface::{Deadline, Quiescence};
use reprise_domain::corrections::failure_signature;
use reprise_domain::failure::Failure;
use reprise_domain::recording::{RecordedStep, plan_digest};
use reprise_domain::results::LearnedInput;

/// Does what the lessons say is to come before the step.
pub async fn lead_in(this: &mut ScreenStep<'_, '_>) -> Result<(), Failure> {
    let step = this.step;
    let Some(guidance) = &step.guidance else { return Ok(()) };
    this.log.given.extend(guidance.lessons.iter().cloned().map(LearnedInput::Lesson));
    if let Some(wait) = guidance.wait {
        this.timeout = this.timeout.max(wait);
        this.surface.set_timeout(this.timeout);
        // A page that never comes to rest is for the step itself to judge.
        let _ = Deadline::new(this.timeout).settle(this.surface, &[], Quiescence::Idle).await;
    }
    for (text, sentence) in &guidance.first {
        this.log.note = Some(format!("first, by a lesson: {text}"));
        let record = SentenceRecord::New(RecordedStep::planned(text, sentence));
        Box::pin(this.perform(StepSentence { text, sentence, record, is_lead_in: true })).await?;
    }
    if guidance.is_corrected {
        this.log.note = Some(format!("by a lesson: {}", step.bound));
    }
    Ok(())
}

/// Notes a model's plan as given, and doubts it if a person has found the same one wrong.
pub fn vet_plan(this: &mut ScreenStep, entry: &RecordedStep) {
    let Some(digest) = plan_digest(entry) else { return };
    if this.step.guidance.as_ref().is_some_and(|guidance| guidance.wrong_plans.contains(&digest)) {
        this.progress
            .doubt
            .get_or_insert(format!("a model has made of step {} what a person has marked as wrong", this.index + 1));
    }
    this.log.given.push(LearnedInput::Plan(digest));
}

/// Signs a failure that could be accepted, given the lines on its page. Gives a person's reason if it has been accepted.
pub fn sign_failure(this: &ScreenStep, failure: &mut Failure, lines: &[String]) -> Option<String> {
    let signature =
        failure_signature(failure, &this.progress.trace, lines, |text| this.progress.filler.generalise(text));
    let reason = this.step.guidance.as_ref().and_then(|guidance| guidance.accepted.get(&signature).cloned());
    failure.signature = Some(signature.into());
    reason
}
