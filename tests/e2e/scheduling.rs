//! `needs`, roles and `locks`, judged by what the server saw.

use reprise_tests::process::signal;
use reprise_tests::{Backend, Project, Site};
use rustix::process::Signal;

#[test]
fn a_test_runs_after_what_it_needs_and_sees_what_that_remembered() {
    let site = Site::start();
    site.page("/new", r#"<script>hit("create?delay=500").then(() => say("Order number: A-1042"))</script>"#);
    site.page("/find", "<script>hit('find', location.search.slice(1))</script>");
    let project = Project::new(&site);
    project.test("a-find", "needs: [z-create]", &[r#"I open "/find?{{order}}""#, r#"I see "Done""#]);
    project.test(
        "z-create",
        "",
        &[r#"I open "/new""#, r#"I remember the "Order number" as "order""#, r#"I see "Done""#],
    );

    project.run(Backend::Chromium, &[]).assert_exit(0).report().assert_all_passed(2);

    assert_eq!(site.hit_lines(), ["POST create", "POST find A-1042"]);
}

#[test]
fn a_test_behind_a_failure_is_unverifiable_and_never_starts() {
    let site = Site::start();
    site.page("/", "<h1>Shop</h1>");
    let project = Project::configured(&site, &[], "roles:\n  shopper: {login: login}\n");
    project.test("login", "", &[r#"I open "/""#, r#"{then: I see "Welcome", timeout: 500ms}"#]);
    let blocked = [("direct", "needs: [login]"), ("indirect", "needs: [direct]"), ("as-shopper", "role: shopper")];
    for (id, fields) in blocked {
        project.test(id, fields, &[r#"I open "/hit/blocked""#, r#"I see "Done""#]);
    }
    project.test("apart", "", &[r#"I open "/hit/apart""#, r#"I see "Done""#]);

    let report = project.run(Backend::Chromium, &[]).assert_exit(1).report();

    report.assert_status("login", "failed").assert_status("apart", "passed");
    for (id, _) in blocked {
        report.assert_status(id, "unverifiable");
    }
    assert_eq!(site.hit_lines(), ["GET apart"]);
}

#[test]
fn tests_with_one_lock_never_overlap() {
    let (site, project) = locking_project();

    project.run(Backend::Chromium, &[]).assert_exit(0).report().assert_all_passed(3);

    assert_eq!(site.hit_lines(), ["GET enter", "GET leave"].repeat(3));
}

#[test]
fn a_lock_holds_between_two_runs_in_one_project() {
    let (site, project) = locking_project();

    let runs =
        [project.prepare_run(Backend::Chromium, &[]).spawn(), project.prepare_run(Backend::Chromium, &[]).spawn()];
    for run in runs {
        run.wait().assert_exit(0).report().assert_all_passed(3);
    }

    assert_eq!(site.hit_lines(), ["GET enter", "GET leave"].repeat(6));
}

#[test]
fn a_lock_of_a_run_that_was_killed_does_not_block_the_next() {
    let site = Site::start();
    site.page("/", "<p>Wait</p><script>hit('started')</script>");
    let project = Project::new(&site);
    project.test("stock", "locks: [stock]", &[r#"I open "/""#, r#"{then: I see "Ready", timeout: 60s}"#]);
    let mut killed = project.prepare_run(Backend::Chromium, &[]).spawn();
    killed.wait_until(|| !site.hits().is_empty());
    signal(killed.id(), Signal::KILL);
    killed.wait();
    site.page("/", "<p>Ready</p>");

    project.run(Backend::Chromium, &[]).assert_exit(0).report().assert_all_passed(1);
}

#[test]
fn each_attempt_has_its_own_unique_value() {
    let site = Site::start();
    let project = Project::new(&site);
    for id in ["one", "two"] {
        project.test(id, "", &[r#"I open "/hit/{{unique}}""#, r#"I see "Done""#]);
    }

    project.run(Backend::Chromium, &[]).assert_exit(0);
    project.run(Backend::Chromium, &[]).assert_exit(0);

    let mut values = site.hit_lines();
    values.sort();
    values.dedup();
    assert_eq!(values.len(), 4, "{values:?}");
}

#[test]
fn the_clean_up_runs_after_a_pass_and_a_failure_and_is_reported_apart() {
    let site = Site::start();
    let project = Project::new(&site);
    let after = "locks: [order]\nafter:\n  - I open \"/hit/clean\"";
    project.test("passes", after, &[r#"I open "/hit/work""#, r#"I see "Done""#]);
    project.test(
        "fails",
        after,
        &[r#"I open "/hit/work""#, r#"{then: I see "Shipped", timeout: 500ms}"#, r#"I see "Done""#],
    );

    let report = project.run(Backend::Chromium, &[]).assert_exit(1).report();

    assert_eq!(site.hit_lines(), ["GET work", "GET clean"].repeat(2));
    for (id, expected) in [("passes", vec!["passed", "passed"]), ("fails", vec!["passed", "failed", "skipped"])] {
        let attempt = &report.test(id).attempts[0];
        let statuses: Vec<&str> = attempt.steps.iter().map(|step| step.status.as_str()).collect();
        assert_eq!(statuses, expected);
        let after: Vec<(&str, &str)> =
            attempt.after.iter().map(|step| (step.text.as_str(), step.status.as_str())).collect();
        assert_eq!(after, [(r#"I open "/hit/clean""#, "passed")]);
    }
}

/// Three tests that stay a while between `enter` and `leave`, so that an overlap shows as two `enter`s in a row.
fn locking_project() -> (Site, Project) {
    let site = Site::start();
    let project = Project::new(&site);
    for (id, locks) in [("one", "locks: [stock]"), ("two", "locks: [stock, till]"), ("three", "locks: [till, stock]")] {
        project.test(id, locks, &[r#"I open "/hit/enter?delay=500""#, r#"I open "/hit/leave""#, r#"I see "Done""#]);
    }
    (site, project)
}
