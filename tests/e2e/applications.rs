//! Whole suites against real applications.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use reprise_shop::DEMO_PASSWORD;
use reprise_tests::team::output;
use reprise_tests::{Backend, Project, Server, Service, files_under};
use serde_json::Value;

on_both_protocols!(the_django_admin_suite_passes, the_demo_shop_suite_passes);

fn the_django_admin_suite_passes(backend: Backend) {
    let admin = Service::django_admin("old");
    let project = Project::copy_of("tests/apps/django-admin/project");

    let output = project.run(backend, &["--base-url", &admin.url()]);

    output.report().assert_all_passed(19);
    output.assert_exit(0);
}

#[test]
fn the_django_admin_suite_ends_as_expected_after_the_upgrade() {
    let expected: BTreeMap<String, Value> =
        serde_json::from_str(include_str!("../apps/django-admin/expected.json")).unwrap();
    let project = Project::copy_of("tests/apps/django-admin/project");
    let run_on = |version| {
        let admin = Service::django_admin(version);
        project.run(Backend::Chromium, &["--base-url", &admin.url()]).report()
    };
    run_on("old").assert_all_passed(expected.len());
    // Every first heal and every failure waits this out.
    project.replace("reprise.yaml", "    variables:", "    timeout: 1s\n    variables:");

    let report = run_on("new");

    let mut surprises = Vec::new();
    for (id, label) in &expected {
        let test = report.test(id);
        let outcome = match test.status.as_str() {
            "passed" if test.healed => "heals",
            "passed" => "passes",
            "failed" => "fails",
            other => other,
        };
        if label["new"] != outcome {
            surprises.push(format!("{id}: expected {}, not {outcome:?} ({})", label["new"], test.summary()));
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

fn the_demo_shop_suite_passes(backend: Backend) {
    let shop = Server::start(reprise_shop::app());
    let project = Project::copy_of("examples/shop/project");
    let count =
        files_under(project.root()).iter().filter(|file| file.to_string_lossy().ends_with(".test.yaml")).count();

    let output =
        project.prepare_run(backend, &["--base-url", &shop.url()]).env("SHOP_PASSWORD", DEMO_PASSWORD).output();

    output.report().assert_all_passed(count);
    output.assert_exit(0);
}

#[test]
fn a_single_page_application_passes_when_recorded_and_when_replayed() {
    let node_red = Service::node_red();
    let project = Project::copy_of("tests/apps/node-red/project");

    for _ in 0..2 {
        project.run(Backend::Chromium, &["--base-url", &node_red.url()]).report().assert_all_passed(5);
    }
}

#[test]
fn every_case_of_the_widget_gallery_is_right() {
    let mut check = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("apps/widgets/check"));

    let said = output(check.args(["--workers", "2"]).env("REPRISE", reprise_tests::binary()));

    assert!(said.contains("widgets: 35/35 right; 0 false passes; 0 wrong elements"), "{said}");
}
