//! What a release stored opens whole. `tests/stored/make` shows how each fixture came about.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use reprise_tests::team::{Team, new_database, output};
use reprise_tests::{Invocation, Project, Site, files_under};
use serde_json::Value;

const SECRET_KEY: &str = "the-key-of-the-stored-servers-0123456789";

fn stored(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("stored").join(path)
}

/// The first place at which `new` lacks something that `old` has. It may have more fields.
fn loss(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(old), _) => old.iter().find_map(|(key, old)| Some(format!(".{key}{}", loss(old, &new[key])?))),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).enumerate().find_map(|(at, (old, new))| Some(format!("[{at}]{}", loss(old, new)?)))
        }
        _ => (old != new).then(|| format!(" was {old} and is {new}")),
    }
}

/// Asks again all that the release was asked. `reprise` makes a command from its arguments.
fn assert_same_answers(fixture: &Path, reprise: impl Fn(&[&str]) -> Invocation) {
    let text = fs::read_to_string(fixture.join("answers.json")).expect("the fixture has its answers");
    let mut answers: Vec<Value> = serde_json::from_str(&text).expect("the answers are JSON");
    assert!(answers.len() >= 15);
    for entry in &mut answers {
        // A schedule's next time moves on with the calendar.
        entry["answer"].as_array_mut().into_iter().flatten().for_each(|item| {
            item.as_object_mut().and_then(|fields| fields.remove("due_at"));
        });
        let command = Vec::from_iter(entry["command"].as_array().into_iter().flatten().filter_map(Value::as_str));
        assert_eq!(loss(&entry["answer"], &reprise(&command).output().json()), None, "{command:?}");
    }
}

fn load_sqlite(fixture: &Path, database: &Path) {
    let load = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(open(sys.argv[2]).read())";
    output(Command::new("python3").args(["-c", load]).arg(database).arg(fixture.join("database.sql")));
}

fn copy_evidence(fixture: &Path, folder: &Path) {
    output(Command::new("cp").arg("-R").arg(fixture.join("evidence")).arg(folder));
}

/// The pages that the stored tests ran on.
fn site() -> Site {
    let site = Site::start();
    for file in files_under(&stored("pages")) {
        let name = file.file_name().expect("a page has a name").to_string_lossy();
        site.page(&format!("/{name}"), &fs::read_to_string(&file).expect("a page is readable"));
    }
    site
}

/// The green tests pass only by their heal, their model's plan, their lesson and their secret.
fn assert_replays(run: Invocation, site: &Site) {
    let options = ["--tag", "green", "--model", "none", "--no-reruns", "--json", "--base-url", &site.url()];
    let report = run.args(&options).output().assert_exit(0).json();
    assert_eq!(report["counts"]["passed"], 5, "{report:#}");
}

#[test]
fn a_project_of_release_0_1_opens_whole_and_takes_new_runs() {
    let fixture = stored("0.1.0/local");
    let project = Project::copy_of("tests/stored/0.1.0/project");
    project.write(".reprise/.gitignore", "*\n");
    load_sqlite(&fixture, &project.path(".reprise/history.db"));
    copy_evidence(&fixture, &project.path(".reprise"));
    let reprise = |command: &[&str]| project.reprise(command).env("DOOR_PASSWORD", "plum-kettle-41");

    assert_same_answers(&fixture, reprise);
    reprise(&["runs", "show", "last", "--html", "report.html"]).output();
    assert!(project.read("report.html").contains("data:image/jpeg;base64,"));
    assert_replays(reprise(&["run"]), &site());
}

#[test]
fn a_server_of_release_0_1_opens_whole_on_sqlite() {
    let fixture = stored("0.1.0/sqlite");
    let data = Project::empty();
    load_sqlite(&fixture, &data.path("server.db"));
    assert_server_opens(&fixture, &data, &[]);
}

#[test]
fn a_server_of_release_0_1_opens_whole_on_postgresql() {
    let fixture = stored("0.1.0/postgres");
    let database = new_database();
    output(Command::new("psql").args([&database, "--set=ON_ERROR_STOP=1", "--file"]).arg(fixture.join("database.sql")));
    assert_server_opens(&fixture, &Project::empty(), &[("REPRISE_DATABASE_URL", &database)]);
}

fn assert_server_opens(fixture: &Path, data: &Project, settings: &[(&str, &str)]) {
    copy_evidence(fixture, data.root());
    let folder = data.root().to_string_lossy();
    let usual = [("REPRISE_DATA", &*folder), ("REPRISE_SECRET_KEY", SECRET_KEY), ("REPRISE_SLOTS", "2")];
    let team = Team::embedded(&[&usual, settings].concat());
    let project = Project::copy_of("tests/stored/0.1.0/project");
    let reprise = |command: &[&str]| team.sign_in(project.reprise(command));

    assert_same_answers(fixture, reprise);
    let token = fs::read_to_string(fixture.join("token.txt")).expect("the fixture has a token");
    reprise(&["runs", "fetch", "last"]).env("REPRISE_TOKEN", token.trim()).output().assert_exit(0);
    assert!(!files_under(&project.path(".reprise/evidence")).is_empty());
    reprise(&["changes", "merge", "SHOP-7"]).output().assert_exit(0);
    reprise(&["secrets", "list", "--origins"]).output().assert_mentions("http://127.0.0.1");
    let site = site();
    reprise(&["secrets", "allow", "DOOR_PASSWORD", &site.url()]).output().assert_exit(0);
    assert_replays(reprise(&["run", "--stored"]), &site);
}
