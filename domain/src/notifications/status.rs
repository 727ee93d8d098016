//! A commit's status. It is worked out anew from the commit's runs and proposals each time, so that no order of events
//! can leave it wrong.

use crate::change_sets::set::ChangeSet;
use crate::results::{Run, RunState, Verdict};
use reprise_language::suite::Shard;
use reprise_language::text::count;
use std::collections::BTreeMap;

/// The state of a commit's status, in order from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CommitState {
    Success,
    /// Every failure is one that an earlier commit had, and the regression gate excuses it.
    Excused,
    Pending,
    Failure,
}

pub struct CommitStatus<'r> {
    pub state: CommitState,
    pub description: String,
    /// The run that decides the status.
    pub run: &'r Run,
    /// The commit's latest run for each selection and shard.
    pub runs: Vec<&'r Run>,
}

impl<'r> CommitStatus<'r> {
    /// Works out a commit's status. `runs` are its runs, oldest first, and `set` is the latest change set of their
    /// branch. Returns `None` if there are no runs.
    pub fn of(runs: &'r [Run], set: Option<&ChangeSet>) -> Option<Self> {
        let latest: BTreeMap<_, &Run> =
            runs.iter().map(|run| ((&run.context.slice, &run.context.shard), run)).collect();
        let missing_shard = |run: &Run| {
            let Shard { count, .. } = run.context.shard.as_ref()?.parse().ok()?;
            (1..=count)
                .map(|index| Some(format!("{index}/{count}")))
                .find(|shard| !latest.contains_key(&(&run.context.slice, shard)))?
        };
        let once_complete = |run: &'r Run, state| match missing_shard(run) {
            Some(shard) => (CommitState::Pending, format!("Waiting for shard {shard}")),
            None => (state, run.title()),
        };
        let has_only_skipped =
            latest.values().all(|run| run.state != RunState::Running && run.count(crate::results::Status::Passed) == 0);
        let judge = |run: &'r Run| match (run.state, &run.review) {
            (RunState::Running, _) => (CommitState::Pending, "Running the tests, and reviewing them".to_owned()),
            _ if !run.passed() && run.error.is_none() && run.context.gated && run.has_no_regressions() => {
                once_complete(run, CommitState::Excused)
            }
            _ if !run.passed()
                || has_only_skipped
                || run.review.as_ref().is_none_or(|review| review.verdict == Verdict::Broken) =>
            {
                (CommitState::Failure, run.title())
            }
            _ if run.context.stored
                && run.context.proposals
                    != set
                        .filter(|set| set.ended_at.is_none_or(|at| at > run.started_at))
                        .and_then(ChangeSet::standing) =>
            {
                (CommitState::Pending, "The proposed tests have changed since this run: run it again".to_owned())
            }
            _ => once_complete(run, CommitState::Success),
        };
        let ((state, description), run) = latest
            .values()
            .map(|run| (judge(run), *run))
            .max_by_key(|((state, _), run)| (*state, run.review.as_ref().map(|review| review.verdict)))?;
        let affected = run.context.affected.as_ref().map(|tests| format!("Ran {tests}. ")).unwrap_or_default();
        let description = affected + &description;
        // No decision on a proposal can fix a bug, so a broken run is shown as a failure even while proposals await
        // review.
        let is_broken = run.review.as_ref().is_some_and(|review| review.verdict == Verdict::Broken);
        let (state, description) = match set.map_or(0, ChangeSet::awaiting) {
            awaiting @ 1.. if !is_broken => {
                (CommitState::Pending, format!("{} to review. {description}", count(awaiting, "proposal")))
            }
            // The gate excuses the failures, and not the lack of a review.
            1.. if state == CommitState::Excused => (CommitState::Failure, description),
            _ => (state, description),
        };
        Some(Self { state, description, run, runs: latest.into_values().collect() })
    }
}
