use super::{ROWS, Store};
use crate::Result;
use reprise_domain::ids::{AttemptId, RunId};
use reprise_domain::result::{Attempt, Run, RunState, Status, StepResult, TestResult};
use reprise_domain::review::{Links, Trace};
use reprise_domain::suite::Test;
use sqlx::{QueryBuilder, SqliteConnection, query, query_as};

impl Store {
    pub async fn add_run(&self, run: &Run, tests: &[Test], owner: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        query("INSERT INTO runs (id, project, environment, base_url, browser, owner, state, started_at, context, commit_id) \
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)")
            .bind(run.id.as_str())
            .bind(&run.project)
            .bind(&run.environment)
            .bind(&run.base_url)
            .bind(&run.browser)
            .bind(owner)
            .bind(run.state.as_str())
            .bind(run.started_at)
            .bind(serde_json::to_string(&run.context)?).bind(&run.context.commit)
            .execute(&mut *transaction)
            .await?;
        for tests in tests.chunks(ROWS) {
            let as_json = |test: &Test| {
                let links =
                    Links { login: test.login.clone(), needs: test.needs.clone(), never_rerun: test.never_rerun };
                Ok((serde_json::to_string(&test.about)?, serde_json::to_string(&links)?))
            };
            let mut insert = QueryBuilder::new("INSERT INTO tests (run_id, test_id, about, links, status) ");
            insert.push_values(
                tests.iter().zip(tests.iter().map(as_json).collect::<Result<Vec<_>>>()?),
                |mut row, (test, (about, links))| {
                    row.push_bind(run.id.as_str())
                        .push_bind(test.id.as_str())
                        .push_bind(about)
                        .push_bind(links)
                        .push_bind(Status::Pending.as_str());
                },
            );
            insert.build().execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Starts the attempt with all of its test's locks, or gives `false`. One that must be alone and cannot be yet
    /// takes its place in the queue for the environment, so that it is not starved.
    pub async fn start_attempt(&self, run: &Run, attempt: &Attempt, test: &Test) -> Result<bool> {
        let mut transaction = self.begin().await?;
        if attempt.alone {
            let queue = query("INSERT INTO turns VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING");
            queue
                .bind(run.id.as_str())
                .bind(&run.project)
                .bind(&run.base_url)
                .bind(attempt.started_at)
                .execute(&mut *transaction)
                .await?;
        }
        let (turn, running, alone): (Option<String>, i64, i64) = query_as(
            "SELECT (SELECT run_id FROM turns WHERE project = $1 AND base_url = $2 ORDER BY since, run_id LIMIT 1), COUNT(*), COALESCE(SUM(alone), 0) \
             FROM attempts JOIN runs ON runs.id = run_id WHERE status = 'pending' AND project = $1 AND base_url = $2",
        )
        .bind(&run.project)
        .bind(&run.base_url)
        .fetch_one(&mut *transaction)
        .await?;
        if turn.is_some_and(|turn| turn != run.id.as_str()) || alone > 0 || (attempt.alone && running > 0) {
            transaction.commit().await?;
            return Ok(false);
        }
        query("INSERT INTO attempts (id, run_id, test_id, status, started_at, hypothesis, alone) VALUES ($1, $2, $3, 'pending', $4, $5, $6)")
            .bind(attempt.id.as_str())
            .bind(run.id.as_str())
            .bind(test.id.as_str())
            .bind(attempt.started_at)
            .bind(&attempt.hypothesis)
            .bind(i64::from(attempt.alone))
            .execute(&mut *transaction)
            .await?;
        for lock in &test.locks {
            let take = query("INSERT INTO locks VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING");
            let taken = take
                .bind(&run.project)
                .bind(&run.base_url)
                .bind(lock)
                .bind(attempt.id.as_str())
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

    /// Stores the results of tests that never started.
    pub async fn settle_tests(&self, run: &RunId, tests: &[TestResult]) -> Result<()> {
        if tests.is_empty() {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        for test in tests {
            set_result(&mut transaction, run, test).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Stores a result with its last attempt, and frees that attempt's locks and, unless it is kept, the run's turn.
    pub async fn finish_attempt(&self, run: &Run, test: &TestResult, trace: &Trace, keeps_turn: bool) -> Result<()> {
        let Some(attempt) = test.attempts.last() else { return Ok(()) };
        let mut transaction = self.begin().await?;
        set_result(&mut transaction, &run.id, test).await?;
        query("UPDATE attempts SET status = $1, reason = $2, finished_at = $3, trace = $4 WHERE id = $5")
            .bind(attempt.status.as_str())
            .bind(&attempt.reason)
            .bind(attempt.finished_at)
            .bind(serde_json::to_string(trace)?)
            .bind(attempt.id.as_str())
            .execute(&mut *transaction)
            .await?;
        query("DELETE FROM locks WHERE attempt_id = $1").bind(attempt.id.as_str()).execute(&mut *transaction).await?;
        if attempt.hypothesis.is_some() && !keeps_turn {
            query("DELETE FROM turns WHERE run_id = $1").bind(run.id.as_str()).execute(&mut *transaction).await?;
        }
        if attempt.status == Status::Passed {
            query("INSERT INTO durations VALUES ($1, $2, $3) ON CONFLICT (project, test_id) DO UPDATE SET milliseconds = $3")
                .bind(&run.project)
                .bind(test.id.as_str())
                .bind(attempt.duration_ms() as i64)
                .execute(&mut *transaction)
                .await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Closes what a dead process left open; what it had finished stays. Gives the state that the run should end in.
    pub async fn abandon_run(&self, run: &RunId) -> Result<RunState> {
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
        ] {
            statement.execute(&mut *transaction).await?;
        }
        let untried = query("SELECT 1 FROM tests WHERE run_id = $1 AND reason = $2")
            .bind(run.as_str())
            .bind(WHY)
            .fetch_optional(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(if untried.is_some() { RunState::Cancelled } else { RunState::Finished })
    }
}

async fn set_result(connection: &mut SqliteConnection, run: &RunId, test: &TestResult) -> Result<()> {
    let update = query("UPDATE tests SET status = $1, reason = $2 WHERE run_id = $3 AND test_id = $4");
    update
        .bind(test.status.as_str())
        .bind(&test.reason)
        .bind(run.as_str())
        .bind(test.id.as_str())
        .execute(connection)
        .await?;
    Ok(())
}
