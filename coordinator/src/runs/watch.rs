//! A run's events, made from its journal, so that any coordinator can go on from any cursor.

use crate::auth::{Auth, Caller};
use crate::error::Result;
use crate::results::Results;
use crate::scheduler::Scheduler;
use futures::{Stream, TryStreamExt, stream};
use reprise_domain::results::{Run, RunEvent, RunState, Status, TestResult};
use reprise_domain::scheduling::JournalChange;
use reprise_language::ids::{AttemptId, RunId, TestId};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

const PAGE: u32 = 1000;
/// A cursor is a journal entry's id followed by this many low bits, which hold the event's index within the entry.
const PLACE_BITS: u32 = 12;
/// How long a watch on a server waits after a change, so that it reads the changes of that period together.
const GATHER: Duration = Duration::from_millis(100);
/// How often an idle watch checks that its caller's token is still valid.
const RECHECK: Duration = Duration::from_secs(2);
/// After this many checks of its token, an idle watch on a server reads the journal without being woken. The number is
/// high because thousands of runs may be queued, each with its watch.
const QUIET_RECHECKS: usize = 15;

pub struct Watches {
    pub scheduler: Arc<Scheduler>,
    pub results: Arc<Results>,
    pub auth: Arc<Auth>,
}

struct Watch {
    watches: Arc<Watches>,
    caller: Caller,
    run: RunId,
    cursor: i64,
    /// The id of the first journal entry that has not been read.
    from: i64,
    skips_steps: bool,
    news: watch::Receiver<()>,
    had_ended: bool,
    is_over: bool,
}

type EventPage = Vec<(i64, RunEvent)>;

impl Watches {
    pub async fn watch(
        self: Arc<Self>,
        caller: Caller,
        run: RunId,
        cursor: i64,
        skips_steps: bool,
    ) -> Result<impl Stream<Item = Result<(i64, RunEvent)>> + use<>> {
        let news = self.scheduler.followers.follow(&run);
        let had_ended = self.results.head(&run).await?.state != RunState::Running;
        let from = cursor >> PLACE_BITS;
        let watch = Watch { watches: self, caller, run, cursor, from, skips_steps, news, had_ended, is_over: false };
        let pages = stream::try_unfold(watch, async |mut watch| match watch.is_over {
            true => Ok(None),
            false => watch.next_page().await.map(|events| Some((stream::iter(events.into_iter().map(Ok)), watch))),
        });
        Ok(pages.try_flatten())
    }
}

impl Watch {
    async fn next_page(&mut self) -> Result<EventPage> {
        loop {
            self.watches.auth.reconfirm(&self.caller).await?;
            self.news.mark_unchanged();
            let changes = self.watches.scheduler.changes(&self.run, self.from, PAGE).await?;
            if let Some((last, _)) = changes.last() {
                self.from = last + 1;
                let mut events = self.events(changes).await?;
                events.retain(|(cursor, _)| *cursor > self.cursor);
                return Ok(events);
            }
            if self.had_ended {
                return self.summary().await;
            }
            self.wait_for_news().await?;
        }
    }

    async fn wait_for_news(&mut self) -> Result<()> {
        let (rechecks, gather) =
            if self.watches.scheduler.host().is_server() { (QUIET_RECHECKS, Some(GATHER)) } else { (1, None) };
        for _ in 0..rechecks {
            if timeout(RECHECK, self.news.changed()).await.is_ok() {
                if let Some(gather) = gather {
                    sleep(gather).await;
                }
                break;
            }
            self.watches.auth.reconfirm(&self.caller).await?;
        }
        Ok(())
    }

    async fn events(&mut self, mut changes: Vec<(i64, JournalChange)>) -> Result<EventPage> {
        changes.retain(|(_, change)| !(self.skips_steps && matches!(change, JournalChange::Stepped { .. })));
        let mut attempts = BTreeSet::<&AttemptId>::new();
        let mut tests = Vec::<&TestId>::new();
        for (_, change) in &changes {
            if let JournalChange::Stepped { attempt, .. } | JournalChange::Ended { attempt, .. } = change {
                attempts.insert(attempt);
            }
            if let JournalChange::Ended { test, .. } | JournalChange::Settled { test, .. } = change {
                tests.push(test);
            }
        }
        let results = &self.watches.results;
        let attempts = results.attempts(&Vec::from_iter(attempts)).await?;
        let tests = results.tests(&self.run, &tests).await?;
        let result = |test, status, reason, attempts| {
            RunEvent::TestFinished(Box::new(TestResult {
                status,
                reason,
                attempts,
                ..tests.get(&test).cloned().unwrap_or_default()
            }))
        };
        let mut all = Vec::new();
        for (id, change) in changes {
            let events = match change {
                JournalChange::Opened(_) => {
                    vec![started(results.head(&self.run).await?, results.all_tests(&self.run).await?)]
                }
                JournalChange::Warning(text) => vec![RunEvent::Warning(text)],
                JournalChange::Started { booking, hypothesis } => {
                    vec![RunEvent::AttemptStarted(booking.test, hypothesis)]
                }
                JournalChange::Stepped { attempt, first, last, .. } => {
                    let steps = attempts
                        .get(&attempt)
                        .into_iter()
                        .flat_map(|stored| stored.attempt.steps.iter().map(move |step| (stored, step)));
                    let steps = steps.filter(|(_, step)| (first..=last).contains(&step.number));
                    steps
                        .map(|(stored, step)| RunEvent::StepFinished(stored.test.clone(), Box::new(step.clone())))
                        .collect()
                }
                JournalChange::Recorded { test, content } => vec![RunEvent::Recorded(test, content)],
                JournalChange::Lost { test, loss, .. } => vec![RunEvent::AttemptLost(test, loss.reason())],
                JournalChange::Ended { attempt, test, status, reason } => {
                    vec![result(
                        test,
                        status,
                        reason,
                        Vec::from_iter(attempts.get(&attempt).map(|stored| stored.attempt.clone())),
                    )]
                }
                JournalChange::Settled { test, status, reason } => vec![result(test, status, Some(reason), Vec::new())],
                JournalChange::Closed => {
                    self.is_over = true;
                    vec![RunEvent::Finished(Box::new(results.run(&self.run).await?))]
                }
                _ => Vec::new(),
            };
            all.extend((id << PLACE_BITS..).zip(events));
        }
        Ok(all)
    }

    /// Returns the events of a run whose journal has been cleared. Each test comes once, with all of its attempts.
    async fn summary(&mut self) -> Result<EventPage> {
        self.is_over = true;
        let run = self.watches.results.run(&self.run).await?;
        let mut events = Vec::new();
        if self.cursor == 0 {
            events.push(started(Run { tests: Vec::new(), ..run.clone() }, run.tests.clone()));
            events.extend(run.tests.iter().cloned().map(Box::new).map(RunEvent::TestFinished));
        }
        Ok((self.cursor + 1..).zip(events.into_iter().chain([RunEvent::Finished(Box::new(run))])).collect())
    }
}

/// Returns the `Started` event, which shows the run as it was when it began.
fn started(head: Run, tests: Vec<TestResult>) -> RunEvent {
    let pending =
        |TestResult { id, about, .. }| TestResult { id, about, status: Status::Pending, ..TestResult::default() };
    let tests = tests.into_iter().map(pending).collect();
    RunEvent::Started(Box::new(Run {
        state: RunState::Running,
        error: None,
        finished_at: None,
        review: None,
        tests,
        ..head
    }))
}
