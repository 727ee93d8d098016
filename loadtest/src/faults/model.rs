//! A scripted model that only drives steps, so that every cause still comes from the review's rules.

use std::collections::BTreeMap;

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

/// The element that each tier clicks, by some of the fields that the prompt gives it.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    default: BTreeMap<String, String>,
    strong: BTreeMap<String, String>,
}

impl Script {
    pub fn router(&self) -> Router {
        Router::new().route("/v1/chat/completions", post(complete)).with_state(self.clone())
    }

    fn reply(&self, model: &Value, prompt: &Value) -> Option<Value> {
        if prompt["task"] != "act" {
            return None;
        }
        if prompt["done_so_far"].as_array().is_some_and(|done| !done.is_empty()) {
            return Some(json!({"do": "done", "depends_on_data": false}));
        }
        let wanted = if model == "strong" { &self.strong } else { &self.default };
        let mut elements = prompt["page"]["elements"].as_array()?.iter();
        let element = elements.find(|element| wanted.iter().all(|(key, value)| element[key.as_str()] == *value))?;
        Some(json!({"do": "click", "ref": element["ref"]}))
    }
}

/// The `model:` block of a `reprise.yaml`.
pub fn settings(url: &str) -> String {
    let tier = |name: &str| format!("  {name}: {{provider: openai-compatible, name: {name}, url: \"{url}/v1\"}}\n");
    let limits = "  limits: {requests_per_minute: 60000, tokens_per_minute: 100000000}\n";
    format!("model:\n{}{}{limits}", tier("default"), tier("strong"))
}

async fn complete(State(script): State<Script>, Json(request): Json<Value>) -> Json<Value> {
    let reply = prompt(&request).and_then(|prompt| script.reply(&request["model"], &prompt));
    let reply = reply.unwrap_or_else(|| json!({"do": "cannot", "reason": "the script has no answer"}));
    let message = json!({"role": "assistant", "content": reply.to_string()});
    Json(json!({
        "id": "scripted", "object": "chat.completion", "created": 0, "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }))
}

fn prompt(request: &Value) -> Option<Value> {
    let content = &request["messages"].as_array()?.iter().find(|message| message["role"] == "user")?["content"];
    serde_json::from_str(content.as_str().or_else(|| content[0]["text"].as_str())?).ok()
}
