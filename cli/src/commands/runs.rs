//! `reprise runs`.

use crate::arguments::{Runs, Show};
use crate::embedded::Embedded;
use crate::exit::{Exit, Failure};
use crate::folder::Folder;
use crate::report::{self, terminal};
use reprise_domain::problem::suggest;
use reprise_domain::result::{Run, TestResult};
use reprise_proto::v1::{self, evidence_ref};

pub async fn runs(command: Runs) -> Result<Exit, Failure> {
    let folder = Folder::find(&[])?;
    match command {
        Runs::List { limit, json } => list(&folder, limit, json).await?,
        Runs::Show(arguments) => show(&folder, &arguments).await?,
    }
    Ok(Exit::Success)
}

async fn list(folder: &Folder, limit: u32, json: bool) -> Result<(), Failure> {
    let listed = match folder.data().is_dir() {
        true => Embedded::start(folder).await?.runs().list(v1::ListRequest { limit }).await?.into_inner().runs,
        false => Vec::new(),
    };
    let runs = listed.into_iter().map(Run::try_from).collect::<Result<Vec<_>, _>>()?;
    report::to_stdout(&match json {
        true => report::json::list(&runs),
        false if runs.is_empty() => "Nothing has run yet.".to_owned(),
        false => runs.iter().map(terminal::list_line).collect::<Vec<_>>().join("\n"),
    });
    Ok(())
}

async fn show(folder: &Folder, arguments: &Show) -> Result<(), Failure> {
    let embedded = Embedded::existing(folder).await?;
    let mut run = embedded.run(&arguments.run).await?;
    if let Some(id) = &arguments.test {
        run.tests = vec![find_test(&run, id)?.clone()];
    }
    if let Some(number) = arguments.step {
        let attempt =
            run.tests[0].attempts.last().ok_or_else(|| Failure::Usage("that test never started".to_owned()))?;
        let step = evidence_ref::OfStep { attempt: attempt.id.to_string(), number };
        let evidence = embedded.evidence(evidence_ref::What::Step(step)).await?;
        report::to_stdout(&format!(
            "{:#}",
            serde_json::from_slice::<serde_json::Value>(&evidence).map_err(Failure::unable)?
        ));
        return Ok(());
    }
    if !arguments.reports.json {
        for test in &run.tests {
            report::to_stdout(&terminal::test_line(test));
            if arguments.test.is_some() {
                report::to_stdout(&terminal::steps(test, folder));
            }
        }
    }
    report::publish(&run, &arguments.reports, &embedded, folder).await
}

pub fn find_test<'r>(run: &'r Run, id: &str) -> Result<&'r TestResult, Failure> {
    let unknown = || {
        Failure::Usage(format!(
            "the run has no test `{id}`: {}",
            suggest(id, run.tests.iter().map(|test| test.id.as_str()))
        ))
    };
    run.tests.iter().find(|test| test.id.as_str() == id || test.about.file == id).ok_or_else(unknown)
}
