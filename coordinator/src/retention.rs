//! Removes what is no longer needed: old journals, and evidence past its time.

use crate::clock::now;
use crate::db::{Database, all, execute, first, to_json, values};
use crate::error::Result;
use crate::evidence::EvidenceStore;
use crate::names::run_id_prefix;
use crate::results::Results;
use reprise_domain::results::{Evidence, StepResult};
use reprise_language::ids::AttemptId;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

const LONGEST_PAUSE: Duration = Duration::from_secs(3600);
const HOUR_MS: i64 = 3600 * 1000;

pub struct Retention {
    pub db: Database,
    pub results: Arc<Results>,
    pub evidence: Arc<EvidenceStore>,
}

impl Retention {
    /// Periodically removes old journals, and evidence that is older than `keep`. If that is `None`, evidence stays for
    /// ever.
    pub async fn keep_clearing(self: Arc<Self>, keep: Option<Duration>) {
        let pause = keep.map_or(LONGEST_PAUSE, |keep| keep.clamp(Duration::from_secs(1), LONGEST_PAUSE));
        loop {
            if let Err(error) = self.clear(keep).await {
                tracing::warn!("old evidence and journals stay for now: {error}");
            }
            tokio::time::sleep(pause).await;
        }
    }

    /// Removes the journals of runs that ended a day ago, and the inputs of submissions that were never stored.
    pub async fn clear_journals(&self) -> Result<()> {
        let sql = "DELETE FROM journal WHERE run_id IN (SELECT id FROM runs WHERE finished_at < $1)";
        execute(&self.db.pool, sql, values![now() - 24 * HOUR_MS]).await?;
        let sql =
            "DELETE FROM inputs WHERE run_id < $1 AND run_id NOT IN (SELECT id FROM runs WHERE state = 'running')";
        execute(&self.db.pool, sql, values![run_id_prefix(now() - HOUR_MS)]).await.map(drop)
    }

    async fn clear(&self, keep: Option<Duration>) -> Result<()> {
        self.clear_journals().await?;
        if let Some(keep) = keep {
            self.prune_evidence(keep).await?;
        }
        Ok(())
    }

    /// Removes the evidence that is older than `keep`, and returns how many attempts had some.
    pub async fn prune_evidence(&self, keep: Duration) -> Result<usize> {
        let before = now() - keep.as_millis() as i64;
        let mut pruned = 0;
        loop {
            let expired = self.expired_attempts(before).await?;
            if expired.is_empty() {
                return Ok(pruned);
            }
            pruned += expired.len();
            for (id, stored) in self.results.attempts(&Vec::from_iter(&expired)).await? {
                // Delete the files first, so that a failure cannot leave a file that nothing points to.
                self.delete_files(&id, &stored.attempt.steps).await?;
                self.prune(&id, stored.attempt.steps).await?;
            }
        }
    }

    /// Returns a batch of attempts of ended runs whose evidence has expired. The evidence of a test's last pass in each
    /// environment and browser never expires.
    async fn expired_attempts(&self, before: i64) -> Result<Vec<AttemptId>> {
        let sql = "SELECT attempts.id FROM attempts JOIN runs ON runs.id = run_id \
                   WHERE pruned = 0 AND attempts.started_at < $1 AND runs.finished_at < $1 AND NOT EXISTS ( \
                     SELECT 1 FROM results pass WHERE attempt_id = attempts.id AND failure IS NULL AND NOT EXISTS ( \
                       SELECT 1 FROM results later WHERE later.setting = pass.setting AND later.test_id = pass.test_id \
                       AND later.at > pass.at AND later.failure IS NULL)) \
                   LIMIT 100";
        all(&self.db.pool, sql, values![before]).await
    }

    async fn delete_files(&self, attempt: &AttemptId, steps: &[StepResult]) -> Result<()> {
        let keys: BTreeSet<&String> = steps.iter().flat_map(|step| step.picture.iter().chain(&step.snapshot)).collect();
        for key in keys {
            self.evidence.delete(key).await?;
        }
        // A run's snapshots share their style sheets, so the sheets are deleted along with the run's last attempt.
        let sql = "SELECT id FROM attempts WHERE run_id = $1 AND pruned = 0 AND id <> $2 LIMIT 1";
        if first::<AttemptId>(&self.db.pool, sql, values![&attempt.run(), attempt]).await?.is_none() {
            self.evidence.delete_sheets(&attempt.run()).await?;
        }
        Ok(())
    }

    /// Replaces the evidence of an attempt's steps with a note that it has expired. The steps' results are kept.
    async fn prune(&self, attempt: &AttemptId, steps: Vec<StepResult>) -> Result<()> {
        let missing = vec!["all of it, which was older than evidence is kept".to_owned()];
        let evidence = to_json(&Evidence { missing, ..Evidence::default() })?;
        let mut transaction = self.db.begin().await?;
        for step in steps {
            let number = step.number;
            let result = to_json(&StepResult { picture: None, snapshot: None, ..step })?;
            let sql = "UPDATE steps SET result = $1, evidence = $2 WHERE attempt_id = $3 AND number = $4";
            execute(&mut *transaction, sql, values![result, &evidence, attempt, number]).await?;
        }
        execute(&mut *transaction, "UPDATE attempts SET pruned = 1 WHERE id = $1", values![attempt]).await?;
        Ok(transaction.commit().await?)
    }
}
