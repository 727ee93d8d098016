//! Damaged storage and output that cannot be written get a clear answer, and lose nothing.

use reprise_tests::{Backend, Project, Site, binary};
use std::fs;
use std::process::Command;

fn subject() -> (Site, Project) {
    let site = Site::start();
    site.page("/", "<p>a\u{ffff}b</p>");
    let project = Project::configured(&site, &["timeout: 200ms"], "");
    project.test("fine", "", &[r#"I send a GET request to "/""#, "the response status is 200"]);
    (site, project)
}

#[test]
fn a_damaged_history_is_named_with_its_remedy_and_is_left_as_it_is() {
    let (_site, project) = subject();
    project.reprise(&["run"]).output().assert_exit(0);
    project.reprise(&["doctor"]).output().assert_exit(0).assert_mentions("the history in");
    let history = project.path(".reprise/history.db");
    let sound = fs::read(&history).unwrap();

    for damaged in [sound[..50_000].to_vec(), b"not a database\n".repeat(99)] {
        fs::write(&history, &damaged).unwrap();
        for command in [&["run"][..], &["runs", "list"], &["doctor"]] {
            project
                .reprise(command)
                .output()
                .assert_exit(3)
                .assert_mentions("history.db")
                .assert_mentions("move it away");
        }
        assert!(fs::read(&history).unwrap() == damaged);
    }
}

#[test]
fn a_report_is_well_formed_and_lost_output_exits_3() {
    let (_site, project) = subject();
    project.test("odd", "", &[r#"I send a GET request to "/""#, r#"the response body is "x""#]);

    project.reprise(&["run", "--no-reruns", "--junit", "junit.xml"]).output().assert_exit(1);
    assert!(!project.read("junit.xml").contains('\u{ffff}'));

    let mut run = project.reprise(&["run", "fine", "--json"]).into_command();
    assert_eq!(run.stdout(fs::File::create("/dev/full").unwrap()).output().unwrap().status.code(), Some(3));
}

#[test]
fn a_snapshot_that_cannot_be_stored_does_not_end_the_run() {
    let (_site, project) = subject();
    project.test("page", "", &[r#"I open "/""#, r#"I do not see "Error""#]);
    project.write(".reprise/evidence", "a file is in the folder's place");

    project.run(Backend::Chromium, &[]).report().assert_all_passed(2);
}

#[test]
fn a_full_disk_is_named_with_its_file() {
    let (_site, project) = subject();
    fs::create_dir(project.path(".reprise")).unwrap();
    // The command gets a file system of its own, which is too small for a history.
    let script = r#"mount -t tmpfs -o size=32k tmpfs .reprise && exec "$0" run"#;
    let mut run = Command::new("unshare");
    run.args(["--map-root-user", "--mount", "sh", "-c", script]).arg(binary()).current_dir(project.root());

    let output = run.output().unwrap();

    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(3) && said.contains("history.db") && said.contains("full"), "{said}");
}
