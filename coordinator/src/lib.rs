//! Takes runs, splits them into attempts, hands those to runners and stores what comes back.
//! It never drives a browser.

mod access;
mod changes;
mod completion;
mod error;
mod evidence;
mod intake;
mod jobs;
mod kafka;
mod marking;
mod metrics;
mod nudge;
mod outside;
mod owner;
mod projects;
mod retention;
mod scheduler;
mod schedules;
pub mod server;
mod services;
mod store;
mod submit;
mod trust;
mod vault;
mod verdict;
mod watch;
mod web;

pub use error::Error;
pub use projects::Checkout;
pub use web::Site;

use reprise_language::secret::Secret;
use reprise_model::Models;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch::Sender;
use tokio::sync::{Notify, Semaphore, mpsc};

type Result<T> = std::result::Result<T, Error>;

#[derive(Clone)]
pub struct Coordinator(Arc<Parts>);

pub struct Parts {
    store: store::Store,
    evidence: evidence::Evidence,
    evidence_failing_since: std::sync::Mutex<Option<tokio::time::Instant>>,
    vault: vault::Vault,
    /// This process, if it is an embedded one.
    owner: Option<owner::Owner>,
    /// And the project that it is in.
    checkout: Option<Box<dyn Checkout>>,
    kafka: Option<Arc<kafka::Kafka>>,
    redis_url: Option<Secret>,
    /// Zero for one that never lapses.
    lease: Duration,
    models: Models,
    /// What connections are kept from, as tests are.
    egress_policy: reprise_model::EgressPolicy,
    /// For links to runs.
    public_url: Option<url::Url>,
    tasks: mpsc::Sender<scheduler::Task>,
    /// Another coordinator has written to the journal.
    nudge: Notify,
    /// This one has.
    written: Sender<()>,
    /// How the last turn ended.
    health: Sender<Result<()>>,
    followers: watch::Followers,
    known: access::Known,
    metrics: metrics::Metrics,
    /// Bounds the memory of submissions that are being read.
    readers: Semaphore,
    /// Bounds the memory of evidence that reviews are surveying.
    analysers: Semaphore,
}

impl Coordinator {
    /// Opens the history and evidence in a folder that other processes may be using too, and closes the runs of those
    /// that have died.
    pub async fn embedded(folder: &Path, checkout: Box<dyn Checkout>) -> Result<Self> {
        let owner = Some(owner::Owner::register(folder)?);
        let store = {
            let _alone = owner::exclusive(folder)?;
            store::Store::of_project(&folder.join("history.db")).await?
        };
        // The key ends with the process, and so does all that can be known of its runs' secrets.
        let vault = vault::Vault::new(&vault::random_secret());
        let coordinator = Self::assemble(store, evidence::Evidence::in_folder(folder)?, vault, |parts| Parts {
            owner,
            checkout: Some(checkout),
            ..parts
        });
        let me = coordinator.owner_id();
        loop {
            let me = me.clone();
            let has_earlier_runs = coordinator.ask(move |turn| {
                Box::pin(async move {
                    turn.sweep().await?;
                    Ok(turn.board().runs().values().any(|run| run.plan.owner == me))
                })
            });
            if !has_earlier_runs.await? {
                return Ok(coordinator);
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    fn assemble(
        store: store::Store,
        evidence: evidence::Evidence,
        vault: vault::Vault,
        adjust: impl FnOnce(Parts) -> Parts,
    ) -> Self {
        let (tasks, inbox) = mpsc::channel(scheduler::MOST_TASKS);
        let coordinator = Self(Arc::new(adjust(Parts {
            store,
            evidence,
            vault,
            tasks,
            evidence_failing_since: Default::default(),
            owner: None,
            checkout: None,
            kafka: None,
            redis_url: None,
            lease: Duration::ZERO,
            models: Models::default(),
            egress_policy: Default::default(),
            public_url: None,
            nudge: Notify::new(),
            written: Sender::default(),
            health: Sender::new(Ok(())),
            followers: watch::Followers::default(),
            known: access::Known::default(),
            metrics: metrics::Metrics::default(),
            readers: Semaphore::new(2),
            analysers: Semaphore::new(16),
        })));
        tokio::spawn(coordinator.clone().take_turns(inbox));
        coordinator
    }

    /// Makes everything that was stored durable.
    pub async fn close(&self) {
        let _ = self.store.tidy(now()).await;
        self.store.close().await;
    }

    async fn cancel(&self, run: reprise_language::ids::RunId) -> Result<()> {
        self.tell(move |turn| {
            turn.cancel(&run);
            Ok(())
        })
        .await
    }

    fn is_server(&self) -> bool {
        self.owner.is_none()
    }

    fn owner_id(&self) -> Option<String> {
        self.owner.as_ref().map(|owner| owner.id.clone())
    }

    /// For work that takes long enough to hold up a server's other calls.
    async fn off_thread<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        if !self.is_server() {
            return work();
        }
        let _reading = self.readers.acquire().await;
        tokio::task::spawn_blocking(work)
            .await
            .map_err(|error| Error::Invalid(format!("it could not be read: {error}")))?
    }
}

impl std::ops::Deref for Coordinator {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn random_name(length: usize) -> String {
    std::iter::repeat_with(|| fastrand::digit(36)).take(length).collect()
}
