//! Adds a run to the schedule.

use super::{NewRun, ScheduleTransaction};
use crate::error::{Error, Result};
use crate::jobs::{SealedInput, remove_inputs, write_inputs};
use crate::outbox::{self, StatusTarget};
use reprise_domain::scheduling::{JournalChange, RunPlan};
use reprise_language::ids::RunId;

/// A server takes no run that would bring its open runs past this many tests.
const OPEN_TESTS: usize = 500_000;

/// Everything that is stored about a run as it begins.
pub struct Opening {
    pub run: NewRun,
    pub plan: RunPlan,
    pub inputs: Vec<SealedInput>,
    /// Where the commit status goes, or `None` if the run asks for no status.
    pub status: Option<StatusTarget>,
    pub warnings: Vec<String>,
}

impl ScheduleTransaction {
    pub(super) async fn open_run(
        &mut self,
        Opening { run, plan, inputs, status, mut warnings }: Opening,
    ) -> Result<RunId> {
        let id = run.head.id.clone();
        let is_server = self.scheduler.host.is_server();
        let open: usize = self.schedule().runs().values().map(|run| run.plan.tests.len()).sum();
        let instead = match run.twin(&mut self.sql).await? {
            Some((twin, digest)) if digest == run.digest => Some(Ok(twin)),
            Some((twin, _)) => {
                Some(Err(Error::Exists(format!("run `{twin}` has that key, and other files or options"))))
            }
            None if is_server && open + plan.tests.len() > OPEN_TESTS => {
                Some(Err(Error::Full(format!("the server is at its limit of {OPEN_TESTS} tests in open runs"))))
            }
            None => None,
        };
        if let Some(answer) = instead {
            // This run will not be opened, so remove any large inputs that were stored ahead of it.
            remove_inputs(&mut self.sql, &id).await?;
            return answer;
        }

        write_inputs(&mut self.sql, inputs).await?;
        if let Some(target) = &status {
            outbox::add_status(&mut self.sql, &run.head, target).await?;
        }
        run.add(&mut self.sql, plan.owner.as_deref()).await?;
        if let Some(StatusTarget::Nowhere { why }) = status {
            warnings.push(why);
        }
        if self.lacks_runner_for(&plan) {
            warnings.push(format!("no runner with {} is connected; the run waits for one", plan.pool));
        }
        self.record(&id, JournalChange::Opened(Box::new(plan)));
        for warning in warnings {
            self.record(&id, JournalChange::Warning(warning));
        }
        Ok(id)
    }
}
