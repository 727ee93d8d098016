//! The attempts that a node holds, and until when it may act on each.
//!
//! A lease is counted from when the request that won or renewed it was sent, so it always ends here before it does at
//! the server.

use reprise_language::ids::AttemptId;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

const FOR_EVER: Duration = Duration::from_secs(365 * 24 * 3600);

pub struct Leases {
    length: Duration,
    held: watch::Sender<BTreeMap<AttemptId, Lease>>,
}

#[derive(Clone)]
pub struct Lease {
    until: watch::Sender<Instant>,
    /// Cancelled when the attempt's run is cancelled.
    pub cancel: CancellationToken,
    revoked: CancellationToken,
}

impl Leases {
    /// Creates an empty set of leases that each last `milliseconds`. A length of 0 means that they never end.
    pub fn new(milliseconds: u32) -> Self {
        let length = if milliseconds == 0 { FOR_EVER } else { Duration::from_millis(milliseconds.into()) };
        Self { length, held: watch::Sender::default() }
    }

    pub fn take(&self, attempt: &AttemptId, asked: Instant) -> Lease {
        let until = watch::Sender::new(asked + self.length);
        let lease = Lease { until, cancel: CancellationToken::new(), revoked: CancellationToken::new() };
        self.held.send_modify(|held| drop(held.insert(attempt.clone(), lease.clone())));
        lease
    }

    /// Applies the answer to a poll that was sent at `asked`: renews the leases in `holding`, and cancels or revokes
    /// the attempts that the server named.
    pub fn renew(&self, asked: Instant, holding: &[String], cancel: &[String], revoke: &[String]) {
        let held = self.held.borrow();
        let leases = |ids: &[String]| ids.iter().filter_map(|id| held.get(&id.into())).collect::<Vec<_>>();
        leases(revoke).iter().for_each(|lease| lease.revoked.cancel());
        leases(cancel).iter().for_each(|lease| lease.cancel.cancel());
        for lease in leases(holding) {
            // A task that is sleeping until the old expiry need not be woken, since it reads the new one on waking.
            lease.until.send_modify(|until| *until = (*until).max(asked + self.length));
        }
    }

    /// Returns up an attempt's lease. It is called once the server has stored the attempt's end.
    pub fn release(&self, attempt: &AttemptId) {
        self.held.send_modify(|held| drop(held.remove(attempt)));
    }

    /// Returns the ids of all the attempts that are held, and the ids of those among them that are cancelled or
    /// revoked.
    pub fn listed(&self) -> (Vec<String>, Vec<String>) {
        let held = self.held.borrow();
        let stopping = held.iter().filter(|(_, lease)| lease.cancel.is_cancelled() || lease.revoked.is_cancelled());
        (held.keys().map(AttemptId::to_string).collect(), stopping.map(|(id, _)| id.to_string()).collect())
    }

    pub async fn until_none(&self) {
        let _ = self.held.subscribe().wait_for(BTreeMap::is_empty).await;
    }
}

impl Lease {
    pub fn has_lapsed(&self) -> bool {
        self.revoked.is_cancelled() || Instant::now() >= *self.until.borrow()
    }

    /// Waits until the lease has run out or is revoked. The future reads the clock each time that it is polled, because
    /// after the process has been frozen, other work may resume before a timer fires.
    pub async fn lapse(&self) {
        let expiry = async {
            while !self.has_lapsed() {
                let until = *self.until.borrow();
                sleep_until(until).await;
            }
        };
        let mut alarm = pin!(self.revoked.run_until_cancelled(expiry));
        poll_fn(|context| if self.has_lapsed() { Poll::Ready(()) } else { alarm.as_mut().poll(context).map(drop) })
            .await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::time::sleep;

    #[tokio::test(start_paused = true)]
    async fn a_lease_runs_from_when_its_renewal_was_asked_for() {
        let leases = Leases::new(10_000);
        let start = Instant::now();
        let ids = ["r.1".to_owned()];
        let renewed = leases.take(&"r.1".into(), start);
        let other = leases.take(&"r.2".into(), start);
        let late_answer = async {
            sleep(Duration::from_secs(9)).await;
            leases.renew(start + Duration::from_secs(4), &ids, &[], &[]);
        };
        let seconds = async |lease: Lease| (lease.lapse().await, start.elapsed().as_secs()).1;
        assert_eq!(tokio::join!(late_answer, seconds(renewed), seconds(other)), ((), 14, 10));
    }

    #[tokio::test(start_paused = true)]
    async fn a_revoked_lease_ends_at_once_and_for_good() {
        let leases = Leases::new(10_000);
        let start = Instant::now();
        let ids = ["r.1".to_owned()];
        let lease = leases.take(&"r.1".into(), start);
        tokio::join!(lease.lapse(), async { leases.renew(start, &ids, &[], &ids) });
        leases.renew(start, &ids, &[], &[]);
        assert!(start.elapsed().is_zero() && lease.has_lapsed());
    }
}
