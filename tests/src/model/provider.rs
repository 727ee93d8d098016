//! The providers' wire formats.

use std::time::Duration;

use axum::Json;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::Fault;

pub const KEY: &str = "sk-fixture-Heron5820Wren7713";

/// What every answer says that it used.
pub const INPUT_TOKENS: usize = 20_000;
pub const OUTPUT_TOKENS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provider {
    Anthropic,
    OpenAi,
    /// OpenAI's format with no key, as a local server has it.
    Compatible,
}

impl Provider {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
            Self::Compatible => "openai-compatible",
        }
    }

    pub(super) fn path(self) -> &'static str {
        match self {
            Self::Anthropic => "/v1/messages",
            Self::OpenAi | Self::Compatible => "/v1/chat/completions",
        }
    }

    pub(super) fn admits(self, headers: &HeaderMap) -> bool {
        let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        match self {
            Self::Anthropic => header("x-api-key") == Some(KEY) && header("anthropic-version").is_some(),
            Self::OpenAi => header("authorization").and_then(|value| value.strip_prefix("Bearer ")) == Some(KEY),
            Self::Compatible => true,
        }
    }

    /// The system prompt and the user's text.
    pub(super) fn texts(self, body: &Value) -> (String, String) {
        let system = match self {
            Self::Anthropic => text_of(&body["system"]),
            Self::OpenAi | Self::Compatible => text_of(content(body, &["system", "developer"])),
        };
        (system, text_of(content(body, &["user"])))
    }

    /// The user's pictures, in Base64.
    pub(super) fn pictures(self, body: &Value) -> Vec<String> {
        let data = |part: &Value| match self {
            Self::Anthropic => part["source"]["data"].as_str().map(str::to_owned),
            Self::OpenAi | Self::Compatible => {
                Some(part["image_url"]["url"].as_str()?.split_once(";base64,")?.1.to_owned())
            }
        };
        content(body, &["user"]).as_array().into_iter().flatten().filter_map(data).collect()
    }

    pub(super) fn completion(self, model: &Value, text: &str, finished: bool) -> Value {
        match self {
            Self::Anthropic => {
                let reason = if finished { "end_turn" } else { "max_tokens" };
                json!({
                    "id": "msg_fixture", "type": "message", "role": "assistant", "model": model,
                    "content": [{"type": "text", "text": text}], "stop_reason": reason, "stop_sequence": null,
                    "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
                })
            }
            Self::OpenAi | Self::Compatible => {
                let reason = if finished { "stop" } else { "length" };
                let message = json!({"role": "assistant", "content": text});
                let total = INPUT_TOKENS + OUTPUT_TOKENS;
                json!({
                    "id": "chatcmpl-fixture", "object": "chat.completion", "created": 1_700_000_000, "model": model,
                    "choices": [{"index": 0, "message": message, "finish_reason": reason}],
                    "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS, "total_tokens": total},
                })
            }
        }
    }

    /// The wait that a rate limit's headers ask for.
    pub(super) fn pause(self) -> Duration {
        Duration::from_millis(if self == Self::Anthropic { 1000 } else { 1200 })
    }

    pub(super) fn error(self, fault: Fault) -> Response {
        let (status, body) = if self == Self::Anthropic { anthropic_error(fault) } else { openai_error(fault) };
        let mut headers = HeaderMap::new();
        if matches!(fault, Fault::RateLimited) {
            let milliseconds = self.pause().as_millis() as u64;
            headers.insert("retry-after", HeaderValue::from(milliseconds.div_ceil(1000)));
            if self != Self::Anthropic {
                headers.insert("retry-after-ms", HeaderValue::from(milliseconds));
            }
        }
        (StatusCode::from_u16(status).expect("a valid status"), headers, Json(body)).into_response()
    }
}

fn anthropic_error(fault: Fault) -> (u16, Value) {
    let (status, kind, message) = match fault {
        Fault::RateLimited => (429, "rate_limit_error", "This request would exceed your rate limit."),
        Fault::Overloaded => (529, "overloaded_error", "Overloaded"),
        Fault::Internal => (500, "api_error", "Internal server error"),
        Fault::BadKey => (401, "authentication_error", "invalid x-api-key"),
        Fault::OutOfMoney => (429, "rate_limit_error", "You have reached your API usage limits."),
    };
    let mut error = json!({"type": kind, "message": message});
    if matches!(fault, Fault::OutOfMoney) {
        error["details"] = json!({"error_code": "enforced_spend_limit_reached"});
    }
    (status, json!({"type": "error", "error": error, "request_id": "req_fixture"}))
}

fn openai_error(fault: Fault) -> (u16, Value) {
    // OpenAI repeats only a part of the key, but a server that imitates it may be less careful.
    let bad_key = format!("Incorrect API key provided: {KEY}.");
    let (status, kind, code, message) = match fault {
        Fault::RateLimited => (429, "requests", Some("rate_limit_exceeded"), "Rate limit reached for requests."),
        Fault::Overloaded => (503, "server_error", None, "The engine is currently overloaded."),
        Fault::Internal => (500, "server_error", None, "The server had an error while processing your request."),
        Fault::BadKey => (401, "invalid_request_error", Some("invalid_api_key"), bad_key.as_str()),
        Fault::OutOfMoney => {
            (429, "insufficient_quota", Some("insufficient_quota"), "You exceeded your current quota.")
        }
    };
    (status, json!({"error": {"message": message, "type": kind, "param": null, "code": code}}))
}

fn content<'a>(body: &'a Value, roles: &[&str]) -> &'a Value {
    static NOTHING: Value = Value::Null;
    let mut messages = body["messages"].as_array().into_iter().flatten();
    let message = messages.find(|message| message["role"].as_str().is_some_and(|role| roles.contains(&role)));
    message.map_or(&NOTHING, |message| &message["content"])
}

/// Both formats take either a string or a list of parts.
fn text_of(content: &Value) -> String {
    match content.as_array() {
        Some(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        None => content.as_str().unwrap_or_default().to_owned(),
    }
}
