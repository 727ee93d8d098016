//! A direct step among a browser's. The two share their cookies.

use super::{Attempt, trace_direct};
use crate::deadline::Deadline;
use crate::direct::Shared;
use crate::page_state::Calm;
use crate::tab::Result;
use reprise_domain::failure::Failure;
use reprise_domain::job::StepReport;
use reprise_domain::recording::RecordedStep;
use reprise_domain::results::{Status, StepResult};

impl Attempt<'_> {
    pub(super) async fn run_direct(&mut self, index: usize, result: StepResult) -> StepReport {
        let step = self.steps[index];
        let fetches = step.sentence.direct().is_some_and(|direct| direct.gives().is_some());
        let mut halt = if fetches { self.hand_over().await.err() } else { None };
        let mut report = StepReport { result, ..StepReport::default() };
        if halt.is_none() {
            let shared = Shared {
                filler: &mut self.filler,
                remembered: &mut self.scene.remembered,
                cancel: &self.scene.tab.cancel,
            };
            report = self.back_end_client.step(step, &self.steps[index + 1..], report.result, shared).await;
            let tab = &self.scene.tab;
            let new = std::mem::take(&mut self.back_end_client.new_cookies);
            halt = if new.is_empty() { None } else { tab.guard(tab.session.set_cookies(&new)).await.err() };
        }
        let mut failure = halt.map(Failure::from);
        if failure.is_none() && report.result.failure.is_none() && index + 1 == self.job.test.steps.len() {
            failure = self.see_writes_through(index).await.err();
        }
        if let Some(failure) = failure {
            report.result.status = Status::Failed;
            report.result.failure = self.filler.mask.value(failure);
        }
        // What the page sent meanwhile belongs to the action before this step.
        let is_last = index + 1 == self.job.test.steps.len() || report.result.failure.is_some();
        let late = self
            .filler
            .mask
            .value(self.scene.tab.session.activity().update(|state| state.take_evidence(is_last)))
            .unwrap_or_default();
        report.evidence.requests.splice(..0, late.requests);
        report.evidence.console = late.console;
        report.evidence.errors = late.errors;
        self.entries[index] = Some(RecordedStep::of(step));
        self.note_seeding();
        self.confirmed |= trace_direct(self.job, step, &self.back_end_client, &mut report, &mut self.trace);
        report
    }

    /// The last action's writes must have landed before anything is asked about them.
    async fn hand_over(&mut self) -> Result<()> {
        let tab = &mut self.scene.tab;
        Deadline::new(tab.timeout, false).calm(tab, &[], Calm::Written).await?;
        self.back_end_client.cookies = tab.guard(tab.session.cookies()).await?;
        Ok(())
    }
}
