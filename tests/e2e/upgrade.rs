//! What an earlier release stored opens whole.

use std::process::Command;

use reprise_tests::team::output;
use reprise_tests::{Features, Project};
use serde_json::Value;

/// Everything in `old` is in `new`, which may have more fields.
fn is_within(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => old.iter().all(|(key, value)| new.get(key).is_some_and(|new| is_within(value, new))),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
        }
        _ => old == new,
    }
}

/// `stored/history-1.sql` has a run that ended and one whose process was killed, and `history-1.json` is what that
/// release showed of the first.
#[test]
fn a_history_of_format_1_opens_whole_and_takes_new_runs() {
    let (Features { project, site: _site }, stored) = (Features::start(&["save"]), Project::copy_of("tests/stored"));
    project.write(".reprise/.gitignore", "*\n");
    let load = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(open(sys.argv[2]).read())";
    output(
        Command::new("python3")
            .args(["-c", load])
            .arg(project.path(".reprise/history.db"))
            .arg(stored.path("history-1.sql")),
    );
    let old: Value = serde_json::from_str(&stored.read("history-1.json")).unwrap();
    let json = |args: &[&str]| project.reprise(args).args(&["--json"]).output().assert_exit(0).json();

    let new = json(&["runs", "show", old["run"].as_str().unwrap()]);

    assert!(is_within(&old, &new), "{new:#}");
    assert_eq!(json(&["runs", "show", "last"])["state"], "cancelled");
    assert_eq!(json(&["todos", "list"]).as_array().unwrap().len(), 1);
    project
        .reprise(&["runs", "watch", old["run"].as_str().unwrap()])
        .output()
        .assert_exit(1)
        .assert_mentions("1 passed");
    assert_eq!(json(&["run"])["verdict"], "verified");
}
