//! The one owner of the live runs: it starts attempts, takes their outcomes and begins each round of reruns.
//! Every change is stored before anyone is told of it.

use crate::evidence::Evidence;
use crate::feed::Feed;
use crate::live::LiveRun;
use crate::owner::Owner;
use crate::store::Store;
use crate::{Error, Result, now, random_name, verdict};
use reprise_domain::ids::{AttemptId, RunId, TestId};
use reprise_domain::job::{Job, Outcome};
use reprise_domain::result::{Context, Run, RunEvent, Status, StepResult};
use reprise_domain::review;
use reprise_domain::schedule::Schedule;
use reprise_domain::suite::{self, Submission};
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;
use tokio::sync::{Mutex, MutexGuard, watch};
use tokio_util::sync::CancellationToken;

/// Another process frees its locks without telling this one.
const LOCK_POLL: Duration = Duration::from_millis(100);

pub struct Dispatcher {
    pub store: Store,
    pub evidence: Evidence,
    owner: Owner,
    runs: Mutex<Vec<LiveRun>>,
    /// How to follow and to stop each run, until its review is recorded.
    open: Mutex<HashMap<RunId, (Feed, CancellationToken)>>,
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
        Self {
            store,
            evidence,
            owner,
            runs: Mutex::default(),
            open: Mutex::default(),
            changed: watch::Sender::default(),
        }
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
            context: Context { purpose: suite.purpose.clone(), ..submission.options.context.clone() },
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
        self.store.add_run(&whole, &run.suite.tests, &self.owner.id).await?;
        let id = whole.id.clone();
        self.open.lock().await.insert(id.clone(), (run.feed.clone(), run.cancel.clone()));
        run.feed.push(RunEvent::Started(Box::new(whole)));
        warnings.into_iter().for_each(|warning| run.feed.push(RunEvent::Warning(warning)));
        let mut runs = self.runs.lock().await;
        runs.push(run);
        self.advance(runs).await;
        Ok(id)
    }

    /// Waits until an attempt may start, and starts it.
    pub async fn claim(&self) -> Result<Job> {
        let mut changed = self.changed.subscribe();
        loop {
            changed.mark_unchanged();
            let mut is_locked_out = false;
            for run in self.runs.lock().await.iter_mut() {
                let Some(first) = run.next_ready(&BTreeSet::new()) else { continue };
                let held = match run.suite.tests[first].locks.is_empty() {
                    true => BTreeSet::new(),
                    false => self.store.held_locks(&run.head).await?,
                };
                if let Some(index) = run.next_ready(&held) {
                    let (attempt, test) = (run.next_attempt(index, now()), &run.suite.tests[index]);
                    if self.store.start_attempt(&run.head, &attempt, test).await? {
                        run.feed.push(RunEvent::AttemptStarted(test.id.clone(), attempt.hypothesis.clone()));
                        return Ok(run.start(index, attempt));
                    }
                }
                is_locked_out = true;
            }
            tokio::select! {
                _ = changed.changed() => {}
                () = tokio::time::sleep(LOCK_POLL), if is_locked_out => self.settle_orphans().await?,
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
        let Some(run) = runs.iter_mut().find(|run| run.running.contains_key(id)) else { return };
        let mut outcome = outcome.unwrap_or_else(|error| {
            run.stop(error.to_string());
            Outcome::unverifiable("its result could not be stored")
        });
        if outcome.no_browser {
            run.stop(outcome.reason.replace("no browser could be started".to_owned()).unwrap_or_default());
        }
        let Some(result) = run.end(id, steps, &mut outcome, now()) else { return };
        if let Err(error) = self.store.finish_attempt(&run.head, &result, &outcome.trace, run.wants_to_be_alone()).await
        {
            run.stop(error.to_string());
        }
        if let Some(recording) = outcome.recording {
            run.feed.push(RunEvent::Recorded(result.id.clone(), recording.write()));
        }
        run.feed.push(RunEvent::TestFinished(result));
        self.advance(runs).await;
    }

    pub async fn cancel(&self, id: &RunId) {
        self.open.lock().await.get(id).iter().for_each(|(_, cancel)| cancel.cancel());
        self.advance(self.runs.lock().await).await;
    }

    pub async fn feed(&self, id: &RunId) -> Option<Feed> {
        self.open.lock().await.get(id).map(|(feed, _)| feed.clone())
    }

    /// Drops the reruns that have waited past their review's deadline, so that the results are released as they are.
    pub async fn release_overdue(&self, now: i64) {
        let mut runs = self.runs.lock().await;
        if runs.iter_mut().filter_map(|run| run.release_if_overdue(now)).count() > 0 {
            self.advance(runs).await;
        }
    }

    /// Ends the runs of processes that have died, and frees their locks. One that had tried every test is
    /// reviewed from what it stored; any other is cancelled.
    pub async fn settle_orphans(&self) -> Result<()> {
        for (id, owner) in self.store.open_runs().await? {
            if owner != self.owner.id && !self.owner.is_alive(&owner) {
                let state = self.store.abandon_run(&id).await?;
                let error = Some("the process that ran it ended before its review was recorded".to_owned());
                let run = Run { state, error, tests: Vec::new(), ..self.store.run(&id).await? };
                verdict::record(&self.store, run, None, &CancellationToken::new()).await?;
            }
        }
        Ok(())
    }

    /// Settles the tests that can no longer start, begins rounds of reruns, wakes the runners, and ends the runs that are over.
    async fn advance(&self, mut runs: MutexGuard<'_, Vec<LiveRun>>) {
        for run in runs.iter_mut() {
            if let Err(error) = self.move_on(run).await {
                run.stop(error.to_string());
                run.rule_out();
            }
        }
        let over: Vec<LiveRun> = runs.extract_if(.., |run| run.is_over()).collect();
        drop(runs);
        self.changed.send_replace(());
        for run in over {
            let (head, model) = (run.final_head(), run.suite.strong.as_ref());
            let recorded = verdict::record(&self.store, head.clone(), model, &run.cancel).await;
            run.feed.push(RunEvent::Finished(Box::new(
                recorded.unwrap_or_else(|error| Run { error: Some(error.to_string()), ..head }),
            )));
            self.open.lock().await.remove(&run.head.id);
        }
    }

    async fn move_on(&self, run: &mut LiveRun) -> Result<()> {
        let results = run.rule_out();
        self.store.settle_tests(&run.head.id, &results).await?;
        results.into_iter().for_each(|result| run.feed.push(RunEvent::TestFinished(result)));
        if run.is_over() && run.may_rerun() {
            let cases = self.store.cases(&run.head).await?;
            run.begin_round(review::next_round(&cases, run.rounds, run.suite.strong.is_some()));
        }
        Ok(())
    }
}
