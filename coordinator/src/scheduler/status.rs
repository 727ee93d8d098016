//! Reports the status of the fleet and of its open runs, as the schedule has it.

use super::{NodeProfile, Scheduler};
use crate::error::Result;
use reprise_domain::access::ProjectScope;
use reprise_domain::scheduling::{Abilities, Demand, Pool, RunPlan};
use reprise_language::ids::RunId;
use reprise_language::settings::model::Usage;

#[derive(Default)]
pub struct FleetStatus {
    /// How many attempts could start now if there were free slots.
    pub ready: u32,
    pub running: u32,
    pub open_runs: u32,
    pub runners: Vec<RunnerStatus>,
}

pub struct RunnerStatus {
    pub profile: NodeProfile,
    /// How many of the runner's slots are taken.
    pub busy: u32,
}

pub struct QueuedRun {
    pub run: RunId,
    pub pool: String,
    pub demand: Demand,
    pub spent: Usage,
}

/// What a run is doing at this moment.
pub enum RunActivity {
    Ended,
    Stopping,
    BeingReviewed,
    WaitingForRunner(Pool),
    WaitingForSlot,
    /// The run has attempts under way. Round 0 is each test's first attempt, and later rounds are reruns.
    Running {
        round: u32,
        attempts: usize,
    },
}

impl Scheduler {
    /// Counts the work in the scope's projects. If `able` lists any browsers, it counts only the work that a runner
    /// with those abilities could do.
    pub async fn fleet(&self, scope: ProjectScope, able: Abilities) -> Result<FleetStatus> {
        let counts =
            move |plan: &RunPlan| scope.has(&plan.project) && (able.browsers.is_empty() || able.cover(&plan.pool));
        self.apply(move |transaction| {
            let mut status = FleetStatus::default();
            for (_, demand) in transaction.schedule().demand().filter(|(plan, _)| counts(plan)) {
                status.ready += demand.ready as u32;
                status.running += demand.running as u32;
                status.open_runs += 1;
            }
            for (id, (profile, _)) in transaction.nodes() {
                status
                    .runners
                    .push(RunnerStatus { profile: profile.clone(), busy: transaction.schedule().load(id) as u32 });
            }
            Ok(status)
        })
        .await
    }

    pub async fn queue(&self, scope: ProjectScope, limit: usize) -> Result<Vec<QueuedRun>> {
        self.apply(move |transaction| {
            let schedule = transaction.schedule();
            let runs = schedule.runs().iter().zip(schedule.demand()).filter(|(_, (plan, _))| scope.has(&plan.project));
            let queued = runs.map(|((id, run), (plan, demand))| QueuedRun {
                run: id.clone(),
                pool: plan.pool.to_string(),
                demand,
                spent: run.spent,
            });
            Ok(queued.take(limit).collect())
        })
        .await
    }

    pub async fn activity(&self, id: RunId) -> Result<RunActivity> {
        self.apply(move |transaction| {
            Ok(match transaction.schedule().runs().get(&id) {
                None => RunActivity::Ended,
                Some(run) if run.is_stopped => RunActivity::Stopping,
                Some(run) if run.is_settled() => RunActivity::BeingReviewed,
                Some(run) if !run.active.is_empty() => {
                    RunActivity::Running { round: run.rounds, attempts: run.active.len() }
                }
                Some(run) if transaction.lacks_runner_for(&run.plan) => {
                    RunActivity::WaitingForRunner(run.plan.pool.clone())
                }
                Some(_) => RunActivity::WaitingForSlot,
            })
        })
        .await
    }
}
