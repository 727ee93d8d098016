//! Whole suites against real applications.

use std::path::Path;
use std::process::Command;

use reprise_shop::DEMO_PASSWORD;
use reprise_tests::{Backend, Project, Server, Service, files_under};

on_both_protocols!(the_django_admin_suite_passes, the_demo_shop_suite_passes);

fn the_django_admin_suite_passes(backend: Backend) {
    let admin = Service::start(|port| {
        let mut command = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("apps/django-admin/start"));
        command.arg("old").arg(port.to_string());
        command
    });
    let project = Project::copy_of("tests/apps/django-admin/project");

    let output = project.run(backend, &["--base-url", &admin.url()]);

    output.report().assert_all_passed(19);
    output.assert_exit(0);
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
