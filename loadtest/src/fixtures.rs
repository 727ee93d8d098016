//! Saves what a benchmark's runs saw, so that `domain/tests/` can hold the rules to it with no browser.

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use reprise_domain::results::{Attempt, Evidence, HealEvidence, Status, TestResult, Trace};
use serde_json::{Value, json};
use sqlx::Connection;
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};
use std::io::Write;
use std::path::Path;

/// A project's stored results.
pub struct StoredRuns {
    connection: SqliteConnection,
    last_run: String,
}

impl StoredRuns {
    pub async fn open(project: &Path) -> Result<Self> {
        let options = SqliteConnectOptions::new().filename(project.join(".reprise/history.db"));
        let mut connection = SqliteConnection::connect_with(&options).await?;
        let last_run =
            sqlx::query_scalar("SELECT id FROM runs ORDER BY started_at DESC").fetch_one(&mut connection).await?;
        Ok(Self { connection, last_run })
    }

    /// The last run's tests, with all that the review is given of each.
    pub async fn review_cases(&mut self) -> Result<Vec<Value>> {
        let tests =
            sqlx::query_as("SELECT test_id, links, status, reason FROM tests WHERE run_id = ? ORDER BY test_id");
        let tests: Vec<(String, String, String, Option<String>)> =
            tests.bind(&self.last_run).fetch_all(&mut self.connection).await?;
        let mut cases = Vec::new();
        for (id, links, status, reason) in tests {
            let (attempts, traces) = self.attempts_of(&id).await?;
            let last_pass = sqlx::query_scalar(
                "SELECT trace FROM attempts WHERE run_id <> ? AND test_id = ? AND status = 'passed' ORDER BY started_at DESC",
            );
            let last_pass: Option<String> =
                last_pass.bind(&self.last_run).bind(&id).fetch_optional(&mut self.connection).await?;
            let last_pass: Option<Trace> = last_pass.as_deref().map(serde_json::from_str).transpose()?;
            let links: Value = serde_json::from_str(&links)?;
            let result =
                TestResult { id: id.into(), status: read_status(&status)?, reason, attempts, ..TestResult::default() };
            cases.push(json!({"result": result, "traces": traces, "links": links, "last_pass": last_pass}));
        }
        Ok(cases)
    }

    /// What a test's heal, or the refusal of one, was decided on in the last run.
    pub async fn heal_evidence(&mut self, test: &str) -> Result<Option<HealEvidence>> {
        let steps = sqlx::query_scalar(
            "SELECT evidence FROM steps JOIN attempts ON attempts.id = attempt_id WHERE run_id = ? AND test_id = ? ORDER BY started_at, number",
        );
        let steps: Vec<String> = steps.bind(&self.last_run).bind(test).fetch_all(&mut self.connection).await?;
        let steps: Vec<Evidence> = steps.iter().map(|json| serde_json::from_str(json)).collect::<Result<_, _>>()?;
        Ok(steps.into_iter().flat_map(|evidence| evidence.heals).next())
    }

    async fn attempts_of(&mut self, test: &str) -> Result<(Vec<Attempt>, Vec<Trace>)> {
        let rows = sqlx::query_as(
            "SELECT id, status, alone, trace, started_at, finished_at FROM attempts WHERE run_id = ? AND test_id = ? ORDER BY started_at",
        );
        let rows: Vec<(String, String, bool, String, i64, Option<i64>)> =
            rows.bind(&self.last_run).bind(test).fetch_all(&mut self.connection).await?;
        let mut attempts = Vec::new();
        let mut traces = Vec::new();
        for (id, status, alone, trace, started_at, finished_at) in rows {
            let steps = sqlx::query_scalar("SELECT result FROM steps WHERE attempt_id = ? ORDER BY number");
            let steps: Vec<String> = steps.bind(&id).fetch_all(&mut self.connection).await?;
            let steps = steps.iter().map(|json| serde_json::from_str(json)).collect::<Result<_, _>>()?;
            attempts.push(Attempt {
                id: id.into(),
                status: read_status(&status)?,
                alone,
                started_at,
                finished_at,
                steps,
                ..Attempt::default()
            });
            traces.push(serde_json::from_str(&trace)?);
        }
        Ok((attempts, traces))
    }
}

fn read_status(word: &str) -> Result<Status> {
    Status::from_word(word).with_context(|| format!("{word:?} is no status"))
}

/// Writes a gzipped JSON array.
pub fn write(path: &Path, fixtures: &[Value]) -> Result<()> {
    let mut file = GzEncoder::new(std::fs::File::create(path)?, Compression::best());
    file.write_all(&serde_json::to_vec(fixtures)?)?;
    file.finish()?;
    Ok(())
}
