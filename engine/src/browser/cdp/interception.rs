//! Answers the requests and replies that DevTools has paused.

use super::context::Context;
use crate::browser::intercept::{Headers, Ruling};
use crate::browser::{lock, text};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::sync::Arc;

pub fn rule_on(context: &Context, session: &str, paused: &Value) {
    let id = &paused["requestId"];
    let request = &paused["request"];
    let sent = request["headers"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.clone(), text(value).to_owned()));
    let listed = |headers: Headers| {
        headers.into_iter().map(|(name, value)| json!({"name": name, "value": value})).collect::<Value>()
    };
    let ruling = context.interceptor.rule_on(text(&request["method"]), text(&request["url"]), sent.collect());
    drop(match ruling {
        Ruling::Send(None) => context.connection.send(session, "Fetch.continueRequest", json!({"requestId": id})),
        Ruling::Send(Some(headers)) => context.connection.send(
            session,
            "Fetch.continueRequest",
            json!({"requestId": id, "headers": listed(headers)}),
        ),
        Ruling::Answer { status, headers, body } => {
            let answer = json!({
                "requestId": id, "responseCode": status, "responsePhrase": "Stubbed",
                "responseHeaders": listed(headers), "body": BASE64_STANDARD.encode(body),
            });
            context.connection.send(session, "Fetch.fulfillRequest", answer)
        }
    });
}

/// Lets a seeded defect change a value in a reply.
pub async fn change_reply(context: Arc<Context>, session: String, paused: Value) {
    let id = json!({"requestId": paused["requestId"]});
    let seed = lock(&context.interceptor.rules).seed.clone();
    let mut headers = paused["responseHeaders"].as_array().cloned().unwrap_or_default();
    let is = |header: &Value, name: &str| text(&header["name"]).eq_ignore_ascii_case(name);
    // A stream of events has no end to wait for.
    let is_whole = |header: &Value| {
        is(header, "content-type") && ["html", "json"].iter().any(|kind| text(&header["value"]).contains(kind))
    };
    let changed = async {
        let seed = seed.filter(|_| headers.iter().any(is_whole))?;
        let read = context.connection.send(&session, "Fetch.getResponseBody", id.clone()).await.ok()?;
        seed.change(&String::from_utf8(BASE64_STANDARD.decode(text(&read["body"])).ok()?).ok()?)
    };
    let Some(body) = changed.await else { return drop(context.connection.send(&session, "Fetch.continueRequest", id)) };
    headers.retain(|header| !is(header, "content-encoding") && !is(header, "content-length"));
    let answer = json!({
        "requestId": paused["requestId"], "responseCode": paused["responseStatusCode"], "responseHeaders": headers,
        "body": BASE64_STANDARD.encode(body),
    });
    drop(context.connection.send(&session, "Fetch.fulfillRequest", answer));
}
