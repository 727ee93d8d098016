//! The database: SQLite or PostgreSQL, with one set of queries.

pub mod changes;
pub mod checks;
pub mod connections;
mod health;
mod history;
pub mod inputs;
pub mod journal;
pub mod listings;
pub mod marks;
pub mod nodes;
pub mod outbox;
pub mod projects;
mod pruning;
mod read;
mod schedules;
pub mod sql;
pub mod tokens;
mod trials;
pub mod versions;
pub mod write;

pub use history::{finish_run, setting};
pub use read::Page;

use crate::{Error, Result};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sql::{execute, first, values};
use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyConnection, AnyPool, Connection};
use std::path::Path;
use std::time::Duration;

/// Each script with the format that it leads to. They run once each, in order, and a released one is never edited.
const MIGRATIONS: [(i64, &str); 1] = [(3, include_str!("../../migrations/3.sql"))];

pub type Transaction = sqlx::Transaction<'static, Any>;

pub struct Store {
    pool: AnyPool,
    is_postgres: bool,
}

impl Store {
    /// A commit survives the process being killed at once, and a power cut from the next checkpoint on.
    pub async fn of_project(file: &Path) -> Result<Self> {
        let set_up = "PRAGMA busy_timeout = 60000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";
        Self::open(
            &sqlite_url(file),
            AnyPoolOptions::new().max_connections(1).acquire_timeout(Duration::from_secs(600)),
            set_up,
        )
        .await
    }

    pub async fn of_server(file: &Path) -> Result<Self> {
        let set_up = "PRAGMA busy_timeout = 60000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
        Self::open(&sqlite_url(file), AnyPoolOptions::new().max_connections(4), set_up).await
    }

    pub async fn postgres(url: &str) -> Result<Self> {
        // A coordinator that freezes must not keep the journal from the others. And every query has an index, which the
        // statistics of a young table would talk the planner out of.
        let set_up = "SET idle_in_transaction_session_timeout = '10s'; SET enable_seqscan = off; SET jit = off";
        sqlx::any::install_default_drivers();
        // A pool says only that it timed out, and not why.
        AnyConnection::connect(url).await?.close().await?;
        Self::open(url, AnyPoolOptions::new().max_connections(10).acquire_timeout(Duration::from_secs(5)), set_up).await
    }

    async fn open(url: &str, options: AnyPoolOptions, set_up: &'static str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let options = options.test_before_acquire(false).after_connect(move |connection, _| {
            Box::pin(async move { sqlx::raw_sql(set_up).execute(connection).await.map(drop) })
        });
        let store = Self { pool: options.connect(url).await?, is_postgres: !url.starts_with("sqlite:") };
        store.migrate().await?;
        Ok(store)
    }

    async fn migrate(&self) -> Result<()> {
        let mut transaction = self.begin().await?;
        if self.is_postgres {
            execute(&mut *transaction, "SELECT 1 FROM pg_advisory_xact_lock(7357)", values![]).await?;
        }
        execute(&mut *transaction, "CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)", values![])
            .await?;
        let sql = "SELECT COALESCE(MAX(version), 0) FROM migrations";
        let (format,): (i64,) = first(&mut *transaction, sql, values![]).await?.unwrap_or_default();
        if format != 0 && !MIGRATIONS.iter().any(|(known, _)| *known == format) {
            let remedy = if format > MIGRATIONS[0].0 {
                "from a later version. Upgrade Reprise"
            } else {
                "which no release wrote"
            };
            return Err(Error::Unreadable(format!("it is in format {format}, {remedy}")));
        }
        for (version, script) in MIGRATIONS.into_iter().filter(|(version, _)| *version > format) {
            sqlx::raw_sql(script).execute(&mut *transaction).await?;
            execute(&mut *transaction, "INSERT INTO migrations VALUES ($1)", values![version]).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// On SQLite it takes the write lock at once: a transaction that read first could not wait for it later.
    async fn begin(&self) -> Result<Transaction> {
        Ok(self.pool.begin_with(if self.is_postgres { "BEGIN" } else { "BEGIN IMMEDIATE" }).await?)
    }

    /// Gives what the first coordinator to ask has proposed.
    pub async fn agree(&self, name: &str, proposal: String) -> Result<String> {
        let sql = "INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING content";
        Ok(first::<(String,)>(&self.pool, sql, values![name, proposal]).await?.unwrap_or_default().0)
    }

    /// For reads that are written for a transaction.
    pub async fn connection(&self) -> Result<sqlx::pool::PoolConnection<Any>> {
        Ok(self.pool.acquire().await?)
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}

fn sqlite_url(file: &Path) -> String {
    format!("sqlite:{}?mode=rwc", utf8_percent_encode(&file.to_string_lossy(), NON_ALPHANUMERIC))
}

fn word<T>(what: &str, word: &str, read: fn(&str) -> Option<T>) -> Result<T> {
    read(word).ok_or_else(|| Error::Unreadable(format!("the {what} `{word}`")))
}

/// Rows of a key and its JSON.
fn parsed<K: From<String>, T: serde::de::DeserializeOwned, C: FromIterator<(K, T)>>(
    rows: Vec<(String, String)>,
) -> Result<C> {
    rows.into_iter().map(|(key, json)| Ok((key.into(), serde_json::from_str(&json)?))).collect()
}
