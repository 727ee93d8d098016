//! Suite health: standings, locator updates, suggested fixes and retirement.

use super::{ask, entry};
use reprise_tests::{App, Backend, Behaviour, Features};

#[test]
fn only_a_safe_locator_is_updated_and_a_suggestion_waits_for_a_person() {
    let features = Features::start(&["steady", "reworded"]);
    let site = &features.site;
    let project = &features.project;
    let page = |label: &str| {
        format!(
            r#"<h1>Profile</h1><form><label>Name <input></label><button type="button" id="go" name="go" data-testid="go" onclick="hit('go')">{label}</button></form>"#
        )
    };
    let pages = [
        ("own", "Sign in", "Log in"),
        ("shared", "Sign up", "Register"),
        ("twin", "Sign up", "Sign up"),
        ("gone", "Continue", "Continue"),
    ];
    for (id, label, _) in pages {
        site.page(&format!("/{id}/"), &page(label));
        project.test(
            id,
            "",
            &[&format!(r#"I open "/{id}/""#), &format!(r#"I click "{label}""#), r#"I see "Done with go""#],
        );
    }
    features.run(&[]).assert_exit(0);
    pages.iter().for_each(|(id, _, label)| site.page(&format!("/{id}/"), &page(label)));
    site.remove("/gone/");
    features.set("reworded", Behaviour::Reworded);

    ask(project, &["maintain", "--dry-run"], 1);
    assert!(project.read("own.test.yaml").contains("Sign in"));
    let report = ask(project, &["maintain", "--no-run"], 1);
    let standings =
        ["steady", "own", "shared", "reworded", "gone"].map(|id| entry(&report, id)["standing"].as_str().unwrap());
    assert_eq!(standings, ["healthy", "healthy", "at_risk", "broken", "orphaned"], "{report:#}");
    assert!(
        project.read("own.test.yaml").contains("Log in")
            && project.read("shared.test.yaml").contains("Sign up")
            && project.read("reworded.test.yaml").contains("were saved")
    );

    let app = App::on(project);
    app.send("/trust?report=maintenance", &["do=accept", "test=reworded"])
        .assert_status(200)
        .assert_shows("have been saved");
    project.reprise(&["maintain", "accept", "shared"]).output().assert_exit(0).assert_mentions("Register");
    project.reprise(&["maintain", "retire", "gone", "--reason", "The page is no more"]).output().assert_exit(0);
    let run = project.run(Backend::Chromium, &["--fail-on-heal"]);
    run.assert_exit(0).report().assert_status("gone", "skipped");
    assert_eq!(entry(&ask(project, &["maintain", "--no-run"], 0), "gone")["standing"], "retired");
    let kinds = ask(project, &["checks", "history"], 1)["changes"].to_string();
    assert!(
        ["locator_healed", "expectation_changed", "test_skipped"].iter().all(|kind| kinds.contains(kind)),
        "{kinds}"
    );
    assert_eq!(entry(&ask(project, &["trust"], 0), "self_heals")["value"], 2);
}
