//! Who may use the app, and what a test or a tested page cannot do to it.

use reprise_tests::model::{Fixture, KEY, Provider, Reply};
use reprise_tests::team::{ADMIN_TOKEN, Team, get};
use reprise_tests::{App, Backend, Project, Site};
use serde_json::json;

use super::subject;

#[test]
fn another_site_can_neither_read_the_app_nor_send_its_forms() {
    let (_site, project) = subject();
    let app = App::on(&project);
    let before = project.read("reprise.yaml");
    let csrf = app.csrf();
    let add = |more: &[&str]| app.ask("/settings", &[&["--data", "do=plan&plan=forged"], more].concat());

    app.ask("/", &["--header", "Host: shop.example"]).assert_status(403);
    add(&[]).assert_status(403);
    add(&["--data", "csrf=0"]).assert_status(403);
    add(&["--data", &csrf, "--header", "Origin: http://127.0.0.1:1"]).assert_status(403);
    add(&["--data", &csrf, "--header", "Sec-Fetch-Site: same-site"]).assert_status(403);
    for path in ["../outside.test.yaml", ".env"] {
        assert!(app.send(&format!("/settings/file?path={path}"), &["do=save", "text=steps: [I go back]"]).0 >= 400);
    }
    assert_eq!(project.read("reprise.yaml"), before);

    add(&["--data", &csrf]).assert_status(200);
    app.ask("/", &["--include"]).assert_shows("default-src 'none'; script-src 'self'; style-src 'self';");
    project.reprise(&["ui", "--listen", "0.0.0.0:0"]).output().assert_exit(2).assert_mentions("only on loopback");
}

#[test]
fn a_local_app_answers_nothing_without_its_token() {
    let (_site, project) = subject();
    let app = App::on(&project);

    for path in ["/", "/?token=guessed", "/app.js", "/sign-in", "/evidence/any", "/nowhere"] {
        assert_eq!(get(&format!("{}{path}", app.url), &[]).0, 401, "{path}");
    }
    let (_, head) = get(&format!("{}/todos?token={}", app.url, app.token), &["--include"]);
    assert!(head.contains("HttpOnly") && head.contains("location: /todos\r"), "{head}");
}

#[test]
fn a_session_has_its_tokens_role_and_projects_and_ends_with_it() {
    let (_site, project) = subject();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    team.sign_in(project.reprise(&["tests", "push", "--main"])).output().assert_exit(0);
    let report = team.run(&project, &["total", "--no-reruns"]).output().report();
    let session = |role, more: &[&str]| App::signed_in(&team.url, &team.token(role, more));
    let reader = session("read-only", &[]);
    let member = session("member", &[]);
    let stranger = session("admin", &["--projects", "blog"]);
    let replay = format!("/runs/{}/replay?test=total", report.run);
    let picture = report.test("total").step(2).screenshot.as_ref().unwrap().trim_start_matches(".reprise");

    for path in [&replay, picture, "/settings/file?project=fixture&path=total.test.yaml"] {
        reader.page(path);
        assert!(matches!(stranger.ask(path, &[]).0, 403 | 404), "{path}");
        session("runner", &[]).ask(path, &[]).assert_status(303);
    }
    assert!(!stranger.page("/").1.contains(&report.run));
    let mark = ["do=mark", "kind=confirmed-bug"];
    reader.send(&replay, &mark).assert_status(422).assert_shows("read-only");
    reader.send("/", &["project=fixture"]).assert_status(422);
    reader.ask("/settings/file?path=reprise.yaml", &[]).assert_status(403);
    member.send(&replay, &mark).assert_shows("The mark stands");
    member.send("/settings", &["do=secret", "secret=KEY", "value=x"]).assert_status(422);
    member.ask("/settings/tokens", &[]).assert_status(403);

    let sign_in = ["--include", "--data", &format!("token={ADMIN_TOKEN}")];
    let (_, head) = get(&format!("{}/sign-in?next=//shop.example", team.url), &sign_in);
    assert!(head.contains("HttpOnly; SameSite=Lax") && head.contains("location: /\r") && !head.contains(ADMIN_TOKEN));
    team.reprise(&["tokens", "revoke", "member"]).output().assert_exit(0);
    reader.send("/sign-out", &[]).assert_status(303);
    assert_eq!([member, reader].map(|ended| ended.ask("/", &[]).0), [303, 303]);
}

#[test]
fn text_stays_text_and_a_snapshot_has_its_styles_but_no_script_or_secret() {
    const MARKUP: &str = "<u id=x>";
    const SECRET: &str = "Heron5521";
    let site = Site::start();
    site.page(
        "/",
        r#"<!doctype html><style id="sheet"></style><input aria-label="Key" oninput="echo.textContent = this.value">
           <p id="echo"></p><button>&lt;u id=x></button><a href="javascript:alert(1)">Run</a>
           <script>sheet.sheet.insertRule("p { color: rgb(1, 2, 3) }"); console.error("<u id=x>")</script>"#,
    );
    let project = Project::configured(&site, &["timeout: 300ms", "secrets: {key: {env: KEY}}"], "");
    let steps =
        [r#"I open "/""#, r#"I type "{{secret.key}}" into "Key""#, r#"I click "<u id=x> too""#, r#"I see "Run""#];
    project.test("odd", &format!("name: {MARKUP}"), &steps);
    project.prepare_run(Backend::Chromium, &["--html", "report.html"]).env("KEY", SECRET).output().assert_exit(1);
    let app = App::on(&project);
    app.send("/runs/last/replay?test=odd", &["do=accept", &format!("why={MARKUP}")]).assert_status(200);

    let tabs =
        ["&step=1&tab=console", "&tab=page", "&tab=locator"].map(|tab| format!("/runs/last/replay?test=odd{tab}"));
    let others = ["/runs/last", "/runs/last/tests", "/runs/last/chat", "/lessons", "/settings/file?path=odd.test.yaml"];
    let pages = tabs.iter().map(String::as_str).chain(others).map(|path| app.page(path).1);
    for page in pages.chain([project.read("report.html")]) {
        assert!(page.contains("u id=x") && !page.contains(MARKUP) && !page.contains(SECRET), "{page}");
    }

    let film = app.page(&tabs[1]).between(r#"class="film""#, "</ol>");
    let frames: Vec<&str> = film.split(r#"src=""#).skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(frames.len(), 3, "{film}");
    let snapshot = app.ask(frames[1], &["--include"]);
    snapshot
        .assert_shows("content-security-policy: sandbox allow-same-origin; default-src 'none'")
        .assert_shows("rgb(1, 2, 3)");
    for banned in [SECRET, "<script", "oninput", "javascript:"] {
        assert!(!snapshot.1.contains(banned), "{banned} is in {}", snapshot.1);
    }
}

#[test]
fn the_chat_gives_the_model_the_evidence_and_links_only_to_what_exists() {
    let fixture = Fixture::start(Provider::Anthropic);
    fixture.test("cart", "<dl><dt>Total</dt><dd>13</dd></dl>", &[r#"the "Total" shows "12""#]);
    fixture.run(&[]).assert_exit(1);
    let links = json!([{"test": "cart", "step": 2}, {"test": "invented"}]);
    fixture.model.script("", &[Reply::Json(json!({"answer": "<b>The total</b> rose.", "links": links}))]);
    fixture.model.take_calls();
    App::on(&fixture.project).page("/runs/last/chat").assert_shows("its key FIXTURE_KEY is not");

    let app = App::start(fixture.project.reprise(&["ui"]).env("FIXTURE_KEY", KEY));
    app.send("/runs/last/chat", &["question=Why is it red?"]).assert_status(303);

    let page = app.page("/runs/last/chat");
    page.assert_shows("The total").assert_shows("cart, step 2");
    assert!(!page.1.contains("<b>") && !page.1.contains("invented"), "{}", page.1);
    let prompt = &fixture.model.take_calls()[0].prompt;
    assert_eq!(prompt["question"], "Why is it red?");
    assert_eq!(prompt["tests"][0]["attempts"][0]["steps"][1]["failure"]["actual"], r#""13""#);
}
