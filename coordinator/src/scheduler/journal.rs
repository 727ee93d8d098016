//! The journal of changes to open runs, in the database.

use crate::db::{Clock, Database, Transaction, all, execute, insert, rows, to_json, values};
use crate::error::Result;
use reprise_domain::scheduling::{JournalChange, JournalEntry};
use reprise_language::ids::RunId;

rows!(JournalEntry { run, at, change });

const ENTRIES: &str = "SELECT run_id AS run, at, change FROM journal";

/// Returns a page of one run's changes, with the ids of their entries.
pub async fn changes(db: &Database, run: &RunId, from: i64, limit: u32) -> Result<Vec<(i64, JournalChange)>> {
    let sql = "SELECT id, change FROM journal WHERE run_id = $1 AND id >= $2 ORDER BY id LIMIT $3";
    all(&db.pool, sql, values![run, from, limit]).await
}

pub async fn after(transaction: &mut Transaction, id: i64) -> Result<Vec<JournalEntry>> {
    all(&mut **transaction, &format!("{ENTRIES} WHERE id > $1 ORDER BY id"), values![id]).await
}

pub async fn of_open_runs(transaction: &mut Transaction) -> Result<Vec<JournalEntry>> {
    let sql = format!("{ENTRIES} WHERE run_id IN (SELECT id FROM runs WHERE state = 'running') ORDER BY id");
    all(&mut **transaction, &sql, values![]).await
}

/// Appends entries to the journal, stores the clock's new state, and returns the id of the journal's last entry.
pub async fn append(transaction: &mut Transaction, clock: Clock, entries: &[JournalEntry]) -> Result<i64> {
    let row = |(entry, id): (&JournalEntry, i64)| Ok(values![id, &entry.run, entry.at, to_json(&entry.change)?]);
    let rows = entries.iter().zip(clock.head + 1..).map(row).collect::<Result<_>>()?;
    insert(transaction, "journal", rows, "").await?;
    let head = clock.head + entries.len() as i64;
    let tick = "UPDATE clock SET head = $1, ticked_at = $2, up_since = $3";
    execute(&mut **transaction, tick, values![head, clock.now, clock.up_since]).await?;
    Ok(head)
}
