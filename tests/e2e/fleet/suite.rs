//! The rest of this suite once more, with every run sent through Kafka, Redis, PostgreSQL and S3.

use std::process::Command;

use reprise_tests::team::{ADMIN_TOKEN, Team, output};
use reprise_tests::{SUITE_SERVER, SUITE_TOKEN};

/// The runners choose the protocol, so no test runs once for each.
const LEFT_OUT: &[&str] = &[
    "fleet::",
    "firefox",
    "chromedriver",
    // These are about the process that `reprise run` is, or its own browsers and history.
    "app::",
    "marks::",
    "check::",
    "damage::",
    "grid::",
    "lifecycle::",
    "oracle::",
    "targets::",
    "upgrade::",
    "trust::",
    "back_ends::",
    "evidence::",
    "isolation::nothing_passes",
    "team::",
    // How a page is read does not depend on how its job travels. The cases that stay bring files, keep recordings, or
    // depend on the runner.
    "conformance::acting",
    "conformance::browsing",
    "conformance::checking",
    "conformance::finding",
    "conformance::timing",
    "conformance::working_widgets",
    "the_django_admin",
    "a_single_page_application",
    "the_widget_gallery",
    "a_missing_browser_exits_3",
    "a_review_whose_process_died",
    // Of a server's pictures and snapshots, only those of failures and heals come unasked.
    "a_credential_in_an_address",
    "evidence_all_keeps_a_picture",
];

#[test]
fn the_suite_passes_on_two_runners_of_which_one_is_on_webdriver() {
    let team = Team::on_services(&[("OTEL_SDK_DISABLED", "true")]);
    let _runners =
        [team.runner("cdp", &["--slots", "2"]), team.runner("webdriver", &["--slots", "1", "--driver", "webdriver"])];

    let mut suite = Command::new(std::env::current_exe().unwrap());
    suite.args(["--test-threads", "1"]).args(LEFT_OUT.iter().flat_map(|name| ["--skip", name]));
    let said = output(suite.env(SUITE_SERVER, &team.url).env(SUITE_TOKEN, ADMIN_TOKEN));

    assert!(said.contains("test clashes::two_tests_that_share_a_cart_pass_alone_and_are_named ... ok"), "{said}");
    let sql = "SELECT COUNT(DISTINCT runner), BOOL_OR(alone = 1), COUNT(hypothesis) > 10, SUM(lost), \
               COUNT(*) FILTER (WHERE way = 'kafka') * 2 > COUNT(*) FROM attempts";
    let counted = output(Command::new("psql").args([&team.variables["REPRISE_DATABASE_URL"], "-Atc", sql]));
    assert_eq!(counted.trim(), "2|t|t|0|t", "{sql}");
}
