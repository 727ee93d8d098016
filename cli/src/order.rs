//! Submits a run and follows it to its end, either on a server or with a runner inside this process.

use crate::arguments::{Remote, Reports, settings};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::follower::Follower;
use crate::report;
use crate::signals::Interrupts;
use reprise_domain::results::Run;
use reprise_domain::scheduling::Abilities;
use reprise_domain::submission::Submission;
use reprise_language::settings::BrowserName;
use reprise_language::suite::{Suite, SuiteOptions};
use reprise_proto::v1;
use reprise_runner::{Browsers, Launch, Stop};
use std::time::Duration;
use tokio::time::Instant;

/// A request to make one run, with the options for how it is carried out and reported.
pub struct RunOrder<'a> {
    pub folder: &'a Folder,
    pub options: SuiteOptions,
    /// Whether to run the tests that the coordinator keeps, with the branch's proposals, instead of the folder's files.
    pub is_stored: bool,
    pub workers: Option<u16>,
    pub launch: Launch,
    pub deadline: Option<Instant>,
    /// The reports to write. If this is `None`, the run's result is not printed.
    pub reports: Option<&'a Reports>,
    /// Whether Ctrl-C cancels the run, instead of ending the process.
    pub is_attended: bool,
    /// An existing connection to use, which stays open after the run. If this is `None`, the run opens its own.
    pub connection: Option<&'a Client>,
}

impl<'a> RunOrder<'a> {
    pub fn new(options: SuiteOptions, folder: &'a Folder) -> Self {
        Self {
            folder,
            options,
            is_stored: false,
            workers: None,
            launch: folder.launch(),
            deadline: None,
            reports: None,
            is_attended: true,
            connection: None,
        }
    }

    /// Submits and follows the run. `judge` chooses the exit code only for a run that came to its end.
    pub async fn carry_out(
        self,
        remote: &Remote,
        judge: impl AsyncFnOnce(&Client, &Run) -> Result<Exit, CommandError>,
    ) -> Result<Exit, CommandError> {
        let Self { folder, options, deadline, reports, launch, .. } = self;
        let (suite, submission) = match (remote.is_set(), self.is_stored) {
            (true, is_stored) => {
                gather_for_server(&Client::to_server(remote, folder)?, folder, options, is_stored).await?
            }
            (false, true) => (None, Submission { options, ..Submission::default() }),
            (false, false) => folder.gather(options, &[]).map(|(suite, submission)| (Some(suite), submission))?,
        };
        let own_tests = suite.iter().flat_map(|suite| &suite.tests).map(|test| test.id.clone()).collect();
        let (browsers, tests) = match suite {
            Some(suite) => (vec![suite.environment.browser.name], suite.tests.len() as u32),
            None => (BrowserName::ALL.to_vec(), u32::MAX),
        };
        reports.map(report::prepare_files).transpose()?;
        let mut own = None;
        let connection = match self.connection {
            Some(connection) => connection,
            None => own.insert(Client::open(remote, folder).await?),
        };
        // Until now Ctrl-C has ended the process, since there was no run to cancel.
        let interrupts = self.is_attended.then(Interrupts::listen).transpose()?;
        let key = if remote.is_set() { format!("{:032x}", fastrand::u128(..)) } else { String::new() };
        let request = v1::SubmitRequest { idempotency_key: key, ..submission.into() };
        let run = connection.call(async |wire| wire.runs().submit(request.clone()).await).await?;
        drop(request);
        let mut follower = Follower {
            own_tests,
            interrupts,
            deadline,
            is_here: !remote.is_set(),
            ..Follower::new(connection, folder, run)
        };
        let exit = if remote.is_set() {
            report::to_stderr(&format!("Submitted run {}", report::plain(&follower.run.run)));
            let ended = follower.follow().await?;
            follower.conclude(ended, reports, judge).await
        } else {
            let slots = settings::local_slots(self.workers).up_to(tests);
            let stop = Stop::default();
            let abilities = Abilities { browsers: browsers.into_iter().collect(), ..Abilities::default() };
            let node = reprise_runner::Settings {
                name: "local".to_owned(),
                slots,
                abilities,
                egress_policy: launch.egress_policy.clone(),
            };
            let browsers = |models| Browsers::new(launch, models);
            let mut runner = Box::pin(reprise_runner::run(connection.link.clone(), node, stop.clone(), browsers));
            let ended = tokio::select! {
                ended = follower.follow() => ended?,
                stopped = &mut runner => return Err(stopped.map_or_else(CommandError::from, |()| CommandError::unable("the runner stopped"))),
            };
            stop.drain.cancel();
            if ended.is_none() {
                return Ok(Exit::Interrupted);
            }
            tokio::join!(follower.conclude(ended, reports, judge), runner).0
        };
        if let Some(connection) = own {
            if let Some(keep) = folder.keep_evidence()
                && let Err(error) = connection.prune_evidence(keep).await
            {
                report::to_stderr(&report::warning(&format!("old evidence stays for now: {error}")));
            }
            connection.close().await;
        }
        exit
    }
}

/// Prepares a submission for a server. If the folder has no tests, the server's own files are run. A secret that the
/// server keeps need not be set on this machine.
async fn gather_for_server(
    server: &Client,
    folder: &Folder,
    options: SuiteOptions,
    is_stored: bool,
) -> Result<(Option<Suite>, Submission), CommandError> {
    if is_stored || !folder.is_project() {
        return Ok((
            None,
            Submission {
                options: SuiteOptions { project: server.project.clone(), ..options },
                ..Submission::default()
            },
        ));
    }
    let project = server.project.clone().unwrap_or_else(|| folder.name());
    let options = SuiteOptions { project: Some(project.clone()), ..options };
    let gathered = match folder.gather(options.clone(), &[]) {
        Ok(gathered) => gathered,
        Err(refusal) => {
            let ask = async |wire: reprise_proto::Wire| {
                wire.projects().list_secrets(v1::ProjectRef { project: project.clone() }).await
            };
            match tokio::time::timeout(Duration::from_secs(5), server.link.persist(|_| false, ask)).await {
                Ok(Ok(kept)) if !kept.names.is_empty() => folder.gather(options, &kept.names)?,
                _ => return Err(refusal),
            }
        }
    };
    Ok((Some(gathered.0), gathered.1))
}
