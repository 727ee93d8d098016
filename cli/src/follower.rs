//! Follows a run to its end: shows its progress, writes its recordings, and handles Ctrl-C and the timeout.

use crate::arguments::Reports;
use crate::connection::Client;
use crate::events::Events;
use crate::exit::{CommandError, Exit};
use crate::folder::{Folder, write_atomically};
use crate::report;
use crate::report::progress::Progress;
use crate::signals::Interrupts;
use reprise_domain::recording;
use reprise_domain::results::{Run, RunEvent};
use reprise_language::ids::TestId;
use reprise_proto::v1;
use std::collections::BTreeSet;
use std::time::Duration;
use tokio::time::Instant;

pub struct Follower<'a> {
    pub connection: &'a Client,
    pub folder: &'a Folder,
    pub run: v1::RunRef,
    /// The tests that came from this folder, whose recordings go back into it.
    pub own_tests: BTreeSet<TestId>,
    /// The signals that cancel the run, or `None` for a caller that only watches and cancels nothing.
    pub interrupts: Option<Interrupts>,
    pub deadline: Option<Instant>,
    pub is_late: bool,
    /// Whether the run is in this process, in which case it cannot go on after the wait has timed out.
    pub is_here: bool,
}

impl<'a> Follower<'a> {
    pub fn new(connection: &'a Client, folder: &'a Folder, run: v1::RunRef) -> Self {
        Self {
            connection,
            folder,
            run,
            own_tests: BTreeSet::new(),
            interrupts: None,
            deadline: None,
            is_late: false,
            is_here: false,
        }
    }

    /// Shows the run and writes its recordings until it ends. Returns `None` if the wait is given up before that.
    pub async fn follow(&mut self) -> Result<Option<Run>, CommandError> {
        let mut progress = Progress::new();
        let mut events = Events::new(self.connection, &self.run, !progress.shows_steps());

        loop {
            let interrupt = futures::future::OptionFuture::from(self.interrupts.as_mut().map(Interrupts::next));
            let deadline = futures::future::OptionFuture::from(
                self.deadline.filter(|_| !self.is_late).map(tokio::time::sleep_until),
            );
            let event = tokio::select! {
                event = events.next() => event?,
                Some(count) = interrupt => {
                    if count > 1 {
                        return Ok(None);
                    }
                    progress.say("Cancelling. Clean-up steps get 10 s; press Ctrl-C again to stop at once.");
                    self.connection.cancel(&self.run).await?;
                    continue;
                }
                Some(()) = deadline => {
                    self.is_late = true;
                    if !self.is_here {
                        return Ok(None);
                    }
                    progress.say("The time is up. With no server to go on with it, the run is cancelled.");
                    self.connection.cancel(&self.run).await?;
                    continue;
                }
            };
            match event {
                RunEvent::Finished(run) => return Ok(Some(*run)),
                RunEvent::Recorded(test, content) if self.own_tests.contains(&test) => {
                    let path = recording::path(&test);
                    if let Err(error) = write_atomically(&self.folder.root.join(&path), content.as_bytes()) {
                        progress.show(&RunEvent::Warning(format!("{path} could not be written: {error}")));
                    }
                }
                event => progress.show(&event),
            }
        }
    }

    /// Writes the reports and returns the exit code. `judge` chooses the code only for a run that came to its end.
    pub async fn conclude(
        &self,
        ended: Option<Run>,
        reports: Option<&Reports>,
        judge: impl AsyncFnOnce(&Client, &Run) -> Result<Exit, CommandError>,
    ) -> Result<Exit, CommandError> {
        match (&ended, reports) {
            (Some(run), Some(reports)) => report::publish(run, reports, self.connection, self.folder).await?,
            (None, _) if self.is_late => self.give_up(reports.is_some_and(|reports| reports.json)).await,
            _ => {}
        }
        match ended {
            Some(Run { error: Some(error), .. }) => Err(CommandError::unable(error)),
            _ if self.interrupts.as_ref().is_some_and(|interrupts| interrupts.count > 0) => Ok(Exit::Interrupted),
            Some(run) if !self.is_late => judge(self.connection, &run).await,
            _ => Ok(Exit::TimedOut),
        }
    }

    async fn give_up(&self, as_json: bool) {
        let id = report::plain(&self.run.run);
        report::to_stderr(&format!(
            "The wait has timed out, and the run goes on. To follow it: reprise runs watch {id}"
        ));
        if as_json {
            let asked = tokio::time::timeout(Duration::from_secs(2), self.connection.run(&self.run.run)).await;
            let run = asked.ok().and_then(Result::ok).unwrap_or_else(|| Run { id: id.into(), ..Run::default() });
            report::to_stdout(&report::json::document(&run, self.folder));
        }
    }
}
