//! What an attempt has gathered so far, and what that comes to: its status and its recording.

use crate::direct::BackEndClient;
use crate::filling::Filler;
use crate::seeding::ActiveDefect;
use crate::surface::{DEFAULT_TIMEOUT, StepMemory, StepReporter};
use reprise_domain::failure::Failure;
use reprise_domain::job::Job;
use reprise_domain::recording::{self, RecordedStep, Recording};
use reprise_domain::results::{Status, StepResult, StepTrace, Trace};
use reprise_domain::traffic::Exemptions;
use reprise_language::test::Step;
use reprise_model::Models;
use std::sync::Arc;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// What an attempt is given.
pub struct AttemptParts<'a> {
    pub job: &'a Job,
    pub models: &'a Models,
    pub cancel: CancellationToken,
    pub defect: Option<Arc<ActiveDefect>>,
}

pub struct AttemptProgress<'a> {
    pub job: &'a Job,
    pub models: &'a Models,
    pub cancel: CancellationToken,
    defect: Option<Arc<ActiveDefect>>,
    /// The steps and then the clean-up, and what is recorded for each.
    pub steps: Vec<&'a Step>,
    pub entries: Vec<Option<RecordedStep>>,
    pub filler: Filler,
    pub memory: StepMemory,
    pub back_end_client: BackEndClient<'a>,
    /// No element is clicked if any of its names says that it may pay, delete or send.
    pub is_wary: bool,
    /// A check has passed that the test's result can rest on.
    pub has_confirmed: bool,
    /// Why the test cannot count as verified, whatever else it confirms.
    pub doubt: Option<String>,
    /// How many of its elements have been healed.
    pub heals: u32,
    pub trace: Trace,
    pub reporter: StepReporter,
    /// Checks that a model has just made and that failed, with their step's index.
    pub failed_check: Option<(usize, RecordedStep)>,
}

impl<'a> AttemptProgress<'a> {
    pub fn new(
        AttemptParts { job, models, cancel, defect }: AttemptParts<'a>,
        back_end_client: BackEndClient<'a>,
    ) -> Self {
        let steps: Vec<&Step> = job.test.steps.iter().chain(&job.test.after).collect();
        Self {
            entries: recorded_entries(job, &steps),
            filler: Filler::new(job),
            memory: StepMemory { remembered: job.inherited.remembered.clone(), ..StepMemory::default() },
            trace: Trace { seeded: defect.as_deref().map(ActiveDefect::report), ..Trace::default() },
            is_wary: false,
            has_confirmed: false,
            doubt: None,
            heals: 0,
            reporter: StepReporter::new(job.all_pictures),
            failed_check: None,
            job,
            models,
            cancel,
            defect,
            steps,
            back_end_client,
        }
    }

    pub fn timeout_of(&self, index: usize) -> Duration {
        self.steps[index].timeout.or(self.job.environment.timeout).unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Whether the step is the last before the clean-up.
    pub fn ends_test(&self, index: usize) -> bool {
        index + 1 == self.job.test.steps.len()
    }

    pub fn exemptions(&self, index: usize) -> Exemptions<'_> {
        Exemptions { environment: &self.job.environment, steps: &self.steps, current: index }
    }

    /// A step's result, with nothing in it but its status.
    pub fn result(&self, index: usize, status: Status) -> StepResult {
        let Step { text, place, .. } = self.steps[index];
        let clean_up = index >= self.job.test.steps.len();
        StepResult {
            number: index as u32 + 1,
            text: text.clone(),
            place: place.clone(),
            clean_up,
            status,
            ..StepResult::default()
        }
    }

    pub fn add_to_trace(&mut self, step: StepTrace) {
        self.trace.steps.push(step);
        for (index, digest) in self.reporter.digests.drain(..) {
            if let Some(step) = self.trace.steps.get_mut(index) {
                digest.add_to(step);
            }
        }
        self.trace.seeded = self.defect.as_deref().map(ActiveDefect::report);
    }

    /// The trace that goes with a failed step's report, so that the failure can be explained before the attempt ends.
    pub fn trace_for(&self, failure: &Failure) -> Option<Box<Trace>> {
        failure.kind.is_the_tests().then(|| Box::new(self.trace.clone()))
    }

    /// The attempt's status, with its masked reason.
    pub fn conclude(&self, failure: Option<&Failure>) -> (Status, Option<String>) {
        let (status, reason) = match (failure, &self.doubt) {
            (Some(failure), _) if !failure.kind.is_the_tests() => {
                (Status::Unverifiable, Some(failure.message.as_str()))
            }
            (Some(_), _) => (Status::Failed, None),
            (None, Some(doubt)) => (Status::NotVerified, Some(doubt.as_str())),
            (None, None) if self.has_confirmed => (Status::Passed, None),
            (None, None) => (Status::NotVerified, Some("no check was confirmed: add a step such as `I see \"…\"`")),
        };
        (status, reason.map(|reason| self.filler.mask.text(reason).into_owned()))
    }

    /// A test is recorded when it passes, and also when only a person's acceptance of a check is lacking,
    /// though a heal is kept only on a pass.
    /// Of a failure, only a model's failed check is kept, so that the next run cannot be given a kinder one.
    pub fn recording(&self, status: Status) -> Option<Recording> {
        if let Some((index, check)) = self.failed_check.clone().filter(|_| status == Status::Failed) {
            let mut entries = recorded_entries(self.job, &self.steps);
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

/// What the job's recording has for each step.
fn recorded_entries(job: &Job, steps: &[&Step]) -> Vec<Option<RecordedStep>> {
    job.recording.as_ref().map_or_else(|| vec![None; steps.len()], |recording| recording.align(steps.iter().copied()))
}
