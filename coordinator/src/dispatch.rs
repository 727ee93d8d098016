//! The one owner of the live runs: it starts attempts, takes their outcomes and ends runs.
//! Every change is stored before anyone is told of it.

use crate::evidence::Evidence;
use crate::feed::Feed;
use crate::live::LiveRun;
use crate::owner::Owner;
use crate::store::Store;
use crate::{Error, Result, now, random_name};
use reprise_domain::ids::{AttemptId, RunId, TestId};
use reprise_domain::job::{Job, Outcome};
use reprise_domain::result::{Attempt, Run, RunEvent, RunState, Status, StepResult};
use reprise_domain::schedule::{Progress, Schedule};
use reprise_domain::suite::{self, Submission};
use std::collections::BTreeSet;
use std::time::Duration;
use tokio::sync::{Mutex, watch};
use tokio_util::sync::CancellationToken;

/// Another process frees its locks without telling this one.
const LOCK_POLL: Duration = Duration::from_millis(100);

pub struct Dispatcher {
    pub store: Store,
    pub evidence: Evidence,
    owner: Owner,
    runs: Mutex<Vec<LiveRun>>,
    changed: watch::Sender<()>,
}

/// What the stream of one attempt needs from its run.
pub struct Channel {
    pub test: TestId,
    pub feed: Feed,
    pub cancel: CancellationToken,
}

impl Dispatcher {
    pub fn new(store: Store, evidence: Evidence, owner: Owner) -> Self {
        Self { store, evidence, owner, runs: Mutex::default(), changed: watch::Sender::default() }
    }

    pub async fn submit(&self, submission: Submission) -> Result<RunId> {
        let invalid = |refusal: suite::Refusal| Error::Invalid(refusal.to_string());
        let suite = suite::prepare(&submission.sources, &submission.options, &submission).map_err(invalid)?;
        let (recordings, warnings) = submission.read_recordings().map_err(invalid)?;
        let head = Run {
            id: format!("{}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"), random_name(4)).into(),
            project: suite.project.clone().unwrap_or_default(),
            environment: suite.environment.name.clone(),
            base_url: suite.environment.key(),
            browser: suite.environment.browser.name.as_str().to_owned(),
            started_at: now(),
            ..Run::default()
        };
        let durations = self.store.durations(&head.project).await?;
        let schedule = Schedule::new(&suite.tests, |test| durations.get(&test.id).copied());
        let run = LiveRun::new(head.clone(), suite, schedule, recordings, submission);
        let whole = Run {
            tests: (0..run.progress.len()).map(|index| run.result(index, Status::Pending, None)).collect(),
            ..head
        };
        self.store.add_run(&whole, &self.owner.id).await?;
        let id = whole.id.clone();
        run.feed.push(RunEvent::Started(whole));
        warnings.into_iter().for_each(|warning| run.feed.push(RunEvent::Warning(warning)));
        let mut runs = self.runs.lock().await;
        runs.push(run);
        self.advance(&mut runs).await;
        Ok(id)
    }

    /// Waits until an attempt may start, and starts it.
    pub async fn claim(&self) -> Result<Job> {
        let mut changed = self.changed.subscribe();
        loop {
            changed.mark_unchanged();
            let mut is_locked_out = false;
            for run in self.runs.lock().await.iter_mut() {
                let Some(first) = run.schedule.ready(&run.suite.tests, &run.progress, &BTreeSet::new()).next() else {
                    continue;
                };
                let held = match run.suite.tests[first].locks.is_empty() {
                    true => BTreeSet::new(),
                    false => self.store.held_locks(&run.head).await?,
                };
                let (next, started_at) = (run.schedule.ready(&run.suite.tests, &run.progress, &held).next(), now());
                if let Some(index) = next
                    && self
                        .store
                        .start_attempt(&run.head, &run.next_attempt(), &run.suite.tests[index], started_at)
                        .await?
                {
                    run.feed.push(RunEvent::AttemptStarted(run.suite.tests[index].id.clone()));
                    return Ok(run.start(index, started_at));
                }
                is_locked_out = true;
            }
            tokio::select! {
                _ = changed.changed() => {}
                () = tokio::time::sleep(LOCK_POLL), if is_locked_out => self.cancel_orphans().await?,
            }
        }
    }

    pub async fn channel(&self, attempt: &AttemptId) -> Result<Channel> {
        let runs = self.runs.lock().await;
        let of_run = |run: &LiveRun| {
            let (index, _) = run.running.get(attempt)?;
            Some(Channel {
                test: run.suite.tests[*index].id.clone(),
                feed: run.feed.clone(),
                cancel: run.cancel.clone(),
            })
        };
        runs.iter().find_map(of_run).ok_or_else(|| Error::NotFound(format!("attempt `{attempt}` is not running")))
    }

    /// Ends an attempt. If its steps could not be stored, `outcome` is that error and the run stops.
    pub async fn finish(&self, id: &AttemptId, steps: Vec<StepResult>, outcome: Result<Outcome>) {
        let mut runs = self.runs.lock().await;
        let Some((run, (index, started_at))) =
            runs.iter_mut().find_map(|run| run.running.remove(id).map(|found| (run, found)))
        else {
            return;
        };
        let Outcome { status, reason, no_browser, recording, carry } = outcome.unwrap_or_else(|error| {
            stop(run, error.to_string());
            Outcome::unverifiable("its result could not be stored")
        });
        if no_browser {
            stop(run, reason.clone().unwrap_or_default());
        }
        let mut result =
            run.result(index, status, if no_browser { Some("no browser could be started".to_owned()) } else { reason });
        result.attempts.push(Attempt {
            id: id.clone(),
            status,
            reason: result.reason.clone(),
            started_at,
            finished_at: Some(now()),
            steps,
        });
        if let Err(error) = self.store.finish_tests(&run.head, std::slice::from_ref(&result)).await {
            stop(run, error.to_string());
        }
        (run.progress[index], run.carries[index]) = (Progress::Done(status), carry);
        if let Some(recording) = recording {
            run.feed.push(RunEvent::Recorded(result.id.clone(), recording.write()));
        }
        run.feed.push(RunEvent::TestFinished(result));
        self.advance(&mut runs).await;
    }

    pub async fn cancel(&self, id: &RunId) {
        let mut runs = self.runs.lock().await;
        runs.iter().filter(|run| run.head.id == *id).for_each(|run| run.cancel.cancel());
        self.advance(&mut runs).await;
    }

    pub async fn feed(&self, id: &RunId) -> Option<Feed> {
        self.runs.lock().await.iter().find(|run| run.head.id == *id).map(|run| run.feed.clone())
    }

    /// Marks as cancelled the runs of processes that have died, and frees their locks.
    pub async fn cancel_orphans(&self) -> Result<()> {
        for (run, owner) in self.store.open_runs().await? {
            if owner != self.owner.id && !self.owner.is_alive(&owner) {
                self.store.abandon_run(&run, now()).await?;
            }
        }
        Ok(())
    }

    /// Settles the tests that can no longer start, ends the runs that are over, and wakes the runners.
    async fn advance(&self, runs: &mut Vec<LiveRun>) {
        for run in runs.iter_mut() {
            let results = run.rule_out();
            if let Err(error) = self.store.finish_tests(&run.head, &results).await {
                stop(run, error.to_string());
                run.rule_out();
            }
            results.into_iter().for_each(|result| run.feed.push(RunEvent::TestFinished(result)));
        }
        for LiveRun { mut head, cancel, feed, .. } in runs.extract_if(.., |run| run.is_over()).collect::<Vec<_>>() {
            head.state = if cancel.is_cancelled() { RunState::Cancelled } else { RunState::Finished };
            head.finished_at = Some(now());
            let stored = async {
                self.store.finish_run(&head).await?;
                self.store.run(&head.id).await
            };
            let whole = stored.await.unwrap_or_else(|error| Run { error: Some(error.to_string()), ..head });
            feed.push(RunEvent::Finished(whole));
        }
        self.changed.send_replace(());
    }
}

fn stop(run: &mut LiveRun, why: String) {
    run.head.error.get_or_insert(why);
    run.cancel.cancel();
}
