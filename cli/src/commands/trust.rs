//! `reprise trust`, `strength`, `sensitivity`, `checks history`, `health` and `maintain`.

use crate::arguments::{
    self, FlagCommand, Misses, Remote, RunningArguments, SelectionArguments, TopicArguments, UpkeepCommand,
};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::order::RunOrder;
use crate::report::{self, plain, sheet, to_stdout};
use reprise_coordinator::Checkout;
use reprise_domain::quality::Topic;
use reprise_domain::quality::maintenance::Maintenance;
use reprise_domain::quality::report::QualityReport;
use reprise_domain::quality::sensitivity::{Sensitivity, TriageDecision};
use reprise_domain::results::RunState;
use reprise_domain::submission::Submission;
use reprise_language::suite::{Context, SuiteOptions};
use reprise_proto::v1::maintain_request::Action;
use reprise_proto::{Convert, v1};
use std::path::Path;

pub async fn trust(about: &TopicArguments, gaps: bool, remote: &Remote) -> Result<Exit, CommandError> {
    read_and_print(about, if gaps { Topic::Gaps } else { Topic::Scorecard }, None, remote).await
}

pub async fn strength(about: &TopicArguments, remote: &Remote) -> Result<Exit, CommandError> {
    read_and_print(about, Topic::Strength, None, remote).await
}

pub async fn history(about: &TopicArguments, remote: &Remote) -> Result<Exit, CommandError> {
    read_and_print(about, Topic::History, None, remote).await
}

pub async fn health(arguments: arguments::HealthArguments, remote: &Remote) -> Result<Exit, CommandError> {
    let (test, quarantined, done) = match arguments.command {
        None => return read_and_print(&arguments.about, Topic::Health, None, remote).await,
        Some(FlagCommand::Quarantine { test }) => {
            (test, Some(true), "is in quarantine. It still runs, and its failure still counts")
        }
        Some(FlagCommand::Release { test }) => (test, Some(false), "is released, whatever its results"),
        Some(FlagCommand::Unflag { test }) => (test, None, "is judged by its results again"),
    };
    let tests = ReportedTests::open(&SelectionArguments::default(), remote).await?;
    let request = v1::FlagRequest { tests: tests.request.clone(), test, quarantined };
    tests.connection.call(async |wire| wire.trust().flag(request.clone()).await).await?;
    tests.connection.close().await;
    to_stdout(&plain(&format!("{} {done}.", request.test)));
    Ok(Exit::Success)
}

pub async fn sensitivity(
    arguments::SensitivityArguments { command, running, html }: arguments::SensitivityArguments,
    remote: &Remote,
) -> Result<Exit, CommandError> {
    match command {
        Some(Misses::Show { about, html }) => read_and_print(&about, Topic::Sensitivity, html.as_deref(), remote).await,
        Some(Misses::Mark { test, decision, reason, json }) => {
            let tests = ReportedTests::open(&SelectionArguments::default(), remote).await?;
            let request = v1::TriageRequest {
                tests: tests.request.clone(),
                test,
                decision: decision.parse::<TriageDecision>()?.to_wire(),
                reason: reason.unwrap_or_default(),
            };
            let report: Sensitivity =
                tests.connection.read(async |wire| wire.trust().triage(request.clone()).await).await?;
            tests.connection.close().await;
            print(&QualityReport::Sensitivity(report), json, None).map(|_| Exit::Success)
        }
        None => {
            html.as_deref().map(report::prepare_file).transpose()?;
            let run = match run_first(&running, Context { seeded: true, ..Context::default() }, remote).await? {
                Ok(run) => run,
                Err(exit) => return Ok(exit),
            };
            let report =
                ReportedTests::open(&running.choice, remote).await?.report(Topic::Sensitivity, Some(run)).await?;
            print(&report, running.json, html.as_deref())
        }
    }
}

pub async fn maintain(
    arguments::Maintain { command, running, no_run, dry_run }: arguments::Maintain,
    remote: &Remote,
) -> Result<Exit, CommandError> {
    let action = command.map(|command| match command {
        UpkeepCommand::Accept { test } => Action::Accept(test),
        UpkeepCommand::Retire { test, reason } => Action::Retire(v1::maintain_request::Retirement { test, reason }),
    });
    if action.is_none()
        && !no_run
        && let Err(exit) = run_first(&running, crate::origin::context(&Default::default())?, remote).await?
    {
        return Ok(exit);
    }
    let tests = ReportedTests::open(&running.choice, remote).await?;
    if dry_run {
        return print(&tests.report(Topic::Maintenance, None).await?, running.json, None);
    }
    let request = v1::MaintainRequest { tests: tests.request.clone(), action };
    let report: Maintenance = tests.connection.read(async |wire| wire.trust().maintain(request.clone()).await).await?;
    if tests.request.as_ref().is_some_and(|sent| !sent.sources.is_empty()) {
        tests.folder.apply(&report.edits)?;
    }
    tests.connection.close().await;
    report.done.iter().for_each(|line| to_stdout(&plain(line)));
    if request.action.is_some() {
        Ok(Exit::Success)
    } else {
        print(&QualityReport::Maintenance(report), running.json, None)
    }
}

/// Makes the run that a report begins with. Returns the run's id or, if it did not finish, the exit code to end with.
async fn run_first(
    running: &RunningArguments,
    context: Context,
    remote: &Remote,
) -> Result<Result<String, Exit>, CommandError> {
    let folder = Folder::find(&running.choice.filter.paths)?;
    let mut id = None;
    let options = SuiteOptions { browser: running.browser, context, ..folder.options(&running.choice) };
    let note = async |_: &Client, run: &reprise_domain::results::Run| {
        id = (run.state == RunState::Finished).then(|| run.id.to_string());
        Ok(Exit::TestsFailed)
    };
    let exit = RunOrder { workers: running.workers, ..RunOrder::new(options, &folder) }.carry_out(remote, note).await?;
    Ok(id.ok_or(exit))
}

/// The tests that a report is about, with the request that describes them to the coordinator.
struct ReportedTests {
    folder: Folder,
    connection: Client,
    request: Option<v1::SubmitRequest>,
}

impl ReportedTests {
    /// Connects to the coordinator and builds the request. A server is sent the folder's files, whereas the coordinator
    /// inside this process reads them itself.
    async fn open(choice: &SelectionArguments, remote: &Remote) -> Result<Self, CommandError> {
        let folder = Folder::find(&choice.filter.paths)?;
        if !remote.is_set() && !folder.is_project() {
            return Err(CommandError::Usage("there is no project here: start one with `reprise init`".to_owned()));
        }
        let connection = Client::open(remote, &folder).await?;
        let mut files = Submission {
            options: SuiteOptions { project: connection.project.clone(), ..folder.options(choice) },
            ..Submission::default()
        };
        if remote.is_set() && folder.is_project() {
            Submission { sources: files.sources, recordings: files.recordings, .. } = folder.everything()?.1;
            files.options.project.get_or_insert_with(|| folder.name());
        }
        Ok(Self { folder, connection, request: Some(files.into()) })
    }

    async fn report(self, topic: Topic, run: Option<String>) -> Result<QualityReport, CommandError> {
        let request = v1::TrustRequest { tests: self.request, report: topic.to_wire(), run };
        let report = self.connection.read(async |wire| wire.trust().report(request.clone()).await).await;
        self.connection.close().await;
        report
    }
}

async fn read_and_print(
    about: &TopicArguments,
    topic: Topic,
    html: Option<&Path>,
    remote: &Remote,
) -> Result<Exit, CommandError> {
    print(&ReportedTests::open(&about.choice(), remote).await?.report(topic, None).await?, about.json, html)
}

fn print(report: &QualityReport, as_json: bool, html: Option<&Path>) -> Result<Exit, CommandError> {
    to_stdout(&if as_json {
        serde_json::to_string_pretty(report).map_err(CommandError::unable)?
    } else {
        sheet::text(&report.as_report().sheet())
    });
    if let Some(path) = html {
        report::save(path, &sheet::html(&report.as_report().sheet())?)?;
    }
    Ok(if report.as_report().has_faults() { Exit::TestsFailed } else { Exit::Success })
}
