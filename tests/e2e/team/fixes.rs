//! `reprise propose-fixes` and `--affected` in a folder that git keeps.

use reprise_tests::team::output;
use reprise_tests::{Behaviour, Features, Project};
use std::process::Command;

fn git(project: &Project, args: &[&str]) {
    output(
        Command::new("git")
            .args(["-c", "user.name=Suite", "-c", "user.email=suite@example.test", "-c", "commit.gpgsign=false"])
            .args(args)
            .current_dir(project.root()),
    );
}

#[test]
fn only_an_outdated_test_gets_a_draft_which_is_a_patch_and_changes_no_verdict() {
    let features = Features::start(&["words", "bug"]);
    let project = &features.project;
    features.run(&[]).assert_exit(0);
    features.set("words", Behaviour::Reworded);
    features.set("bug", Behaviour::Answers(500));
    let run = features.run(&[]).json();
    let saves = features.saves("words");
    let drafted = project.reprise(&["propose-fixes", "last"]).output();
    drafted.assert_exit(0).assert_mentions("changes a check in words").assert_mentions("bug is left as it is");
    assert!(project.read("words.test.yaml").contains("were saved") && features.saves("words") == saves);
    assert_eq!(project.reprise(&["runs", "show", "--json"]).output().json(), run);
    project.write(".fix.patch", &drafted.stdout);
    git(project, &["apply", ".fix.patch"]);
    features.run(&[]).report().assert_status("words", "passed").assert_status("bug", "failed");
}

#[test]
fn affected_picks_by_what_git_says_has_changed_and_otherwise_runs_everything() {
    let features = Features::start(&["profile", "search"]);
    let project = &features.project;
    features.set("cart", Behaviour::Works);
    features.test("basket", "cart", "");
    features.test("smoke", "search", "tags: [critical]");
    features.run(&["--affected"]).assert_exit(0).assert_mentions("every test, since neither git nor");
    for args in
        [&["init", "-q", "-b", "main"][..], &["add", "."], &["commit", "-qm", "Start"], &["checkout", "-qb", "work"]]
    {
        git(project, args);
    }
    project.write("src/CartTotal.tsx", "");
    let run = features.run(&["--affected"]);
    assert_eq!(
        run.assert_mentions("basket: it was on /cart/, and src/CartTotal.tsx has changed").report().ids(),
        ["basket", "smoke"]
    );
    assert_eq!(run.json()["tests"][1]["picked"], "it is tagged critical");
    project.write("src/money.ts", "");
    features.run(&["--affected"]).assert_mentions("nothing ties src/money.ts to a test").report().assert_all_passed(4);
}
