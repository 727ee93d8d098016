//! The database: SQLite or PostgreSQL, with one set of queries. Each service keeps its own SQL.

mod columns;
mod sql;

pub(crate) use columns::rows;
pub use columns::{FromColumn, Row, field};
pub(crate) use sql::values;
pub use sql::{ROWS, Value, all, execute, first, insert, list, pairs, to_json, within};

use crate::error::{Error, Result};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyConnection, AnyPool, Connection};
use std::path::Path;
use std::time::Duration;

/// Each migration script, with the schema version that it produces. They run once each, in order, and a released script
/// is never edited.
const MIGRATIONS: [(i64, &str); 2] =
    [(3, include_str!("../../migrations/3.sql")), (4, include_str!("../../migrations/4.sql"))];

pub type Transaction = sqlx::Transaction<'static, Any>;

#[derive(Clone)]
pub struct Database {
    pub pool: AnyPool,
    is_postgres: bool,
    /// In this crate's tests, the database's time stands still until a test moves it.
    #[cfg(test)]
    pub paused_clock: std::sync::Arc<std::sync::atomic::AtomicI64>,
}

/// The single row of the table `clock`. Writers lock it, which puts their transactions in one order.
#[derive(Clone, Copy)]
pub struct Clock {
    /// The id of the journal's last entry.
    pub head: i64,
    /// The database's time, which is the same for all coordinators.
    pub now: i64,
    /// When a coordinator last held the lock.
    pub ticked_at: i64,
    /// The start of the current period in which coordinators have taken the lock with no long gap.
    pub up_since: i64,
}

rows!(Clock { head, now, ticked_at, up_since });

impl Database {
    /// Opens a local project's SQLite file. A commit survives the process being killed as soon as it is made, and
    /// survives a power cut after the next checkpoint.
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
        // The idle timeout stops a frozen coordinator from keeping the journal's lock from the others. Sequential scans
        // are off because every query has an index, which the planner would ignore while a table is small.
        let set_up = "SET idle_in_transaction_session_timeout = '10s'; SET enable_seqscan = off; SET jit = off";
        Self::open(url, AnyPoolOptions::new().max_connections(10).acquire_timeout(Duration::from_secs(5)), set_up).await
    }

    async fn open(url: &str, options: AnyPoolOptions, set_up: &'static str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let is_postgres = !url.starts_with("sqlite:");
        // Connect once directly, because a pool tries again until it times out, and then does not say why.
        let mut trial = AnyConnection::connect(url).await?;
        sqlx::raw_sql(set_up).execute(&mut trial).await?;
        if !is_postgres {
            // A new file makes its write-ahead log when it is next read, and a full disk may first show there.
            sqlx::raw_sql("PRAGMA schema_version").execute(&mut trial).await?;
        }
        let options = options.test_before_acquire(false).after_connect(move |connection, _| {
            Box::pin(async move { sqlx::raw_sql(set_up).execute(connection).await.map(drop) })
        });
        let database = Self {
            pool: options.connect(url).await?,
            is_postgres,
            #[cfg(test)]
            paused_clock: std::sync::Arc::new(crate::clock::now().into()),
        };
        trial.close().await?;
        database.migrate().await?;
        Ok(database)
    }

    async fn migrate(&self) -> Result<()> {
        let mut transaction = self.begin().await?;
        if self.is_postgres {
            execute(&mut *transaction, "SELECT 1 FROM pg_advisory_xact_lock(7357)", values![]).await?;
        }
        execute(&mut *transaction, "CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)", values![])
            .await?;
        let sql = "SELECT COALESCE(MAX(version), 0) FROM migrations";
        let format: i64 = first(&mut *transaction, sql, values![]).await?.unwrap_or_default();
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

    /// Begins a transaction. On SQLite it takes the write lock at once, because a transaction that has already read
    /// cannot wait for that lock later.
    pub async fn begin(&self) -> Result<Transaction> {
        Ok(self.pool.begin_with(if self.is_postgres { "BEGIN" } else { "BEGIN IMMEDIATE" }).await?)
    }

    /// Stores `proposal` as a setting unless one of that name exists, and returns the stored value. All coordinators
    /// therefore get the value of the first one that asked.
    pub async fn agree(&self, name: &str, proposal: String) -> Result<String> {
        let sql = "INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING content";
        Ok(first(&self.pool, sql, values![name, proposal]).await?.unwrap_or_default())
    }

    /// Begins a transaction once no other process is writing. Everything that must not interleave takes this lock.
    pub async fn lock(&self) -> Result<Transaction> {
        Ok(self.lock_with_clock().await?.0)
    }

    pub async fn lock_with_clock(&self) -> Result<(Transaction, Clock)> {
        let sql = if self.is_postgres {
            "SELECT *, CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT) AS now FROM clock FOR UPDATE"
        } else {
            "SELECT *, CAST(unixepoch('subsec') * 1000 AS BIGINT) AS now FROM clock"
        };
        let mut transaction = self.begin().await?;
        let clock: Option<Clock> = first(&mut *transaction, sql, values![]).await?;
        let clock = clock.ok_or_else(|| Error::Unreadable("an empty table `clock`".into()))?;
        #[cfg(test)]
        let clock = Clock { now: self.paused_clock.load(std::sync::atomic::Ordering::Relaxed), ..clock };
        Ok((transaction, clock))
    }

    /// Takes a connection from the pool, for calling functions that can also be called inside a transaction.
    pub async fn connection(&self) -> Result<sqlx::pool::PoolConnection<Any>> {
        Ok(self.pool.acquire().await?)
    }

    /// Reads every page of an SQLite file, and fails if any is damaged.
    pub async fn check_file(&self) -> Result<()> {
        match first::<String>(&self.pool, "PRAGMA quick_check(1)", values![]).await? {
            Some(finding) if finding != "ok" => Err(Error::Damaged(finding)),
            _ => Ok(()),
        }
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}

fn sqlite_url(file: &Path) -> String {
    format!("sqlite:{}?mode=rwc", utf8_percent_encode(&file.to_string_lossy(), NON_ALPHANUMERIC))
}
