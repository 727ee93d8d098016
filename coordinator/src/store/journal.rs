//! The journal of changes to open runs, and the one row whose lock puts all writers in one order.

use super::sql::{all, execute, first, insert, values};
use super::{Store, Transaction};
use crate::{Error, Result};
use reprise_domain::scheduling::{JournalChange, JournalEntry};
use reprise_language::ids::RunId;

#[derive(Clone, Copy)]
pub struct Clock {
    /// The id of the last entry.
    pub head: i64,
    /// The database's time, which is the same for all coordinators.
    pub now: i64,
    pub ticked_at: i64,
    pub up_since: i64,
}

type Row = (i64, String, i64, String);

impl Store {
    /// Waits until no other process is writing.
    pub async fn lock(&self) -> Result<(Transaction, Clock)> {
        let sql = match self.is_postgres {
            true => "SELECT *, CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT) FROM clock FOR UPDATE",
            false => "SELECT *, CAST(unixepoch('subsec') * 1000 AS BIGINT) FROM clock",
        };
        let mut transaction = self.begin().await?;
        let row = first::<(i64, i64, i64, i64)>(&mut *transaction, sql, values![]).await?;
        let (head, ticked_at, up_since, now) = row.ok_or_else(|| Error::Unreadable("an empty table `clock`".into()))?;
        Ok((transaction, Clock { head, now, ticked_at, up_since }))
    }

    /// A page of one run's entries, with their ids.
    pub async fn changes(&self, run: &RunId, from: i64, limit: u32) -> Result<Vec<(i64, JournalChange)>> {
        let sql = "SELECT id, change FROM journal WHERE run_id = $1 AND id >= $2 ORDER BY id LIMIT $3";
        let rows: Vec<(i64, String)> = all(&self.pool, sql, values![run, from, limit]).await?;
        rows.into_iter().map(|(id, change)| Ok((id, serde_json::from_str(&change)?))).collect()
    }
}

pub async fn after(transaction: &mut Transaction, id: i64) -> Result<Vec<JournalEntry>> {
    entries(all(&mut **transaction, "SELECT * FROM journal WHERE id > $1 ORDER BY id", values![id]).await?)
}

/// The runs that have not ended, each with its owner, and all of their entries.
pub async fn open_runs(transaction: &mut Transaction) -> Result<(Vec<(String, String)>, Vec<JournalEntry>)> {
    let runs = all(&mut **transaction, "SELECT id, owner FROM runs WHERE state = 'running'", values![]).await?;
    let sql = "SELECT * FROM journal WHERE run_id IN (SELECT id FROM runs WHERE state = 'running') ORDER BY id";
    Ok((runs, entries(all(&mut **transaction, sql, values![]).await?)?))
}

/// Gives the new head.
pub async fn append(transaction: &mut Transaction, clock: Clock, entries: &[JournalEntry]) -> Result<i64> {
    let row = |(entry, id): (&JournalEntry, i64)| {
        Ok(values![id, &entry.run, entry.at, serde_json::to_string(&entry.change)?])
    };
    let rows = entries.iter().zip(clock.head + 1..).map(row).collect::<Result<_>>()?;
    insert(transaction, "journal", rows, "").await?;
    let head = clock.head + entries.len() as i64;
    let tick = "UPDATE clock SET head = $1, ticked_at = $2, up_since = $3";
    execute(&mut **transaction, tick, values![head, clock.now, clock.up_since]).await?;
    Ok(head)
}

fn entries(rows: Vec<Row>) -> Result<Vec<JournalEntry>> {
    rows.into_iter()
        .map(|(_, run, at, change)| Ok(JournalEntry { run: run.into(), at, change: serde_json::from_str(&change)? }))
        .collect()
}
