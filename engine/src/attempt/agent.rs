//! Free-form sentences. A model turns one into sentences of the grammar, which run and replay like any other.

use super::guided::vet_plan;
use super::on_screen::{ScreenStep, SentenceRecord, StepSentence};
use crate::steps::model::{self, ModelClient};
use crate::steps::words_for;
use reprise_domain::agent::{self, ModelReply, ModelRequest, View, claims};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::{Element, Want};
use reprise_domain::recording::RecordedStep;
use reprise_domain::vocabulary::destroys_unasked;
use reprise_language::placeholder;
use reprise_language::sentence::{self, Sentence, Verb};
use reprise_language::test::Step;
use reprise_language::text::{count, quoted, shorten};

/// A model whose answers are refused this often is not going to do better.
const MOST_REFUSALS: usize = 3;
const MOST_CHECKS: usize = 8;

/// A step that a model is working on.
#[derive(Default)]
struct AgentTask {
    plan: Vec<RecordedStep>,
    /// What the model is told it has done.
    history: Vec<String>,
    depends_on_data: bool,
}

impl AgentTask {
    fn finish(&mut self, step: &Step, depends_on_data: bool) -> RecordedStep {
        let is_replayable = !depends_on_data && !self.depends_on_data && !step.optional;
        RecordedStep {
            plan: if is_replayable { std::mem::take(&mut self.plan) } else { Vec::new() },
            ..RecordedStep::of(step)
        }
    }
}

/// What came of one answer of the model.
enum AnswerOutcome {
    Acted,
    Finished(RecordedStep),
    /// The answer was not carried out, for this reason.
    Refused(String),
}

pub async fn work_out(this: &mut ScreenStep<'_, '_>, recorded: Option<RecordedStep>) -> Result<RecordedStep, Failure> {
    let step = this.step;
    let cancel = this.progress.cancel.clone();
    let model_client = ModelClient::new(this.progress.job, this.progress.models, &cancel);
    let entry = match (recorded.filter(|entry| !entry.plan.is_empty()), model_client) {
        (Some(entry), _) => replay(this, entry).await?,
        (None, Some(model_client)) => ask(this, model_client).await?,
        (None, None) => {
            return Err(Failure::new(FailureKind::Model, "this sentence needs a model, and there is none"));
        }
    };
    let is_check = !entry.plan.is_empty() && entry.plan.iter().all(|planned| planned.action == Verb::Verify);
    if is_check && entry.unaccepted && !step.optional {
        let id = &this.progress.job.test.id;
        let number = this.index + 1;
        let doubt = format!(
            "a model chose what step {number} expects; read it with `reprise checks list`, then `reprise checks accept {id} --step {number}`"
        );
        this.progress.doubt.get_or_insert(doubt);
    }
    this.progress.has_confirmed |= is_check && !entry.unaccepted && step.can_confirm();
    Ok(entry)
}

async fn replay(this: &mut ScreenStep<'_, '_>, mut entry: RecordedStep) -> Result<RecordedStep, Failure> {
    vet_plan(this, &entry);
    // The step's own placeholders say what it names, whether or not its plan uses them.
    this.progress.filler.prepare(&this.step.bound, &this.progress.memory.remembered)?;
    for planned in &mut entry.plan {
        let sentence =
            sentence::parse_for_page(&planned.step).map_err(|error| Failure::new(FailureKind::Step, error.message))?;
        *planned = follow(this, &sentence, SentenceRecord::Replayed(planned.clone())).await?;
    }
    Ok(entry)
}

/// Carries out one sentence of a plan.
async fn follow(
    this: &mut ScreenStep<'_, '_>,
    sentence: &Sentence,
    record: SentenceRecord,
) -> Result<RecordedStep, Failure> {
    let (SentenceRecord::Replayed(entry) | SentenceRecord::New(entry)) = &record;
    let text = entry.step.clone();
    this.log.note = Some(this.log.note.take().map_or_else(|| text.clone(), |earlier| format!("{earlier}; {text}")));
    this.perform(StepSentence { text: &text, sentence, record, is_lead_in: false }).await
}

async fn ask(this: &mut ScreenStep<'_, '_>, model_client: ModelClient<'_>) -> Result<RecordedStep, Failure> {
    let sentence = this.step.bound.as_str();
    this.progress.filler.prepare(sentence, &this.progress.memory.remembered)?;
    let mut task = AgentTask { depends_on_data: claims::is_about_data(sentence), ..AgentTask::default() };
    let mut refusals = 0;
    for _ in 0..model_client.model.limits.turns {
        let page = model::view(this.progress.job, this.surface, this.timeout, sentence, |_| true).await?;
        let kind = if claims::is_claim(sentence, this.step.is_under_then) { "check" } else { "act" };
        let values = this.progress.filler.public_values(sentence);
        let notes = this.step.guidance.as_ref().map_or(&[][..], |guidance| &guidance.notes);
        let request = ModelRequest {
            notes,
            task: kind,
            sentence,
            values,
            done_so_far: &task.history,
            recorded: None,
            page: &page,
        };
        let outcome = match model_client.ask(this.surface, &this.progress.filler, &request, &mut this.log.usage).await?
        {
            Ok(reply) => obey(this, &mut task, reply, &page).await?,
            Err(why) => AnswerOutcome::Refused(why.to_string()),
        };
        match outcome {
            AnswerOutcome::Acted => {}
            AnswerOutcome::Finished(entry) => return Ok(entry),
            AnswerOutcome::Refused(why) => {
                refusals += 1;
                if refusals == MOST_REFUSALS {
                    return Err(Failure::new(FailureKind::Agent, format!("the model gave no usable answer: {why}")));
                }
                task.history.push(format!("refused: {why}"));
            }
        }
    }
    let turns = count(model_client.model.limits.turns as usize, "turn");
    Err(Failure::new(FailureKind::Agent, format!("the model had not finished after {turns}")))
}

async fn obey(
    this: &mut ScreenStep<'_, '_>,
    task: &mut AgentTask,
    reply: ModelReply,
    page: &View,
) -> Result<AnswerOutcome, Failure> {
    let step = this.step;
    let is_claim = claims::is_claim(&step.bound, step.is_under_then);
    let refuse = |why: &str| Ok(AnswerOutcome::Refused(why.to_owned()));
    match reply {
        ModelReply::Cannot { reason } if is_claim => {
            let reason = shorten(&reason, 300);
            if !step.optional {
                this.progress
                    .doubt
                    .get_or_insert(format!("step {} could not be made into a check: {reason}", this.index + 1));
            }
            this.log.note = Some(format!("not checked: {reason}"));
            Ok(AnswerOutcome::Finished(RecordedStep::of(step)))
        }
        ModelReply::Cannot { reason } => {
            let kind = if step.optional { FailureKind::NotFound } else { FailureKind::Agent };
            Err(Failure::new(kind, format!("the model could not do this: {}", shorten(&reason, 300))))
        }
        ModelReply::Verify { checks } if task.plan.is_empty() => verify(this, &checks).await,
        ModelReply::Verify { .. } => refuse("a step either acts or checks; answer `done`"),
        ModelReply::Heal { .. } => refuse("this is not a heal"),
        _ if is_claim => refuse("the sentence is a check; answer `verify` or `cannot`"),
        ModelReply::Done { .. } if task.plan.is_empty() => refuse("nothing has been done yet"),
        ModelReply::Done { depends_on_data } => {
            vet_plan(this, &RecordedStep { plan: task.plan.clone(), ..RecordedStep::default() });
            Ok(AnswerOutcome::Finished(task.finish(step, depends_on_data != Some(false))))
        }
        action => act(this, task, &action, page).await,
    }
}

async fn act(
    this: &mut ScreenStep<'_, '_>,
    task: &mut AgentTask,
    reply: &ModelReply,
    page: &View,
) -> Result<AnswerOutcome, Failure> {
    let sentence = this.step.bound.as_str();
    let element = match reply.element().map(|reference| page.element(reference)) {
        Some(None) => return Ok(AnswerOutcome::Refused("the page has no element with that ref".to_owned())),
        found => found.flatten(),
    };
    let request = this.progress.filler.refill(sentence);
    let value = reply.value().unwrap_or_default();
    if let Some(why) = objection(this, reply, element, page, &request) {
        return Ok(AnswerOutcome::Refused(why));
    }
    let want = match reply {
        ModelReply::Type { .. } => Want::Editable,
        ModelReply::Select { .. } => Want::List,
        ModelReply::Check { .. } | ModelReply::Uncheck { .. } => Want::Checkable,
        _ => Want::Any,
    };
    let target = match element {
        Some(element) => match words_for(this.surface, element, want, None).await? {
            Some(target) => target.written(|text| this.progress.filler.generalise(text)),
            None => return Ok(AnswerOutcome::Refused(format!("{element} cannot take that action"))),
        },
        None => String::new(),
    };
    // The model may have written a value where the sentence has its placeholder.
    let template = if value.contains("{{") { value.to_owned() } else { this.progress.filler.generalise(value) };
    let text = reply.sentence(&target, &template).unwrap_or_default();
    let allowed =
        [placeholder::names(sentence), placeholder::names(&target), this.progress.filler.public_names()].concat();
    let parsed = match agent::admit(&text, &allowed) {
        Ok(parsed) => parsed,
        Err(why) => return Ok(AnswerOutcome::Refused(why.to_string())),
    };
    let is_copied = matches!(reply, ModelReply::Type { .. })
        && page.shows(value)
        && !reprise_language::text::contains(&request, value);
    task.depends_on_data |= is_copied || element.is_some_and(|element| claims::is_picked_from_list(element, &request));
    task.plan.push(follow(this, &parsed, SentenceRecord::New(RecordedStep::planned(&text, &parsed))).await?);
    task.history.push(text);
    // A dialog is open only if the next step answers it.
    if this.log.has_opened_a_dialog {
        return Ok(AnswerOutcome::Finished(task.finish(this.step, false)));
    }
    Ok(AnswerOutcome::Acted)
}

/// What a page might talk a model into, and the sentence has not asked for.
fn objection(
    this: &ScreenStep,
    reply: &ModelReply,
    element: Option<&Element>,
    page: &View,
    request: &str,
) -> Option<String> {
    let environment = &this.progress.job.environment;
    let is_outside = |address: &str| !environment.address(address).is_ok_and(|url| environment.allows(url.as_str()));
    let filled = this.progress.filler.refill(reply.value().unwrap_or_default());
    match (reply, element) {
        (ModelReply::Type { .. }, _) => None,
        _ if this.progress.filler.mask.finds(&filled) => Some("a secret may only be typed into a field".to_owned()),
        (ModelReply::Open { .. }, _) if is_outside(&filled) => {
            Some("that address is outside the allowed origins".to_owned())
        }
        (ModelReply::Click { .. }, Some(link))
            if !link.href.is_empty() && !link.href.starts_with('/') && is_outside(&link.href) =>
        {
            Some("that link leads outside the allowed origins".to_owned())
        }
        (ModelReply::Click { .. }, Some(control)) if destroys_unasked(&control.alias(), request) => {
            Some(format!("{} is destructive, and the sentence does not ask for that", quoted(&control.alias())))
        }
        (ModelReply::Press { .. }, _)
            if page.submit_buttons().any(|button| destroys_unasked(&button.alias(), request)) =>
        {
            Some("a key could send a destructive form here; click the control instead".to_owned())
        }
        (ModelReply::Open { .. } | ModelReply::Select { .. }, _)
            if destroys_unasked(&filled.replace(['/', '_', '?', '='], " "), request) =>
        {
            Some("that is destructive, and the sentence does not ask for it".to_owned())
        }
        _ => None,
    }
}

/// The engine judges the model's checks. One that fails, fails the step: the model is not asked for a kinder one.
async fn verify(this: &mut ScreenStep<'_, '_>, texts: &[String]) -> Result<AnswerOutcome, Failure> {
    let step = this.step;
    let allowed = [placeholder::names(&step.bound), this.progress.filler.public_names()].concat();
    let mut checks = Vec::new();
    for text in texts {
        let text = if text.contains("{{") { text.clone() } else { this.progress.filler.generalise_quoted(text) };
        match agent::admit(&text, &allowed) {
            Ok(Sentence::Check(check)) => checks.push((text, check)),
            Ok(_) => return Ok(AnswerOutcome::Refused(format!("{} is not a check", quoted(&text)))),
            Err(why) => return Ok(AnswerOutcome::Refused(why.to_string())),
        }
    }
    if !(1..=MOST_CHECKS).contains(&checks.len()) {
        return Ok(AnswerOutcome::Refused(format!("give from 1 to {MOST_CHECKS} checks")));
    }
    let parsed: Vec<_> = checks.iter().map(|(_, check)| check.clone()).collect();
    // Checks in place of an action would leave the action undone, so a person has to look at those too.
    let is_trusted = claims::is_claim(&step.bound, step.is_under_then) && claims::follows_from(&step.bound, &parsed);
    let plan = checks.into_iter().map(|(text, check)| RecordedStep::planned(&text, &Sentence::Check(check))).collect();
    let made = RecordedStep { unaccepted: !is_trusted, plan, ..RecordedStep::of(step) };
    let entry = replay(this, made.clone()).await.inspect_err(|failure| {
        if failure.kind.is_absence() && !step.optional {
            this.progress.failed_check = Some((this.index, made));
        }
    })?;
    Ok(AnswerOutcome::Finished(entry))
}
