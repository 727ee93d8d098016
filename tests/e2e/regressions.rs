//! What counts as newly failing, and what `--gate-regressions` excuses.

use reprise_tests::Behaviour::{Answers, FailsToLoad, Hangs, Works};
use reprise_tests::process::signal;
use reprise_tests::{Backend, Features, Invocation, Output};
use rustix::process::Signal;

const GATE: &str = "--gate-regressions";
const FIRST: &str = "aaa1111";
const SECOND: &str = "bbb2222";
const THIRD: &str = "ccc3333";

#[test]
fn only_new_failures_are_listed_with_their_domain_runs_and_commits() {
    let app = Features::start(&["add", "remove", "legacy", "search"]);
    for id in ["add", "remove"] {
        app.test(id, id, "domain: trolley");
    }
    app.set("legacy", Answers(500));
    let before = app.run(&["--commit", FIRST]).assert_exit(1).report();
    assert!(before.regressions.is_empty(), "{:?}", before.regressions);
    app.set("add", Answers(500));
    app.set("remove", Answers(500));

    let output = app.run(&["--commit", SECOND, "--pr", "142", "--triggered-by", "nightly", "--deployment", "v2.7.1"]);

    assert_eq!(regressions(output.assert_exit(1)), ["add", "remove"]);
    let review = app.project.reprise(&["review"]).output();
    for part in ["trolley", FIRST, SECOND, "v2.7.1", before.run.as_str(), output.report().run.as_str()] {
        review.assert_mentions(part);
    }
}

#[test]
fn partial_and_cancelled_runs_hide_nothing() {
    let app = Features::start(&["cart", "search"]);
    app.run(&[]).assert_exit(0);
    app.set("cart", Hangs);
    app.run(&["search"]).assert_exit(0);
    let mut cancelled = app.project.prepare_run(Backend::Chromium, &["cart"]).spawn();
    cancelled.wait_until(|| app.saves("cart") == 2);
    signal(cancelled.id(), Signal::TERM);
    cancelled.wait().assert_exit(130);
    app.set("cart", Answers(500));

    assert_eq!(regressions(&app.run(&[])), ["cart"]);
}

#[test]
fn another_environment_is_no_baseline() {
    let app = Features::start(&["cart"]);
    let staging = format!("  staging:\n    base_url: http://localhost:{}\n    timeout: 500ms", app.site.other_port());
    app.configure(&staging);
    app.run(&["--commit", FIRST]).assert_exit(0);
    app.set("cart", Answers(500));

    assert!(regressions(app.run(&["--env", "staging", "--commit", SECOND]).assert_exit(1)).is_empty());
    assert_eq!(regressions(app.run(&[GATE, "--commit", THIRD]).assert_exit(1)), ["cart"]);
}

#[test]
fn a_branch_is_compared_with_its_base() {
    let app = Features::start(&["cart"]);
    app.run(&["--branch", "main", "--commit", FIRST]).assert_exit(0);
    app.set("cart", Answers(500));

    // The branch's own first failure must not excuse its second.
    for commit in [SECOND, THIRD] {
        let output = app.run(&[GATE, "--branch", "redesign", "--base-branch", "main", "--commit", commit]);
        assert_eq!(regressions(output.assert_exit(1)), ["cart"]);
    }
}

#[test]
fn the_gate_excuses_an_earlier_commits_failure_and_changes_only_the_exit_code() {
    let app = Features::start(&["cart", "search"]);
    app.set("cart", Answers(500));
    app.run(&["--commit", FIRST]).assert_exit(1);

    let output = app.run(&[GATE, "--commit", SECOND, "--junit", "junit.xml"]);

    let report = output.assert_exit(0).report();
    report.assert_verdict("broken").assert_status("cart", "failed").only_finding().assert_is("issues", "product_bug");
    assert!(app.project.read("junit.xml").contains("<failure"));
    app.run(&["--commit", SECOND]).assert_exit(1);

    app.configure("review: {gate_regressions: true}");
    app.run(&["--commit", SECOND]).assert_exit(0);
    app.set("search", Answers(500));
    assert_eq!(regressions(app.run(&["--commit", THIRD]).assert_exit(1)), ["search"]);
}

#[test]
fn the_gate_does_not_excuse_another_step_or_another_cause() {
    let app = Features::start(&["other-step", "other-cause"]);
    app.set("other-step", Answers(500));
    app.set("other-cause", Answers(503));
    app.run(&["--commit", FIRST]).assert_exit(1);
    app.set("other-step", FailsToLoad);
    app.set("other-cause", Answers(500));

    for id in ["other-step", "other-cause"] {
        app.run(&[id, GATE, "--commit", SECOND]).assert_exit(1);
    }
}

#[test]
fn the_gate_excuses_nothing_with_no_baseline_or_on_the_same_commit() {
    let app = Features::start(&["cart"]);
    app.set("cart", Answers(500));
    for _ in 0..2 {
        app.run(&[GATE, "--commit", FIRST]).assert_exit(1);
    }

    app.set("cart", Works);
    app.run(&[GATE, "--commit", SECOND]).assert_exit(0);
    app.set("cart", Answers(500));
    for _ in 0..2 {
        app.run(&[GATE, "--commit", THIRD]).assert_exit(1);
    }
}

#[test]
fn the_commit_comes_from_github_actions_or_gitlab_ci() {
    let app = Features::start(&["cart"]);
    let run = || Invocation::run(app.project.root(), Backend::Chromium, &[]);
    run().env("GITHUB_ACTIONS", "true").env("GITHUB_SHA", FIRST).output().assert_exit(0);
    app.set("cart", Answers(500));

    let output = run().env("GITLAB_CI", "true").env("CI_COMMIT_SHA", SECOND).output();

    output.assert_exit(1).assert_mentions(FIRST).assert_mentions(SECOND);
}

#[track_caller]
fn regressions(output: &Output) -> Vec<String> {
    let mut ids = output.report().regressions;
    ids.sort();
    ids
}
