use super::second_opinion::{Inquiry, InquiryProgress};
use super::*;
use crate::failure::{Failure, FailureKind};
use crate::results::{Call, Cause, CheckKind, RequestKind, Run, RunState, StepResult, StepTrace, Trace, Verdict};
use proptest::prelude::*;
use reprise_language::sentence::Verb;

/// Makes a two-step attempt whose click sent `POST /cart`. An `outcome` of 0 passes, and the others fail in different
/// ways.
fn attempt(outcome: u8, at: i64) -> (Attempt, Trace) {
    let status = [200, 500, 503, 200, 200, 401][usize::from(outcome)];
    let kind = if outcome == 4 { FailureKind::Busy } else { FailureKind::Mismatch };
    let failure = (outcome > 0).then(|| Failure::new(kind, "no"));
    let status_of = if outcome > 0 { Status::Failed } else { Status::Passed };
    let steps = vec![
        StepResult { number: 1, ..StepResult::default() },
        StepResult { number: 2, status: status_of, failure, ..StepResult::default() },
    ];
    let call = Call {
        method: "POST".into(),
        path: "/cart".into(),
        kind: RequestKind::Fetch,
        status: Some(status),
        at,
        ..Call::default()
    };
    let click = StepTrace { text: "click".into(), action: Verb::Click, calls: vec![call], ..StepTrace::default() };
    let trace = Trace {
        steps: vec![click, StepTrace { text: "see".into(), check: CheckKind::Value, ..StepTrace::default() }],
        ..Trace::default()
    };
    (Attempt { status: status_of, steps, started_at: at - 5, finished_at: Some(at + 5), ..Attempt::default() }, trace)
}

fn try_once(case: &mut Case, outcome: u8, at: i64, alone: bool) {
    let (attempt, trace) = attempt(outcome, at);
    case.result.status = attempt.status;
    case.result.attempts.push(Attempt { alone, ..attempt });
    case.traces.push(trace);
}

fn finished() -> Run {
    Run { state: RunState::Finished, ..Run::default() }
}

proptest! {
    #![proptest_config(crate::seeded(400))]
    #[test]
    fn any_review_ends_within_its_limits_and_accounts_for_each_test_once(
        shapes in prop::collection::vec((prop::collection::vec(0..10usize, 0..3), any::<[bool; 3]>(), prop::collection::vec(prop_oneof![Just(0u8), 0..6u8], 4)), 1..10),
    ) {
        let id = |index: usize| TestId::from(index.to_string());
        let mut cases: Vec<Case> = shapes.iter().enumerate().map(|(index, (needs, [has_role, never_rerun, has_passed], _))| Case {
            result: TestResult { id: id(index), status: Status::Unverifiable, ..TestResult::default() },
            links: Links { needs: needs.iter().filter(|need| **need < index).map(|need| id(*need)).collect(), login: (*has_role && index > 0).then(|| id(0)), never_rerun: *never_rerun, ..Links::default() },
            past: if *has_passed { Past { last_pass: Some(attempt(0, 0).1), results: vec![guard::Earlier::default()], ..Past::default() } } else { Past::default() },
            traces: Vec::new(),
        }).collect();
        let mut round: std::collections::BTreeMap<_, _> = (0..cases.len()).map(|index| (id(index), Rerun::default())).collect();
        let mut rounds = 0;
        loop {
            for index in 0..cases.len() {
                let is_ready = cases[index].links.upstream().all(|up| cases.iter().any(|case| case.result.id == *up && case.result.status == Status::Passed));
                if let Some(rerun) = round.get(&id(index)).filter(|_| is_ready) {
                    let outcome = shapes[index].2[cases[index].result.attempts.len()];
                    try_once(&mut cases[index], outcome, i64::from(rounds) * 100 + index as i64, rerun.alone);
                }
            }
            round = next_round(&cases, rounds, true);
            if round.is_empty() {
                break;
            }
            rounds += 1;
            prop_assert!(rounds <= MOST_ROUNDS && round.values().all(|rerun| !rerun.hypothesis.is_empty()));
        }
        let review = conclude(&finished(), &cases, &[]);
        for case in &cases {
            let most = if case.links.never_rerun { 1 } else { 1 + MOST_RERUNS };
 prop_assert!(case.result.attempts.len() <= most);
            let findings = review.findings.iter().flat_map(|finding| &finding.tests).filter(|test| **test == case.result.id).count();
            let is_clean = case.result.status == Status::Passed && !case.result.is_flaky();
            prop_assert_eq!(findings, usize::from(!is_clean));
        }
        let all_passed = cases.iter().all(|case| case.result.status == Status::Passed);
        prop_assert!(review.verdict != Verdict::Verified || all_passed);
        prop_assert!(review.verdict != Verdict::Broken || !all_passed);
    }
}

#[test]
fn a_model_may_name_a_cause_but_cannot_confirm_a_bug() {
    let mut case = Case::default();
    try_once(&mut case, 3, 0, false);
    case.traces[0].text = vec!["Total: 13".into()];
    let cases = [case];
    let unclear = conclude(&finished(), &cases, &[]);
    assert_eq!(unclear.diagnoses[0].cause, None);
    let mut inquiry = Inquiry::new(&cases[0], &unclear.diagnoses[0]);
    assert!(matches!(inquiry.hear(r#"{"do":"read","what":"page"}"#), InquiryProgress::Reading));
    assert!(inquiry.message().contains("Total: 13"));
    let InquiryProgress::Ended(Some(opinion)) =
        inquiry.hear(r#"{"do":"settle","cause":"product_bug","reason":"the sum is off"}"#)
    else {
        panic!()
    };
    let settled = conclude(&finished(), &cases, &[opinion]);
    assert_eq!((settled.diagnoses[0].cause, settled.verdict), (Some(Cause::ProductBug), Verdict::NeedsAttention));
}
