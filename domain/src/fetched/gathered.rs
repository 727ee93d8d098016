//! The last reply, rows and email of an attempt, and how a field is read from them.

use super::Reading;
use super::mail::Mail;
use crate::failure::{Failure, FailureKind};
use reprise_language::credentials::is_credential;
use reprise_language::sentence::{FetchSource, Field, json};
use reprise_language::text::{count, quoted};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The latest reply, rows and email that an attempt's steps have fetched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gathered {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<HttpReply>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Rows>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mail: Option<Mail>,
}

/// A request as its step wrote it, without the environment's headers and the cookies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HttpRequest {
    pub method: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HttpReply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// The number of rows that the statement changed, if it was one that writes.
    pub changed: Option<u64>,
}

impl Gathered {
    /// Reads a field. A field that is not there gives [`Reading::Missing`]. It is a failure if the field could not be
    /// looked for, as when nothing has been fetched.
    pub fn read(&self, field: &Field) -> Result<Reading, Failure> {
        let none = || {
            Failure::new(
                FailureKind::Step,
                format!("{field} needs a step such as `{}` before it", field.source().example()),
            )
        };
        let reply = || self.reply.as_ref().ok_or_else(none);
        let rows = || self.rows.as_ref().ok_or_else(none);
        let mail = || self.mail.as_ref().ok_or_else(none);
        let found: Option<Value> = match field {
            Field::Status => Some(reply()?.status.into()),
            Field::Header(name) => {
                let named = reply()?.headers.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name.trim()));
                let values: Vec<&str> = named.map(|(_, value)| value.as_str()).collect();
                (!values.is_empty()).then(|| values.join(", ").into())
            }
            Field::Body => Some(reply()?.body.as_str().into()),
            Field::Json(path) => json::find(&mut reply()?.json()?, path).map(Value::take),
            Field::RowCount => Some(rows()?).filter(|rows| !rows.columns.is_empty()).map(|rows| rows.rows.len().into()),
            Field::ChangedRows => rows()?.changed.map(Value::from),
            Field::Cell { column, row } => rows()?.cell(column, *row)?,
            Field::Subject => Some(mail()?.subject.as_str().into()),
            Field::Sender => Some(mail()?.from.as_str().into()),
            Field::Text => Some(mail()?.text.as_str().into()),
            Field::Code => Some(mail()?.code()?.into()),
            Field::Link(which) => Some(mail()?.link(which)?.into()),
        };
        Ok(found.map_or(Reading::Missing, Reading::Found))
    }

    /// Returns the kind of thing that was fetched, for a value that holds only one step's fetch.
    pub fn source(&self) -> Option<FetchSource> {
        [
            (self.reply.is_some(), FetchSource::Reply),
            (self.rows.is_some(), FetchSource::Rows),
            (self.mail.is_some(), FetchSource::Mail),
        ]
        .into_iter()
        .find_map(|(has, source)| has.then_some(source))
    }

    /// Checks that the parent of a JSON field exists and could hold it. Otherwise the field's absence proves nothing,
    /// just as a text cannot be absent from a scope that is not on the page.
    pub fn could_have(&self, field: &Field) -> Result<(), Failure> {
        let (Field::Json(path), Some(reply)) = (field, &self.reply) else { return Ok(()) };
        let Some((last, above)) = path.split_last() else { return Ok(()) };
        match json::find(&mut reply.json()?, above) {
            Some(Value::Object(_)) => Ok(()),
            Some(Value::Array(_)) if last.parse::<i64>().is_ok() => Ok(()),
            found => {
                let what = if found.is_some() { "has no fields of its own" } else { "is missing" };
                Err(Failure::new(
                    FailureKind::NoScope,
                    format!("{} {what}, so what it lacks proves nothing", Field::Json(above.to_vec())),
                ))
            }
        }
    }

    /// Returns the values that the application handed out as credentials, which are to be masked like secrets.
    pub fn credentials(&self) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(reply) = &self.reply {
            for (name, value) in reply.headers.iter().filter(|(name, _)| is_credential(name)) {
                let cookie =
                    value.split(';').next().and_then(|pair| pair.split_once('=')).filter(|_| name == "set-cookie");
                found.push(cookie.map_or(value.as_str(), |(_, value)| value).to_owned());
            }
            let body = reply.json().unwrap_or_default();
            let is_named = |path: &[String], value: &str| {
                let mut keys = path.iter().rev().filter(|key| key.parse::<i64>().is_err() && *key != "value");
                keys.next().is_some_and(|key| is_credential(key) || (key == "key" && value.len() >= 16))
            };
            found.extend(
                json::leaves(&body).into_iter().filter_map(|(path, value)| {
                    value.as_str().filter(|value| is_named(&path, value)).map(str::to_owned)
                }),
            );
        }
        for Rows { columns, rows, .. } in self.rows.iter() {
            let cells = rows.iter().flat_map(|row| columns.iter().zip(row)).filter(|(column, _)| is_credential(column));
            found.extend(cells.filter_map(|(_, value)| Some(value.as_str()?.to_owned())));
        }
        found.retain(|value| value.len() >= 8);
        found
    }

    /// Truncates the data to the size that is kept as evidence, and returns whether anything was cut. Call it after
    /// masking, since the mask would not recognise half of a secret.
    pub fn cut(mut self) -> (Self, bool) {
        const TEXT_BYTES: usize = 64 << 10;
        const ROWS: usize = 50;
        let mut was_cut = false;
        for text in
            self.reply.iter_mut().map(|reply| &mut reply.body).chain(self.mail.iter_mut().map(|mail| &mut mail.text))
        {
            was_cut |= text.len() > TEXT_BYTES;
            text.truncate(text.floor_char_boundary(TEXT_BYTES));
        }
        for Rows { rows, .. } in self.rows.iter_mut() {
            let mut bytes = 0;
            let fits = |row: &&Vec<Value>| {
                bytes += row.iter().map(|cell| cell.to_string().len()).sum::<usize>();
                bytes <= TEXT_BYTES
            };
            let kept = rows.iter().take(ROWS).take_while(fits).count();
            was_cut |= kept < rows.len();
            rows.truncate(kept);
        }
        (self, was_cut)
    }
}

impl HttpReply {
    pub fn json(&self) -> Result<Value, Failure> {
        serde_json::from_str(self.body.trim_start_matches('\u{feff}')).map_err(|_| {
            Failure::new(FailureKind::Mismatch, format!("the response, with status {}, is not JSON", self.status))
                .comparing("JSON", quoted(&self.body))
        })
    }
}

impl Rows {
    fn cell(&self, column: &str, row: Option<usize>) -> Result<Option<Value>, Failure> {
        let ambiguous = |why: String| Err(Failure::new(FailureKind::Ambiguous, why));
        let named: Vec<usize> =
            (0..self.columns.len()).filter(|&at| self.columns[at].eq_ignore_ascii_case(column)).collect();
        match (&named[..], row) {
            ([_, _, ..], _) => ambiguous(format!("several columns are named {}: rename one with AS", quoted(column))),
            (_, None) if self.rows.len() > 1 => ambiguous(format!(
                "the query returned {}: say which, as in `the column {} of row 1`",
                count(self.rows.len(), "row"),
                quoted(column)
            )),
            _ => Ok(named.first().and_then(|&at| self.rows.get(row.unwrap_or(1).checked_sub(1)?)?.get(at).cloned())),
        }
    }
}
