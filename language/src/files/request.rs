//! The keys that add headers and a body to a step that sends a request.

use super::fields::Reader;
use super::yaml::{YamlNode, YamlValue};
use crate::sentence::{Body, Sending, json};
use indexmap::IndexMap;

pub const KEYS: [&str; 4] = ["headers", "json", "form", "body"];

pub fn read(reader: &mut Reader, fields: &IndexMap<String, &YamlNode>, sending: Option<&mut Sending>) {
    let given = || KEYS.iter().filter_map(|key| Some((*key, *fields.get(*key)?)));
    let Some(sending) = sending else {
        let help = r#"it goes with a sentence such as `I send a POST request to "/path"`"#;
        return given().for_each(|(key, node)| reader.report(&node.place, format!("this step takes no `{key}`"), help));
    };
    for (key, node) in given() {
        let body = match (key, &node.value) {
            ("headers", _) => {
                sending.headers = pairs(reader, node, "`headers`");
                sending.headers.iter().for_each(|(name, _)| super::config::check_header(reader, name, &node.place));
                continue;
            }
            ("form", _) => Some(Body::Form(pairs(reader, node, "`form`"))),
            ("body", _) => reader.prose(node, "`body`").map(Body::Text),
            (_, value) => {
                let text = if let YamlValue::Text { text, .. } = value { text.clone() } else { to_json(reader, node) };
                let invalid = |help| reader.report(&node.place, "`json` cannot be sent", help);
                json::Template::parse(&text).map(Body::Json).map_err(invalid).ok()
            }
        };
        if std::mem::replace(&mut sending.body, body).is_some() {
            reader.report(&node.place, "this request has two bodies", "keep one of `json`, `form` and `body`");
        }
    }
}

fn pairs(reader: &mut Reader, node: &YamlNode, what: &str) -> Vec<(String, String)> {
    let entries = reader.entries(node, what).into_iter();
    entries.filter_map(|(name, entry)| Some((name, reader.prose(entry.node, "a value")?))).collect()
}

/// Converts a YAML node to JSON text. An unquoted scalar becomes a number, `true`, `false` or `null` only if JSON
/// itself would read it so, which keeps `007` and `no` as strings.
fn to_json(reader: &mut Reader, node: &YamlNode) -> String {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    match &node.value {
        YamlValue::Empty => "null".to_owned(),
        YamlValue::Text { text, is_plain: true, .. } if json::is_literal(text) => text.clone(),
        YamlValue::Text { .. } => quoted(&reader.prose(node, "a value").unwrap_or_default()),
        YamlValue::List(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(|item| to_json(reader, item))).join(","))
        }
        YamlValue::Map(_) => {
            let entries = reader.entries(node, "`json`").into_iter();
            let fields = entries.map(|(key, entry)| format!("{}:{}", quoted(&key), to_json(reader, entry.node)));
            format!("{{{}}}", Vec::from_iter(fields).join(","))
        }
    }
}
