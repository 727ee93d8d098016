//! DevTools events, turned into each session's activity.

use super::connection::CdpConnection;
use super::context::{BrowserContext, DebugTarget, Realm, TargetKind};
use super::interception::{change_reply, rule_on};
use super::messages::*;
use crate::activity::network::{Outgoing, Resource};
use crate::activity::{Dialog, FilmFrame};
use crate::frame::Frame;
use crate::locking::lock;
use serde_json::Value;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Weak};

#[derive(Default)]
pub struct EventRouter {
    contexts: Vec<Weak<BrowserContext>>,
    /// By their protocol sessions.
    targets: HashMap<String, (Arc<BrowserContext>, DebugTarget)>,
}

impl EventRouter {
    pub fn add(&mut self, context: &Arc<BrowserContext>) {
        self.contexts.retain(|context| context.strong_count() > 0);
        self.contexts.push(Arc::downgrade(context));
    }

    fn contexts(&self) -> impl Iterator<Item = Arc<BrowserContext>> {
        self.contexts.iter().filter_map(Weak::upgrade)
    }

    pub fn lose_all(&mut self) {
        self.contexts().for_each(|context| context.activity.update(|state| state.lost = true));
        self.targets.clear();
    }

    /// `session` is that of the target that the event is from, or empty for the browser itself.
    pub fn route(&mut self, connection: &CdpConnection, session: &str, event: CdpEvent) {
        match event {
            CdpEvent::Attached(attachment) => self.attach(connection, session, attachment),
            CdpEvent::Detached(attachment) => self.detach(connection, &attachment.session_id),
            CdpEvent::DownloadBegan(download) => {
                self.contexts().for_each(|context| begin_download(&context, &download))
            }
            CdpEvent::DownloadProgressed(download) if download.state != "inProgress" => {
                for context in self.contexts() {
                    context.activity.update(|state| {
                        state.download_ended(&download.guid, download.state == "completed", download.file_path.clone())
                    });
                }
            }
            event => {
                if let Some((context, target)) = self.targets.get(session) {
                    handle(context, target, event);
                }
            }
        }
    }

    /// `parent` is the session of the target that the new one is in, if it is in one.
    fn attach(&mut self, connection: &CdpConnection, parent: &str, Attachment { session_id, target_info }: Attachment) {
        let parent = self.targets.get(parent);
        let own = || self.contexts().find(|context| context.id == target_info.browser_context_id);
        let Some(context) = parent.map(|(context, _)| context.clone()).or_else(own) else {
            return connection.tell(&session_id, RunIfWaitingForDebugger {});
        };
        let id = target_info.target_id;
        let tab = parent.map(|(_, parent)| parent.frame.tab.clone()).unwrap_or_default();
        let (kind, frame) = match target_info.r#type.as_str() {
            "page" => (TargetKind::Tab, Frame::top(&id)),
            "iframe" => (TargetKind::Frame, Frame { tab, id }),
            "worker" => (TargetKind::DedicatedWorker, Frame::of_worker(&tab)),
            _ if parent.is_some() => (TargetKind::Registration, Frame::of_worker("")),
            _ => (TargetKind::SharedWorker, Frame::of_worker("")),
        };
        let target = DebugTarget { kind, session: session_id.clone(), frame };
        context.adopt(&target, target_info.opener_id.as_deref());
        self.targets.insert(session_id, (context, target));
    }

    /// A frame's target also goes when the frame moves to its parent's process, so only the parent can say that it has closed.
    fn detach(&mut self, connection: &CdpConnection, session: &str) {
        connection.forget(session);
        let Some((context, target)) = self.targets.remove(session) else { return };
        let mut tables = lock(&context.tables);
        tables.targets.remove(session);
        tables.realms.retain(|_, realm| realm.session != session);
        let is_inside = |other: &&DebugTarget| target.kind == TargetKind::Tab && other.frame.tab == target.frame.tab;
        let inside = Vec::from_iter(tables.targets.values().filter(is_inside).map(|other| other.session.clone()));
        drop(tables);
        inside.iter().for_each(|session| self.detach(connection, session));
        if target.kind == TargetKind::Tab {
            context.activity.update(|state| state.frame_closed(&target.frame));
        }
    }
}

/// Notes a download in the context that has its frame. The browser does not say which context that is.
fn begin_download(context: &BrowserContext, download: &Download) {
    let id = &download.frame_id;
    let top = context.session_of(id).ok().map(|_| id.clone());
    let inner = || lock(&context.tables).realms.get(id).map(|realm| realm.tab.clone());
    let Some(tab) = top.or_else(inner) else { return };
    context.activity.update(|state| {
        state.downloading.insert(download.guid.clone(), download.suggested_filename.clone());
        state.stopped(&Frame { tab, id: id.clone() });
    });
}

/// Handles an event from one tab, frame or worker.
fn handle(context: &Arc<BrowserContext>, target: &DebugTarget, event: CdpEvent) {
    let tab = target.frame.tab.as_str();
    let is_worker = !matches!(target.kind, TargetKind::Tab | TargetKind::Frame);
    let frame = |id: Option<String>| match id.filter(|_| !is_worker) {
        Some(id) => Frame { tab: tab.to_owned(), id },
        None => target.frame.clone(),
    };
    let activity = &context.activity;
    let connection = &context.connection;
    match event {
        CdpEvent::RealmCreated(CreatedRealm { context: realm }) if realm.aux_data.is_default => {
            lock(&context.residue).note_origin(&realm.origin);
            let Frame { tab, id } = frame(realm.aux_data.frame_id);
            lock(&context.tables)
                .realms
                .insert(id, Realm { tab, session: target.session.clone(), unique_id: realm.unique_id });
        }
        CdpEvent::ConsoleCalled(call) => {
            let words: Vec<String> = call.args.iter().map(describe).collect();
            activity.update(|state| state.console(&call.r#type, &words.join(" ")));
        }
        CdpEvent::ExceptionThrown(thrown) => {
            activity.update(|state| state.uncaught(&exception(&thrown.exception_details)))
        }
        CdpEvent::NavigationRequested(event) if event.disposition == "currentTab" && event.url.starts_with("http") => {
            activity.update(|state| state.navigation_started(&frame(event.frame_id)));
        }
        CdpEvent::NavigationStarted(event) => activity.update(|state| state.navigation_started(&frame(event.frame_id))),
        CdpEvent::Navigated(event) => activity.update(|state| state.committed(&frame(Some(event.frame.id)))),
        CdpEvent::NavigatedWithinDocument(event) => activity.update(|state| state.moved(&frame(event.frame_id))),
        CdpEvent::StoppedLoading(event) => activity.update(|state| state.stopped(&frame(event.frame_id))),
        CdpEvent::FrameDetached(event) if event.reason != "swap" => {
            activity.update(|state| state.frame_closed(&frame(event.frame_id)))
        }
        CdpEvent::DialogOpened(dialog)
            if dialog.r#type == Dialog::LEAVING && !activity.read(|state| state.answers_leaving) =>
        {
            connection.tell(&target.session, HandleDialog { accept: true, prompt_text: String::new() });
        }
        CdpEvent::DialogOpened(OpenedDialog { frame_id, r#type, message, default_prompt }) => {
            let dialog = Dialog { frame: frame(frame_id), kind: r#type, message, default: default_prompt };
            activity.update(|state| state.dialog = Some(dialog));
        }
        CdpEvent::DialogClosed(_) => {
            activity.update(|state| drop(state.dialog.take_if(|dialog| dialog.frame.tab == tab)))
        }
        CdpEvent::ScreencastFrame(ScreencastFrame { session_id, data, metadata }) => {
            connection.tell(&target.session, AcknowledgeScreencastFrame { session_id });
            let picture = FilmFrame { tab: tab.to_owned(), base64: data.into(), drawn_at: metadata.timestamp };
            activity.update(|state| state.picture = Some(picture));
        }
        // A service worker that has been stopped waits for its debugger again when it is next needed.
        CdpEvent::Restarted(_) if is_worker => connection.tell(&target.session, RunIfWaitingForDebugger {}),
        CdpEvent::Crashed(_) if !is_worker => {
            activity.update(|state| state.tab_mut(tab).into_iter().for_each(|tab| tab.crashed = true))
        }
        CdpEvent::RequestSent(sent) => activity.update(|state| {
            if let Some(redirect) = &sent.redirect_response {
                lock(&context.residue).note_reply(&sent.request_id, &sent.r#type, redirect);
                state.request_answered(&sent.request_id, redirect.status);
                state.request_ended(&sent.request_id, None);
            }
            state.request_sent(&sent.request_id, &frame(sent.frame_id.clone()), outgoing(&sent));
        }),
        CdpEvent::ResponseReceived(event) => {
            lock(&context.residue).note_reply(&event.request_id, &event.r#type, &event.response);
            activity.update(|state| state.request_answered(&event.request_id, event.response.status))
        }
        CdpEvent::LoadingEnded(event) => {
            activity.update(|state| state.request_ended(&event.request_id, event.error_text.as_deref()))
        }
        CdpEvent::RequestPaused(paused)
            if paused.response_status_code.is_some() || paused.response_error_reason.is_some() =>
        {
            tokio::spawn(change_reply(context.clone(), target.session.clone(), paused));
        }
        CdpEvent::RequestPaused(paused) => rule_on(context, &target.session, paused),
        _ => {}
    }
}

fn outgoing(sent: &SentRequest) -> Outgoing<'_> {
    let resource = match sent.r#type.as_str() {
        "Document" => Resource::Document,
        // A worker's script has no loader, and its page does not wait for it.
        "Script" | "Stylesheet" if !sent.loader_id.is_empty() => Resource::Code,
        "Fetch" | "XHR" => Resource::Fetch,
        "EventSource" => Resource::EventSource,
        "Ping" => Resource::Beacon,
        "Image" => Resource::Image,
        _ => Resource::Other,
    };
    let CdpRequest { method, url, post_data, has_post_data, .. } = &sent.request;
    // The boundary of a form's parts is new each time that the form is sent.
    let lines = post_data.lines().filter(|line| !line.starts_with("------"));
    let body = BuildHasherDefault::<DefaultHasher>::default().hash_one(Vec::from_iter(lines));
    let text = (!has_post_data || !post_data.is_empty()).then_some(post_data.as_str());
    Outgoing { method, url, resource, body, text }
}

pub fn exception(details: &ExceptionDetails) -> String {
    details.exception.as_ref().map_or_else(|| details.text.clone(), describe)
}

/// A preview cuts long strings in the middle, which would leave parts of a secret, so those are left out.
fn describe(object: &RemoteObject) -> String {
    let property = |PropertyPreview { name, value }: &PropertyPreview| {
        format!("{name}: {}", if value.contains('…') { "…" } else { value })
    };
    match (&object.value, &object.preview) {
        (Value::String(text), _) => text.clone(),
        (_, Some(preview)) if object.subtype != "error" => {
            format!("{{{}}}", preview.properties.iter().map(property).collect::<Vec<_>>().join(", "))
        }
        (value, _) => object.description.clone().unwrap_or_else(|| value.to_string()),
    }
}
