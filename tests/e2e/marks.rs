//! Marks from the command line, and what the next run makes of them.

use reprise_tests::team::Team;
use reprise_tests::{Backend, Behaviour, Features, Invocation, Project, Site};
use serde_json::Value;

fn mark(project: &Project, step: &str, kind: &str, more: &[&str]) -> Invocation {
    project.reprise(&["runs", "mark", "last", "--step", step, "--kind", kind, "--json"]).args(more)
}

fn list(project: &Project, command: &[&str]) -> Vec<Value> {
    project.reprise(command).args(&["--json"]).output().assert_exit(0).json().as_array().cloned().unwrap_or_default()
}

/// Its test expects a total of 12, and the page shows 13.
fn outdated() -> (Site, Project) {
    let site = Site::start();
    site.page("/", "<dl><dt>Total</dt><dd>13</dd></dl>");
    let project = Project::configured(&site, &["timeout: 300ms"], "");
    project.test("cart", "", &[r#"I open "/""#, r#"the "Total" shows "12" # with delivery"#]);
    (site, project)
}

#[test]
fn a_mark_is_previewed_made_once_and_replaced_without_undoing_its_fix() {
    let (_site, project) = outdated();
    let before = project.read("cart.test.yaml");
    let run = project.run(Backend::Chromium, &[]).report().run;

    let preview = mark(&project, "2", "false-fail", &["--preview"]).output().assert_exit(0).json();
    assert_eq!((project.read("cart.test.yaml"), list(&project, &["runs", "marks", "last"])), (before.clone(), vec![]));
    let receipt = mark(&project, "2", "false-fail", &[]).output().assert_exit(0).json();
    assert_eq!((&receipt["outcome"], &receipt["changes"]), (&"applied".into(), &preview["changes"]));
    assert_eq!(mark(&project, "2", "false-fail", &["--note", "Again"]).output().assert_exit(0).json(), receipt);
    let later = mark(&project, "2", "confirmed-bug", &[]).output().assert_exit(0).json();

    assert_eq!((&later["replaces"], project.read("cart.test.yaml")), (&receipt["id"], before.replace("12", "13")));
    assert_eq!(list(&project, &["runs", "marks", "last"]).len(), 2);
    mark(&project, "2", "false-pass", &[]).output().assert_exit(1).assert_mentions("cannot be marked false-pass");
    mark(&project, "2", "wrong", &[]).output().assert_exit(1).assert_mentions("false-pass");
    mark(&project, "9", "false-fail", &[]).output().assert_exit(1).assert_mentions("no step 9");
    project.run(Backend::Chromium, &[]).assert_exit(0);
    project.reprise(&["runs", "show", &run, "--json"]).output().report().assert_status("cart", "failed");
}

#[test]
fn a_heal_marked_false_pass_is_never_made_again_until_it_is_forgotten() {
    let site = Site::start();
    let page = |name: &str| format!(r#"<h1>Shop</h1><button id="go" onclick="hit('go')">{name}</button>"#);
    let project = Project::configured(&site, &["timeout: 300ms"], "");
    for id in ["order", "other"] {
        project.test(id, "", &[r#"I open "/""#, r#"I click "Sign in""#, r#"I see "Done with go""#]);
    }
    let run = |args: &[&str]| project.run(Backend::Chromium, args).report();
    site.page("/", &page("Sign in"));
    run(&[]).assert_all_passed(2);
    site.page("/", &page("Log in"));
    run(&["order"]).assert_healed("order", true);

    let receipt = mark(&project, "2", "false-pass", &["--note", "That is for staff"]).output().assert_exit(0).json();
    site.take_hits();
    run(&[]).assert_status("order", "failed").assert_status("other", "failed");
    assert_eq!((site.hit_lines(), list(&project, &["heals", "list"])), (vec![], vec![]));

    let lessons = list(&project, &["lessons", "list"]);
    let examples = list(&project, &["eval"]);
    assert_eq!((&lessons[0]["id"], &lessons[0]["kind"]), (&receipt["lesson"]["id"], &"caution".into()));
    assert_eq!((&examples[0]["agrees"], &examples[0]["rules_say"]), (&false.into(), &"the step heals".into()));
    project.reprise(&["lessons", "forget", lessons[0]["id"].as_str().unwrap()]).output().assert_exit(0);
    run(&["order"]).assert_healed("order", true);
}

#[test]
fn nothing_is_learned_from_a_flaky_or_an_environment_failure() {
    for (behaviour, why) in [(Behaviour::Reworded, "flaky"), (Behaviour::Answers(503), "environment")] {
        let features = Features::start(&["save"]);
        features.once("save", behaviour);
        if why == "environment" {
            features.set("save", behaviour);
        }
        features.run_with_reruns(&[]);
        let before = features.project.read("save.test.yaml");

        let output = mark(&features.project, "3", "false-fail", &["--corrected-expectation", "Settings"]).output();

        assert_eq!(output.assert_exit(0).assert_mentions(why).json()["outcome"], "quarantined");
        assert_eq!(features.project.read("save.test.yaml"), before);
        assert!(list(&features.project, &["lessons", "list"]).is_empty());
    }
}

#[test]
fn on_a_server_a_merged_fix_outlasts_a_push_and_reaches_runs_that_bring_their_files() {
    let (site, project) = outdated();
    let team = Team::on_services(&[("REPRISE_SLOTS", "1")]);
    let run = || team.run(&project, &["--no-reruns"]).output();
    let push = || team.sign_in(project.reprise(&["tests", "push", "--main"])).output().assert_exit(0).code;
    push();
    run().assert_exit(1);

    team.sign_in(mark(&project, "2", "false-fail", &[])).output().assert_exit(0).assert_mentions("A fact stands in");
    run().assert_exit(1);
    for decision in [&["changes", "accept", "repairs", "--all"][..], &["changes", "merge", "repairs"]] {
        team.sign_in(project.reprise(decision)).output().assert_exit(0);
    }
    push();
    run().assert_exit(0);
    site.page("/", "<dl><dt>Total</dt><dd>14</dd></dl>");
    run().assert_exit(1);
    team.sign_in(mark(&project, "2", "confirmed-bug", &[])).output().assert_exit(0);

    let lessons = team.sign_in(project.reprise(&["lessons", "list", "--json"])).output().json();
    assert_eq!((&lessons[0]["passes"], &lessons[0]["confirmations"]), (&1.into(), &1.into()), "{lessons}");
    team.sign_in(project.reprise(&["eval"])).output().assert_exit(0).assert_mentions("the check fails");
}

#[test]
fn a_second_correction_replaces_the_first_and_spares_the_steps_twin() {
    let (_site, project) = outdated();
    project.test("cart", "", &[r#"I open "/""#, r#"I see "Total""#, "I reload the page", r#"I see "Total""#]);
    let before = project.read("cart.test.yaml");
    project.run(Backend::Chromium, &[]).assert_exit(0);

    for expected in ["Totl 13", "Total 13"] {
        mark(&project, "2", "false-pass", &["--corrected-expectation", expected]).output().assert_exit(0);
    }

    assert_eq!(project.read("cart.test.yaml"), before.replacen("Total", "Total 13", 1));
}

#[test]
fn a_false_pass_never_takes_a_stricter_check_away() {
    let (site, project) = outdated();
    project.test("cart", "", &[r#"I open "/""#, r#"I see "Total""#]);
    let caution = r#"- {id: strict, kind: caution, step: I see "Total", instead: the "Total" shows "13"}"#;
    project.write("lessons/cart.lessons.yaml", &format!("version: 1\nlessons:\n{caution}\n"));
    project.run(Backend::Chromium, &[]).assert_exit(0);

    assert_eq!(mark(&project, "2", "false-pass", &[]).output().assert_exit(0).json()["outcome"], "no_change");

    site.page("/", "<dl><dt>Total</dt><dd>99</dd></dl>");
    project.run(Backend::Chromium, &[]).assert_exit(1);
    project.replace("lessons/cart.lessons.yaml", "caution", "warning");
    for command in [&["run"][..], &["lessons", "list"]] {
        project.reprise(command).output().assert_exit(2).assert_mentions("cart.lessons.yaml");
    }
}
