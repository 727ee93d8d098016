//! The exit code of `reprise run`, which is all that a CI job reads.

use reprise_tests::{Backend, Project, Site};

const PASSING: &[&str] = &[r#"I open "/hit/visit""#, r#"I see "Done""#];

#[test]
fn a_skipped_test_does_not_run_says_why_and_exits_0() {
    let site = Site::start();
    let project = Project::new(&site);
    project.test("runs", "", PASSING);
    project.test("rests", "skip: the till is being replaced", PASSING);

    let output = project.run(Backend::Chromium, &[]);

    output.assert_exit(0).assert_mentions("the till is being replaced");
    output.report().assert_status("runs", "passed").assert_status("rests", "skipped");
    assert_eq!(site.hit_lines(), ["GET visit"]);
}

#[test]
fn a_test_that_checks_nothing_exits_1() {
    let site = Site::start();
    let project = Project::new(&site);
    project.test("looks", "", &[r#"I open "/hit/visit""#]);

    project.run(Backend::Chromium, &[]).assert_exit(1).report().assert_status("looks", "not_verified");
}

#[test]
fn bad_usage_and_an_empty_selection_exit_2_and_run_nothing() {
    let site = Site::start();
    let project = Project::new(&site);
    project.test("visit", "", PASSING);
    let mistakes: [&[&str]; 7] = [
        &["--no-such-option"],
        &["--tag", "unused"],
        &["--plan", "unknown"],
        &["--env", "unknown"],
        &["--shard", "3/2"],
        &["--evidence", "some"],
        &["missing.test.yaml"],
    ];
    for args in mistakes {
        let output = project.run(Backend::Chromium, args);
        assert_eq!(output.code, Some(2), "{args:?}\n{output}");
    }
    assert!(site.hits().is_empty());
}

#[test]
fn one_invalid_file_exits_2_and_runs_nothing() {
    let site = Site::start();
    let project = Project::new(&site);
    project.test("sound", "", PASSING);
    project.write("broken.test.yaml", "steps: [\n");

    project.run(Backend::Chromium, &[]).assert_exit(2).assert_mentions("broken.test.yaml");

    assert!(site.hits().is_empty());
}

#[test]
fn a_sentence_that_needs_a_model_exits_2_before_any_browser_starts() {
    let site = Site::start();
    let project = Project::new(&site);
    project.test("typo", "", &[r#"I open "/""#, r#"I clikc "Save""#, r#"I see "Done""#]);

    // Had a browser been looked for, its absence would have made this a 3.
    let output = project.prepare_run(Backend::Chromium, &[]).env("REPRISE_CHROMIUM", "/nonexistent").output();

    output.assert_exit(2).assert_mentions("typo.test.yaml:3:").assert_mentions("I click");
}

#[test]
fn a_missing_browser_exits_3() {
    let site = Site::start();
    let project = Project::new(&site);
    project.test("visit", "", PASSING);

    let output = project.prepare_run(Backend::Chromium, &[]).env("REPRISE_CHROMIUM", "/nonexistent").output();

    output.assert_exit(3).assert_mentions("/nonexistent");
}
