//! What waits to be told to outside services. Each row is written in the transaction of the event that it tells of.

use super::Store;
use super::sql::{all, execute, first, values};
use crate::{Result, now};
use reprise_domain::results::{Run, Verdict};
use reprise_language::ids::RunId;
use sqlx::AnyConnection;

const AGAIN: &str = "UPDATE outbox SET due_at = COALESCE(due_at, $1), generation = generation + 1";

pub struct Letter {
    pub run: RunId,
    pub due_at: i64,
    pub tries: i64,
    generation: i64,
}

/// A status for a run that has begun, on the connection if there is one, and otherwise only why there is none.
pub async fn add_status(
    connection: &mut AnyConnection,
    run: &Run,
    target: &std::result::Result<String, String>,
) -> Result<()> {
    let (id, error) = (target.clone().unwrap_or_default(), target.clone().err());
    let values = values![
        id,
        &run.id,
        &run.project,
        run.context.branch.clone().unwrap_or_default(),
        run.context.key(),
        error.is_none().then(now),
        error
    ];
    execute(connection, "INSERT INTO outbox VALUES ($1, $2, $3, $4, $5, $6, 0, 0, $7)", values).await.map(drop)
}

/// Its status again, and a message on each connection that notifies.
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

/// The status of the latest commit of each of a change set's branches.
pub async fn restate(connection: &mut AnyConnection, project: &str, key: &str) -> Result<()> {
    let sql = format!(
        "{AGAIN} WHERE project = $2 AND name = $3 AND connection_id IN (SELECT id FROM connections) AND run_id = ( \
         SELECT run_id FROM outbox other JOIN runs ON runs.id = other.run_id WHERE other.project = $2 AND other.name = $3 \
         AND other.connection_id = outbox.connection_id AND other.branch = outbox.branch ORDER BY started_at DESC LIMIT 1)"
    );
    execute(connection, &sql, values![now(), project, key]).await.map(drop)
}

impl Store {
    /// The connections that have something to send and may send it, each with the time that it has been free since.
    pub async fn due_connections(&self) -> Result<Vec<(String, i64)>> {
        let sql = "SELECT id, free_at FROM connections WHERE free_at <= $1 AND id IN (SELECT connection_id FROM outbox WHERE due_at IS NOT NULL)";
        all(&self.pool, sql, values![now()]).await
    }

    /// Gives `false` if another coordinator has moved the time meanwhile, and so has the connection.
    pub async fn hold(&self, connection: &str, was: i64, until: i64) -> Result<bool> {
        Ok(execute(
            &self.pool,
            "UPDATE connections SET free_at = $1 WHERE id = $2 AND free_at = $3",
            values![until, connection, was],
        )
        .await?
            > 0)
    }

    /// One that keeps failing does not hold up the others.
    pub async fn next_letter(&self, connection: &str) -> Result<Option<Letter>> {
        let sql = "SELECT run_id, due_at, tries, generation FROM outbox WHERE connection_id = $1 AND due_at IS NOT NULL ORDER BY tries > 3, due_at LIMIT 1";
        let found = first::<(String, i64, i64, i64)>(&self.pool, sql, values![connection]).await?;
        Ok(found.map(|(run, due_at, tries, generation)| Letter { run: run.into(), due_at, tries, generation }))
    }

    pub async fn settle_letter(
        &self,
        connection: &str,
        letter: &Letter,
        error: Option<String>,
        is_over: bool,
    ) -> Result<()> {
        let sql = "UPDATE outbox SET error = $1, tries = $2, due_at = CASE WHEN $3 = 1 AND generation = $4 THEN NULL ELSE due_at END \
                   WHERE run_id = $5 AND connection_id = $6";
        let tries = if is_over { 0 } else { letter.tries + 1 };
        execute(&self.pool, sql, values![error, tries, is_over, letter.generation, &letter.run, connection])
            .await
            .map(drop)
    }

    pub async fn reporting_errors(&self, run: &RunId) -> Result<Vec<String>> {
        let errors = all::<(String,)>(
            &self.pool,
            "SELECT error FROM outbox WHERE run_id = $1 AND error IS NOT NULL ORDER BY error",
            values![run],
        )
        .await?;
        Ok(errors.into_iter().map(|(error,)| error).collect())
    }

    /// How many letters wait, and how the latest has fared.
    pub async fn backlog(&self, connection: &str) -> Result<(i64, Option<String>)> {
        let sql = "SELECT (SELECT COUNT(*) FROM outbox WHERE connection_id = $1 AND due_at IS NOT NULL), \
                   (SELECT error FROM outbox WHERE connection_id = $1 AND (due_at IS NULL OR tries > 0) ORDER BY run_id DESC LIMIT 1)";
        Ok(first(&self.pool, sql, values![connection]).await?.unwrap_or_default())
    }

    /// The runs that report the same commit as this one there, oldest first, and whether its branch has run a later commit.
    pub async fn runs_of_commit(&self, connection: &str, run: &Run) -> Result<(Vec<RunId>, bool)> {
        let (from, context) = ("FROM runs JOIN outbox ON run_id = id WHERE connection_id = $1", &run.context);
        let ids = all::<(String,)>(
            &self.pool,
            &format!("SELECT id {from} AND commit_id = $2 ORDER BY started_at"),
            values![connection, &context.commit],
        )
        .await?;
        let sql = format!(
            "SELECT commit_id {from} AND outbox.project = $2 AND name = $3 AND branch = $4 ORDER BY started_at DESC LIMIT 1"
        );
        let latest = first::<(Option<String>,)>(
            &self.pool,
            &sql,
            values![connection, &run.project, context.key(), context.branch.clone().unwrap_or_default()],
        )
        .await?;
        Ok((ids.into_iter().map(|(id,)| id.into()).collect(), latest.is_some_and(|(commit,)| commit != context.commit)))
    }
}
