//! `reprise run` and `reprise runs watch`.

use crate::arguments::{self, DriverArgument, Pictures, Remote, settings};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::follower::Follower;
use crate::order::RunOrder;
use crate::report;
use reprise_domain::results::Run;
use reprise_language::suite::{Context, SuiteOptions};
use reprise_runner::Launch;
use tokio::time::Instant;

pub async fn run(arguments: arguments::RunArguments, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&arguments.choice.filter.paths)?;
    let began = Instant::now();
    let context = Context { gated: arguments.gate_regressions, ..crate::origin::context(&arguments.origin)? };
    let asks_provider = remote.is_set() && context.repository.is_some() && context.pr.is_some();
    let options = SuiteOptions {
        browser: arguments.browser,
        model: arguments.model,
        no_reruns: arguments.no_reruns,
        labels: arguments.label.iter().cloned().collect(),
        affected: arguments.affected,
        changed: (arguments.affected && !asks_provider)
            .then(|| crate::origin::changed_files(&folder, &context))
            .flatten(),
        context,
        all_pictures: arguments.evidence == Pictures::All,
        ..folder.options(&arguments.choice)
    };
    let chooses = arguments.workers.is_some()
        || arguments.headed
        || arguments.webdriver_url.is_some()
        || arguments.driver != DriverArgument::Auto;
    if remote.is_set() && chooses {
        report::to_stderr(&report::warning("on a server, each runner chooses its own slots and driver"));
    }
    let mut faults = settings::BadSettings::default();
    let capabilities =
        faults.read("WEBDRIVER_CAPABILITIES", arguments.webdriver_capabilities.as_ref(), settings::capabilities);
    let capabilities = faults.or(Some(capabilities.unwrap_or_default()))?;
    let driver = settings::driver(arguments.webdriver_url.clone(), capabilities, arguments.driver);
    let order = RunOrder {
        is_stored: arguments.stored,
        workers: arguments.workers,
        launch: Launch { driver, headed: arguments.headed, ..folder.launch() },
        deadline: arguments.timeout.map(|timeout| began + timeout),
        reports: Some(&arguments.reports),
        ..RunOrder::new(options, &folder)
    };
    order.carry_out(remote, async |_, run| Ok(exit(run, Some(&arguments)))).await
}

pub async fn watch(arguments: arguments::WatchArguments, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    let deadline = arguments.timeout.map(|timeout| Instant::now() + timeout);
    let connection = Client::existing(remote, &folder).await?;
    let run = connection.reference(&arguments.run).await?;
    // Make one ordinary call first, so that an unreachable server fails soon instead of being waited for.
    connection.list(1).await?;
    report::prepare_files(&arguments.reports)?;
    let mut follower = Follower { deadline, ..Follower::new(&connection, &folder, run) };
    let ended = follower.follow().await?;
    follower.conclude(ended, Some(&arguments.reports), async |_, run| Ok(exit(run, None))).await
}

fn exit(run: &Run, arguments: Option<&arguments::RunArguments>) -> Exit {
    let asked = |flag: fn(&arguments::RunArguments) -> bool| arguments.is_some_and(flag);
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
