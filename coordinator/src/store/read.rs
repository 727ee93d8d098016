//! Runs as clients read them.

use super::sql::{ROWS, Value, all, first, list, rows, values, within};
use super::{Store, word};
use crate::{Error, Result};
use reprise_domain::access::ProjectScope;
use reprise_domain::results::{Attempt, Run, RunState, Status, StepResult, TestResult, Way};
use reprise_language::ids::{AttemptId, NodeId, RunId, TestId};
use sqlx::Row;
use sqlx::any::AnyRow;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Which runs to list.
pub struct Page {
    pub scope: ProjectScope,
    /// The start and the id of the last run of the page before.
    pub after: Option<(i64, String)>,
    pub size: u32,
}

pub struct StoredAttempt {
    pub test: TestId,
    pub attempt: Attempt,
    pub is_lost: bool,
}

impl Store {
    /// The whole run, down to its steps.
    pub async fn run(&self, id: &RunId) -> Result<Run> {
        let head = self.reported_head(id).await?;
        Ok(Run { tests: self.with_attempts("run_id = $1", values![id]).await?.into_values().collect(), ..head })
    }

    /// The condition is on the columns that tests and attempts share.
    pub(super) async fn with_attempts(
        &self,
        condition: &str,
        values: Vec<Value>,
    ) -> Result<BTreeMap<TestId, TestResult>> {
        let mut tests = self.tests_where(condition, values.clone()).await?;
        for StoredAttempt { test, attempt, is_lost } in self.attempts_where(condition, values).await? {
            if let Some(test) = tests.get_mut(&test) {
                if is_lost { &mut test.lost } else { &mut test.attempts }.push(attempt);
            }
        }
        Ok(tests)
    }

    /// With its reporting errors.
    pub async fn reported_head(&self, id: &RunId) -> Result<Run> {
        Ok(Run { reporting_errors: self.reporting_errors(id).await?, ..self.head(id).await? })
    }

    /// The run without its tests.
    pub async fn head(&self, id: &RunId) -> Result<Run> {
        let found = rows(&self.pool, "SELECT * FROM runs WHERE id = $1", values![id]).await?;
        head(found.first().ok_or_else(|| Error::no_run(id))?)
    }

    /// A run of another project is not there, for all that the caller can tell.
    pub async fn check_scope(&self, id: &RunId, scope: &ProjectScope) -> Result<()> {
        let found: Option<(String,)> = first(&self.pool, "SELECT project FROM runs WHERE id = $1", values![id]).await?;
        found.filter(|(project,)| scope.has(project)).map(drop).ok_or_else(|| Error::no_run(id))
    }

    /// Newest first, with tests but no attempts.
    pub async fn latest_runs(&self, Page { scope, after, size }: Page) -> Result<Vec<Run>> {
        let (at, id) = after.unwrap_or((i64::MAX, String::new()));
        let mut values = values![at, id, size];
        let sql = format!(
            "SELECT * FROM runs WHERE seeded = 0 AND started_at <= $1 AND (started_at < $1 OR id < $2) AND {} \
             ORDER BY started_at DESC, id DESC LIMIT $3",
            within(&mut values, &scope)
        );
        let mut runs = rows(&self.pool, &sql, values).await?.iter().map(head).collect::<Result<Vec<_>>>()?;
        for run in &mut runs {
            run.tests = self.all_tests(&run.id).await?;
        }
        Ok(runs)
    }

    /// Without their attempts.
    pub async fn all_tests(&self, run: &RunId) -> Result<Vec<TestResult>> {
        Ok(self.tests_where("run_id = $1", values![run]).await?.into_values().collect())
    }

    pub async fn tests(&self, run: &RunId, ids: &[&TestId]) -> Result<BTreeMap<TestId, TestResult>> {
        let mut tests = BTreeMap::new();
        for ids in ids.chunks(ROWS) {
            let mut values = values![run];
            let condition = format!("run_id = $1 AND test_id IN {}", list(&mut values, ids.iter().copied()));
            tests.extend(self.tests_where(&condition, values).await?);
        }
        Ok(tests)
    }

    pub async fn attempts(&self, ids: &[&AttemptId]) -> Result<HashMap<AttemptId, StoredAttempt>> {
        let mut attempts = HashMap::new();
        for ids in ids.chunks(ROWS) {
            let mut values = Vec::new();
            let condition = format!("id IN {}", list(&mut values, ids.iter().copied()));
            attempts.extend(
                self.attempts_where(&condition, values)
                    .await?
                    .into_iter()
                    .map(|found| (found.attempt.id.clone(), found)),
            );
        }
        Ok(attempts)
    }

    /// Those of the attempts that are running on the node.
    pub async fn held_by(&self, node: &NodeId, ids: &[&AttemptId]) -> Result<HashSet<AttemptId>> {
        let mut held = HashSet::new();
        for ids in ids.chunks(ROWS) {
            let mut values = values![node];
            let ids = list(&mut values, ids.iter().copied());
            let sql = format!("SELECT id FROM attempts WHERE id IN {ids} AND node = $1 AND status = 'pending'");
            held.extend(all::<(String,)>(&self.pool, &sql, values).await?.into_iter().map(|(id,)| id.into()));
        }
        Ok(held)
    }

    async fn tests_where(&self, condition: &str, values: Vec<Value>) -> Result<BTreeMap<TestId, TestResult>> {
        let sql = format!("SELECT test_id, about, status, reason FROM tests WHERE {condition}");
        let test = |(id, about, status, reason): (String, String, String, Option<String>)| {
            let (about, status) = (serde_json::from_str(&about)?, word("status", &status, Status::from_word)?);
            Ok((id.clone().into(), TestResult { id: id.into(), about, status, reason, ..TestResult::default() }))
        };
        all(&self.pool, &sql, values).await?.into_iter().map(test).collect()
    }

    /// With their steps, in the order of their starts.
    async fn attempts_where(&self, condition: &str, values: Vec<Value>) -> Result<Vec<StoredAttempt>> {
        let columns =
            "id, test_id, status, reason, hypothesis, alone, runner, way, ready_at, started_at, finished_at, lost";
        let sql = format!("SELECT {columns} FROM attempts WHERE {condition} ORDER BY started_at");
        let attempts = rows(&self.pool, &sql, values.clone()).await?;
        let mut steps: HashMap<String, Vec<StepResult>> = HashMap::new();
        let sql = format!("SELECT attempt_id, result FROM steps JOIN attempts ON id = attempt_id WHERE {condition}");
        super::sql::each(&self.pool, &sql, values, |(attempt, result): (String, String)| {
            steps.entry(attempt).or_default().push(serde_json::from_str(&result)?);
            Ok(())
        })
        .await?;
        let attempt = |row: &AnyRow| {
            let (id, started_at): (String, i64) = (row.try_get("id")?, row.try_get("started_at")?);
            let mut steps = steps.remove(&id).unwrap_or_default();
            steps.sort_by_key(|step| step.number);
            let attempt = Attempt {
                id: id.into(),
                hypothesis: row.try_get("hypothesis")?,
                alone: row.try_get::<i64, _>("alone")? != 0,
                status: word("status", &row.try_get::<String, _>("status")?, Status::from_word)?,
                reason: row.try_get("reason")?,
                runner: row.try_get("runner")?,
                way: word("way", &row.try_get::<String, _>("way")?, Way::from_word)?,
                ready_at: row.try_get::<Option<i64>, _>("ready_at")?.unwrap_or(started_at),
                finished_at: row.try_get("finished_at")?,
                started_at,
                steps,
            };
            let (test, lost) = (row.try_get::<String, _>("test_id")?, row.try_get::<i64, _>("lost")?);
            Ok(StoredAttempt { test: test.into(), attempt, is_lost: lost != 0 })
        };
        attempts.iter().map(attempt).collect()
    }

    /// A step's evidence as JSON.
    pub async fn evidence(&self, attempt: &AttemptId, number: u32) -> Result<String> {
        let sql = "SELECT evidence FROM steps WHERE attempt_id = $1 AND number = $2";
        let found: Option<(String,)> = first(&self.pool, sql, values![attempt, number]).await?;
        Ok(found.ok_or_else(|| Error::NotFound(format!("attempt `{attempt}` has no step {number}")))?.0)
    }

    /// How long each of the tests took when it last passed.
    pub async fn durations(&self, project: &str, tests: &[&TestId]) -> Result<HashMap<TestId, u64>> {
        let mut durations = HashMap::new();
        for tests in tests.chunks(ROWS) {
            let mut values = values![project];
            let tests = list(&mut values, tests.iter().copied());
            let sql = format!("SELECT test_id, milliseconds FROM durations WHERE project = $1 AND test_id IN {tests}");
            let found: Vec<(String, i64)> = all(&self.pool, &sql, values).await?;
            durations.extend(found.into_iter().map(|(test, milliseconds)| (test.into(), milliseconds.unsigned_abs())));
        }
        Ok(durations)
    }
}

fn head(row: &AnyRow) -> Result<Run> {
    Ok(Run {
        id: row.try_get::<String, _>("id")?.into(),
        project: row.try_get("project")?,
        environment: row.try_get("environment")?,
        base_url: row.try_get("base_url")?,
        browser: row.try_get("browser")?,
        state: word("state", &row.try_get::<String, _>("state")?, RunState::from_word)?,
        error: row.try_get("error")?,
        started_at: row.try_get("started_at")?,
        finished_at: row.try_get("finished_at")?,
        trace_id: row.try_get("trace_id")?,
        context: serde_json::from_str(&row.try_get::<String, _>("context")?)?,
        review: row.try_get::<Option<String>, _>("review")?.as_deref().map(serde_json::from_str).transpose()?,
        tests: Vec::new(),
        reporting_errors: Vec::new(),
    })
}
