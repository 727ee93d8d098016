//! Proposals, their four states, and merges.

use super::Desk;
use reprise_tests::team::{ADMIN_TOKEN, Team};
use reprise_tests::{App, Behaviour, Features, Site};
use serde_json::{Value, json};

fn states(set: &Value) -> Vec<String> {
    set["proposals"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|each| format!("{} {} {}", each["path"], each["state"], each["verified"]).replace('"', ""))
        .collect()
}

#[test]
fn a_merge_applies_what_was_accepted_and_verification_is_of_one_exact_version() {
    let site = Site::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    let desk = Desk::with_tests(&team, &site, &["a", "b", "c", "d"]);
    let project = &desk.project;
    let show = || desk.ok(&["changes", "show", "fix/SHOP-1-other", "--json"]).json();
    project.replace("a.test.yaml", "all is well", "is well");
    project.replace("b.test.yaml", "all is well", "<b>never</b>");
    project.replace("c.test.yaml", "\n", "\r\n");
    std::fs::remove_file(project.path("d.test.yaml")).unwrap();
    desk.ok(&["tests", "push", "--branch", "feature/SHOP-1-cart"])
        .assert_mentions("weakens a check in a: step 2, loosened");
    assert_eq!(
        states(&show()),
        ["a.test.yaml proposed false", "b.test.yaml proposed false", "d.test.yaml proposed false"]
    );
    desk.ok(&["run", "--stored", "--json"]).report().assert_all_passed(4);
    desk.reprise(&["run", "--stored", "--branch", "SHOP-1", "--no-reruns"]).output().assert_exit(1);
    assert_eq!(states(&show())[..2], ["a.test.yaml proposed true", "b.test.yaml proposed false"]);

    let seen = format!("a@{}", show()["proposals"][0]["version"].as_str().unwrap());
    desk.ok(&["changes", "accept", "SHOP-1", &seen]);
    project.replace("a.test.yaml", "steps:", "name: Renamed\nsteps:");
    desk.ok(&["tests", "push", "--branch", "feature/SHOP-1-cart"]);
    assert_eq!(states(&show())[0], "a.test.yaml proposed false");
    desk.reprise(&["changes", "accept", "SHOP-1", &seen]).output().assert_exit(2).assert_mentions("proposed anew");
    desk.reprise(&["changes", "merge", "SHOP-1"])
        .output()
        .assert_exit(2)
        .assert_mentions("no proposal has been accepted");
    desk.reprise(&["changes", "accept", "SHOP-1", "a"])
        .env("REPRISE_TOKEN", team.token("read-only", &[]))
        .output()
        .assert_exit(3);
    let app = App::signed_in(&team.url, ADMIN_TOKEN);
    assert!(!app.page("/changes?branch=SHOP-1").assert_shows("Weakens a check").1.contains("<b>never"));

    desk.ok(&["changes", "accept", "SHOP-1", "a"]);
    desk.ok(&["changes", "reject", "SHOP-1", "b"]);
    assert_eq!(
        states(&desk.ok(&["changes", "merge", "SHOP-1", "--json"]).json()),
        ["a.test.yaml merged false", "b.test.yaml rejected false", "d.test.yaml dropped false"]
    );
    desk.ok(&["tests", "push", "--branch", "again"]);
    desk.ok(&["changes", "accept", "again", "--all"]);
    desk.ok(&["changes", "close", "again"]);
    let main = Desk::pulled(&team);
    assert!(
        main.project.read("a.test.yaml").contains("Renamed")
            && main.project.read("b.test.yaml").contains("all is well")
            && main.project.path("d.test.yaml").exists()
    );
    main.reprise(&["checks", "history"]).output().assert_mentions("in SHOP-1, merged by admin");
}

#[test]
fn of_merges_at_once_on_two_coordinators_none_overwrites_another() {
    let site = Site::start();
    let team = Team::on_services(&[]);
    let other = Team::beside(&team);
    Desk::with_tests(&team, &site, &["shared", "one", "two", "three", "four"]);
    let desks = [(&team, "one", true), (&other, "two", true), (&team, "three", false), (&other, "four", false)].map(
        |(server, name, clashes)| {
            let desk = Desk::pulled(server);
            for id in [name].into_iter().chain(clashes.then_some("shared")) {
                desk.project.replace(&format!("{id}.test.yaml"), "steps:", &format!("name: By {name}\nsteps:"));
            }
            desk.ok(&["tests", "push", "--branch", name]);
            desk.ok(&["changes", "accept", name, "--all"]);
            (desk, name)
        },
    );
    let merges = desks
        .each_ref()
        .map(|(desk, name)| desk.reprise(&["changes", "merge", name]).spawn())
        .map(|merge| merge.wait());
    let loser = merges.iter().position(|merge| merge.code != Some(0)).unwrap();
    let (desk, name) = &desks[loser];
    let winner = desks[1 - loser].1;
    merges[loser].assert_mentions("main has a newer revision of shared.test.yaml");
    let names = || {
        Vec::from_iter(
            desk.ok(&["tests", "list", "--json"])
                .json()
                .as_array()
                .unwrap()
                .iter()
                .map(|test| format!("{}:{}", test["id"], test["name"]).replace('"', "")),
        )
    };
    for expected in [
        format!("shared:By {winner}"),
        format!("{winner}:By {winner}"),
        format!("{name}:{name}"),
        "three:By three".into(),
        "four:By four".into(),
    ] {
        assert!(names().contains(&expected), "{expected} in {:?}", names());
    }
    desk.project.replace("shared.test.yaml", "steps:", "# Not pushed.\nsteps:");
    desk.reprise(&["tests", "pull"]).output().assert_exit(2).assert_mentions("shared.test.yaml");
    desk.project.replace("shared.test.yaml", "# Not pushed.\n", "");
    desk.ok(&["changes", "keep", name, "shared"]).assert_mentions(&format!("- name: By {winner}"));
    desk.ok(&["changes", "accept", name, "shared"]);
    desk.ok(&["changes", "merge", name]);
    desk.ok(&["tests", "pull"]);
    assert_eq!(names().iter().filter(|listed| listed.contains(":By ")).count(), 5);
}

#[test]
fn a_branch_s_heals_and_a_server_s_repairs_reach_main_only_by_a_merge() {
    let features = Features::start(&["save", "words"]);
    let team = Team::embedded(&[("REPRISE_SLOTS", "2")]);
    let button = |label: &str| {
        format!(
            r#"<h1>Profile</h1><form><label>Name <input></label><button type="button" id="go" data-testid="go" onclick="hit('go')">{label}</button></form>"#
        )
    };
    features.site.page("/save/", &button("Sign in"));
    features.project.test("save", "", &[r#"I open "/save/""#, r#"I click "Sign in""#, r#"I see "Done with go""#]);
    team.sign_in(features.project.reprise(&["tests", "push", "--main"])).output().assert_exit(0);
    let desk = Desk::pulled(&team);
    desk.ok(&["run", "--stored"]);
    features.site.page("/save/", &button("Log in"));
    desk.ok(&["run", "--stored", "--branch", "rename", "save", "--json"]).report().assert_healed("save", true);
    let on_main = |path: &str| Desk::pulled(&team).project.read(path);
    assert!(!on_main("recordings/save.recording.yaml").contains("Log in"));
    assert_eq!(
        states(&desk.ok(&["propose-fixes", "last", "--json"]).json()["change_set"]),
        ["save.test.yaml proposed false"]
    );

    features.set("words", Behaviour::Reworded);
    desk.reprise(&["run", "--stored", "words", "--no-reruns"]).output().assert_exit(1);
    desk.ok(&["runs", "mark", "last", "--step", "3", "--kind", "false-fail", "--expectation", "have been saved"])
        .assert_mentions("proposed in the change set repairs");
    assert!(on_main("words.test.yaml").contains("were saved"));
    for key in ["rename", "repairs"] {
        desk.ok(&["changes", "accept", key, "--all"]);
        desk.ok(&["changes", "merge", key]);
    }
    assert!(on_main("recordings/save.recording.yaml").contains("Log in"));
    assert_eq!(desk.ok(&["run", "--stored", "--fail-on-heal", "--json"]).json()["counts"]["passed"], json!(2));
}
