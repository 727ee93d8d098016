//! The end of a test: what its steps set off has to land, and the application has to have taken every write.

use super::Attempt;
use crate::deadline::{Deadline, busy};
use crate::page_state::Calm;
use crate::tab::{Halt, Result};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::traffic::Exemptions;
use std::time::Duration;
use tokio::time::Instant;

/// How long a write that no page is waiting for may take, unless the last step's timeout is longer.
const LONGEST_WRITE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);

impl Attempt<'_> {
    /// `index` is that of the test's last step, which has passed and is failed by what this finds.
    pub(super) async fn see_writes_through(&mut self, index: usize) -> std::result::Result<(), Failure> {
        match self.await_writes(index).await {
            // What the page goes on to do after the last step is not the test's concern, unless it leaves a write undone.
            Ok(()) | Err(Halt::Dialog(_) | Halt::Gone) => {}
            Err(Halt::Failed(failure)) if failure.kind == FailureKind::Step => {}
            Err(halt) => return Err(halt.into()),
        }
        self.failed_write(index).map_or(Ok(()), Err)
    }

    fn failed_write(&self, index: usize) -> Option<Failure> {
        let exemptions = Exemptions { environment: &self.job.environment, steps: &self.steps, current: index };
        self.scene.tab.state(|state| state.network.failed.failed_write(&exemptions))
    }

    async fn await_writes(&mut self, index: usize) -> Result<()> {
        let tab = &mut self.scene.tab;
        let mut deadline = Deadline::new(tab.timeout, false);
        loop {
            let work = deadline.look(tab, &[], Calm::Finished).await?.work;
            let Some(what) = &work.busy else { break };
            if !deadline.wait(tab, &work).await? {
                // A page may go on setting timers for ever.
                return if work.writing { Err(busy(what).into()) } else { Ok(()) };
            }
        }
        let exemptions = Exemptions { environment: &self.job.environment, steps: &self.steps, current: index };
        let limit = LONGEST_WRITE.max(tab.timeout);
        while tab.session.activity().update(|state| state.network.has_unwatched_writes(&exemptions, limit)) {
            tab.until(POLL, |_| None::<()>).await?;
        }
        self.await_another_try(index).await
    }

    /// A page that still has something to do may be about to send a failed write again.
    async fn await_another_try(&mut self, index: usize) -> Result<()> {
        let give_up_at = Instant::now() + self.scene.tab.timeout;
        let mut deadline = Deadline::new(self.scene.tab.timeout, false);
        while self.failed_write(index).is_some() && Instant::now() < give_up_at {
            let tab = &mut self.scene.tab;
            let work = deadline.look(tab, &[], Calm::Idle).await?.work;
            if work.busy.is_none() || !deadline.wait(tab, &work).await? {
                break;
            }
        }
        Ok(())
    }
}
