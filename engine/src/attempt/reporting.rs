//! What an attempt reports, whether or not it has a browser.

use crate::direct::BackEndClient;
use crate::filling::Filler;
use reprise_domain::defects::SeededDefect;
use reprise_domain::failure::Failure;
use reprise_domain::job::{Job, StepReport};
use reprise_domain::results::{Status, StepResult, Trace};
use reprise_domain::review::trace_step;
use reprise_language::test::Step;
use std::time::Duration;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;
use tracing::field::Empty;

pub fn result(job: &Job, step: &Step, index: usize, status: Status) -> StepResult {
    let text = step.text.clone();
    let place = step.place.clone();
    let clean_up = index >= job.test.steps.len();
    StepResult { number: index as u32 + 1, text, place, clean_up, status, ..StepResult::default() }
}

pub struct StepSpan(tracing::Span);

pub fn span(filler: &Filler, step: &Step, index: usize) -> StepSpan {
    let text = filler.mask.text(&step.text).into_owned();
    StepSpan(tracing::info_span!("step", number = index + 1, text, status = Empty, otel.status_code = Empty))
}

impl StepSpan {
    pub async fn around(self, step: impl Future<Output = StepReport>) -> StepReport {
        let report = step.instrument(self.0.clone()).await;
        self.0.record("status", report.result.status.as_str());
        self.0.record("otel.status_code", report.result.failure.as_ref().map(|_| "error"));
        report
    }
}

/// Adds a direct step to the trace, and says whether it confirmed a check.
pub fn trace_direct(
    job: &Job,
    step: &Step,
    back_end_client: &BackEndClient,
    report: &mut StepReport,
    trace: &mut Trace,
) -> bool {
    if report.result.clean_up {
        return false;
    }
    if let Some(defect) = job.defect.as_ref().filter(|defect| defect.step == report.result.number) {
        trace.seeded = Some(SeededDefect {
            has_struck: back_end_client.has_seeded,
            ..SeededDefect::new(defect.step, &defect.fault)
        });
    }
    trace.steps.push(trace_step(step, report, &job.environment));
    report.trace =
        report.result.failure.as_ref().filter(|failure| failure.kind.is_the_tests()).map(|_| Box::new(trace.clone()));
    report.result.status == Status::Passed && step.sentence.is_check() && !step.optional
}

/// The attempt's status, with its masked reason. `doubt` is why it cannot count as verified, whatever it confirmed.
pub fn conclude(
    failure: Option<Failure>,
    doubt: Option<String>,
    confirmed: bool,
    filler: &Filler,
) -> (Status, Option<String>) {
    let (status, reason) = match failure {
        Some(Failure { kind, message, .. }) if !kind.is_the_tests() => (Status::Unverifiable, Some(message)),
        Some(_) => (Status::Failed, None),
        None if doubt.is_some() => (Status::NotVerified, doubt),
        None if confirmed => (Status::Passed, None),
        None => (Status::NotVerified, Some("no check was confirmed: add a step such as `I see \"…\"`".to_owned())),
    };
    (status, reason.map(|reason| filler.mask.text(&reason).into_owned()))
}

/// Cancels the clean-up some time after its run. It never ends.
pub async fn give_up(run: &CancellationToken, clean_up: &CancellationToken, after: Duration) {
    run.cancelled().await;
    tokio::time::sleep(after).await;
    clean_up.cancel();
    std::future::pending().await
}
