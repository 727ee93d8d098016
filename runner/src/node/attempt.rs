//! One attempt on a node, from its job to its last report.

use super::Node;
use crate::leases::Lease;
use crate::worker::Worker;
use reprise_domain::job::{AttemptOutcome, Job, StepReport};
use reprise_domain::results::Status;
use reprise_domain::scheduling::Loss;
use reprise_language::secret::Secret;
use reprise_proto::{Reported, ReportedStep, trace, v1};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::Instant;
use tracing::Instrument;
use tracing::field::Empty;

/// How long a node takes no work after its browser has failed to start. Such a node is always idle, and would otherwise
/// use up the tries of every test.
const REST: Duration = Duration::from_secs(30);

impl Node {
    pub async fn attempt(
        &self,
        worker: &impl Worker,
        (mut job, lease): (Job, Lease),
        reports: &mpsc::Sender<v1::AttemptReport>,
    ) {
        let attempt = job.attempt.as_str();
        let test = job.test.id.as_str();
        let runner = &self.settings.name;
        let span =
            tracing::info_span!(parent: None, "attempt", otel.kind = "consumer", attempt, test, runner, status = Empty);
        let span = trace::under(&job.traceparent, span);
        if job.environment.traceparent {
            let context = trace::of(&span).unwrap_or_else(|| job.traceparent.clone());
            job.environment.headers.push((trace::HEADER.to_owned(), Secret::new(context)));
        }
        let send = async |reported: Reported| {
            let _ = reports
                .send(v1::AttemptReport { attempt: job.attempt.to_string(), report: Some(reported.into()) })
                .await;
        };
        let (steps, mut stepped) = mpsc::channel::<StepReport>(1);
        let cancel = lease.cancel.child_token();
        let work = async {
            let hand_back = async {
                self.stop.hand_back.cancelled().await;
                cancel.cancel();
                std::future::pending().await
            };
            tokio::select! {
                outcome = worker.run(&job, steps, cancel.clone(), lease.lapse()).instrument(span.clone()) => outcome,
                never = hand_back => never,
            }
        };
        // A step that failed because the attempt was cut short is held back until the outcome is known, so that a lost
        // attempt shows no failure.
        let relay = async {
            let mut last_snapshot = None;
            let mut held_back = Vec::new();
            while let Some(step) = stepped.recv().await {
                let own_snapshot = step.snapshot.as_ref().map(|_| step.result.number);
                let step = Box::new(ReportedStep::new(step, last_snapshot));
                last_snapshot = own_snapshot.or(last_snapshot);
                match held_back.is_empty() && (step.result.status != Status::Failed || step.trace.is_some()) {
                    true => send(Reported::Step(step)).await,
                    false => held_back.push(step),
                }
            }
            held_back
        };
        let (outcome, held_back) = tokio::join!(work, relay);
        match self.judge(outcome, &lease) {
            Ok(outcome) => {
                span.record("status", outcome.status.as_str());
                if outcome.status == Status::Failed {
                    self.slots.note_failure();
                }
                for step in held_back {
                    send(Reported::Step(step)).await;
                }
                send(Reported::Outcome(Box::new(outcome))).await;
            }
            Err(loss) => {
                span.record("status", "lost");
                tracing::warn!("attempt {} is handed back: {}", job.attempt, loss.reason());
                send(Reported::Loss(loss)).await;
            }
        }
    }

    /// Returns the outcome if it says something about the test, or a loss if it was caused by trouble on this node.
    fn judge(&self, outcome: Option<AttemptOutcome>, lease: &Lease) -> Result<AttemptOutcome, Loss> {
        let outcome = outcome.ok_or(Loss::Outage)?;
        if outcome.no_browser {
            self.resting_until.set(Instant::now() + REST);
            return Err(Loss::NoBrowser(outcome.reason.unwrap_or_default()));
        }
        let was_cut_short = self.stop.hand_back.is_cancelled() && !lease.cancel.is_cancelled();
        if was_cut_short && outcome.status == Status::Unverifiable { Err(Loss::Drained) } else { Ok(outcome) }
    }
}
