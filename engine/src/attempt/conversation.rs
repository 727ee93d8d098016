//! An attempt whose steps are not known yet: they come a few at a time, and each time the page is shown.

use super::RunningAttempt;
use crate::steps::model;
use crate::surface::DEFAULT_TIMEOUT;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::results::{Status, StepResult};
use reprise_language::secret::map_strings;
use reprise_language::test::Step;
use reprise_language::{limits, placeholder};
use serde_json::{Value, json};
use std::sync::OnceLock;
use tokio::sync::{mpsc, oneshot};

/// Some more steps to run.
pub struct SessionRequest {
    /// Each step comes with whether a person has confirmed it.
    pub steps: Vec<(Step, bool)>,
    pub wants_a_picture: bool,
    pub reply: oneshot::Sender<SessionReply>,
}

/// What came of a request. All of it is masked.
pub struct SessionReply {
    /// The results end with the first step that failed.
    pub steps: Vec<StepResult>,
    /// The page's text and its controls.
    pub page: Value,
    pub picture: Option<Vec<u8>>,
}

/// Room for as many steps as a test may have. An attempt borrows its steps for as long as it lasts.
pub fn room_for_steps() -> Vec<OnceLock<Step>> {
    std::iter::repeat_with(OnceLock::new).take(limits::STEPS).collect()
}

/// Serves requests until no more can come, or until there is no room for their steps.
pub async fn hold<'a>(
    mut attempt: RunningAttempt<'a>,
    room: &'a [OnceLock<Step>],
    mut requests: mpsc::Receiver<SessionRequest>,
) -> Result<(), Failure> {
    // The page is on an origin that is not the application's.
    let mut is_away = false;
    while let Some(SessionRequest { steps, wants_a_picture, reply }) = requests.recv().await {
        let progress = &mut attempt.progress;
        let first = progress.steps.len();
        let end = first + steps.len();
        let (steps, confirmed): (Vec<Step>, Vec<bool>) = steps.into_iter().unzip();
        let full = || Failure::new(FailureKind::Step, "the session has had all the steps that a test may have");
        let places = room.get(first..end).ok_or_else(full)?;
        progress.steps.extend(places.iter().zip(steps).map(|(place, step)| place.get_or_init(|| step)));
        progress.entries.resize(end, None);
        let mut results = Vec::new();
        for (index, is_confirmed) in (first..end).zip(confirmed) {
            let step = attempt.progress.steps[index];
            if is_away && uses_a_secret(step) {
                let failure =
                    Failure::new(FailureKind::Step, "the page is not the application's, so it is given no secret");
                results.push(StepResult { failure: Some(failure), ..attempt.progress.result(index, Status::Failed) });
                break;
            }
            attempt.progress.is_wary = !is_confirmed;
            let report = attempt.run_step(index, end).await.expect("a reporter with no sender holds no report");
            if step.sentence.direct().is_none() {
                is_away = !attempt.progress.job.environment.allows(&report.evidence.url);
            }
            let failure = report.result.failure.as_ref().map(|failure| failure.kind);
            results.push(report.result);
            if let Some(surface) = attempt.surface.as_mut().filter(|_| failure.is_some()) {
                let _ = surface.recover(failure, attempt.progress.cancel.clone()).await;
                break;
            }
        }
        let (page, picture) = show_page(&mut attempt, wants_a_picture).await;
        let _ = reply.send(SessionReply { steps: results, page, picture });
    }
    Ok(())
}

fn uses_a_secret(step: &Step) -> bool {
    placeholder::names(&step.templates()).iter().any(|name| name.starts_with("secret.") || name.starts_with("totp."))
}

async fn show_page(
    RunningAttempt { progress, surface }: &mut RunningAttempt<'_>,
    wants_a_picture: bool,
) -> (Value, Option<Vec<u8>>) {
    let Some(surface) = surface else { return (Value::Null, None) };
    let mask = &progress.filler.mask;
    let timeout = progress.job.environment.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let view = model::view(progress.job, surface.as_mut(), timeout, "", |_| true).await.map_err(Failure::from);
    let picture = match &view {
        Ok(view) if wants_a_picture && view.may_be_pictured() => surface.screenshot(mask, None).await.ok(),
        _ => None,
    };
    let page = view.map_or_else(|failure| json!({"unseen": failure.message}), |view| json!(view));
    (map_strings(&page, &|text| mask.text(text).into_owned()).unwrap_or_default(), picture)
}
