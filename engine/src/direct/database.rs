//! One statement on a connection of its own. Unless it may write, the database itself holds it to reading.

use super::error::{BackEndError, too_large, unusable};
use crate::launch::{Files, Launch};
use crate::trust::trust_of;
use futures::TryStreamExt;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::fetched::Rows;
use reprise_domain::job::Job;
use reprise_driver::tls::Trust;
use reprise_language::limits;
use reprise_language::problem::Mistake;
use reprise_language::sentence::sql::Statement;
use reprise_language::suite::{Location, TestDatabase};
use serde_json::Value;
use sqlx::postgres::types::Oid;
use sqlx::postgres::{PgConnectOptions, PgConnection, PgSslMode};
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection, SqliteRow};
use sqlx::{AssertSqlSafe, Column, Connection, Executor, Row, SqlSafeStr, Statement as _, TypeInfo, ValueRef};
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const WHAT: &str = "the database";

pub async fn query(
    database: &TestDatabase,
    statement: &Statement,
    launch: &Launch,
    job: &Job,
    limit: Duration,
) -> Result<Rows, Failure> {
    let may_write = database.writes && statement.is_write;
    let work = async {
        match &database.location {
            Location::Postgres(url) => {
                let options = postgres_options(url.expose(), launch, job).await.map_err(|why| unusable(WHAT, why))?;
                let connection = PgConnection::connect_with(&options).await.map_err(|error| unusable(WHAT, error))?;
                on_postgres(connection, statement, may_write, limit).await
            }
            Location::Sqlite(path) => {
                let file = find_file(&launch.files, path).map_err(|why| unusable(WHAT, why))?;
                let options = SqliteConnectOptions::new().filename(file).read_only(!may_write).busy_timeout(limit);
                let connection =
                    SqliteConnection::connect_with(&options).await.map_err(|error| unusable(WHAT, error))?;
                on_sqlite(connection, statement, may_write, limit).await
            }
        }
    };
    let answer = tokio::time::timeout(limit, Box::pin(work)).await;
    answer.unwrap_or_else(|_| Err(Failure::timed_out("the database to answer")))
}

fn find_file(files: &Files, path: &str) -> Result<PathBuf, Mistake> {
    match files {
        Files::Own(root) => root.join(path).canonicalize().map_err(|error| format!("{path}: {error}").into()),
        Files::Within(None) => Err("a runner opens no SQLite file unless it is started with --sqlite-folder".into()),
        Files::Within(Some(folder)) => {
            let found = folder
                .canonicalize()
                .ok()
                .and_then(|folder| folder.join(path).canonicalize().ok().filter(|file| file.starts_with(folder)));
            found.ok_or_else(|| format!("{path} is not in the runner's --sqlite-folder").into())
        }
    }
}

/// On a runner, an address cannot name a socket or a key file, or borrow the machine's own password.
async fn postgres_options(address: &str, launch: &Launch, job: &Job) -> Result<PgConnectOptions, BackEndError> {
    let mut url = url::Url::parse(address)?;
    let (of_tls, others): (Vec<_>, Vec<_>) =
        url.query_pairs().into_owned().partition(|(key, _)| key == "sslrootcert" || key == "channel_binding");
    url.query_pairs_mut().clear().extend_pairs(others);
    let options = with_tls(url.as_str().parse()?, &of_tls.into_iter().collect(), launch, job)?;
    if matches!(launch.files, Files::Own(_)) {
        return Ok(options);
    }
    if let Some((key, _)) =
        url.query_pairs().find(|(key, _)| !["sslmode", "application_name", "options"].contains(&&**key))
    {
        return Err(Mistake::from(format!("on a runner, its address cannot have `{key}`")).into());
    }
    let host = url.host_str().filter(|host| !host.contains('%') && !url.username().is_empty());
    let host = host.ok_or_else(|| Mistake::from("on a runner, its address needs a user and a host"))?;
    let port = url.port().unwrap_or(5432);
    let found = launch.egress_policy.connect(host, port).await.and_then(|stream| stream.peer_addr())?;
    let options = if url.password().is_none() { options.password("") } else { options };
    // The name stays, since a hosted database routes by it and a certificate is checked against it.
    Ok(options.hostaddr(found.ip()).port(port))
}

/// Applies an address's `sslrootcert` and `channel_binding`, and the environment's `tls`. The client cannot bind the
/// channel, so `channel_binding=require` gets the same protection from a verified certificate.
fn with_tls(
    options: PgConnectOptions,
    asked: &HashMap<String, String>,
    launch: &Launch,
    job: &Job,
) -> Result<PgConnectOptions, BackEndError> {
    let file = asked.get("sslrootcert").map(String::as_str);
    let must_verify =
        file == Some("system") || asked.get("channel_binding").is_some_and(|binding| binding == "require");
    let trust = trust_of(job);
    let mode = match options.get_ssl_mode() {
        PgSslMode::VerifyCa | PgSslMode::VerifyFull if trust == Trust::Any => PgSslMode::Require,
        _ if must_verify && trust == Trust::Any => PgSslMode::Require,
        _ if must_verify => PgSslMode::VerifyFull,
        PgSslMode::Require if file.is_some() && trust != Trust::Any => PgSslMode::VerifyCa,
        mode => mode,
    };
    let options = options.ssl_mode(mode);
    let Some(file) = file.filter(|file| *file != "system") else {
        return Ok(if let Trust::Also(pem) = trust { options.ssl_root_cert_from_pem(pem) } else { options });
    };
    match (job.assets.get(file.trim_start_matches("./")), &launch.files) {
        (Some(pem), _) => Ok(options.ssl_root_cert_from_pem(pem.clone())),
        (None, Files::Own(root)) => Ok(options.ssl_root_cert(root.join(file))),
        (None, Files::Within(_)) => {
            Err(Mistake::from("on a runner, `sslrootcert` must be `system` or a file of the project").into())
        }
    }
}

/// Values are bound as text and cast to the types that PostgreSQL expects, and every cell comes back as JSON.
async fn on_postgres(
    mut connection: PgConnection,
    statement: &Statement,
    may_write: bool,
    limit: Duration,
) -> Result<Rows, Failure> {
    let access = if may_write { "WRITE" } else { "ONLY" };
    let begin = format!("BEGIN READ {access}; SET LOCAL statement_timeout = {}", limit.as_millis());
    sqlx::raw_sql(AssertSqlSafe(begin)).execute(&mut connection).await.map_err(refused)?;
    let described = connection
        .prepare(AssertSqlSafe(statement.text(|number| format!("${number}"))).into_sql_str())
        .await
        .map_err(refused)?;
    let mut types: Vec<String> = Vec::new();
    for parameter in described.parameters().and_then(|parameters| parameters.left()).unwrap_or_default() {
        let name = sqlx::query_scalar("SELECT format_type($1, -1)").bind(parameter.oid().unwrap_or(Oid(25)));
        types.push(name.fetch_one(&mut connection).await.map_err(refused)?);
    }
    let mut rows = Rows {
        columns: described.columns().iter().map(|column| column.name().to_owned()).collect(),
        ..Rows::default()
    };
    let typed = statement
        .text(|number| format!("CAST(${number}::text AS {})", types.get(number - 1).map_or("text", String::as_str)));
    let bound = |sql: String| {
        statement.parameters.iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, value| query.bind(value))
    };
    if rows.columns.is_empty() {
        rows.changed = Some(bound(typed).execute(&mut connection).await.map_err(refused)?.rows_affected());
    } else {
        let sql = format!(
            "WITH reprise_row AS ({typed}) SELECT ARRAY(SELECT value::text FROM json_each(to_json(reprise_row))) FROM reprise_row"
        );
        let mut stream = bound(sql).fetch(&mut connection);
        let mut bytes = 0;
        while let Some(row) = stream.try_next().await.map_err(refused)? {
            let cells: Vec<String> = row.try_get(0).map_err(refused)?;
            add(&mut rows, &mut bytes, cells.iter().map(|cell| exact(cell)).collect())?;
        }
        rows.changed = may_write.then_some(rows.rows.len() as u64);
    }
    sqlx::raw_sql(if may_write { "COMMIT" } else { "ROLLBACK" }).execute(&mut connection).await.map_err(refused)?;
    let _ = connection.close().await;
    Ok(rows)
}

/// A number with more digits than a float holds is kept as text, so that it is not rounded into a match.
fn exact(json: &str) -> Value {
    match serde_json::from_str(json) {
        Ok(Value::Number(number)) if number.is_f64() && json.trim_end_matches('0').len() > 16 => json.into(),
        read => read.unwrap_or_else(|_| json.into()),
    }
}

async fn on_sqlite(
    mut connection: SqliteConnection,
    statement: &Statement,
    may_write: bool,
    limit: Duration,
) -> Result<Rows, Failure> {
    let deadline = Instant::now() + limit;
    connection.lock_handle().await.map_err(refused)?.set_progress_handler(10_000, move || Instant::now() < deadline);
    let sql = statement.text(|number| format!("?{number}"));
    let described = connection.prepare(AssertSqlSafe(sql.clone()).into_sql_str()).await.map_err(refused)?;
    let mut rows = Rows {
        columns: described.columns().iter().map(|column| column.name().to_owned()).collect(),
        ..Rows::default()
    };
    // SQLite takes any text to be greater than any number.
    let query = statement.parameters.iter().zip(&statement.is_quoted).fold(
        sqlx::query(AssertSqlSafe(sql)),
        |query, (value, is_quoted)| match serde_json::from_str::<serde_json::Number>(value).ok().filter(|_| !is_quoted)
        {
            Some(number) if number.is_i64() => query.bind(number.as_i64()),
            Some(number) if value.contains('.') => query.bind(number.as_f64()),
            _ => query.bind(value),
        },
    );
    let mut stream = query.fetch(&mut connection);
    let mut bytes = 0;
    while let Some(row) = stream.try_next().await.map_err(refused)? {
        add(
            &mut rows,
            &mut bytes,
            (0..row.len()).map(|at| cell(&row, at)).collect::<Result<_, _>>().map_err(refused)?,
        )?;
    }
    drop(stream);
    if may_write {
        rows.changed = Some(
            sqlx::query_scalar::<_, i64>("SELECT changes()")
                .fetch_one(&mut connection)
                .await
                .map_err(refused)?
                .unsigned_abs(),
        );
    }
    let _ = connection.close().await;
    Ok(rows)
}

fn cell(row: &SqliteRow, at: usize) -> sqlx::Result<Value> {
    let raw = row.try_get_raw(at)?;
    Ok(match raw.type_info().name() {
        _ if raw.is_null() => Value::Null,
        "INTEGER" => row.try_get_unchecked::<i64, _>(at)?.into(),
        "REAL" => row.try_get_unchecked::<f64, _>(at)?.into(),
        _ => String::from_utf8_lossy(row.try_get_unchecked(at)?).into(),
    })
}

fn add(rows: &mut Rows, bytes: &mut usize, row: Vec<Value>) -> Result<(), Failure> {
    *bytes += row.iter().map(|cell| cell.to_string().len()).sum::<usize>();
    rows.rows.push(row);
    match (rows.rows.len() > limits::ROWS, *bytes > limits::FETCHED_BYTES) {
        (true, _) => {
            Err(Failure::new(FailureKind::Step, format!("the query is over the limit of {} rows", limits::ROWS)))
        }
        (_, true) => Err(too_large("what the query returns")),
        _ => Ok(()),
    }
}

fn refused(error: sqlx::Error) -> Failure {
    match error {
        sqlx::Error::Database(why) => {
            Failure::new(FailureKind::Step, format!("the database refused the statement: {}", why.message()))
        }
        other => unusable(WHAT, other),
    }
}
