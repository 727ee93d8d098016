//! The end of a test: what its steps set off has to land, and the application has to have taken every write.

use super::WebSurface;
use crate::surface::{Deadline, Halt, Pace, Quiescence, Result};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::traffic::Exemptions;
use std::time::Duration;
use tokio::time::Instant;

/// How long a write that no page is waiting for may take, unless the last step's timeout is longer.
const LONGEST_WRITE: Duration = Duration::from_secs(10);

const POLL: Duration = Duration::from_millis(50);

pub async fn see_writes_through(web: &mut WebSurface<'_>, exemptions: &Exemptions<'_>) -> Result<()> {
    match await_writes(web, exemptions).await {
        // What the page goes on to do after the last step is not the test's concern, unless it leaves a write undone.
        Ok(()) | Err(Halt::Dialog(_) | Halt::Gone) => {}
        Err(Halt::Failed(failure)) if failure.kind == FailureKind::Step => {}
        Err(halt) => return Err(halt),
    }
    failed_write(web, exemptions).map_or(Ok(()), |failure| Err(failure.into()))
}

fn failed_write(web: &WebSurface, exemptions: &Exemptions) -> Option<Failure> {
    web.tab.state(|state| state.network.failed.failed_write(exemptions))
}

async fn await_writes(web: &mut WebSurface<'_>, exemptions: &Exemptions<'_>) -> Result<()> {
    let mut deadline =
        Deadline::at_pace(web.tab.timeout, if web.is_rerun { Pace::RealTime } else { Pace::WholeTimeout });
    loop {
        let work = deadline.look(web, &[], Quiescence::Finished).await?.work;
        let Some(what) = &work.busy else { break };
        if !deadline.wait(web, &work).await? {
            // A page may go on setting timers for ever.
            return if work.writing { Err(Failure::timed_out(what).into()) } else { Ok(()) };
        }
    }
    let limit = LONGEST_WRITE.max(web.tab.timeout);
    while web.tab.session.activity().update(|state| state.network.has_unwatched_writes(exemptions, limit)) {
        web.tab.until(POLL, |_| None::<()>).await?;
    }
    await_another_try(web, exemptions).await
}

/// A page that still has something to do may be about to send a failed write again.
async fn await_another_try(web: &mut WebSurface<'_>, exemptions: &Exemptions<'_>) -> Result<()> {
    let give_up_at = Instant::now() + web.tab.timeout;
    let mut deadline = Deadline::new(web.tab.timeout);
    while failed_write(web, exemptions).is_some() && Instant::now() < give_up_at {
        let work = deadline.look(web, &[], Quiescence::Idle).await?.work;
        if work.busy.is_none() || !deadline.wait(web, &work).await? {
            break;
        }
    }
    Ok(())
}
