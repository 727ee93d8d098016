//! One transaction on the journal, with the schedule as it then stands.

use super::assign::{MOMENT_MS, Waiter};
use super::nodes::{self, Nodes};
use super::reviews::RunningReview;
use super::rows::PendingRows;
use super::{Scheduler, journal};
use crate::db::{Clock, Transaction};
use crate::error::Result;
use reprise_domain::scheduling::{JournalChange, JournalEntry, ScheduleState};
use reprise_language::ids::{NodeId, RunId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

const LONGEST_PACE_MS: u64 = 15;

/// How often a server that has nothing to write still updates the table `clock`, to show that it is up.
const TICK_MS: i64 = 1000;
/// If no coordinator has updated the clock for longer than this, the gap counts as an outage.
const OUTAGE_MS: i64 = 2500;

/// What a process keeps in memory from one transaction to the next. All of it can safely be lost.
#[derive(Default)]
pub struct ScheduleCache {
    pub(super) schedule: ScheduleState,
    /// The id of the last journal entry that was applied to the schedule, or `None` before the journal has been read.
    head: Option<i64>,
    pub(super) waiters: BTreeMap<NodeId, Waiter>,
    /// The nodes that were in the database at the last sweep, and those that have been heard from since.
    pub(super) nodes: Nodes,
    pub(super) swept_at: i64,
    pub(super) reviews: BTreeMap<RunId, RunningReview>,
}

pub struct ScheduleTransaction {
    pub(super) sql: Transaction,
    pub(super) scheduler: Arc<Scheduler>,
    pub(super) cache: ScheduleCache,
    pub(super) clock: Clock,
    pub(super) rows: PendingRows,
    /// The nodes that were heard from in this transaction, and whose rows are therefore to be written.
    pub(super) heard: Nodes,
    entries: Vec<JournalEntry>,
    /// The runs that have news for their watchers.
    touched: BTreeSet<RunId>,
    once_stored: Vec<Box<dyn FnOnce() + Send + Sync>>,
}

impl ScheduleTransaction {
    pub(super) async fn begin(scheduler: Arc<Scheduler>, cache: ScheduleCache) -> Result<Self> {
        let (sql, mut clock) = scheduler.db.lock_with_clock().await?;
        if clock.now - clock.ticked_at > OUTAGE_MS {
            clock.up_since = clock.now;
        }
        let (rows, heard, entries, touched, once_stored) = Default::default();
        let mut transaction = Self { sql, scheduler, cache, clock, rows, heard, entries, touched, once_stored };
        transaction.catch_up().await?;
        Ok(transaction)
    }

    async fn catch_up(&mut self) -> Result<()> {
        let news = match self.cache.head {
            Some(head) if head == self.clock.head => return Ok(()),
            // Entries are missing if this process was suspended for a day, or the database has been restored. The
            // schedule is then rebuilt from the start.
            Some(head) => Some(journal::after(&mut self.sql, head).await?)
                .filter(|news| head + news.len() as i64 == self.clock.head),
            None => None,
        };
        let entries = match news {
            Some(news) => news,
            None => {
                self.cache.schedule = ScheduleState::default();
                journal::of_open_runs(&mut self.sql).await?
            }
        };
        for entry in entries {
            self.cache.schedule.apply(&entry);
            self.touched.insert(entry.run);
        }
        Ok(())
    }

    pub fn schedule(&self) -> &ScheduleState {
        &self.cache.schedule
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
        self.cache.schedule.apply(&entry);
        self.touched.insert(run.clone());
        self.entries.push(entry);
    }

    /// Queues an effect that runs only after this transaction has committed.
    pub(super) fn once_stored(&mut self, effect: impl FnOnce() + Send + Sync + 'static) {
        self.once_stored.push(Box::new(effect));
    }

    /// Drops the reruns that have waited too long, and gives a result to each test that can no longer start.
    pub(super) fn settle(&mut self) {
        let overdue = self.schedule().runs().iter().filter(|(_, run)| run.is_overdue(self.now()));
        for run in overdue.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.record(
                &run,
                JournalChange::Warning("the review's deadline has passed, so its waiting reruns are dropped".into()),
            );
            self.record(&run, JournalChange::Released);
        }
        for run in self.touched.clone() {
            while let Some(changes) =
                self.schedule().runs().get(&run).map(|run| run.dead_ends()).filter(|all| !all.is_empty())
            {
                changes.into_iter().for_each(|change| self.record(&run, change));
            }
        }
    }

    pub(super) async fn commit(mut self) -> Result<ScheduleCache> {
        let Self { scheduler, sql, clock, entries, rows, heard, .. } = &mut self;
        std::mem::take(rows).write(sql, &scheduler.projects).await?;
        nodes::write(sql, heard).await?;
        let is_due = !entries.is_empty() || (scheduler.host.is_server() && clock.now - clock.ticked_at >= TICK_MS);
        let head = if is_due { journal::append(sql, *clock, entries).await? } else { clock.head };
        self.sql.commit().await?;
        self.cache.head = Some(head);
        self.once_stored.into_iter().for_each(|effect| effect());
        self.scheduler.followers.wake(&self.touched);
        if !self.entries.is_empty() {
            self.scheduler.written.send_replace(());
        }
        Ok(self.cache)
    }
}

impl ScheduleCache {
    /// Returns the time within which commands share one commit. Each attempt waits for it twice, so it is long only when
    /// there are enough attempts for the saving to count.
    pub(super) fn pace(&self) -> Duration {
        let attempts: usize = self.schedule.nodes().values().map(|attempts| attempts.len()).sum();
        Duration::from_millis((attempts as u64 / 2).min(LONGEST_PACE_MS))
    }

    /// Returns how long the next transaction may wait if no command comes. The wait is bounded because other processes
    /// do not always announce their writes.
    pub(super) fn rest(&self) -> Duration {
        Duration::from_millis(match (self.schedule.offers().next(), self.schedule.runs().len() + self.waiters.len()) {
            (Some(_), _) => MOMENT_MS.unsigned_abs() / 4,
            (None, 1..) => 200,
            (None, 0) => TICK_MS.unsigned_abs() / 2,
        })
    }
}
