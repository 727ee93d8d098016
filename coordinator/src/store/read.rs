use super::Store;
use crate::{Error, Result};
use futures::TryStreamExt;
use reprise_domain::ids::{AttemptId, RunId, TestId};
use reprise_domain::result::{Attempt, Run, RunState, Status, StepResult, TestResult};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query, query_as, query_scalar};
use std::collections::{BTreeSet, HashMap};

impl Store {
    /// The whole run, down to its steps.
    pub async fn run(&self, id: &RunId) -> Result<Run> {
        let row = query("SELECT * FROM runs WHERE id = $1").bind(id.as_str()).fetch_optional(&self.0).await?;
        let mut run = self.with_tests(&row.ok_or_else(|| Error::NotFound(format!("there is no run `{id}`")))?).await?;
        let mut steps: HashMap<String, Vec<StepResult>> = HashMap::new();
        let mut rows = query_as(
            "SELECT attempt_id, result FROM steps JOIN attempts ON id = attempt_id WHERE run_id = $1 ORDER BY number",
        )
        .bind(id.as_str())
        .fetch(&self.0);
        while let Some::<(String, String)>((attempt, result)) = rows.try_next().await? {
            steps.entry(attempt).or_default().push(serde_json::from_str(&result)?);
        }
        drop(rows);
        let mut attempts: HashMap<TestId, Vec<Attempt>> = HashMap::new();
        for row in query("SELECT * FROM attempts WHERE run_id = $1 ORDER BY started_at")
            .bind(id.as_str())
            .fetch_all(&self.0)
            .await?
        {
            let id: String = row.try_get("id")?;
            attempts.entry(row.try_get::<String, _>("test_id")?.into()).or_default().push(Attempt {
                steps: steps.remove(&id).unwrap_or_default(),
                id: id.into(),
                hypothesis: row.try_get("hypothesis")?,
                alone: row.try_get::<i64, _>("alone")? != 0,
                status: word(&row, "status", Status::from_word)?,
                reason: row.try_get("reason")?,
                started_at: row.try_get("started_at")?,
                finished_at: row.try_get("finished_at")?,
            });
        }
        run.tests.iter_mut().for_each(|test| test.attempts = attempts.remove(&test.id).unwrap_or_default());
        Ok(run)
    }

    /// Newest first, with tests but no attempts.
    pub async fn latest_runs(&self, limit: u32) -> Result<Vec<Run>> {
        let rows = query("SELECT * FROM runs ORDER BY started_at DESC LIMIT $1")
            .bind(i64::from(limit))
            .fetch_all(&self.0)
            .await?;
        let mut runs = Vec::new();
        for row in rows {
            runs.push(self.with_tests(&row).await?);
        }
        Ok(runs)
    }

    async fn with_tests(&self, row: &SqliteRow) -> Result<Run> {
        let id: String = row.try_get("id")?;
        let tests =
            query("SELECT * FROM tests WHERE run_id = $1 ORDER BY test_id").bind(&id).fetch_all(&self.0).await?;
        let test = |row: &SqliteRow| -> Result<TestResult> {
            Ok(TestResult {
                id: row.try_get::<String, _>("test_id")?.into(),
                about: serde_json::from_str(row.try_get("about")?)?,
                status: word(row, "status", Status::from_word)?,
                reason: row.try_get("reason")?,
                attempts: Vec::new(),
            })
        };
        Ok(Run {
            id: id.into(),
            project: row.try_get("project")?,
            environment: row.try_get("environment")?,
            base_url: row.try_get("base_url")?,
            browser: row.try_get("browser")?,
            state: word(row, "state", RunState::from_word)?,
            error: row.try_get("error")?,
            started_at: row.try_get("started_at")?,
            finished_at: row.try_get("finished_at")?,
            context: serde_json::from_str(row.try_get("context")?)?,
            review: row.try_get::<Option<&str>, _>("review")?.map(serde_json::from_str).transpose()?,
            tests: tests.iter().map(test).collect::<Result<_>>()?,
        })
    }

    /// A step's evidence as JSON.
    pub async fn evidence(&self, attempt: &AttemptId, number: u32) -> Result<String> {
        let find = query_scalar("SELECT evidence FROM steps WHERE attempt_id = $1 AND number = $2");
        let found = find.bind(attempt.as_str()).bind(i64::from(number)).fetch_optional(&self.0).await?;
        found.ok_or_else(|| Error::NotFound(format!("attempt `{attempt}` has no step {number}")))
    }

    pub async fn durations(&self, project: &str) -> Result<HashMap<TestId, u64>> {
        let rows: Vec<(String, i64)> = query_as("SELECT test_id, milliseconds FROM durations WHERE project = $1")
            .bind(project)
            .fetch_all(&self.0)
            .await?;
        Ok(rows.into_iter().map(|(test, milliseconds)| (test.into(), milliseconds.unsigned_abs())).collect())
    }

    /// The locks that any run holds in this run's environment.
    pub async fn held_locks(&self, run: &Run) -> Result<BTreeSet<String>> {
        let find = query_scalar("SELECT name FROM locks WHERE project = $1 AND base_url = $2");
        Ok(find.bind(&run.project).bind(&run.base_url).fetch_all(&self.0).await?.into_iter().collect())
    }

    /// Each run that has not ended, with its owner.
    pub async fn open_runs(&self) -> Result<Vec<(RunId, String)>> {
        let rows: Vec<(String, String)> =
            query_as("SELECT id, owner FROM runs WHERE state = 'running'").fetch_all(&self.0).await?;
        Ok(rows.into_iter().map(|(run, owner)| (run.into(), owner)).collect())
    }
}

fn word<T>(row: &SqliteRow, column: &str, read: fn(&str) -> Option<T>) -> Result<T> {
    let word: &str = row.try_get(column)?;
    read(word).ok_or_else(|| Error::Unreadable(format!("the {column} `{word}`")))
}
