//! The web app's forms act once, keep what was typed, and keep to their project.

use super::Desk;
use reprise_tests::team::{ADMIN_TOKEN, Team};
use reprise_tests::{App, Site};

#[test]
fn a_form_that_is_sent_twice_acts_once_and_reports_no_error() {
    let site = Site::start();
    let team = Team::embedded(&[]);
    let desk = Desk::with_tests(&team, &site, &["a"]);
    let app = App::signed_in(&team.url, ADMIN_TOKEN);
    let count = |what| desk.ok(&[what, "list", "--json"]).json().as_array().unwrap().len();

    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| app.send("/", &["project=fixture", "once=first"]).assert_status(303).0);
        }
    });
    assert_eq!(count("runs"), 1);
    app.send("/", &["project=fixture", "once=second"]).assert_status(303);
    assert_eq!(count("runs"), 2);

    let make = || app.send("/settings/tokens", &["do=create", "name=ci", "role=member", "once=third"]);
    make().assert_shows("New token");
    assert!(!make().assert_status(200).1.contains("New token") && count("tokens") == 2);

    desk.project.replace("a.test.yaml", "all is well", "is well");
    desk.ok(&["tests", "push", "--branch", "fix"]);
    let set = desk.ok(&["changes", "accept", "fix", "a", "--json"]).json();
    let version = format!("version={}", set["version"].as_str().unwrap());
    for _ in 0..2 {
        app.send("/changes?branch=fix", &["do=merge", &version, "once=fourth"]).assert_shows("is now on main");
    }
}

#[test]
fn a_refused_form_keeps_its_choices_and_a_removal_is_asked_about_first() {
    let site = Site::start();
    let team = Team::embedded(&[]);
    let desk = Desk::with_tests(&team, &site, &["a"]);
    let app = App::signed_in(&team.url, ADMIN_TOKEN);
    app.send("/settings", &["do=plan", "plan=smoke"]).assert_status(200);
    let connections = |fields: &[&str]| app.send("/settings/connections", fields);
    let schedule = ["do=schedule", "name=night", "cron=0 6 * * *", "plan=smoke"];
    let url = format!("url={}/hit/told", site.url());
    let webhook = [
        "do=connect",
        "kind=webhook",
        "name=webhook",
        &url,
        "secret=whsec_YSBzaWduaW5nIHNlY3JldCBvZiBzb21lIGxlbmd0aA==",
    ];

    connections(&[&schedule[..], &["zone=Paris"]].concat()).assert_status(422).assert_shows("<option selected>smoke");
    connections(&webhook).assert_status(200).assert_shows(r#"value="webhook-2""#);
    connections(&webhook).assert_status(422).assert_shows("Give another name");
    connections(&[&webhook[..], &["replace=on"]].concat()).assert_status(200);

    connections(&schedule).assert_status(200);
    connections(&["do=unschedule", "name=night"]).assert_status(409).assert_shows("Remove night?");
    connections(&["do=unschedule", "name=night", "confirmed=yes"]).assert_shows("night is removed");
    app.send("/settings", &["do=delete_secret", "name=KEY"]).assert_status(409);
    app.send("/settings/tokens", &["do=revoke", "id=admin"]).assert_status(409).assert_shows("last admin token");
    desk.reprise(&["tokens", "revoke", "admin"]).output().assert_exit(2).assert_mentions("last admin token");
}

#[test]
fn text_that_is_sent_after_a_session_has_ended_is_saved_on_signing_in() {
    let site = Site::start();
    let team = Team::embedded(&[]);
    Desk::with_tests(&team, &site, &["a"]);
    let signed_out = App::signed_in(&team.url, "no such token");
    let send = |token: &str| {
        let fields = ["do=save", "text=steps: [I open \"/long-work\"]", token];
        signed_out.ask("/settings/file?path=new.test.yaml", &fields.map(|field| ["--data-urlencode", field]).concat())
    };

    send("csrf=old").assert_status(401).assert_shows("/long-work");
    send("sign_in_token=wrong").assert_status(401).assert_shows("/long-work");
    send(&format!("sign_in_token={ADMIN_TOKEN}")).assert_shows("new.test.yaml is saved");
}

#[test]
fn pages_keep_to_their_project_and_leave_nothing_out() {
    let site = Site::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    let desk = Desk::with_tests(&team, &site, &["a"]);
    desk.project.replace("a.test.yaml", "steps:", "name: Élan\nsteps:");
    desk.project.replace("reprise.yaml", "    base_url:", "    variables: {user: ann}\n    base_url:");
    (0..200).for_each(|number| desk.project.test(&format!("t{number:03}"), "skip: later", &[r#"I open "/""#]));
    for name in ["p1", "p2", "p3", "p4", "p5"] {
        desk.ok(&["tests", "push", "--main", "--project", name]);
    }
    let app = App::signed_in(&team.url, ADMIN_TOKEN);

    app.page("/").assert_shows(r#"href="/?project=p5""#);
    app.page("/?project=p5").assert_shows("Start a run of p5").assert_shows(r#"href="/heals?project=p5""#);
    for path in ["/?project=p6", "/settings?project=p6"] {
        app.ask(path, &[]).assert_status(404);
    }
    app.page("/settings?project=p5").assert_shows("Next page");
    app.page("/settings?project=p5&page=2").assert_shows("t199.test.yaml");
    let staging = ["do=environment", "environment=staging", "base_url=http://127.0.0.1:1"];
    app.send("/settings?project=p5", &staging).assert_shows("It lacks user");

    desk.ok(&["run", "--project", "p5"]);
    app.page("/runs/last/tests?q=%C3%A9lan").assert_shows("a.test.yaml").assert_shows("/lessons?project=p5");
    app.page("/runs/last/tests?q=priority").assert_shows("No test matches");
}
