//! An attempt whose steps are all direct, for which no browser is started.

use super::{TO_CLEAN_UP, conclude, give_up, result, span, trace_direct};
use crate::browser::Launch;
use crate::direct::{BackEndClient, Shared};
use crate::filling::Filler;
use crate::sign_in;
use reprise_domain::job::{AttemptOutcome, Handoff, Job, StepReport};
use reprise_domain::results::{Status, Trace};
use reprise_language::test::Step;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub async fn run(
    job: &Job,
    launch: &Launch,
    reports: mpsc::Sender<StepReport>,
    cancel: CancellationToken,
) -> AttemptOutcome {
    let mut filler = Filler::new(job);
    let mut back_end_client = match BackEndClient::start(job, launch).await {
        Ok(back_end_client) => back_end_client,
        Err(failure) => return AttemptOutcome::unverifiable(filler.mask.text(&failure.message)),
    };
    back_end_client.cookies = job.inherited.session.as_ref().map(sign_in::cookies).unwrap_or_default();
    let steps: Vec<&Step> = job.test.steps.iter().chain(&job.test.after).collect();
    let mut remembered = job.inherited.remembered.clone();
    let mut carry = Handoff::default();
    let mut trace = Trace::default();
    let mut failures = [None, None];
    let mut confirmed = false;
    let grace = CancellationToken::new();
    let work = async {
        for (index, step) in steps.iter().enumerate() {
            let is_clean_up = index >= job.test.steps.len();
            let failure = &mut failures[usize::from(is_clean_up)];
            let mut report = StepReport { result: result(job, step, index, Status::Skipped), ..StepReport::default() };
            if failure.is_none() {
                let cancel = if is_clean_up { &grace } else { &cancel };
                let own = span(&filler, step, index);
                let shared = Shared { filler: &mut filler, remembered: &mut remembered, cancel };
                report = own
                    .around(back_end_client.step(
                        step,
                        &steps[index + 1..],
                        result(job, step, index, Status::Passed),
                        shared,
                    ))
                    .await;
                confirmed |= trace_direct(job, step, &back_end_client, &mut report, &mut trace);
                failure.clone_from(&report.result.failure);
            }
            if index + 1 == job.test.steps.len() {
                let session = job.keeps_session.then(|| sign_in::of_cookies(back_end_client.cookies.clone()));
                carry = Handoff { remembered: remembered.clone(), session };
            }
            let _ = reports.send(report).await;
        }
    };
    tokio::select! { () = work => {}, () = give_up(&cancel, &grace, TO_CLEAN_UP) => {} }
    let (status, reason) = conclude(failures[0].take(), None, confirmed, &filler);
    AttemptOutcome { status, reason, carry, trace, ..AttemptOutcome::unverifiable("") }
}
