//! Reading runs, their tests, their attempts and their steps.

use crate::db::{Database, ROWS, Row, Value, all, field, first, list, pairs, rows, values, within};
use crate::error::{Error, Result};
use crate::outbox;
use reprise_domain::access::ProjectScope;
use reprise_domain::results::{Attempt, Evidence, Run, StepResult, TestResult, Trace};
use reprise_domain::review::Links;
use reprise_language::ids::{AttemptId, RunId, TestId};
use reprise_language::test::find_named;
use sqlx::any::AnyRow;
use std::collections::{BTreeMap, HashMap};

pub struct Results {
    db: Database,
}

/// A request for one page of the list of runs.
pub struct RunPage {
    pub scope: ProjectScope,
    /// The start time and the id of the last run on the previous page.
    pub after: Option<(i64, String)>,
    pub size: u32,
}

pub struct StoredAttempt {
    pub test: TestId,
    pub attempt: Attempt,
    pub is_lost: bool,
}

rows!(
    Run {
        id,
        project,
        environment,
        base_url,
        browser,
        state,
        error,
        started_at,
        finished_at,
        trace_id,
        context,
        review
    }..Run::default()
);
rows!(TestResult { id, about, status, reason }..TestResult::default());
rows!(
    Attempt { id, hypothesis, alone, status, reason, runner, way, ready_at, started_at, finished_at }
        ..Attempt::default()
);

impl Row for StoredAttempt {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self { test: field(row, "test_id")?, attempt: Attempt::read(row)?, is_lost: field(row, "lost")? })
    }
}

impl Results {
    pub fn new(db: Database) -> Self {
        Self { db }
    }

    /// Fails unless the run is within the scope. A run of another project gets the same error as one that does not
    /// exist.
    pub async fn check_scope(&self, id: &RunId, scope: &ProjectScope) -> Result<()> {
        let project: Option<String> =
            first(&self.db.pool, "SELECT project FROM runs WHERE id = $1", values![id]).await?;
        project.filter(|project| scope.has(project)).map(drop).ok_or_else(|| Error::no_run(id))
    }

    /// Returns the whole run, down to its steps.
    pub async fn run(&self, id: &RunId) -> Result<Run> {
        let head = self.head_with_errors(id).await?;
        Ok(Run { tests: self.with_attempts("run_id = $1", values![id]).await?.into_values().collect(), ..head })
    }

    /// Returns the run without its tests.
    pub async fn head(&self, id: &RunId) -> Result<Run> {
        first(&self.db.pool, "SELECT * FROM runs WHERE id = $1", values![id]).await?.ok_or_else(|| Error::no_run(id))
    }

    /// Returns the run without its tests, but with its reporting errors.
    pub async fn head_with_errors(&self, id: &RunId) -> Result<Run> {
        Ok(Run { reporting_errors: outbox::errors(&self.db, id).await?, ..self.head(id).await? })
    }

    /// Returns runs newest first, with their tests but without attempts.
    pub async fn latest_runs(&self, RunPage { scope, after, size }: RunPage) -> Result<Vec<Run>> {
        let (at, id) = after.unwrap_or((i64::MAX, String::new()));
        let mut values = values![at, id, size];
        let sql = format!(
            "SELECT * FROM runs WHERE seeded = 0 AND started_at <= $1 AND (started_at < $1 OR id < $2) AND {} \
             ORDER BY started_at DESC, id DESC LIMIT $3",
            within(&mut values, &scope)
        );
        let mut runs: Vec<Run> = all(&self.db.pool, &sql, values).await?;
        for run in &mut runs {
            run.tests = self.all_tests(&run.id).await?;
        }
        Ok(runs)
    }

    /// Returns all of a run's tests, without their attempts.
    pub async fn all_tests(&self, run: &RunId) -> Result<Vec<TestResult>> {
        Ok(self.tests_where("run_id = $1", values![run]).await?.into_values().collect())
    }

    /// Returns some of a run's tests, without their attempts.
    pub async fn tests(&self, run: &RunId, ids: &[&TestId]) -> Result<BTreeMap<TestId, TestResult>> {
        let mut tests = BTreeMap::new();
        for ids in ids.chunks(ROWS) {
            let (condition, values) = among(run, ids);
            tests.extend(self.tests_where(&condition, values).await?);
        }
        Ok(tests)
    }

    /// Returns some of a run's tests, down to their steps.
    pub async fn whole_tests(&self, run: &RunId, ids: &[&TestId]) -> Result<BTreeMap<TestId, TestResult>> {
        let mut tests = BTreeMap::new();
        for ids in ids.chunks(ROWS) {
            let (condition, values) = among(run, ids);
            tests.extend(self.with_attempts(&condition, values).await?);
        }
        Ok(tests)
    }

    /// Returns one whole test by its id or its file. An empty name means the run's only test.
    pub async fn named_test(&self, run: &RunId, name: &str) -> Result<TestResult> {
        if let Some((_, test)) = self.whole_tests(run, &[&name.into()]).await?.pop_first() {
            return Ok(test);
        }
        let tests = self.all_tests(run).await?;
        let named = match (name, &tests[..]) {
            ("", [only]) => only,
            ("", _) => return Err(Error::Invalid("the run has several tests: name one with --test".to_owned())),
            _ => find_named(name, &tests, |test| (&test.id, &test.about))
                .map_err(|lack| Error::NotFound(format!("the run has {lack}")))?,
        };
        Ok(self.whole_tests(run, &[&named.id]).await?.into_values().next().unwrap_or_default())
    }

    pub async fn attempts(&self, ids: &[&AttemptId]) -> Result<HashMap<AttemptId, StoredAttempt>> {
        let mut attempts = HashMap::new();
        for ids in ids.chunks(ROWS) {
            let mut values = Vec::new();
            let condition = format!("id IN {}", list(&mut values, ids.iter().copied()));
            let found = self.attempts_where(&condition, values).await?;
            attempts.extend(found.into_iter().map(|stored| (stored.attempt.id.clone(), stored)));
        }
        Ok(attempts)
    }

    /// Returns a step's evidence as the JSON that its runner sent.
    pub async fn evidence_json(&self, attempt: &AttemptId, number: u32) -> Result<String> {
        let sql = "SELECT evidence FROM steps WHERE attempt_id = $1 AND number = $2";
        let found = first(&self.db.pool, sql, values![attempt, number]).await?;
        found.ok_or_else(|| Error::NotFound(format!("attempt `{attempt}` has no step {number}")))
    }

    pub async fn evidence(&self, attempt: &AttemptId, number: u32) -> Result<Evidence> {
        Ok(serde_json::from_str(&self.evidence_json(attempt, number).await?)?)
    }

    pub async fn trace(&self, attempt: &AttemptId) -> Result<Trace> {
        Ok(first(&self.db.pool, "SELECT trace FROM attempts WHERE id = $1", values![attempt])
            .await?
            .unwrap_or_default())
    }

    pub async fn traces(&self, run: &RunId) -> Result<HashMap<AttemptId, Trace>> {
        pairs(&self.db.pool, "SELECT id, trace FROM attempts WHERE run_id = $1", values![run]).await
    }

    pub async fn links(&self, run: &RunId) -> Result<HashMap<TestId, Links>> {
        pairs(&self.db.pool, "SELECT test_id, links FROM tests WHERE run_id = $1", values![run]).await
    }

    /// Returns the matching tests with their attempts. The condition may use only the columns that the tables `tests`
    /// and `attempts` share.
    async fn with_attempts(&self, condition: &str, values: Vec<Value>) -> Result<BTreeMap<TestId, TestResult>> {
        let mut tests = self.tests_where(condition, values.clone()).await?;
        for StoredAttempt { test, attempt, is_lost } in self.attempts_where(condition, values).await? {
            match tests.get_mut(&test) {
                Some(test) if is_lost => test.lost.push(attempt),
                Some(test) => test.attempts.push(attempt),
                None => {}
            }
        }
        Ok(tests)
    }

    async fn tests_where(&self, condition: &str, values: Vec<Value>) -> Result<BTreeMap<TestId, TestResult>> {
        let sql = format!("SELECT test_id AS id, about, status, reason FROM tests WHERE {condition}");
        let tests: Vec<TestResult> = all(&self.db.pool, &sql, values).await?;
        Ok(tests.into_iter().map(|test| (test.id.clone(), test)).collect())
    }

    /// Returns attempts with their steps, in the order of their starts.
    async fn attempts_where(&self, condition: &str, values: Vec<Value>) -> Result<Vec<StoredAttempt>> {
        let sql = format!(
            "SELECT id, test_id, status, reason, hypothesis, alone, runner, way, COALESCE(ready_at, started_at) AS ready_at, \
             started_at, finished_at, lost FROM attempts WHERE {condition} ORDER BY started_at"
        );
        let mut attempts: Vec<StoredAttempt> = all(&self.db.pool, &sql, values.clone()).await?;
        let sql = format!("SELECT attempt_id, result FROM steps JOIN attempts ON id = attempt_id WHERE {condition}");
        let mut steps = HashMap::<AttemptId, Vec<StepResult>>::new();
        for (attempt, step) in all::<(AttemptId, StepResult)>(&self.db.pool, &sql, values).await? {
            steps.entry(attempt).or_default().push(step);
        }
        for StoredAttempt { attempt, .. } in &mut attempts {
            attempt.steps = steps.remove(&attempt.id).unwrap_or_default();
            attempt.steps.sort_by_key(|step| step.number);
        }
        Ok(attempts)
    }
}

/// Returns the condition for some tests of a run, with its values.
fn among(run: &RunId, ids: &[&TestId]) -> (String, Vec<Value>) {
    let mut values = values![run];
    (format!("run_id = $1 AND test_id IN {}", list(&mut values, ids.iter().copied())), values)
}
