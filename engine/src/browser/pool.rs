//! Shares running browsers between attempts, and replaces those that die.

use super::cdp::Chromium;
use super::gate::{self, Gate};
use super::intercept::Rules;
use super::webdriver::Driven;
use super::{Browser, Driver, Error, Launch, Result, Session};
use reprise_domain::job::Job;
use reprise_language::settings::BrowserName;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Mutex, OnceCell};
use tokio::time::timeout;

const TO_OPEN: Duration = Duration::from_secs(60);
const TO_CLOSE: Duration = Duration::from_secs(10);

pub struct Pool {
    launch: Launch,
    gate: OnceCell<Gate>,
    browsers: Mutex<Vec<Arc<Slot>>>,
}

/// Each lease holds a reference, so the count of references tells how busy the browser is.
struct Slot {
    name: BrowserName,
    browser: OnceCell<Result<Box<dyn Browser>>>,
}

pub struct Lease {
    slot: Arc<Slot>,
    session: Box<dyn Session>,
}

impl Lease {
    pub fn session(&self) -> &dyn Session {
        self.session.as_ref()
    }
}

impl Pool {
    pub fn new(launch: Launch) -> Self {
        Self { launch, gate: OnceCell::new(), browsers: Mutex::default() }
    }

    pub async fn session(&self, job: &Job) -> Result<Lease> {
        // A browser that died while idle is noticed only here, and no test should pay for that.
        match self.try_session(job).await {
            Err(Error::Launch(why)) => Err(Error::Launch(why)),
            Err(_) => self.try_session(job).await,
            lease => lease,
        }
    }

    async fn try_session(&self, job: &Job) -> Result<Lease> {
        let settings = &job.environment.browser;
        let slot = self.slot(settings.name).await;
        let browser = slot.browser.get_or_init(|| self.start(settings.name)).await.as_ref().map_err(Clone::clone)?;
        match timeout(TO_OPEN, browser.open(settings, &Rules::for_job(job))).await.unwrap_or(Err(Error::Lost)) {
            Ok(session) => Ok(Lease { slot, session }),
            Err(error) => {
                if !matches!(error, Error::Launch(_)) {
                    browser.close().await;
                }
                Err(error)
            }
        }
    }

    async fn slot(&self, name: BrowserName) -> Arc<Slot> {
        let mut slots = self.browsers.lock().await;
        let is_dead = |slot: &mut Arc<Slot>| {
            slot.browser.get().is_some_and(|started| !started.as_ref().is_ok_and(|b| b.is_alive()))
        };
        for dead in slots.extract_if(.., is_dead).collect::<Vec<_>>() {
            dead.close().await;
        }
        let capacity = if self.uses_cdp(name) { Chromium::SESSIONS } else { 1 };
        let free = slots.iter().find(|slot| slot.name == name && Arc::strong_count(slot) <= capacity).cloned();
        free.unwrap_or_else(|| {
            let slot = Arc::new(Slot { name, browser: OnceCell::new() });
            slots.push(slot.clone());
            slot
        })
    }

    fn uses_cdp(&self, name: BrowserName) -> bool {
        name == BrowserName::Chromium && self.launch.driver == Driver::Fastest
    }

    async fn start(&self, name: BrowserName) -> Result<Box<dyn Browser>> {
        // Chromium now and then crashes as it starts on a busy machine.
        match self.start_once(name).await {
            Err(_) => self.start_once(name).await,
            started => started,
        }
    }

    async fn start_once(&self, name: BrowserName) -> Result<Box<dyn Browser>> {
        // Firefox is set to use a proxy for loopback too, which the machine's own must not be asked for.
        let needs_a_gate =
            !self.launch.egress_policy.is_open() || (name == BrowserName::Firefox && gate::has_machine_proxy());
        let gate = match needs_a_gate {
            true => Some(self.gate.get_or_try_init(|| Gate::plain(&self.launch.egress_policy)).await?),
            false => None,
        };
        Ok(match self.uses_cdp(name) {
            true => Box::new(Chromium::start(&self.launch, gate).await?),
            false => Box::new(Driven::start(name, &self.launch, gate).await?),
        })
    }

    /// A browser that cannot close a session is not trusted with another.
    pub async fn release(&self, lease: Lease) {
        if !matches!(timeout(TO_CLOSE, lease.session.close()).await, Ok(Ok(()))) {
            lease.slot.close().await;
        }
    }

    pub async fn close(&self) {
        let slots = std::mem::take(&mut *self.browsers.lock().await);
        futures::future::join_all(slots.iter().map(|slot| slot.close())).await;
    }
}

impl Slot {
    async fn close(&self) {
        if let Some(Ok(browser)) = self.browser.get() {
            browser.close().await;
        }
    }
}
