//! Detects that a node, or the process that owns an embedded run, has gone, and takes back its work.

use super::nodes::{self, KnownNode, NodeProfile, Nodes};
use super::{Host, Owner, ScheduleTransaction, rows};
use crate::error::Result;
use reprise_domain::scheduling::{JournalChange, Loss, RunPlan};
use reprise_language::ids::{AttemptId, NodeId};
use std::collections::BTreeSet;

/// How long an attempt keeps its locks after its lease has ended, to allow time for its browser to be closed.
const GRACE_MS: i64 = 2000;
/// A node's row is written at most this often, which is well within `GRACE_MS`.
const HEARING_MS: i64 = 500;
const SWEEP_MS: i64 = 500;

impl ScheduleTransaction {
    pub fn nodes(&self) -> &Nodes {
        &self.cache.nodes
    }

    /// Whether no connected runner can run the plan. Only a server can lack one, since a local command has its own.
    pub fn lacks_runner_for(&self, plan: &RunPlan) -> bool {
        let can_run =
            |(node, _): &(NodeProfile, i64)| node.abilities.cover(&plan.pool) && node.scope.has(&plan.project);
        self.scheduler.host.is_server() && !self.nodes().values().any(can_run)
    }

    /// Notes that the node has been heard from, which renews the leases of all the attempts that it holds.
    pub(super) fn hear(&mut self, node: &KnownNode) {
        let is_fresh = |(about, at): &(NodeProfile, i64)| *about == node.about && self.now() - at < HEARING_MS;
        if !self.nodes().get(&node.id).is_some_and(is_fresh) {
            self.cache.nodes.insert(node.id.clone(), (node.about.clone(), self.now()));
            if self.scheduler.host.is_server() {
                self.heard.insert(node.id.clone(), (node.about.clone(), self.clock.now));
            }
        }
    }

    /// Queues again the attempts that a node was granted but does not hold, because an answer with a job in it can be
    /// lost on the way. It waits until the lease has lapsed, when the node could no longer act on the job anyway.
    pub(super) fn requeue_undelivered(&mut self, node: &KnownNode, holding: &BTreeSet<AttemptId>) -> Result<()> {
        let lease = node.about.lease_ms;
        for (attempt, since) in self.running_on(&node.id) {
            if lease > 0 && !holding.contains(&attempt) && self.has_lapsed(since, lease) {
                self.lose(&attempt, Loss::Undelivered)?;
            }
        }
        Ok(())
    }

    pub async fn leave(&mut self, node: &NodeId, holding: &BTreeSet<AttemptId>) -> Result<()> {
        self.forget_poll(node);
        for (attempt, _) in self.running_on(node) {
            self.lose(&attempt, if holding.contains(&attempt) { Loss::Drained } else { Loss::Undelivered })?;
        }
        self.forget(node).await
    }

    /// Takes back the work of silent nodes or, in an embedded coordinator, the runs of dead processes.
    pub async fn sweep(&mut self) -> Result<()> {
        if self.now().abs_diff(self.cache.swept_at) < SWEEP_MS.unsigned_abs() {
            return Ok(());
        }
        self.cache.swept_at = self.now();
        match &self.scheduler.clone().host {
            Host::Embedded(owner) => self.adopt_orphans(owner).await,
            Host::Server { lease, .. } => self.drop_silent_nodes(lease.as_millis() as i64).await,
        }
    }

    async fn drop_silent_nodes(&mut self, lease_ms: i64) -> Result<()> {
        self.cache.nodes = nodes::read(&mut self.sql).await?;
        self.cache.nodes.extend(self.heard.clone());
        self.scheduler.models.share_among(self.nodes().len() as u32 + 1);
        let silent = self.nodes().iter().filter(|(_, (node, seen_at))| self.has_lapsed(*seen_at, node.lease_ms));
        for (id, (node, seen_at)) in silent.map(|(id, node)| (id.clone(), node.clone())).collect::<Vec<_>>() {
            tracing::warn!("the runner {} has gone silent", node.name.escape_debug());
            for (attempt, _) in self.running_on(&id) {
                self.lose(&attempt, if seen_at < self.clock.up_since { Loss::Outage } else { Loss::Lapsed })?;
            }
            self.forget(&id).await?;
        }
        // Also take back the attempts of unknown nodes. A poll that was waiting at this coordinator can win an attempt
        // for a node that has since left through another coordinator.
        let unknown: Vec<NodeId> =
            self.schedule().nodes().keys().filter(|id| !self.nodes().contains_key(id)).cloned().collect();
        for (attempt, since) in unknown.iter().flat_map(|id| self.running_on(id)).collect::<Vec<_>>() {
            if self.has_lapsed(since, lease_ms) {
                self.lose(&attempt, Loss::Outage)?;
            }
        }
        Ok(())
    }

    /// Takes over the embedded runs of processes that have died, to close them.
    async fn adopt_orphans(&mut self, me: &Owner) -> Result<()> {
        let is_dead = |owner: &String| *owner != me.id && !me.is_alive(owner);
        let orphans = self.schedule().runs().iter().filter(|(_, run)| run.plan.owner.as_ref().is_some_and(is_dead));
        for run in orphans.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            rows::abandon(&mut self.sql, &run).await?;
            self.record(&run, JournalChange::Abandoned { heir: Some(me.id.clone()) });
        }
        Ok(())
    }

    /// Whether a lease that began at `since` has run out, grace included. No node can be heard while every coordinator
    /// is down, so after such an outage each lease starts afresh.
    fn has_lapsed(&self, since: i64, lease: i64) -> bool {
        self.now() > since.max(self.clock.up_since) + lease + GRACE_MS
    }

    /// Returns the attempts that are running on the node, each with the time at which it started.
    fn running_on(&self, node: &NodeId) -> Vec<(AttemptId, i64)> {
        let started = |id: &AttemptId| {
            Some((id.clone(), self.schedule().attempt(id).filter(|(_, active)| active.has_started)?.1.since))
        };
        self.schedule().nodes().get(node).into_iter().flatten().filter_map(started).collect()
    }

    async fn forget(&mut self, node: &NodeId) -> Result<()> {
        self.cache.nodes.remove(node);
        self.heard.remove(node);
        nodes::remove(&mut self.sql, node).await
    }
}
