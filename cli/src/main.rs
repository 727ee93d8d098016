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

use arguments::{Arguments, Checks, Command, Remote};
use clap::{CommandFactory, Parser};
use exit::{CommandError, Exit};
use std::process::ExitCode;
use telemetry::Telemetry;
use tokio::runtime::Builder;

fn main() -> ExitCode {
    let Arguments { command, remote } = match Arguments::try_parse() {
        // A mark that does not stand exits 1, whatever the reason.
        Err(error) if error.use_stderr() && std::env::args_os().skip(1).take(2).eq(["runs", "mark"]) => {
            let _ = error.print();
            return ExitCode::FAILURE;
        }
        parsed => parsed.unwrap_or_else(|error| error.exit()),
    };
    // The browsers do the work. One thread keeps up with dozens of them, and spares them a core's worth of wake-ups.
    let mut runtime = if matches!(command, Command::Serve(_) | Command::Ui(_)) {
        Builder::new_multi_thread()
    } else {
        Builder::new_current_thread()
    };
    let outcome = runtime.enable_all().build().map_err(CommandError::unable).and_then(|runtime| {
        let outcome = runtime.block_on(observe(command, &remote));
        // A look-up or a broker that hangs must not keep the process.
        runtime.shutdown_timeout(std::time::Duration::from_millis(500));
        outcome
    });
    let exit = outcome.unwrap_or_else(|failure| {
        report::to_stderr(&failure.to_string());
        failure.exit()
    });
    ExitCode::from(exit as u8)
}

async fn observe(command: Command, remote: &Remote) -> Result<Exit, CommandError> {
    let telemetry = match command {
        Command::Serve(_) => Telemetry::start("reprise-server", true)?,
        Command::Runner(_) | Command::Autoscale(_) => Telemetry::start("reprise-runner", true)?,
        Command::Ui(_) => Telemetry::start("reprise", true)?,
        Command::Run(_) if !remote.is_set() => Telemetry::start("reprise", false)?,
        _ => Telemetry::default(),
    };
    let outcome = execute(command, remote).await;
    telemetry.flush().await;
    outcome
}

async fn execute(command: Command, remote: &Remote) -> Result<Exit, CommandError> {
    match command {
        Command::Run(arguments) => commands::run::run(*arguments, remote).await,
        Command::Ui(arguments) => commands::ui::ui(arguments).await,
        Command::Lessons(command) => commands::marks::lessons(command, remote).await,
        Command::Eval { json } => commands::marks::eval(json, remote).await,
        Command::Trace { run, json } => commands::trace::trace(&run, json, remote).await,
        Command::Serve(arguments) => commands::serve::serve(*arguments).await,
        Command::Runner(arguments) => commands::runner::runner(arguments, remote).await,
        Command::Autoscale(arguments) => commands::autoscale::autoscale(arguments, remote).await,
        Command::Fleet { json } => commands::admin::fleet(json, remote).await,
        Command::Tokens(command) => commands::admin::tokens(command, remote).await,
        Command::Secrets(command) => commands::admin::secrets(command, remote).await,
        Command::Tests(command) => commands::tests::tests(command, remote).await,
        Command::Changes(command) => commands::changes::changes(command, remote).await,
        Command::ProposeFixes(arguments) => commands::changes::propose_fixes(arguments, remote).await,
        Command::Connections(command) => commands::connections::connections(command, remote).await,
        Command::Schedules(command) => commands::connections::schedules(command, remote).await,
        Command::Mcp(arguments) => mcp::serve(arguments, remote).await,
        Command::Check(choice) => commands::check::check(&choice),
        Command::Init(arguments) => commands::init::init(&arguments),
        Command::Doctor => Ok(commands::doctor::doctor().await),
        Command::Runs(command) => commands::runs::runs(command, remote).await,
        Command::Review { run, markdown } => commands::review::review(&run, markdown, remote).await,
        Command::Diagnose { run, test } => commands::review::diagnose(&run, &test, remote).await,
        Command::Compare { from, to } => commands::review::compare(&from, &to, remote).await,
        Command::Todos(command) => commands::todos::todos(command, remote).await,
        Command::Heals(command) => commands::heals::heals(command, remote).await,
        Command::Checks(Checks::Pending(command)) => commands::checks::checks(command),
        Command::Checks(Checks::History(about)) => commands::trust::history(&about, remote).await,
        Command::Strength(about) => commands::trust::strength(&about, remote).await,
        Command::Sensitivity(arguments) => commands::trust::sensitivity(*arguments, remote).await,
        Command::Health(arguments) => commands::trust::health(arguments, remote).await,
        Command::Maintain(arguments) => commands::trust::maintain(*arguments, remote).await,
        Command::Trust { about, gaps } => commands::trust::trust(&about, gaps, remote).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "reprise", &mut script);
            report::to_stdout(&String::from_utf8_lossy(&script));
            Ok(Exit::Success)
        }
    }
}
