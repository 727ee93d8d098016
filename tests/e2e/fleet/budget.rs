//! One model budget for all runners, as the model's server counts it.

use std::process::Command;

use reprise_tests::model::{Fixture, INPUT_TOKENS, OUTPUT_TOKENS, Provider, Reply};
use reprise_tests::team::Team;
use reprise_tests::{Running, Service};

const PER_MINUTE: f64 = 120.0;
const TESTS: usize = 8;
const SENTENCE: &str = "I place the order";

/// Each test makes three calls, and none leaves a recording for the next run.
fn fixture() -> Fixture {
    let fixture = Fixture::start(Provider::Compatible);
    fixture.project.replace(
        "reprise.yaml",
        "requests_per_minute: 60000",
        &format!("requests_per_minute: {PER_MINUTE}"),
    );
    for test in 0..TESTS {
        let sentence = format!("{SENTENCE} {test}");
        fixture.test(&format!("t{test}"), "<button>One</button><button>Two</button>", &[&sentence, r#"I see "One""#]);
        fixture.model.script(&sentence, &[Reply::click("One"), Reply::click("Two"), Reply::done()]);
    }
    fixture
}

fn four_runners(team: &Team) -> Vec<Running> {
    (0..4).map(|node| team.runner(&format!("node-{node}"), &["--slots", "1"])).collect()
}

/// Each node's own limiter would let all of its calls go at once. A slow machine can only make this easier to meet,
/// but for the few calls that may be on their way together.
fn assert_within_the_limit(team: &Team, fixture: &Fixture) {
    let report = team.run(&fixture.project, &[]).output().assert_exit(0).report();
    let nodes: std::collections::BTreeSet<_> = report.tests.iter().map(|test| &test.attempts[0].runner).collect();
    let calls = fixture.model.take_calls();
    assert_eq!((nodes.len(), calls.len()), (4, 3 * TESTS));
    for (first, earlier) in calls.iter().enumerate() {
        for (count, later) in (1..).zip(&calls[first..]) {
            let minutes = (later.at - earlier.at).as_secs_f64() / 60.0;
            assert!(f64::from(count) <= minutes * PER_MINUTE + 4.0, "{count} calls came in {minutes} minutes");
        }
    }
}

#[test]
fn four_runners_keep_to_one_limit_in_redis() {
    let team = Team::on_services(&[]);
    let fixture = fixture();
    let _runners = four_runners(&team);
    assert_within_the_limit(&team, &fixture);
}

#[test]
fn four_runners_keep_to_a_share_each_when_redis_is_down() {
    let redis = Service::start(|port| {
        let mut redis = Command::new("redis-server");
        redis.args(["--bind", "127.0.0.1", "--save", "", "--port", &port.to_string()]);
        redis
    });
    let team = Team::embedded(&[("REPRISE_REDIS_URL", &redis.url().replace("http", "redis"))]);
    let fixture = fixture();
    let _runners = four_runners(&team);
    drop(redis);
    assert_within_the_limit(&team, &fixture);
}

#[test]
fn a_run_has_one_cap_on_all_runners() {
    const CAP: usize = 8000;
    let team = Team::on_services(&[]);
    let fixture = fixture();
    fixture.set("limits", &format!("tokens: {CAP}"));
    let _runners = four_runners(&team);

    team.run(&fixture.project, &[]).output().assert_exit(1).assert_mentions("has reached its model limit");

    let spent = fixture.model.take_calls().len() * (INPUT_TOKENS + OUTPUT_TOKENS);
    assert!((CAP / 2..=CAP + 4 * INPUT_TOKENS).contains(&spent), "{spent} tokens were spent");
}
