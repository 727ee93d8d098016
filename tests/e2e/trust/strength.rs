//! Check strength, and the scorecard.

use super::{ask, entry};
use reprise_shop::DEMO_PASSWORD;
use reprise_tests::{Backend, Notes, Project, Server};
use serde_json::{Value, json};

#[test]
fn ten_weak_tests_are_flagged_among_twenty_sound_ones() {
    let shop = Server::start(reprise_shop::app());
    let project = Project::copy_of("examples/shop/project");
    let more = Project::copy_of("tests/shop");
    more.contents().iter().for_each(|(path, text)| project.write(&path[more.root().as_os_str().len() + 1..], text));
    project.replace("reprise.yaml", "http://127.0.0.1:8000", &format!("{}\n    timeout: 1s", shop.url()));
    let with_password =
        |args: &[&str]| project.reprise(args).args(&["--json"]).env("SHOP_PASSWORD", DEMO_PASSWORD).output().json();
    let run = with_password(&["run"]);
    assert_eq!(
        (&run["counts"]["passed"], &run["counts"]["not_verified"]),
        (&json!(28), &json!(2)),
        "{:#}",
        run["findings"]
    );
    let strength = ask(&project, &["strength"], 1);
    let sensitivity = with_password(&["sensitivity"]);
    let mut weak = 0;
    let mut sound = 0;
    let mut wrong = Vec::new();
    for test in strength["tests"].as_array().unwrap() {
        let id = test["id"].as_str().unwrap();
        let probe = entry(&sensitivity, test["id"].as_str().unwrap());
        let is_flagged = test["standing"] != "seen_fail" || probe["outcome"] != "caught";
        wrong.extend((is_flagged != id.starts_with("weak/")).then(|| format!("{test}\n{probe}")));
        *if is_flagged { &mut weak } else { &mut sound } += 1;
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!((weak, sound), (10, 20));
}

#[test]
fn each_standing_is_told_from_stored_evidence_alone() {
    let notes = Notes::start();
    let project = notes.project("plans: {api: {tags: [api]}}");
    let add = [r#"I open "/""#, r#"I type "Milk" into "Text""#, r#"I click "Add""#];
    let with = |checks: &[&'static str]| [&add[..], checks].concat();
    project.test("sound", "", &with(&[r#"I see "Saved""#, r#"I still see the "Notes" heading"#]));
    project.test("mixed", "", &with(&[r#"I see "Saved""#, r#"I see the "Notes" heading"#]));
    project.test("useless", "", &with(&[r#"I see the "Notes" heading"#]));
    project.test("edited", "", &with(&[r#"I see "Saved""#]));
    project.test(
        "api",
        "tags: [api]",
        &[
            r#"{when: I send a POST request to "/api/notes", json: {text: Tea, size: 2}}"#,
            r#"the response field "text" is "Tea""#,
        ],
    );
    assert!(
        ask(&project, &["trust"], 0)["tiles"]
            .as_array()
            .unwrap()
            .iter()
            .all(|tile| tile["value"].is_null() || tile["id"] == "fragility")
    );
    let run = project.run(Backend::Chromium, &[]);
    assert_eq!(
        run.assert_exit(0).assert_mentions("with weak checks: mixed, useless").json()["weak"],
        json!(["mixed", "useless"])
    );
    assert_eq!(project.run(Backend::Chromium, &["useless"]).json()["weak"], json!([]));

    project.replace("edited.test.yaml", "Milk", "Bread");
    project.test("new", "", &with(&[r#"I see "Saved""#]));
    let before = notes.requests();
    let report = ask(&project, &["strength"], 1);
    let standings = ["sound", "mixed", "useless", "edited", "new", "api"]
        .map(|id| entry(&report, id)["standing"].as_str().unwrap());
    assert_eq!(
        standings,
        ["seen_fail", "weak_checks", "cant_fail", "changed_since_check", "not_checked_yet", "seen_fail"]
    );
    project
        .reprise(&["strength", "mixed"])
        .output()
        .assert_exit(1)
        .assert_mentions("already true before step 3")
        .assert_mentions("To tighten it");
    ask(&project, &["strength", "sound"], 0);

    let card = ask(&project, &["trust", "--plan", "api"], 0);
    let gaps = ask(&project, &["trust", "--gaps"], 0);
    let figures = ["check_strength", "confirmation_rate", "fragility", "sensitivity", "flakiness", "self_heals"]
        .map(|id| &entry(&card, id)["value"]);
    assert_eq!(figures, [&json!(100), &json!(100), &json!(66), &Value::Null, &Value::Null, &json!(0)]);
    assert!(
        gaps["screens"][0]["what"].as_str().unwrap().starts_with("/archive")
            && gaps["unread_fields"].to_string().contains("size"),
        "{gaps:#}"
    );
    project.reprise(&["trust"]).output().assert_exit(1).assert_mentions("not measured");
    assert_eq!(notes.requests(), before);
}
