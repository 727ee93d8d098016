//! Mediates between runners and the scheduler. It assembles the runners' jobs, and stores the files in their reports
//! before the steps that point to those files.

use crate::db::{Database, ROWS, all, list, values};
use crate::error::Result;
use crate::evidence::{self, EvidenceStore};
use crate::jobs::{Grant, Jobs};
use crate::scheduler::{NodeReports, Scheduler};
use futures::{StreamExt, TryStreamExt, stream};
use reprise_domain::job::{Job, picture_format};
use reprise_domain::results::Evidence;
use reprise_language::ids::{AttemptId, NodeId};
use reprise_proto::Reported;
use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tokio::time::Instant;

/// How many jobs are put together, or files stored, at once for one call.
const AT_ONCE: usize = 8;
/// How long runners are made to wait for a failing evidence store. After that, results are stored without their files.
const LONGEST_OUTAGE: Duration = Duration::from_secs(60);

pub struct Dispatcher {
    pub db: Database,
    pub scheduler: Arc<Scheduler>,
    pub jobs: Arc<Jobs>,
    pub evidence: Arc<EvidenceStore>,
    /// When the evidence store began to fail, if it is failing.
    pub failing_since: Mutex<Option<Instant>>,
}

impl Dispatcher {
    /// Assembles the job for each grant. A grant whose job cannot be assembled is given back to the scheduler.
    pub async fn jobs(&self, grants: Vec<Grant>) -> Result<Vec<Job>> {
        let build = async |grant: Grant| (grant.attempt.clone(), self.jobs.put_together(grant).await);
        let mut jobs = Vec::new();
        for (attempt, job) in stream::iter(grants).map(build).buffered(AT_ONCE).collect::<Vec<_>>().await {
            match job {
                Ok(job) => jobs.push(job),
                Err(error) => self.scheduler.withdraw(attempt, error).await?,
            }
        }
        Ok(jobs)
    }

    pub async fn report(&self, node: NodeId, mut reports: NodeReports) -> Result<()> {
        let has_files = self.store_files(&node, &mut reports).await?;
        self.scheduler.report(node, reports, has_files).await
    }

    /// Moves the reports' files to the evidence store, leaving their keys in the reports. Returns `false` if the files
    /// had to be dropped.
    async fn store_files(&self, node: &NodeId, reports: &mut NodeReports) -> Result<bool> {
        let mut files: Vec<(AttemptId, String, Vec<u8>)> = Vec::new();
        for (attempt, reports) in reports.iter_mut() {
            let taken = reports.iter_mut().flat_map(|report| take_files(attempt, report));
            files.extend(taken.map(|(key, bytes)| (attempt.clone(), key, bytes)));
        }
        if files.is_empty() {
            return Ok(true);
        }
        let held = self.held_by(node, &Vec::from_iter(reports.keys())).await?;
        files.retain(|(attempt, ..)| held.contains(attempt));
        let put = async |(_, key, bytes): (AttemptId, String, Vec<u8>)| self.evidence.put(&key, bytes).await;
        let stored = stream::iter(files).map(put).buffer_unordered(AT_ONCE).try_collect::<()>().await;

        let mut failing_since = self.failing_since.lock().unwrap_or_else(PoisonError::into_inner);
        let Err(error) = stored else {
            *failing_since = None;
            return Ok(true);
        };
        if failing_since.is_none() {
            tracing::warn!("{error}");
        }
        // A folder on this machine is not away for a moment, as a server's store may be.
        let patience = if self.scheduler.host().is_server() { LONGEST_OUTAGE } else { Duration::ZERO };
        if failing_since.get_or_insert_with(Instant::now).elapsed() < patience {
            return Err(error);
        }
        reports.values_mut().flatten().try_for_each(go_without_files).map(|()| false)
    }

    /// Returns those of the attempts that are running on the node.
    async fn held_by(&self, node: &NodeId, ids: &[&AttemptId]) -> Result<HashSet<AttemptId>> {
        let mut held = HashSet::new();
        for ids in ids.chunks(ROWS) {
            let mut values = values![node];
            let ids = list(&mut values, ids.iter().copied());
            let sql = format!("SELECT id FROM attempts WHERE id IN {ids} AND node = $1 AND status = 'pending'");
            held.extend(all::<AttemptId>(&self.db.pool, &sql, values).await?);
        }
        Ok(held)
    }
}

fn take_files(attempt: &AttemptId, report: &mut Reported) -> Vec<(String, Vec<u8>)> {
    match report {
        Reported::Step(step) => {
            let file = |extension: &str, bytes: Vec<u8>| {
                (!bytes.is_empty()).then(|| (evidence::key(attempt, step.result.number, extension), bytes))
            };
            let picture = file(picture_format(&step.picture), std::mem::take(&mut step.picture));
            let snapshot = file("html", std::mem::take(&mut step.snapshot));
            let earlier = step.snapshot_of.map(|number| evidence::key(attempt, number, "html"));
            step.result.picture = picture.as_ref().map(|(key, _)| key.clone());
            step.result.snapshot = snapshot.as_ref().map(|(key, _)| key.clone()).or(earlier);
            picture.into_iter().chain(snapshot).collect()
        }
        Reported::Outcome(outcome) => {
            let sheets = std::mem::take(&mut outcome.sheets).into_iter();
            sheets.map(|(address, css)| (evidence::sheet_key(&attempt.run(), &address), css.into_bytes())).collect()
        }
        Reported::Loss(_) => Vec::new(),
    }
}

fn go_without_files(report: &mut Reported) -> Result<()> {
    if let Reported::Step(step) = report {
        let mut evidence: Evidence = serde_json::from_str(&step.evidence_json)?;
        evidence.missing.push("the snapshot and any picture, which the evidence store did not take".to_owned());
        step.evidence_json = serde_json::to_string(&evidence)?;
        step.result.picture = None;
        step.result.snapshot = None;
    }
    Ok(())
}
