use super::Store;
use crate::Result;
use reprise_domain::ids::{AttemptId, RunId};
use reprise_domain::result::{Run, Status, StepResult, TestResult};
use reprise_domain::suite::Test;
use sqlx::{QueryBuilder, query};

/// Rows in one statement, well under the limit on bound values.
const ROWS: usize = 500;

impl Store {
    pub async fn add_run(&self, run: &Run, owner: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        query("INSERT INTO runs (id, project, environment, base_url, browser, owner, state, started_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)")
            .bind(run.id.as_str())
            .bind(&run.project)
            .bind(&run.environment)
            .bind(&run.base_url)
            .bind(&run.browser)
            .bind(owner)
            .bind(run.state.as_str())
            .bind(run.started_at)
            .execute(&mut *transaction)
            .await?;
        for tests in run.tests.chunks(ROWS) {
            let abouts =
                tests.iter().map(|test| serde_json::to_string(&test.about)).collect::<serde_json::Result<Vec<_>>>()?;
            let mut insert = QueryBuilder::new("INSERT INTO tests (run_id, test_id, about, status) ");
            insert.push_values(tests.iter().zip(abouts), |mut row, (test, about)| {
                row.push_bind(run.id.as_str())
                    .push_bind(test.id.as_str())
                    .push_bind(about)
                    .push_bind(test.status.as_str());
            });
            insert.build().execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Takes all of the test's locks and starts the attempt, or does nothing and gives `false`.
    pub async fn start_attempt(&self, run: &Run, attempt: &AttemptId, test: &Test, at: i64) -> Result<bool> {
        let mut transaction = self.begin().await?;
        query("INSERT INTO attempts (id, run_id, test_id, status, started_at) VALUES ($1, $2, $3, 'pending', $4)")
            .bind(attempt.as_str())
            .bind(run.id.as_str())
            .bind(test.id.as_str())
            .bind(at)
            .execute(&mut *transaction)
            .await?;
        for lock in &test.locks {
            let take = query("INSERT INTO locks VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING");
            let taken = take
                .bind(&run.project)
                .bind(&run.base_url)
                .bind(lock)
                .bind(attempt.as_str())
                .execute(&mut *transaction)
                .await?;
            if taken.rows_affected() == 0 {
                return Ok(false);
            }
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// Each step comes with its evidence as JSON.
    pub async fn add_steps(&self, attempt: &AttemptId, steps: &[(StepResult, String)]) -> Result<()> {
        if steps.is_empty() {
            return Ok(());
        }
        let results =
            steps.iter().map(|(step, _)| serde_json::to_string(step)).collect::<serde_json::Result<Vec<_>>>()?;
        let mut insert = QueryBuilder::new("INSERT INTO steps (attempt_id, number, result, evidence) ");
        insert.push_values(steps.iter().zip(results), |mut row, ((step, evidence), result)| {
            row.push_bind(attempt.as_str()).push_bind(i64::from(step.number)).push_bind(result).push_bind(evidence);
        });
        insert.build().execute(&self.0).await?;
        Ok(())
    }

    /// Stores results, ends each one's last attempt and frees its locks.
    pub async fn finish_tests(&self, run: &Run, tests: &[TestResult]) -> Result<()> {
        if tests.is_empty() {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        for test in tests {
            query("UPDATE tests SET status = $1, reason = $2 WHERE run_id = $3 AND test_id = $4")
                .bind(test.status.as_str())
                .bind(&test.reason)
                .bind(run.id.as_str())
                .bind(test.id.as_str())
                .execute(&mut *transaction)
                .await?;
            let Some(attempt) = test.attempts.last() else { continue };
            query("UPDATE attempts SET status = $1, reason = $2, finished_at = $3 WHERE id = $4")
                .bind(attempt.status.as_str())
                .bind(&attempt.reason)
                .bind(attempt.finished_at)
                .bind(attempt.id.as_str())
                .execute(&mut *transaction)
                .await?;
            query("DELETE FROM locks WHERE attempt_id = $1")
                .bind(attempt.id.as_str())
                .execute(&mut *transaction)
                .await?;
            if attempt.status == Status::Passed {
                query("INSERT INTO durations VALUES ($1, $2, $3) ON CONFLICT (project, test_id) DO UPDATE SET milliseconds = $3")
                    .bind(&run.project)
                    .bind(test.id.as_str())
                    .bind(attempt.duration_ms() as i64)
                    .execute(&mut *transaction)
                    .await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    pub async fn finish_run(&self, run: &Run) -> Result<()> {
        let finish = query("UPDATE runs SET state = $1, error = $2, finished_at = $3 WHERE id = $4");
        finish
            .bind(run.state.as_str())
            .bind(&run.error)
            .bind(run.finished_at)
            .bind(run.id.as_str())
            .execute(&self.0)
            .await?;
        Ok(())
    }

    /// Cancels a run whose process has died. What it had finished stays.
    pub async fn abandon_run(&self, run: &RunId, at: i64) -> Result<()> {
        const WHY: &str = "the process that ran it ended";
        let mut transaction = self.begin().await?;
        for statement in [
            query("DELETE FROM locks WHERE attempt_id IN (SELECT id FROM attempts WHERE run_id = $1)")
                .bind(run.as_str()),
            query("UPDATE attempts SET status = 'unverifiable', reason = $2 WHERE run_id = $1 AND status = 'pending'")
                .bind(run.as_str())
                .bind(WHY),
            query("UPDATE tests SET status = 'unverifiable', reason = $2 WHERE run_id = $1 AND status = 'pending'")
                .bind(run.as_str())
                .bind(WHY),
            query("UPDATE runs SET state = 'cancelled', finished_at = $2 WHERE id = $1 AND state = 'running'")
                .bind(run.as_str())
                .bind(at),
        ] {
            statement.execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}
