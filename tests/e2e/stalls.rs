//! A review whose rerun cannot start, or whose process dies, still gives the results that it had.

use reprise_tests::process::signal;
use reprise_tests::{Backend, Project, Site};
use rustix::process::Signal;

/// Its cause is unclear, so it is run again.
const FAILING: &[&str] = &[r#"I open "/""#, r#"{then: I see "Ready", timeout: 300ms}"#];

#[test]
fn a_review_whose_process_died_is_finished_by_the_next_command() {
    let site = Site::start();
    site.page("/", "<h1>Shop</h1><script>hit('rerun'); fetch('never')</script><script src='never'></script>");
    site.page_once("/", "<h1>Shop</h1>");
    let project = Project::new(&site);
    project.test("waits", "", FAILING);
    let mut running = project.reprise(&["run"]).spawn();
    running.wait_until(|| site.hit_lines() == ["POST rerun"]);
    signal(running.id(), Signal::KILL);
    running.wait();

    let report = project.reprise(&["runs", "show", "--json"]).output().assert_exit(0).report();

    report.assert_verdict("needs_attention").assert_status("waits", "failed");
    assert_eq!(report.test("waits").outcomes(), ["failed", "unverifiable"]);
}

#[test]
fn a_rerun_that_waits_past_the_deadline_is_dropped() {
    let site = Site::start();
    site.page("/", "<h1>Shop</h1>");
    site.page("/holder", "<h1>Shop</h1><script>hit('holding')</script>");
    site.page("/gate", "<h1>Shop</h1><script>hit('gate'); setInterval(() => fetch('flag').then((r) => r.ok && say('Open')), 50)</script>");
    let project = Project::configured(&site, &[], "review: {deadline: 1s}");
    project.test("waits", "locks: [till]", FAILING);
    project.test("gate", "", &[r#"I open "/gate""#, r#"{then: I see "Open", timeout: 120s}"#]);
    project.test("holder", "locks: [till]", &[r#"I open "/holder""#, r#"{then: I see "Never", timeout: 120s}"#]);
    // `waits` fails and frees its lock, and `gate` keeps the reruns back until another process has taken it.
    let mut first = project.reprise(&["run", "waits", "gate", "--workers", "2", "--json"]).spawn();
    first.wait_until(|| site.hit_lines().contains(&"POST gate".to_owned()));
    let mut second = project.prepare_run(Backend::Chromium, &["holder"]).spawn();
    second.wait_until(|| site.hit_lines().contains(&"POST holding".to_owned()));
    site.page("/flag", "open");

    let output = first.wait();

    let report = output.assert_exit(1).assert_mentions("deadline").report();
    assert_eq!(report.test("waits").outcomes(), ["failed"]);
    report.assert_status("gate", "passed");
}
