//! Pushes to main, its revisions, and the schedules that depend on it.

use super::Desk;
use reprise_tests::team::{ADMIN_TOKEN, Team, output};
use reprise_tests::{App, Site};
use std::process::Command;

#[test]
fn a_push_names_what_it_would_undo_and_every_revision_can_be_restored() {
    let site = Site::start();
    let team = Team::on_services(&[]);
    let desk = Desk::with_tests(&team, &site, &["a", "b"]);
    let app = App::signed_in(&team.url, ADMIN_TOKEN);
    let other = Desk::pulled(&team);
    app.send("/settings", &["do=plan", "plan=smoke"]).assert_status(200);
    other.project.replace("b.test.yaml", "all is well", "is well");
    other.ok(&["tests", "push", "--branch", "shorter"]);
    other.ok(&["changes", "accept", "shorter", "b"]);
    other.ok(&["changes", "merge", "shorter"]);

    let refused = desk.reprise(&["tests", "push", "--main"]).output();
    refused.assert_exit(2).assert_mentions("would lose the plan `smoke`").assert_mentions("b.test.yaml would lose");
    desk.ok(&["tests", "push", "--main", "--force"]);
    assert!(!Desk::pulled(&team).project.read("reprise.yaml").contains("smoke"));

    desk.ok(&["tests", "revisions"]).assert_mentions("merge by admin");
    app.send("/settings/revisions", &["revision=3", "latest=3"]).assert_status(422).assert_shows("newer revision");
    desk.ok(&["tests", "restore", "3"]);
    desk.ok(&["tests", "pull"]);
    assert!(
        desk.project.read("reprise.yaml").contains("smoke") && !desk.project.read("b.test.yaml").contains("all is")
    );
    desk.ok(&["tests", "push", "--main"]);
}

#[test]
fn a_new_checkout_may_replace_only_what_its_own_token_has_pushed() {
    let site = Site::start();
    let team = Team::embedded(&[]);
    let desk = Desk::with_tests(&team, &site, &["a"]);
    std::fs::remove_dir_all(desk.project.path(".reprise")).unwrap();
    desk.project.replace("a.test.yaml", "all is well", "is well");
    let push = || desk.reprise(&["tests", "push", "--main"]);

    push().env("REPRISE_TOKEN", team.token("member", &[])).output().assert_exit(2).assert_mentions("a.test.yaml");
    push().output().assert_exit(0).assert_mentions("a.test.yaml. `reprise tests restore 1 --latest 2` undoes that");

    let restore = || desk.reprise(&["tests", "restore", "1", "--latest", "2"]).output();
    restore().assert_exit(0).assert_mentions("Revision 3 has added, changed or removed a.test.yaml");
    restore().assert_exit(2).assert_mentions("a newer revision");
}

#[test]
fn the_edit_that_breaks_a_schedule_warns_and_the_schedule_notifies() {
    let site = Site::start();
    let team = Team::on_services(&[]);
    let desk = Desk::with_tests(&team, &site, &["a"]);
    desk.project.write("reprise.yaml", &(desk.project.read("reprise.yaml") + "plans:\n  nightly: {}\n"));
    desk.ok(&["tests", "push", "--main"]);
    desk.ok(&["schedules", "add", "night", "0 0 29 2 *", "--plan", "nightly"]);
    desk.connect(
        &["webhook", "--only-failures"],
        &[&format!("{}/hit/told", site.url()), "", "whsec_YSBzaWduaW5nIHNlY3JldCBvZiBzb21lIGxlbmd0aA=="],
    );

    desk.project.replace("reprise.yaml", "nightly", "daily");
    desk.ok(&["tests", "push", "--main"]).assert_mentions("the schedule night cannot start: unknown plan `nightly`");
    let app = App::signed_in(&team.url, ADMIN_TOKEN);
    app.send("/settings", &["do=plan", "plan=other"]).assert_shows("the schedule night cannot start");
    output(Command::new("psql").args([
        &team.variables["REPRISE_DATABASE_URL"],
        "-c",
        "UPDATE schedules SET due_at = 1",
    ]));

    team.until("the webhook is told", || !site.hits().is_empty());
    let told = site.hits().remove(0).body;
    assert!(told.contains("schedule.failed") && told.contains("unknown plan"), "{told}");
}
