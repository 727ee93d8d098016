//! What outlasts a run: each test's results, the review, and todos.

use super::Store;
use crate::{Error, Result};
use futures::TryStreamExt;
use reprise_domain::ids::TestId;
use reprise_domain::result::{Run, RunState, Status, TestResult};
use reprise_domain::review::guard::{Earlier, signature};
use reprise_domain::review::{Case, Cause, Links, Past, Todo, Trace};
use sqlx::{QueryBuilder, query, query_as, query_scalar};
use std::collections::HashMap;

/// How far back a test's results are read.
const RESULTS: i64 = 50;

impl Store {
    /// The run's tests as the review sees them. Where every attempt passed, it needs no evidence and none is read.
    pub async fn cases(&self, head: &Run) -> Result<Vec<Case>> {
        let mut cases: Vec<Case> =
            self.run(&head.id).await?.tests.into_iter().map(|result| Case { result, ..Case::default() }).collect();
        let is_clean =
            |case: &Case| matches!(case.result.status, Status::Passed | Status::Skipped) && !case.result.is_flaky();
        if cases.iter().all(is_clean) {
            return Ok(cases);
        }
        let mut traces: HashMap<String, Trace> =
            self.by_key("SELECT id, trace FROM attempts WHERE run_id = $1", head).await?;
        let mut links: HashMap<String, Links> =
            self.by_key("SELECT test_id, links FROM tests WHERE run_id = $1", head).await?;
        let first_run =
            query_scalar("SELECT MIN(started_at) FROM runs WHERE commit_id = $1 AND project = $2 AND environment = $3");
        let commit_first_run =
            first_run.bind(&head.context.commit).bind(&head.project).bind(&head.environment).fetch_one(&self.0).await?;
        let base = query_scalar(
            "SELECT branch FROM results WHERE setting = $1 AND branch IN ('main', 'master') ORDER BY branch LIMIT 1",
        );
        let shared = Past {
            commit_first_run,
            usual_base: base.bind(setting(head)).fetch_optional(&self.0).await?,
            ..Past::default()
        };
        for case in &mut cases {
            case.traces = case
                .result
                .attempts
                .iter()
                .map(|attempt| traces.remove(attempt.id.as_str()).unwrap_or_default())
                .collect();
            case.links = links.remove(case.result.id.as_str()).unwrap_or_default();
            if !is_clean(case) && !case.traces.is_empty() {
                case.past = self.past(head, &case.result.id, shared.clone()).await?;
            }
        }
        Ok(cases)
    }

    async fn by_key<T: serde::de::DeserializeOwned>(&self, sql: &'static str, run: &Run) -> Result<HashMap<String, T>> {
        let (mut rows, mut all) = (query_as(sql).bind(run.id.as_str()).fetch(&self.0), HashMap::new());
        while let Some::<(String, String)>((key, json)) = rows.try_next().await? {
            all.insert(key, serde_json::from_str(&json)?);
        }
        Ok(all)
    }

    async fn past(&self, run: &Run, test: &TestId, shared: Past) -> Result<Past> {
        type Row = (String, i64, Option<String>, Option<String>, Option<String>);
        let context = &run.context;
        let rows: Vec<Row> = query_as(
            "SELECT run_id, at, commit_id, branch, failure FROM results WHERE setting = $1 AND test_id = $2 \
             AND (branch IS NULL OR branch IN ($3, $4, 'main', 'master')) ORDER BY at DESC LIMIT $5",
        )
        .bind(setting(run))
        .bind(test.as_str())
        .bind(&context.branch)
        .bind(&context.base_branch)
        .bind(RESULTS)
        .fetch_all(&self.0)
        .await?;
        let pass = "SELECT trace FROM results JOIN attempts ON id = attempt_id \
                    WHERE setting = $1 AND results.test_id = $2 AND failure IS NULL ORDER BY at DESC LIMIT 1";
        let pass: Option<String> =
            query_scalar(pass).bind(setting(run)).bind(test.as_str()).fetch_optional(&self.0).await?;
        Ok(Past {
            last_pass: pass.map(|json| serde_json::from_str(&json)).transpose()?,
            results: rows
                .into_iter()
                .map(|(run, at, commit, branch, failure)| Earlier { run: run.into(), at, commit, branch, failure })
                .collect(),
            ..shared
        })
    }

    /// Ends a run with its review, unless another process has done so. Its results become history, and its needs todos.
    pub async fn finish_run(&self, run: &Run) -> Result<()> {
        let (mut transaction, review) = (self.begin().await?, run.review.clone().unwrap_or_default());
        let ended = query(
            "UPDATE runs SET state = $1, error = $2, finished_at = $3, review = $4 WHERE id = $5 AND state = 'running'",
        )
        .bind(run.state.as_str())
        .bind(&run.error)
        .bind(run.finished_at)
        .bind(serde_json::to_string(&review)?)
        .bind(run.id.as_str())
        .execute(&mut *transaction)
        .await?;
        if ended.rows_affected() == 0 {
            return Ok(());
        }
        query("DELETE FROM turns WHERE run_id = $1").bind(run.id.as_str()).execute(&mut *transaction).await?;
        // Nobody was told of an interrupted run's failures, so they must still be new to the next run.
        // And an outage is no result of the test's.
        let is_whole = run.state == RunState::Finished && run.error.is_none();
        let is_outage = |test: &TestResult| {
            review.diagnosis(&test.id).is_some_and(|diagnosis| diagnosis.cause == Some(Cause::Environment))
        };
        let counts = |test: &&TestResult| {
            test.status == Status::Passed || (is_whole && test.status == Status::Failed && !is_outage(test))
        };
        let results: Vec<_> = run.tests.iter().filter(counts).collect();
        for tests in results.chunks(super::ROWS) {
            let mut insert = QueryBuilder::new(
                "INSERT INTO results (setting, test_id, at, run_id, attempt_id, commit_id, branch, failure) ",
            );
            insert.push_values(tests, |mut row, test| {
                row.push_bind(setting(run))
                    .push_bind(test.id.as_str())
                    .push_bind(run.started_at)
                    .push_bind(run.id.as_str());
                row.push_bind(test.decisive().map(|attempt| attempt.id.as_str()))
                    .push_bind(&run.context.commit)
                    .push_bind(&run.context.branch);
                row.push_bind(signature(test, review.diagnosis(&test.id)));
            });
            insert.build().execute(&mut *transaction).await?;
        }
        for need in review.needs().filter(|_| is_whole) {
            let summary = need
                .suggestion
                .as_ref()
                .map_or_else(|| need.summary.clone(), |advice| format!("{}; {advice}", need.summary));
            let add = query(
                "INSERT INTO todos (environment, need, summary, occurrences, last_run) VALUES ($1, $2, $3, 1, $4) \
                 ON CONFLICT (environment, need) WHERE done_at IS NULL DO UPDATE SET occurrences = occurrences + 1, summary = $3, last_run = $4",
            );
            add.bind(&run.environment)
                .bind(&need.key)
                .bind(summary)
                .bind(run.id.as_str())
                .execute(&mut *transaction)
                .await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn open_todos(&self) -> Result<Vec<Todo>> {
        let sql = "SELECT id, environment, summary, occurrences, last_run FROM todos WHERE done_at IS NULL ORDER BY id";
        let rows: Vec<(i64, String, String, u32, String)> = query_as(sql).fetch_all(&self.0).await?;
        Ok(rows
            .into_iter()
            .map(|(id, environment, summary, occurrences, run)| Todo {
                id,
                environment,
                summary,
                occurrences,
                last_run: run.into(),
            })
            .collect())
    }

    pub async fn close_todo(&self, id: i64, at: i64) -> Result<()> {
        let closed = query("UPDATE todos SET done_at = $1 WHERE id = $2 AND done_at IS NULL")
            .bind(at)
            .bind(id)
            .execute(&self.0)
            .await?;
        if closed.rows_affected() == 0 { Err(Error::NotFound(format!("there is no open todo {id}"))) } else { Ok(()) }
    }
}

/// Results are comparable within one project, environment and browser, whichever deployment was tested.
fn setting(run: &Run) -> String {
    format!("{}\n{}\n{}", run.project, run.environment, run.browser)
}
