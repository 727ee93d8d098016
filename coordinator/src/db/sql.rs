//! Statements that run on SQLite and on PostgreSQL alike. Every value is bound.

use super::{FromColumn, Row};
use crate::error::Result;
use futures::TryStreamExt;
use reprise_domain::access::ProjectScope;
use reprise_language::ids::{AttemptId, NodeId, RunId, TestId};
use serde::Serialize;
use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AssertSqlSafe, Executor};

/// The most rows or ids that go into one statement.
pub const ROWS: usize = 200;
/// A statement with more values than this is not kept prepared, because it comes in too many different sizes.
const PREPARED_VALUES: usize = 32;

#[derive(Clone)]
pub enum Value {
    Text(Option<String>),
    Number(Option<i64>),
    Bytes(Vec<u8>),
}

macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::db::Value::from($value)),*] };
}

pub(crate) use values;

/// Executes a statement and returns the number of rows that it changed.
pub async fn execute(on: impl Executor<'_, Database = Any>, sql: &str, values: Vec<Value>) -> Result<u64> {
    Ok(statement(sql, values).execute(on).await?.rows_affected())
}

pub async fn all<T: Row>(on: impl Executor<'_, Database = Any>, sql: &str, values: Vec<Value>) -> Result<Vec<T>> {
    // Each row is converted as it comes, so that the raw rows of a large run are never all held at once.
    let mut rows = statement(sql, values).fetch(on);
    let mut all = Vec::new();
    while let Some(row) = rows.try_next().await? {
        all.push(T::read(&row)?);
    }
    Ok(all)
}

pub async fn first<T: Row>(on: impl Executor<'_, Database = Any>, sql: &str, values: Vec<Value>) -> Result<Option<T>> {
    Ok(all(on, sql, values).await?.into_iter().next())
}

/// Collects rows of a key and a value, usually into a map.
pub async fn pairs<K: FromColumn, V: FromColumn, C: FromIterator<(K, V)> + IntoIterator<Item = (K, V)>>(
    on: impl Executor<'_, Database = Any>,
    sql: &str,
    values: Vec<Value>,
) -> Result<C> {
    Ok(all::<(K, V)>(on, sql, values).await?.into_iter().collect())
}

pub fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

/// Inserts rows in batches. `into` is a table, optionally with its columns, and `conflict` is an `ON CONFLICT` clause
/// or empty.
pub async fn insert(on: &mut AnyConnection, into: &str, mut rows: Vec<Vec<Value>>, conflict: &str) -> Result<()> {
    while !rows.is_empty() {
        let mut values = Vec::new();
        let count = rows.len().min(ROWS);
        let tuples: Vec<String> = rows.drain(..count).map(|row| list(&mut values, row)).collect();
        execute(&mut *on, &format!("INSERT INTO {into} VALUES {} {conflict}", tuples.join(",")), values).await?;
    }
    Ok(())
}

/// Appends `more` to `values`, and returns the list of placeholders for them, such as `($3,$4)`.
pub fn list<T: Into<Value>>(values: &mut Vec<Value>, more: impl IntoIterator<Item = T>) -> String {
    let mark = |value: T| {
        values.push(value.into());
        format!("${}", values.len())
    };
    format!("({})", more.into_iter().map(mark).collect::<Vec<_>>().join(","))
}

/// Returns the condition that the column `project` is within the scope.
pub fn within(values: &mut Vec<Value>, scope: &ProjectScope) -> String {
    if scope.is_all() { "1 = 1".to_owned() } else { format!("project IN {}", list(values, scope.projects())) }
}

fn statement(sql: &str, values: Vec<Value>) -> Query<'static, Any, AnyArguments> {
    let query = sqlx::query(AssertSqlSafe(sql.to_owned())).persistent(values.len() <= PREPARED_VALUES);
    values.into_iter().fold(query, |query, value| match value {
        // PostgreSQL's text cannot hold a NUL, and a page's text can.
        Value::Text(Some(text)) if text.contains('\0') => query.bind(text.replace('\0', "\u{fffd}")),
        Value::Text(text) => query.bind(text),
        Value::Number(number) => query.bind(number),
        Value::Bytes(bytes) => query.bind(bytes),
    })
}

macro_rules! convert {
    ($($from:ty => |$value:ident| $to:expr;)*) => {
        $(impl From<$from> for Value {
            fn from($value: $from) -> Self {
                $to
            }
        })*
    };
}

convert! {
    String => |text| Self::Text(Some(text));
    Option<String> => |text| Self::Text(text);
    &str => |text| text.to_owned().into();
    &String => |text| text.clone().into();
    &Option<String> => |text| text.clone().into();
    &RunId => |id| id.as_str().into();
    &TestId => |id| id.as_str().into();
    &AttemptId => |id| id.as_str().into();
    &NodeId => |id| id.as_str().into();
    Option<i64> => |number| Self::Number(number);
    i64 => |number| Some(number).into();
    u32 => |number| i64::from(number).into();
    bool => |flag| i64::from(flag).into();
    Vec<u8> => |bytes| Self::Bytes(bytes);
}
