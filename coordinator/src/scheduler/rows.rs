//! The rows of runs, tests, attempts and steps, which are written as a run goes, in the same transaction as the
//! journal's entries.

use crate::change_sets::{BranchRecordings, keep_branch_recordings};
use crate::db::{Transaction, Value, execute, first, insert, to_json, values};
use crate::error::Result;
use crate::jobs::{SealedInput, write_inputs};
use crate::projects::{NewRecordings, Projects};
use crate::results::write_listing;
use reprise_domain::change_sets::files::{Editions, Versions};
use reprise_domain::quality::outline::Outline;
use reprise_domain::results::{Attempt, Run, Status, StepResult, Trace};
use reprise_domain::review::Links;
use reprise_language::ids::{AttemptId, NodeId, RunId, TestId};
use reprise_language::test::Test;
use std::collections::BTreeMap;

/// The reason given for the tests that were unfinished when their run's process died.
const ABANDONED: &str = "the process that ran it ended";

/// A run that is ready to be stored.
pub struct NewRun {
    pub head: Run,
    pub key: Option<String>,
    pub digest: String,
    tests: Vec<Vec<Value>>,
}

/// The rows of one transaction, gathered so that each table costs one statement.
#[derive(Default)]
pub struct PendingRows {
    started: Vec<Vec<Value>>,
    steps: Vec<Vec<Value>>,
    ended: Vec<Vec<Value>>,
    /// The tests' results. They are keyed because one statement cannot change the same row twice.
    tests: BTreeMap<(RunId, TestId), Vec<Value>>,
    durations: BTreeMap<(String, TestId), Vec<Value>>,
    pub recordings: NewRecordings,
    pub branch_recordings: BranchRecordings,
    pub inputs: Vec<SealedInput>,
}

impl NewRun {
    pub fn new(
        head: Run,
        tests: &[Test],
        outlines: &BTreeMap<TestId, Outline>,
        versions: Option<&Versions>,
        key: Option<String>,
        digest: String,
    ) -> Result<Self> {
        let editions = versions.map(|versions| Editions::new(tests, versions));
        let row = |test| {
            let test: &Test = test;
            let links = Links {
                login: test.login.clone(),
                needs: test.needs.clone(),
                never_rerun: test.never_rerun,
                digest: outlines.get(&test.id).map(|outline| outline.digest.clone()).unwrap_or_default(),
                edition: editions.as_ref().map(|editions| editions.of(&test.id)),
            };
            let about = to_json(&test.about)?;
            let links = to_json(&links)?;
            Ok(values![&head.id, &test.id, about, links, Status::Pending.as_str()])
        };
        Ok(Self { tests: tests.iter().map(row).collect::<Result<_>>()?, head, key, digest })
    }

    /// Returns the id and the request digest of the run that already has this one's idempotency key, if there is one.
    pub async fn twin(&self, transaction: &mut Transaction) -> Result<Option<(RunId, String)>> {
        let Some(key) = &self.key else { return Ok(None) };
        let sql = "SELECT id, digest FROM runs WHERE project = $1 AND idempotency_key = $2";
        first(&mut **transaction, sql, values![&self.head.project, key]).await
    }

    pub async fn add(self, transaction: &mut Transaction, owner: Option<&str>) -> Result<()> {
        let Run { id, project, environment, base_url, browser, state, started_at, context, trace_id, .. } = &self.head;
        let into = "runs (id, project, environment, base_url, browser, owner, state, started_at, context, commit_id, \
                    trace_id, idempotency_key, digest, seeded)";
        let mut row =
            values![id, project, environment, base_url, browser.as_str(), owner.unwrap_or_default(), state.as_str()];
        row.extend(values![
            *started_at,
            to_json(context)?,
            &context.commit,
            trace_id,
            self.key,
            self.digest,
            context.seeded
        ]);
        insert(transaction, into, vec![row], "").await?;
        if !context.seeded {
            write_listing(transaction, &self.head).await?;
        }
        insert(transaction, "tests (run_id, test_id, about, links, status)", self.tests, "").await
    }
}

impl PendingRows {
    pub fn start(&mut self, test: &TestId, node: &NodeId, attempt: Attempt) {
        let Attempt { id, hypothesis, alone, runner, way, ready_at, started_at, .. } = attempt;
        let mut row = values![&id, &id.run(), test, Status::Pending.as_str(), alone, started_at];
        row.extend(values![hypothesis, node, runner, way.as_str(), ready_at]);
        self.started.push(row);
    }

    pub fn step(&mut self, attempt: &AttemptId, step: &StepResult, evidence_json: String) -> Result<()> {
        self.steps.push(values![attempt, step.number, to_json(step)?, evidence_json]);
        Ok(())
    }

    /// Records the end of an attempt. A `trace` of `None` means that the attempt was lost.
    pub fn end(
        &mut self,
        id: &AttemptId,
        (status, reason): (Status, Option<String>),
        trace: Option<&Trace>,
        at: i64,
    ) -> Result<()> {
        let json = trace.map_or_else(|| Ok("{}".to_owned()), to_json)?;
        self.ended.push(values![id, &id.run(), "", status.as_str(), false, at, reason, json, trace.is_none(), at]);
        Ok(())
    }

    pub fn result(&mut self, run: &RunId, test: &TestId, status: Status, reason: Option<String>) {
        self.tests.insert((run.clone(), test.clone()), values![run, test, "", "", status.as_str(), reason]);
    }

    pub fn duration(&mut self, project: &str, test: &TestId, milliseconds: i64) {
        self.durations.insert((project.to_owned(), test.clone()), values![project, test, milliseconds]);
    }

    /// Writes the rows. Updates are written as inserts that always conflict, which is the only way to change many rows
    /// in one statement that both SQLite and PostgreSQL carry out by the key.
    pub async fn write(self, transaction: &mut Transaction, projects: &Projects) -> Result<()> {
        let attempts = |more| format!("attempts (id, run_id, test_id, status, alone, started_at, {more})");
        insert(transaction, &attempts("hypothesis, node, runner, way, ready_at"), self.started, "").await?;
        insert(transaction, "steps", self.steps, "").await?;
        let end = "ON CONFLICT (id) DO UPDATE SET status = excluded.status, reason = excluded.reason, \
                   trace = excluded.trace, lost = excluded.lost, finished_at = excluded.finished_at";
        insert(transaction, &attempts("reason, trace, lost, finished_at"), self.ended, end).await?;
        let result = "ON CONFLICT (run_id, test_id) DO UPDATE SET status = excluded.status, reason = excluded.reason";
        insert(transaction, "tests", self.tests.into_values().collect(), result).await?;
        let duration = "ON CONFLICT (project, test_id) DO UPDATE SET milliseconds = excluded.milliseconds";
        insert(transaction, "durations", self.durations.into_values().collect(), duration).await?;
        projects.store.keep_recordings(transaction, self.recordings).await?;
        keep_branch_recordings(transaction, self.branch_recordings).await?;
        write_inputs(transaction, self.inputs).await
    }
}

/// Marks the attempts and tests that a dead process left pending as unverifiable. Those that it finished stay.
pub async fn abandon(transaction: &mut Transaction, run: &RunId) -> Result<()> {
    for table in ["attempts", "tests"] {
        let sql =
            format!("UPDATE {table} SET status = 'unverifiable', reason = $2 WHERE run_id = $1 AND status = 'pending'");
        execute(&mut **transaction, &sql, values![run, ABANDONED]).await?;
    }
    Ok(())
}
