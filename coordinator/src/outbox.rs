//! The queue of messages to outside services. Each row is written in the same transaction as the event that it reports,
//! and `integrations/delivery.rs` sends it.

use crate::clock::now;
use crate::db::{Database, all, execute, to_json, values};
use crate::error::Result;
use crate::names::{random_name, run_id_prefix};
use reprise_domain::results::{Run, Verdict};
use reprise_domain::schedule::Schedule;
use reprise_language::ids::RunId;
use sqlx::AnyConnection;

const AGAIN: &str = "UPDATE outbox SET due_at = COALESCE(due_at, $1), generation = generation + 1";

/// Where the status of a run's commit is to go.
pub enum StatusTarget {
    Connection {
        id: String,
    },
    /// The run asked for a status, and none can be posted.
    Nowhere {
        why: String,
    },
}

/// Queues the status of a run that has begun, or notes why there is none.
pub async fn add_status(connection: &mut AnyConnection, run: &Run, target: &StatusTarget) -> Result<()> {
    let (id, due_at, error) = match target {
        StatusTarget::Connection { id } => (id.as_str(), Some(now()), None),
        StatusTarget::Nowhere { why } => ("", None, Some(why.clone())),
    };
    let branch = run.context.branch.clone().unwrap_or_default();
    let row = values![id, &run.id, &run.project, branch, run.context.key(), due_at, error];
    execute(connection, "INSERT INTO outbox VALUES ($1, $2, $3, $4, $5, $6, 0, 0, $7, NULL)", row).await.map(drop)
}

/// Queues the messages for a run that has ended: its commit's new status, and one on each connection that notifies.
pub async fn add_ending(connection: &mut AnyConnection, run: &Run) -> Result<()> {
    if run.context.repository.is_some() {
        execute(
            &mut *connection,
            &format!("{AGAIN} WHERE run_id = $2 AND connection_id <> ''"),
            values![now(), &run.id],
        )
        .await?;
    }
    let is_clean = run.passed() && run.review.as_ref().is_some_and(|review| review.verdict == Verdict::Verified);
    let sql = "INSERT INTO outbox (connection_id, run_id, project, branch, name, due_at, generation, tries) \
               SELECT id, $1, project, '', '', $2, 0, 0 FROM connections WHERE project = $3 AND repository = '' AND only_failures + $4 < 2";
    execute(connection, sql, values![&run.id, now(), &run.project, is_clean]).await.map(drop)
}

/// Queues a message on each connection that notifies, about a schedule that could not start its run.
pub async fn add_failed_start(connection: &mut AnyConnection, schedule: &Schedule) -> Result<()> {
    // The rows sort among those of runs by their time.
    let id = format!("{}-{}", run_id_prefix(now()), random_name(10));
    let sql = "INSERT INTO outbox (connection_id, run_id, project, branch, name, due_at, generation, tries, schedule) \
               SELECT id, $1, project, '', '', $2, 0, 0, $4 FROM connections WHERE project = $3 AND repository = ''";
    execute(connection, sql, values![id, now(), &schedule.project, to_json(schedule)?]).await.map(drop)
}

/// Queues again the status of the latest commit of each of a change set's branches.
pub async fn restate(connection: &mut AnyConnection, project: &str, key: &str) -> Result<()> {
    let sql = format!(
        "{AGAIN} WHERE project = $2 AND name = $3 AND connection_id IN (SELECT id FROM connections) AND run_id = ( \
         SELECT run_id FROM outbox other JOIN runs ON runs.id = other.run_id WHERE other.project = $2 AND other.name = $3 \
         AND other.connection_id = outbox.connection_id AND other.branch = outbox.branch ORDER BY started_at DESC LIMIT 1)"
    );
    execute(connection, &sql, values![now(), project, key]).await.map(drop)
}

/// Returns the reasons why a run's status, comment or notifications have not been delivered.
pub async fn errors(db: &Database, run: &RunId) -> Result<Vec<String>> {
    all(&db.pool, "SELECT error FROM outbox WHERE run_id = $1 AND error IS NOT NULL ORDER BY error", values![run]).await
}
