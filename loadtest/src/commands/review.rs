//! How long the review's own reasoning takes on a large run.

use crate::timings::Timings;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::results::{
    Attempt, Call, CheckKind, RequestKind, Run, Status, StepResult, StepTrace, TestResult, Trace,
};
use reprise_domain::review::guard::Earlier;
use reprise_domain::review::{self, Case, Past};
use reprise_language::sentence::Verb;
use std::time::Instant;

const RESULTS: usize = 10_000;
const ROUNDS: usize = 5;

pub fn run() {
    let cases: Vec<Case> = (0..RESULTS).map(case).collect();
    let mut timings = Timings::default();
    let mut findings = 0;
    for _ in 0..ROUNDS {
        let started = Instant::now();
        std::hint::black_box(review::next_round(&cases, 0, false));
        findings = review::conclude(&Run::default(), &cases, &[]).findings.len();
        timings.push(started.elapsed());
    }
    println!("| Measure | Result |\n|---|---|");
    println!("| Planning the reruns and concluding, {RESULTS} results of which {} fail | {timings} |", RESULTS / 10);
    println!("| Findings | {findings} |");
}

/// One in ten fails: a third of those on a server error, the rest on a wrong value or wrong words.
fn case(index: usize) -> Case {
    let fails = index.is_multiple_of(10);
    let status = if fails { Status::Failed } else { Status::Passed };
    let mut steps: Vec<StepResult> = (1..=10)
        .map(|number| StepResult { number, text: format!("step {number} of {index}"), ..StepResult::default() })
        .collect();
    steps[9].status = status;
    steps[9].failure = fails.then(|| Failure::new(FailureKind::Mismatch, "it is not as expected"));
    let started_at = index as i64 * 10;
    let attempt = Attempt { status, steps, started_at, finished_at: Some(started_at + 1000), ..Attempt::default() };
    Case {
        result: TestResult {
            id: format!("test-{index:05}").into(),
            status,
            attempts: vec![attempt],
            ..TestResult::default()
        },
        traces: vec![trace(index, fails)],
        past: Past {
            last_pass: fails.then(|| trace(index, false)),
            results: vec![Earlier::default(); if fails { 50 } else { 0 }],
            ..Past::default()
        },
        ..Case::default()
    }
}

fn trace(index: usize, fails: bool) -> Trace {
    let step = |number: usize| {
        let status = Some(if fails && index.is_multiple_of(3) && number == 9 { 500 } else { 200 });
        let method = if number.is_multiple_of(3) { "POST" } else { "GET" }.to_owned();
        let path = format!("/api/area-{}/{index}", index % 97);
        let call = Call {
            method,
            path: path.clone(),
            kind: RequestKind::Fetch,
            status,
            at: (index * 10 + number * 90) as i64,
            ..Call::default()
        };
        StepTrace {
            text: format!("step {number} of {index}"),
            action: if number < 10 { Verb::Click } else { Verb::Verify },
            check: if number < 10 { CheckKind::None } else { [CheckKind::Value, CheckKind::Text][index / 10 % 2] },
            words: vec!["Your order was placed".to_owned()],
            calls: vec![call],
            changed_page: true,
            path,
            ..StepTrace::default()
        }
    };
    let text = (0..if fails { 100 } else { 0 })
        .map(|line| format!("Line {line} of a page about an order and its items"))
        .collect();
    Trace { steps: (1..=10).map(step).collect(), text, ..Trace::default() }
}
