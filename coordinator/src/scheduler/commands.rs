//! What other services may ask of the scheduler. Each call returns once its effect is committed.

use super::{KnownNode, NodePoll, Opening, PollAnswer, Scheduler, journal};
use crate::error::{Error, Result};
use crate::jobs::Grant;
use reprise_domain::scheduling::{JournalChange, Loss};
use reprise_language::ids::{AttemptId, NodeId, RunId};
use reprise_proto::Reported;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use tokio::sync::oneshot;

/// A node's reports, grouped by attempt and in order within each attempt.
pub type NodeReports = BTreeMap<AttemptId, Vec<Reported>>;

impl Scheduler {
    /// Opens a run and returns its id. If a run already has the same idempotency key, returns that run's id instead.
    pub async fn open_run(&self, opening: Opening) -> Result<RunId> {
        self.execute(move |transaction| Box::pin(transaction.open_run(opening))).await
    }

    pub async fn cancel(&self, run: RunId) -> Result<()> {
        self.apply(move |transaction| {
            transaction.cancel(&run);
            Ok(())
        })
        .await
    }

    /// Renews the node's leases, and waits a moment for work or for an order.
    pub async fn poll(&self, poll: NodePoll) -> Result<PollAnswer> {
        let (reply, answer) = oneshot::channel();
        self.apply(|transaction| transaction.wait(poll, reply)).await?;
        answer.await.map_err(|_| self.last_failure())
    }

    pub async fn claim(&self, node: KnownNode, attempts: Vec<AttemptId>) -> Result<Vec<Grant>> {
        self.apply(move |transaction| Ok(transaction.claim(&node, &attempts))).await
    }

    /// Applies a node's reports. `has_files` is false if their pictures and snapshots had to be dropped.
    pub async fn report(&self, node: NodeId, reports: NodeReports, has_files: bool) -> Result<()> {
        self.apply(move |transaction| {
            reports
                .into_iter()
                .try_for_each(|(attempt, reports)| transaction.report(&node, &attempt, reports, has_files))
        })
        .await
    }

    pub async fn leave(&self, node: NodeId, holding: BTreeSet<AttemptId>) -> Result<()> {
        self.execute(move |transaction| Box::pin(async move { transaction.leave(&node, &holding).await })).await
    }

    /// Deals with an attempt whose job could not be assembled. If the error is temporary, the attempt is queued again.
    /// Otherwise its run is stopped.
    pub async fn withdraw(&self, attempt: AttemptId, error: Error) -> Result<()> {
        let may_pass = self.is_passing(&error);
        self.apply(move |transaction| match may_pass {
            true => transaction.lose(&attempt, Loss::Undelivered),
            false => transaction.give_up(&attempt, error.to_string(), "its job could not be read"),
        })
        .await
    }

    /// Takes over the runs of processes that have died, and waits until they are closed.
    pub async fn close_orphans(&self) -> Result<()> {
        loop {
            let me = self.host.owner_id();
            let has_orphans = self.execute(move |transaction| {
                Box::pin(async move {
                    transaction.sweep().await?;
                    Ok(transaction.schedule().runs().values().any(|run| run.plan.owner == me))
                })
            });
            if !has_orphans.await? {
                return Ok(());
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// Returns a page of one run's changes, with the ids of their entries.
    pub async fn changes(&self, run: &RunId, from: i64, limit: u32) -> Result<Vec<(i64, JournalChange)>> {
        journal::changes(&self.db, run, from, limit).await
    }

    /// Whether an error is temporary. Only a database error on a server is, because a server's database can come back,
    /// while a local project's is a file that will not.
    pub(super) fn is_passing(&self, error: &Error) -> bool {
        matches!(error, Error::Database(_)) && self.host.is_server()
    }
}
