//! Runs one attempt of one test, a step at a time.
//!
//! A surface observes and acts, `reprise_domain` judges, and this crate waits and decides between them. Nothing leaves
//! it unmasked. Read it from `attempt/` (the step loop) through `steps/` (one sentence) and `surface/` to `web/`.

mod attempt;
mod direct;
mod filling;
mod launch;
mod ready;
mod seeding;
mod sheets;
mod steps;
mod surface;
mod trust;
mod web;

pub use attempt::conversation::{SessionReply, SessionRequest};
pub use launch::{Files, Launch};
pub use reprise_driver::{Driver, programs};

use attempt::{AttemptParts, RunningAttempt, conversation};
use direct::BackEndClient;
use filling::Filler;
use ready::Readiness;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::{AttemptOutcome, Job, StepReport};
use reprise_domain::results::Status;
use reprise_driver::tls::Trust;
use reprise_driver::{BrowserPool, LaunchOptions, Session, SessionLease};
use reprise_model::Models;
use seeding::{ActiveDefect, SeededFetches, SeededSurface};
use sheets::SheetFetcher;
use std::sync::Arc;
use surface::Surface;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;
use web::WebSurface;

/// The browsers of one machine. They start on first need and are shared between attempts.
pub struct Engine {
    launch: Launch,
    pool: BrowserPool,
    models: Arc<Models>,
    readiness: Readiness,
    sheets: SheetFetcher,
}

impl Engine {
    pub fn new(launch: Launch, models: Arc<Models>) -> Self {
        let Launch { driver, headed, egress_policy, .. } = launch.clone();
        let readiness = Readiness::new(egress_policy.clone());
        let sheets = SheetFetcher::new(egress_policy.clone());
        let pool = BrowserPool::new(LaunchOptions { driver, headed, egress_policy, page_script: web::PAGE_SCRIPT });
        Self { launch, pool, models, readiness, sheets }
    }

    /// Runs the job's steps and then its clean-up, sending each step as it ends.
    ///
    /// `lapse` is asked before each thing that the attempt does. Once it is ready the attempt does nothing more, not even
    /// its clean-up: its tabs are closed, and it has no outcome.
    pub async fn run(
        &self,
        job: &Job,
        reports: mpsc::Sender<StepReport>,
        cancel: CancellationToken,
        lapse: impl Future<Output = ()>,
    ) -> Option<AttemptOutcome> {
        let start = async {
            let trust = trust::trust_of(job);
            if trust != Trust::Machine {
                trust.config().map_err(|error| AttemptOutcome::unverifiable(error.to_string()))?;
            }
            self.readiness.wait(job).await.map_err(|error| AttemptOutcome::unverifiable(error.to_string()))?;
            if !job.test.uses_a_browser() {
                return Ok(None);
            }
            self.lease(job).await.map(Some).map_err(|error| AttemptOutcome {
                no_browser: matches!(error, reprise_driver::Error::Launch(_)),
                ..AttemptOutcome::unverifiable(error.to_string())
            })
        };
        let lease = match cancel.run_until_cancelled(start.instrument(tracing::info_span!("open browser"))).await {
            Some(Ok(lease)) => lease,
            Some(Err(outcome)) => return Some(outcome),
            None => return Some(AttemptOutcome::unverifiable(Failure::cancelled().message)),
        };
        let work = async {
            let attempt = match self.begin_attempt(job, lease.as_ref().map(SessionLease::session), cancel).await {
                Ok(attempt) => attempt,
                Err(failure) => return AttemptOutcome::unverifiable(failure.message),
            };
            let (outcome, wanted_sheets, mask) = attempt.run(reports).await;
            let mut sheets = self.sheets.gather(job, wanted_sheets).await;
            sheets.values_mut().for_each(|css| *css = mask.text(css).into_owned());
            AttemptOutcome { sheets, ..outcome }
        };
        let outcome = tokio::select! {
            biased;
            () = lapse => None,
            outcome = work => Some(outcome),
        };
        match (lease, outcome.as_ref().map(|outcome| outcome.status)) {
            (Some(lease), Some(Status::Passed)) => self.pool.recycle(lease).await,
            (Some(lease), _) => self.pool.release(lease).await,
            (None, _) => {}
        }
        outcome
    }

    /// Holds a browser open for steps that come a few at a time. The job's test has none of its own. A failure is masked.
    pub async fn converse(&self, job: &Job, requests: mpsc::Receiver<SessionRequest>) -> Result<(), Failure> {
        self.readiness.wait(job).await.map_err(|error| Failure::new(FailureKind::Navigation, error.to_string()))?;
        let lease = self.lease(job).await.map_err(|error| Failure::new(FailureKind::Browser, error.to_string()))?;
        let room = conversation::room_for_steps();
        let held = async {
            let attempt = self.begin_attempt(job, Some(lease.session()), CancellationToken::new()).await?;
            conversation::hold(attempt, &room, requests).await
        };
        let held = held.await;
        self.pool.release(lease).await;
        held
    }

    /// Ends every browser and waits until its processes and profile are gone.
    pub async fn close(&self) {
        self.pool.close().await;
    }

    async fn lease(&self, job: &Job) -> reprise_driver::Result<SessionLease> {
        let rules = web::first_rules(job);
        // A file in the cache would get past a stub or a seeded defect.
        let may_share = !job.is_rerun && !rules.expects_more && !job.test.steps.is_empty();
        self.pool.session(&job.environment.browser, &rules, may_share.then_some(&job.run)).await
    }

    /// Puts together the attempt's back-end client and its surface, with the job's defect around both. A failure is masked.
    async fn begin_attempt<'a>(
        &'a self,
        job: &'a Job,
        session: Option<&'a dyn Session>,
        cancel: CancellationToken,
    ) -> Result<RunningAttempt<'a>, Failure> {
        let masked = |failure: Failure| Filler::new(job).mask.value(failure).unwrap_or_default();
        let defect = job.defect.clone().map(|defect| Arc::new(ActiveDefect::new(defect)));
        let back_end_client =
            BackEndClient::start(job, &self.launch, SeededFetches::new(defect.clone())).await.map_err(masked)?;
        let mut surface: Option<Box<dyn Surface>> = None;
        if let Some(session) = session {
            let web = WebSurface::open(session, job, cancel.clone()).await.map_err(|halt| {
                let message = format!("the browser could not be set up: {}", Failure::from(halt).message);
                masked(Failure::new(FailureKind::Browser, message))
            })?;
            surface = Some(match defect.clone() {
                Some(defect) => Box::new(SeededSurface::new(web, defect)),
                None => Box::new(web),
            });
        }
        Ok(RunningAttempt::new(AttemptParts { job, models: &self.models, cancel, defect }, back_end_client, surface))
    }
}
