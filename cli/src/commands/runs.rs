//! `reprise runs`: lists, shows, follows and cancels runs.

use crate::arguments::{Remote, RunsCommand, Show};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::report::{self, terminal};
use reprise_domain::results::RunState;
use reprise_language::text::count;
use reprise_proto::v1::{self, evidence_ref};

pub async fn runs(command: RunsCommand, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    match command {
        RunsCommand::List { limit, json } => list(&folder, limit, json, remote).await?,
        RunsCommand::Show(arguments) => show(&folder, &arguments, remote).await?,
        RunsCommand::Watch(arguments) => return super::run::watch(arguments, remote).await,
        RunsCommand::Mark(arguments) => return super::marks::mark(arguments, remote).await,
        RunsCommand::Marks { run, json } => return super::marks::history(&run, json, remote).await,
        RunsCommand::Cancel { run } => {
            let connection = Client::existing(remote, &folder).await?;
            let run = connection.run(&run).await?;
            connection.cancel(&v1::RunRef { run: run.id.to_string() }).await?;
            let fate = if run.state == RunState::Running { "is being cancelled" } else { "had already ended" };
            report::to_stdout(&report::plain(&format!("Run {} {fate}.", run.id)));
        }
        RunsCommand::Prune { .. } if remote.is_set() => {
            return Err(CommandError::Usage(
                "a server prunes its own evidence: start it with --keep-evidence".to_owned(),
            ));
        }
        RunsCommand::Prune { older_than } => {
            let connection = Client::existing(remote, &folder).await?;
            let pruned =
                connection.prune_evidence(older_than.or_else(|| folder.keep_evidence()).unwrap_or_default()).await?;
            connection.close().await;
            report::to_stdout(&format!("Removed the evidence of {}.", count(pruned, "attempt")));
        }
        RunsCommand::Fetch { run } => {
            let connection = Client::existing(remote, &folder).await?;
            let run = connection.run(&run).await?;
            let files = connection.download(&run, &folder, |_| true).await?;
            let place = format!("evidence/{}", run.id);
            report::to_stdout(&report::plain(&format!(
                "{} in {}",
                count(files, "file"),
                report::evidence_path(&folder, &place)
            )));
        }
    }
    Ok(Exit::Success)
}

async fn list(folder: &Folder, limit: u32, json: bool, remote: &Remote) -> Result<(), CommandError> {
    let runs = match Client::if_any(remote, folder).await? {
        Some(connection) => connection.list(limit).await?,
        None => Vec::new(),
    };
    report::to_stdout(&match json {
        true => report::json::list(&runs),
        false if runs.is_empty() => "Nothing has run yet.".to_owned(),
        false => runs.iter().map(terminal::list_line).collect::<Vec<_>>().join("\n"),
    });
    Ok(())
}

async fn show(folder: &Folder, arguments: &Show, remote: &Remote) -> Result<(), CommandError> {
    let connection = Client::existing(remote, folder).await?;
    let mut run = connection.run(&arguments.run).await?;
    if let Some(id) = &arguments.test {
        run.tests = vec![run.test_named(id)?.clone()];
    }
    if let Some(number) = arguments.step {
        let attempt =
            run.tests[0].attempts.last().ok_or_else(|| CommandError::Usage("that test never started".to_owned()))?;
        let step = evidence_ref::OfStep { attempt: attempt.id.to_string(), number };
        let evidence = connection.evidence(evidence_ref::What::Step(step)).await?;
        report::to_stdout(&format!(
            "{:#}",
            serde_json::from_slice::<serde_json::Value>(&evidence).map_err(CommandError::unable)?
        ));
        return Ok(());
    }
    connection.download(&run, folder, |_| arguments.test.is_some()).await?;
    if !arguments.reports.json {
        for test in &run.tests {
            report::to_stdout(&terminal::test_line(test));
            if arguments.test.is_some() {
                report::to_stdout(&terminal::steps(test, folder));
            }
        }
    }
    report::publish(&run, &arguments.reports, &connection, folder).await
}
