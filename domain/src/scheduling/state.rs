//! All the open runs, and what they share: environments, locks and nodes.

use super::{Abilities, Active, Booking, JournalChange, JournalEntry, OpenRun, RunPlan};
use crate::access::ProjectScope;
use reprise_language::ids::{AttemptId, NodeId, RunId};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScheduleState {
    runs: BTreeMap<RunId, OpenRun>,
    /// The load on each environment, keyed by project and then by base URL.
    places: BTreeMap<String, BTreeMap<String, EnvironmentLoad>>,
    /// The attempts that are offered to each node or running on it.
    nodes: BTreeMap<NodeId, BTreeSet<AttemptId>>,
    /// The offers that no node has claimed yet, each with its time, oldest first.
    offers: BTreeSet<(i64, AttemptId)>,
    /// The runs that have a ready test, ordered by their number of active attempts and then of attempts so far.
    queue: BTreeSet<(usize, u32, RunId)>,
    /// The runs that are waiting to have their environment to themselves, the longest waiting first.
    turns: BTreeSet<(i64, RunId)>,
}

/// The attempts that are active in one environment, and the locks that they hold.
#[derive(Clone, Debug, Default, PartialEq)]
struct EnvironmentLoad {
    active: usize,
    has_alone: bool,
    locks: BTreeSet<String>,
}

static VACANT: EnvironmentLoad = EnvironmentLoad { active: 0, has_alone: false, locks: BTreeSet::new() };

/// A node that asks for work.
#[derive(Clone, Debug, Default)]
pub struct Requester {
    pub node: NodeId,
    pub abilities: Abilities,
    pub scope: ProjectScope,
    /// For an embedded node, the process that it runs inside.
    pub owner: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Demand {
    /// The number of attempts that could start now if there were free slots.
    pub ready: usize,
    pub running: usize,
}

impl Requester {
    pub fn can_do(&self, plan: &RunPlan) -> bool {
        self.owner == plan.owner && self.abilities.cover(&plan.pool) && self.scope.has(&plan.project)
    }
}

impl ScheduleState {
    pub fn runs(&self) -> &BTreeMap<RunId, OpenRun> {
        &self.runs
    }

    pub fn attempt(&self, id: &AttemptId) -> Option<(&OpenRun, &Active)> {
        let run = self.runs.get(&id.run())?;
        Some((run, run.active.get(id)?))
    }

    /// Returns the nodes that hold any attempt, each with its offered and running attempts.
    pub fn nodes(&self) -> &BTreeMap<NodeId, BTreeSet<AttemptId>> {
        &self.nodes
    }

    pub fn load(&self, node: &NodeId) -> usize {
        self.nodes.get(node).map_or(0, BTreeSet::len)
    }

    /// Returns the unclaimed offers, each with the time at which it was made, oldest first.
    pub fn offers(&self) -> impl Iterator<Item = &(i64, AttemptId)> {
        self.offers.iter()
    }

    /// Returns the attempt that this node should get next. The run with the fewest attempts under way goes first, and
    /// among those the one that has had the fewest, so that a small run does not wait behind a large one.
    pub fn next(&self, taker: &Requester) -> Option<Booking> {
        let (booked, id, test) = self.queue.iter().find_map(|(_, booked, id)| {
            let run = self.runs.get(id).filter(|run| taker.can_do(&run.plan))?;
            let place = self.open_place(id, run)?;
            Some((booked, id, run.ready.best(&place.locks).filter(|&test| !run.is_alone(test) || place.active == 0)?))
        })?;
        let test = self.runs[id].plan.tests[test].id.clone();
        Some(Booking { attempt: AttemptId::new(id, booked + 1), test, node: taker.node.clone() })
    }

    pub fn demand(&self) -> impl Iterator<Item = (&RunPlan, Demand)> {
        self.runs.iter().map(move |(id, run)| {
            let running = run.active.values().filter(|active| active.has_started).count();
            let queued = self.open_place(id, run).map_or(0, |place| run.ready.width(&place.locks));
            (&run.plan, Demand { ready: queued + run.active.len() - running, running })
        })
    }

    /// Returns the load on the run's environment, or `None` if the run may start nothing there now.
    fn open_place(&self, id: &RunId, run: &OpenRun) -> Option<&EnvironmentLoad> {
        let RunPlan { project, base_url, .. } = &run.plan;
        let is_here = |plan: &RunPlan| plan.project == *project && plan.base_url == *base_url;
        let turn = self.turns.iter().find(|(_, other)| is_here(&self.runs[other].plan));
        let place = self.places.get(project).and_then(|places| places.get(base_url)).unwrap_or(&VACANT);
        (run.takes_work() && !place.has_alone && turn.is_none_or(|(_, first)| first == id)).then_some(place)
    }

    pub fn apply(&mut self, entry: &JournalEntry) {
        let places = |board: &Self| {
            let id = &entry.run;
            let run = board.runs.get(&entry.run);
            let in_queue =
                run.filter(|run| !run.ready.is_empty()).map(|run| (run.active.len(), run.booked, id.clone()));
            (in_queue, run.and_then(|run| Some((run.turn?, id.clone()))))
        };
        let (in_queue, turn) = places(self);
        in_queue.iter().for_each(|old| _ = self.queue.remove(old));
        turn.iter().for_each(|old| _ = self.turns.remove(old));
        self.change(entry);
        let (in_queue, turn) = places(self);
        self.queue.extend(in_queue);
        self.turns.extend(turn);
    }

    fn change(&mut self, JournalEntry { run: id, at, change }: &JournalEntry) {
        let ended = match change {
            JournalChange::Opened(plan) => {
                return drop(self.runs.insert(id.clone(), OpenRun::new((**plan).clone(), *at)));
            }
            JournalChange::Closed => return drop(self.runs.remove(id)),
            JournalChange::Withdrawn(attempt)
            | JournalChange::Ended { attempt, .. }
            | JournalChange::Lost { attempt, .. } => self.release(attempt),
            JournalChange::Started { booking, .. } => {
                self.track(&booking.attempt, false);
                None
            }
            JournalChange::Abandoned { .. } => {
                let attempts: Vec<_> = self.runs.get(id).iter().flat_map(|run| run.active.keys().cloned()).collect();
                attempts.iter().for_each(|attempt| drop(self.release(attempt)));
                None
            }
            _ => None,
        };
        self.runs.get_mut(id).into_iter().for_each(|run| run.apply(change, ended.as_ref(), *at));
        if let JournalChange::Offered(booking) | JournalChange::Started { booking, .. } = change {
            self.track(&booking.attempt, true);
        }
    }

    fn release(&mut self, attempt: &AttemptId) -> Option<Active> {
        self.track(attempt, false);
        self.runs.get_mut(&attempt.run())?.active.remove(attempt)
    }

    /// Adds an active attempt to the tables that runs share, or removes it from them if `is_entering` is false.
    fn track(&mut self, attempt: &AttemptId, is_entering: bool) {
        let Some(run) = self.runs.get(&attempt.run()) else { return };
        let Some(active) = run.active.get(attempt) else { return };
        let plan = &run.plan;
        let offer = (active.since, attempt.clone());
        let places = self.places.entry(plan.project.clone()).or_default();
        let place = places.entry(plan.base_url.clone()).or_default();
        let held = self.nodes.entry(active.node.clone()).or_default();
        let locks = &plan.tests[active.test].locks;
        place.has_alone = is_entering && active.alone;
        if is_entering {
            place.active += 1;
            place.locks.extend(locks.iter().cloned());
            held.insert(attempt.clone());
            self.offers.extend((!active.has_started).then_some(offer));
            return;
        }
        place.active -= 1;
        place.locks.retain(|lock| !locks.contains(lock));
        held.remove(attempt);
        self.offers.remove(&offer);
        if place.active == 0 {
            places.remove(&plan.base_url);
        }
        if places.is_empty() {
            self.places.remove(&plan.project);
        }
        if held.is_empty() {
            self.nodes.remove(&active.node);
        }
    }
}
