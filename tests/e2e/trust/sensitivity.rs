//! Seeded defects, their bars, and what people make of a miss.

use super::{ask, entry};
use reprise_tests::team::{ADMIN_TOKEN, Team};
use reprise_tests::{App, Backend, Notes, Project};
use serde_json::json;

on_both_protocols!(a_dropped_write_never_reaches_the_application);

/// `rereads` looks at what was stored, and `trusts` takes the page's word for it.
fn subject(notes: &Notes) -> Project {
    let project = notes.project("");
    let add = [r#"I open "/""#, r#"I type "n{{unique}}" into "Text""#, r#"I click "Add""#, r#"I see "Saved""#];
    project.test("trusts", "name: <b>Trusts</b>\npriority: high", &add);
    project.test(
        "rereads",
        "priority: critical",
        &[&add[..], &["I reload the page", r#"I see "n{{unique}}""#]].concat(),
    );
    project
}

fn a_dropped_write_never_reaches_the_application(backend: Backend) {
    let notes = Notes::start();
    let project = subject(&notes);
    let run = project.run(backend, &[]).assert_exit(0).json();
    let recording = project.recording("rereads");
    let report = ask(
        &project,
        &["sensitivity", "--browser", run["browser"].as_str().unwrap_or_default(), "--html", "out/report.html"],
        1,
    );
    let found = ["rereads", "trusts"]
        .map(|id| (entry(&report, id)["outcome"].clone(), entry(&report, id)["defect"]["kind"].clone()));
    assert_eq!(
        found,
        [(json!("caught"), json!("dropped_write")), (json!("missed"), json!("dropped_write"))],
        "{report:#}"
    );
    assert!(project.read("out/report.html").contains("POST /api/notes was dropped"));
    assert_eq!((notes.stored().len(), project.recording("rereads")), (2, recording));
    assert_eq!(ask(&project, &["runs", "list"], 0).as_array().map(Vec::len), Some(1));
    assert_eq!(entry(&ask(&project, &["health"], 0), "rereads")["failures"], 0);
}

#[test]
fn a_seeded_reply_leads_no_clean_up_to_another_record_and_shows_no_secret() {
    let notes = Notes::start();
    let project = notes.project("    secrets: {word: {env: WORD}}");
    let after =
        r#"after: [{when: 'I send a PUT request to "/api/notes/{{id}}"', json: {text: "cleaned by {{unique}}"}}]"#;
    let post = r#"{when: I send a POST request to "/api/notes", json: {text: "{{secret.word}} {{unique}}"}}"#;
    let remember = r#"I remember the response field "id" as "id""#;
    let echo = r#"the response field "text" is "{{secret.word}} {{unique}}""#;
    project.test(
        "rereads",
        after,
        &[post, remember, r#"I send a GET request to "/api/notes/{{id}}""#, "the response status is 200"],
    );
    project.test("echoes", "", &[post, echo, r#"I send a GET request to "/api/me""#, "the response status is 200"]);
    project.test("reads", "", &[post, echo]);
    project.test(
        "lacks",
        "",
        &[r#"I send a GET request to "/api/me""#, r#"the response field "password" does not exist"#],
    );
    let reprise = |command: &str| project.reprise(&[command, "--json"]).env("WORD", "teapot-meadow").output();
    reprise("run").assert_exit(0);
    let before = notes.stored();
    let report = reprise("sensitivity").json();
    assert_eq!(
        ["rereads", "echoes", "reads", "lacks"].map(|id| entry(&report, id)["outcome"].clone()),
        ["caught", "missed", "caught", "caught"],
        "{report:#}"
    );
    assert_eq!(notes.stored()[..before.len()], before);
    assert!(entry(&report, "reads")["why"].as_str().unwrap().contains("xxxxxx-xxxxxx"), "{report:#}");
}

#[test]
fn a_miss_is_marked_with_its_reason_on_postgresql_and_the_mark_ends_with_the_test_s_version() {
    let notes = Notes::start();
    let team = Team::on_services(&[("REPRISE_SLOTS", "2")]);
    let project = subject(&notes);
    project.test(
        "api",
        "priority: low",
        &[r#"I send a GET request to "/api/me""#, r#"the response field "team" is null"#],
    );
    let reprise = |args: &[&str], exit: i32| {
        let output = team.sign_in(project.reprise(args)).output();
        output.assert_exit(exit);
        output
    };
    let report = reprise(&["sensitivity", "--json"], 1).json();
    assert_eq!(
        (&report["caught"], &report["counted"], &entry(&report, "api")["defect"]["kind"]),
        (&json!(2), &json!(3), &json!("changed_value")),
        "{report:#}"
    );
    reprise(&["sensitivity", "mark", "trusts", "risk-accepted", "--reason", "too short"], 2)
        .assert_mentions("at least 10");
    reprise(&["sensitivity", "mark", "rereads", "will-fix"], 2).assert_mentions("missed no defect");
    reprise(&["sensitivity", "mark", "trusts", "will-fix"], 0);
    reprise(&["sensitivity", "show"], 1);
    reprise(
        &["runs", "mark", report["run"].as_str().unwrap(), "--test", "rereads", "--step", "6", "--kind", "false-fail"],
        1,
    )
    .assert_mentions("sensitivity run");

    let app = App::signed_in(&team.url, ADMIN_TOKEN);
    let mark = ["do=triage", "test=trusts", "decision=wrong_layer", "reason=<i>rereads</i> covers it"];
    app.send("/trust?report=sensitivity", &mark)
        .assert_status(200)
        .assert_shows("Marked wrong layer by admin")
        .assert_shows("&#60;i&#62;rereads");
    app.page("/trust").assert_shows("2 of 2 seeded defects caught");
    reprise(&["sensitivity", "show"], 0);
    project.replace("trusts.test.yaml", "n{{unique}}", "m{{unique}}");
    assert_eq!(entry(&reprise(&["sensitivity", "show", "--json"], 1).json(), "trusts")["outcome"], "not_measured");
}
