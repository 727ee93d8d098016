//! Free-form sentences. A model turns one into sentences of the grammar, which run and replay like any other.

use super::{Attempt, Move};
use crate::model_client::ModelClient;
use crate::steps::{Traces, words_for};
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
struct Task {
    index: usize,
    plan: Vec<RecordedStep>,
    /// What the model is told it has done.
    history: Vec<String>,
    depends_on_data: bool,
}

impl Task {
    fn finish(&mut self, step: &Step, depends_on_data: bool) -> RecordedStep {
        let is_replayable = !depends_on_data && !self.depends_on_data && !step.optional;
        RecordedStep {
            plan: if is_replayable { std::mem::take(&mut self.plan) } else { Vec::new() },
            ..RecordedStep::of(step)
        }
    }
}

enum Turned {
    Acted,
    Finished(RecordedStep),
    /// The answer was not carried out, for this reason.
    Refused(String),
}

impl<'a> Attempt<'a> {
    pub(super) async fn work_out(
        &mut self,
        index: usize,
        recorded: Option<RecordedStep>,
        traces: &mut Traces,
    ) -> Result<RecordedStep, Failure> {
        let step = self.steps[index];
        let entry = match (recorded.filter(|entry| !entry.plan.is_empty()), self.model_client) {
            (Some(entry), _) => self.replay(index, entry, traces).await?,
            (None, Some(model_client)) => self.ask(index, model_client, traces).await?,
            (None, None) => {
                return Err(Failure::new(FailureKind::Model, "this sentence needs a model, and there is none"));
            }
        };
        let is_check = !entry.plan.is_empty() && entry.plan.iter().all(|planned| planned.action == Verb::Verify);
        if is_check && entry.unaccepted && !step.optional {
            let id = &self.job.test.id;
            let number = index + 1;
            let doubt = format!(
                "a model chose what step {number} expects; read it with `reprise checks list`, then `reprise checks accept {id} --step {number}`"
            );
            self.doubt.get_or_insert(doubt);
        }
        self.confirmed |= is_check && !entry.unaccepted && !step.optional;
        Ok(entry)
    }

    async fn replay(
        &mut self,
        index: usize,
        mut entry: RecordedStep,
        traces: &mut Traces,
    ) -> Result<RecordedStep, Failure> {
        self.vet_plan(index, &entry, traces);
        // The step's own placeholders say what it names, whether or not its plan uses them.
        self.filler.prepare(&self.steps[index].bound, &self.scene.remembered)?;
        for planned in &mut entry.plan {
            let sentence = sentence::parse_for_page(&planned.step)
                .map_err(|error| Failure::new(FailureKind::Step, error.message))?;
            *planned = self.follow(index, &sentence, Ok(planned.clone()), traces).await?;
        }
        Ok(entry)
    }

    /// Carries out one sentence of a plan.
    async fn follow(
        &mut self,
        index: usize,
        sentence: &Sentence,
        entry: Result<RecordedStep, RecordedStep>,
        traces: &mut Traces,
    ) -> Result<RecordedStep, Failure> {
        let text = entry.as_ref().unwrap_or_else(|bare| bare).step.clone();
        traces.note = Some(traces.note.take().map_or_else(|| text.clone(), |earlier| format!("{earlier}; {text}")));
        let end = if index < self.job.test.steps.len() { self.job.test.steps.len() } else { self.steps.len() };
        self.perform(Move { index, text: &text, sentence, following: index + 1..end }, entry, traces).await
    }

    async fn ask(
        &mut self,
        index: usize,
        model_client: ModelClient<'a>,
        traces: &mut Traces,
    ) -> Result<RecordedStep, Failure> {
        let sentence = self.steps[index].bound.as_str();
        self.filler.prepare(sentence, &self.scene.remembered)?;
        let mut task = Task { index, depends_on_data: claims::is_about_data(sentence), ..Task::default() };
        let mut refusals = 0;
        for _ in 0..model_client.model.limits.turns {
            let page = crate::model_client::view(self.job, &mut self.scene.tab, sentence, |_| true).await?;
            let kind = if claims::is_claim(sentence, self.steps[index].is_under_then) { "check" } else { "act" };
            let values = self.filler.public_values(sentence);
            let notes = self.steps[index].guidance.as_ref().map_or(&[][..], |guidance| &guidance.notes);
            let turn = ModelRequest {
                notes,
                task: kind,
                sentence,
                values,
                done_so_far: &task.history,
                recorded: None,
                page: &page,
            };
            let turned = match model_client.ask(&mut self.scene.tab, &self.filler, &turn, &mut traces.usage).await? {
                Ok(reply) => self.obey(&mut task, reply, &page, traces).await?,
                Err(why) => Turned::Refused(why.to_string()),
            };
            match turned {
                Turned::Acted => {}
                Turned::Finished(entry) => return Ok(entry),
                Turned::Refused(why) => {
                    refusals += 1;
                    if refusals == MOST_REFUSALS {
                        return Err(Failure::new(
                            FailureKind::Agent,
                            format!("the model gave no usable answer: {why}"),
                        ));
                    }
                    task.history.push(format!("refused: {why}"));
                }
            }
        }
        let turns = count(model_client.model.limits.turns as usize, "turn");
        Err(Failure::new(FailureKind::Agent, format!("the model had not finished after {turns}")))
    }

    async fn obey(
        &mut self,
        task: &mut Task,
        reply: ModelReply,
        page: &View,
        traces: &mut Traces,
    ) -> Result<Turned, Failure> {
        let step = self.steps[task.index];
        let is_claim = claims::is_claim(&step.bound, step.is_under_then);
        let refuse = |why: &str| Ok(Turned::Refused(why.to_owned()));
        match reply {
            ModelReply::Cannot { reason } if is_claim => {
                let reason = shorten(&reason, 300);
                if !step.optional {
                    self.doubt
                        .get_or_insert(format!("step {} could not be made into a check: {reason}", task.index + 1));
                }
                traces.note = Some(format!("not checked: {reason}"));
                Ok(Turned::Finished(RecordedStep::of(step)))
            }
            ModelReply::Cannot { reason } => {
                let kind = if step.optional { FailureKind::NotFound } else { FailureKind::Agent };
                Err(Failure::new(kind, format!("the model could not do this: {}", shorten(&reason, 300))))
            }
            ModelReply::Verify { checks } if task.plan.is_empty() => self.verify(task.index, &checks, traces).await,
            ModelReply::Verify { .. } => refuse("a step either acts or checks; answer `done`"),
            ModelReply::Heal { .. } => refuse("this is not a heal"),
            _ if is_claim => refuse("the sentence is a check; answer `verify` or `cannot`"),
            ModelReply::Done { .. } if task.plan.is_empty() => refuse("nothing has been done yet"),
            ModelReply::Done { depends_on_data } => {
                self.vet_plan(task.index, &RecordedStep { plan: task.plan.clone(), ..RecordedStep::default() }, traces);
                Ok(Turned::Finished(task.finish(step, depends_on_data != Some(false))))
            }
            action => self.act(task, &action, page, traces).await,
        }
    }

    async fn act(
        &mut self,
        task: &mut Task,
        reply: &ModelReply,
        page: &View,
        traces: &mut Traces,
    ) -> Result<Turned, Failure> {
        let sentence = self.steps[task.index].bound.as_str();
        let element = match reply.element().map(|reference| page.element(reference)) {
            Some(None) => return Ok(Turned::Refused("the page has no element with that ref".to_owned())),
            found => found.flatten(),
        };
        let request = self.filler.refill(sentence);
        let value = reply.value().unwrap_or_default();
        if let Some(why) = self.objection(reply, element, page, &request) {
            return Ok(Turned::Refused(why));
        }
        let want = match reply {
            ModelReply::Type { .. } => Want::Editable,
            ModelReply::Select { .. } => Want::List,
            ModelReply::Check { .. } | ModelReply::Uncheck { .. } => Want::Checkable,
            _ => Want::Any,
        };
        let target = match element {
            Some(element) => match words_for(&mut self.scene.tab, element, want, None).await? {
                Some(target) => target.written(|text| self.filler.generalise(text)),
                None => return Ok(Turned::Refused(format!("{element} cannot take that action"))),
            },
            None => String::new(),
        };
        // The model may have written a value where the sentence has its placeholder.
        let template = if value.contains("{{") { value.to_owned() } else { self.filler.generalise(value) };
        let text = reply.sentence(&target, &template).unwrap_or_default();
        let allowed = [placeholder::names(sentence), placeholder::names(&target), self.filler.public_names()].concat();
        let parsed = match agent::admit(&text, &allowed) {
            Ok(parsed) => parsed,
            Err(why) => return Ok(Turned::Refused(why.to_string())),
        };
        let is_copied = matches!(reply, ModelReply::Type { .. })
            && page.shows(value)
            && !reprise_language::text::contains(&request, value);
        task.depends_on_data |=
            is_copied || element.is_some_and(|element| claims::is_picked_from_list(element, &request));
        task.plan.push(self.follow(task.index, &parsed, Err(RecordedStep::planned(&text, &parsed)), traces).await?);
        task.history.push(text);
        // A dialog is open only if the next step answers it.
        if self.scene.tab.state(|state| state.dialog.is_some()) {
            return Ok(Turned::Finished(task.finish(self.steps[task.index], false)));
        }
        Ok(Turned::Acted)
    }

    /// What a page might talk a model into, and the sentence has not asked for.
    fn objection(&self, reply: &ModelReply, element: Option<&Element>, page: &View, request: &str) -> Option<String> {
        let environment = &self.job.environment;
        let is_outside =
            |address: &str| !environment.address(address).is_ok_and(|url| environment.allows(url.as_str()));
        let filled = self.filler.refill(reply.value().unwrap_or_default());
        match (reply, element) {
            (ModelReply::Type { .. }, _) => None,
            _ if self.filler.mask.finds(&filled) => Some("a secret may only be typed into a field".to_owned()),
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
    async fn verify(&mut self, index: usize, texts: &[String], traces: &mut Traces) -> Result<Turned, Failure> {
        let step = self.steps[index];
        let allowed = [placeholder::names(&step.bound), self.filler.public_names()].concat();
        let mut checks = Vec::new();
        for text in texts {
            let text = if text.contains("{{") { text.clone() } else { self.filler.generalise_quoted(text) };
            match agent::admit(&text, &allowed) {
                Ok(Sentence::Check(check)) => checks.push((text, check)),
                Ok(_) => return Ok(Turned::Refused(format!("{} is not a check", quoted(&text)))),
                Err(why) => return Ok(Turned::Refused(why.to_string())),
            }
        }
        if !(1..=MOST_CHECKS).contains(&checks.len()) {
            return Ok(Turned::Refused(format!("give from 1 to {MOST_CHECKS} checks")));
        }
        let parsed: Vec<_> = checks.iter().map(|(_, check)| check.clone()).collect();
        // Checks in place of an action would leave the action undone, so a person has to look at those too.
        let is_trusted =
            claims::is_claim(&step.bound, step.is_under_then) && claims::follows_from(&step.bound, &parsed);
        let plan =
            checks.into_iter().map(|(text, check)| RecordedStep::planned(&text, &Sentence::Check(check))).collect();
        let made = RecordedStep { unaccepted: !is_trusted, plan, ..RecordedStep::of(step) };
        let entry = self.replay(index, made.clone(), traces).await.inspect_err(|failure| {
            if failure.kind.is_absence() && !step.optional {
                self.failed_check = Some((index, made));
            }
        })?;
        Ok(Turned::Finished(entry))
    }
}
