//! The replay shows what happened.

use reprise_tests::team::output;
use reprise_tests::{App, Backend, Project, Site};
use std::process::Command;

const PAGE: &str = r#"<img src="/icon.svg" alt="Logo"><canvas id="chart" width="40" height="20"></canvas>
<div id="list" style="height: 50px; overflow: auto"><p style="height: 500px">Rows</p></div>
<button onclick="list.scrollTop = 200; box.showModal()">Open</button><dialog id="box">Inside</dialog>
<script>chart.getContext("2d").fillRect(0, 0, 9, 9)</script>"#;

/// Runs in the replay's page, and waits for the snapshot to be as the tested page was.
const COMPARE: &str = r#"
const lacking = () => {
  const page = document.querySelector(".single iframe").contentDocument;
  const facts = {
    image: page.querySelector("img[alt=Logo]")?.naturalWidth == 16,
    canvas: page.querySelector("canvas img")?.naturalWidth == 40,
    scroll: page.getElementById("list")?.scrollTop == 200,
    dialog: page.getElementById("box")?.matches(":modal"),
    outline: page.querySelector("button")?.style.outline,
  };
  return Object.keys(facts).filter((name) => !facts[name]);
};
for (let tries = 0; lacking().length; tries++) {
  if (tries > 100) throw new Error(`the replay lacks: ${lacking()}`);
  await new Promise((done) => setTimeout(done, 100));
}"#;

#[test]
fn a_step_is_shown_with_its_images_canvases_scroll_positions_and_dialogs() {
    let site = Site::start();
    site.page("/", PAGE);
    let project = Project::new(&site);
    project.test("open", "", &[r#"I open "/""#, r#"I click "Open""#, r#"I see "Inside""#]);
    project.run(Backend::Chromium, &[]).assert_exit(0);
    drop(site);
    let app = App::on(&project);

    let viewer = Project::empty();
    viewer.write("compare.js", COMPARE);
    let open = format!(r#"I open "/runs/last/replay?test=open&step=2&token={}""#, app.token);
    viewer.test("look", "", &[&open, r#"{when: I run the script "compare.js", timeout: 20s}"#, r#"I see "Play""#]);
    viewer.run(Backend::Chromium, &["--base-url", &app.url]).report().assert_all_passed(1);
}

#[test]
fn a_request_is_shown_with_its_reply_and_a_failure_leads_to_an_earlier_server_error() {
    let site = Site::start();
    site.page("/", "<p>Empty</p>");
    let project = Project::configured(&site, &["timeout: 200ms"], "");
    let send = r#"I send a GET request to "/echo?status=500""#;
    project.test("list", "", &[send, "the response status is 500", r#"I open "/""#, r#"I see "Mug""#]);
    for args in
        [&["init"][..], &["-c", "user.name=A", "-c", "user.email=a@example.test", "commit", "--allow-empty", "-m", "A"]]
    {
        output(Command::new("git").args(args).current_dir(project.root()));
    }
    let commit = output(Command::new("git").args(["rev-parse", "HEAD"]).current_dir(project.root()));
    let app = App::on(&project);

    app.send("/", &["project=fixture"]).assert_status(303);
    project.reprise(&["runs", "watch"]).output().assert_exit(1);

    app.page("/runs/last").assert_shows(commit.trim());
    app.page("/runs/last/replay?test=list&step=1").assert_shows("Request <code>GET").assert_shows("Echo");
    app.page("/runs/last/replay?test=list").assert_shows("Step 1</a> got 500");
    app.page("/runs/last/timeline").assert_shows("test=list&amp;attempt=1");
}
