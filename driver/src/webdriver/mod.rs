//! Firefox, Chromium or a remote grid over WebDriver: classic commands for input, BiDi for everything that
//! classic WebDriver lacks. A browser serves one session at a time, each in a user context of its own.

mod events;
mod messages;
mod service;
mod session;
mod socket;

use crate::error::{Error, Result};
use crate::intercept::{InterceptRules, Interceptor};
use crate::launch::LaunchOptions;
use crate::launch::{BrowserKind, Driver};
use crate::locking::lock;
use crate::os::ProcessGroup;
use crate::protocol;
use crate::proxy::EgressProxy;
use crate::proxy::relay::{self, RelayScope};
use crate::session::{Browser, Session};
use crate::tls::Trust;
use async_trait::async_trait;
use messages::*;
use reprise_language::credentials::is_credential;
use reprise_language::settings::{BrowserName, BrowserSettings};
use reprise_model::{EgressPolicy, http_client};
use serde_json::{Value, json};
use session::UserContext;
use socket::BidiSocket;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use thirtyfour::WebDriver;
use thirtyfour::common::command::Command;
use url::Url;

pub struct WebDriverBrowser {
    link: Arc<WebDriverLink>,
    /// `None` for a grid, whose processes are its own affair.
    group: Option<tokio::sync::Mutex<ProcessGroup>>,
    downloads: Option<PathBuf>,
    name: BrowserName,
    /// `None` for a grid, whose browsers cannot reach a relay here.
    relay_egress_policy: Option<EgressPolicy>,
}

/// Both connections to one browser.
struct WebDriverLink {
    classic: WebDriver,
    bidi: BidiSocket,
    lost: AtomicBool,
    /// The browser is not a grid's.
    is_local: bool,
    current: Arc<Mutex<Weak<UserContext>>>,
}

impl WebDriverBrowser {
    pub async fn start(
        (name, color_scheme): BrowserKind,
        launch: &LaunchOptions,
        egress_proxy: Option<&EgressProxy>,
    ) -> Result<Self> {
        let (url, capabilities, group) = match &launch.driver {
            Driver::Grid { url, capabilities: own } => {
                let mut capabilities = service::capabilities(name, launch.headed, None, None, color_scheme);
                service::merge(&mut capabilities, own.clone());
                (url.clone(), capabilities, None)
            }
            _ => {
                let (url, binary, group) = service::start(name, launch.headed).await?;
                (
                    url,
                    service::capabilities(name, launch.headed, Some(&binary), egress_proxy, color_scheme),
                    Some(group),
                )
            }
        };
        let link = match WebDriverLink::connect(&url, capabilities, launch.page_script).await {
            Ok(link) => Arc::new(WebDriverLink { is_local: group.is_some(), ..link }),
            Err(error) => {
                let why = reprise_language::text::shorten(&error.to_string(), 400);
                if let Some(group) = group {
                    return Err(group.abandon(name.as_str(), &why).await);
                }
                let own = if let Driver::Grid { capabilities, .. } = &launch.driver {
                    json!(capabilities)
                } else {
                    Value::Null
                };
                let keys = reprise_language::sentence::json::leaves(&own)
                    .into_iter()
                    .filter(|(path, _)| path.last().is_some_and(|name| name == "key" || is_credential(name)));
                let hidden =
                    keys.filter_map(|(_, key)| key.as_str()).chain(url.password()).filter(|secret| !secret.is_empty());
                let why = hidden.fold(why, |why, secret| why.replace(secret, reprise_language::secret::MASK));
                let origin = url.origin().ascii_serialization();
                return Err(Error::Launch(format!("the WebDriver server at {origin} gave no browser: {why}")));
            }
        };
        Ok(Self {
            downloads: group.as_ref().map(|group| group.folder().join("downloads")),
            name,
            relay_egress_policy: group.is_some().then(|| launch.egress_policy.clone()),
            group: group.map(Into::into),
            link,
        })
    }

    /// Applies an environment's settings to a user context.
    async fn emulate(&self, user_context: &str, settings: BrowserSettings) -> Result<()> {
        let BrowserSettings { viewport: (width, height), locale, timezone, user_agent, mobile, scale, .. } = settings;
        let own = || [user_context.to_owned()];
        let link = &self.link;
        link.require(SetViewport {
            user_contexts: own(),
            viewport: Viewport { width, height },
            device_pixel_ratio: scale,
        })
        .await?;
        if let Some(destination_folder) = self.downloads.clone() {
            let download_behavior = DownloadBehavior { r#type: "allowed".to_owned(), destination_folder };
            link.require(AllowDownloads { user_contexts: own(), download_behavior }).await?;
        }
        if let Some(locale) = locale {
            link.require(SetLocale { user_contexts: own(), locale }).await?;
        }
        if let Some((latitude, longitude)) = settings.geolocation {
            link.require(SetGeolocation { user_contexts: own(), coordinates: Coordinates { latitude, longitude } })
                .await?;
        }
        if let Some(timezone) = timezone {
            link.require(SetTimezone { user_contexts: own(), timezone }).await?;
        }
        if let Some(user_agent) = user_agent {
            link.require(SetUserAgent { user_contexts: own(), user_agent }).await?;
        }
        if mobile {
            link.require(SetTouch { user_contexts: own(), max_touch_points: 1 }).await?;
        }
        Ok(())
    }
}

impl WebDriverLink {
    async fn connect(url: &Url, capabilities: serde_json::Map<String, Value>, page_script: &str) -> Result<Self> {
        fn failed(error: impl std::fmt::Display) -> Error {
            Error::Launch(error.to_string())
        }
        let client = http_client(url).timeout(Duration::from_secs(120)).build().map_err(failed)?;
        let classic = WebDriver::builder(url.as_str(), capabilities).client(client).await.map_err(failed)?;
        // Left to itself, a dropped session blocks the thread while it tries to quit.
        classic.clone().leak().map_err(failed)?;
        let set_up = async {
            let address = classic.capabilities().get("webSocketUrl").and_then(Value::as_str);
            let address = address.ok_or_else(|| failed("it does not offer WebDriver BiDi. A hosted grid may need a capability of its own for that, in --webdriver-capabilities"))?;
            let current = Arc::<Mutex<Weak<UserContext>>>::default();
            let listener = current.clone();
            let on_event = move |event| {
                let context = lock(&listener).upgrade();
                context.iter().for_each(|context| events::take(context, &event));
            };
            let bidi = BidiSocket::connect(address, on_event).await.map_err(failed)?;
            let link = Self { classic: classic.clone(), bidi, lost: AtomicBool::new(false), is_local: false, current };
            let events = &[
                "browsingContext",
                "log",
                "network.beforeRequestSent",
                "network.responseStarted",
                "network.responseCompleted",
                "network.fetchError",
            ];
            link.send(Subscribe { events }).await?;
            link.send(AddPreloadScript { function_declaration: format!("() => {{{page_script}}}") }).await?;
            Ok(link)
        };
        let link = set_up.await;
        if link.is_err() {
            let _ = classic.cmd(Command::DeleteSession).await;
        }
        link
    }

    /// Sends a BiDi command.
    async fn send<C: protocol::Command>(&self, command: C) -> Result<C::Reply> {
        let answer = self.bidi.send(C::METHOD, json!(command)).await.ok_or_else(|| {
            self.lose();
            Error::Lost
        })?;
        match answer.error {
            Some(error) => Err(self.classify(&format!("{error}: {}", answer.message))),
            None => serde_json::from_value(answer.result).map_err(|_| Error::Unreadable(C::METHOD)),
        }
    }

    /// Sends a BiDi command that the environment's settings call for. A browser that refuses it is of no use.
    async fn require<C: protocol::Command>(&self, command: C) -> Result<()> {
        self.send(command).await.map(drop).map_err(|error| match error {
            Error::Refused(why) => {
                Error::Launch(format!("this browser cannot do `{}`, which the environment needs: {why}", C::METHOD))
            }
            other => other,
        })
    }

    /// Sends a classic command.
    async fn command(&self, command: Command) -> Result<()> {
        self.classic.cmd(command).await.map(drop).map_err(|error| self.classify(&error.to_string()))
    }

    /// The drivers give few codes of their own, so their words have to say whether the browser or only the page has gone.
    fn classify(&self, why: &str) -> Error {
        let lower = why.to_lowercase();
        let says = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
        if says(&["websocket", "invalid session id", "error sending request", "not connected to devtools"]) {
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
            // Firefox trips over a window that goes while it answers.
            "right-hand side of 'in' should be an object",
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
impl Browser for WebDriverBrowser {
    fn is_alive(&self) -> bool {
        !self.link.lost.load(Ordering::Relaxed)
    }

    async fn open(&self, settings: &BrowserSettings, rules: &InterceptRules) -> Result<Box<dyn Session>> {
        let interceptor = Interceptor::default();
        let relay =
            match self.relay_egress_policy.as_ref().filter(|_| !rules.is_empty() || rules.trust != Trust::Machine) {
                Some(egress_policy) => {
                    Some(relay::open(egress_policy, RelayScope::Everything, &rules.trust, &interceptor).await?)
                }
                None => None,
            };
        let is_firefox = self.name == BrowserName::Firefox;
        let proxy = relay.as_ref().map(|relay| ProxyConfiguration {
            proxy_type: "manual",
            socks_proxy: format!("127.0.0.1:{}", relay.port),
            socks_version: 5,
            no_proxy: if is_firefox { Vec::new() } else { vec!["<-loopback>"] },
        });
        // Firefox cannot be told to trust one key. It meets no certificate but the relay's, which checks the real ones.
        let accept_insecure_certs =
            if relay.is_some() { is_firefox } else { rules.trust == Trust::Any }.then_some(true);
        let id = self.link.send(CreateUserContext { proxy, accept_insecure_certs }).await?.user_context;
        let context = Arc::new(UserContext::new(&id, self.link.clone(), interceptor, relay));
        *lock(&self.link.current) = Arc::downgrade(&context);
        self.emulate(&id, settings.clone()).await?;
        for (name, origin) in settings
            .permissions
            .iter()
            .filter_map(|name| Some((name.clone(), rules.origin.as_ref()?.ascii_serialization())))
        {
            self.link
                .require(SetPermission {
                    descriptor: PermissionDescriptor { name },
                    state: "granted",
                    origin,
                    user_context: id.clone(),
                })
                .await?;
        }
        if rules.keeps_bodies {
            let collector =
                AddDataCollector { user_contexts: [id], data_types: ["request"], max_encoded_data_size: 1 << 20 };
            // Without it, a check on a body says that the browser does not give one.
            let _ = self.link.send(collector).await;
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
