//! Tokens, and where secrets do not go.

use std::process::Command;

use reprise_tests::team::{ADMIN_TOKEN, Team, get, output};
use reprise_tests::{Behaviour, Features, files_under};
use serde_json::json;

use super::Gated;
use super::api::grpcurl;

#[test]
fn each_role_may_do_its_own_calls_and_no_others() {
    let team = Team::embedded(&[]);
    let tokens = ["admin", "member", "read-only", "runner"].map(|role| team.token(role, &[]));
    for (method, allowed) in [
        ("Runs/List", [true, true, true, false]),
        ("Runs/Get", [true, true, true, false]),
        ("Runs/Watch", [true, true, true, false]),
        ("Runs/ListTodos", [true, true, true, false]),
        ("Runs/Submit", [true, true, false, false]),
        ("Runs/Cancel", [true, true, false, false]),
        ("Runs/CloseTodo", [true, true, false, false]),
        ("Marks/History", [true, true, true, false]),
        ("Marks/ListLessons", [true, true, true, false]),
        ("Marks/Evaluate", [true, true, true, false]),
        ("Marks/Mark", [true, true, false, false]),
        ("Marks/Forget", [true, true, false, false]),
        ("Projects/Push", [true, true, false, false]),
        ("Projects/SetSecret", [true, false, false, false]),
        ("Projects/DeleteSecret", [true, false, false, false]),
        ("Tokens/Create", [true, false, false, false]),
        ("Tokens/List", [true, false, false, false]),
        ("Tokens/Revoke", [true, false, false, false]),
        ("Work/Join", [true, false, false, true]),
        ("Work/Poll", [true, false, false, true]),
        ("Work/Claim", [true, false, false, true]),
        ("Work/Report", [true, false, false, true]),
        ("Work/Leave", [true, false, false, true]),
    ] {
        let is_allowed = |token: &String| {
            !grpcurl(&team, token, method, &json!({})).is_err_and(|error| error.contains("PermissionDenied"))
        };
        assert_eq!(tokens.each_ref().map(is_allowed), allowed, "{method}");
    }
    assert!(grpcurl(&team, "made-up", "Runs/List", &json!({})).unwrap_err().contains("Unauthenticated"));
    let statuses = ["/healthz", "/metrics", "/v1/demand"].map(|path| get(&format!("{}{path}", team.url), &[]).0);
    assert_eq!((statuses, team.get("/metrics", &tokens[2]).0), ([200, 401, 401], 200));
    let stored: Vec<String> = files_under(team.folder.path())
        .iter()
        .map(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).into())
        .collect();
    assert!(!stored.iter().any(|text| text.contains(ADMIN_TOKEN) || tokens.iter().any(|token| text.contains(token))));

    team.reprise(&["tokens", "revoke", "member"]).output().assert_exit(0);
    team.reprise(&["runs", "list"]).env("REPRISE_TOKEN", &tokens[1]).output().assert_exit(3).assert_mentions("revoked");
    team.reprise(&["runs", "list"])
        .env("REPRISE_TOKEN", "")
        .output()
        .assert_exit(3)
        .assert_mentions("set REPRISE_TOKEN");
}

#[test]
fn a_token_sees_nothing_of_another_project() {
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    let features = Features::start(&["save"]);
    features.set("save", Behaviour::Answers(500));
    let report = team.run(&features.project, &["--no-reruns"]).output().assert_exit(1).report();
    let own = team.token("member", &["--projects", "fixture"]);
    let other = team.token("admin", &["--projects", "blog"]);
    let key = report.test("save").step(3).screenshot.as_ref().unwrap().trim_start_matches(".reprise/");

    for (method, request) in [
        ("Runs/Get", json!({"run": report.run})),
        ("Runs/Watch", json!({"run": report.run})),
        ("Runs/Cancel", json!({"run": report.run})),
        ("Runs/FetchEvidence", json!({"key": key})),
        ("Runs/FetchEvidence", json!({"step": {"attempt": format!("{}.1", report.run), "number": 1}})),
    ] {
        assert!(grpcurl(&team, &own, method, &request).is_ok(), "{method}");
        assert!(grpcurl(&team, &other, method, &request).unwrap_err().contains("NotFound"), "{method}");
    }
    let outside = json!({"key": format!("evidence/{}/../../secret.key", report.run)});
    assert!(grpcurl(&team, ADMIN_TOKEN, "Runs/FetchEvidence", &outside).unwrap_err().contains("NotFound"));
    assert_eq!(grpcurl(&team, &other, "Runs/List", &json!({})).unwrap(), [json!({})]);
    team.run(&features.project, &[])
        .env("REPRISE_TOKEN", &other)
        .output()
        .assert_exit(3)
        .assert_mentions("not for the project `fixture`");
    team.reprise(&["tokens", "create", "wider"]).env("REPRISE_TOKEN", &other).output().assert_exit(3);
    team.reprise(&["tokens", "revoke", "member"]).env("REPRISE_TOKEN", &other).output().assert_exit(2);
}

#[test]
fn a_secret_is_in_none_of_the_fleets_parts_while_its_run_is_open() {
    const SECRET: &str = "Osprey7714";
    let mut team = Team::on_services(&[]);
    let gated = Gated::new(&[("waits", "needs: [types]")]);
    gated.site.page("/form", r#"<input aria-label="Key" oninput="shown.textContent = this.value"><dl><dt>Shown</dt><dd id="shown"></dd></dl>"#);
    gated.project.replace("reprise.yaml", "    base_url", "    secrets: {key: {env: KEY}}\n    base_url");
    let steps = [
        r#"I open "/form""#,
        r#"I type "{{secret.key}}" into "Key""#,
        r#"I remember "Shown" as "kept""#,
        r#"the "Shown" shows "{{kept}}""#,
    ];
    gated.project.test("types", "", &steps);
    let mut runner = team.runner("runner", &["--slots", "1"]);
    let mut run = team.run(&gated.project, &[]).env("KEY", SECRET).spawn();
    run.wait_until(|| !gated.posts("started").is_empty());

    let variable = |name: &str| team.variables[name].clone();
    let database = output(Command::new("pg_dump").arg(variable("REPRISE_DATABASE_URL")));
    assert!(database.contains("carry/types"), "the dump has no inputs");
    gated.open();
    let trace = run.wait().assert_exit(0).json()["trace_id"].as_str().unwrap().to_owned();
    let spans = || get(&format!("{}/api/traces/{trace}", variable("JAEGER_QUERY_URL")), &[]).1;
    team.until("the typing step is in Jaeger", || spans().contains("secret.key"));
    let spans = spans();
    let brokers = variable("REPRISE_KAFKA_BROKERS");
    let fleet = output(Command::new("psql").args([
        &variable("REPRISE_DATABASE_URL"),
        "-Atc",
        "SELECT content FROM settings WHERE name = 'fleet'",
    ]));
    let topic = format!("reprise-{}-chromium", fleet.trim());
    let records = output(Command::new("kcat").args(["-C", "-e", "-b", &brokers, "-t", &topic, "-f", "%k %h %s\n"]));
    let keys = output(Command::new("redis-cli").args(["-u", &variable("REPRISE_REDIS_URL"), "KEYS", "*"]));

    let logs = [runner.so_far().to_string(), team.server.as_mut().unwrap().so_far().to_string()];
    let hex: String = SECRET.bytes().map(|byte| format!("{byte:02x}")).collect();
    for text in [&database, &spans, &records, &keys].into_iter().chain(&logs) {
        assert!(!text.contains(SECRET) && !text.contains(&hex), "{text}");
    }
}
