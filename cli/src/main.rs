//! The `reprise` command: arguments in, reports and an exit code out.

mod arguments;
mod commands;
mod connection;
mod events;
mod exit;
mod folder;
mod follower;
mod listener;
mod mcp;
mod order;
mod origin;
mod problems;
mod recorded;
mod report;
mod signals;
mod telemetry;

use arguments::{Arguments, Checks, Remote, TopCommand};
use clap::{CommandFactory, Parser};
use exit::{CommandError, Exit};
use std::process::ExitCode;
use telemetry::Telemetry;
use tokio::runtime::Builder;

fn main() -> ExitCode {
    let Arguments { command, remote } = match Arguments::try_parse() {
        // `reprise runs mark` exits 1 whenever no mark is made, even for a mistake in its arguments.
        Err(error) if error.use_stderr() && std::env::args_os().skip(1).take(2).eq(["runs", "mark"]) => {
            let _ = error.print();
            return ExitCode::FAILURE;
        }
        parsed => parsed.unwrap_or_else(|error| error.exit()),
    };
    // Most commands use one thread, since the browsers do the work. One thread keeps up with dozens of them, and spares
    // them a core's worth of wake-ups.
    let mut runtime = if matches!(command, TopCommand::Serve(_) | TopCommand::Ui(_)) {
        Builder::new_multi_thread()
    } else {
        Builder::new_current_thread()
    };
    let outcome = runtime.enable_all().build().map_err(CommandError::unable).and_then(|runtime| {
        let outcome = runtime.block_on(observe(command, &remote));
        // A DNS look-up or a Kafka broker that hangs must not keep the process from exiting.
        runtime.shutdown_timeout(std::time::Duration::from_millis(500));
        outcome
    });
    let exit = outcome.unwrap_or_else(|failure| {
        report::to_stderr(&failure.to_string());
        failure.exit()
    });
    ExitCode::from(exit as u8)
}

async fn observe(command: TopCommand, remote: &Remote) -> Result<Exit, CommandError> {
    let telemetry = match command {
        TopCommand::Serve(_) => Telemetry::start("reprise-server", true)?,
        TopCommand::Runner(_) | TopCommand::Autoscale(_) => Telemetry::start("reprise-runner", true)?,
        TopCommand::Ui(_) => Telemetry::start("reprise", true)?,
        TopCommand::Run(_) if !remote.is_set() => Telemetry::start("reprise", false)?,
        _ => Telemetry::default(),
    };
    let outcome = execute(command, remote).await;
    telemetry.flush().await;
    outcome.and_then(|exit| report::check_output().map(|()| exit))
}

async fn execute(command: TopCommand, remote: &Remote) -> Result<Exit, CommandError> {
    match command {
        TopCommand::Run(arguments) => commands::run::run(*arguments, remote).await,
        TopCommand::Ui(arguments) => commands::ui::ui(arguments).await,
        TopCommand::Lessons(command) => commands::marks::lessons(command, remote).await,
        TopCommand::Eval { json } => commands::marks::eval(json, remote).await,
        TopCommand::Trace { run, json } => commands::trace::trace(&run, json, remote).await,
        TopCommand::Serve(arguments) => commands::serve::serve(*arguments).await,
        TopCommand::Runner(arguments) => commands::runner::runner(arguments, remote).await,
        TopCommand::Autoscale(arguments) => commands::autoscale::autoscale(arguments, remote).await,
        TopCommand::Fleet { json } => commands::admin::fleet(json, remote).await,
        TopCommand::Tokens(command) => commands::admin::tokens(command, remote).await,
        TopCommand::Secrets(command) => commands::admin::secrets(command, remote).await,
        TopCommand::Tests(command) => commands::tests::tests(command, remote).await,
        TopCommand::Changes(command) => commands::changes::changes(command, remote).await,
        TopCommand::ProposeFixes(arguments) => commands::changes::propose_fixes(arguments, remote).await,
        TopCommand::Connections(command) => commands::connections::connections(command, remote).await,
        TopCommand::Schedules(command) => commands::connections::schedules(command, remote).await,
        TopCommand::Mcp(arguments) => mcp::serve(arguments, remote).await,
        TopCommand::Check(choice) => commands::check::check(&choice),
        TopCommand::Init(arguments) => commands::init::init(&arguments),
        TopCommand::Doctor => Ok(commands::doctor::doctor().await),
        TopCommand::Runs(command) => commands::runs::runs(command, remote).await,
        TopCommand::Review { run, markdown } => commands::review::review(&run, markdown, remote).await,
        TopCommand::Diagnose { run, test } => commands::review::diagnose(&run, &test, remote).await,
        TopCommand::Compare { from, to } => commands::review::compare(&from, &to, remote).await,
        TopCommand::Todos(command) => commands::todos::todos(command, remote).await,
        TopCommand::Heals(command) => commands::heals::heals(command, remote).await,
        TopCommand::Checks(Checks::Pending(command)) => commands::checks::checks(command),
        TopCommand::Checks(Checks::History(about)) => commands::trust::history(&about, remote).await,
        TopCommand::Strength(about) => commands::trust::strength(&about, remote).await,
        TopCommand::Sensitivity(arguments) => commands::trust::sensitivity(*arguments, remote).await,
        TopCommand::Health(arguments) => commands::trust::health(arguments, remote).await,
        TopCommand::Maintain(arguments) => commands::trust::maintain(*arguments, remote).await,
        TopCommand::Trust { about, gaps } => commands::trust::trust(&about, gaps, remote).await,
        TopCommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "reprise", &mut script);
            report::to_stdout(&String::from_utf8_lossy(&script));
            Ok(Exit::Success)
        }
    }
}
