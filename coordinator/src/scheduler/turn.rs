//! One transaction on the journal, with the board as it then stands.

use super::assign::{MOMENT_MS, Waiter};
use super::reviews::Reviewer;
use crate::store::Transaction;
use crate::store::journal::{self, Clock};
use crate::store::nodes::{self, Nodes};
use crate::store::write::Rows;
use crate::{Coordinator, Result};
use reprise_domain::scheduling::{JournalChange, JournalEntry, RunPlan, ScheduleState};
use reprise_language::ids::{NodeId, RunId};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// How often a server that has nothing to write still says that it is there.
const TICK_MS: i64 = 1000;
/// A longer silence of all coordinators is an outage.
const OUTAGE_MS: i64 = 2500;

/// What a process keeps from one turn to the next. All of it can be lost.
#[derive(Default)]
pub struct Memory {
    pub(super) board: ScheduleState,
    /// The last entry on the board; `None` before the journal has been read.
    head: Option<i64>,
    pub(super) waiters: BTreeMap<NodeId, Waiter>,
    /// As they were at the last sweep, and those heard from since.
    pub(super) nodes: Nodes,
    pub(super) swept_at: i64,
    pub(super) reviewers: BTreeMap<RunId, Reviewer>,
}

pub struct Turn {
    pub transaction: Transaction,
    pub(super) coordinator: Coordinator,
    pub(super) memory: Memory,
    pub(super) clock: Clock,
    pub(super) rows: Rows,
    /// The nodes whose rows are to be written.
    pub(super) heard: Nodes,
    entries: Vec<JournalEntry>,
    /// The runs that have news for their watchers.
    touched: BTreeSet<RunId>,
    once_stored: Vec<Box<dyn FnOnce() + Send + Sync>>,
}

impl Turn {
    pub(super) async fn begin(coordinator: Coordinator, memory: Memory) -> Result<Self> {
        let (transaction, mut clock) = coordinator.store.lock().await?;
        if clock.now - clock.ticked_at > OUTAGE_MS {
            clock.up_since = clock.now;
        }
        let (rows, heard, entries, touched, once_stored) = Default::default();
        let mut turn = Self { transaction, coordinator, memory, clock, rows, heard, entries, touched, once_stored };
        turn.catch_up().await?;
        Ok(turn)
    }

    async fn catch_up(&mut self) -> Result<()> {
        let news = match self.memory.head {
            Some(head) if head == self.clock.head => return Ok(()),
            // Entries are missing if this process has slept for a day, or the database has been restored.
            Some(head) => Some(journal::after(&mut self.transaction, head).await?)
                .filter(|news| head + news.len() as i64 == self.clock.head),
            None => None,
        };
        let entries = match news {
            Some(news) => news,
            None => {
                let (runs, entries) = journal::open_runs(&mut self.transaction).await?;
                self.memory.board = ScheduleState::default();
                // A run that was open before there was a journal has no entries, and can only be abandoned.
                let bare = |(run, owner): (String, String)| {
                    let plan = RunPlan { owner: Some(owner), ..RunPlan::default() };
                    JournalEntry { run: run.into(), at: 0, change: JournalChange::Opened(Box::new(plan)) }
                };
                runs.into_iter().map(bare).chain(entries).collect()
            }
        };
        for entry in entries {
            self.memory.board.apply(&entry);
            self.touched.insert(entry.run);
        }
        Ok(())
    }

    pub fn board(&self) -> &ScheduleState {
        &self.memory.board
    }

    pub fn now(&self) -> i64 {
        self.clock.now
    }

    pub fn record(&mut self, run: &RunId, change: JournalChange) {
        match &change {
            JournalChange::Settled { test, status, reason } => {
                self.rows.result(run, test, *status, Some(reason.clone()))
            }
            JournalChange::Ended { test, status, reason, .. } => self.rows.result(run, test, *status, reason.clone()),
            _ => {}
        }
        let entry = JournalEntry { run: run.clone(), at: self.clock.now, change };
        self.memory.board.apply(&entry);
        self.touched.insert(run.clone());
        self.entries.push(entry);
    }

    pub(super) fn once_stored(&mut self, effect: impl FnOnce() + Send + Sync + 'static) {
        self.once_stored.push(Box::new(effect));
    }

    /// Drops the reruns that have waited too long, and gives a result to each test that can no longer start.
    pub(super) fn settle(&mut self) {
        let overdue = self.board().runs().iter().filter(|(_, run)| run.is_overdue(self.now()));
        for run in overdue.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.record(
                &run,
                JournalChange::Warning("the review's deadline has passed, so its waiting reruns are dropped".into()),
            );
            self.record(&run, JournalChange::Released);
        }
        for run in self.touched.clone() {
            while let Some(changes) =
                self.board().runs().get(&run).map(|run| run.dead_ends()).filter(|all| !all.is_empty())
            {
                changes.into_iter().for_each(|change| self.record(&run, change));
            }
        }
    }

    pub(super) async fn commit(mut self) -> Result<Memory> {
        let Self { coordinator, transaction, clock, entries, rows, heard, .. } = &mut self;
        std::mem::take(rows).write(transaction).await?;
        nodes::write(transaction, heard).await?;
        let is_due = !entries.is_empty() || (coordinator.is_server() && clock.now - clock.ticked_at >= TICK_MS);
        let head = if is_due { journal::append(transaction, *clock, entries).await? } else { clock.head };
        self.transaction.commit().await?;
        self.memory.head = Some(head);
        self.once_stored.into_iter().for_each(|effect| effect());
        self.coordinator.followers.wake(&self.touched);
        if !self.entries.is_empty() {
            self.coordinator.written.send_replace(());
        }
        Ok(self.memory)
    }
}

impl Memory {
    /// How long the next turn may wait if nothing is asked. Other processes write without always saying so.
    pub(super) fn rest(&self) -> Duration {
        Duration::from_millis(match (self.board.offers().next(), self.board.runs().len() + self.waiters.len()) {
            (Some(_), _) => MOMENT_MS.unsigned_abs() / 4,
            (None, 1..) => 200,
            (None, 0) => TICK_MS.unsigned_abs() / 2,
        })
    }
}
