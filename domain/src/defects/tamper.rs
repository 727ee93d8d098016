//! Corrupts the reply, rows or email that a step has fetched, to seed a defect.

use super::scramble;
use crate::fetched::Gathered;
use reprise_language::sentence::{Claim, Field, Relation, json};
use serde_json::Value;

/// Corrupts the field that one of the `claims` reads, other than the status, or else all that was fetched. Returns
/// whether anything could be changed.
pub fn change_value(fetched: &mut Gathered, claims: &[Claim]) -> bool {
    let claim = claims
        .iter()
        .filter(|claim| claim.field != Field::Status)
        .min_by_key(|claim| matches!(claim.relation, Relation::Exists(_)));
    let before = fetched.clone();
    let field = claim.map(|claim| &claim.field);
    let relation = claim.map(|claim| &claim.relation);
    let wrong = |text: &str| match relation {
        Some(Relation::IsNot(other)) => other.clone(),
        Some(Relation::Lacks(part)) => format!("{text} {part}"),
        _ if text.contains(char::is_alphanumeric) => scramble(text),
        _ => "changed".to_owned(),
    };
    let change = |value: &mut Value| match relation {
        Some(Relation::IsNot(other) | Relation::Lacks(other)) => *value = other.as_str().into(),
        _ => alter(value, claim.is_some()),
    };
    if let Some(reply) = &mut fetched.reply {
        match (field, reply.json()) {
            (Some(Field::Header(name)), _) => {
                let old = reply
                    .headers
                    .extract_if(.., |(key, _)| key.eq_ignore_ascii_case(name))
                    .map(|(_, value)| value)
                    .collect::<String>();
                reply.headers.extend((relation != Some(&Relation::Exists(true))).then(|| (name.clone(), wrong(&old))));
            }
            (Some(Field::Body), _) | (_, Err(_)) => reply.body = wrong(&reply.body),
            (_, Ok(mut body)) => {
                let path = if let Some(Field::Json(path)) = field { path.as_slice() } else { &[] };
                match (relation, path.split_last()) {
                    (Some(Relation::Exists(_)), Some((key, above))) => {
                        json::find(&mut body, above).into_iter().for_each(|holder| toggle(holder, key))
                    }
                    _ => json::find(&mut body, path).into_iter().for_each(change),
                }
                reply.body = body.to_string();
            }
        }
    }
    if let Some(rows) = &mut fetched.rows {
        match field {
            Some(Field::Cell { column, .. }) => {
                let cells = rows.rows.iter_mut().flat_map(|row| rows.columns.iter().zip(row));
                cells.filter(|(name, _)| name.eq_ignore_ascii_case(column)).for_each(|(_, cell)| change(cell));
            }
            _ => rows.rows.push(rows.rows.last().cloned().unwrap_or_else(|| vec![Value::Null; rows.columns.len()])),
        }
    }
    if let Some(mail) = &mut fetched.mail {
        [&mut mail.subject, &mut mail.text, &mut mail.from].into_iter().for_each(|text| *text = wrong(text));
    }
    *fetched != before
}

/// Replaces the id in `value` with one that no record has, unless the request itself contains that id. The reply to a
/// dropped write names a record from an earlier run, which may still exist, or belong to someone else by now.
pub fn of_no_record(value: &str, request: &str) -> String {
    let mut parts = Vec::from_iter(value.split('/').map(str::to_owned));
    if let Some(id) =
        parts.iter_mut().rfind(|part| !part.is_empty()).filter(|id| !reprise_language::text::contains(request, id))
    {
        *id = if id.parse::<u64>().is_ok() { "987654321".to_owned() } else { id.replace(char::is_alphanumeric, "0") };
    }
    parts.join("/")
}

fn toggle(holder: &mut Value, key: &str) {
    match holder {
        Value::Object(fields) if fields.contains_key(key) => drop(fields.remove(key)),
        Value::Object(fields) => drop(fields.insert(key.to_owned(), "changed".into())),
        Value::Array(items) if key.parse::<usize>().is_ok_and(|at| at >= items.len()) => items.push("changed".into()),
        other => *other = Value::Array(Vec::new()),
    }
}

fn alter(value: &mut Value, may_grow: bool) {
    match value {
        Value::Null => *value = "changed".into(),
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) => {
            *value = number.as_i64().map_or_else(
                || (number.as_f64().unwrap_or_default() + 1.0).into(),
                |whole| whole.wrapping_add(1).into(),
            )
        }
        Value::String(text) => {
            *text = if text.contains(char::is_alphanumeric) { scramble(text) } else { "changed".to_owned() }
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| alter(item, false));
            items.extend((may_grow || items.is_empty()).then(|| items.last().cloned().unwrap_or_default()));
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| alter(field, false)),
    }
}
