//! What outlasts a run: each test's results, the review, and todos.

use super::sql::{all, each, execute, first, insert, values, within};
use super::{Store, Transaction, inputs};
use crate::{Error, Result};
use reprise_domain::access::ProjectScope;
use reprise_domain::results::{Cause, Run, RunState, Status, TestResult, Todo, Trace};
use reprise_domain::review::guard::{Earlier, signature};
use reprise_domain::review::{Case, Links, Past};
use reprise_language::ids::TestId;
use reprise_language::text::shorten;
use std::collections::HashMap;

/// How far back a test's results are read.
const RESULTS: i64 = 50;
/// PostgreSQL cannot index a longer text.
const KEY_CHARS: usize = 500;

impl Store {
    /// The run without its tests, and those as the review sees them. Where every attempt passed, it needs no evidence
    /// and none is read.
    pub async fn cases(&self, mut head: Run) -> Result<(Run, Vec<Case>)> {
        let mut cases: Vec<Case> = head.tests.drain(..).map(|result| Case { result, ..Case::default() }).collect();
        let is_clean =
            |case: &Case| matches!(case.result.status, Status::Passed | Status::Skipped) && !case.result.is_flaky();
        if cases.iter().all(is_clean) {
            return Ok((head, cases));
        }
        let mut traces: HashMap<String, Trace> =
            self.by_key("SELECT id, trace FROM attempts WHERE run_id = $1", &head).await?;
        let mut links: HashMap<String, Links> =
            self.by_key("SELECT test_id, links FROM tests WHERE run_id = $1", &head).await?;
        let sql = "SELECT (SELECT MIN(started_at) FROM runs WHERE commit_id = $1 AND seeded = 0 AND project = $2 AND environment = $3), \
                   (SELECT branch FROM results WHERE setting = $4 AND branch IN ('main', 'master') ORDER BY branch LIMIT 1)";
        let values = values![&head.context.commit, &head.project, &head.environment, setting(&head)];
        let (commit_first_run, usual_base) = first(&self.pool, sql, values).await?.unwrap_or_default();
        let shared = Past { commit_first_run, usual_base, ..Past::default() };
        for case in &mut cases {
            let attempts = case.result.attempts.iter();
            case.traces = attempts.map(|attempt| traces.remove(attempt.id.as_str()).unwrap_or_default()).collect();
            case.links = links.remove(case.result.id.as_str()).unwrap_or_default();
            if !is_clean(case) && !case.traces.is_empty() {
                case.past = self.past(&head, &case.result.id, shared.clone()).await?;
            }
        }
        Ok((head, cases))
    }

    async fn by_key<T: serde::de::DeserializeOwned>(&self, sql: &str, run: &Run) -> Result<HashMap<String, T>> {
        let mut all = HashMap::new();
        each(&self.pool, sql, values![&run.id], |(key, json): (String, String)| {
            all.insert(key, serde_json::from_str(&json)?);
            Ok(())
        })
        .await?;
        Ok(all)
    }

    async fn past(&self, run: &Run, test: &TestId, shared: Past) -> Result<Past> {
        type Row = (String, i64, Option<String>, Option<String>, Option<String>);
        let sql = "SELECT run_id, at, commit_id, branch, failure FROM results WHERE setting = $1 AND test_id = $2 \
                   AND (branch IS NULL OR branch IN ($3, $4, 'main', 'master')) ORDER BY at DESC LIMIT $5";
        let values = values![setting(run), test, &run.context.branch, &run.context.base_branch, RESULTS];
        let rows: Vec<Row> = all(&self.pool, sql, values).await?;
        let pass = "SELECT trace FROM results JOIN attempts ON id = attempt_id \
                    WHERE setting = $1 AND results.test_id = $2 AND failure IS NULL ORDER BY at DESC LIMIT 1";
        let pass: Option<(String,)> = first(&self.pool, pass, values![setting(run), test]).await?;
        Ok(Past {
            last_pass: pass.map(|(json,)| serde_json::from_str(&json)).transpose()?,
            results: rows
                .into_iter()
                .map(|(run, at, commit, branch, failure)| Earlier { run: run.into(), at, commit, branch, failure })
                .collect(),
            ..shared
        })
    }

    pub async fn open_todos(&self, scope: &ProjectScope) -> Result<Vec<Todo>> {
        let mut values = Vec::new();
        let scope = within(&mut values, scope);
        let sql = format!(
            "SELECT id, environment, summary, occurrences, last_run FROM todos WHERE done_at IS NULL AND {scope} ORDER BY id"
        );
        let todo = |(id, environment, summary, occurrences, run): (i64, String, String, i64, String)| Todo {
            id,
            environment,
            summary,
            occurrences: occurrences as u32,
            last_run: run.into(),
        };
        Ok(all(&self.pool, &sql, values).await?.into_iter().map(todo).collect())
    }

    pub async fn close_todo(&self, id: i64, scope: &ProjectScope, at: i64) -> Result<()> {
        let mut values = values![at, i32::try_from(id).map_or(0, i64::from)];
        let sql = format!(
            "UPDATE todos SET done_at = $1 WHERE id = $2 AND done_at IS NULL AND {}",
            within(&mut values, scope)
        );
        match execute(&self.pool, &sql, values).await? {
            0 => Err(Error::NotFound(format!("there is no open todo {id}"))),
            _ => Ok(()),
        }
    }
}

/// Ends a run with its review. Its results become history, its needs become todos, and its secrets go.
pub async fn finish_run(transaction: &mut Transaction, run: &Run) -> Result<()> {
    let review = run.review.clone().unwrap_or_default();
    let end = "UPDATE runs SET state = $1, error = $2, finished_at = $3, review = $4 WHERE id = $5";
    let values = values![run.state.as_str(), &run.error, run.finished_at, serde_json::to_string(&review)?, &run.id];
    execute(&mut **transaction, end, values).await?;
    inputs::remove(transaction, &run.id).await?;
    if run.context.seeded {
        return Ok(());
    }
    super::listings::write(transaction, run).await?;
    super::outbox::add_ending(transaction, run).await?;
    super::marks::confirm_lessons(transaction, run).await?;
    // Nobody was told of an interrupted run's failures, so they must still be new to the next run.
    // And an outage is no result of the test's.
    let is_whole = run.state == RunState::Finished && run.error.is_none();
    let is_outage = |test: &TestResult| {
        review.diagnosis(&test.id).is_some_and(|diagnosis| diagnosis.cause == Some(Cause::Environment))
    };
    let counts = |test: &&TestResult| {
        test.status == Status::Passed || (is_whole && test.status == Status::Failed && !is_outage(test))
    };
    let row = |test: &TestResult| {
        let (attempt, failure) =
            (test.decisive().map(|attempt| attempt.id.to_string()), signature(test, review.diagnosis(&test.id)));
        values![
            setting(run),
            &test.id,
            run.started_at,
            &run.id,
            attempt,
            &run.context.commit,
            &run.context.branch,
            failure,
            test.is_flaky(),
            test.first_error().map(|error| shorten(error, KEY_CHARS)),
            run.context.side_branch().unwrap_or_default()
        ]
    };
    let results = run.tests.iter().filter(counts).map(row).collect();
    insert(transaction, "results", results, "").await?;
    let needs: Vec<_> = review.needs().filter(|_| is_whole).collect();
    for need in needs {
        let summary = need
            .suggestion
            .as_ref()
            .map_or_else(|| need.summary.clone(), |advice| format!("{}; {advice}", need.summary));
        let add = "INSERT INTO todos (id, project, environment, need, summary, occurrences, last_run) \
                   VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM todos), $1, $2, $3, $4, 1, $5) \
                   ON CONFLICT (project, environment, need) WHERE done_at IS NULL \
                   DO UPDATE SET occurrences = todos.occurrences + 1, summary = $4, last_run = $5";
        let key = if need.key.chars().count() > KEY_CHARS { shorten(&need.key, KEY_CHARS) } else { need.key.clone() };
        execute(&mut **transaction, add, values![&run.project, &run.environment, key, summary, &run.id]).await?;
    }
    Ok(())
}

/// Results are comparable within one project, environment and browser, whichever deployment was tested.
pub fn setting(run: &Run) -> String {
    format!("{}\n{}\n{}", run.project, run.environment, run.browser)
}
