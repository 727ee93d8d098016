//! A direct step in an attempt. If the attempt has a surface, the two share their cookies.

use super::progress::AttemptProgress;
use crate::direct::StepContext;
use crate::surface::{Deadline, Pace, Quiescence, Result, Surface};
use reprise_domain::failure::Failure;
use reprise_domain::job::StepReport;
use reprise_domain::recording::RecordedStep;
use reprise_domain::results::Status;
use reprise_domain::review::trace_step;

pub async fn run_alone(progress: &mut AttemptProgress<'_>, index: usize) -> StepReport {
    let report = perform(progress, index).await;
    note(progress, index, report)
}

pub async fn run_beside(surface: &mut dyn Surface, progress: &mut AttemptProgress<'_>, index: usize) -> StepReport {
    let mut report = StepReport { result: progress.result(index, Status::Passed), ..StepReport::default() };
    if let Err(halt) = perform_beside(surface, progress, index, &mut report).await {
        report.result.status = Status::Failed;
        report.result.failure = progress.filler.mask.value(Failure::from(halt));
    }
    // What the page sent meanwhile belongs to the action before this step.
    let late = surface.take_evidence(progress.ends_test(index) || report.result.failure.is_some());
    let late = progress.filler.mask.value(late).unwrap_or_default();
    report.evidence.requests.splice(..0, late.requests);
    report.evidence.console = late.console;
    report.evidence.errors = late.errors;
    note(progress, index, report)
}

async fn perform_beside(
    surface: &mut dyn Surface,
    progress: &mut AttemptProgress<'_>,
    index: usize,
    report: &mut StepReport,
) -> Result<()> {
    let timeout = progress.timeout_of(index);
    surface.set_timeout(timeout);
    if progress.steps[index].sentence.direct().is_some_and(|direct| direct.gives().is_some()) {
        // The last action's writes must have landed before anything is asked about them.
        let pace = Pace::of(progress.steps[index], progress.job);
        Deadline::at_pace(timeout, pace).settle(surface, &[], Quiescence::Written).await?;
        surface.give_back_lead().await?;
        progress.back_end_client.cookies = surface.cookies().await?;
    }
    *report = perform(progress, index).await;
    let new_cookies = std::mem::take(&mut progress.back_end_client.new_cookies);
    if !new_cookies.is_empty() {
        surface.set_cookies(&new_cookies).await?;
    }
    if report.result.failure.is_none() && progress.ends_test(index) {
        surface.finish_test(&progress.exemptions(index)).await?;
    }
    Ok(())
}

async fn perform(progress: &mut AttemptProgress<'_>, index: usize) -> StepReport {
    let result = progress.result(index, Status::Passed);
    let AttemptProgress { back_end_client, steps, filler, memory, cancel, .. } = progress;
    let context = StepContext { filler, remembered: &mut memory.remembered, cancel };
    back_end_client.step(steps[index], &steps[index + 1..], result, context).await
}

/// Adds the step to the attempt's recording and trace.
fn note(progress: &mut AttemptProgress<'_>, index: usize, mut report: StepReport) -> StepReport {
    let step = progress.steps[index];
    progress.entries[index] = Some(RecordedStep::of(step));
    if !report.result.clean_up {
        progress.add_to_trace(trace_step(step, &report, &progress.job.environment));
        report.trace = report.result.failure.as_ref().and_then(|failure| progress.trace_for(failure));
        progress.has_confirmed |=
            report.result.status == Status::Passed && step.sentence.is_check() && step.can_confirm();
    }
    report
}
