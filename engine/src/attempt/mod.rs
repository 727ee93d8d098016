//! One attempt: its steps in order, its clean-up, and the recording at the end.

mod aftermath;
mod agent;
pub mod browserless;
pub mod conversation;
mod direct;
mod ending;
mod guided;
mod reporting;
mod seeding;

use crate::browser::Session;
use crate::browser::intercept::Rules;
use crate::capture::Camera;
use crate::deadline::{DEFAULT_TIMEOUT, Deadline};
use crate::direct::BackEndClient;
use crate::filling::Filler;
use crate::model_client::ModelClient;
use crate::page_state::Calm;
use crate::steps::{Healing, Performer, Scene, Traces};
use crate::tab::{self, Tab};
use crate::{Engine, sign_in};
use reporting::{conclude, give_up, result, span, trace_direct};
use reprise_domain::agent::subject::StepSubject;
use reprise_domain::defects::SeededDefect;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::{AttemptOutcome, Handoff, Job, StepReport};
use reprise_domain::recording::{self, RecordedStep, Recording};
use reprise_domain::results::{Mode, Status, StepTrace, Trace};
use reprise_domain::review::trace_step;
use reprise_language::sentence::{Action, Check, Sentence};
use reprise_language::test::Step;
use reprise_model::Models;
use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

pub const CANCELLED: &str = "the run was cancelled";
/// How long clean-up may take once a run is cancelled.
const TO_CLEAN_UP: Duration = Duration::from_secs(10);

pub async fn run(
    job: &Job,
    session: &dyn Session,
    Engine { models, sheets, launch, .. }: &Engine,
    reports: mpsc::Sender<StepReport>,
    cancel: CancellationToken,
) -> AttemptOutcome {
    let back_end_client = match BackEndClient::start(job, launch).await {
        Ok(back_end_client) => back_end_client,
        Err(failure) => return AttemptOutcome::unverifiable(Filler::new(job).mask.text(&failure.message)),
    };
    let mut attempt = Attempt::new(job, Tab::new(session, cancel.clone()), models, back_end_client, reports);
    if let Err(halt) = attempt.prepare().await {
        return AttemptOutcome::unverifiable(format!(
            "the browser could not be set up: {}",
            attempt.filler.mask.text(&Failure::from(halt).message)
        ));
    }
    let mut failure = attempt.run_steps(0..job.test.steps.len()).await;
    let mut carry = Handoff { remembered: attempt.scene.remembered.clone(), session: None };
    if job.keeps_session && failure.is_none() {
        match sign_in::save(&mut attempt.scene.tab).await {
            Ok(saved) => carry.session = Some(saved),
            Err(halt) => {
                failure = Some(Failure::new(
                    FailureKind::Browser,
                    format!("the session could not be saved: {}", Failure::from(halt).message),
                ))
            }
        }
    }
    let confirmed = attempt.confirmed;
    let doubt = attempt.doubt.take();
    attempt.clean_up(failure.as_ref(), &cancel).await;
    let (status, reason) = conclude(failure, doubt, confirmed, &attempt.filler);
    let recording = attempt.recording(status).filter(|new| Some(new) != job.recording.as_ref());
    let mut sheets = sheets.gather(job, attempt.sheets).await;
    sheets.values_mut().for_each(|css| *css = attempt.filler.mask.text(css).into_owned());
    AttemptOutcome { status, reason, no_browser: false, recording, carry, trace: attempt.trace, sheets }
}

struct Attempt<'a> {
    job: &'a Job,
    /// The steps and then the clean-up, with what is recorded for each.
    steps: Vec<&'a Step>,
    entries: Vec<Option<RecordedStep>>,
    scene: Scene<'a>,
    filler: Filler,
    back_end_client: BackEndClient<'a>,
    camera: Camera,
    model_client: Option<ModelClient<'a>>,
    confirmed: bool,
    /// Why the test cannot count as verified, whatever else it confirms.
    doubt: Option<String>,
    /// How many of its elements have been healed.
    heals: u32,
    trace: Trace,
    /// The addresses of the style sheets that its snapshots link to.
    sheets: BTreeSet<String>,
    /// Checks that a model has just made and that failed, with their step.
    failed_check: Option<(usize, RecordedStep)>,
    reports: mpsc::Sender<StepReport>,
}

/// One sentence of the grammar: a step's own, or one of those that a model made of it.
struct Move<'m> {
    index: usize,
    /// With its placeholders, as is `sentence`.
    text: &'m str,
    sentence: &'m Sentence,
    /// The steps that follow it directly, up to the end of the test or of its clean-up.
    following: Range<usize>,
}

impl<'a> Attempt<'a> {
    fn new(
        job: &'a Job,
        tab: Tab<'a>,
        models: &'a Models,
        back_end_client: BackEndClient<'a>,
        reports: mpsc::Sender<StepReport>,
    ) -> Self {
        let steps: Vec<&Step> = job.test.steps.iter().chain(&job.test.after).collect();
        let entries = job
            .recording
            .as_ref()
            .map_or_else(|| vec![None; steps.len()], |recording| recording.align(steps.iter().copied()));
        Self {
            scene: Scene::new(tab, Rules::for_job(job), job.inherited.remembered.clone()),
            filler: Filler::new(job),
            camera: Camera::new(job.all_pictures),
            model_client: ModelClient::new(job, models),
            confirmed: false,
            doubt: None,
            heals: 0,
            failed_check: None,
            trace: Trace {
                seeded: job.defect.as_ref().map(|defect| SeededDefect::new(defect.step, &defect.fault)),
                ..Trace::default()
            },
            back_end_client,
            sheets: BTreeSet::new(),
            job,
            steps,
            entries,
            reports,
        }
    }

    async fn prepare(&mut self) -> tab::Result<()> {
        let tab = &mut self.scene.tab;
        if let Some(saved) = &self.job.inherited.session {
            sign_in::restore(tab, saved).await?;
        }
        self.camera.follow(tab).await?;
        if !self.scene.rules.is_empty() {
            tab.guard(tab.session.intercept(self.scene.rules.clone())).await?;
        }
        Ok(())
    }

    /// Runs the steps up to the first that fails, and reports the rest as skipped.
    async fn run_steps(&mut self, range: Range<usize>) -> Option<Failure> {
        let mut failure = None;
        for index in range.clone() {
            let report = match failure {
                None => span(&self.filler, self.steps[index], index).around(self.run_step(index, range.end)).await,
                Some(_) => StepReport {
                    result: result(self.job, self.steps[index], index, Status::Skipped),
                    ..StepReport::default()
                },
            };
            failure = failure.or_else(|| report.result.failure.clone().filter(|_| report.result.accepted.is_none()));
            // With no one left to hear, the attempt still goes on to its clean-up.
            let _ = self.reports.send(report).await;
        }
        failure
    }

    async fn clean_up(&mut self, failure: Option<&Failure>, cancel: &CancellationToken) {
        if self.job.test.after.is_empty() {
            return;
        }
        let grace = CancellationToken::new();
        self.scene.tab.cancel = grace.clone();
        let work = async {
            // If this fails, the first clean-up step says why.
            let _ = self
                .scene
                .recover(failure.is_some_and(|failure| matches!(failure.kind, FailureKind::Hang | FailureKind::Busy)))
                .await;
            self.run_steps(self.job.test.steps.len()..self.steps.len()).await;
        };
        tokio::select! { () = work => {}, () = give_up(cancel, &grace, TO_CLEAN_UP) => {} }
    }

    async fn run_step(&mut self, index: usize, end: usize) -> StepReport {
        let step = self.steps[index];
        let started = Instant::now();
        self.scene.tab.timeout = step.timeout.or(self.job.environment.timeout).unwrap_or(DEFAULT_TIMEOUT);
        let mut traces = Traces::default();
        let mut result = result(self.job, step, index, Status::Passed);
        if step.sentence.direct().is_some() {
            return Box::pin(self.run_direct(index, result)).await;
        }
        let was_recorded = self.entries[index].is_some();
        let performed = match self.perform_step(index, end, &mut traces).await {
            Err(failure) if step.optional && !traces.sent && failure.kind.is_absence() => {
                result.status = Status::Skipped;
                traces.note = Some(failure.message);
                Ok(())
            }
            performed => performed.map(|entry| self.entries[index] = Some(entry)),
        };
        let ended = match performed {
            Ok(()) if index + 1 == self.job.test.steps.len() => Box::pin(self.see_writes_through(index)).await,
            other => other,
        };
        // The failure is masked with the rest of the step's evidence.
        if let Err(failure) = ended {
            result.status = Status::Failed;
            result.failure = Some(failure);
        }
        result.mode = match (traces.heals.is_empty(), traces.usage.calls) {
            (false, _) => Mode::Heal,
            (true, 1..) => Mode::Model,
            (true, 0) if was_recorded => Mode::Replay,
            (true, 0) => Mode::Grammar,
        };
        let mask = &self.filler.mask;
        (result.note, result.heals) =
            mask.value((traces.note.take(), std::mem::take(&mut traces.heals))).unwrap_or_default();
        result.usage = traces.usage;
        result.duration_ms = started.elapsed().as_millis() as u32;
        result.given = mask.value(std::mem::take(&mut traces.given)).unwrap_or_default();
        let was_sent = traces.sent;
        if was_sent {
            self.back_end_client.note_action();
        }
        let mut report =
            self.camera.capture(&mut self.scene.tab, &mut self.filler.mask, result, traces, index + 1 == end).await;
        report.evidence.viewport = Some(self.job.environment.browser.viewport);
        self.sheets.extend(report.snapshot.iter().flat_map(|html| reprise_domain::styles::wanted(html)));
        if report.result.failure.is_some() && report.picture.is_some() {
            report.evidence.controls = self.controls().await.unwrap_or_default();
        }
        if !report.result.clean_up {
            let mut recorded = self.entries[index].iter().flat_map(|entry| &entry.elements);
            let listed = recorded.any(|element| element.signals.listed && element.role == "link");
            self.trace.steps.push(StepTrace { listed, ..trace_step(step, &report, &self.job.environment) });
            self.note_seeding();
            self.accept(index, &mut report.result, was_sent).await;
            if let Some(failure) = report.result.failure.as_ref().filter(|_| report.result.accepted.is_none()) {
                // A page that cannot say more leaves the review with less.
                let _ = self.look_into(index, failure.kind).await;
                report.trace = failure.kind.is_the_tests().then(|| Box::new(self.trace.clone()));
            }
        }
        report
    }

    /// Gives what is to be recorded for the step.
    async fn perform_step(&mut self, index: usize, end: usize, traces: &mut Traces) -> Result<RecordedStep, Failure> {
        let step = self.steps[index];
        let recorded = self.entries[index].clone();
        if self.seed(index).await? {
            let reload = Move { index, text: "", sentence: &Sentence::Act(Action::Reload), following: index..index };
            Box::pin(self.perform(reload, Err(RecordedStep::default()), &mut Traces::default())).await?;
        }
        Box::pin(self.lead_in(index, traces)).await?;
        let entry = match &step.sentence {
            Sentence::Free { .. } => Box::pin(self.work_out(index, recorded, traces)).await?,
            sentence => {
                let dead = self.deaden(index, sentence);
                let own = || Move {
                    index,
                    text: &step.bound,
                    sentence: dead.as_ref().unwrap_or(sentence),
                    following: index + 1..end,
                };
                let mut entry = self.perform(own(), recorded.ok_or_else(|| RecordedStep::of(step)), traces).await?;
                if Box::pin(self.seed_again(index)).await? {
                    entry = self.perform(own(), Ok(entry), traces).await?;
                }
                self.confirmed |= matches!(sentence, Sentence::Check(_)) && !step.optional;
                entry
            }
        };
        // The last action's writes must land before the browser is taken away.
        if index + 1 == end && traces.sent {
            Deadline::new(self.scene.tab.timeout, false).calm(&mut self.scene.tab, &[], Calm::Written).await?;
            traces.snapshot = None;
        }
        Ok(entry)
    }

    /// `recorded` is the move's entry, or as an error the bare entry to be filled in. Gives the entry to keep.
    async fn perform(
        &mut self,
        Move { index, text, sentence, following }: Move<'_>,
        recorded: Result<RecordedStep, RecordedStep>,
        traces: &mut Traces,
    ) -> Result<RecordedStep, Failure> {
        let step = self.steps[index];
        self.filler.prepare(text, &self.scene.remembered)?;
        let sentence = match self.filler.sentence(sentence)? {
            Sentence::Act(Action::OpenLink(which)) if text == step.bound => {
                Sentence::Act(Action::Open(self.back_end_client.link(&which)?))
            }
            sentence => sentence,
        };
        let is_check = |at: &usize| matches!(self.steps[*at].sentence, Sentence::Check(_));
        let filled_check = |at: usize| match self.filler.sentence(&self.steps[at].sentence) {
            Ok(Sentence::Check(check)) => Some((at, check)),
            _ => None,
        };
        let checks: Vec<(usize, Check)> = following.clone().take_while(is_check).filter_map(filled_check).collect();
        let next_action = following.clone().find(|at| !is_check(at)).map(|at| &self.steps[at].sentence);
        let limits = self.job.environment.heal;
        let rounds = self.job.recording.as_ref().map_or(0, Recording::heal_rounds);
        let healing = Healing {
            allowed: !step.optional && limits.per_test > 0,
            so_far: self.heals,
            rounds,
            limits,
            model_client: self.model_client,
            sentence: text,
        };
        let healed_before = traces.heals.len();
        let performer = Performer {
            guidance: step.guidance.as_deref(),
            is_planned: text != step.bound,
            subject: (text != step.bound && matches!(step.sentence, Sentence::Free { .. }))
                .then(|| StepSubject::new(&step.bound, text, |text| self.filler.refill(text))),
            steps: &self.steps,
            job: self.job,
            filler: &self.filler,
            deadline: Deadline::new(self.scene.tab.timeout, step.optional && step.timeout.is_none()),
            entry: recorded.clone().ok().map(|entry| entry.map_text(&|text| self.filler.refill(text))),
            records: recorded.is_err() && !step.optional,
            expects_dialog: matches!(next_action, Some(Sentence::Act(Action::AnswerDialog { .. }))),
            new_snapshot: !self.camera.has_seen(&self.scene.tab),
            first_choice: traces.choices.len(),
            learned: RecordedStep::default(),
            sent: false,
            scene: &mut self.scene,
            healing,
            index,
            checks,
            traces,
        };
        let RecordedStep { whole, elements, heals, .. } =
            Box::pin(performer.perform(&sentence)).await?.map_text(&|text| self.filler.generalise(text));
        self.heals += (traces.heals.len() - healed_before) as u32;
        Ok(match recorded {
            Err(bare) => RecordedStep { whole: whole && !step.optional, elements, ..bare },
            Ok(mut entry) => {
                entry.heals.retain(|old| heals.iter().all(|new| new.element != old.element));
                entry.heals.extend(heals);
                entry
            }
        })
    }

    /// A test is recorded when it passes, and also when only a person's acceptance of a check is lacking,
    /// though a heal is kept only on a pass.
    /// Of a failure, only a model's failed check is kept, so that the next run cannot be given a kinder one.
    fn recording(&self, status: Status) -> Option<Recording> {
        if let Some((index, check)) = self.failed_check.clone().filter(|_| status == Status::Failed) {
            let mut entries = self
                .job
                .recording
                .as_ref()
                .map(|recording| recording.align(self.steps.iter().copied()))
                .unwrap_or_default();
            entries.resize(self.steps.len(), None);
            entries[index] = Some(check);
            return Some(Recording { version: recording::VERSION, steps: entries.into_iter().flatten().collect() });
        }
        let awaits_a_person =
            status == Status::NotVerified && self.entries.iter().flatten().any(|entry| entry.unaccepted);
        // A step that has not passed yet is recorded bare if it is optional, and otherwise left for a later run.
        let entry = |(step, entry): (&&Step, &Option<RecordedStep>)| {
            entry.clone().or_else(|| step.optional.then(|| RecordedStep::of(step)))
        };
        let mut recording = Recording {
            version: recording::VERSION,
            steps: self.steps.iter().zip(&self.entries).filter_map(entry).collect(),
        };
        if awaits_a_person {
            let rounds = self.job.recording.as_ref().map_or(0, Recording::heal_rounds);
            recording.steps.iter_mut().for_each(|entry| entry.forget_heals_after(rounds));
        }
        (status == Status::Passed || awaits_a_person).then_some(recording)
    }
}
