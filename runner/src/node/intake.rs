//! The two ways that work comes in: a Kafka record that is claimed, and the poll that also renews the leases. Between
//! the two, the server never gives a node more attempts than it has slots.

use super::{Node, complain_once};
use crate::kafka::Consumers;
use crate::leases::Lease;
use reprise_domain::job::Job;
use reprise_proto::{Wire, v1};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};
use tonic::Status;

/// A call that takes this long is stuck, since it is far longer than a server holds a poll.
const STUCK: Duration = Duration::from_secs(10);

impl Node {
    /// Polls for work and renews the leases, over and over. Returns only when the server refuses the node.
    pub async fn poll(&self, consumers: &Consumers, jobs: &mpsc::Sender<(Job, Lease)>) -> Status {
        loop {
            let asked = RefCell::new((Instant::now(), Vec::new()));
            let ask = async |wire: Wire| {
                let request = v1::PollRequest { partitions: consumers.partitions(), ..self.poll_request() };
                asked.replace((Instant::now(), request.holding.clone()));
                // A coordinator in this process has no connection to lose, so it is only busy, however long it takes.
                let limit = if self.link.is_remote() { STUCK } else { Duration::MAX };
                timeout(limit, wire.work().poll(request))
                    .await
                    .unwrap_or_else(|_| Err(Status::unavailable("a poll went unanswered")))
            };
            let was_draining = self.stop.drain.is_cancelled();
            let orders = tokio::select! {
                orders = self.link.persist(complain_once(), &ask) => orders,
                // When a drain begins, poll again at once, so that the server learns that the node has no slots.
                () = self.stop.drain.cancelled(), if !was_draining => continue,
            };
            let (orders, (asked, holding)) = match orders {
                Ok(orders) => (orders, asked.into_inner()),
                Err(refusal) => return refusal,
            };
            self.leases.renew(asked, &holding, &orders.cancel, &orders.revoke);
            self.models.share_among(orders.runners);
            consumers.read(&orders.topics);
            if let Err(refusal) = self.accept(orders.jobs, asked, &BTreeMap::new(), jobs).await {
                return refusal;
            }
        }
    }

    /// Claims the attempts that Kafka records offer, until the server refuses the node. A record's offset is stored as
    /// soon as its claim is won or lost, so the offset never waits for an attempt to end.
    pub async fn claim(&self, consumers: &Consumers, jobs: &mpsc::Sender<(Job, Lease)>) -> Status {
        loop {
            let batch = consumers.next().await;
            let node = self.describe();
            if node.slots > 0 && !batch.attempts.is_empty() {
                let request = v1::ClaimRequest { node: Some(node), attempts: batch.attempts.keys().cloned().collect() };
                let asked = Instant::now();
                // An attempt that is not claimed goes to whichever node polls, so one try is enough.
                let claimed = self.link.persist(|_| false, async |wire| wire.work().claim(request.clone()).await);
                if let Ok(Ok(orders)) = timeout(STUCK, claimed).await
                    && let Err(refusal) = self.accept(orders.jobs, asked, &batch.attempts, jobs).await
                {
                    return refusal;
                }
            }
            consumers.store_offsets(batch);
        }
    }

    /// Takes a lease on each given job and queues it to run. `traces` has the trace context of each attempt's record.
    async fn accept(
        &self,
        given: Vec<v1::Job>,
        asked: Instant,
        traces: &BTreeMap<String, Option<String>>,
        jobs: &mpsc::Sender<(Job, Lease)>,
    ) -> Result<(), Status> {
        for job in given {
            let mut job = Job::try_from(job)?;
            job.traceparent = traces.get(job.attempt.as_str()).cloned().flatten().unwrap_or(job.traceparent);
            let lease = self.leases.take(&job.attempt, asked);
            let _ = jobs.send((job, lease)).await;
        }
        Ok(())
    }
}
