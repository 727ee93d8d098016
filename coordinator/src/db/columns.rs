//! Reading rows into types. A query gives one value, a key with its value, or a struct whose fields are its columns.

use crate::error::{Error, Result};
use reprise_domain::access::{ProjectScope, TokenRole};
use reprise_domain::change_sets::overview::Overview;
use reprise_domain::change_sets::revisions::RevisionKind;
use reprise_domain::change_sets::set::{ChangeSetState, Proposal};
use reprise_domain::corrections::Receipt;
use reprise_domain::corrections::example::Example;
use reprise_domain::quality::health::Flag;
use reprise_domain::quality::history::CheckChange;
use reprise_domain::quality::outline::Outline;
use reprise_domain::quality::sensitivity::Triage;
use reprise_domain::results::{Evidence, Review, RunState, Status, StepResult, Trace, Way};
use reprise_domain::review::Links;
use reprise_domain::review::chat::Exchange;
use reprise_domain::schedule::Schedule;
use reprise_domain::scheduling::JournalChange;
use reprise_language::ids::{AttemptId, NodeId, RunId, TestId};
use reprise_language::settings::BrowserName;
use reprise_language::suite::Context;
use reprise_language::test::About;
use sqlx::any::{AnyRow, AnyValueRef};
use sqlx::{Any, Decode, Row as _, ValueRef};

/// A type that one column can hold.
pub trait FromColumn: Sized + Send {
    fn decode(value: AnyValueRef<'_>) -> Result<Self>;
}

/// A type that one row can hold.
pub trait Row: Sized + Send {
    fn read(row: &AnyRow) -> Result<Self>;
}

pub fn field<T: FromColumn>(row: &AnyRow, name: &str) -> Result<T> {
    T::decode(row.try_get_raw(name)?)
}

/// Reads each listed field of a struct from the column of the same name. With `..`, its other fields are defaults.
macro_rules! rows {
    ($name:ty { $($field:ident),* } $(.. $rest:expr)?) => {
        impl $crate::db::Row for $name {
            fn read(row: &sqlx::any::AnyRow) -> $crate::error::Result<Self> {
                Ok(Self { $($field: $crate::db::field(row, stringify!($field))?,)* $(..$rest)? })
            }
        }
    };
}

pub(crate) use rows;

impl<T: FromColumn> Row for T {
    fn read(row: &AnyRow) -> Result<Self> {
        T::decode(row.try_get_raw(0)?)
    }
}

impl<K: FromColumn, V: FromColumn> Row for (K, V) {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok((K::decode(row.try_get_raw(0)?)?, V::decode(row.try_get_raw(1)?)?))
    }
}

impl<T: FromColumn> FromColumn for Option<T> {
    fn decode(value: AnyValueRef<'_>) -> Result<Self> {
        if value.is_null() { Ok(None) } else { T::decode(value).map(Some) }
    }
}

/// Reads each type from the SQL type that it is stored as.
macro_rules! columns {
    ($($($type:ty),+ = |$stored:ident: $sql:ty| $convert:expr;)*) => {$($(
        impl FromColumn for $type {
            fn decode(value: AnyValueRef<'_>) -> Result<Self> {
                let $stored = <$sql as Decode<Any>>::decode(value).map_err(|error| Error::Unreadable(error.to_string()))?;
                $convert
            }
        }
    )+)*};
}

columns! {
    String = |text: String| Ok(text);
    Vec<u8> = |bytes: Vec<u8>| Ok(bytes);
    i64 = |number: i64| Ok(number);
    u32, u64, usize = |number: i64| Ok(number.max(0) as Self);
    bool = |number: i64| Ok(number != 0);
    AttemptId, NodeId, RunId, TestId = |id: String| Ok(id.into());
    BrowserName, ChangeSetState, RevisionKind, RunState, Status, TokenRole, Way = |word: String| {
        Self::from_word(&word).ok_or_else(|| Error::Unreadable(format!("the word `{word}`")))
    };
    About, CheckChange, Context, Evidence, Example, Exchange, Flag, JournalChange, Links, Outline, Overview, ProjectScope,
    Proposal, Receipt, Review, Schedule, StepResult, Trace, Triage = |json: String| Ok(serde_json::from_str(&json)?);
}
