//! Requests, alone and among a browser's steps.

use super::{assert_fails, browserless};
use reprise_tests::team::Team;
use reprise_tests::{Backend, Notes};
use serde_json::json;

on_both_protocols!(a_request_has_its_role_s_cookies_and_sees_what_the_page_wrote);

#[test]
fn requests_need_no_browser_and_a_value_stays_data() {
    let notes = Notes::start();
    let project = notes.project(r#"    variables: {odd: 'say "hi", "admin": true'}"#);
    project.test(
        "round-trip",
        "",
        &[
            r#"{when: I send a POST request to "/api/notes", json: {text: "{{odd}}", tags: [a, b], size: 3}}"#,
            "the response status is 201",
            r#"the response header "Location" contains "/api/notes/""#,
            r#"I remember the response field "id" as "note""#,
            r#"I send a GET request to "/api/notes/{{note}}""#,
            r#"the response field "text" is "{{odd}}""#,
            r#"the response field "tags" has 2 items"#,
            r#"the response field "size" is 3"#,
            r#"the response field "admin" does not exist"#,
        ],
    );
    let me = r#"{when: I send a GET request to "/api/me", headers: {X-Team: blue}}"#;
    project.test(
        "missing",
        "",
        &[me, r#"the response field "team" is "blue""#, r#"the response field "name" is "Ann""#],
    );
    project.test(
        "gone",
        "",
        &[r#"I send a GET request to "/api/notes/99""#, r#"the response field "error" does not exist"#],
    );
    project.test(
        "list",
        "",
        &[
            r#"I send a GET request to "/api/notes""#,
            "the status code is 200",
            r#"the response field "text" does not exist"#,
        ],
    );
    project.test(
        "leak",
        "",
        &[me, r#"the response field "team" is not null"#, r#"the response body does not contain "LU""#],
    );
    project.test("unchecked", "", &[me]);
    let report = browserless(&project).output().assert_exit(1).report();
    report.assert_status("round-trip", "passed").assert_status("unchecked", "not_verified");
    assert_fails(&report, "missing", "name");
    assert_fails(&report, "list", "proves nothing");
    assert_fails(&report, "leak", "without");
    assert_fails(&report, "gone", "status 404");
    assert_eq!(notes.stored(), [json!({"id": 0, "text": r#"say "hi", "admin": true"#, "tags": ["a", "b"], "size": 3})]);
}

fn a_request_has_its_role_s_cookies_and_sees_what_the_page_wrote(backend: Backend) {
    let notes = Notes::start();
    let project = notes.project("roles: {ann: {login: login}}");
    project.test("login", "", &[r#"I send a POST request to "/api/session""#, "the response status is 200"]);
    let me = [r#"I send a GET request to "/api/me""#, r#"the response field "cookie" is "who=ann""#];
    project.test("alone", "role: ann", &me);
    let page = [
        r#"I open "/""#,
        r#"I type "Milk" into "Text""#,
        r#"I click "Add""#,
        r#"I send a GET request to "/api/notes""#,
        r#"the response field "[0].text" is "Milk""#,
    ];
    project.test("mixed", "role: ann", &[&page[..], &me].concat());
    project.run(backend, &[]).report().assert_all_passed(3);
}

#[test]
fn a_runner_keeps_these_steps_from_blocked_addresses_and_from_its_files() {
    let notes = Notes::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1"), ("REPRISE_BLOCK", "127.0.0.0/8,::1/128")]);
    let url = notes.server.url();
    let own = team.folder.path().join(".reprise/server/server.db");
    let databases = format!(
        "{{far: {{url: '{}/x'}}, own: {{url: 'sqlite:{}'}}}}",
        url.replace("http://", "postgres://u@"),
        own.display()
    );
    let project = notes.project(&format!("    databases: {databases}\n    mail: {{mailpit: '{url}'}}"));
    project.test("request", "", &[r#"I send a GET request to "/api/me""#, "the response status is 200"]);
    project.test("mail", "", &[r#"I wait for an email to "a@example.test""#, r#"the email subject is "x""#]);
    for name in ["far", "own"] {
        project.test(
            name,
            "",
            &[&format!(r#"I query the "{name}" database with "SELECT 1 FROM tokens""#), "the query returns 1 row"],
        );
    }
    let run = team.run(&project, &["--no-reruns"]).output().assert_exit(1).json();
    for test in run["tests"].as_array().unwrap() {
        let refusal = if test["id"] == "own" { "--sqlite-folder" } else { "keeps its tests from" };
        assert!(test["status"] != "passed" && test.to_string().contains(refusal), "{test:#}");
    }
    assert_eq!(notes.requests(), 0);
}
