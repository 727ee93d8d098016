//! A node: it takes attempts for its free slots, runs them under a lease and reports what happens.

mod attempt;
mod intake;
mod reporter;
mod slots;

pub use slots::Slots;

use crate::kafka;
use crate::leases::Leases;
use crate::worker::Worker;
use futures::StreamExt;
use reprise_domain::scheduling::Abilities;
use reprise_model::Models;
use reprise_proto::{Link, VERSION, v1, wire_abilities};
use slots::OpenSlots;
use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout};
use tokio_stream::wrappers::ReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::Status;

/// How long attempts that are handed back get for their clean-up and their reports.
const TO_HAND_BACK: Duration = Duration::from_secs(20);
const TO_LEAVE: Duration = Duration::from_secs(5);
/// How many reports may wait to be sent before attempts are made to wait for them.
const BACKLOG: usize = 64;

pub struct Settings {
    pub name: String,
    pub slots: Slots,
    pub abilities: Abilities,
    pub egress_policy: reprise_model::EgressPolicy,
}

/// The tokens with which a node is told to stop.
#[derive(Clone, Default)]
pub struct Stop {
    /// Tells the node to take no more work, and to end once its running attempts have ended.
    pub drain: CancellationToken,
    /// Tells the node to cut its running attempts short and hand them back to the server.
    pub hand_back: CancellationToken,
}

/// The state that the parts of a node share. They all run in one task.
struct Node {
    link: Link,
    introduction: v1::Node,
    settings: Settings,
    stop: Stop,
    leases: Leases,
    slots: OpenSlots,
    models: Arc<Models>,
    /// The time until which the node takes no work, because a browser failed to start.
    resting_until: Cell<Instant>,
}

/// Runs a node until it is stopped or the server refuses it, and leaves no browser behind.
pub async fn run<W: Worker>(
    link: Link,
    settings: Settings,
    stop: Stop,
    worker: impl FnOnce(Arc<Models>) -> W,
) -> Result<(), Status> {
    let introduction = introduce(&settings);
    let join = link.persist(complain_once(), async |wire| wire.work().join(introduction.clone()).await);
    let Some(welcome) = stop.drain.run_until_cancelled(join).await.transpose()? else { return Ok(()) };
    // Only a remote node logs this, since a coordinator in the same process has logged it already.
    if link.is_remote() {
        tracing::info!(
            "{} has joined with {}",
            settings.name,
            reprise_language::text::count(settings.slots.least as usize, "slot")
        );
    }
    let models = Models::new(settings.egress_policy.clone(), welcome.redis_url.as_deref());
    let models = Arc::new(models.map_err(|error| Status::failed_precondition(error.to_string()))?);
    let leases = Leases::new(welcome.lease_ms);
    let resting_until = Cell::new(Instant::now());
    let introduction = v1::Node { lease_ms: welcome.lease_ms, ..introduction };
    let worker = worker(models.clone());
    let slots = OpenSlots::new(settings.slots);
    let node = Node { link, introduction, settings, stop, leases, slots, models, resting_until };
    let worked = node.work(&worker, kafka::Consumers::new(welcome.kafka)).await;
    worker.close().await;
    if node.link.is_remote() {
        let leave = async |wire: reprise_proto::Wire| wire.work().leave(node.poll_request()).await;
        let _ = timeout(TO_LEAVE, node.link.persist(|_| true, leave)).await;
    }
    worked
}

impl Node {
    async fn work(&self, worker: &impl Worker, consumers: kafka::Consumers) -> Result<(), Status> {
        let (jobs, taken) = mpsc::channel(self.settings.slots.most as usize + 1);
        let (reports, reported) = mpsc::channel(BACKLOG);
        let attempts = ReceiverStream::new(taken)
            .for_each_concurrent(self.settings.slots.most as usize, |job| self.attempt(worker, job, &reports));
        let drained = async {
            self.stop.drain.cancelled().await;
            self.leases.until_none().await;
        };
        let out_of_time = async {
            self.stop.hand_back.cancelled().await;
            sleep(TO_HAND_BACK).await;
        };
        tokio::select! {
            refusal = self.poll(&consumers, &jobs) => Err(refusal),
            refusal = self.claim(&consumers, &jobs) => Err(refusal),
            refusal = self.report(reported) => Err(refusal),
            never = self.slots.follow_load(|| self.leases.listed().0.len()) => match never {},
            () = attempts => Ok(()),
            () = drained => Ok(()),
            () = out_of_time => Ok(()),
        }
    }

    fn describe(&self) -> v1::Node {
        let takes_work = !self.stop.drain.is_cancelled() && self.resting_until.get() <= Instant::now();
        v1::Node { slots: if takes_work { self.slots.count() } else { 0 }, ..self.introduction.clone() }
    }

    fn poll_request(&self) -> v1::PollRequest {
        let (holding, stopping) = self.leases.listed();
        v1::PollRequest { node: Some(self.describe()), holding, stopping, ..v1::PollRequest::default() }
    }
}

fn introduce(settings: &Settings) -> v1::Node {
    let (browsers, labels) = wire_abilities(&settings.abilities);
    let id = format!("{:016x}", fastrand::u64(..));
    let name = settings.name.clone();
    let version = VERSION.to_owned();
    v1::Node { id, name, version, slots: settings.slots.least, browsers, labels, lease_ms: 0 }
}

/// Returns a retry policy that repeats a call until the server is back, and logs a warning only the first time.
fn complain_once() -> impl FnMut(&Status) -> bool {
    let mut has_complained = false;
    move |status| {
        if !std::mem::replace(&mut has_complained, true) {
            tracing::warn!("the server does not answer, and will be asked again: {}", status.message());
        }
        true
    }
}
