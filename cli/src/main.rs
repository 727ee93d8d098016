//! The `reprise` command: arguments in, reports and an exit code out.

mod arguments;
mod commands;
mod embedded;
mod exit;
mod folder;
mod origin;
mod recorded;
mod report;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use exit::{Exit, Failure};
use std::process::ExitCode;

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    // The browsers do the work. One thread keeps up with dozens of them, and spares them a core's worth of wake-ups.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let outcome = runtime.map_err(Failure::unable).and_then(|runtime| runtime.block_on(execute(command)));
    let exit = outcome.unwrap_or_else(|failure| {
        report::to_stderr(&failure.to_string());
        failure.exit()
    });
    ExitCode::from(exit as u8)
}

async fn execute(command: Command) -> Result<Exit, Failure> {
    match command {
        Command::Run(arguments) => commands::run::run(*arguments).await,
        Command::Check(choice) => commands::check::check(&choice),
        Command::Init(arguments) => commands::init::init(&arguments),
        Command::Doctor => Ok(commands::doctor::doctor().await),
        Command::Runs(command) => commands::runs::runs(command).await,
        Command::Review { run, markdown } => commands::review::review(&run, markdown).await,
        Command::Diagnose { run, test } => commands::review::diagnose(&run, &test).await,
        Command::Compare { from, to } => commands::review::compare(&from, &to).await,
        Command::Todos(command) => commands::todos::todos(command).await,
        Command::Heals(command) => commands::heals::heals(command).await,
        Command::Checks(command) => commands::checks::checks(command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "reprise", &mut script);
            report::to_stdout(&String::from_utf8_lossy(&script));
            Ok(Exit::Success)
        }
    }
}
