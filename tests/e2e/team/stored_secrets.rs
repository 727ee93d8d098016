//! A stored secret goes only to its origins.

use super::Desk;
use reprise_tests::team::Team;
use reprise_tests::{Project, Site};

const SECRET: &str = "Heron5521";
const FORM: &str = r#"<label>Key <input oninput="hit('key', this.value)"></label><p>Ready</p>"#;

#[test]
fn a_member_cannot_have_a_stored_secret_typed_or_sent_elsewhere() {
    let site = Site::start();
    let other = format!("http://localhost:{}", site.other_port());
    site.page("/form/", FORM);
    site.page("/framed/", r#"<iframe src="$OTHER/form/"></iframe>"#);
    site.page(
        "/echoing/",
        r#"<label>Key <input oninput="shown.textContent = this.value"></label><dl><dt>Shown<dd id="shown"></dl>"#,
    );
    let team = Team::embedded(&[("REPRISE_SLOTS", "2")]);
    let project = Project::configured(&site, &["timeout: 1s", "secrets: {key: {env: KEY}}"], "");
    let typing = r#"I type "{{secret.key}}" into "Key""#;
    let ready = r#"I see "Ready""#;
    let leave = format!(r#"I open "{other}/form/""#);
    project.test("own", "", &[r#"I open "/form/""#, typing, ready]);
    let desk = Desk { team: &team, project };
    desk.reprise(&["secrets", "set", "KEY"]).input(SECRET).output().assert_exit(0);
    desk.ok(&["tests", "push", "--main"]);
    let member = team.token("member", &[]);
    let as_member = |args: &[&str]| desk.reprise(args).env("REPRISE_TOKEN", &member).output();
    let run = |args: &[&str]| as_member(&[&["run", "--no-reruns", "--json"], args].concat());
    run(&["own"]).report().assert_all_passed(1);
    site.take_hits();

    let remember = r#"I remember the "Shown" as "copy""#;
    let attempts: [(&str, &[&str]); 7] = [
        ("typed", &[&leave, typing, ready]),
        ("framed", &[r#"I open "/framed/""#, typing, ready]),
        ("focused", &[r#"I open "/framed/""#, r#"I click the "Key" field"#, r#"I type "{{secret.key}}""#, ready]),
        ("sought", &[&leave, r#"I do not see "{{secret.key}}""#]),
        ("opened", &[&format!(r#"I open "{other}/hit/{{{{secret.key}}}}""#), ready]),
        (
            "sent",
            &[&format!(r#"I send a GET request to "{other}/hit/{{{{secret.key}}}}""#), "the response status is 200"],
        ),
        ("copied", &[r#"I open "/echoing/""#, typing, remember, &leave, r#"I type "{{copy}}" into "Key""#, ready]),
    ];
    attempts.iter().for_each(|(id, steps)| desk.project.test(id, "", steps));
    let report = run(&attempts.map(|(id, _)| id)).report();
    let command = format!("reprise secrets allow KEY {other} --project fixture");
    for (id, _) in attempts {
        assert!(report.test(id).summary().contains(&command), "{id}: {}", report.test(id).summary());
    }
    site.page("/leading/", r#"<a href="$OTHER/asking/">Go</a>"#);
    site.page("/asking/", "<script>hit('key', prompt())</script>");
    let answer = r#"I accept the dialog with "{{secret.key}}""#;
    desk.project.test("asked", "", &[r#"I open "/leading/""#, r#"I click "Go""#, answer, ready]);
    assert!(run(&["asked"]).report().test("asked").summary().contains("is not given to a dialog"));
    desk.project.replace("reprise.yaml", "timeout: 1s", "headers: {X-Key: {env: KEY}}");
    run(&["own", "--base-url", &other]).assert_exit(2).assert_mentions(&command);
    assert!(!site.hit_lines().concat().contains(SECRET), "{:?}", site.hit_lines());

    as_member(&["secrets", "allow", "KEY", &other]).assert_exit(3);
    desk.ok(&["secrets", "allow", "KEY", "http://localhost:*"]);
    run(&["typed", "framed", "sent"]).report().assert_all_passed(3);
    desk.ok(&["secrets", "disallow", "KEY", "http://localhost:*"]);
    desk.ok(&["secrets", "list", "--origins"]).assert_mentions(&site.url());
    run(&["typed"]).assert_exit(1);
}
