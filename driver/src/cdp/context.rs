//! One browser context: its targets, and how each is set up before it runs anything.

use super::connection::CdpConnection;
use super::messages::*;
use super::residue::Residue;
use crate::activity::Activity;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::intercept::{InterceptRules, Interceptor};
use crate::locking::lock;
use crate::protocol::Command;
use crate::proxy::EgressProxy;
use reprise_language::settings::BrowserSettings;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub struct BrowserContext {
    pub id: String,
    pub connection: Arc<CdpConnection>,
    pub activity: Activity,
    pub tables: Mutex<Tables>,
    pub interceptor: Interceptor,
    /// A bit for each modifier key that is down.
    pub modifiers: Mutex<u8>,
    pub residue: Mutex<Residue>,
    settings: BrowserSettings,
    page_script: &'static str,
    _proxies: Vec<EgressProxy>,
}

#[derive(Default)]
pub struct Tables {
    /// By their protocol sessions.
    pub targets: HashMap<String, DebugTarget>,
    /// By their frames' ids.
    pub realms: HashMap<String, Realm>,
}

/// Something that the browser lets a debugger attach to.
#[derive(Clone, Debug)]
pub struct DebugTarget {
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

impl BrowserContext {
    pub fn new(
        id: &str,
        settings: &BrowserSettings,
        page_script: &'static str,
        connection: Arc<CdpConnection>,
        interceptor: Interceptor,
        proxies: Vec<EgressProxy>,
    ) -> Self {
        Self {
            id: id.to_owned(),
            connection,
            activity: interceptor.activity.clone(),
            tables: Mutex::default(),
            modifiers: Mutex::default(),
            residue: Mutex::default(),
            interceptor,
            settings: settings.clone(),
            page_script,
            _proxies: proxies,
        }
    }

    pub fn session_of(&self, tab: &str) -> Result<String> {
        let tables = lock(&self.tables);
        let target = tables.targets.values().find(|target| target.kind == TargetKind::Tab && target.frame.id == tab);
        target.map(|target| target.session.clone()).ok_or(Error::Gone)
    }

    pub fn send<C: Command>(&self, tab: &str, command: C) -> impl Future<Output = Result<C::Reply>> + use<C> {
        let answer = self.session_of(tab).map(|session| self.connection.send(&session, command));
        async { answer?.await }
    }

    /// Sets a new target up. It is paused until the last of these commands, so nothing in it runs unobserved.
    pub fn adopt(&self, target: &DebugTarget, opener: Option<&str>) {
        let connection = &self.connection;
        let session = &target.session;
        lock(&self.residue).note_target(target.kind);
        if target.kind != TargetKind::Registration {
            connection.tell(session, EnableRuntime {});
            // No replies are read, so none need be kept.
            connection.tell(
                session,
                EnableNetwork { max_total_buffer_size: 0, max_resource_buffer_size: 0, max_post_data_size: 0 },
            );
            if self.activity.read(|state| state.network.is_offline) {
                connection.tell(session, EmulateNetwork::offline(true));
            }
            connection.tell(session, SetAutoAttach::to(["iframe", "worker", "service_worker"]));
        }
        if matches!(target.kind, TargetKind::Tab | TargetKind::Frame) {
            self.set_up_documents(target);
        }
        let rules = lock(&self.interceptor.rules);
        if target.kind.has_own_interception()
            && let Some(enable) = enable_fetch(&rules, &lock(&self.residue))
        {
            connection.tell(session, enable);
        }
        lock(&self.tables).targets.insert(session.clone(), target.clone());
        drop(rules);
        connection.tell(session, RunIfWaitingForDebugger {});
        if target.kind == TargetKind::Tab {
            self.activity.update(|state| state.tab_opened(&target.frame.tab, opener));
        }
    }

    fn set_up_documents(&self, target: &DebugTarget) {
        let connection = &self.connection;
        let session = &target.session;
        let BrowserSettings { viewport: (width, height), locale, timezone, user_agent, mobile, scale, .. } =
            self.settings.clone();
        connection.tell(session, EnablePage {});
        connection.tell(session, AddScriptToNewDocuments { source: self.page_script });
        connection.tell(session, EmulateFocus { enabled: true });
        if target.kind == TargetKind::Tab {
            connection.tell(session, OverrideDeviceMetrics { width, height, device_scale_factor: scale, mobile });
        }
        if mobile {
            connection.tell(session, EmulateTouch { enabled: true });
        }
        if let Some((latitude, longitude)) = self.settings.geolocation {
            connection.tell(session, OverrideGeolocation { latitude, longitude, accuracy: 1.0 });
        }
        if let Some(scheme) = self.settings.color_scheme {
            let feature = MediaFeature { name: "prefers-color-scheme".to_owned(), value: scheme.as_str().to_owned() };
            connection.tell(session, EmulateMedia { features: [feature] });
        }
        if let Some(timezone_id) = timezone {
            connection.tell(session, OverrideTimezone { timezone_id });
        }
        if let Some(locale) = locale.clone() {
            connection.tell(session, OverrideLocale { locale });
        }
        if locale.is_some() || user_agent.is_some() {
            let user_agent = user_agent.unwrap_or_default();
            connection.tell(session, OverrideUserAgent { user_agent, accept_language: locale.unwrap_or_default() });
        }
    }
}

/// The command that holds back the requests and replies that the rules may change, or that the cache must not answer.
pub fn enable_fetch(rules: &InterceptRules, residue: &Residue) -> Option<EnableFetch> {
    let replies = |resource_type| RequestPattern::OfType { resource_type, request_stage: "Response" };
    let mut patterns = Vec::new();
    if rules.responder.as_ref().is_some_and(|responder| responder.changes_replies()) {
        patterns.extend(["Document", "XHR", "Fetch"].map(replies));
    }
    if !rules.is_empty() {
        patterns.push(RequestPattern::Requests { url_pattern: "*".to_owned() });
    } else {
        // The wildcard at the end is for a fragment.
        let literal = |url: &str| url.replace('\\', r"\\").replace('*', r"\*").replace('?', r"\?");
        patterns
            .extend(residue.stale_addresses().map(|url| RequestPattern::Requests { url_pattern: literal(url) + "*" }));
    }
    (!patterns.is_empty()).then_some(EnableFetch { patterns })
}

impl TargetKind {
    /// A dedicated worker's requests are intercepted with those of its frame.
    pub fn has_own_interception(self) -> bool {
        self != Self::DedicatedWorker
    }
}
