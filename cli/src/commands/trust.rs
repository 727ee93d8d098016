//! `reprise trust`, `strength`, `sensitivity`, `checks history`, `health` and `maintain`.

use crate::arguments::{self, About, Choice, Flag, Misses, Remote, Running, Upkeep};
use crate::connection::Connection;
use crate::exit::{Exit, Failure};
use crate::folder::Folder;
use crate::order::Order;
use crate::report::{self, plain, sheet, to_stdout};
use reprise_coordinator::Checkout;
use reprise_domain::quality::Topic;
use reprise_domain::quality::coverage::Coverage;
use reprise_domain::quality::health::Health;
use reprise_domain::quality::history::History;
use reprise_domain::quality::maintenance::Maintenance;
use reprise_domain::quality::scorecard::Scorecard;
use reprise_domain::quality::sensitivity::Sensitivity;
use reprise_domain::quality::strength::Strength;
use reprise_domain::quality::view::Report;
use reprise_domain::results::RunState;
use reprise_domain::submission::Submission;
use reprise_language::suite::{Context, Options};
use reprise_proto::v1;
use reprise_proto::v1::maintain_request::Action;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::Path;

pub async fn trust(about: &About, gaps: bool, remote: &Remote) -> Result<Exit, Failure> {
    match gaps {
        true => read_and_print::<Coverage>(about, Topic::Gaps, None, remote).await,
        false => read_and_print::<Scorecard>(about, Topic::Scorecard, None, remote).await,
    }
}

pub async fn strength(about: &About, remote: &Remote) -> Result<Exit, Failure> {
    read_and_print::<Strength>(about, Topic::Strength, None, remote).await
}

pub async fn history(about: &About, remote: &Remote) -> Result<Exit, Failure> {
    read_and_print::<History>(about, Topic::History, None, remote).await
}

pub async fn health(arguments: arguments::Health, remote: &Remote) -> Result<Exit, Failure> {
    let (test, quarantined, done) = match arguments.command {
        None => return read_and_print::<Health>(&arguments.about, Topic::Health, None, remote).await,
        Some(Flag::Quarantine { test }) => {
            (test, Some(true), "is in quarantine. It still runs, and its failure still counts")
        }
        Some(Flag::Release { test }) => (test, Some(false), "is released, whatever its results"),
        Some(Flag::Unflag { test }) => (test, None, "is judged by its results again"),
    };
    let tests = Tests::open(&Choice::default(), remote).await?;
    let request = v1::FlagRequest { tests: tests.request.clone(), test, quarantined };
    tests.connection.call(async |wire| wire.trust().flag(request.clone()).await).await?;
    tests.connection.close().await;
    to_stdout(&plain(&format!("{} {done}.", request.test)));
    Ok(Exit::Success)
}

pub async fn sensitivity(
    arguments::Sensitivity { command, running, html }: arguments::Sensitivity,
    remote: &Remote,
) -> Result<Exit, Failure> {
    match command {
        Some(Misses::Show { about, html }) => {
            read_and_print::<Sensitivity>(&about, Topic::Sensitivity, html.as_deref(), remote).await
        }
        Some(Misses::Mark { test, decision, reason, json }) => {
            let tests = Tests::open(&Choice::default(), remote).await?;
            let request =
                v1::TriageRequest { tests: tests.request.clone(), test, decision, reason: reason.unwrap_or_default() };
            let report: Sensitivity =
                tests.connection.read(async |wire| wire.trust().triage(request.clone()).await).await?;
            tests.connection.close().await;
            print(&report, json, None).map(|_| Exit::Success)
        }
        None => {
            html.as_deref().map(report::prepare_file).transpose()?;
            let run = match run_first(&running, Context { seeded: true, ..Context::default() }, remote).await? {
                Ok(run) => run,
                Err(exit) => return Ok(exit),
            };
            let report: Sensitivity =
                Tests::open(&running.choice, remote).await?.report(Topic::Sensitivity, Some(run)).await?;
            print(&report, running.json, html.as_deref())
        }
    }
}

pub async fn maintain(
    arguments::Maintain { command, running, no_run, dry_run }: arguments::Maintain,
    remote: &Remote,
) -> Result<Exit, Failure> {
    let action = command.map(|command| match command {
        Upkeep::Accept { test } => Action::Accept(test),
        Upkeep::Retire { test, reason } => Action::Retire(v1::maintain_request::Retirement { test, reason }),
    });
    if action.is_none()
        && !no_run
        && let Err(exit) = run_first(&running, crate::origin::context(&Default::default())?, remote).await?
    {
        return Ok(exit);
    }
    let tests = Tests::open(&running.choice, remote).await?;
    if dry_run {
        return print(&tests.report::<Maintenance>(Topic::Maintenance, None).await?, running.json, None);
    }
    let request = v1::MaintainRequest { tests: tests.request.clone(), action };
    let report: Maintenance = tests.connection.read(async |wire| wire.trust().maintain(request.clone()).await).await?;
    if tests.request.as_ref().is_some_and(|sent| !sent.sources.is_empty()) {
        tests.folder.apply(&report.edits).map_err(Failure::Unable)?;
    }
    tests.connection.close().await;
    report.done.iter().for_each(|line| to_stdout(&plain(line)));
    if request.action.is_some() { Ok(Exit::Success) } else { print(&report, running.json, None) }
}

/// Gives the run's id, or the exit code of one that did not come to its end.
async fn run_first(running: &Running, context: Context, remote: &Remote) -> Result<Result<String, Exit>, Failure> {
    let (folder, mut id) = (Folder::find(&running.choice.filter.paths)?, None);
    let options = Options { browser: running.browser, context, ..folder.options(&running.choice) };
    let note = async |_: &Connection, run: &reprise_domain::results::Run| {
        id = (run.state == RunState::Finished).then(|| run.id.to_string());
        Ok(Exit::TestsFailed)
    };
    let exit = Order { workers: running.workers, ..Order::new(options, &folder) }.carry_out(remote, note).await?;
    Ok(id.ok_or(exit))
}

/// The tests that a command is about, as their coordinator is told of them.
struct Tests {
    folder: Folder,
    connection: Connection,
    request: Option<v1::SubmitRequest>,
}

impl Tests {
    /// A server is sent the folder's files. The coordinator inside this process reads them itself.
    async fn open(choice: &Choice, remote: &Remote) -> Result<Self, Failure> {
        let folder = Folder::find(&choice.filter.paths)?;
        if !remote.is_set() && !folder.is_project() {
            return Err(Failure::Usage("there is no project here: start one with `reprise init`".to_owned()));
        }
        let connection = Connection::open(remote, &folder).await?;
        let mut files = Submission {
            options: Options { project: connection.project.clone(), ..folder.options(choice) },
            ..Submission::default()
        };
        if remote.is_set() && folder.is_project() {
            Submission { sources: files.sources, recordings: files.recordings, .. } = folder.everything()?.1;
            files.options.project.get_or_insert_with(|| folder.name());
        }
        Ok(Self { folder, connection, request: Some(files.into()) })
    }

    async fn report<R: DeserializeOwned>(self, topic: Topic, run: Option<String>) -> Result<R, Failure> {
        let request = v1::TrustRequest { tests: self.request, report: topic.as_str().to_owned(), run };
        let report = self.connection.read(async |wire| wire.trust().report(request.clone()).await).await;
        self.connection.close().await;
        report
    }
}

async fn read_and_print<R: Report + Serialize + DeserializeOwned>(
    about: &About,
    topic: Topic,
    html: Option<&Path>,
    remote: &Remote,
) -> Result<Exit, Failure> {
    print(&Tests::open(&about.choice(), remote).await?.report::<R>(topic, None).await?, about.json, html)
}

fn print(report: &(impl Report + Serialize), as_json: bool, html: Option<&Path>) -> Result<Exit, Failure> {
    to_stdout(&if as_json {
        serde_json::to_string_pretty(report).map_err(Failure::unable)?
    } else {
        sheet::text(&report.sheet())
    });
    if let Some(path) = html {
        report::save(path, &sheet::html(&report.sheet())?)?;
    }
    Ok(if report.has_faults() { Exit::TestsFailed } else { Exit::Success })
}
