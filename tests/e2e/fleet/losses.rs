//! Runners and servers that go away in the middle of a run.

use reprise_tests::process::{Process, descendants, signal};
use reprise_tests::team::Team;
use rustix::process::Signal;

use super::Gated;

const SHORT_LEASE: &[(&str, &str)] = &[("REPRISE_LEASE", "4s")];
const ONE_SLOT: &[&str] = &["--slots", "1"];

#[test]
fn a_killed_runner_is_no_failure_and_leaves_no_browser() {
    let team = Team::on_services(SHORT_LEASE);
    let gated = Gated::new(&[("again", ""), ("once", "rerun: never")]);
    let doomed = team.runner("doomed", &["--slots", "2"]);
    let mut run = team.run(&gated.project, &["--fail-on-flaky"]).spawn();
    run.wait_until(|| gated.posts("started").len() == 2);

    let browsers = descendants(doomed.id());
    signal(doomed.id(), Signal::KILL);
    team.until("its browsers are gone", || !browsers.iter().any(Process::is_alive));
    gated.open();
    let _heir = team.runner("heir", ONE_SLOT);

    let report = run.wait().assert_exit(1).assert_mentions("its runner was lost").report();
    let again = report.test("again");
    assert_eq!((again.status.as_str(), again.flaky, &again.cause), ("passed", false, &None));
    assert_eq!(
        again.attempts.iter().map(|attempt| (attempt.lost, attempt.runner.as_str())).collect::<Vec<_>>(),
        [(true, "doomed"), (false, "heir")]
    );
    report.assert_status("once", "unverifiable").only_finding().assert_is("setup", "environment");
    let started = gated.posts("started");
    assert_eq!((started.len(), gated.posts("finished")), (3, started[2..].to_vec()));
    assert!(!started[..2].contains(&started[2]), "the new attempt has the old one's unique value");
}

#[test]
fn a_runner_that_wakes_after_its_lease_does_nothing_more() {
    let team = Team::on_services(SHORT_LEASE);
    let gated = Gated::new(&[("order", "locks: [stock]\nafter: [I click \"Finish\"]")]);
    let sleeper = team.runner("sleeper", ONE_SLOT);
    let mut run = team.run(&gated.project, &[]).spawn();
    run.wait_until(|| gated.posts("started").len() == 1);

    signal(sleeper.id(), Signal::STOP);
    gated.open();
    let heir = team.runner("heir", ONE_SLOT);
    let report = run.wait().assert_exit(0).report();
    let shown = || team.reprise(&["runs", "show", &report.run, "--json"]).output().stdout;
    let before = shown();
    signal(heir.id(), Signal::TERM);
    heir.wait().assert_exit(0);
    signal(sleeper.id(), Signal::CONT);

    // Its one slot is free only once it has let go of the old attempt.
    let next = Gated::new(&[("next", "")]);
    next.open();
    assert_eq!(
        team.run(&next.project, &[]).output().assert_exit(0).report().test("next").attempts[0].runner,
        "sleeper"
    );
    assert_eq!(gated.posts("finished"), [1, 1].map(|index| gated.posts("started")[index].clone()));
    assert_eq!(shown(), before);
}

#[test]
fn a_run_and_its_client_outlive_their_server() {
    let mut team = Team::embedded(&[]);
    let gated = Gated::new(&[("first", ""), ("second", "needs: [first]")]);
    let _runner = team.runner("steady", ONE_SLOT);
    let mut run = team.run(&gated.project, &[]).spawn();
    run.wait_until(|| gated.posts("started").len() == 1);

    team.server = None;
    gated.open();
    run.wait_until(|| gated.posts("finished").len() == 1);
    team.restart();

    let output = run.wait();
    output.assert_exit(0).assert_mentions("the server is away").report().assert_all_passed(2);
    assert_eq!((gated.posts("started").len(), output.stderr.matches("  passed ").count()), (2, 2), "{output}");
    assert!(gated.project.recording("first").contains("Finish"));
}

#[test]
fn sigterm_finishes_what_it_can_and_hands_back_the_rest() {
    let team = Team::embedded(&[]);
    let gated = Gated::new(&[("a", ""), ("b", ""), ("c", "")]);
    let patient = team.runner("patient", ONE_SLOT);
    let hasty = team.runner("hasty", &["--slots", "1", "--drain", "100ms"]);
    let mut run = team.run(&gated.project, &[]).spawn();
    run.wait_until(|| gated.posts("started").len() == 2);

    signal(patient.id(), Signal::TERM);
    signal(hasty.id(), Signal::TERM);
    hasty.wait().assert_exit(0);
    gated.open();
    patient.wait().assert_exit(0);
    assert_eq!(
        (team.runners().len(), gated.posts("finished").len(), team.demand("")["ready"].as_u64()),
        (0, 1, Some(2))
    );
    let _heir = team.runner("heir", ONE_SLOT);

    let report = run.wait().assert_exit(0).assert_mentions("its runner was stopped").report();
    let mut attempts: Vec<_> = report
        .tests
        .iter()
        .flat_map(|test| &test.attempts)
        .map(|attempt| (attempt.runner.as_str(), attempt.lost))
        .collect();
    attempts.sort_unstable();
    assert_eq!(attempts, [("hasty", true), ("heir", false), ("heir", false), ("patient", false)]);
    assert!(report.findings.is_empty(), "{report:#?}");
}

#[test]
fn a_runner_whose_browser_does_not_start_fails_no_test() {
    let team = Team::embedded(&[]);
    let gated = Gated::new(&[("a", "rerun: never"), ("b", "")]);
    let _broken = team.reprise(&["runner", "--slots", "1"]).env("REPRISE_CHROMIUM", "/bin/false").spawn();
    let mut run = team.run(&gated.project, &[]).spawn();
    run.wait_for_line("had no browser");

    gated.open();
    let _sound = team.runner("sound", ONE_SLOT);

    run.wait().assert_exit(0).report().assert_verdict("verified");
}

#[test]
fn a_failure_stands_when_its_runner_is_lost_during_the_clean_up() {
    let team = Team::embedded(SHORT_LEASE);
    let gated = Gated::new(&[]);
    gated.site.page("/shop", "<h1>Sold out</h1>");
    let clean_up = r#"after: [I open "/", {then: I see "Ready", timeout: 170s}]"#;
    gated.project.test("order", clean_up, &[r#"I open "/shop""#, r#"{then: I see "In stock", timeout: 300ms}"#]);
    let doomed = team.runner("doomed", ONE_SLOT);
    let mut run = team.run(&gated.project, &["--no-reruns"]).spawn();
    let stored = || team.reprise(&["runs", "show", "last", "--json"]).output().stdout;
    run.wait_until(|| !gated.posts("started").is_empty() && stored().contains(r#"I open \"/\""#));

    signal(doomed.id(), Signal::KILL);
    gated.site.page("/shop", "<h1>In stock</h1>");
    gated.open();
    let _heir = team.runner("heir", ONE_SLOT);

    assert_eq!(run.wait().assert_exit(1).report().test("order").outcomes(), ["failed"]);
}
