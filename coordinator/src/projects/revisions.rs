//! The earlier revisions of the main versions that a server keeps. Each revision stores the files that it replaced, so
//! an earlier main is today's with the later revisions undone.

use crate::clock::now;
use crate::db::{Transaction, all, execute, first, insert, rows, values};
use crate::error::Result;
use reprise_domain::change_sets::files::ProjectFiles;
use reprise_domain::change_sets::revisions::{Revision, RevisionKind};
use sqlx::AnyConnection;

/// A file's path, with its content before a change or `None` if it is new.
pub type Replaced = (String, Option<Vec<u8>>);

struct ReplacedRow {
    path: String,
    existed: bool,
    content: Vec<u8>,
}

rows!(Revision { number, at, author, kind }..Revision::default());
rows!(ReplacedRow { path, existed, content });

/// Adds a revision, unless no file has changed. The transaction must hold the database's lock.
pub async fn add(
    transaction: &mut Transaction,
    project: &str,
    kind: RevisionKind,
    author: &str,
    replaced: Vec<Replaced>,
) -> Result<()> {
    if replaced.is_empty() {
        return Ok(());
    }
    let number = latest(transaction, project).await? + 1;
    let row = values![project, number, now(), author, kind.as_str()];
    execute(&mut **transaction, "INSERT INTO revisions VALUES ($1, $2, $3, $4, $5)", row).await?;
    let row =
        |(path, content): Replaced| values![project, number, path, content.is_some(), content.unwrap_or_default()];
    insert(transaction, "replaced_files", replaced.into_iter().map(row).collect(), "").await
}

/// Returns the number of the project's latest revision, or 0 if it has none.
pub async fn latest(connection: &mut AnyConnection, project: &str) -> Result<u32> {
    let sql = "SELECT COALESCE(MAX(number), 0) FROM revisions WHERE project = $1";
    Ok(first(connection, sql, values![project]).await?.unwrap_or_default())
}

pub async fn last_push_by(connection: &mut AnyConnection, project: &str, author: &str) -> Result<Option<u32>> {
    let sql = "SELECT number FROM revisions WHERE project = $1 AND author = $2 AND kind = 'push' ORDER BY number DESC LIMIT 1";
    first(connection, sql, values![project, author]).await
}

/// Returns up to `limit` revisions whose numbers are less than `before`, newest first.
pub async fn list(connection: &mut AnyConnection, project: &str, before: u32, limit: u32) -> Result<Vec<Revision>> {
    let sql = "SELECT number, at, author, kind FROM revisions WHERE project = $1 AND number < $2 ORDER BY number DESC LIMIT $3";
    let mut revisions: Vec<Revision> = all(&mut *connection, sql, values![project, before, limit]).await?;
    for revision in &mut revisions {
        let sql = "SELECT path FROM replaced_files WHERE project = $1 AND revision = $2 ORDER BY path";
        revision.paths = all(&mut *connection, sql, values![project, revision.number]).await?;
    }
    Ok(revisions)
}

/// Returns main as revision `number` left it, given `main` as it is now.
pub async fn main_at(
    connection: &mut AnyConnection,
    project: &str,
    mut main: ProjectFiles,
    number: u32,
) -> Result<ProjectFiles> {
    let sql = "SELECT path, existed, content FROM replaced_files later WHERE project = $1 AND revision = ( \
               SELECT MIN(revision) FROM replaced_files WHERE project = $1 AND path = later.path AND revision > $2)";
    for ReplacedRow { path, existed, content } in all(connection, sql, values![project, number]).await? {
        main.put(&path, existed.then_some(content));
    }
    Ok(main)
}
