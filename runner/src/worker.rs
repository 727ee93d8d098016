//! The trait for whatever carries out an attempt: the engine or, in the load harness, a simulation.

pub use reprise_engine::Engine as Browsers;

use reprise_domain::job::{AttemptOutcome, Job, StepReport};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

pub trait Worker {
    /// Carries out one attempt, with the same contract as [`Browsers::run`].
    fn run(
        &self,
        job: &Job,
        steps: mpsc::Sender<StepReport>,
        cancel: CancellationToken,
        lapse: impl Future<Output = ()>,
    ) -> impl Future<Output = Option<AttemptOutcome>>;

    fn close(&self) -> impl Future<Output = ()>;
}

impl Worker for Browsers {
    async fn run(
        &self,
        job: &Job,
        steps: mpsc::Sender<StepReport>,
        cancel: CancellationToken,
        lapse: impl Future<Output = ()>,
    ) -> Option<AttemptOutcome> {
        Box::pin(Self::run(self, job, steps, cancel, lapse)).await
    }

    async fn close(&self) {
        Self::close(self).await;
    }
}
