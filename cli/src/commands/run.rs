//! `reprise run` and `reprise runs watch`.

use crate::arguments::{self, Pictures, Protocol, Remote, Reports};
use crate::connection::Connection;
use crate::events::Events;
use crate::exit::{Exit, Failure};
use crate::folder::{Folder, write_atomically};
use crate::report::{self, progress::Progress};
use crate::settings;
use crate::signals::Interrupts;
use reprise_domain::ids::TestId;
use reprise_domain::recording;
use reprise_domain::result::{Run, RunEvent};
use reprise_domain::schedule::Abilities;
use reprise_domain::suite::{Options, Submission, Suite};
use reprise_proto::v1;
use reprise_runner::{Browsers, Launch, Stop};
use std::collections::BTreeSet;
use std::time::Duration;
use tokio::time::Instant;

pub async fn run(arguments: arguments::Run, remote: &Remote) -> Result<Exit, Failure> {
    let (folder, began) = (Folder::find(&arguments.choice.paths)?, Instant::now());
    let options = Options {
        browser: arguments.browser,
        model: arguments.model,
        no_reruns: arguments.no_reruns,
        labels: arguments.label.iter().cloned().collect(),
        context: crate::origin::context(&arguments.origin),
        all_pictures: arguments.evidence == Pictures::All,
        ..folder.options(&arguments.choice)
    };
    let (suite, submission) = match remote.is_set() {
        true => gather_for_server(&Connection::to_server(remote, &folder)?, &folder, options).await?,
        false => folder.gather(options, &[]).map(|(suite, submission)| (Some(suite), submission))?,
    };
    let own_tests: BTreeSet<TestId> = suite.iter().flat_map(|suite| &suite.tests).map(|test| test.id.clone()).collect();
    let browser = suite.map(|suite| suite.environment.browser.name);
    report::prepare_files(&arguments.reports)?;
    let (interrupts, connection) = (Interrupts::listen()?, Connection::open(remote, &folder).await?);
    let key = if remote.is_set() { format!("{:032x}", fastrand::u128(..)) } else { String::new() };
    let request = v1::SubmitRequest { idempotency_key: key, ..submission.into() };
    let run = connection.call(async |wire| wire.runs().submit(request.clone()).await).await?;
    drop(request);
    let deadline = arguments.timeout.map(|timeout| began + timeout);
    let slots = arguments.workers.map_or_else(settings::usual_slots, u32::from).min(own_tests.len() as u32);
    let mut follower = Follower {
        connection: &connection,
        folder: &folder,
        run,
        own_tests,
        interrupts: Some(interrupts),
        deadline,
        is_late: false,
    };
    let ended = if remote.is_set() {
        if arguments.workers.is_some()
            || arguments.headed
            || arguments.webdriver_url.is_some()
            || arguments.driver != Protocol::Auto
        {
            report::to_stderr(&report::warning("on a server, each runner chooses its own slots and driver"));
        }
        report::to_stderr(&format!("Submitted run {}", report::plain(&follower.run.run)));
        let ended = follower.follow().await?;
        follower.publish(ended, &arguments.reports).await?
    } else {
        let driver = settings::driver(arguments.webdriver_url.clone(), arguments.driver);
        let (launch, stop) = (Launch { driver, headed: arguments.headed, ..Launch::default() }, Stop::default());
        let abilities = Abilities { browsers: browser.into_iter().collect(), ..Abilities::default() };
        let node = reprise_runner::Settings { name: "local".to_owned(), slots, abilities, fence: launch.fence.clone() };
        let browsers = |models| Browsers::new(launch, models);
        let mut runner = Box::pin(reprise_runner::run(connection.link.clone(), node, stop.clone(), browsers));
        let ended = tokio::select! {
            ended = follower.follow() => ended?,
            stopped = &mut runner => return Err(stopped.map_or_else(Failure::from, |()| Failure::unable("the runner stopped"))),
        };
        stop.drain.cancel();
        if ended.is_none() {
            return Ok(Exit::Interrupted);
        }
        tokio::join!(follower.publish(ended, &arguments.reports), runner).0?
    };
    let exit = follower.exit(ended.as_ref(), |run| exit(run, Some(&arguments)));
    connection.close().await;
    exit
}

pub async fn watch(arguments: arguments::Watch, remote: &Remote) -> Result<Exit, Failure> {
    let (folder, deadline) = (Folder::find(&[])?, arguments.timeout.map(|timeout| Instant::now() + timeout));
    let connection = Connection::existing(remote, &folder).await?;
    let run = connection.reference(&arguments.run).await?;
    // A server that is not there at all is not waited for.
    connection.list(1).await?;
    report::prepare_files(&arguments.reports)?;
    let mut follower = Follower {
        connection: &connection,
        folder: &folder,
        run,
        own_tests: BTreeSet::new(),
        interrupts: None,
        deadline,
        is_late: false,
    };
    let ended = follower.follow().await?;
    let ended = follower.publish(ended, &arguments.reports).await?;
    follower.exit(ended.as_ref(), |run| exit(run, None))
}

/// With no test here, the server's own files are run. A secret that the server keeps need not be set here.
async fn gather_for_server(
    server: &Connection,
    folder: &Folder,
    options: Options,
) -> Result<(Option<Suite>, Submission), Failure> {
    if !folder.is_project() {
        return Ok((
            None,
            Submission { options: Options { project: server.project.clone(), ..options }, ..Submission::default() },
        ));
    }
    let project = server.project.clone().unwrap_or_else(|| folder.name());
    let options = Options { project: Some(project.clone()), ..options };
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

fn exit(run: &Run, arguments: Option<&arguments::Run>) -> Exit {
    let asked = |flag: fn(&arguments::Run) -> bool| arguments.is_some_and(flag);
    let is_tripped = run.tests.iter().any(|test| {
        (asked(|run| run.fail_on_heal) && test.is_healed()) || (asked(|run| run.fail_on_flaky) && test.is_flaky())
    });
    match is_tripped {
        false if run.passed() => Exit::Success,
        false if (run.context.gated || asked(|run| run.gate_regressions)) && run.has_no_regressions() => {
            report::to_stderr("An earlier commit had each of these failures, so the regression gate excuses them.");
            Exit::Success
        }
        _ => Exit::TestsFailed,
    }
}

struct Follower<'a> {
    connection: &'a Connection,
    folder: &'a Folder,
    run: v1::RunRef,
    /// The tests that came from this folder, whose recordings go back into it.
    own_tests: BTreeSet<TestId>,
    /// `None` for one who only watches, and cancels nothing.
    interrupts: Option<Interrupts>,
    deadline: Option<Instant>,
    is_late: bool,
}

impl Follower<'_> {
    /// Shows the run and writes its recordings until it ends. `None` if the wait for that is given up.
    async fn follow(&mut self) -> Result<Option<Run>, Failure> {
        let mut progress = Progress::new();
        let mut events = Events::new(self.connection, &self.run, !progress.shows_steps());
        let is_here = self.interrupts.is_some() && !self.connection.link.is_remote();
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
                    if !is_here {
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

    async fn publish(&self, ended: Option<Run>, reports: &Reports) -> Result<Option<Run>, Failure> {
        match &ended {
            Some(run) => report::publish(run, reports, self.connection, self.folder).await?,
            None if self.is_late => {
                let id = report::plain(&self.run.run);
                report::to_stderr(&format!(
                    "The wait has timed out, and the run goes on. To follow it: reprise runs watch {id}"
                ));
                if reports.json {
                    let asked = tokio::time::timeout(Duration::from_secs(2), self.connection.run(&self.run.run)).await;
                    let run =
                        asked.ok().and_then(Result::ok).unwrap_or_else(|| Run { id: id.into(), ..Run::default() });
                    report::to_stdout(&report::json::document(&run, self.folder));
                }
            }
            None => {}
        }
        Ok(ended)
    }

    fn exit(&self, ended: Option<&Run>, judge: impl FnOnce(&Run) -> Exit) -> Result<Exit, Failure> {
        match ended {
            Some(Run { error: Some(error), .. }) => Err(Failure::unable(error)),
            _ if self.interrupts.as_ref().is_some_and(|interrupts| interrupts.count > 0) => Ok(Exit::Interrupted),
            Some(run) if !self.is_late => Ok(judge(run)),
            _ => Ok(Exit::TimedOut),
        }
    }
}
