//! DevTools events, turned into each session's activity.

use super::connection::Connection;
use super::context::{Context, Realm, Target, TargetKind};
use super::interception::{change_reply, rule_on};
use crate::browser::activity::{Dialog, Picture, State};
use crate::browser::network::{Outgoing, Resource};
use crate::browser::{Frame, lock, text};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Weak};

#[derive(Default)]
pub struct Router {
    contexts: Vec<Weak<Context>>,
    /// By their protocol sessions.
    targets: HashMap<String, (Arc<Context>, Target)>,
}

impl Router {
    pub fn add(&mut self, context: &Arc<Context>) {
        self.contexts.retain(|context| context.strong_count() > 0);
        self.contexts.push(Arc::downgrade(context));
    }

    fn contexts(&self) -> impl Iterator<Item = Arc<Context>> {
        self.contexts.iter().filter_map(Weak::upgrade)
    }

    pub fn lose_all(&mut self) {
        self.contexts().for_each(|context| context.activity.update(|state| state.lost = true));
        self.targets.clear();
    }

    pub fn route(&mut self, connection: &Connection, event: &Value) {
        let method = text(&event["method"]);
        let params = &event["params"];
        match method {
            "Target.attachedToTarget" => self.attach(connection, text(&event["sessionId"]), params),
            "Target.detachedFromTarget" => self.detach(connection, text(&params["sessionId"])),
            "Browser.downloadWillBegin" => {
                let id = text(&params["frameId"]);
                for context in self.contexts() {
                    let top = context.session_of(id).ok().map(|_| id.to_owned());
                    let inner = || lock(&context.tables).realms.get(id).map(|realm| realm.tab.clone());
                    let Some(tab) = top.or_else(inner) else { continue };
                    context.activity.update(|state| {
                        state
                            .downloading
                            .insert(text(&params["guid"]).to_owned(), text(&params["suggestedFilename"]).to_owned());
                        state.stopped(&Frame { tab, id: id.to_owned() });
                    });
                }
            }
            "Browser.downloadProgress" if params["state"] != "inProgress" => {
                let ended =
                    |state: &mut State| state.download_ended(text(&params["guid"]), params["state"] == "completed");
                self.contexts().for_each(|context| context.activity.update(ended));
            }
            _ => {
                if let Some((context, target)) = self.targets.get(text(&event["sessionId"])) {
                    in_target(context, target, method, params);
                }
            }
        }
    }

    /// `parent` is the session of the target that the new one is in, if it is in one.
    fn attach(&mut self, connection: &Connection, parent: &str, params: &Value) {
        let session = text(&params["sessionId"]);
        let info = &params["targetInfo"];
        let parent = self.targets.get(parent);
        let own = || self.contexts().find(|context| context.id == info["browserContextId"]);
        let Some(context) = parent.map(|(context, _)| context.clone()).or_else(own) else {
            return connection.tell(session, "Runtime.runIfWaitingForDebugger", json!({}));
        };
        let id = text(&info["targetId"]).to_owned();
        let tab = parent.map(|(_, parent)| parent.frame.tab.clone()).unwrap_or_default();
        let (kind, frame) = match text(&info["type"]) {
            "page" => (TargetKind::Tab, Frame::top(&id)),
            "iframe" => (TargetKind::Frame, Frame { tab, id }),
            "worker" => (TargetKind::DedicatedWorker, Frame::of_worker(&tab)),
            _ if parent.is_some() => (TargetKind::Registration, Frame::of_worker("")),
            _ => (TargetKind::SharedWorker, Frame::of_worker("")),
        };
        let target = Target { kind, session: session.to_owned(), frame };
        context.adopt(&target, info["openerId"].as_str());
        self.targets.insert(session.to_owned(), (context, target));
    }

    /// A frame's target also goes when the frame moves to its parent's process, so only the parent can say that it has closed.
    fn detach(&mut self, connection: &Connection, session: &str) {
        connection.forget(session);
        let Some((context, target)) = self.targets.remove(session) else { return };
        let mut tables = lock(&context.tables);
        tables.targets.remove(session);
        tables.realms.retain(|_, realm| realm.session != session);
        let is_inside = |other: &&Target| target.kind == TargetKind::Tab && other.frame.tab == target.frame.tab;
        let inside = Vec::from_iter(tables.targets.values().filter(is_inside).map(|other| other.session.clone()));
        drop(tables);
        inside.iter().for_each(|session| self.detach(connection, session));
        if target.kind == TargetKind::Tab {
            context.activity.update(|state| state.frame_closed(&target.frame));
        }
    }
}

fn in_target(context: &Arc<Context>, target: &Target, method: &str, params: &Value) {
    let tab = target.frame.tab.as_str();
    let is_worker = !matches!(target.kind, TargetKind::Tab | TargetKind::Frame);
    let frame = |id: &Value| match id.as_str().filter(|_| !is_worker) {
        Some(id) => Frame { tab: tab.to_owned(), id: id.to_owned() },
        None => target.frame.clone(),
    };
    let tell = |method: &str, params: Value| context.connection.tell(&target.session, method, params);
    let update = |change: &dyn Fn(&mut State)| context.activity.update(change);
    let here = || frame(&params["frameId"]);
    let request = text(&params["requestId"]);
    let status = |response: &Value| response["status"].as_u64().unwrap_or(0) as u16;
    match method {
        "Runtime.executionContextCreated" if params["context"]["auxData"]["isDefault"] == true => {
            let unique_id = text(&params["context"]["uniqueId"]).to_owned();
            let Frame { tab, id } = frame(&params["context"]["auxData"]["frameId"]);
            lock(&context.tables).realms.insert(id, Realm { tab, session: target.session.clone(), unique_id });
        }
        "Runtime.consoleAPICalled" => {
            let words: Vec<String> = params["args"].as_array().into_iter().flatten().map(describe).collect();
            update(&|state| state.console(text(&params["type"]), &words.join(" ")));
        }
        "Runtime.exceptionThrown" => update(&|state| state.uncaught(&exception(&params["exceptionDetails"]))),
        "Page.frameRequestedNavigation"
            if params["disposition"] == "currentTab" && text(&params["url"]).starts_with("http") =>
        {
            update(&|state| state.navigation_started(&here()));
        }
        "Page.frameStartedNavigating" => update(&|state| state.navigation_started(&here())),
        "Page.frameNavigated" => update(&|state| state.committed(&frame(&params["frame"]["id"]))),
        "Page.navigatedWithinDocument" => update(&|state| state.moved(&here())),
        "Page.frameStoppedLoading" => update(&|state| state.stopped(&here())),
        "Page.frameDetached" if params["reason"] != "swap" => update(&|state| state.frame_closed(&here())),
        "Page.javascriptDialogOpening" if params["type"] == "beforeunload" => {
            tell("Page.handleJavaScriptDialog", json!({"accept": true}));
        }
        "Page.javascriptDialogOpening" => {
            let [kind, message, default] =
                ["type", "message", "defaultPrompt"].map(|field| text(&params[field]).to_owned());
            context.activity.update(|state| state.dialog = Some(Dialog { frame: here(), kind, message, default }));
        }
        "Page.javascriptDialogClosed" => update(&|state| drop(state.dialog.take_if(|dialog| dialog.frame.tab == tab))),
        "Page.screencastFrame" => {
            tell("Page.screencastFrameAck", json!({"sessionId": params["sessionId"]}));
            let drawn_at = params["metadata"]["timestamp"].as_f64().unwrap_or(0.0);
            let picture = Picture { tab: tab.to_owned(), base64: text(&params["data"]).into(), drawn_at };
            context.activity.update(|state| state.picture = Some(picture));
        }
        // A service worker that has been stopped waits for its debugger again when it is next needed.
        "Inspector.targetReloadedAfterCrash" if is_worker => tell("Runtime.runIfWaitingForDebugger", json!({})),
        "Inspector.targetCrashed" if !is_worker => {
            update(&|state| state.tab_mut(tab).into_iter().for_each(|tab| tab.crashed = true))
        }
        "Network.requestWillBeSent" => update(&|state| {
            if params["redirectResponse"].is_object() {
                state.request_answered(request, status(&params["redirectResponse"]));
                state.request_ended(request, None);
            }
            state.request_sent(request, &here(), outgoing(params));
        }),
        "Network.responseReceived" => update(&|state| state.request_answered(request, status(&params["response"]))),
        "Network.loadingFinished" | "Network.loadingFailed" => {
            update(&|state| state.request_ended(request, params["errorText"].as_str()))
        }
        "Fetch.requestPaused"
            if params["responseStatusCode"].is_number() || params["responseErrorReason"].is_string() =>
        {
            tokio::spawn(change_reply(context.clone(), target.session.clone(), params.clone()));
        }
        "Fetch.requestPaused" => rule_on(context, &target.session, params),
        _ => {}
    }
}

fn outgoing(params: &Value) -> Outgoing<'_> {
    let request = &params["request"];
    let resource = match text(&params["type"]) {
        "Document" => Resource::Document,
        // A worker's script has no loader, and its page does not wait for it.
        "Script" | "Stylesheet" if params["loaderId"] != "" => Resource::Code,
        "Fetch" | "XHR" => Resource::Fetch,
        "EventSource" => Resource::EventSource,
        "Ping" => Resource::Beacon,
        "Image" => Resource::Image,
        _ => Resource::Other,
    };
    // The boundary of a form's parts is new each time that the form is sent.
    let lines = text(&request["postData"]).lines().filter(|line| !line.starts_with("------"));
    let body = BuildHasherDefault::<DefaultHasher>::default().hash_one(Vec::from_iter(lines));
    Outgoing { method: text(&request["method"]), url: text(&request["url"]), resource, body }
}

pub fn exception(details: &Value) -> String {
    if details["exception"].is_object() { describe(&details["exception"]) } else { text(&details["text"]).to_owned() }
}

/// A preview cuts long strings in the middle, which would leave parts of a secret, so those are left out.
fn describe(object: &Value) -> String {
    let property = |property: &Value| {
        let value = text(&property["value"]);
        format!("{}: {}", text(&property["name"]), if value.contains('…') { "…" } else { value })
    };
    match (&object["value"], object["preview"]["properties"].as_array()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(properties)) if object["subtype"] != "error" => {
            format!("{{{}}}", properties.iter().map(property).collect::<Vec<_>>().join(", "))
        }
        (value, _) => object["description"].as_str().map_or_else(|| value.to_string(), str::to_owned),
    }
}
