//! `reprise tests`: moves a project's files between a folder and a server.

use super::admin::project;
use super::connections::warn_of_blocked_schedules;
use crate::arguments::{Remote, TestsCommand};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::{Folder, make_ignored, write_atomically};
use crate::report::{self, plain, to_stdout};
use reprise_domain::change_sets::files::{self, ProjectFiles, Versions};
use reprise_domain::change_sets::listing::{ListedTest, list_tests};
use reprise_domain::change_sets::overview::Overview;
use reprise_domain::change_sets::pull::{Offered, PullPlan};
use reprise_domain::change_sets::revisions::Revision;
use reprise_domain::change_sets::set::Known;
use reprise_language::files::project::is_plain_path;
use reprise_language::suite::change_set_key;
use reprise_language::text::count;
use reprise_proto::v1;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::{fs, io};

/// The content of `.reprise/pulled.json`, which records the versions of the server's files that this folder last saw.
#[derive(Default, Serialize, Deserialize)]
struct PullNote {
    version: u32,
    project: String,
    #[serde(flatten)]
    known: Known,
}

const NOTE: &str = "pulled.json";

pub async fn tests(command: TestsCommand, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    match command {
        TestsCommand::Push { branch: Some(branch), json, .. } => {
            push_branch(&folder, &Client::to_server(remote, &folder)?, branch, json).await
        }
        TestsCommand::Push { force, .. } => push_main(&folder, &Client::to_server(remote, &folder)?, force).await,
        TestsCommand::Revisions { before, json } => {
            let server = Client::to_server(remote, &folder)?;
            let all = revisions(&server, &project(&server, &folder).unwrap_or_default(), before.unwrap_or(0)).await?;
            Ok(report::list(&all, json, "Main has no revision.", describe_revision))
        }
        TestsCommand::Restore { revision, latest } => {
            restore(&folder, &Client::to_server(remote, &folder)?, revision, latest).await
        }
        TestsCommand::Pull { branch, force } => {
            pull(&folder, &Client::to_server(remote, &folder)?, &branch.unwrap_or_default(), force).await
        }
        TestsCommand::List { branch, json } => {
            let connection = Client::open(remote, &folder).await?;
            let branch = branch.unwrap_or_default();
            let files = ProjectFiles(connection.pull(&branch, true).await?.files);
            let all = list_tests(&files, connection.change_set(&branch).await?.as_ref());
            connection.close().await;
            Ok(report::list(&all, json, "No test is kept.", |ListedTest { id, name, state, verified, .. }| {
                let verified = if *verified == Some(true) { " (verified in a browser)" } else { "" };
                plain(&format!("{state:<9} {:<32} {name}{verified}", id.as_str()))
            }))
        }
    }
}

async fn revisions(server: &Client, project: &str, before: u32) -> Result<Vec<Revision>, CommandError> {
    let request = v1::ListRevisionsRequest { project: project.to_owned(), before };
    server.read(async |wire| wire.projects().list_revisions(request.clone()).await).await
}

async fn latest_revision(server: &Client, project: &str) -> Result<u32, CommandError> {
    Ok(revisions(server, project, 0).await?.first().map_or(0, |latest| latest.number))
}

/// Says what a command has changed in main, whose latest revision was `before`, and how to undo it. If someone
/// else has made a revision meanwhile, it cannot tell which is its own.
async fn tell_what_changed(server: &Client, project: &str, before: u32) -> Result<(), CommandError> {
    if let Some(own) = revisions(server, project, 0).await?.first().filter(|own| before > 0 && own.number == before + 1)
    {
        let Revision { number, .. } = own;
        let undo = format!("`reprise tests restore {before} --latest {number}` undoes that");
        to_stdout(&plain(&format!("Revision {number} has added, changed or removed {}. {undo}.", own.some_paths())));
    }
    warn_of_blocked_schedules(server, project).await;
    Ok(())
}

async fn restore(folder: &Folder, server: &Client, number: u32, latest: Option<u32>) -> Result<Exit, CommandError> {
    let request = v1::RestoreRequest { project: project(server, folder).unwrap_or_default(), number, latest };
    let before = latest_revision(server, &request.project).await?;
    server.call(async |wire| wire.projects().restore(request.clone()).await).await?;
    to_stdout(&format!("Main is as revision {number} left it. `reprise tests pull` brings that into a folder."));
    tell_what_changed(server, &request.project, before).await.map(|()| Exit::Success)
}

fn describe_revision(revision: &Revision) -> String {
    let Revision { number, at, author, kind, .. } = revision;
    plain(&format!("{number:>4}  {:.0}  {} by {author}: {}", report::time(*at), kind.as_str(), revision.some_paths()))
}

/// Returns all of the folder's files with their versions, and how many tests it has.
fn gather(folder: &Folder, server: &Client) -> Result<(v1::ProjectFiles, Versions, usize), CommandError> {
    let (tests, own) = folder.everything()?;
    let versions = ProjectFiles::from(own.clone()).versions();
    let v1::SubmitRequest { sources, assets, recordings, .. } = own.into();
    let project = project(server, folder)?;
    Ok((v1::ProjectFiles { project, sources, assets, recordings, ..Default::default() }, versions, tests))
}

async fn push_main(folder: &Folder, server: &Client, force: bool) -> Result<Exit, CommandError> {
    let (files, versions, tests) = gather(folder, server)?;
    let project = files.project.clone();
    let Known { bases, seen } = if force { Known::default() } else { read_note(folder, &project)? };
    let proposed = seen.into_iter().map(|(path, (_, version))| (path, version)).collect();
    let request = v1::ProjectFiles { bases, proposed, force, ..files };
    let before = latest_revision(server, &project).await?;
    server.call(async |wire| wire.projects().push(request.clone()).await).await?;
    to_stdout(&plain(&format!("The server now keeps {} for {project}.", count(tests, "test"))));
    tell_what_changed(server, &project, before).await?;
    write_note(folder, project, Known { bases: versions, ..Known::default() }).map(|()| Exit::Success)
}

async fn push_branch(folder: &Folder, server: &Client, branch: String, as_json: bool) -> Result<Exit, CommandError> {
    let (files, versions, _) = gather(folder, server)?;
    let project = files.project.clone();
    let mut known = read_note(folder, &project)?;
    let seen = known
        .seen
        .clone()
        .into_iter()
        .map(|(path, (key, version))| (path, v1::SeenProposal { key, version }))
        .collect();
    let request = v1::PushRequest { files: Some(files), bases: known.bases.clone(), seen, branch };
    let set: Overview = server.read(async |wire| wire.changes().push(request.clone()).await).await?;
    known.note_push(&versions, &set);
    write_note(folder, project, known)?;
    report::changes::print(&set, as_json, false)
}

async fn pull(folder: &Folder, server: &Client, branch: &str, force: bool) -> Result<Exit, CommandError> {
    let v1::PulledFiles { files, bases } = server.pull(branch, false).await?;
    let theirs = ProjectFiles(files);
    let project = server
        .project
        .clone()
        .or(theirs.read().0.config.and_then(|config| config.project))
        .unwrap_or_else(|| folder.name());
    if theirs.0.is_empty() {
        return Err(CommandError::Usage(format!("the server keeps no tests for `{project}`")));
    }
    let known = read_note(folder, &project)?;
    let offered = Offered { versions: theirs.versions(), bases, key: change_set_key(branch).to_owned() };
    let (paths, refused): (BTreeSet<_>, _) =
        known.paths_with(&offered).into_iter().partition(|path| is_plain_path(path));
    for path in refused {
        report::to_stderr(&report::warning(&format!("{path} is hidden or outside the project, so it is not written")));
    }
    let mut ours = Versions::new();
    for path in &paths {
        match fs::read(folder.root.join(path)) {
            Ok(content) => drop(ours.insert(path.clone(), files::version(path, &content))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(CommandError::Usage(format!("{path}: {error}"))),
        }
    }
    let PullPlan { writes, known } = known.pull(offered, &paths, &ours, force)?;
    for path in &writes {
        let own = folder.root.join(path);
        let written =
            theirs.0.get(path).map_or_else(|| fs::remove_file(&own), |content| write_atomically(&own, content));
        written.map_err(|error| CommandError::Unable(format!("{path}: {error}")))?;
    }
    to_stdout(&format!("{} changed.", count(writes.len(), "file")));
    write_note(folder, project, known).map(|()| Exit::Success)
}

fn read_note(folder: &Folder, project: &str) -> Result<Known, CommandError> {
    let path = folder.data().join(NOTE);
    let note =
        fs::read(&path).map_or_else(|_| Ok(PullNote::default()), |json| serde_json::from_slice::<PullNote>(&json));
    let note = note.map_err(|error| {
        CommandError::Usage(format!("{} cannot be read, so remove it and pull again: {error}", path.display()))
    })?;
    Ok(if note.project == project { note.known } else { Known::default() })
}

fn write_note(folder: &Folder, project: String, known: Known) -> Result<(), CommandError> {
    let json = serde_json::to_vec(&PullNote { version: 1, project, known }).map_err(CommandError::unable)?;
    let written = make_ignored(&folder.data()).and_then(|()| write_atomically(&folder.data().join(NOTE), &json));
    // A failure to write is only a warning, because a checkout may be read-only.
    written.or_else(|error| {
        report::to_stderr(&report::warning(&format!(
            ".reprise/{NOTE} could not be written, so the next push cannot tell what main has gained: {error}"
        )));
        Ok(())
    })
}
