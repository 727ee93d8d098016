//! Findings and verdicts, and the places where a review is read.

use reprise_tests::Behaviour::{Answers, Reworded, Throws};
use reprise_tests::{Backend, Features, Invocation};

const HEADLINE: &str = "1 issue to fix";

#[test]
fn a_run_that_passes_is_verified_and_its_summary_answers_the_purpose() {
    let app = Features::start(&["cart"]);
    app.configure("plans:\n  smoke: {tests: [cart], purpose: Shoppers can fill a cart}");

    let report = app.run_with_reruns(&["--plan", "smoke"]).assert_exit(0).report();

    report.assert_verdict("verified");
    assert!(report.findings.is_empty() && report.regressions.is_empty(), "{report:#?}");
    assert!(report.summary.as_deref().unwrap().contains("can fill a cart"), "{:?}", report.summary);
    let test = report.test("cart");
    assert!(!test.flaky && test.cause.is_none() && test.attempts[0].hypothesis.is_none(), "{test:#?}");
}

#[test]
fn ten_tests_on_one_failing_endpoint_are_one_issue() {
    let app = Features::start(&[]);
    app.set("cart", Answers(500));
    for number in 0..10 {
        app.test(&format!("cart-{number}"), "cart", "");
    }

    let report = app.run_with_reruns(&[]).assert_exit(1).report();

    let finding = report.assert_verdict("broken").only_finding().assert_is("issues", "product_bug");
    assert_eq!(finding.ids(), report.ids());
    assert_eq!((report.headline.as_deref(), finding.confidence.as_str()), (Some(HEADLINE), "high"));
    assert!(finding.text().contains("/cart/hit/save") && finding.text().contains("500"), "{finding:#?}");
    assert!(!finding.intermittent && !finding.evidence.is_empty(), "{finding:#?}");
    assert!(report.tests.iter().all(|test| test.cause.as_deref() == Some("product_bug")), "{report:#?}");
}

#[test]
fn different_bugs_are_different_issues_though_they_look_alike() {
    let app = Features::start(&["cart", "profile", "search"]);
    app.set("cart", Answers(500));
    app.set("profile", Answers(500));
    app.set("search", Throws);

    let report = app.run(&[]).assert_exit(1).report();

    let mut issues: Vec<_> =
        report.findings.iter().map(|finding| finding.assert_is("issues", "product_bug").ids()).collect();
    issues.sort();
    assert_eq!(issues, [["cart"], ["profile"], ["search"]]);
}

#[test]
fn blocked_tests_join_the_finding_of_what_blocked_them() {
    let app = Features::start(&["login", "cart"]);
    app.configure("roles:\n  shopper: {login: login}");
    app.test("as-shopper", "cart", "role: shopper");
    app.test("direct", "cart", "needs: [login]");
    app.test("indirect", "cart", "needs: [direct]");
    app.set("login", Answers(500));

    let report = app.run_with_reruns(&[]).assert_exit(1).report();

    assert_eq!(report.only_finding().ids(), ["as-shopper", "direct", "indirect", "login"]);
    for id in ["as-shopper", "direct", "indirect"] {
        report.assert_status(id, "unverifiable");
    }
    assert_eq!(app.saves("cart"), 1);
}

#[test]
fn a_rewording_among_old_noise_is_a_test_to_update_and_is_not_edited() {
    let app = Features::start(&[]);
    let page =
        |heading: &str| format!("<h1>{heading}</h1><script>fetch('hit/metrics?status=500'); chat.open()</script>");
    app.site.page("/", &page("Your recent orders"));
    app.project.test("orders", "", &[r#"I open "/""#, r#"I see "Your recent orders""#]);
    let written = app.project.read("orders.test.yaml");
    app.run(&[]).assert_exit(0).report().assert_verdict("verified");
    app.site.page("/", &page("Your latest orders"));

    let report = app.run_with_reruns(&[]).assert_exit(1).report();

    let finding = report.assert_verdict("needs_attention").only_finding().assert_is("tests_to_update", "outdated_test");
    assert!(finding.suggestion.as_deref().unwrap().contains("Your latest orders"), "{finding:#?}");
    assert!(!finding.text().contains("metrics"), "{finding:#?}");
    assert_eq!(app.project.read("orders.test.yaml"), written);
}

#[test]
fn review_diagnose_and_compare_read_past_runs() {
    let app = Features::start(&["basket", "profile"]);
    let good = app.run(&[]).assert_exit(0).report().run;
    app.set("basket", Answers(500));
    app.set("profile", Reworded);
    let report = app.run(&[]).assert_exit(1).report();
    let bad = report.run.as_str();
    let headline = report.headline.as_deref().unwrap();
    let reprise = |args: &[&str]| app.project.reprise(args).output();

    let reviews: [&[&str]; 4] = [&["review"], &["review", "last"], &["review", bad], &["review", bad, "--markdown"]];
    for args in reviews {
        reprise(args).assert_exit(0).assert_mentions(headline).assert_mentions("basket").assert_mentions("profile");
    }
    let markdown = reprise(&["review", "--markdown"]);
    assert!(markdown.stdout.lines().any(|line| line.starts_with('#')), "{markdown}");
    reprise(&["review", &good]).assert_exit(0).assert_mentions("Verified");

    reprise(&["diagnose", bad, "basket"]).assert_exit(0).assert_mentions("/basket/hit/save").assert_mentions("500");
    reprise(&["compare", &good, "last"]).assert_mentions("basket").assert_mentions("profile");

    let mistakes: [&[&str]; 3] = [&["review", "absent"], &["diagnose", bad, "absent"], &["compare", "absent", bad]];
    for args in mistakes {
        assert_ne!(reprise(args).assert_mentions("absent").code, Some(0), "{args:?}");
    }
}

#[test]
fn the_review_leads_the_terminal_output_and_the_html() {
    let app = Features::start(&["basket", "wishlist"]);
    app.set("basket", Answers(500));

    let output = Invocation::run(app.project.root(), Backend::Chromium, &["--html", "report.html"]).output();

    output.assert_exit(1).assert_mentions("Broken");
    let (before, after) = output.stdout.split_once(HEADLINE).unwrap_or_else(|| panic!("no headline\n{output}"));
    assert!(!before.contains("basket") && after.contains("basket"), "{output}");
    let html = app.project.read("report.html");
    let (_, body) = html.split_once("<body").unwrap();
    let (before, after) = body.split_once(HEADLINE).unwrap();
    assert!(!before.contains("basket") && !before.contains("wishlist"), "{before}");
    assert!(after.contains("/basket/hit/save") && after.contains("data:image/"), "the issue lacks its proof");
}
