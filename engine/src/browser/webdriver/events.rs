//! BiDi events, turned into the current session's activity.

use super::Link;
use super::session::Context;
use crate::browser::activity::{Dialog, State};
use crate::browser::intercept::{Headers, Ruling};
use crate::browser::network::{Outgoing, Resource};
use crate::browser::{Frame, lock, text};
use futures::StreamExt;
use serde_json::{Value, json};
use std::sync::Arc;
use thirtyfour::bidi::RawEventStream;

pub async fn listen(link: Arc<Link>, mut events: RawEventStream) {
    while let Some(event) = events.next().await {
        let context = lock(&link.current).upgrade();
        if let Some(context) = context {
            handle(&context, &event.method, &event.params);
        }
    }
}

fn handle(context: &Arc<Context>, method: &str, params: &Value) {
    if params["isBlocked"] == true && method == "network.beforeRequestSent" {
        tokio::spawn(rule_on(context.clone(), params["request"].clone()));
    }
    let id = params["context"].as_str().unwrap_or(text(&params["source"]["context"]));
    if method == "browsingContext.contextCreated" && params["userContext"] == context.id.as_str() {
        let mut tabs = lock(&context.tabs);
        let tab = tabs.get(text(&params["parent"])).cloned().unwrap_or_else(|| id.to_owned());
        if tab == id {
            context.activity.update(|state| state.tab_opened(id, params["originalOpener"].as_str()));
        }
        tabs.insert(id.to_owned(), tab);
    }
    // A worker that tabs share belongs to no browsing context. A browser has one session at a time, so it is this one's.
    if id.is_empty() {
        return context.activity.update(|state| apply(state, &Frame::of_worker(""), method, params));
    }
    let Some(tab) = lock(&context.tabs).get(id).cloned() else { return };
    let frame = Frame { tab, id: id.to_owned() };
    // Chromedriver does not tell of the commit in a tab that a link has opened.
    let mut uncommitted = lock(&context.uncommitted);
    let method = match method.trim_start_matches("browsingContext.") {
        "navigationStarted" => {
            uncommitted.insert(id.to_owned(), params["navigation"].clone());
            method
        }
        "navigationCommitted" | "domContentLoaded" if uncommitted.get(id) == Some(&params["navigation"]) => {
            uncommitted.remove(id);
            "navigationCommitted"
        }
        _ => method,
    };
    context.activity.update(|state| apply(state, &frame, method, params));
}

fn apply(state: &mut State, frame: &Frame, method: &str, params: &Value) {
    let request = text(&params["request"]["request"]);
    let download =
        || params["download"].as_str().or(params["navigation"].as_str()).unwrap_or(text(&params["url"])).to_owned();
    match method.trim_start_matches("browsingContext.") {
        "contextDestroyed" => state.frame_closed(frame),
        "navigationStarted" if text(&params["url"]).starts_with("http") => state.navigation_started(frame),
        "navigationCommitted" => state.committed(frame),
        "fragmentNavigated" | "historyUpdated" => state.moved(frame),
        "navigationFailed" | "navigationAborted" => state.stopped(frame),
        "downloadWillBegin" => {
            state.downloading.insert(download(), text(&params["suggestedFilename"]).to_owned());
            state.navigation_ended(frame);
        }
        "downloadEnd" => state.download_ended(&download(), params["status"] == "complete"),
        "userPromptOpened" if params["type"] != "beforeunload" => {
            let [kind, message, default] =
                ["type", "message", "defaultValue"].map(|field| text(&params[field]).to_owned());
            state.dialog = Some(Dialog { frame: frame.clone(), kind, message, default });
        }
        "userPromptClosed" => drop(state.dialog.take_if(|dialog| dialog.frame.tab == frame.tab)),
        "log.entryAdded" if params["type"] == "javascript" => state.uncaught(text(&params["text"])),
        "log.entryAdded" => {
            state.console(params["method"].as_str().unwrap_or(text(&params["level"])), text(&params["text"]))
        }
        "network.beforeRequestSent" => {
            let sent = &params["request"];
            let resource = match (text(&sent["destination"]), text(&sent["initiatorType"])) {
                _ if params["navigation"].is_string() => Resource::Document,
                ("script" | "style", _) => Resource::Code,
                ("image", _) => Resource::Image,
                (_, "beacon" | "ping") => Resource::Beacon,
                (_, "fetch" | "xmlhttprequest") | ("", "" | "script" | "other") => Resource::Fetch,
                _ => Resource::Other,
            };
            let body = sent["bodySize"].as_u64().unwrap_or(0);
            state.request_ended(request, None);
            state.request_sent(
                request,
                frame,
                Outgoing { method: text(&sent["method"]), url: text(&sent["url"]), resource, body },
            );
        }
        "network.responseStarted" | "network.responseCompleted" => {
            state.request_answered(request, params["response"]["status"].as_u64().unwrap_or(0) as u16);
            if method.ends_with("Completed") {
                state.request_ended(request, None);
            }
        }
        "network.fetchError" => state.request_ended(request, Some(text(&params["errorText"]))),
        _ => {}
    }
}

async fn rule_on(context: Arc<Context>, request: Value) {
    let header = |header: &Value| (text(&header["name"]).to_owned(), text(&header["value"]["value"]).to_owned());
    let sent = request["headers"].as_array().into_iter().flatten().map(header).collect();
    let listed = |headers: Headers| {
        headers
            .into_iter()
            .map(|(name, value)| json!({"name": name, "value": {"type": "string", "value": value}}))
            .collect::<Value>()
    };
    let id = &request["request"];
    let ruling = context.interceptor.rule_on(text(&request["method"]), text(&request["url"]), sent);
    let (method, params) = match ruling {
        Ruling::Send(None) => ("network.continueRequest", json!({"request": id})),
        Ruling::Send(Some(headers)) => ("network.continueRequest", json!({"request": id, "headers": listed(headers)})),
        Ruling::Answer { status, headers, body } => {
            let body = json!({"type": "string", "value": body});
            (
                "network.provideResponse",
                json!({"request": id, "statusCode": status, "reasonPhrase": "Stubbed", "headers": listed(headers), "body": body}),
            )
        }
    };
    // It fails only if the page has dropped the request meanwhile.
    let _ = context.link.send(method, params).await;
}
