//! One browser context: its targets, and how each is set up before it runs anything.

use super::connection::Connection;
use crate::browser::activity::Activity;
use crate::browser::gate::Gate;
use crate::browser::intercept::Interceptor;
use crate::browser::{Error, Frame, PAGE_SCRIPT, Result, lock};
use reprise_language::settings::BrowserSettings;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub struct Context {
    pub id: String,
    pub connection: Arc<Connection>,
    pub activity: Activity,
    pub tables: Mutex<Tables>,
    pub interceptor: Interceptor,
    settings: BrowserSettings,
    _proxies: Vec<Gate>,
}

#[derive(Default)]
pub struct Tables {
    /// By their protocol sessions.
    pub targets: HashMap<String, Target>,
    /// By their frames' ids.
    pub realms: HashMap<String, Realm>,
}

/// Something that the browser lets a debugger attach to.
#[derive(Clone, Debug)]
pub struct Target {
    pub kind: TargetKind,
    pub session: String,
    /// The frame that it is. A service worker or a shared worker has no tab.
    pub frame: Frame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetKind {
    Tab,
    /// A frame in a process other than its parent's.
    Frame,
    DedicatedWorker,
    /// A service worker or a shared worker.
    SharedWorker,
    /// A service worker once more, through a page that registers it. Only this holds back the request for its script.
    Registration,
}

/// Where a frame's scripts run.
#[derive(Clone)]
pub struct Realm {
    pub tab: String,
    pub session: String,
    pub unique_id: String,
}

impl Context {
    pub fn new(
        id: &str,
        settings: &BrowserSettings,
        connection: Arc<Connection>,
        interceptor: Interceptor,
        proxies: Vec<Gate>,
    ) -> Self {
        Self {
            id: id.to_owned(),
            connection,
            activity: interceptor.activity.clone(),
            tables: Mutex::default(),
            interceptor,
            settings: settings.clone(),
            _proxies: proxies,
        }
    }

    pub fn session_of(&self, tab: &str) -> Result<String> {
        let tables = lock(&self.tables);
        let target = tables.targets.values().find(|target| target.kind == TargetKind::Tab && target.frame.id == tab);
        target.map(|target| target.session.clone()).ok_or(Error::Gone)
    }

    pub fn send(&self, tab: &str, method: &str, params: Value) -> impl Future<Output = Result<Value>> + use<> {
        let answer = self.session_of(tab).map(|session| self.connection.send(&session, method, params));
        async { answer?.await }
    }

    /// The target is paused until the last of these commands, so nothing in it runs unobserved.
    pub fn adopt(&self, target: &Target, opener: Option<&str>) {
        let tell = |method: &str, params: Value| self.connection.tell(&target.session, method, params);
        if target.kind != TargetKind::Registration {
            tell("Runtime.enable", json!({}));
            // No replies are read, so none need be kept.
            tell("Network.enable", json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 0}));
            let children = json!([{"type": "iframe"}, {"type": "worker"}, {"type": "service_worker"}]);
            let attach =
                json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": children});
            tell("Target.setAutoAttach", attach);
        }
        if matches!(target.kind, TargetKind::Tab | TargetKind::Frame) {
            self.set_up_documents(target);
        }
        let rules = lock(&self.interceptor.rules);
        if target.kind.has_own_interception() && !rules.is_empty() {
            tell("Fetch.enable", rules.stages());
        }
        lock(&self.tables).targets.insert(target.session.clone(), target.clone());
        drop(rules);
        tell("Runtime.runIfWaitingForDebugger", json!({}));
        if target.kind == TargetKind::Tab {
            self.activity.update(|state| state.tab_opened(&target.frame.tab, opener));
        }
    }

    fn set_up_documents(&self, target: &Target) {
        let tell = |method: &str, params: Value| self.connection.tell(&target.session, method, params);
        let BrowserSettings { viewport: (width, height), locale, timezone, user_agent, mobile, scale, .. } =
            &self.settings;
        tell("Page.enable", json!({}));
        tell("Page.addScriptToEvaluateOnNewDocument", json!({"source": PAGE_SCRIPT}));
        tell("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        if target.kind == TargetKind::Tab {
            tell(
                "Emulation.setDeviceMetricsOverride",
                json!({"width": width, "height": height, "deviceScaleFactor": scale, "mobile": mobile}),
            );
        }
        if *mobile {
            tell("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
        }
        if let Some(timezone) = timezone {
            tell("Emulation.setTimezoneOverride", json!({"timezoneId": timezone}));
        }
        if let Some(locale) = locale {
            tell("Emulation.setLocaleOverride", json!({"locale": locale}));
        }
        if locale.is_some() || user_agent.is_some() {
            let agent = user_agent.as_deref().unwrap_or_default();
            let language = locale.as_deref().unwrap_or_default();
            tell("Emulation.setUserAgentOverride", json!({"userAgent": agent, "acceptLanguage": language}));
        }
    }
}

impl TargetKind {
    /// A dedicated worker's requests are intercepted with those of its frame.
    pub fn has_own_interception(self) -> bool {
        self != Self::DedicatedWorker
    }
}
