//! The replay shows what happened.

use reprise_tests::team::output;
use reprise_tests::{App, Backend, Project, Site};
use std::process::Command;

const PAGE: &str = r#"<img src="/icon.svg" alt="Logo"><canvas id="chart" width="40" height="20"></canvas>
<style>#list { border: solid var(--thin, 2px); border-top-color: green }</style>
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
    border: page.getElementById("list")?.clientLeft == 2,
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

#[test]
fn an_action_is_shown_once_its_page_is_drawn_and_with_what_the_pointer_has_brought_up() {
    let site = Site::start();
    site.page(
        "/",
        r#"<style>.menu a { display: none } .menu:hover a { display: inline }</style><div id="app"></div>
        <script>fetch("echo?delay=300").then(() => app.innerHTML = `<p class="menu"><b>File</b> <a href="/">Export</a></p>`)</script>"#,
    );
    let project = Project::new(&site);
    project.test("menu", "", &[r#"I open "/""#, r#"I hover over "File""#, r#"I see "Export""#]);
    project.run(Backend::Chromium, &[]).assert_exit(0);
    let app = App::on(&project);

    let viewer = Project::empty();
    let open = |step: u8| format!(r#"I open "/runs/last/replay?test=menu&step={step}&token={}""#, app.token);
    let link = |is_shown: bool| {
        format!(
            r#"const link = () => document.querySelector(".single iframe").contentDocument.querySelector(".menu a");
            while (link()?.checkVisibility() !== {is_shown}) await new Promise((done) => setTimeout(done, 50));"#
        )
    };
    viewer.write("hidden.js", &link(false));
    viewer.write("shown.js", &link(true));
    let steps =
        [&open(1), r#"I run the script "hidden.js""#, &open(2), r#"I run the script "shown.js""#, r#"I see "Play""#];
    viewer.test("look", "", &steps);
    viewer.run(Backend::Chromium, &["--base-url", &app.url]).report().assert_all_passed(1);
}

#[test]
fn a_live_replay_follows_its_run_to_the_end_and_a_page_says_when_the_server_is_gone() {
    let site = Site::start();
    site.page("/", "<script>setInterval(() => fetch('flag').then((reply) => reply.ok && say('Open')), 50)</script>");
    let project = Project::new(&site);
    project.test("gate", "", &[r#"I open "/""#, r#"{then: I see "Open", timeout: 120s}"#]);
    project.test("endless", "", &[r#"I open "/""#, r#"{then: I see "Never", timeout: 120s}"#]);
    let app = App::start(project.reprise(&["ui"]));
    let _run = project.prepare_run(Backend::Chromium, &["--workers", "2"]).spawn();
    while project.reprise(&["runs", "list", "--json"]).output().json()[0].is_null() {}

    let viewer = Project::empty();
    let open = |page: &str| format!(r#"I open "/runs/last{page}token={}""#, app.token);
    let tell = |name: &str| format!(r#"I send a GET request to "{}/hit/{name}""#, site.url());
    let steps = [
        &open("/replay?test=gate&"),
        r#"{then: I do not see "Passed", timeout: 1s}"#,
        &tell("watching"),
        r#"{then: I see "Passed", timeout: 60s}"#,
        &open("?"),
        &tell("seen"),
        r#"{then: I see "The server does not answer", timeout: 60s}"#,
    ];
    viewer.test("look", "", &steps);
    let mut viewing = viewer.prepare_run(Backend::Chromium, &["--base-url", &app.url]).spawn();
    viewing.wait_until(|| site.hit_lines().len() == 1);
    site.page("/flag", "open");
    viewing.wait_until(|| site.hit_lines().len() == 2);
    drop(app);

    viewing.wait().report().assert_all_passed(1);
}
