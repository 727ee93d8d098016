//! `reprise tests`: a project's files between a folder and a server.

use crate::arguments::{Remote, Tests};
use crate::connection::Connection;
use crate::exit::{Exit, Failure};
use crate::folder::{Folder, make_ignored, write_atomically};
use crate::report::{self, plain, to_stdout};
use reprise_domain::change_sets::files::{self, ProjectFiles};
use reprise_domain::change_sets::overview::{Overview, Stage};
use reprise_domain::change_sets::set::{Known, REMOVAL};
use reprise_domain::recording;
use reprise_language::suite::change_set_key;
use reprise_language::text::{count, some};
use reprise_proto::v1;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::{fs, io};

/// What the folder knows of the server, as it is kept.
#[derive(Default, Serialize, Deserialize)]
struct Note {
    version: u32,
    project: String,
    #[serde(flatten)]
    known: Known,
}

const NOTE: &str = "pulled.json";

pub async fn tests(command: Tests, remote: &Remote) -> Result<Exit, Failure> {
    let folder = Folder::find(&[])?;
    match command {
        Tests::Push { branch, json, .. } => push(&folder, &Connection::to_server(remote, &folder)?, branch, json).await,
        Tests::Pull { branch, force } => {
            pull(&folder, &Connection::to_server(remote, &folder)?, &branch.unwrap_or_default(), force).await
        }
        Tests::List { branch, json } => {
            let (connection, branch) = (Connection::open(remote, &folder).await?, branch.unwrap_or_default());
            let all = listed(
                &ProjectFiles(connection.pull(&branch, true).await?.files),
                connection.change_set(&branch).await?.as_ref(),
            );
            let line = |test: &Value| {
                let [id, name, state] = ["id", "name", "state"].map(|field| test[field].as_str().unwrap_or_default());
                plain(&format!(
                    "{state:<9} {id:<32} {name}{}",
                    if test["verified"] == true { " (verified in a browser)" } else { "" }
                ))
            };
            connection.close().await;
            report::list(&all, json, "No test is kept.", |test| Ok(line(test)))
        }
    }
}

/// Each test, with the state of its proposal if it has one.
pub fn listed(files: &ProjectFiles, set: Option<&Overview>) -> Value {
    let test = |(id, test): (_, reprise_language::test::Test)| {
        let proposal = set
            .iter()
            .flat_map(|set| &set.proposals)
            .find(|proposal| proposal.path == test.about.file && proposal.state != Stage::Rejected);
        let (state, verified, about) = (
            proposal.map_or("main", |proposal| proposal.state.as_str()),
            proposal.map(|proposal| proposal.verified),
            test.about,
        );
        json!({"id": id, "name": about.name, "file": about.file, "priority": about.priority, "tags": about.tags, "skip": test.skip, "state": state, "verified": verified})
    };
    files.read().0.tests.into_iter().map(test).collect()
}

async fn push(folder: &Folder, server: &Connection, branch: Option<String>, as_json: bool) -> Result<Exit, Failure> {
    let ((tests, own), project) = (folder.everything()?, super::admin::project(server, folder)?);
    let (versions, v1::SubmitRequest { sources, assets, recordings, .. }) =
        (ProjectFiles::from(own.clone()).versions(), own.into());
    let files = v1::ProjectFiles { project: project.clone(), sources, assets, recordings };
    let Some(branch) = branch else {
        server.call(async |wire| wire.projects().push(files.clone()).await).await?;
        to_stdout(&plain(&format!("The server now keeps {} for {project}.", count(tests, "test"))));
        return write_note(folder, project, Known { bases: versions, ..Known::default() }).map(|()| Exit::Success);
    };
    let mut known = read_note(folder, &project)?;
    let seen = known
        .seen
        .clone()
        .into_iter()
        .map(|(path, (key, version))| (path, v1::SeenProposal { key, version }))
        .collect();
    let request = v1::PushRequest { files: Some(files), bases: known.bases.clone(), seen, branch };
    let set: Overview = server.read(async |wire| wire.changes().push(request.clone()).await).await?;
    for proposal in set
        .proposals
        .iter()
        .filter(|proposal| versions.get(&proposal.path).map_or(REMOVAL, String::as_str) == proposal.version)
    {
        known.seen.insert(proposal.path.clone(), (set.key.clone(), proposal.version.clone()));
    }
    write_note(folder, project, known)?;
    report::changes::print(&set, as_json, false)
}

/// A file that has changed only here stays as it is. One that has changed on both sides stops the whole pull.
async fn pull(folder: &Folder, server: &Connection, branch: &str, force: bool) -> Result<Exit, Failure> {
    let v1::PulledFiles { files, bases } = server.pull(branch, false).await?;
    let theirs = ProjectFiles(files);
    let project = server
        .project
        .clone()
        .or(theirs.read().0.config.and_then(|config| config.project))
        .unwrap_or_else(|| folder.name());
    if theirs.0.is_empty() {
        return Err(Failure::Usage(format!("the server keeps no tests for `{project}`")));
    }
    let (mut known, mut writes, mut clashes) = (read_note(folder, &project)?, Vec::new(), Vec::new());
    for path in BTreeSet::from_iter(theirs.0.keys().chain(known.bases.keys()).chain(known.seen.keys()).cloned()) {
        let path = &path;
        if !reprise_language::files::project::is_plain_path(path) {
            report::to_stderr(&report::warning(&format!(
                "{path} is hidden or outside the project, so it is not written"
            )));
            continue;
        }
        let ours = match fs::read(folder.root.join(path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(files::version(path, &read.map_err(|error| Failure::Usage(format!("{path}: {error}")))?)),
        };
        let (new, base) = (theirs.version(path), known.bases.get(path).cloned());
        // What has been pushed is kept in its change set, so it is not lost here.
        let is_pushed = known.seen.get(path).is_some_and(|(_, version)| version == ours.as_deref().unwrap_or(REMOVAL));
        match (new == base, recording::test_of(path).is_some()) {
            _ if ours == new => {}
            _ if force || ours == base => writes.push(path.clone()),
            (true, _) | (_, true) => continue,
            _ if is_pushed => writes.push(path.clone()),
            _ => clashes.push(path.clone()),
        }
        match new.as_ref() == bases.get(path) {
            true if is_pushed && ours != new => {}
            true => drop(known.seen.remove(path)),
            false => {
                drop(known.seen.insert(
                    path.clone(),
                    (change_set_key(branch).to_owned(), new.unwrap_or_else(|| REMOVAL.to_owned())),
                ))
            }
        }
    }
    if !clashes.is_empty() {
        let help = "Push them on a branch of their own first, or pull with --force to lose every change made here";
        return Err(Failure::Usage(plain(&format!(
            "nothing was pulled, since these differ here and have changed on the server: {}. {help}",
            some(clashes.iter().map(String::as_str))
        ))));
    }
    for path in &writes {
        let own = folder.root.join(path);
        let written =
            theirs.0.get(path).map_or_else(|| fs::remove_file(&own), |content| write_atomically(&own, content));
        written.map_err(|error| Failure::Unable(format!("{path}: {error}")))?;
    }
    to_stdout(&format!("{} changed.", count(writes.len(), "file")));
    write_note(folder, project, Known { bases, ..known }).map(|()| Exit::Success)
}

fn read_note(folder: &Folder, project: &str) -> Result<Known, Failure> {
    let path = folder.data().join(NOTE);
    let note = fs::read(&path).map_or_else(|_| Ok(Note::default()), |json| serde_json::from_slice::<Note>(&json));
    let note = note.map_err(|error| {
        Failure::Usage(format!("{} cannot be read, so remove it and pull again: {error}", path.display()))
    })?;
    Ok(if note.project == project { note.known } else { Known::default() })
}

fn write_note(folder: &Folder, project: String, known: Known) -> Result<(), Failure> {
    let json = serde_json::to_vec(&Note { version: 1, project, known }).map_err(Failure::unable)?;
    let written = make_ignored(&folder.data()).and_then(|()| write_atomically(&folder.data().join(NOTE), &json));
    // A checkout may be read-only.
    written.or_else(|error| {
        report::to_stderr(&report::warning(&format!(
            ".reprise/{NOTE} could not be written, so the next push cannot tell what main has gained: {error}"
        )));
        Ok(())
    })
}
