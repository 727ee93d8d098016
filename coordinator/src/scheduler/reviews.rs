//! Decides which coordinator reviews a run whose tests all have results. A review takes place outside any transaction,
//! and another coordinator takes it over if the first one falls silent.

use super::{ScheduleTransaction, Scheduler};
use crate::error::Result;
use crate::review::{ReviewOutcome, ReviewRequest, store_ending};
use reprise_domain::scheduling::JournalChange;
use reprise_proto::trace;
use std::sync::Arc;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

const RENEW_MS: i64 = 2000;
const TAKE_OVER_MS: i64 = 6000;

pub struct RunningReview {
    task: AbortOnDropHandle<()>,
    request: ReviewRequest,
}

impl ScheduleTransaction {
    pub(super) fn begin_reviews(&mut self) {
        let schedule = &self.cache.schedule;
        let me = self.scheduler.host.owner_id();
        let now = self.now();
        let is_current =
            |request: &ReviewRequest| schedule.runs().get(&request.run).is_some_and(|run| request.is_current(run));
        self.cache.reviews.retain(|_, review| !review.task.is_finished() && is_current(&review.request));

        let settled = schedule.runs().iter().filter(|(_, run)| run.is_settled() && run.plan.owner == me);
        let due = settled.filter(|(id, run)| {
            let deadline = if self.cache.reviews.contains_key(*id) { RENEW_MS } else { TAKE_OVER_MS };
            run.reviewed_at.is_none_or(|at| now - at > deadline)
        });
        for request in due.map(|(id, run)| ReviewRequest::new(id, run)).collect::<Vec<_>>() {
            self.record(&request.run, JournalChange::Reviewing);
            if !self.cache.reviews.contains_key(&request.run) {
                let (go, committed) = oneshot::channel();
                let task =
                    AbortOnDropHandle::new(tokio::spawn(self.scheduler.clone().review(request.clone(), committed)));
                self.cache.reviews.insert(request.run.clone(), RunningReview { task, request });
                self.once_stored(move || go.send(()).unwrap_or_default());
            }
        }
    }

    /// Stores a review's outcome, unless the run has changed since the review began.
    async fn conclude(&mut self, request: ReviewRequest, outcome: ReviewOutcome) -> Result<()> {
        if !self.schedule().runs().get(&request.run).is_some_and(|run| request.is_current(run)) {
            return Ok(());
        }
        // Detach the review's task instead of aborting it, since it is waiting for this transaction's answer.
        if let Some(review) = self.cache.reviews.remove(&request.run) {
            review.task.detach();
        }
        match outcome {
            ReviewOutcome::Rerun(round) => self.record(&request.run, JournalChange::Round(round)),
            ReviewOutcome::End(mut run) => {
                run.finished_at = Some(self.now());
                store_ending(&mut self.sql, &run).await?;
                self.record(&request.run, JournalChange::Closed);
                if !run.context.seeded {
                    let scheduler = self.scheduler.clone();
                    let verdict = run.review.map(|review| review.verdict).unwrap_or_default();
                    self.once_stored(move || scheduler.metrics.reviewed(verdict));
                }
            }
        }
        Ok(())
    }
}

impl Scheduler {
    /// Reviews a run once the transaction that started the review is committed. If the database is unavailable, a later
    /// transaction starts the review again.
    async fn review(self: Arc<Self>, request: ReviewRequest, committed: oneshot::Receiver<()>) {
        if committed.await.is_err() {
            return;
        }
        let span = tracing::info_span!(parent: None, "review", run = request.run.as_str(), round = request.rounds);
        let reviewed = self.reviewer.review(&request).instrument(trace::under(&request.traceparent, span)).await;
        let outcome = match reviewed {
            Ok(outcome) => outcome,
            Err(error) if self.is_passing(&error) => return,
            Err(error) => self.reviewer.give_up(&request.run, &error).await,
        };
        let follow_up = self.reviewer.follow_up(&outcome);
        if self.execute(move |transaction| Box::pin(transaction.conclude(request, outcome))).await.is_ok() {
            follow_up.await;
        }
    }
}
