//! Sends the messages that wait in the outbox. Only one coordinator at a time holds a connection, which keeps the
//! connection's messages in order and within its service's rate limit.

use super::http::{SendError, SendOutcome};
use super::provider::Provider;
use super::{Connections, SavedConnection, channels};
use crate::change_sets::ChangeSets;
use crate::clock::now;
use crate::db::{Database, all, execute, first, rows, values};
use crate::error::{Error, Result};
use crate::results::Results;
use crate::vault;
use reprise_domain::notifications::message::{self, Message};
use reprise_domain::notifications::status::{CommitState, CommitStatus};
use reprise_domain::results::{Run, RunState};
use reprise_domain::schedule::Schedule;
use reprise_language::ids::RunId;
use reprise_language::text::markdown;
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;

const LOOK: Duration = Duration::from_millis(250);
/// How long a connection stays held by a coordinator that has died.
const HOLD_MS: i64 = 6000;
const RENEW: Duration = Duration::from_secs(2);
const LONGEST_BACK_OFF_MS: i64 = 300_000;
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const GIVE_UP_MS: i64 = 3 * 24 * 3600 * 1000;
/// The most runs of one commit that a pull request's comment describes.
const MOST_RUNS: usize = 5;

pub struct Delivery {
    pub db: Database,
    pub connections: Arc<Connections>,
    pub results: Arc<Results>,
    pub change_sets: Arc<ChangeSets>,
}

/// A row of the outbox. The message itself is made as it is sent.
struct OutboxRow {
    run_id: RunId,
    due_at: i64,
    tries: i64,
    generation: i64,
    /// The schedule that could not start, if the row is about that and not about a run.
    schedule: Option<Schedule>,
}

rows!(OutboxRow { run_id, due_at, tries, generation, schedule });

impl Delivery {
    pub async fn keep_sending(self: Arc<Self>) {
        let sql = "SELECT id, free_at FROM connections WHERE free_at <= $1 \
                   AND id IN (SELECT connection_id FROM outbox WHERE due_at IS NOT NULL)";
        loop {
            for (id, free_at) in all::<(String, i64)>(&self.db.pool, sql, values![now()]).await.unwrap_or_default() {
                let until = now() + HOLD_MS;
                if self.hold(&id, free_at, until).await.unwrap_or(false) {
                    tokio::spawn(self.clone().serve_connection(id, until));
                }
            }
            tokio::time::sleep(LOOK).await;
        }
    }

    /// Moves the end of the hold on a connection from `was` to `until`. Returns `false` if another coordinator has
    /// changed that time meanwhile, and so holds the connection.
    async fn hold(&self, connection: &str, was: i64, until: i64) -> Result<bool> {
        let sql = "UPDATE connections SET free_at = $1 WHERE id = $2 AND free_at = $3";
        Ok(execute(&self.db.pool, sql, values![until, connection, was]).await? > 0)
    }

    /// Delivers a connection's next message, renewing the hold until that is done. If the database is unavailable, the
    /// hold lapses and the message is tried again.
    async fn serve_connection(self: Arc<Self>, id: String, mut until: i64) -> Result<()> {
        let mut delivery = Box::pin(self.deliver_next(&id));
        loop {
            let (next, is_done) = match tokio::time::timeout(RENEW, &mut delivery).await {
                Ok(pause) => (now() + pause?, true),
                Err(_) => (now() + HOLD_MS, false),
            };
            if !self.hold(&id, until, next).await? || is_done {
                return Ok(());
            }
            until = next;
        }
    }

    /// Sends a connection's next message, and returns how many milliseconds to wait before calling its service again.
    async fn deliver_next(&self, id: &str) -> Result<i64> {
        // A message that keeps failing does not hold up the others.
        let sql = "SELECT run_id, due_at, tries, generation, schedule FROM outbox WHERE connection_id = $1 AND due_at IS NOT NULL \
                   ORDER BY tries > 3, due_at LIMIT 1";
        let Some(row) = first::<OutboxRow>(&self.db.pool, sql, values![id]).await? else { return Ok(0) };
        let Some(connection) = self.connections.by_id(id).await? else { return Ok(0) };
        let pause = connection.settings.kind.pause().as_millis() as i64;
        let trouble = match self.deliver(&connection, &row).await {
            Ok(Ok(())) => return self.settle(id, &row, None, true).await.map(|()| pause),
            Ok(Err(trouble)) => trouble,
            Err(error @ Error::Database(_)) => return Err(error),
            Err(error) => SendError::lasting(error),
        };
        let is_over = !trouble.is_temporary || now() - row.due_at > GIVE_UP_MS;
        let error = connection.describe(&trouble) + if is_over { "" } else { ". It is being tried again" };
        self.settle(id, &row, Some(error), is_over).await?;
        let back_off = if is_over { 0 } else { (1000 << row.tries.min(16)).min(LONGEST_BACK_OFF_MS) };
        let asked_wait = trouble.wait.unwrap_or_default().min(LONGEST_WAIT).as_millis() as i64;
        Ok(asked_wait.max(back_off).max(pause))
    }

    /// Records the outcome of a delivery in its outbox row. A row that was queued again during its delivery stays due.
    async fn settle(&self, connection: &str, row: &OutboxRow, error: Option<String>, is_over: bool) -> Result<()> {
        let sql = "UPDATE outbox SET error = $1, tries = $2, due_at = CASE WHEN $3 = 1 AND generation = $4 THEN NULL ELSE due_at END \
                   WHERE run_id = $5 AND connection_id = $6";
        let tries = if is_over { 0 } else { row.tries + 1 };
        execute(&self.db.pool, sql, values![error, tries, is_over, row.generation, &row.run_id, connection])
            .await
            .map(drop)
    }

    async fn deliver(&self, connection: &SavedConnection, row: &OutboxRow) -> Result<SendOutcome<()>> {
        if connection.settings.kind.is_provider() {
            return self.report(connection, &self.results.head(&row.run_id).await?).await;
        }
        let (message, kind, at, data) = match &row.schedule {
            Some(schedule) => (Message::of_failed_start(schedule), "schedule.failed", schedule.due_at, json!(schedule)),
            None => {
                let link = self.connections.link(&row.run_id);
                let run = self.results.run(&row.run_id).await?;
                let data = message::document(&run, link.clone());
                (Message::of(&run, link), "run.finished", run.finished_at.unwrap_or_default(), data)
            }
        };
        let timestamp = jiff::Timestamp::from_millisecond(at).unwrap_or_default().to_string();
        let event = json!({"type": kind, "timestamp": timestamp, "data": data});
        let id = vault::hash(format!("{} {}", connection.id, row.run_id).as_bytes());
        Ok(channels::send(&connection.settings, &self.connections.egress_policy, &id[..32], &message, event).await)
    }

    /// Posts the status of the run's commit as it stands now, and the comment on its pull request.
    async fn report(&self, connection: &SavedConnection, own: &Run) -> Result<SendOutcome<()>> {
        let runs = self.runs_of_commit(&connection.id, own).await?;
        let is_overtaken = self.is_overtaken(&connection.id, own).await?;
        let set = self.change_sets.latest(&own.project, own.context.key()).await?;
        let Some(status) = CommitStatus::of(&runs, set.as_ref()) else { return Ok(Ok(())) };

        let others = status.runs.iter().filter(|run| run.id != status.run.id && run.state != RunState::Running);
        let told = [&status.run].into_iter().chain(others).take(MOST_RUNS);
        let reviews = told.map(|run| Message::of(run, self.connections.link(&run.id)).markdown());
        let waiting =
            (status.state == CommitState::Pending).then(|| format!("Pending: {}\n", markdown(&status.description)));
        let comment = Vec::from_iter(waiting.into_iter().chain(reviews)).join("\n");

        let name = format!("reprise/{:.200}", own.project);
        let marker = format!("<!-- reprise {} -->", &vault::hash(own.project.as_bytes())[..12]);
        let pipelines = runs.iter().filter_map(|run| run.context.pipeline.as_ref()?.parse().ok()).collect();
        let link = self.connections.link(&status.run.id);
        let send = async {
            let provider = Provider::new(&connection.settings, &self.connections.egress_policy)?;
            let posted =
                provider.set_status(&own.context, pipelines, &name, status.state, &status.description, link).await;
            let will_be_retried = posted.as_ref().is_err_and(|trouble| trouble.is_temporary);
            match &own.context.pr {
                Some(number) if !will_be_retried && !is_overtaken && status.run.state != RunState::Running => {
                    provider.comment(number, &marker, &comment).await.and(posted)
                }
                _ => posted,
            }
        };
        Ok(send.await)
    }

    /// Returns the runs that report the same commit as this one on the connection, oldest first.
    async fn runs_of_commit(&self, connection: &str, run: &Run) -> Result<Vec<Run>> {
        let sql = "SELECT id FROM runs JOIN outbox ON run_id = id WHERE connection_id = $1 AND commit_id = $2 ORDER BY started_at";
        let mut runs = Vec::new();
        for id in all::<RunId>(&self.db.pool, sql, values![connection, &run.context.commit]).await? {
            let head = self.results.head(&id).await?;
            runs.push(Run { tests: self.results.all_tests(&id).await?, ..head });
        }
        Ok(runs)
    }

    /// Whether the run's branch has since run a later commit.
    async fn is_overtaken(&self, connection: &str, Run { project, context, .. }: &Run) -> Result<bool> {
        let sql = "SELECT commit_id FROM runs JOIN outbox ON run_id = id \
                   WHERE connection_id = $1 AND outbox.project = $2 AND name = $3 AND branch = $4 ORDER BY started_at DESC LIMIT 1";
        let values = values![connection, project, context.key(), context.branch.clone().unwrap_or_default()];
        let latest: Option<Option<String>> = first(&self.db.pool, sql, values).await?;
        Ok(latest.is_some_and(|commit| commit != context.commit))
    }
}
