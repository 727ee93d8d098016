//! Runs one attempt of one test in a real browser, a step at a time.
//!
//! The page observes (`page/`), `reprise_domain` judges, and this crate waits and acts between them.
//! Nothing leaves it unmasked.

mod attempt;
mod browser;
mod capture;
mod deadline;
mod direct;
mod filling;
mod model_client;
mod page_state;
mod sheets;
mod sign_in;
mod steps;
mod tab;
mod tls;

pub use attempt::conversation::{Seen, Turn};
pub use browser::{Driver, Launch, programs};
pub use direct::Files;

use browser::pool::Pool;
use reprise_domain::job::{AttemptOutcome, Job, StepReport};
use reprise_model::Models;
use std::sync::Arc;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

/// The browsers of one machine. They start on first need and are shared between attempts.
pub struct Engine {
    launch: Launch,
    pool: Pool,
    models: Arc<Models>,
    ready: browser::ready::Ready,
    sheets: sheets::Sheets,
}

impl Engine {
    pub fn new(launch: Launch, models: Arc<Models>) -> Self {
        let ready = browser::ready::Ready::new(launch.egress_policy.clone());
        let sheets = sheets::Sheets::new(launch.egress_policy.clone());
        Self { ready, sheets, pool: Pool::new(launch.clone()), launch, models }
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
            self.ready.wait(&job.environment).await.map_err(AttemptOutcome::unverifiable)?;
            if !job.test.uses_a_browser() {
                return Ok(None);
            }
            self.pool.session(job).await.map(Some).map_err(|error| AttemptOutcome {
                no_browser: matches!(error, browser::Error::Launch(_)),
                ..AttemptOutcome::unverifiable(error.to_string())
            })
        };
        let lease = match cancel.run_until_cancelled(start.instrument(tracing::info_span!("open browser"))).await {
            Some(Ok(lease)) => lease,
            Some(Err(outcome)) => return Some(outcome),
            None => return Some(AttemptOutcome::unverifiable(attempt::CANCELLED)),
        };
        let work = async {
            match &lease {
                Some(lease) => attempt::run(job, lease.session(), self, reports, cancel).await,
                None => attempt::browserless::run(job, &self.launch, reports, cancel).await,
            }
        };
        let outcome = tokio::select! {
            biased;
            () = lapse => None,
            outcome = work => Some(outcome),
        };
        if let Some(lease) = lease {
            self.pool.release(lease).await;
        }
        outcome
    }

    /// Holds a browser open for steps that come a few at a time. The job's test has none of its own. An error is masked.
    pub async fn converse(&self, job: &Job, turns: mpsc::Receiver<Turn>) -> Result<(), String> {
        self.ready.wait(&job.environment).await?;
        let lease = self.pool.session(job).await.map_err(|error| error.to_string())?;
        let held = attempt::conversation::hold(job, lease.session(), self, turns).await;
        self.pool.release(lease).await;
        held.map_err(|failure| filling::Filler::new(job).mask.text(&failure.message).into_owned())
    }

    /// Ends every browser and waits until its processes and profile are gone.
    pub async fn close(&self) {
        self.pool.close().await;
    }
}
