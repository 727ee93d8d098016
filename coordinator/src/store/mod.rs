//! The database. `write` and `read` keep runs as they go, and `history` what outlasts them.

mod history;
mod read;
mod write;

use crate::{Error, Result};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Sqlite, SqlitePool, Transaction};
use std::path::Path;
use std::time::Duration;

/// Each runs once, in order. One that has been released is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("../../migrations/1.sql")];

/// Rows in one statement, well under the limit on bound values.
const ROWS: usize = 500;

pub struct Store(SqlitePool);

impl Store {
    pub async fn open(file: &Path) -> Result<Self> {
        // A commit survives the process being killed at once, and a power cut from the next checkpoint on.
        let options = SqliteConnectOptions::new()
            .filename(file)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Normal)
            .busy_timeout(Duration::from_secs(60));
        let store =
            Self(SqlitePoolOptions::new().max_connections(1).test_before_acquire(false).connect_with(options).await?);
        store.migrate().await?;
        Ok(store)
    }

    async fn migrate(&self) -> Result<()> {
        let mut transaction = self.begin().await?;
        sqlx::query("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")
            .execute(&mut *transaction)
            .await?;
        let applied: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM migrations").fetch_one(&mut *transaction).await?;
        let later = || Error::Unreadable(format!("it is in format {applied}, from a later version. Upgrade Reprise"));
        for (script, version) in MIGRATIONS.get(applied as usize..).ok_or_else(later)?.iter().zip(applied + 1..) {
            sqlx::raw_sql(*script).execute(&mut *transaction).await?;
            sqlx::query("INSERT INTO migrations VALUES ($1)").bind(version).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Takes the write lock at once: a transaction that read first could not wait for it later.
    async fn begin(&self) -> Result<Transaction<'static, Sqlite>> {
        Ok(self.0.begin_with("BEGIN IMMEDIATE").await?)
    }

    pub async fn close(&self) {
        self.0.close().await;
    }
}
