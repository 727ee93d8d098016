//! The public API, and the commands that are its clients.

use std::process::Command;

use reprise_tests::team::{ADMIN_TOKEN, Team, output};
use reprise_tests::{Behaviour, Features, Invocation, Project, files_under};
use serde_json::{Value, json};

use super::Gated;

const WITH_A_RUNNER: &[(&str, &str)] = &[("REPRISE_SLOTS", "2")];

/// Every message of the answer, or what went wrong.
pub fn grpcurl(team: &Team, token: &str, method: &str, request: &Value) -> Result<Vec<Value>, String> {
    let mut call = Command::new("grpcurl");
    call.args(["-plaintext", "-H", &format!("authorization: Bearer {token}"), "-d", &request.to_string()]);
    let answer = call
        .arg(team.url.trim_start_matches("http://"))
        .arg(format!("reprise.v1.{method}"))
        .output()
        .expect("grpcurl starts");
    match answer.status.success() {
        true => Ok(serde_json::Deserializer::from_slice(&answer.stdout).into_iter().map(Result::unwrap).collect()),
        false => Err(String::from_utf8_lossy(&answer.stderr).into_owned()),
    }
}

fn call(team: &Team, method: &str, request: Value) -> Vec<Value> {
    grpcurl(team, ADMIN_TOKEN, method, &request).expect("the call succeeds")
}

#[test]
fn the_manuals_commands_submit_and_watch_a_run_with_grpcurl() {
    let team = Team::on_services(WITH_A_RUNNER);
    let shop = reprise_tests::Server::start(reprise_shop::app());
    let manual = include_str!("../../../docs/api.md");
    let script = manual.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let script = script
        .replace("127.0.0.1:7357", team.url.trim_start_matches("http://"))
        .replace("http://127.0.0.1:8000", &shop.url());

    let said = output(Command::new("bash").args(["-euc", &script]).env("REPRISE_TOKEN", ADMIN_TOKEN));

    assert!(said.contains(r#""stepFinished""#) && said.contains(r#""verdict": "VERDICT_VERIFIED""#), "{said}");
}

#[test]
fn a_key_makes_one_run_and_pages_and_cursors_miss_nothing() {
    let team = Team::on_services(WITH_A_RUNNER);
    let features = Features::start(&["save"]);
    let sources = ["reprise.yaml", "save.test.yaml"].map(|file| (file.to_owned(), json!(features.project.read(file))));
    let request = |key: &str| json!({"sources": serde_json::Map::from_iter(sources.clone()), "idempotencyKey": key});
    let submit = |key: &str| call(&team, "Runs/Submit", request(key))[0]["run"].as_str().unwrap().to_owned();

    let twins: Vec<String> = std::thread::scope(|scope| {
        [0; 4].map(|_| scope.spawn(|| submit("one"))).map(|twin| twin.join().unwrap()).into()
    });
    assert!(twins.iter().all(|twin| *twin == twins[0]), "{twins:?}");
    let mut changed = request("one");
    changed["options"] = json!({"noReruns": true});
    assert!(grpcurl(&team, ADMIN_TOKEN, "Runs/Submit", &changed).unwrap_err().contains("AlreadyExists"));

    let events = call(&team, "Runs/Watch", json!({"run": twins[0]}));
    assert_eq!(
        (features.saves("save"), &events.last().unwrap()["finished"]["verdict"]),
        (1, &json!("VERDICT_VERIFIED"))
    );
    assert_eq!(events.iter().filter(|event| event.get("stepFinished").is_some()).count(), 3);
    for (index, event) in events.iter().enumerate() {
        assert_eq!(call(&team, "Runs/Watch", json!({"run": twins[0], "cursor": event["cursor"]})), events[index + 1..]);
    }
    let step = &events.last().unwrap()["finished"]["tests"][0]["attempts"][0]["steps"][0];
    assert!(call(&team, "Runs/FetchEvidence", json!({"key": step["snapshot"]}))[0]["data"].is_string());

    let newest_first = [twins[0].clone(), submit("two"), submit("three")];
    let mut listed = Vec::new();
    let mut token = json!("");
    while !token.is_null() {
        let page = call(&team, "Runs/List", json!({"pageSize": 2, "pageToken": token})).remove(0);
        listed.extend(page["runs"].as_array().unwrap().iter().map(|run| run["id"].as_str().unwrap().to_owned()));
        token = page["nextPageToken"].clone();
    }
    assert!(listed.iter().rev().eq(&newest_first), "{listed:?}");
}

#[test]
fn a_timeout_leaves_the_run_going_and_it_can_be_watched_or_cancelled() {
    let team = Team::embedded(WITH_A_RUNNER);
    let gated = Gated::new(&[("slow", "after: [I click \"Finish\"]")]);
    let leave = || {
        team.run(&gated.project, &["--timeout", "1s"])
            .output()
            .assert_exit(4)
            .assert_mentions("reprise runs watch")
            .report()
            .run
    };

    let cancelled = leave();
    team.until("it has started", || gated.posts("started").len() == 1);
    team.reprise(&["runs", "cancel", &cancelled]).output().assert_exit(0);
    assert_eq!(
        team.reprise(&["runs", "watch", &cancelled, "--json"]).output().assert_exit(1).json()["state"],
        "cancelled"
    );
    team.reprise(&["runs", "show", &cancelled]).output().assert_mentions("1 test cancelled");
    assert_eq!(gated.posts("finished").len(), 1, "its clean-up did not run");

    let going = leave();
    team.reprise(&["runs", "watch", &going, "--timeout", "200ms"]).output().assert_exit(4);
    gated.open();
    team.reprise(&["runs", "watch", &going, "--json"]).output().assert_exit(0).report().assert_all_passed(1);
}

#[test]
fn a_timeout_with_no_server_cancels_the_run() {
    let gated = Gated::new(&[("slow", "")]);
    let output = gated.project.reprise(&["run", "--json", "--timeout", "1s"]).output();
    assert_eq!(output.assert_exit(4).json()["state"], "cancelled");
}

#[test]
fn a_stored_plan_runs_with_no_checkout_and_a_secret_that_the_server_keeps() {
    let team = Team::embedded(WITH_A_RUNNER);
    let site = reprise_tests::Site::start();
    let nowhere = Project::empty();
    site.page("/", r#"<input id="key" aria-label="Key"><input id="file" type="file" aria-label="File"><button onclick="hit('send', key.value + file.files[0].name)">Send</button>"#);
    let project =
        Project::configured(&site, &["secrets: {key: {env: SHOP_KEY}}"], "plans: {smoke: {tags: [critical]}}\n");
    project.write("note.txt", "hello");
    project.test("other", "", &[r#"I open "/missing""#, r#"I see "Nothing""#]);
    let steps = [
        r#"I open "/""#,
        r#"I type "{{secret.key}}" into "Key""#,
        r#"I upload "note.txt" to "File""#,
        r#"I click "Send""#,
        r#"I see "Done""#,
    ];
    project.test("send", "tags: [critical]", &steps);
    let stored = || team.sign_in(nowhere.reprise(&["run", "--plan", "smoke", "--json"])).output();
    stored().assert_exit(2).assert_mentions("reprise tests push");

    team.sign_in(project.reprise(&["tests", "push", "--main"])).output().assert_exit(0).assert_mentions("2 tests");
    stored().assert_exit(2).assert_mentions("the secret `key` is not set");
    team.sign_in(project.reprise(&["secrets", "set", "SHOP_KEY"])).input("Heron5521\r\n").output().assert_exit(0);

    assert_eq!(stored().assert_exit(0).report().ids(), ["send"]);
    assert_eq!(stored().report().test("send").step(4).mode.as_deref(), Some("replay"));
    team.run(&project, &["send"]).output().assert_exit(0);
    team.run(&project, &["send"]).env("SHOP_KEY", "own").output().assert_exit(0);
    let bodies: Vec<String> = site.hits().into_iter().map(|hit| hit.body).collect();
    assert_eq!(bodies, ["Heron5521note.txt", "Heron5521note.txt", "Heron5521note.txt", "ownnote.txt"]);
    assert!(files_under(nowhere.root()).is_empty());
    assert!(
        files_under(team.folder.path())
            .iter()
            .all(|file| !String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains("Heron5521"))
    );
}

#[test]
fn retention_keeps_only_each_tests_last_pass() {
    for mut team in [Team::embedded(WITH_A_RUNNER), Team::on_services(WITH_A_RUNNER)] {
        let features = Features::start(&["save"]);
        let runs = [Behaviour::Works, Behaviour::Works, Behaviour::Answers(500)].map(|behaviour| {
            features.set("save", behaviour);
            team.run(&features.project, &["--no-reruns"]).output().report()
        });
        let failed = runs[2].test("save").step(3).screenshot.as_ref().unwrap();
        assert!(features.project.path(failed).is_file(), "{failed} was not brought from the server");

        team.variables.insert("REPRISE_KEEP_EVIDENCE".into(), "1s".into());
        team.restart();

        let has_files = |run: &str| {
            let empty = Project::empty();
            team.sign_in(Invocation::new(empty.root(), &["runs", "fetch", run])).output();
            !files_under(&empty.path(".reprise/evidence")).is_empty()
        };
        let is_pruned = |run: &str| {
            team.reprise(&["runs", "show", run, "--test", "save", "--step", "1"]).output().stdout.contains("older than")
        };
        team.until("the others are pruned", || is_pruned(&runs[0].run) && is_pruned(&runs[2].run));
        assert_eq!(runs.each_ref().map(|report| has_files(&report.run)), [false, true, false]);
        let key = failed.trim_start_matches(".reprise/");
        assert!(
            grpcurl(&team, ADMIN_TOKEN, "Runs/FetchEvidence", &json!({"key": key})).unwrap_err().contains("NotFound")
        );
        team.reprise(&["review", &runs[2].run]).output().assert_exit(0).assert_mentions("answered 500");
    }
}
