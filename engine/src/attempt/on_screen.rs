//! One step on the surface, from its first sentence to its masked report.

use super::progress::AttemptProgress;
use super::{aftermath, agent, destination, guided};
use crate::steps::model::ModelClient;
use crate::steps::{self, Finder, HealAllowance};
use crate::surface::{Deadline, Execution, Pace, Quiescence, StepLog, Surface};
use reprise_domain::agent::subject::StepSubject;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::StepReport;
use reprise_domain::recording::RecordedStep;
use reprise_domain::results::{Evidence, Mode, RequestKind, Status, StepResult, StepTrace};
use reprise_domain::review::trace_step;
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{Action, Check, Sentence};
use reprise_language::test::Step;
use std::ops::Range;
use std::time::Duration;
use tokio::time::Instant;

pub struct ScreenStep<'s, 'a> {
    pub progress: &'s mut AttemptProgress<'a>,
    pub surface: &'s mut dyn Surface,
    pub step: &'a Step,
    pub index: usize,
    /// The index past the last step of the test, or of its clean-up.
    end: usize,
    pub timeout: Duration,
    pub log: StepLog,
}

/// One sentence of the grammar: a step's own, or one that a model or a lesson has given it.
pub struct StepSentence<'t> {
    /// Both have their placeholders.
    pub text: &'t str,
    pub sentence: &'t Sentence,
    pub record: SentenceRecord,
    /// It comes before the step's own sentence, and not in its place.
    pub is_lead_in: bool,
}

/// What the recording has for a sentence.
pub enum SentenceRecord {
    Replayed(RecordedStep),
    /// The sentence has not been recorded. The entry is bare, and gets the elements that the sentence finds.
    New(RecordedStep),
}

impl<'s, 'a> ScreenStep<'s, 'a> {
    pub fn new(progress: &'s mut AttemptProgress<'a>, surface: &'s mut dyn Surface, index: usize, end: usize) -> Self {
        let timeout = progress.timeout_of(index);
        surface.set_timeout(timeout);
        Self { step: progress.steps[index], progress, surface, index, end, timeout, log: StepLog::default() }
    }

    /// Carries out the step. Returns `None` if its report is held for the next step to send.
    pub async fn run(mut self) -> Option<StepReport> {
        let started = Instant::now();
        let index = self.index;
        let mut result = self.progress.result(index, Status::Passed);
        let was_recorded = self.progress.entries[index].is_some();
        match self.perform_step().await {
            Ok(entry) => self.progress.entries[index] = Some(entry),
            Err(failure) if self.step.optional && !self.log.has_sent_input && failure.kind.is_absence() => {
                result.status = Status::Skipped;
                self.log.note = Some(failure.message);
            }
            Err(failure) => result.failure = Some(failure),
        }
        if result.failure.is_none() && self.progress.ends_test(index) {
            result.failure = self.surface.finish_test(&self.progress.exemptions(index)).await.err().map(Failure::from);
        }
        if result.failure.is_some() {
            result.status = Status::Failed;
        }
        result.mode = match (self.log.heals.is_empty(), self.log.usage.calls) {
            (false, _) => Mode::Heal,
            (true, 1..) => Mode::Model,
            (true, 0) if was_recorded => Mode::Replay,
            (true, 0) => Mode::Grammar,
        };
        result.duration_ms = started.elapsed().as_millis() as u32;
        let had_sent_input = self.log.has_sent_input;
        if had_sent_input {
            self.progress.back_end_client.note_action();
        }
        let is_held = had_sent_input && result.failure.is_none() && self.may_hold_report();
        let mut report = self.report(result, is_held).await;
        if !report.result.clean_up {
            self.trace(&mut report, had_sent_input).await;
        }
        if !is_held {
            return Some(report);
        }
        self.progress.reporter.hold(report);
        None
    }

    /// Returns whether the next step waits for this page, and so can tell when it is ready to be captured.
    fn may_hold_report(&self) -> bool {
        let next = self.progress.steps[..self.end].get(self.index + 1);
        let waits_for_this_page = next.is_some_and(|next| match &next.sentence {
            Sentence::Check(_) => true,
            Sentence::Act(action) => !matches!(action, Action::SwitchTab | Action::AnswerDialog { .. }),
            Sentence::Free { .. } | Sentence::Direct(_) => false,
        });
        waits_for_this_page && self.progress.reporter.can_hold()
    }

    /// Gives what is to be recorded for the step.
    async fn perform_step(&mut self) -> Result<RecordedStep, Failure> {
        let step = self.step;
        let recorded = self.progress.entries[self.index].clone();
        destination::choose(self, if step.guidance.is_some() { "" } else { &step.bound }, &step.sentence).await?;
        self.begin().await?;
        guided::lead_in(self).await?;
        let entry = match &step.sentence {
            Sentence::Free { .. } => Box::pin(agent::work_out(self, recorded)).await?,
            sentence => {
                let record =
                    recorded.map_or_else(|| SentenceRecord::New(RecordedStep::of(step)), SentenceRecord::Replayed);
                let entry =
                    self.perform(StepSentence { text: &step.bound, sentence, record, is_lead_in: false }).await?;
                self.progress.has_confirmed |= matches!(sentence, Sentence::Check(_)) && step.can_confirm();
                entry
            }
        };
        // The last action's writes must land before the browser is taken away.
        if self.index + 1 == self.end && self.log.has_sent_input {
            Deadline::at_pace(self.timeout, Pace::of(step, self.progress.job))
                .settle(self.surface, &[], Quiescence::Written)
                .await?;
        }
        Ok(entry)
    }

    async fn begin(&mut self) -> Result<(), Failure> {
        let AttemptProgress { job, steps, filler, memory, reporter, .. } = &mut *self.progress;
        filler.prepare("", &memory.remembered)?;
        let mut run = Execution {
            job,
            steps,
            index: self.index,
            text: &self.step.bound,
            filler,
            deadline: Deadline::new(self.timeout),
            has_sent_input: false,
            coming_checks: Vec::new(),
            expects_dialog: false,
            memory,
            log: &mut self.log,
            reporter,
        };
        Ok(self.surface.begin_step(&mut run).await?)
    }

    /// Carries out one sentence, and gives the entry that the recording is to have for it.
    pub async fn perform(
        &mut self,
        StepSentence { text, sentence, record, is_lead_in }: StepSentence<'_>,
    ) -> Result<RecordedStep, Failure> {
        let step = self.step;
        let is_own = text == step.bound;
        if !is_own || step.guidance.is_some() {
            destination::choose(self, text, sentence).await?;
        }
        self.progress.filler.prepare(text, &self.progress.memory.remembered)?;
        let sentence = match self.progress.filler.sentence(sentence)? {
            Sentence::Act(Action::OpenLink(which)) if is_own => {
                Sentence::Act(Action::Open(self.progress.back_end_client.link(&which)?))
            }
            sentence => sentence,
        };
        let (coming_checks, expects_dialog) =
            self.look_ahead(if is_lead_in { self.index..self.index + 1 } else { self.index + 1..self.end });
        let AttemptProgress { job, models, cancel, steps, filler, memory, heals, is_wary, reporter, .. } =
            &mut *self.progress;
        let refill = |text: &str| filler.refill(text);
        let recorded = match &record {
            SentenceRecord::Replayed(entry) => Some(entry.clone().map_text(&refill)),
            SentenceRecord::New(_) => None,
        };
        let finder = Finder {
            records: recorded.is_none() && !step.optional,
            recorded,
            subject: (!is_own && matches!(step.sentence, Sentence::Free { .. }))
                .then(|| StepSubject::new(&step.bound, text, refill)),
            allowance: HealAllowance {
                is_allowed: !step.optional && job.environment.heal.per_test > 0,
                used: *heals,
                model_client: ModelClient::new(job, models, cancel),
            },
            is_wary: *is_wary,
            first_choice: self.log.choices.len(),
            learned: RecordedStep::default(),
        };
        let deadline = Deadline::at_pace(self.timeout, Pace::of(step, job));
        let healed_before = self.log.heals.len();
        let mut run = Execution {
            job,
            steps,
            index: self.index,
            text,
            filler,
            deadline,
            has_sent_input: false,
            coming_checks,
            expects_dialog,
            memory,
            log: &mut self.log,
            reporter,
        };
        let learned = Box::pin(steps::carry_out(&sentence, finder, self.surface, &mut run)).await?;
        self.surface.teach_mask(&mut filler.mask);
        let learned = learned.map_text(&|text| filler.generalise(text));
        *heals += (self.log.heals.len() - healed_before) as u32;
        Ok(match record {
            SentenceRecord::New(bare) => {
                RecordedStep { whole: learned.whole && !step.optional, elements: learned.elements, ..bare }
            }
            SentenceRecord::Replayed(mut entry) => {
                entry.heals.retain(|old| learned.heals.iter().all(|new| new.element != old.element));
                entry.heals.extend(learned.heals);
                entry
            }
        })
    }

    /// Gives the checks that the following steps start with, and says whether the action after those answers a dialog.
    fn look_ahead(&self, mut following: Range<usize>) -> (Vec<(usize, Check)>, bool) {
        let AttemptProgress { steps, filler, .. } = &*self.progress;
        let is_check = |at: &usize| matches!(steps[*at].sentence, Sentence::Check(_));
        let filled_check = |at: usize| match filler.sentence(&steps[at].sentence) {
            Ok(Sentence::Check(check)) => Some((at, check)),
            _ => None,
        };
        let checks = following.clone().take_while(is_check).filter_map(filled_check).collect();
        let next_action = following.find(|at| !is_check(at)).map(|at| &steps[at].sentence);
        (checks, matches!(next_action, Some(Sentence::Act(Action::AnswerDialog { .. }))))
    }

    /// Gathers the step's evidence. Everything in the report is masked here, whatever the surface. The page of a report
    /// that `is_held` is captured later.
    async fn report(&mut self, mut result: StepResult, is_held: bool) -> StepReport {
        let StepLog { url, choices, checks, heals, heal_evidence, given, mut picture, note, usage, .. } =
            std::mem::take(&mut self.log);
        let failure = result.failure.as_ref().map(|failure| failure.kind);
        let mask = &mut self.progress.filler.mask;
        mask.learn_from(&url);
        let capture = if is_held { None } else { Some(self.surface.capture(mask, failure, picture.take()).await) };
        self.surface.teach_mask(mask);
        let activity = self.surface.take_evidence(self.index + 1 == self.end || failure.is_some());
        let unloaded =
            activity.requests.iter().rfind(|request| request.kind == RequestKind::Document && request.error.is_some());
        if let Some((failure, request)) =
            result.failure.as_mut().filter(|failure| failure.kind == FailureKind::Navigation).zip(unloaded)
            && let Some(fault) = self.progress.back_end_client.fault_in_certificate(&request.url).await
        {
            failure.message = format!("could not load {}: {fault}", request.url);
        }
        result.failure = result.failure.map(|failure| mask.value(failure).unwrap_or_default());
        (result.note, result.heals, result.given) = mask.value((note, heals, given)).unwrap_or_default();
        result.usage = usage;
        let evidence = Evidence { url, choices, checks, heals: heal_evidence, ..activity };
        let mut evidence = mask
            .value(evidence)
            .unwrap_or_else(|| Evidence { missing: vec!["all of it".to_owned()], ..Evidence::default() });
        evidence.viewport = Some(self.progress.job.environment.browser.viewport);
        let mut report = StepReport { result, evidence, picture, ..StepReport::default() };
        if let Some(capture) = capture {
            self.progress.reporter.complete(&mut report, capture).await;
        }
        if failure.is_some() && report.picture.is_some() {
            report.evidence.controls = aftermath::controls(self).await.unwrap_or_default();
        }
        report
    }

    /// Adds the step to the attempt's trace, with what the page can say of a failure.
    async fn trace(&mut self, report: &mut StepReport, had_sent_input: bool) {
        let mut recorded = self.progress.entries[self.index].iter().flat_map(|entry| &entry.elements);
        let listed = recorded.any(|element| element.signals.listed && element.role == AriaRole::Link);
        self.progress
            .add_to_trace(StepTrace { listed, ..trace_step(self.step, report, &self.progress.job.environment) });
        let Some(failure) = &mut report.result.failure else { return };
        // A page that cannot say more leaves the review with less.
        let page = aftermath::read_page(self, failure.kind).await;
        if let Some(page) = page.as_ref().filter(|_| failure.kind.is_absence() && !had_sent_input) {
            report.result.accepted = guided::sign_failure(self, failure, &page.lines);
        }
        if report.result.accepted.is_some() {
            report.result.status = Status::Skipped;
            return;
        }
        if let Some(page) = page {
            aftermath::add_to_trace(self, page).await;
        }
        report.trace = self.progress.trace_for(failure);
    }
}
