//! A Slack incoming webhook.

use std::time::{Duration, Instant};

use axum::response::Response;
use serde_json::{Value, json};

use super::call::{Call, Refusal, is_web_address, reply};
use super::stand_in::{Protocol, StandIn, Trouble};

/// A second, less the jitter that a client which keeps the pace cannot help.
const PACE: Duration = Duration::from_millis(900);

pub type Slack = StandIn<Webhook>;

#[derive(Default)]
pub struct Webhook {
    messages: Vec<Value>,
    last_posted: Option<Instant>,
    too_fast: usize,
}

impl Slack {
    pub fn messages(&self) -> Vec<Value> {
        self.with(|webhook| webhook.messages.clone())
    }

    /// How many messages were turned away for coming within a second of the one before.
    pub fn too_fast(&self) -> usize {
        self.with(|webhook| webhook.too_fast)
    }
}

impl Protocol for Webhook {
    const PATH: &'static str = "/services/T0001/B0001/slack-stand-in-secret";

    fn answer(&mut self, call: &Call) -> Result<Response, Refusal> {
        if call.uri.path() != Self::PATH {
            return Err(refuse(404, "no_service", "no webhook has this address"));
        }
        if call.method != "POST" || !call.is_json() {
            return Err(refuse(400, "invalid_payload", "not a POST of a JSON object"));
        }
        let blocks = &call.body["blocks"];
        if blocks.is_null() && call.text("text").is_empty() {
            return Err(refuse(400, "no_text", "neither text nor blocks"));
        }
        if !blocks.is_null() && !is_list(blocks, 50, Value::is_object) {
            return Err(refuse(400, "invalid_blocks", "not 1 to 50 blocks"));
        }
        if let Some(block) = blocks.as_array().into_iter().flatten().find(|block| !is_block(block)) {
            return Err(refuse(400, "invalid_blocks", &format!("invalid block {block}")));
        }
        if self.last_posted.is_some_and(|at| at.elapsed() < PACE) {
            self.too_fast += 1;
            return Ok(Self::fail(Trouble::Limited(1), call));
        }
        self.last_posted = Some(Instant::now());
        self.messages.push(call.body.clone());
        Ok(reply(200, &[], json!("ok")))
    }

    fn fail(trouble: Trouble, _: &Call) -> Response {
        match trouble {
            Trouble::Limited(seconds) => reply(429, &[("retry-after", seconds.to_string())], json!("rate_limited")),
            Trouble::Outage => reply(503, &[], json!("service_unavailable")),
        }
    }
}

/// Knows only the blocks that a notification needs: Slack has more.
fn is_block(block: &Value) -> bool {
    let text = &block["text"];
    let fields = &block["fields"];
    let accessory = &block["accessory"];
    match block["type"].as_str().unwrap_or_default() {
        "divider" => true,
        "header" => text["type"] == "plain_text" && is_text(text, 150),
        "context" => is_list(&block["elements"], 10, |element| is_text(element, 3000)),
        "actions" => is_list(&block["elements"], 25, is_button),
        "section" if text.is_null() && fields.is_null() => false,
        "section" => {
            (text.is_null() || is_text(text, 3000))
                && (fields.is_null() || is_list(fields, 10, |field| is_text(field, 2000)))
                && (accessory.is_null() || is_button(accessory))
        }
        _ => false,
    }
}

fn is_button(button: &Value) -> bool {
    let text = &button["text"];
    let url = button["url"].as_str();
    button["type"] == "button"
        && text["type"] == "plain_text"
        && is_text(text, 75)
        && url.is_none_or(|url| is_web_address(url) && url.chars().count() <= 3000)
}

fn is_text(object: &Value, most: usize) -> bool {
    let foreign_option = match object["type"].as_str() {
        Some("plain_text") => "verbatim",
        Some("mrkdwn") => "emoji",
        _ => return false,
    };
    let length = object["text"].as_str().unwrap_or_default().chars().count();
    object[foreign_option].is_null() && (1..=most).contains(&length)
}

fn is_list(list: &Value, most: usize, is_item: impl Fn(&Value) -> bool) -> bool {
    list.as_array().is_some_and(|items| (1..=most).contains(&items.len()) && items.iter().all(is_item))
}

fn refuse(status: u16, code: &str, reason: &str) -> Refusal {
    Refusal { status, body: json!(code), reason: reason.to_owned() }
}
