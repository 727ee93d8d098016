//! `reprise review`, `reprise diagnose` and `reprise compare`.

use crate::arguments::Remote;
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::report::{self, label, plain, terminal, to_stdout};
use reprise_domain::results::{Review, Run, Status};
use reprise_language::ids::TestId;
use std::collections::BTreeMap;

pub async fn review(id: &str, as_markdown: bool, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    let connection = Client::existing(remote, &folder).await?;
    let run = connection.run(id).await?;
    report::bring_shown(&run, &connection, &folder).await;
    let render = if as_markdown { report::review::markdown } else { report::review::text };
    to_stdout(render(&run, recorded(&run)?, &folder).trim_end());
    Ok(Exit::Success)
}

pub async fn diagnose(id: &str, test: &str, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    let connection = Client::existing(remote, &folder).await?;
    let run = connection.run(id).await?;
    report::bring_shown(&run, &connection, &folder).await;
    let test = run.test_named(test)?;
    to_stdout(&terminal::test_line(test));
    let Some(diagnosis) = recorded(&run)?.diagnosis(&test.id) else {
        to_stdout("There is nothing to diagnose.");
        return Ok(Exit::Success);
    };
    let cause = Some(diagnosis.label()).filter(|cause| !cause.is_empty()).unwrap_or_else(|| "unclear".to_owned());
    let evidence = diagnosis.evidence.iter().map(|line| ("evidence", line));
    let lines = [("cause", &cause), ("why", &diagnosis.summary)]
        .into_iter()
        .chain(evidence)
        .chain(diagnosis.suggestion.iter().map(|advice| ("to do", advice)));
    lines.for_each(|(name, value)| to_stdout(&format!("  {:<12} {}", format!("{name}:"), plain(value))));
    for (step, number) in
        test.attempts.iter().zip(1..).filter_map(|(attempt, number)| Some((attempt.failed_step()?, number)))
    {
        to_stdout(&format!("\nAttempt {number}\n{}", terminal::failure(step, &folder)));
    }
    Ok(Exit::Success)
}

pub async fn compare(from: &str, to: &str, remote: &Remote) -> Result<Exit, CommandError> {
    let connection = Client::existing(remote, &Folder::find(&[])?).await?;
    let from = connection.run(from).await?;
    let to = connection.run(to).await?;
    let mut statuses: BTreeMap<&TestId, [Option<Status>; 2]> = BTreeMap::new();
    for (side, run) in [&from, &to].into_iter().enumerate() {
        run.tests.iter().for_each(|test| statuses.entry(&test.id).or_default()[side] = Some(test.status));
    }
    let commits = from
        .context
        .commit
        .as_ref()
        .zip(to.context.commit.as_ref())
        .map(|(from, to)| format!(", commits {from}..{to}"));
    to_stdout(&plain(&format!("From run {} to run {}{}", from.id, to.id, commits.unwrap_or_default())));
    let group = |statuses: &[Option<Status>; 2]| match statuses {
        [Some(Status::Passed), Some(Status::Failed)] => Some("Newly failing"),
        [Some(Status::Failed), Some(Status::Passed)] => Some("Fixed"),
        [Some(Status::Failed), Some(Status::Failed)] => Some("Still failing"),
        [before, after] => (before != after).then_some("Otherwise changed"),
    };
    for title in ["Newly failing", "Fixed", "Still failing", "Otherwise changed"] {
        let line = |(id, statuses): (&&TestId, &[Option<Status>; 2])| {
            let [before, after] = statuses.map(|status| status.map_or_else(|| "not run".to_owned(), label));
            let why = to
                .review
                .as_ref()
                .and_then(|review| review.diagnosis(id))
                .map(|diagnosis| format!(": {}", diagnosis.summary));
            format!("\n  {}", plain(&format!("{id} ({before} → {after}){}", why.unwrap_or_default())))
        };
        let lines: String = statuses.iter().filter(|(_, statuses)| group(statuses) == Some(title)).map(line).collect();
        if !lines.is_empty() {
            to_stdout(&format!("\n{title}{lines}"));
        }
    }
    to_stdout(&format!("\n{} unchanged.", statuses.values().filter(|statuses| group(statuses).is_none()).count()));
    Ok(Exit::Success)
}

fn recorded(run: &Run) -> Result<&Review, CommandError> {
    run.review
        .as_ref()
        .ok_or_else(|| CommandError::Usage(format!("run `{}` is still going, so it has no review yet", run.id)))
}
