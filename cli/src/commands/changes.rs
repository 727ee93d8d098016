//! `reprise changes` and `reprise propose-fixes`.

use crate::arguments::{Changes, Ending, Proposals, ProposeFixes, Remote, Set};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::recorded;
use crate::report::{self, changes, plain, to_stderr, to_stdout};
use reprise_coordinator::Checkout;
use reprise_domain::change_sets::fixes::Fixes;
use reprise_domain::change_sets::overview::{ChangeSetSummary, Overview, ProposalState, ProposalView};
use reprise_domain::change_sets::set::Decision;
use reprise_proto::{Convert, v1};

pub async fn changes(command: Changes, remote: &Remote) -> Result<Exit, CommandError> {
    let connection = Client::existing(remote, &Folder::find(&[])?).await?;
    let named = |set: &Set| connection.branch(&set.branch);
    let as_seen = |Ending { set, seen }: &Ending| v1::BranchRef { version: seen.clone(), ..named(set) };
    let (overview, set) = match &command {
        Changes::List { json } => return list(&connection, *json).await,
        Changes::Show(set) => (connection.read(async |wire| wire.changes().get(named(set)).await).await?, set),
        Changes::Merge(ending) => {
            let merged = connection.read(async |wire| wire.changes().merge(as_seen(ending)).await).await?;
            super::connections::warn_of_blocked_schedules(&connection, &connection.project_ref().project).await;
            (merged, &ending.set)
        }
        Changes::Close(ending) => {
            (connection.read(async |wire| wire.changes().close(as_seen(ending)).await).await?, &ending.set)
        }
        Changes::Accept(which) => (decide(&connection, Decision::Accept, which).await?, &which.set),
        Changes::Reject(which) => (decide(&connection, Decision::Reject, which).await?, &which.set),
        Changes::Keep(which) => (decide(&connection, Decision::Keep, which).await?, &which.set),
    };
    connection.close().await;
    changes::print(&overview, set.json, matches!(command, Changes::Show(_) | Changes::Keep(_)))
}

async fn list(connection: &Client, as_json: bool) -> Result<Exit, CommandError> {
    let sets: Vec<ChangeSetSummary> =
        connection.read(async |wire| wire.changes().list(connection.project_ref()).await).await?;
    Ok(report::list(
        &sets,
        as_json,
        "Nothing has been proposed.",
        |ChangeSetSummary { state, key, proposals, awaiting, .. }| {
            plain(&format!("{:<7} {key:<32} {proposals} proposed, {awaiting} to review", state.as_str()))
        },
    ))
}

async fn decide(
    connection: &Client,
    decision: Decision,
    Proposals { set, paths, all }: &Proposals,
) -> Result<Overview, CommandError> {
    let pinned = |path: &String| {
        let split = path.rsplit_once('@').filter(|(_, version)| {
            *version == "removal" || (version.len() == 20 && version.chars().all(|c| c.is_ascii_hexdigit()))
        });
        split.map_or_else(|| (path.clone(), String::new()), |(path, version)| (path.to_owned(), version.to_owned()))
    };
    let mut request = v1::DecideRequest {
        branch: Some(connection.branch(&set.branch)),
        decision: decision.to_wire(),
        proposals: paths.iter().map(pinned).collect(),
    };
    if *all {
        let awaits = |proposal: &ProposalView| {
            if decision == Decision::Keep { proposal.conflict } else { proposal.state == ProposalState::Proposed }
        };
        let waiting =
            connection.change_set(&set.branch).await?.unwrap_or_default().proposals.into_iter().filter(awaits);
        request.proposals = waiting.map(|proposal| (proposal.path, proposal.version)).collect();
    }
    connection.read(async |wire| wire.changes().decide(request.clone()).await).await
}

/// Runs `reprise propose-fixes`. It exits 1 if some test needs a fix and none at all could be drafted.
pub async fn propose_fixes(
    ProposeFixes { run, branch, write, json }: ProposeFixes,
    remote: &Remote,
) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    let connection = Client::existing(remote, &folder).await?;
    let run = connection.run(&run).await?;
    let is_kept = run.context.stored && (remote.is_set() || run.context.side_branch().is_some());
    let fixes: Fixes = if branch.is_some() || (!write && (is_kept || !folder.is_project())) {
        let request = v1::FixRequest { run: run.id.to_string(), branch };
        connection.read(async |wire| wire.changes().propose_fixes(request.clone()).await).await?
    } else {
        Fixes::of(&run, recorded::read(&folder, None)?.0)?
    };
    connection.close().await;
    if write {
        folder.apply(&fixes.edits)?;
    }
    fixes.drafted.iter().for_each(|(_, said)| to_stderr(&plain(said)));
    fixes.left.iter().for_each(|(test, why)| to_stderr(&plain(&format!("{test} is left as it is: {why}"))));
    match &fixes.change_set {
        _ if json => to_stdout(&serde_json::to_string_pretty(&fixes).map_err(CommandError::unable)?),
        Some(set) => to_stdout(&changes::text(set, true)),
        None if fixes.edits.is_empty() => to_stderr("Nothing is drafted."),
        None => {
            changes::checks(&fixes.checks).for_each(|line| to_stderr(&line));
            fixes.edits.iter().for_each(|edit| to_stdout(edit.patch().strip_suffix('\n').unwrap_or_default()));
            to_stderr(if write {
                "This is now in the files. Read it, and run the tests again."
            } else {
                "No file has changed. To apply this, add --write."
            });
        }
    }
    Ok(if fixes.edits.is_empty() && !fixes.left.is_empty() { Exit::TestsFailed } else { Exit::Success })
}
