//! Removing what is no longer needed.

use super::Store;
use super::sql::{all, execute, values};
use crate::Result;
use reprise_domain::results::{Evidence, StepResult};
use reprise_language::ids::AttemptId;

const DAY_MS: i64 = 24 * 3600 * 1000;

impl Store {
    /// Removes the journals of runs that ended a day ago, and the inputs of submissions that were never stored.
    pub async fn tidy(&self, now: i64) -> Result<()> {
        let journal = "DELETE FROM journal WHERE run_id IN (SELECT id FROM runs WHERE finished_at < $1)";
        execute(&self.pool, journal, values![now - DAY_MS]).await?;
        let inputs =
            "DELETE FROM inputs WHERE run_id < $1 AND run_id NOT IN (SELECT id FROM runs WHERE state = 'running')";
        execute(&self.pool, inputs, values![crate::submit::id_prefix(now - DAY_MS / 24)]).await.map(drop)
    }

    /// Some attempts of ended runs whose evidence is due to go. A test's last pass in each setting never is.
    pub async fn expired_attempts(&self, before: i64) -> Result<Vec<AttemptId>> {
        let sql = "SELECT attempts.id FROM attempts JOIN runs ON runs.id = run_id \
                   WHERE pruned = 0 AND attempts.started_at < $1 AND runs.finished_at < $1 AND NOT EXISTS ( \
                     SELECT 1 FROM results pass WHERE attempt_id = attempts.id AND failure IS NULL AND NOT EXISTS ( \
                       SELECT 1 FROM results later WHERE later.setting = pass.setting AND later.test_id = pass.test_id \
                       AND later.at > pass.at AND later.failure IS NULL)) \
                   LIMIT 100";
        Ok(all::<(String,)>(&self.pool, sql, values![before]).await?.into_iter().map(|(id,)| id.into()).collect())
    }

    pub async fn is_last_with_evidence(&self, attempt: &AttemptId) -> Result<bool> {
        let sql = "SELECT id FROM attempts WHERE run_id = $1 AND pruned = 0 AND id <> $2 LIMIT 1";
        Ok(all::<(String,)>(&self.pool, sql, values![&attempt.run(), attempt]).await?.is_empty())
    }

    /// Keeps the steps' results, and says in place of their evidence that it is gone.
    pub async fn prune(&self, attempt: &AttemptId, steps: Vec<StepResult>) -> Result<()> {
        let missing = vec!["all of it, which was older than the server keeps evidence".to_owned()];
        let evidence = serde_json::to_string(&Evidence { missing, ..Evidence::default() })?;
        let mut transaction = self.begin().await?;
        for step in steps {
            let (number, result) =
                (step.number, serde_json::to_string(&StepResult { picture: None, snapshot: None, ..step })?);
            let sql = "UPDATE steps SET result = $1, evidence = $2 WHERE attempt_id = $3 AND number = $4";
            execute(&mut *transaction, sql, values![result, &evidence, attempt, number]).await?;
        }
        execute(&mut *transaction, "UPDATE attempts SET pruned = 1 WHERE id = $1", values![attempt]).await?;
        Ok(transaction.commit().await?)
    }
}
