//! Assigns attempts to the nodes that are waiting with a free slot.
//!
//! A node that reads a partition of the pool's Kafka topic is offered its attempt in a record on that partition. So
//! Kafka never holds more records than there are free slots, and its order cannot override the scheduler's. Any other
//! node gets its attempt in the answer to its poll.

use super::{KnownNode, ScheduleTransaction};
use crate::error::Result;
use crate::jobs::Grant;
use reprise_domain::results::{Attempt, Way};
use reprise_domain::scheduling::{Booking, JournalChange, Pool, Requester};
use reprise_language::ids::{AttemptId, NodeId};
use std::collections::{BTreeMap, BTreeSet};
use tokio::sync::oneshot;

/// An offer that is still unclaimed after this long goes to any node that is idle.
pub const MOMENT_MS: i64 = 100;
/// An offer that is still unclaimed after this long is withdrawn, which frees its test and its locks.
const OFFER_MS: i64 = 3000;
const LONGEST_POLL_MS: i64 = 2000;
/// No more jobs are added to an answer once the files of its jobs total this many bytes.
const ANSWER_BYTES: usize = 16 << 20;

pub struct NodePoll {
    pub node: KnownNode,
    pub holding: BTreeSet<AttemptId>,
    pub stopping: BTreeSet<AttemptId>,
    pub partitions: BTreeMap<String, Vec<i32>>,
}

#[derive(Default)]
pub struct PollAnswer {
    pub grants: Vec<Grant>,
    pub cancel: Vec<AttemptId>,
    pub revoke: Vec<AttemptId>,
    pub topics: Vec<String>,
    pub runners: u32,
}

/// A node's poll that is being held open until there is work or an order for it.
pub struct Waiter {
    poll: NodePoll,
    requester: Requester,
    until: i64,
    grants: Vec<Grant>,
    reply: oneshot::Sender<PollAnswer>,
}

impl ScheduleTransaction {
    pub fn wait(&mut self, poll: NodePoll, reply: oneshot::Sender<PollAnswer>) -> Result<()> {
        self.hear(&poll.node);
        self.requeue_undelivered(&poll.node, &poll.holding)?;
        let lease = Some(poll.node.about.lease_ms).filter(|lease| *lease > 0);
        let until = self.now() + lease.map_or(LONGEST_POLL_MS, |lease| (lease / 6).min(LONGEST_POLL_MS));
        let waiter = Waiter { requester: self.requester(&poll.node), until, grants: Vec::new(), reply, poll };
        self.cache.waiters.insert(waiter.requester.node.clone(), waiter);
        Ok(())
    }

    /// Starts those of the offered attempts that the node can take. A Kafka record that is a duplicate, late or made up
    /// matches no offer, and so starts nothing.
    pub fn claim(&mut self, node: &KnownNode, attempts: &[AttemptId]) -> Vec<Grant> {
        self.hear(node);
        let requester = self.requester(node);
        let mut grants = Vec::new();
        for attempt in attempts {
            let booking = self.offer_for(&requester, node.about.slots, attempt).filter(|_| !is_heavy(&grants));
            if booking.is_none() {
                self.scheduler.metrics.lost_claims.inc();
            }
            grants.extend(booking.and_then(|booking| self.start(booking, node, Way::Kafka)));
        }
        grants
    }

    pub(super) fn assign(&mut self) {
        for attempt in self.offers_older_than(OFFER_MS) {
            self.record(&attempt.run(), JournalChange::Withdrawn(attempt));
        }
        let mut waiters: Vec<Waiter> = std::mem::take(&mut self.cache.waiters).into_values().collect();
        waiters.retain(|waiter| !waiter.reply.is_closed());
        // Handing out one attempt per node at a time, least busy node first, spreads a small run over the fleet.
        waiters.sort_by_cached_key(|waiter| self.schedule().load(&waiter.requester.node));
        let mut overdue = self.offers_older_than(MOMENT_MS);
        let mut hungry = Vec::from_iter(&mut waiters);
        while !hungry.is_empty() {
            hungry.retain_mut(|waiter| self.feed(waiter, &mut overdue));
        }
        waiters.into_iter().for_each(|waiter| self.answer_or_keep(waiter));
    }

    /// Grants or offers one attempt to a waiting node. Returns whether there was one for it.
    fn feed(&mut self, waiter: &mut Waiter, overdue: &mut Vec<AttemptId>) -> bool {
        let Waiter { requester, poll, grants, until, .. } = waiter;
        let slots = poll.node.about.slots;
        // A poll that is long overdue gets nothing: this process was suspended, and the node may be gone by now.
        if is_heavy(grants) || self.now() > *until + LONGEST_POLL_MS {
            return false;
        }
        let late = overdue
            .iter()
            .enumerate()
            .find_map(|(index, attempt)| Some((index, self.offer_for(requester, slots, attempt)?)));
        if let Some((index, booking)) = late {
            overdue.remove(index);
            grants.extend(self.start(booking, &poll.node, Way::Overdue));
            return true;
        }
        let is_free = self.schedule().load(&requester.node) < slots as usize;
        let Some(booking) = is_free.then(|| self.schedule().next(requester)).flatten() else { return false };
        let run = booking.attempt.run();
        let attempt = booking.attempt.clone();
        let plan = &self.schedule().runs()[&run].plan;
        let address = self.topic(&plan.pool).and_then(|topic| {
            let partition = *fastrand::choice(poll.partitions.get(&topic)?)?;
            Some((topic, partition))
        });
        match address.zip(self.scheduler.host.kafka().cloned()) {
            Some(((topic, partition), kafka)) => {
                let traceparent = plan.traceparent.clone();
                self.record(&run, JournalChange::Offered(booking));
                self.once_stored(move || kafka.publish(topic, partition, attempt, &traceparent));
            }
            None => grants.extend(self.start(booking, &poll.node, Way::Direct)),
        }
        true
    }

    fn offer_for(&self, requester: &Requester, slots: u32, attempt: &AttemptId) -> Option<Booking> {
        let (run, offer) =
            self.schedule().attempt(attempt).filter(|(run, active)| !active.has_started && !run.is_stopped)?;
        let others = self.schedule().load(&requester.node) - usize::from(offer.node == requester.node);
        let test = run.plan.tests[offer.test].id.clone();
        (others < slots as usize && requester.can_do(&run.plan)).then(|| Booking {
            attempt: attempt.clone(),
            test,
            node: requester.node.clone(),
        })
    }

    fn offers_older_than(&self, age: i64) -> Vec<AttemptId> {
        self.schedule()
            .offers()
            .take_while(|(at, _)| self.now() - at >= age)
            .map(|(_, attempt)| attempt.clone())
            .collect()
    }

    fn start(&mut self, booking: Booking, node: &KnownNode, way: Way) -> Option<Grant> {
        let id = booking.attempt.clone();
        let test = booking.test.clone();
        let run = self.schedule().runs().get(&id.run())?;
        let hypothesis = run.rerun(run.plan.index(&test)?).map(|rerun| rerun.hypothesis.clone());
        self.record(&id.run(), JournalChange::Started { booking, hypothesis: hypothesis.clone() });
        let (run, active) = self.schedule().attempt(&id)?;
        let started_at = self.now();
        let grant = Grant::new(id.clone(), run, active.test);
        let alone = active.alone;
        let ready_at = active.ready_at;
        let attempt = Attempt {
            id,
            hypothesis,
            alone,
            runner: node.about.name.clone(),
            way,
            ready_at,
            started_at,
            ..Attempt::default()
        };
        self.rows.start(&test, &node.id, attempt);
        let scheduler = self.scheduler.clone();
        self.once_stored(move || scheduler.metrics.claimed(way, started_at - ready_at));
        Some(grant)
    }

    fn answer_or_keep(&mut self, waiter: Waiter) {
        let mut orders = PollAnswer::default();
        let Waiter { poll, requester, .. } = &waiter;
        for attempt in poll.holding.difference(&poll.stopping) {
            match self.schedule().attempt(attempt).filter(|(_, active)| active.node == requester.node) {
                Some((run, _)) if run.is_stopped => orders.cancel.push(attempt.clone()),
                Some(_) => {}
                None => orders.revoke.push(attempt.clone()),
            }
        }
        // A revocation alone does not end the poll early. Most revoked attempts have just ended, and a lost attempt's
        // lease has run out anyway.
        if waiter.grants.is_empty() && orders.cancel.is_empty() && self.now() < waiter.until {
            self.cache.waiters.insert(requester.node.clone(), waiter);
            return;
        }
        let plain = requester.abilities.browsers.iter().map(|&browser| Pool { browser, ..Pool::default() });
        let wanted =
            self.schedule().runs().values().filter(|run| requester.can_do(&run.plan)).map(|run| run.plan.pool.clone());
        orders.topics =
            plain.chain(wanted).collect::<BTreeSet<_>>().iter().filter_map(|pool| self.topic(pool)).collect();
        orders.grants = waiter.grants;
        orders.runners = self.cache.nodes.len() as u32;
        self.once_stored(move || drop(waiter.reply.send(orders)));
    }

    fn topic(&self, pool: &Pool) -> Option<String> {
        self.scheduler.host.kafka()?.topic(pool)
    }

    pub(super) fn forget_poll(&mut self, node: &NodeId) {
        self.cache.waiters.remove(node);
    }

    fn requester(&self, node: &KnownNode) -> Requester {
        let abilities = node.about.abilities.clone();
        let scope = node.about.scope.clone();
        Requester { node: node.id.clone(), abilities, scope, owner: self.scheduler.host.owner_id() }
    }
}

fn is_heavy(grants: &[Grant]) -> bool {
    grants.iter().map(|grant| grant.bytes).sum::<usize>() >= ANSWER_BYTES
}
