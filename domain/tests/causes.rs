//! The review's rules, held to the traces that the scenarios in `loadtest/faults/` left in a real browser.
//!
//! `reprise-loadtest faults --no-baseline --fixtures domain/tests/faults.json.gz` saves the traces again.

mod stored;

use reprise_domain::results::{Cause, Review, Run, RunState, TestResult, Trace, Verdict};
use reprise_domain::review::{self, Case, Links, Past};
use reprise_language::ids::TestId;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct FaultScenario {
    name: String,
    /// The true cause of each test that the fault makes fail.
    causes: BTreeMap<TestId, Cause>,
    /// The tests whose cause the rules got wrong when the traces were saved.
    known_misses: Vec<TestId>,
    has_lasting_bug: bool,
    cases: Vec<StoredCase>,
}

#[derive(Clone, Deserialize)]
struct StoredCase {
    result: TestResult,
    traces: Vec<Trace>,
    links: Links,
    last_pass: Option<Trace>,
}

impl FaultScenario {
    fn review(&self) -> Review {
        let case = |StoredCase { result, traces, links, last_pass }| Case {
            result,
            traces,
            links,
            past: Past { last_pass, ..Past::default() },
        };
        let cases: Vec<Case> = self.cases.iter().cloned().map(case).collect();
        review::conclude(&Run { state: RunState::Finished, ..Run::default() }, &cases, &[])
    }

    fn causes_found(&self) -> Vec<(TestId, Option<Cause>)> {
        self.review().diagnoses.into_iter().map(|diagnosis| (diagnosis.test, diagnosis.cause)).collect()
    }
}

fn scenarios() -> Vec<FaultScenario> {
    stored::read(include_bytes!("faults.json.gz"))
}

#[test]
fn each_failure_gets_its_true_cause() {
    let mut right = Vec::new();
    let mut wrong = Vec::new();
    for scenario in scenarios() {
        let review = scenario.review();
        for (test, cause) in scenario.causes.iter().filter(|(test, _)| !scenario.known_misses.contains(test)) {
            match review.diagnosis(test) {
                Some(diagnosis) if diagnosis.cause == Some(*cause) => right.push(*cause),
                found => wrong.push(format!("{}: `{test}` is {cause:?}, and not {found:#?}", scenario.name)),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(Cause::ALL.iter().all(|cause| right.contains(cause)), "a cause has no scenario");
}

#[test]
fn a_lasting_bug_is_never_verified() {
    let with_bugs: Vec<_> = scenarios().into_iter().filter(|scenario| scenario.has_lasting_bug).collect();
    assert!(!with_bugs.is_empty());
    for scenario in with_bugs {
        assert_ne!(scenario.review().verdict, Verdict::Verified, "{}", scenario.name);
    }
}

#[test]
fn the_words_of_a_failure_never_sway_its_cause() {
    for mut scenario in scenarios() {
        let before = scenario.causes_found();
        for result in scenario.cases.iter_mut().map(|case| &mut case.result) {
            let failures = result
                .attempts
                .iter_mut()
                .flat_map(|attempt| &mut attempt.steps)
                .filter_map(|step| step.failure.as_mut());
            failures.for_each(|failure| {
                failure.message = "the page is gone, cancelled in the row next to the session of".into()
            });
        }
        assert_eq!(scenario.causes_found(), before, "{}", scenario.name);
    }
}
