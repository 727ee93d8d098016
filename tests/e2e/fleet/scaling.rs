//! The signal that scalers follow, and the scaler for one machine.

use reprise_tests::process::{Process, descendants, signal};
use reprise_tests::team::{ADMIN_TOKEN, Team};
use rustix::process::Signal;
use serde_json::json;

use super::Gated;

#[test]
fn scaling_from_none_to_four_and_back_in_the_middle_of_a_run_loses_nothing() {
    let team = Team::on_services(&[]);
    let gated = Gated::new(&["a", "b", "c", "d", "e", "f"].map(|id| (id, "")));
    let mut run = team.run(&gated.project, &[]).spawn();
    run.wait_for_line("no runner with chromium is connected");
    assert_eq!(team.demand("?browser=chromium"), json!({"demand": 6, "ready": 6, "running": 0}));
    let scale = || {
        team.reprise(&["autoscale", "--min", "0", "--max", "4", "--slots", "1", "--cooldown", "1s", "--drain", "1s"])
            .spawn()
    };

    let scaler = scale();
    run.wait_until(|| gated.posts("started").len() == 4);
    assert_eq!((team.runners().len(), team.demand("")), (4, json!({"demand": 6, "ready": 2, "running": 4})));
    let family = descendants(scaler.id());
    assert!(family.iter().any(Process::is_browser));
    signal(scaler.id(), Signal::TERM);
    scaler.wait().assert_exit(0);
    team.until("all of its processes are gone", || !family.iter().any(Process::is_alive));
    assert_eq!((team.runners().len(), team.demand("")), (0, json!({"demand": 6, "ready": 6, "running": 0})));

    gated.open();
    let scaler = scale();
    let report = run.wait().assert_exit(0).report();
    report.assert_verdict("verified").assert_all_passed(6);
    assert_eq!(gated.posts("finished").len(), 6);
    team.until("it is back at no runner", || descendants(scaler.id()).is_empty() && team.runners().is_empty());
    let (_, metrics) = team.get("/metrics", ADMIN_TOKEN);
    for line in [
        r#"reprise_attempts_total{status="passed"} 6"#,
        r#"reprise_attempts_total{status="lost"} 4"#,
        "reprise_runners 0",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in\n{metrics}");
    }
}

#[test]
fn a_runner_gets_only_the_browsers_labels_and_projects_that_it_has() {
    let team = Team::on_services(&[]);
    let gated = Gated::new(&[("a", "")]);
    gated.open();
    gated.project.replace("reprise.yaml", "    base_url", "    labels: [EU]\n    base_url");
    let _unlabelled = team.runner("unlabelled", &["--labels", "eu"]);
    let _firefox = team.runner("firefox", &["--labels", "eu,gpu", "--browsers", "firefox"]);
    let token = team.token("runner", &["--projects", "another"]);
    let _foreign =
        team.reprise(&["runner", "--labels", "eu,gpu", "--name", "foreign"]).env("REPRISE_TOKEN", token).spawn();
    team.until("three have joined", || team.runners().len() == 3);

    let mut run = team.run(&gated.project, &["--label", "gpu"]).spawn();
    run.wait_for_line("no runner with chromium+eu+gpu is connected");
    let demands = ["?browser=chromium", "?browser=firefox&labels=eu,gpu", "?browser=chromium&labels=gpu,eu,more"];
    assert_eq!(demands.map(|query| team.demand(query)["demand"].as_u64().unwrap()), [0, 0, 1]);
    let _able = team.runner("able", &["--labels", "gpu,eu,more"]);

    assert_eq!(run.wait().assert_exit(0).report().test("a").attempts[0].runner, "able");
}
