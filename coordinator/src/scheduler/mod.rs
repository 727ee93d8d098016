//! Applies queued commands to the schedule in one database transaction, and answers them after the commit.
//!
//! It is the only writer of the journal in its process. Each transaction locks the journal and first applies what
//! other processes have written. One that fails leaves nothing behind, in the database or in memory.
//!
//! `commands.rs` has what other services may ask of it.

mod assign;
mod attempts;
mod commands;
mod followers;
mod journal;
mod kafka;
mod leases;
mod metrics;
mod nodes;
mod nudge;
mod opening;
mod owner;
mod reviews;
mod rows;
mod status;
mod transaction;

pub use assign::{NodePoll, PollAnswer};
pub use commands::NodeReports;
pub use followers::Followers;
pub use kafka::Kafka;
pub use metrics::Metrics;
pub use nodes::{KnownNode, NodeProfile};
pub use opening::Opening;
pub use owner::{Owner, exclusive};
pub use rows::NewRun;
pub use status::{FleetStatus, QueuedRun, RunActivity};

use crate::db::Database;
use crate::error::{Error, Result};
use crate::jobs::Jobs;
use crate::projects::Projects;
use crate::review::Reviewer;
use futures::future::BoxFuture;
use reprise_model::Models;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use transaction::{ScheduleCache, ScheduleTransaction};

const AFTER_A_FAILURE: Duration = Duration::from_millis(200);
/// A transaction is abandoned after this long, in case the database has stopped answering.
const LONGEST_TRANSACTION: Duration = Duration::from_secs(120);
const MOST_COMMANDS: usize = 1024;

/// Work for the next transaction. It returns a callback that answers its caller once the transaction has committed or
/// failed.
type QueuedCommand =
    Box<dyn for<'t> FnOnce(Result<&'t mut ScheduleTransaction>) -> BoxFuture<'t, Result<Respond>> + Send>;
type Respond = Box<dyn FnOnce(Result<()>) + Send + Sync>;

/// The kind of process that a scheduler is in.
pub enum Host {
    /// A command in a project's folder. Its runs belong to that process, and its one runner needs no lease.
    Embedded(Owner),
    /// A server. Any of its coordinators can carry on any run.
    Server { lease: Duration, kafka: Option<Arc<Kafka>> },
}

pub struct SchedulerParts {
    pub db: Database,
    pub host: Host,
    pub projects: Arc<Projects>,
    pub jobs: Arc<Jobs>,
    pub reviewer: Reviewer,
    pub models: Arc<Models>,
    pub metrics: Metrics,
}

pub struct Scheduler {
    db: Database,
    host: Host,
    projects: Arc<Projects>,
    jobs: Arc<Jobs>,
    reviewer: Reviewer,
    models: Arc<Models>,
    pub metrics: Metrics,
    pub followers: Followers,
    queue: mpsc::Sender<QueuedCommand>,
    /// Signalled when another coordinator has written to the journal.
    nudge: Notify,
    /// Signalled when this process has written to the journal.
    written: watch::Sender<()>,
    /// The outcome of the last transaction.
    health: watch::Sender<Result<()>>,
}

impl Host {
    pub fn is_server(&self) -> bool {
        matches!(self, Self::Server { .. })
    }

    /// Returns the id that marks a run as this process's own. A server's runs have none.
    pub fn owner_id(&self) -> Option<String> {
        match self {
            Self::Embedded(owner) => Some(owner.id.clone()),
            Self::Server { .. } => None,
        }
    }

    /// Returns the length of a runner's lease. An embedded coordinator's is zero, which means that it never lapses.
    pub fn lease(&self) -> Duration {
        match self {
            Self::Embedded(_) => Duration::ZERO,
            Self::Server { lease, .. } => *lease,
        }
    }

    pub fn kafka(&self) -> Option<&Arc<Kafka>> {
        match self {
            Self::Embedded(_) => None,
            Self::Server { kafka, .. } => kafka.as_ref(),
        }
    }
}

impl Scheduler {
    pub fn start(SchedulerParts { db, host, projects, jobs, reviewer, models, metrics }: SchedulerParts) -> Arc<Self> {
        let (queue, inbox) = mpsc::channel(MOST_COMMANDS);
        let scheduler = Arc::new(Self {
            db,
            host,
            projects,
            jobs,
            reviewer,
            models,
            metrics,
            followers: Followers::default(),
            queue,
            nudge: Notify::new(),
            written: watch::Sender::default(),
            health: watch::Sender::new(Ok(())),
        });
        tokio::spawn(scheduler.clone().serve(inbox));
        scheduler
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    pub fn health(&self) -> watch::Receiver<Result<()>> {
        self.health.subscribe()
    }

    /// Runs `work` in the next transaction, and returns its result once that is committed. If `work` fails with
    /// anything but a database error, it must have changed nothing, because the transaction still commits.
    async fn execute<T: Send + Sync + 'static>(
        &self,
        work: impl for<'t> FnOnce(&'t mut ScheduleTransaction) -> BoxFuture<'t, Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let command: QueuedCommand = Box::new(move |transaction| {
            Box::pin(async move {
                let result = match transaction {
                    Ok(transaction) => work(transaction).await,
                    Err(error) => Err(error),
                };
                if let Err(Error::Database(why)) = result {
                    let _ = reply.send(Err(Error::Database(why.clone())));
                    return Err(Error::Database(why));
                }
                Ok(Box::new(move |stored: Result<()>| drop(reply.send(stored.and(result)))) as Respond)
            })
        });
        let _ = self.queue.send(command).await;
        answer.await.unwrap_or_else(|_| Err(self.last_failure()))
    }

    /// Does the same as `execute`, for work that needs only the schedule in memory.
    async fn apply<T: Send + Sync + 'static>(
        &self,
        work: impl FnOnce(&mut ScheduleTransaction) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.execute(|transaction| Box::pin(std::future::ready(work(transaction)))).await
    }

    fn last_failure(&self) -> Error {
        self.health.borrow().clone().err().unwrap_or_else(|| Error::Database("a transaction was given up".into()))
    }

    async fn serve(self: Arc<Self>, mut inbox: mpsc::Receiver<QueuedCommand>) {
        let mut cache = ScheduleCache::default();
        let mut due = Instant::now();
        loop {
            let mut commands = Vec::new();
            tokio::select! {
                _ = inbox.recv_many(&mut commands, MOST_COMMANDS) => {}
                () = self.nudge.notified() => {}
                () = sleep_until(due) => {}
            }
            let began = Instant::now();
            let mut responses = Vec::new();
            // A transaction that fails does not give the cache back, so the next one reads the journal afresh.
            let work = self.clone().transact(std::mem::take(&mut cache), commands, &mut responses);
            let ended = timeout(LONGEST_TRANSACTION, work)
                .await
                .unwrap_or_else(|_| Err(Error::Database("it does not answer".into())));
            let stored = ended.map(|kept| cache = kept);
            self.metrics.transactions.observe(began.elapsed().as_secs_f64());
            self.note_health(&stored);
            responses.into_iter().for_each(|respond| respond(stored.clone()));

            due = Instant::now() + cache.rest();
            match stored {
                Err(_) => sleep(AFTER_A_FAILURE).await,
                Ok(()) if self.host.is_server() && !cache.pace().is_zero() => sleep_until(began + cache.pace()).await,
                Ok(()) => {}
            }
        }
    }

    async fn transact(
        self: Arc<Self>,
        cache: ScheduleCache,
        commands: Vec<QueuedCommand>,
        responses: &mut Vec<Respond>,
    ) -> Result<ScheduleCache> {
        let mut transaction = ScheduleTransaction::begin(self, cache).await;
        for command in commands {
            match command(transaction.as_mut().map_err(|error| error.clone())).await {
                Ok(respond) => responses.push(respond),
                Err(error) => transaction = Err(error),
            }
        }
        let mut transaction = transaction?;
        transaction.sweep().await?;
        transaction.settle();
        transaction.assign();
        transaction.begin_reviews();
        transaction.commit().await
    }

    fn note_health(&self, stored: &Result<()>) {
        self.health.send_if_modified(|health| {
            match (&*health, stored) {
                (Ok(()), Err(error)) => tracing::warn!("{error}"),
                (Err(_), Ok(())) => tracing::info!("the database is back"),
                _ => {}
            }
            std::mem::replace(health, stored.clone()).is_ok() != stored.is_ok()
        });
    }
}
