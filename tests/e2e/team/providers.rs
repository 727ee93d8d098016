//! Statuses, comments, changed files and webhooks, against stand-ins for GitHub and GitLab.

use super::{Desk, HEAD};
use reprise_tests::model::{Fixture, Provider};
use reprise_tests::outside::{GitHub, GitLab, Pull, Trouble};
use reprise_tests::team::{ADMIN_TOKEN, Team, get};
use reprise_tests::{App, Site};
use serde_json::Value;

const SECRET: &str = "whsec_c2lnbmluZy1rZXktb2YtdGhlLXN1aXRl";

fn pull(files: usize) -> Pull {
    let files = (1..files).map(|number| format!("docs/{number}.md")).chain(["src/cart.js".to_owned()]).collect();
    Pull {
        number: 7,
        title: "Rework the cart".into(),
        branch: "cart".into(),
        base: "main".into(),
        head: HEAD.into(),
        files,
        ..Pull::default()
    }
}

fn deliver(team: &Team, hook: &str, (headers, body): (Vec<(String, String)>, String)) -> (u16, Value) {
    let headers = Vec::from_iter(headers.iter().map(|(name, value)| format!("{name}: {value}")));
    let (status, body) = get(
        &format!("{}{hook}", team.url),
        &Vec::from_iter(headers.iter().flat_map(|header| ["--header", header]).chain(["--data-binary", &body])),
    );
    (status, serde_json::from_str(&body).unwrap_or_default())
}

#[test]
fn github_gets_a_status_and_one_comment_through_paging_limits_and_an_outage() {
    let site = Site::start();
    let github = GitHub::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    let desk = Desk::with_tests(&team, &site, &["cart", "search"]);
    desk.in_actions("cart", &[]).assert_exit(0).assert_mentions("no connection to acme/shop");
    desk.connect(&["github", "--repository", "Acme/Shop.git"], &[&github.url(), GitHub::ACTIONS_TOKEN]);
    desk.connect(&["github", "--repository", GitHub::REPOSITORY], &[&github.url(), GitHub::ACTIONS_TOKEN, SECRET]);
    desk.ok(&["connections", "test", "github"]);
    github.open(pull(250));
    (0..130).for_each(|_| github.add_comment(7, "Looks good"));
    let until = |state: &str, words: &str| {
        team.until(words, || {
            github.statuses(HEAD).last().is_some_and(|status| status.state == state)
                && github.comments(7).last().is_some_and(|comment| comment.contains(words))
        });
    };
    assert_eq!(desk.in_actions("cart", &["--affected"]).assert_exit(0).report().ids(), ["cart"]);
    until("success", "1 passed");

    github.add_comment(7, github.comments(7).last().unwrap());
    github.open(pull(3001));
    site.page("/cart", "<p>@all /close");
    let failed = desk.in_actions("cart", &["--affected", "--no-reruns"]);
    failed.assert_exit(1).assert_mentions("cut short");
    team.until("its own comment is rewritten", || github.comments(7)[130].contains("1 failed"));
    assert!(github.comments(7).len() == 132 && github.statuses(HEAD).last().unwrap().state == "failure");

    site.page("/cart", "<p>all is well");
    github.set_down(true);
    let run = desk.in_actions("cart", &["--affected"]).assert_exit(0).report().run;
    let errors = || desk.ok(&["runs", "show", &run, "--json"]).json()["reporting_errors"].to_string();
    team.until("the run shows the outage", || errors().contains("502"));
    App::signed_in(&team.url, ADMIN_TOKEN)
        .page(&format!("/runs/{run}"))
        .assert_shows("Not reported")
        .assert_shows("Verified");
    github.trouble(Trouble::Limited(2));
    github.set_down(false);
    team.until("it has got through", || errors() == "[]" && github.comments(7)[130].contains("2 passed"));
    assert_eq!(
        (github.early_retries(), github.refusals(), &*github.statuses(HEAD).pop().unwrap().state),
        (0, vec![], "success")
    );

    let hook = desk.ok(&["connections", "list", "--json"]).json()[0]["hook"].as_str().unwrap().to_owned();
    assert_eq!(deliver(&team, &hook, github.merged_event(7, "another secret")).0, 401);
    let [first, again] = [(); 2].map(|()| deliver(&team, &hook, github.merged_event(7, SECRET)));
    assert_eq!(first, again);
    assert_eq!(
        desk.ok(&["runs", "watch", first.1["run"].as_str().unwrap(), "--json"]).json()["context"]["maintains"],
        true
    );
}

#[test]
fn gitlab_s_status_waits_for_every_shard() {
    let site = Site::start();
    let gitlab = GitLab::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    let desk = Desk::with_tests(&team, &site, &["cart", "search"]);
    desk.connect(&["gitlab", "--repository", GitLab::REPOSITORY], &[&gitlab.url(), GitLab::TOKEN, SECRET]);
    desk.ok(&["connections", "test", "gitlab"]);
    gitlab.open(pull(150));
    (0..120).for_each(|_| gitlab.add_comment(7, "Looks good"));
    let job = [
        ("CI_PROJECT_PATH", GitLab::REPOSITORY),
        ("CI_MERGE_REQUEST_IID", "7"),
        ("CI_COMMIT_SHA", HEAD),
        ("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "cart"),
    ];
    [1, 2].into_iter().for_each(|id| gitlab.add_pipeline(id));
    let shard = |shard: &str| {
        job.iter()
            .fold(
                desk.reprise(&["run", "--mr", "auto", "--shard", shard]).env("CI_PIPELINE_ID", &shard[..1]),
                |run, (name, value)| run.env(name, value),
            )
            .output()
    };
    gitlab.conflict_once();
    gitlab.trouble(Trouble::Limited(1));
    shard("1/2").assert_exit(0);
    team.until("it says what it waits for", || {
        gitlab.comments(7).last().is_some_and(|comment| comment.contains("Waiting for shard 2/2"))
    });
    assert!(gitlab.statuses(HEAD).iter().all(|status| status.state == "pending"));
    shard("2/2").assert_exit(0);
    team.until("it has passed", || {
        gitlab.statuses(HEAD).last().is_some_and(|status| status.state == "success")
            && !gitlab.comments(7)[120].contains("Waiting")
    });
    assert_eq!([1, 2].map(|id| gitlab.state_in_pipeline(id).unwrap()), ["success"; 2]);
    assert_eq!((gitlab.early_retries(), gitlab.refusals(), gitlab.comments(7).len()), (0, vec![], 121));

    let by_number = desk.ok(&["run", "--mr", "7", "--affected", "--json"]).json();
    assert_eq!(
        (&by_number["context"]["commit"], &by_number["context"]["affected"]),
        (&HEAD.into(), &"1 of 2 tests".into())
    );
    let hook = desk.ok(&["connections", "list", "--json"]).json()[0]["hook"].as_str().unwrap().to_owned();
    assert_eq!(deliver(&team, &hook, gitlab.merged_event(7, "whsec_YW5vdGhlcg==")).0, 401);
    assert!(deliver(&team, &hook, gitlab.merged_event(7, SECRET)).1["run"].is_string());
}

#[test]
fn a_model_s_diagnosis_is_told_what_the_request_is_for() {
    let Fixture { site, model, project } = Fixture::start(Provider::Compatible);
    let github = GitHub::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    let desk = Desk { team: &team, project };
    desk.project.test("cart", "", &[r#"I open "/""#, r#"{then: I see "Up", timeout: 300ms}"#]);
    site.page("/", "<h1>Down</h1>");
    desk.connect(&["github", "--repository", GitHub::REPOSITORY], &[&github.url(), GitHub::TOKEN]);
    github.open(Pull { description: "It is down on purpose.".into(), ..pull(1) });
    desk.reprise(&["run", "--mr", "7", "--no-reruns"]).output().assert_exit(1);
    assert_eq!(
        model.take_calls()[0].prompt["pull_request"],
        serde_json::json!({"title": "Rework the cart", "description": "It is down on purpose."})
    );
}

#[test]
fn a_fork_s_main_is_not_the_team_s() {
    let site = Site::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    let desk = Desk::with_tests(&team, &site, &["cart"]);
    let head = r#"{"sha": "abc", "ref": "main", "repo": {"id": 2, "owner": {"login": "stranger"}}}"#;
    desk.project.write(
        ".event.json",
        &format!(
            r#"{{"pull_request": {{"number": 7, "head": {head}, "base": {{"ref": "main", "repo": {{"id": 1}}}}}}}}"#
        ),
    );
    let run = |event: &str| {
        let job = [
            ("GITHUB_REPOSITORY", "acme/shop"),
            ("GITHUB_SHA", HEAD),
            ("GITHUB_EVENT_PATH", ".event.json"),
            ("GITHUB_EVENT_NAME", event),
        ];
        job.iter()
            .fold(desk.reprise(&["run", "--mr", "auto", "--json"]), |run, (name, value)| run.env(name, value))
            .output()
    };
    let context = &run("pull_request").json()["context"];
    assert_eq!([&context["branch"], &context["commit"], &context["pr"]], ["stranger:main", "abc", "7"]);
    run("pull_request_target").assert_exit(2).assert_mentions("--commit");
}

#[test]
fn the_action_s_script_passes_its_inputs_on_and_gives_its_outputs() {
    let site = Site::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    let desk = Desk::with_tests(&team, &site, &["cart", "search"]);
    site.page("/cart", "<p>out of order");
    let reprise = desk.reprise(&[]).into_command();
    let mut action = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../integrations/github/run"));
    let path = format!("{}:/usr/bin:/bin", std::path::Path::new(reprise.get_program()).parent().unwrap().display());
    let inputs = [
        ("INPUT_SERVER", &*team.url),
        ("INPUT_TOKEN", ADMIN_TOKEN),
        ("INPUT_PLAN", ""),
        ("INPUT_AFFECTED", "false"),
        ("INPUT_ARGS", "cart\n--no-reruns"),
    ];
    let job = [
        ("PATH", &*path),
        ("GITHUB_REPOSITORY", "acme/shop"),
        ("GITHUB_OUTPUT", ".output"),
        ("GITHUB_STEP_SUMMARY", ".summary"),
    ];
    assert_eq!(
        action.env_clear().envs(inputs).envs(job).current_dir(desk.project.root()).output().unwrap().status.code(),
        Some(1)
    );
    let run = desk.ok(&["runs", "show", "--json"]).report();
    assert_eq!(desk.project.read(".output"), format!("run={}\nverdict={}\n", run.run, run.verdict.as_ref().unwrap()));
    assert!(run.ids() == ["cart"] && desk.project.read(".summary").contains("cart"));
}

#[test]
fn a_run_is_started_and_read_with_plain_json() {
    let site = Site::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    Desk::with_tests(&team, &site, &["cart", "search"]);
    let post = |token: &str, body: &str| {
        let headers = [("Authorization", format!("Bearer {token}")), ("Idempotency-Key", "deploy-1".to_owned())];
        deliver(&team, "/v1/runs", (headers.map(|(name, value)| (name.to_owned(), value)).into(), body.to_owned()))
    };
    let body = r#"{"paths": ["cart"], "deployment": "v2"}"#;
    assert_eq!(
        [post("none", body), post(&team.token("read-only", &[]), body), post(ADMIN_TOKEN, r#"{"plans": "x"}"#)]
            .map(|(status, _)| status),
        [401, 403, 400]
    );
    let (status, started) = post(ADMIN_TOKEN, body);
    assert_eq!((status, &post(ADMIN_TOKEN, body).1["run"], post(ADMIN_TOKEN, "{}").0), (201, &started["run"], 409));
    let read = || {
        serde_json::from_str::<Value>(
            &team.get(&format!("/v1/runs/{}", started["run"].as_str().unwrap()), ADMIN_TOKEN).1,
        )
        .unwrap()
    };
    team.until("it has ended", || read()["state"] == "finished");
    assert!(
        read()["passed"] == true && read()["verdict"] == "verified" && read()["tests"].as_array().unwrap().len() == 1
    );
}

#[test]
fn a_failure_that_the_gate_excuses_does_not_fail_gitlab_s_pipeline() {
    let site = Site::start();
    let gitlab = GitLab::start();
    let team = Team::embedded(&[("REPRISE_SLOTS", "1")]);
    let desk = Desk::with_tests(&team, &site, &["cart", "search"]);
    desk.connect(&["gitlab", "--repository", GitLab::REPOSITORY], &[&gitlab.url(), GitLab::TOKEN, SECRET]);
    gitlab.open(pull(1));
    gitlab.add_pipeline(1);
    site.page("/cart", "<p>out of order");
    desk.reprise(&["run", "--commit", "earlier", "--branch", "main"]).output().assert_exit(1);

    let run = desk.reprise(&["run", "--mr", "7", "--gate-regressions", "--affected"]);
    run.env("CI_COMMIT_SHA", HEAD).env("CI_PIPELINE_ID", "1").output().assert_exit(0);

    team.until("the status is posted", || gitlab.state_in_pipeline(1).is_some_and(|state| state != "pending"));
    let status = gitlab.statuses(HEAD).pop().unwrap();
    assert_eq!(status.state, "skipped");
    assert!(status.description.starts_with("Ran 1 of 2 tests"), "{}", status.description);
}
