//! Runs one attempt of one test in a real browser, a step at a time.
//!
//! The page observes (`page/`), `reprise_domain` judges, and this crate waits and acts between them.
//! Nothing leaves it unmasked.

mod attempt;
mod browser;
mod capture;
mod filling;
mod oracle;
mod patience;
mod sight;
mod sign_in;
mod steps;
mod tab;

pub use browser::programs;
pub use browser::{Driver, Launch};

use browser::pool::Pool;
use reprise_domain::job::{Job, Outcome, StepReport};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

/// The browsers of one machine. They start on first need and are shared between attempts.
pub struct Engine {
    pool: Pool,
    models: reprise_model::Models,
    ready: browser::ready::Ready,
}

impl Engine {
    pub fn new(launch: Launch) -> Self {
        Self {
            pool: Pool::new(launch),
            models: reprise_model::Models::default(),
            ready: browser::ready::Ready::default(),
        }
    }

    /// Runs the job's steps and then its clean-up, sending each step as it ends.
    pub async fn run(&self, job: &Job, reports: mpsc::Sender<StepReport>, cancel: CancellationToken) -> Outcome {
        let start = async {
            self.ready.wait(&job.environment).await.map_err(Outcome::unverifiable)?;
            self.pool.session(job).await.map_err(|error| Outcome {
                no_browser: matches!(error, browser::Error::Launch(_)),
                ..Outcome::unverifiable(error.to_string())
            })
        };
        let lease = match cancel.run_until_cancelled(start).await {
            Some(Ok(lease)) => lease,
            Some(Err(outcome)) => return outcome,
            None => return Outcome::unverifiable(attempt::CANCELLED),
        };
        let outcome = attempt::run(job, lease.session(), &self.models, reports, cancel).await;
        self.pool.release(lease).await;
        outcome
    }

    /// Ends every browser and waits until its processes and profile are gone.
    pub async fn close(&self) {
        self.pool.close().await;
    }
}
