//! An attempt whose steps are not known yet: they come a few at a time, and each time the page is shown.

use super::Attempt;
use crate::browser::Session;
use crate::direct::BackEndClient;
use crate::tab::Tab;
use crate::{Engine, capture, model_client};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::Job;
use reprise_domain::results::StepResult;
use reprise_language::limits;
use reprise_language::secret::map_strings;
use reprise_language::test::Step;
use serde_json::{Value, json};
use std::cell::OnceCell;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

pub struct Turn {
    /// Each with whether it has been confirmed.
    pub steps: Vec<(Step, bool)>,
    pub wants_a_picture: bool,
    pub reply: oneshot::Sender<Seen>,
}

/// All of it is masked.
pub struct Seen {
    /// Up to the first that failed.
    pub steps: Vec<StepResult>,
    /// Its text and its controls.
    pub page: Value,
    pub picture: Option<Vec<u8>>,
}

/// It ends when no more turns can come, or after as many steps as a test may have.
pub async fn hold(
    job: &Job,
    session: &dyn Session,
    engine: &Engine,
    mut turns: mpsc::Receiver<Turn>,
) -> Result<(), Failure> {
    // An attempt borrows its steps for as long as it lasts.
    let kept: Vec<OnceCell<Step>> = std::iter::repeat_with(OnceCell::new).take(limits::STEPS).collect();
    let back_end_client = BackEndClient::start(job, &engine.launch).await?;
    let (reports, _) = mpsc::channel(1);
    let mut attempt =
        Attempt::new(job, Tab::new(session, CancellationToken::new()), &engine.models, back_end_client, reports);
    attempt.prepare().await?;
    let mut is_away = false;
    while let Some(Turn { steps, wants_a_picture, reply }) = turns.recv().await {
        let first = attempt.steps.len();
        let mut results = Vec::new();
        let (steps, confirmed) = steps.into_iter().unzip::<_, _, Vec<_>, Vec<_>>();
        let places = kept
            .get(first..first + steps.len())
            .ok_or_else(|| Failure::new(FailureKind::Step, "the session has had all the steps that a test may have"))?;
        attempt.steps.extend(places.iter().zip(steps).map(|(place, step)| place.get_or_init(|| step)));
        attempt.entries.resize(attempt.steps.len(), None);
        for index in first..attempt.steps.len() {
            let templates = attempt.steps[index].templates();
            if is_away
                && reprise_language::placeholder::names(&templates)
                    .iter()
                    .any(|name| name.starts_with("secret.") || name.starts_with("totp."))
            {
                let failure = Some(Failure::new(
                    FailureKind::Step,
                    "the page is not the application's, so it is given no secret",
                ));
                results.push(StepResult {
                    failure,
                    ..super::result(job, attempt.steps[index], index, reprise_domain::results::Status::Failed)
                });
                break;
            }
            attempt.scene.is_wary = !confirmed[index - first];
            let report = attempt.run_step(index, attempt.steps.len()).await;
            if attempt.steps[index].sentence.direct().is_none() {
                is_away = !job.environment.allows(&report.evidence.url);
            }
            let failed = report.result.failure.as_ref().map(|failure| failure.kind);
            results.push(report.result);
            if let Some(kind) = failed {
                let _ = attempt.scene.recover(matches!(kind, FailureKind::Hang | FailureKind::Busy)).await;
                break;
            }
        }
        let tab = &mut attempt.scene.tab;
        let mask = &attempt.filler.mask;
        let view = model_client::view(job, tab, "", |_| true).await.map_err(Failure::from);
        let picture = match &view {
            Ok(view) if wants_a_picture && view.may_be_pictured() => capture::screenshot(tab, mask).await.ok(),
            _ => None,
        };
        let page = view.map_or_else(|failure| json!({"unseen": failure.message}), |view| json!(view));
        let _ = reply.send(Seen {
            steps: results,
            page: map_strings(&page, &|text| mask.text(text).into_owned()).unwrap_or_default(),
            picture,
        });
    }
    Ok(())
}
