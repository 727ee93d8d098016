//! A WebDriver server that Reprise did not start.

use std::process::Command;

use reprise_tests::{Backend, Project, Service, Site};

#[test]
fn a_test_runs_on_a_remote_grid() {
    let chromedriver = which::which("chromedriver").expect("chromedriver is on the PATH");
    let grid = Service::start(|port| {
        let mut command = Command::new(chromedriver);
        command.arg(format!("--port={port}")).arg("--log-level=INFO");
        command
    });
    let site = Site::start();
    site.page("/", r#"<label>Name <input id="field"></label><button onclick="hit('save', field.value)">Save</button>"#);
    let project = Project::new(&site);
    project.test("save", "", &[r#"I open "/""#, r#"I type "Ada" into "Name""#, r#"I click "Save""#, r#"I see "Done""#]);

    let own = r#"{"goog:chromeOptions": {"args": ["--user-agent=GridAgent"]}}"#;
    project
        .run(Backend::Chromium, &["--webdriver-url", &grid.url(), "--webdriver-capabilities", own])
        .assert_exit(0)
        .report()
        .assert_all_passed(1);

    assert_eq!(site.hit_lines(), ["POST save Ada"]);
    assert_eq!(site.hits()[0].header("user-agent"), Some("GridAgent"));
    assert!(grid.log().contains("InitSession"), "the grid was never asked for a browser:\n{}", grid.log());
}
