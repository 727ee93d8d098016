//! Pages that hang, browsers that die and runs that are interrupted.

use std::fs;
use std::time::Duration;

use reprise_tests::process::{Process, descendants, eventually, signal};
use reprise_tests::{Backend, Output, Project, Site};
use rustix::process::Signal;

const WAITING_STEPS: &[&str] = &[r#"I open "/""#, r#"{then: I see "Ready", timeout: 60s}"#];
const NOT_READY: &str = "<p>Wait</p><script>hit('started')</script>";

on_both_protocols!(
    a_page_that_hangs_ends_only_its_own_test,
    ctrl_c_leaves_nothing_behind,
    kill_9_leaves_nothing_behind
);

fn a_page_that_hangs_ends_only_its_own_test(backend: Backend) {
    let site = Site::start();
    site.page("/", "<h1>Shop</h1>");
    // The loop is bounded so that a browser which escapes the run still stops burning a core.
    site.page(
        "/busy",
        r#"<button onclick="for (const end = Date.now() + 150000; Date.now() < end; );">Freeze</button>"#,
    );
    let project = Project::new(&site);
    // With one worker and a sound test at each end, one of them follows a hang whatever the order.
    for id in ["a-sound", "z-sound"] {
        project.test(id, "", &[r#"I open "/""#, r#"I see "Shop""#]);
    }
    project.test(
        "busy",
        "",
        &[r#"I open "/busy""#, r#"{when: I click "Freeze", timeout: 1s}"#, r#"{then: I see "Freeze", timeout: 1s}"#],
    );
    project.test("silent", "", &[r#"{given: I open "/never", timeout: 1s}"#, r#"I do not see "Error""#]);

    let report = project.run(backend, &["--workers", "1"]).assert_exit(1).report();

    report.assert_status("a-sound", "passed").assert_status("z-sound", "passed");
    for id in ["busy", "silent"] {
        let test = report.test(id);
        assert_ne!(test.status, "passed", "{id}");
        assert!(test.attempts[0].failure().is_some_and(|(_, step)| !step.message().is_empty()), "{test:#?}");
    }
}

#[test]
fn a_browser_that_is_killed_ends_only_its_attempt() {
    let site = Site::start();
    site.page("/", NOT_READY);
    let project = Project::new(&site);
    project.test("one", "", WAITING_STEPS);
    project.test("two", "", WAITING_STEPS);
    let mut run = project.prepare_run(Backend::Chromium, &["--workers", "1"]).spawn();
    run.wait_until(|| !site.hits().is_empty());

    site.page("/", "<p>Ready</p>");
    let browser: Vec<Process> = descendants(run.id()).into_iter().filter(Process::is_browser).collect();
    assert!(!browser.is_empty(), "the run has no browser among its descendants");
    browser.iter().for_each(Process::kill);

    let report = run.wait().report();
    let struck: Vec<_> = report.tests.iter().filter(|test| test.attempts[0].status != "passed").collect();
    assert_eq!((report.tests.len(), struck.len()), (2, 1), "{report:#?}");
    assert!(struck[0].attempts[0].failure().is_some_and(|(_, step)| !step.message().is_empty()), "{report:#?}");
}

fn ctrl_c_leaves_nothing_behind(backend: Backend) {
    interrupt(backend, Signal::INT).assert_exit(130);
}

fn kill_9_leaves_nothing_behind(backend: Backend) {
    assert_eq!(interrupt(backend, Signal::KILL).code, None);
}

/// Signals a run in the middle of a step, and asserts that its processes and temporary files go away.
fn interrupt(backend: Backend, how: Signal) -> Output {
    let site = Site::start();
    site.page("/", NOT_READY);
    let project = Project::new(&site);
    project.test("waits", "", WAITING_STEPS);
    // Short, because browsers put sockets in it and a socket's path has about 100 bytes.
    let scratch = tempfile::Builder::new().prefix("e").tempdir_in("/tmp").expect("a temporary folder");
    let mut run = project.prepare_run(backend, &[]).env("TMPDIR", scratch.path()).spawn();
    run.wait_until(|| !site.hits().is_empty());
    let family = descendants(run.id());
    assert!(family.iter().any(Process::is_browser), "the run has no browser among {family:?}");

    signal(run.id(), how);
    let output = run.wait();

    let leftovers = || -> Vec<String> {
        let files = fs::read_dir(scratch.path()).expect("the temporary folder is still there").flatten();
        let processes = family.iter().filter(|process| process.is_alive()).map(|process| format!("{process:?}"));
        processes.chain(files.map(|file| file.path().display().to_string())).collect()
    };
    eventually(Duration::from_secs(30), || leftovers().is_empty());
    let left = leftovers();
    family.iter().for_each(Process::kill);
    assert!(left.is_empty(), "left behind: {left:#?}\n{output}");
    output
}
