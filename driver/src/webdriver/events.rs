//! BiDi events, turned into the current session's activity.

use super::messages::*;
use super::session::UserContext;
use super::socket::BidiMessage;
use crate::activity::network::{Outgoing, Resource};
use crate::activity::{BrowserState, Dialog};
use crate::frame::Frame;
use crate::intercept::{Headers, Interception};
use crate::locking::lock;
use serde::Deserialize;
use std::sync::Arc;

pub fn take(context: &Arc<UserContext>, raw: &BidiMessage) {
    match (EventOrigin::deserialize(&raw.params), BidiEvent::read(&raw.method, &raw.params)) {
        (Ok(origin), Ok(Some(event))) => {
            let id = origin.context.or_else(|| origin.source?.context);
            handle(context, id.filter(|id| !id.is_empty()), event);
        }
        (_, Ok(None)) => {}
        _ => tracing::warn!("the browser's event `{}` could not be read", raw.method),
    }
}

/// `id` is that of the browsing context that the event is from.
fn handle(context: &Arc<UserContext>, id: Option<String>, event: BidiEvent) {
    if let BidiEvent::RequestSent(NetworkEvent { is_blocked: true, request, .. }) = &event {
        tokio::spawn(rule_on(context.clone(), request.clone()));
    }
    // A worker that tabs share belongs to no browsing context. A browser has one session at a time, so it is this one's.
    let Some(id) = id else { return context.activity.update(|state| apply(state, &Frame::of_worker(""), event)) };
    if let BidiEvent::ContextCreated(created) = &event
        && created.user_context.as_ref() == Some(&context.id)
    {
        let mut tabs = lock(&context.tabs);
        let tab = created.parent.as_ref().and_then(|parent| tabs.get(parent)).unwrap_or(&id).clone();
        if tab == id {
            context.activity.update(|state| state.tab_opened(&id, created.original_opener.as_deref()));
        }
        tabs.insert(id.clone(), tab);
    }
    let Some(tab) = lock(&context.tabs).get(&id).cloned() else { return };
    if let BidiEvent::PromptOpened(prompt) = &event
        && prompt.r#type == Dialog::LEAVING
        && !context.activity.read(|state| state.answers_leaving)
    {
        let link = context.link.clone();
        tokio::spawn(async move { link.send(HandleUserPrompt { context: id, accept: true, user_text: None }).await });
        return;
    }
    // Chromedriver does not tell of the commit in a tab that a link has opened, so the first sign of one counts.
    let mut uncommitted = lock(&context.uncommitted);
    let event = match event {
        BidiEvent::NavigationStarted(started) => {
            uncommitted.insert(id.clone(), started.navigation.clone());
            BidiEvent::NavigationStarted(started)
        }
        BidiEvent::NavigationCommitted(info) | BidiEvent::DomContentLoaded(info)
            if uncommitted.get(&id) == Some(&info.navigation) =>
        {
            uncommitted.remove(&id);
            BidiEvent::NavigationCommitted(info)
        }
        other => other,
    };
    context.activity.update(|state| apply(state, &Frame { tab, id }, event));
}

fn apply(state: &mut BrowserState, frame: &Frame, event: BidiEvent) {
    let download_id =
        |info: &DownloadInfo| info.download.as_ref().or(info.navigation.as_ref()).unwrap_or(&info.url).clone();
    let status = |event: &NetworkEvent| u16::try_from(event.response.status).unwrap_or(0);
    match event {
        BidiEvent::ContextDestroyed(_) => state.frame_closed(frame),
        BidiEvent::NavigationStarted(started) if started.url.starts_with("http") => state.navigation_started(frame),
        BidiEvent::NavigationCommitted(_) => state.committed(frame),
        BidiEvent::Moved(_) => state.moved(frame),
        BidiEvent::NavigationStopped(_) => state.stopped(frame),
        BidiEvent::DownloadBegan(info) => {
            state.downloading.insert(download_id(&info), info.suggested_filename);
            state.navigation_ended(frame);
        }
        BidiEvent::DownloadEnded(info) => {
            state.download_ended(&download_id(&info), info.status == "complete", info.filepath)
        }
        BidiEvent::PromptOpened(UserPrompt { r#type, message, default_value }) => {
            state.dialog = Some(Dialog {
                frame: frame.clone(),
                kind: r#type,
                message,
                default: default_value.unwrap_or_default(),
            });
        }
        BidiEvent::PromptClosed(_) => drop(state.dialog.take_if(|dialog| dialog.frame.tab == frame.tab)),
        BidiEvent::Logged(entry) if entry.r#type == "javascript" => state.uncaught(&entry.text.unwrap_or_default()),
        BidiEvent::Logged(entry) => {
            state.console(&entry.method.unwrap_or(entry.level), &entry.text.unwrap_or_default())
        }
        BidiEvent::RequestSent(event) => {
            state.request_ended(&event.request.request, None);
            state.request_sent(&event.request.request, frame, outgoing(&event));
        }
        BidiEvent::ResponseStarted(event) => state.request_answered(&event.request.request, status(&event)),
        BidiEvent::ResponseCompleted(event) => {
            state.request_answered(&event.request.request, status(&event));
            state.request_ended(&event.request.request, None);
        }
        BidiEvent::RequestFailed(event) => state.request_ended(&event.request.request, Some(&event.error_text)),
        _ => {}
    }
}

fn outgoing(event: &NetworkEvent) -> Outgoing<'_> {
    let RequestData { method, url, body_size, destination, initiator_type, .. } = &event.request;
    let resource = match (destination.as_deref().unwrap_or_default(), initiator_type.as_deref().unwrap_or_default()) {
        _ if event.navigation.is_some() => Resource::Document,
        ("script" | "style", _) => Resource::Code,
        ("image", _) => Resource::Image,
        (_, "beacon" | "ping") => Resource::Beacon,
        (_, "fetch" | "xmlhttprequest") | ("", "" | "script" | "other") => Resource::Fetch,
        _ => Resource::Other,
    };
    Outgoing {
        method,
        url,
        resource,
        body: body_size.unwrap_or(0).unsigned_abs(),
        text: matches!(method.as_str(), "GET" | "HEAD").then_some(""),
    }
}

async fn rule_on(context: Arc<UserContext>, RequestData { request, method, url, headers, .. }: RequestData) {
    let sent = headers.into_iter().map(|header| (header.name, header.value.value)).collect();
    let listed = |headers: Headers| {
        headers.into_iter().map(|(name, value)| BidiHeader { name, value: BytesValue::text(value) }).collect()
    };
    // Either command fails only if the page has dropped the request meanwhile.
    let _ = match context.interceptor.rule_on(&method, &url, sent) {
        Interception::Send(headers) => {
            context.link.send(ContinueRequest { request, headers: headers.map(listed) }).await
        }
        Interception::Answer(reply) => {
            let response = ProvideResponse {
                request,
                status_code: reply.status,
                reason_phrase: "Stubbed",
                headers: listed(reply.headers),
                body: BytesValue::text(reply.body),
            };
            context.link.send(response).await
        }
    };
}
