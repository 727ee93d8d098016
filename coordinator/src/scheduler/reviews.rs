//! Who reviews a run whose tests all have results. A review takes place outside any turn, and another coordinator takes
//! it over if its own falls silent.

use super::Turn;
use crate::verdict::{Brief, Decision};
use crate::{Result, store};
use reprise_domain::scheduling::JournalChange;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

const RENEW_MS: i64 = 2000;
const TAKE_OVER_MS: i64 = 6000;

pub struct Reviewer {
    task: AbortOnDropHandle<()>,
    brief: Brief,
}

impl Turn {
    pub(super) fn begin_reviews(&mut self) {
        let (board, me, now) = (&self.memory.board, self.coordinator.owner_id(), self.now());
        let is_current = |brief: &Brief| board.runs().get(&brief.run).is_some_and(|run| brief.is_of(run));
        self.memory.reviewers.retain(|_, reviewer| !reviewer.task.is_finished() && is_current(&reviewer.brief));
        let settled = board.runs().iter().filter(|(_, run)| run.is_settled() && run.plan.owner == me);
        let due = settled.filter(|(id, run)| {
            let deadline = if self.memory.reviewers.contains_key(*id) { RENEW_MS } else { TAKE_OVER_MS };
            run.reviewed_at.is_none_or(|at| now - at > deadline)
        });
        for brief in due.map(|(id, run)| Brief::new(id, run)).collect::<Vec<_>>() {
            self.record(&brief.run, JournalChange::Reviewing);
            if !self.memory.reviewers.contains_key(&brief.run) {
                let ((go, stored), coordinator, own) = (oneshot::channel(), self.coordinator.clone(), brief.clone());
                let task = AbortOnDropHandle::new(tokio::spawn(async move {
                    if stored.await.is_ok() {
                        coordinator.review(own).await;
                    }
                }));
                self.memory.reviewers.insert(brief.run.clone(), Reviewer { task, brief });
                self.once_stored(move || go.send(()).unwrap_or_default());
            }
        }
    }

    /// Does nothing if the run has moved on since the review began.
    pub async fn decide(&mut self, brief: &Brief, decision: Decision) -> Result<()> {
        if !self.board().runs().get(&brief.run).is_some_and(|run| brief.is_of(run)) {
            return Ok(());
        }
        // Its task has only this turn's answer left to wait for, and its span to end.
        self.memory.reviewers.remove(&brief.run).into_iter().for_each(|reviewer| drop(reviewer.task.detach()));
        match decision {
            Decision::Rerun(round) => self.record(&brief.run, JournalChange::Round(round)),
            Decision::End(mut run) => {
                run.finished_at = Some(self.now());
                store::finish_run(&mut self.transaction, &run).await?;
                self.record(&brief.run, JournalChange::Closed);
                let (coordinator, verdict) = (self.coordinator.clone(), run.review.map(|review| review.verdict));
                if !run.context.seeded {
                    self.once_stored(move || coordinator.metrics.reviewed(verdict.unwrap_or_default()));
                }
            }
        }
        Ok(())
    }
}
