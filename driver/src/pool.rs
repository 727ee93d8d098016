//! Shares running browsers between attempts, and replaces those that die.

use crate::cdp::Chromium;
use crate::error::{Error, Result};
use crate::intercept::InterceptRules;
use crate::launch::{BrowserKind, Driver, LaunchOptions};
use crate::proxy::{self, EgressProxy};
use crate::session::{Browser, Session};
use crate::webdriver::WebDriverBrowser;
use reprise_language::settings::{BrowserName, BrowserSettings};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Mutex, OnceCell};
use tokio::time::timeout;

const TO_OPEN: Duration = Duration::from_secs(60);
const TO_CLOSE: Duration = Duration::from_secs(10);

pub struct BrowserPool {
    launch: LaunchOptions,
    egress_proxy: OnceCell<EgressProxy>,
    browsers: Mutex<Vec<Arc<PooledBrowser>>>,
}

/// Each lease holds a reference, so the count of references tells how busy the browser is.
struct PooledBrowser {
    kind: BrowserKind,
    browser: OnceCell<Result<Box<dyn Browser>>>,
}

pub struct SessionLease {
    slot: Arc<PooledBrowser>,
    session: Box<dyn Session>,
}

impl SessionLease {
    pub fn session(&self) -> &dyn Session {
        self.session.as_ref()
    }
}

impl BrowserPool {
    pub fn new(launch: LaunchOptions) -> Self {
        Self { launch, egress_proxy: OnceCell::new(), browsers: Mutex::default() }
    }

    /// `rules` are those that the session is going to be given.
    pub async fn session(&self, settings: &BrowserSettings, rules: &InterceptRules) -> Result<SessionLease> {
        // A browser that died while idle is noticed only here, and no test should pay for that.
        match self.try_session(settings, rules).await {
            Err(Error::Launch(why)) => Err(Error::Launch(why)),
            Err(_) => self.try_session(settings, rules).await,
            lease => lease,
        }
    }

    async fn try_session(&self, settings: &BrowserSettings, rules: &InterceptRules) -> Result<SessionLease> {
        let kind = (settings.name, settings.color_scheme.filter(|_| !self.uses_cdp(settings.name)));
        let slot = self.slot(kind).await;
        let browser = slot.browser.get_or_init(|| self.start(kind)).await.as_ref().map_err(Clone::clone)?;
        match timeout(TO_OPEN, browser.open(settings, rules)).await.unwrap_or(Err(Error::Lost)) {
            Ok(session) => Ok(SessionLease { slot, session }),
            Err(error) => {
                if !matches!(error, Error::Launch(_)) {
                    browser.close().await;
                }
                Err(error)
            }
        }
    }

    async fn slot(&self, kind: BrowserKind) -> Arc<PooledBrowser> {
        let mut slots = self.browsers.lock().await;
        let is_dead = |slot: &mut Arc<PooledBrowser>| {
            slot.browser.get().is_some_and(|started| !started.as_ref().is_ok_and(|b| b.is_alive()))
        };
        for dead in slots.extract_if(.., is_dead).collect::<Vec<_>>() {
            dead.close().await;
        }
        let capacity = if self.uses_cdp(kind.0) { Chromium::SESSIONS } else { 1 };
        let free = slots.iter().find(|slot| slot.kind == kind && Arc::strong_count(slot) <= capacity).cloned();
        free.unwrap_or_else(|| {
            let slot = Arc::new(PooledBrowser { kind, browser: OnceCell::new() });
            slots.push(slot.clone());
            slot
        })
    }

    fn uses_cdp(&self, name: BrowserName) -> bool {
        name == BrowserName::Chromium && self.launch.driver == Driver::Fastest
    }

    async fn start(&self, kind: BrowserKind) -> Result<Box<dyn Browser>> {
        // Chromium now and then crashes as it starts on a busy machine.
        match self.start_once(kind).await {
            Err(_) => self.start_once(kind).await,
            started => started,
        }
    }

    async fn start_once(&self, kind @ (name, _): BrowserKind) -> Result<Box<dyn Browser>> {
        // Firefox is set to use a proxy for loopback too, which the machine's own must not be asked for.
        let needs_a_proxy =
            !self.launch.egress_policy.is_open() || (name == BrowserName::Firefox && proxy::has_machine_proxy());
        let egress_proxy = match needs_a_proxy {
            true => Some(self.egress_proxy.get_or_try_init(|| EgressProxy::plain(&self.launch.egress_policy)).await?),
            false => None,
        };
        Ok(match self.uses_cdp(name) {
            true => Box::new(Chromium::start(&self.launch, egress_proxy).await?),
            false => Box::new(WebDriverBrowser::start(kind, &self.launch, egress_proxy).await?),
        })
    }

    /// A browser that cannot close a session is not trusted with another.
    pub async fn release(&self, lease: SessionLease) {
        if !matches!(timeout(TO_CLOSE, lease.session.close()).await, Ok(Ok(()))) {
            lease.slot.close().await;
        }
    }

    pub async fn close(&self) {
        let slots = std::mem::take(&mut *self.browsers.lock().await);
        futures::future::join_all(slots.iter().map(|slot| slot.close())).await;
    }
}

impl PooledBrowser {
    async fn close(&self) {
        if let Some(Ok(browser)) = self.browser.get() {
            browser.close().await;
        }
    }
}
