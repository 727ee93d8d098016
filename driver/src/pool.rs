//! Shares running browsers between attempts, and replaces those that die.

use crate::cdp::Chromium;
use crate::error::{Error, Result};
use crate::intercept::InterceptRules;
use crate::launch::{BrowserKind, Driver, LaunchOptions};
use crate::proxy::{self, EgressProxy};
use crate::session::{Browser, Session};
use crate::webdriver::WebDriverBrowser;
use reprise_language::ids::RunId;
use reprise_language::settings::{BrowserName, BrowserSettings};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Mutex, OnceCell};
use tokio::task::JoinHandle;
use tokio::time::timeout;

const TO_OPEN: Duration = Duration::from_secs(60);
const TO_RESET: Duration = Duration::from_secs(2);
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
    /// The sessions that have been used, oldest first.
    warm: Mutex<Vec<(SessionKind, Resetting)>>,
}

/// A session that is being reset while other attempts run. If that cannot be done, it is closed.
type Resetting = JoinHandle<Result<Option<Box<dyn Session>>>>;

/// What two attempts must have in common for one to get the other's session.
#[derive(Clone, PartialEq)]
struct SessionKind {
    run: RunId,
    settings: BrowserSettings,
}

pub struct SessionLease {
    slot: Arc<PooledBrowser>,
    session: Box<dyn Session>,
    /// It is `None` if the session is not to be used again.
    kind: Option<SessionKind>,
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

    /// `rules` are those that the session is going to be given. With `shared_in`, it may be one that another attempt
    /// of that run has used.
    pub async fn session(
        &self,
        settings: &BrowserSettings,
        rules: &InterceptRules,
        shared_in: Option<&RunId>,
    ) -> Result<SessionLease> {
        // A browser that died while idle is noticed only here, and no test should pay for that.
        match self.try_session(settings, rules, shared_in).await {
            Err(Error::Launch(why)) => Err(Error::Launch(why)),
            Err(_) => self.try_session(settings, rules, shared_in).await,
            lease => lease,
        }
    }

    async fn try_session(
        &self,
        settings: &BrowserSettings,
        rules: &InterceptRules,
        shared_in: Option<&RunId>,
    ) -> Result<SessionLease> {
        let kind = (settings.name, settings.color_scheme.filter(|_| !self.uses_cdp(settings.name)));
        let slot = self.slot(kind).await;
        let browser = slot.browser.get_or_init(|| self.start(kind)).await.as_ref().map_err(Clone::clone)?;
        let kind = shared_in.map(|run| SessionKind { run: run.clone(), settings: settings.clone() });
        let open = async {
            match slot.take_warm(kind.as_ref()).await? {
                Some(session) => Ok(session),
                None => browser.open(settings, rules).await,
            }
        };
        match timeout(TO_OPEN, open).await.unwrap_or(Err(Error::Lost)) {
            Ok(session) => Ok(SessionLease { slot, session, kind }),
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
            let slot = Arc::new(PooledBrowser { kind, browser: OnceCell::new(), warm: Mutex::default() });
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

    /// Keeps the session for another attempt if it can be reset, and otherwise closes it.
    pub async fn recycle(&self, lease: SessionLease) {
        if let Some(kind) = lease.kind.clone()
            && matches!(timeout(TO_RESET, lease.session.freeze()).await, Ok(Ok(true)))
        {
            lease.slot.warm.lock().await.push((kind, tokio::spawn(reset(lease.session))));
        } else {
            self.release(lease).await;
        }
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
    /// Gives a warm session of this kind. If there is none, the oldest of another kind is closed, so that they do not pile up.
    async fn take_warm(&self, kind: Option<&SessionKind>) -> Result<Option<Box<dyn Session>>> {
        let mut warm = self.warm.lock().await;
        let Some(at) = warm.iter().position(|(own, _)| Some(own) == kind).or((!warm.is_empty()).then_some(0)) else {
            return Ok(None);
        };
        // With one session more than there are attempts, none has to wait for a reset.
        if warm.len() == 1 && !warm[at].1.is_finished() {
            return Ok(None);
        }
        let (own, resetting) = warm.remove(at);
        drop(warm);
        let Some(session) = resetting.await.map_err(|_| Error::Lost)?? else { return Ok(None) };
        let is_sound = session.activity().read(|state| !state.lost && state.tabs.iter().any(|tab| !tab.crashed));
        if is_sound && Some(&own) == kind { Ok(Some(session)) } else { session.close().await.map(|()| None) }
    }

    async fn close(&self) {
        if let Some(Ok(browser)) = self.browser.get() {
            browser.close().await;
        }
    }
}

async fn reset(session: Box<dyn Session>) -> Result<Option<Box<dyn Session>>> {
    match timeout(TO_RESET, session.reset()).await {
        Ok(Ok(true)) => Ok(Some(session)),
        _ => timeout(TO_CLOSE, session.close()).await.unwrap_or(Err(Error::Lost)).map(|()| None),
    }
}
