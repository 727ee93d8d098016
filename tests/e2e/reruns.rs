//! Which failures the review reruns, how often, and what a pass on a rerun means.

use reprise_tests::Behaviour::{Answers, Late, StartsLate};
use reprise_tests::Features;

#[test]
fn a_timing_failure_passes_on_a_rerun_and_is_flaky() {
    let app = Features::start(&["cart"]);
    app.once("cart", Late);

    let report = app.run_with_reruns(&[]).assert_exit(0).report();

    report.assert_verdict("verified").assert_status("cart", "passed").only_finding().assert_is("flaky", "timing");
    let test = report.test("cart");
    assert_eq!(test.outcomes(), ["failed", "passed"]);
    assert!(test.flaky && test.attempts[0].failure().is_some(), "{test:#?}");
    assert!(test.attempts[1].hypothesis.is_some() && !test.attempts[1].alone, "{test:#?}");

    app.once("cart", Late);
    app.run_with_reruns(&["--fail-on-flaky"]).assert_exit(1).report().assert_status("cart", "passed");
    app.run_with_reruns(&["--fail-on-flaky"]).assert_exit(0);
}

#[test]
fn a_single_server_error_is_an_intermittent_issue() {
    let app = Features::start(&["cart"]);
    app.run(&[]).assert_exit(0);
    app.once("cart", Answers(500));

    let report = app.run_with_reruns(&[]).assert_exit(0).report();

    assert_eq!(report.test("cart").outcomes(), ["failed", "passed"]);
    let finding = report.assert_verdict("needs_attention").only_finding().assert_is("issues", "product_bug");
    assert!(finding.intermittent, "{finding:#?}");
}

#[test]
fn a_clear_failure_with_no_earlier_pass_is_not_rerun() {
    let app = Features::start(&["cart"]);
    app.set("cart", Answers(500));

    let report = app.run_with_reruns(&[]).assert_exit(1).report();

    assert_eq!(report.assert_verdict("broken").test("cart").outcomes(), ["failed"]);
    assert_eq!(app.saves("cart"), 1);
}

#[test]
fn a_test_is_rerun_at_most_twice_and_the_same_failure_twice_is_not_flaky() {
    let app = Features::start(&["same", "varied"]);
    app.run(&[]).assert_exit(0);
    app.set("same", Late);
    // A third rerun would pass.
    for behaviour in [Late, StartsLate, Late] {
        app.once("varied", behaviour);
    }

    let report = app.run_with_reruns(&[]).assert_exit(1).report();

    for id in ["same", "varied"] {
        let test = report.assert_status(id, "failed").test(id);
        assert!((2..=3).contains(&test.attempts.len()) && !test.flaky, "{test:#?}");
    }
    assert!(report.findings.iter().all(|finding| finding.section != "flaky"), "{:#?}", report.findings);
}

#[test]
fn rerun_never_and_no_reruns_leave_a_failure_as_it_is() {
    let app = Features::start(&["cart", "payment"]);
    app.test("payment", "payment", "rerun: never");
    app.once("payment", Late);
    app.once("cart", Late);

    let never = app.run_with_reruns(&["payment"]).assert_exit(1).report();
    let none = app.run_with_reruns(&["cart", "--no-reruns"]).assert_exit(1).report();

    for (report, id) in [(never, "payment"), (none, "cart")] {
        assert_eq!(report.test(id).outcomes(), ["failed"]);
        assert_eq!(report.only_finding().ids(), [id]);
        assert_eq!(app.saves(id), 1);
    }
}

#[test]
fn a_blocked_test_runs_once_its_upstream_passes_on_a_rerun() {
    let app = Features::start(&["create", "edit"]);
    app.test("edit", "edit", "needs: [create]");
    app.once("create", Late);

    let report = app.run_with_reruns(&[]).assert_exit(0).report();

    report.assert_verdict("verified").assert_all_passed(2);
    assert_eq!((app.saves("create"), app.saves("edit")), (2, 1));
}
