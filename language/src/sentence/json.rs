//! JSON bodies with placeholders, and paths into a reply.

use crate::placeholder;
use crate::problem::Mistake;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// JSON text with holes. A value goes into its hole as data, so it can add no field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Template {
    /// The pieces of JSON text around the holes. There is one more piece than there are values.
    around: Vec<String>,
    pub(super) values: Vec<String>,
}

impl Template {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let (around, values) = placeholder::split(text);
        let trial = Self { around: around.clone(), values: vec!["0".to_owned(); values.len()] }.render()?;
        serde_json::from_str::<serde::de::IgnoredAny>(&trial).map_err(|error| format!("it is not JSON: {error}"))?;
        Ok(Self { around, values })
    }

    /// Returns the template as it was written, without its outermost brackets.
    pub fn inside(&self) -> String {
        let values = self.values.iter().map(String::as_str).chain([""]);
        let written: String =
            self.around.iter().zip(values).flat_map(|(piece, value)| [piece.as_str(), value]).collect();
        written.trim().trim_start_matches(['{', '[']).trim_end_matches(['}', ']']).to_owned()
    }

    pub fn render(&self) -> Result<String, Mistake> {
        let mut text = String::new();
        let mut is_in_string = false;
        let mut is_escaped = false;
        for (index, piece) in self.around.iter().enumerate() {
            for c in piece.chars() {
                is_in_string ^= c == '"' && !is_escaped;
                is_escaped = c == '\\' && !is_escaped;
            }
            text += piece;
            match self.values.get(index) {
                Some(value) if is_in_string => {
                    let quoted = Value::from(value.as_str()).to_string();
                    text += &quoted[1..quoted.len() - 1];
                }
                Some(value) if is_literal(value) => text += value,
                Some(_) => return Err("a placeholder outside quotes must be a number, true, false or null".into()),
                None => {}
            }
        }
        Ok(text)
    }
}

pub fn is_literal(text: &str) -> bool {
    matches!(serde_json::from_str(text), Ok(Value::Number(_) | Value::Bool(_) | Value::Null))
}

/// Parses a path such as `items[0].name`, `$.total` or `prices["eu.vat"]`. `$` alone is the whole reply.
pub fn parse_path(text: &str) -> Option<Vec<String>> {
    let text = text.trim();
    let is_rooted = |rest: &&str| rest.is_empty() || rest.starts_with(['.', '[']);
    let mut rest = text.strip_prefix('$').filter(is_rooted).unwrap_or(text);
    let mut steps = Vec::new();
    while !rest.is_empty() {
        let (step, after) = match rest.strip_prefix('[') {
            Some(inner) if inner.starts_with(['"', '\'']) => inner[1..].split_once(&format!("{}]", &inner[..1]))?,
            Some(inner) => {
                inner.split_once(']').filter(|(index, _)| index.parse::<i64>().is_ok() || index.starts_with("{{"))?
            }
            None => {
                let key = rest.strip_prefix('.').unwrap_or(rest);
                let skipped = if key.starts_with("{{") { key.find("}}")? } else { 0 };
                key.split_at(key[skipped..].find(['.', '[']).map_or(key.len(), |at| at + skipped))
            }
        };
        steps.push(Some(step).filter(|step| !step.is_empty() && *step != "*")?.to_owned());
        rest = after;
    }
    (!text.is_empty()).then_some(steps)
}

pub fn show_path(path: &[String]) -> String {
    let step = |step: &String| if step.parse::<i64>().is_ok() { format!("[{step}]") } else { format!(".{step}") };
    let shown: String = path.iter().map(step).collect();
    if shown.is_empty() { "$".to_owned() } else { shown.trim_start_matches('.').to_owned() }
}

/// Returns the value at `path`. A negative index counts from the end of an array.
pub fn find<'v>(value: &'v mut Value, path: &[String]) -> Option<&'v mut Value> {
    path.iter().try_fold(value, |value, step| match value {
        Value::Array(items) => {
            let index: isize = step.parse().ok()?;
            let index = if index < 0 { items.len().checked_add_signed(index)? } else { index.unsigned_abs() };
            items.get_mut(index)
        }
        other => other.get_mut(step),
    })
}

/// Returns every value that holds no others, with its path.
pub fn leaves(value: &Value) -> Vec<(Vec<String>, &Value)> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    if children.is_empty() {
        return vec![(Vec::new(), value)];
    }
    let mut all = Vec::new();
    for (step, child) in children {
        all.extend(leaves(child).into_iter().map(|(path, leaf)| ([vec![step.clone()], path].concat(), leaf)));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sentence::sql;
    use proptest::prelude::*;
    use serde_json::json;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_value_stays_one_string_of_a_json_body(value in r#"[a-z"\\{}:, \n]{0,20}"#) {
            let mut template = Template::parse(r#"{"a": "x\"{{v}}", "n": {"m": 1}}"#).unwrap();
            template.values[0].clone_from(&value);
            let sent: serde_json::Value = serde_json::from_str(&template.render().unwrap()).unwrap();
            prop_assert_eq!(sent, json!({"a": format!("x\"{value}"), "n": {"m": 1}}));
        }

        #[test]
        fn no_path_or_statement_panics(text in r#"[a1$.\[\]"'{};é -]{0,16}"#) {
            parse_path(&text);
            let _ = sql::Statement::parse(&format!("select {text}"));
        }
    }
}
