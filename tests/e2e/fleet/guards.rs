//! What a test cannot get from the runner that it is on. A second loopback address stands in for a link-local one,
//! which browsers treat alike, so no packet leaves this machine whatever happens.

use std::net::TcpListener;

use reprise_tests::team::Team;
use reprise_tests::{Project, Site};

#[test]
fn no_way_leads_a_browser_to_a_blocked_address() {
    let site = Site::start();
    let trap = TcpListener::bind("127.0.0.2:0").unwrap();
    trap.set_nonblocking(true).unwrap();
    let address = trap.local_addr().unwrap();
    site.page(
        "/",
        &format!(
            r#"<img src="http://{address}/image"><iframe src="http://{address}/frame"></iframe><script>
              const socket = new Promise(end => new WebSocket('ws://{address}/').onerror = end);
              const code = new Blob([`fetch('http://{address}/worker').catch(() => postMessage(0))`]);
              const worker = new Promise(end => new Worker(URL.createObjectURL(code)).onmessage = end);
              const mapped = fetch('http://[::ffff:127.0.0.2]:{}/', {{mode: 'no-cors'}}).catch(() => 0);
              Promise.all([socket, worker, mapped]).then(() => fetch('http://127.0.0.3:{}/', {{mode: 'no-cors'}})).then(() => say('Tried'));
            </script>"#,
            address.port(),
            allowed().port()
        ),
    );
    let project = Project::new(&site);
    project.test("page", "", &[r#"I open "/""#, r#"{then: I see "Tried", timeout: 60s}"#]);
    project.test("direct", "", &[&format!(r#"I open "http://{address}/""#), r#"I do not see "Error""#]);
    project.test("redirect", "", &[&format!(r#"I open "/?to=http://{address}/""#), r#"I do not see "Error""#]);
    let team = Team::embedded(&[]);

    for (browser, driver) in [("chromium", "auto"), ("chromium", "webdriver"), ("firefox", "auto")] {
        let runner = team.runner(
            &format!("{browser}-{driver}"),
            &["--slots", "1", "--block", "127.0.0.2", "--driver", driver, "--labels", driver],
        );
        let run = project.reprise(&["run", "--json", "--no-reruns", "--browser", browser, "--label", driver]);
        let report = team.sign_in(run).output().assert_exit(1).report();
        report.assert_status("page", "passed").assert_status("direct", "failed").assert_status("redirect", "failed");
        assert!(trap.accept().is_err(), "{browser} by {driver} got there");
        stop_after_a_refusal(runner);
    }
}

fn stop_after_a_refusal(runner: reprise_tests::Running) {
    reprise_tests::process::signal(runner.id(), rustix::process::Signal::TERM);
    runner.wait().assert_exit(0).assert_mentions("a browser was refused: 127.0.0.2");
}

/// An address that is reached through the same proxy, and answers.
fn allowed() -> std::net::SocketAddr {
    let listener = TcpListener::bind("127.0.0.3:0").expect("a port is free");
    let address = listener.local_addr().expect("a listener has an address");
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(move || {
                let _ = std::io::Read::read(&mut &stream, &mut [0; 4096]);
                let _ = std::io::Write::write_all(
                    &mut &stream,
                    b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
                );
            });
        }
    });
    address
}

#[test]
fn neither_the_ready_url_nor_the_model_is_asked_at_a_blocked_address() {
    let site = Site::start();
    let trap = TcpListener::bind("127.0.0.2:0").unwrap();
    trap.set_nonblocking(true).unwrap();
    let url = format!("http://{}/", trap.local_addr().unwrap());
    site.page("/", "<button>Order</button>");
    let team = Team::embedded(&[("REPRISE_SLOTS", "1"), ("REPRISE_BLOCK", "127.0.0.2")]);
    let model = format!("model:\n  default: {{provider: openai-compatible, name: m, url: \"{url}\"}}\n");

    for project in
        [Project::configured(&site, &[&format!("ready_url: {url}")], &model), Project::configured(&site, &[], &model)]
    {
        project.test("order", "", &[r#"I open "/""#, "I place the order", r#"I see "Order""#]);
        team.run(&project, &[])
            .output()
            .assert_exit(1)
            .assert_mentions("127.0.0.2 is an address that this machine keeps its tests from");
    }
    assert!(trap.accept().is_err());
}

#[test]
fn a_test_gets_neither_the_files_nor_the_environment_of_its_runner() {
    let site = Site::start();
    let own = Project::empty();
    own.write("private.html", "Wren8812");
    let file = format!("file://{}", own.path("private.html").display());
    let team = Team::embedded(&[("REPRISE_SLOTS", "1"), ("OWN", "Wren8812")]);
    site.page(
        "/",
        &format!(r#"<a href="{file}">File</a> <a href="chrome://version">Inside</a><iframe src="{file}"></iframe>"#),
    );
    let project = Project::configured(&site, &["timeout: 1s"], "");
    project.write("go.js", &format!("location.href = '{file}'"));
    project.test("link", "", &[r#"I open "/""#, r#"I click "File""#, r#"I see "Wren8812""#]);
    project.test("inside", "", &[r#"I open "/""#, r#"I click "Inside""#, r#"the URL contains "version""#]);
    project.test("redirect", "", &[&format!(r#"I open "/?to={file}""#), r#"I see "Wren8812""#]);
    project.test("script", "", &[r#"I run the script "go.js""#, r#"I see "Wren8812""#]);

    let report = team.run(&project, &["--no-reruns"]).output().assert_exit(1).report();
    assert!(report.tests.iter().all(|test| test.status == "failed"), "{report:#?}");

    // A client of the API is not held back by the checks in `reprise run`.
    let upload = format!(r#"I upload "{}" to "File""#, own.path("private.html").display());
    for (step, refusal) in [
        (format!(r#"I open "{file}""#), "only paths and http"),
        (r#"I open "view-source:http://127.0.0.1/""#.to_owned(), "only paths and http"),
        (upload, "cannot be used"),
        (r#"I type "{{secret.own}}" into "Name""#.to_owned(), "the secret `own` is not set"),
    ] {
        let config = "environments: {local: {base_url: \"http://127.0.0.1:9\", secrets: {own: {env: OWN}}}}";
        let request =
            serde_json::json!({"sources": {"reprise.yaml": config, "a.test.yaml": format!("steps:\n  - {step}\n")}});
        let error = super::api::grpcurl(&team, reprise_tests::team::ADMIN_TOKEN, "Runs/Submit", &request).unwrap_err();
        assert!(error.contains("InvalidArgument") && error.contains(refusal), "{error}");
    }
}
