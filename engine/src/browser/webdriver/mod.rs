//! Firefox, Chromium or a remote grid over WebDriver: classic commands for input, BiDi for everything that
//! classic WebDriver lacks. A browser serves one session at a time, each in a user context of its own.

mod events;
mod service;
mod session;

use super::gate::Gate;
use super::intercept::{Interceptor, Rules};
use super::process::Group;
use super::relay::{self, Reach};
use super::{Browser, Driver, Error, Launch, PAGE_SCRIPT, Result, Session, lock, text};
use async_trait::async_trait;
use reprise_language::settings::{BrowserName, BrowserSettings};
use reprise_model::{EgressPolicy, http_client};
use serde_json::{Value, json};
use session::Context;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use thirtyfour::WebDriver;
use thirtyfour::bidi::BiDi;
use thirtyfour::common::command::Command;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

pub struct Driven {
    link: Arc<Link>,
    /// `None` for a grid, whose processes are its own affair.
    group: Option<tokio::sync::Mutex<Group>>,
    downloads: Option<PathBuf>,
    name: BrowserName,
    /// `None` for a grid, whose browsers cannot reach a relay here.
    relay_egress_policy: Option<EgressPolicy>,
    _listener: AbortOnDropHandle<()>,
}

/// Both connections to one browser.
struct Link {
    classic: WebDriver,
    bidi: BiDi,
    lost: AtomicBool,
    current: Mutex<Weak<Context>>,
}

impl Driven {
    pub async fn start(name: BrowserName, launch: &Launch, gate: Option<&Gate>) -> Result<Self> {
        let (url, capabilities, group) = match &launch.driver {
            Driver::Grid(url) => (url.clone(), service::capabilities(name, launch.headed, None, None), None),
            _ => {
                let (url, binary, group) = service::start(name, launch.headed).await?;
                (url, service::capabilities(name, launch.headed, Some(&binary), gate), Some(group))
            }
        };
        let link = match (Link::connect(&url, capabilities).await, group) {
            (Ok(link), group) => (Arc::new(link), group),
            (Err(why), Some(group)) => return Err(group.abandon(name.as_str(), &why).await),
            (Err(why), None) => {
                let why = why.replace(url.password().unwrap_or("\0"), reprise_language::secret::MASK);
                return Err(Error::Launch(format!(
                    "the WebDriver server at {} gave no browser: {why}",
                    url.origin().ascii_serialization()
                )));
            }
        };
        let (link, group) = link;
        Ok(Self {
            _listener: AbortOnDropHandle::new(tokio::spawn(events::listen(link.clone(), link.bidi.subscribe_raw()))),
            downloads: group.as_ref().map(|group| group.folder().join("downloads")),
            name,
            relay_egress_policy: group.is_some().then(|| launch.egress_policy.clone()),
            group: group.map(Into::into),
            link,
        })
    }
}

impl Link {
    async fn connect(url: &Url, capabilities: serde_json::Map<String, Value>) -> std::result::Result<Self, String> {
        fn describe(error: impl std::fmt::Display) -> String {
            reprise_language::text::shorten(&error.to_string(), 400)
        }
        let client = http_client(url).timeout(Duration::from_secs(120)).build().map_err(describe)?;
        let classic = WebDriver::builder(url.as_str(), capabilities).client(client).await.map_err(describe)?;
        // Left to itself, a dropped session blocks the thread while it tries to quit.
        classic.clone().leak().map_err(describe)?;
        let set_up = async {
            let bidi = classic.bidi().await.map_err(|error| format!("it does not offer WebDriver BiDi ({error})"))?;
            let events = [
                "browsingContext",
                "log",
                "network.beforeRequestSent",
                "network.responseStarted",
                "network.responseCompleted",
                "network.fetchError",
            ];
            bidi.send_raw("session.subscribe", json!({"events": events})).await.map_err(describe)?;
            let preload = json!({"functionDeclaration": format!("() => {{{PAGE_SCRIPT}}}")});
            bidi.send_raw("script.addPreloadScript", preload).await.map_err(describe)?;
            Ok(bidi)
        };
        match set_up.await {
            Ok(bidi) => Ok(Self { classic, bidi, lost: AtomicBool::new(false), current: Mutex::default() }),
            Err(why) => {
                let _ = classic.cmd(Command::DeleteSession).await;
                Err(why)
            }
        }
    }

    async fn send(&self, method: &str, params: Value) -> Result<Value> {
        self.bidi
            .send_raw(method, params)
            .await
            .map_err(|error| self.classify(&format!("{}: {}", error.error, error.message)))
    }

    async fn command(&self, command: Command) -> Result<()> {
        self.classic.cmd(command).await.map(drop).map_err(|error| self.classify(&error.to_string()))
    }

    fn classify(&self, why: &str) -> Error {
        let lower = why.to_lowercase();
        let says = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
        if says(&[
            "websocket",
            "channel dropped",
            "invalid session id",
            "error sending request",
            "not connected to devtools",
        ]) {
            self.lose();
            return Error::Lost;
        }
        let gone = [
            "no such",
            "not found",
            "destroyed",
            "discarded",
            "cleared",
            "cannot find context",
            "navigated or closed",
            "unloaded",
            "detached",
            "no longer",
            "aborted",
            "canceled",
            "target closed",
        ];
        if says(&gone) { Error::Gone } else { Error::Refused(reprise_language::text::shorten(why, 400)) }
    }

    fn lose(&self) {
        self.lost.store(true, Ordering::Relaxed);
        if let Some(context) = lock(&self.current).upgrade() {
            context.activity.update(|state| state.lost = true);
        }
    }
}

#[async_trait]
impl Browser for Driven {
    fn is_alive(&self) -> bool {
        !self.link.lost.load(Ordering::Relaxed)
    }

    async fn open(&self, settings: &BrowserSettings, rules: &Rules) -> Result<Box<dyn Session>> {
        let interceptor = Interceptor::default();
        let relay = match self.relay_egress_policy.as_ref().filter(|_| !rules.is_empty()) {
            Some(egress_policy) => Some(relay::open(egress_policy, Reach::Everything, &interceptor).await?),
            None => None,
        };
        let mut options = json!({});
        if let Some(Gate { port, .. }) = &relay {
            options["proxy"] =
                json!({"proxyType": "manual", "socksProxy": format!("127.0.0.1:{port}"), "socksVersion": 5});
            match self.name {
                BrowserName::Chromium => options["proxy"]["noProxy"] = json!(["<-loopback>"]),
                // Firefox cannot be told to trust one key. It meets no certificate but the relay's, which checks the real ones.
                BrowserName::Firefox => options["acceptInsecureCerts"] = true.into(),
            }
        }
        let created = self.link.send("browser.createUserContext", options).await?;
        let context = Arc::new(Context::new(text(&created["userContext"]), self.link.clone(), interceptor, relay));
        *lock(&self.link.current) = Arc::downgrade(&context);
        let BrowserSettings { viewport: (width, height), locale, timezone, user_agent, mobile, scale, .. } = settings;
        let downloads = |folder| json!({"downloadBehavior": {"type": "allowed", "destinationFolder": folder}});
        let wishes = [
            (
                "browsingContext.setViewport",
                Some(json!({"viewport": {"width": width, "height": height}, "devicePixelRatio": scale})),
            ),
            ("browser.setDownloadBehavior", self.downloads.as_ref().map(downloads)),
            ("emulation.setLocaleOverride", locale.as_ref().map(|locale| json!({"locale": locale}))),
            ("emulation.setTimezoneOverride", timezone.as_ref().map(|timezone| json!({"timezone": timezone}))),
            ("emulation.setUserAgentOverride", user_agent.as_ref().map(|agent| json!({"userAgent": agent}))),
            ("emulation.setTouchOverride", mobile.then(|| json!({"maxTouchPoints": 1}))),
        ];
        for (method, params) in wishes {
            let Some(mut params) = params else { continue };
            params["userContexts"] = json!([context.id]);
            self.link.send(method, params).await.map_err(|error| match error {
                Error::Refused(why) => {
                    Error::Launch(format!("this browser cannot do `{method}`, which the environment needs: {why}"))
                }
                other => other,
            })?;
        }
        context.show_tab(&context.new_tab().await?).await?;
        Ok(Box::new(context))
    }

    async fn close(&self) {
        self.link.lose();
        match &self.group {
            Some(group) => group.lock().await.end().await,
            None => {
                drop(tokio::time::timeout(Duration::from_secs(10), self.link.classic.cmd(Command::DeleteSession)).await)
            }
        }
    }
}
