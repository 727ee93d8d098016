//! One trace from submission to review, read back from Jaeger.

use std::net::TcpListener;

use reprise_tests::model::{Fixture, Provider, Reply};
use reprise_tests::team::{Team, get, services};
use reprise_tests::{Backend, Features};
use serde_json::Value;

/// Each span as the names from the root down to it.
fn paths(trace: &str) -> (Vec<String>, String) {
    let (_, body) = get(&format!("{}/api/traces/{trace}", services()["JAEGER_QUERY_URL"]), &[]);
    let spans = serde_json::from_str::<Value>(&body).expect("Jaeger answers in JSON")["data"][0]["spans"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    let path = |span: &Value| {
        let parent = |span: &&Value| spans.iter().find(|other| other["spanID"] == span["references"][0]["spanID"]);
        let mut names: Vec<_> = std::iter::successors(Some(span), parent)
            .map(|span| span["operationName"].as_str().unwrap_or_default())
            .collect();
        names.reverse();
        names.join(" > ")
    };
    let mut paths: Vec<String> = spans.iter().map(path).collect();
    paths.sort();
    (paths, body)
}

#[test]
fn a_run_is_one_trace_through_kafka() {
    let team = Team::on_services(&[]);
    let fixture = Fixture::start(Provider::Compatible);
    let page = format!(
        r#"<button onclick="hit('own'); fetch('http://127.0.0.1:{}/order/hit/foreign', {{method: 'POST', mode: 'no-cors'}})">Order</button>"#,
        fixture.site.other_port()
    );
    fixture.test("order", &page, &["I place the order", r#"I see "Done with own""#]);
    fixture.set("local", "traceparent: true");
    let _runner = team.runner("traced", &["--slots", "1"]);

    // A runner that has only just joined has no partition yet, and gets its work directly.
    let mut report = None;
    team.until("an attempt came by Kafka", || {
        let _ = std::fs::remove_dir_all(fixture.project.path("recordings"));
        fixture.site.take_hits();
        fixture.model.script("I place the order", &[Reply::click("Order"), Reply::done()]);
        report.insert(team.run(&fixture.project, &[]).output().assert_exit(0).json())["tests"][0]["attempts"][0]["way"]
            == "kafka"
    });

    let trace = report.unwrap()["trace_id"].as_str().unwrap().to_owned();
    let attempt = "submit > publish > attempt";
    let under = ["open browser", "step", "step", "step", "step > model call", "step > model call"]
        .map(|name| format!("{attempt} > {name}"));
    let expected =
        [&["submit", "submit > publish", attempt].map(String::from)[..], &under, &["submit > review".to_owned()]]
            .concat();
    team.until("every span has arrived", || paths(&trace).0.len() >= expected.len());
    let (found, body) = paths(&trace);
    assert_eq!(found, expected);
    assert!(body.contains("reprise-server") && body.contains("reprise-runner"));
    let sent = |name: &str| {
        fixture.site.hits().iter().find(|hit| hit.name == name).unwrap().header("traceparent").map(str::to_owned)
    };
    assert!(sent("own").unwrap().contains(&trace) && sent("foreign").is_none());
    let printed = team.reprise(&["trace", "last"]).output();
    printed
        .assert_exit(0)
        .assert_mentions(&trace)
        .assert_mentions("steps that asked a model")
        .assert_mentions("traced: 1 attempt (1 kafka)");
}

#[test]
fn a_local_run_is_exported_over_grpc_too() {
    let features = Features::start(&["save"]);
    let run = features.project.prepare_run(Backend::Chromium, &[]).env("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc");
    let run =
        run.env("OTEL_EXPORTER_OTLP_ENDPOINT", &services()["JAEGER_OTLP_GRPC"]).env("OTEL_SERVICE_NAME", "my-tests");

    let trace = run.env("OTEL_BSP_SCHEDULE_DELAY", "20").output().assert_exit(0).json()["trace_id"]
        .as_str()
        .unwrap()
        .to_owned();

    let has_steps = || paths(&trace).0.iter().any(|path| path.ends_with("step"));
    assert!(reprise_tests::process::eventually(reprise_tests::team::PATIENCE, has_steps));
    assert!(paths(&trace).1.contains("my-tests"));
    assert!(features.site.hits()[0].header("traceparent").is_none());
}

#[test]
fn a_collector_that_never_answers_holds_nothing_up() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", silent.local_addr().unwrap());
    // Were anything to wait for the export, it would wait for an hour.
    let variables = [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &*endpoint),
        ("OTEL_EXPORTER_OTLP_TIMEOUT", "3600000"),
        ("OTEL_BSP_SCHEDULE_DELAY", "1"),
    ];
    let team = Team::embedded(&[&variables[..], &[("REPRISE_SLOTS", "1")]].concat());
    let features = Features::start(&["save"]);

    team.run(&features.project, &[]).output().assert_exit(0);
    variables
        .iter()
        .fold(features.project.prepare_run(Backend::Chromium, &[]), |run, (name, value)| run.env(name, value))
        .output()
        .assert_exit(0);

    silent.set_nonblocking(true).unwrap();
    assert!(silent.accept().is_ok(), "nothing was exported");
}
