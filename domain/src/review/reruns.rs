//! Which tests to run again, and what each rerun is meant to show.

use super::neighbours::Neighbours;
use super::symptoms::Symptoms;
use super::{Case, cause, clash};
use crate::failure::FailureKind;
use crate::results::{Attempt, Cause, CauseDetail, CheckKind, Confidence, Status};
use reprise_language::ids::TestId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const MOST_RERUNS: usize = 2;
pub const MOST_ROUNDS: u32 = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rerun {
    pub hypothesis: String,
    /// Whether the rerun must have no other attempt in its environment.
    pub alone: bool,
    /// Whether the rerun uses the strong model.
    pub strong: bool,
    /// The index of a check that failed after a write, which may have left behind the very thing that it looks for.
    pub tainted_check: Option<usize>,
}

impl Rerun {
    /// Returns the reason why a rerun that passed proves nothing, if there is one.
    pub fn flaw(&self, trace: &crate::results::Trace) -> Option<String> {
        let index = self.tainted_check.filter(|&index| trace.steps.get(index).is_some_and(|step| step.held_before))?;
        Some(format!("what step {} checks was there before its action, left by the attempt that failed", index + 1))
    }
}

/// Returns the reruns of the next round, when `rounds` rounds have been made. It includes the blocked tests that a
/// rerun may unblock.
pub fn next_round(cases: &[Case], rounds: u32, has_model: bool) -> BTreeMap<TestId, Rerun> {
    let mut round = BTreeMap::new();
    if rounds >= MOST_ROUNDS {
        return round;
    }
    let run = Neighbours::new(cases);
    for case in cases
        .iter()
        .filter(|case| matches!(case.result.status, Status::Failed | Status::Unverifiable) && may_rerun(case))
    {
        if let Some((rerun, login)) = plan(case, &run, has_model) {
            round.insert(case.result.id.clone(), Rerun { tainted_check: tainted_check(case), ..rerun });
            let hypothesis = "its session has ended; a fresh one should last".to_owned();
            round.extend(login.map(|login| (login.clone(), Rerun { hypothesis, alone: true, ..Rerun::default() })));
        }
    }
    let mut blocked: Vec<&Case> =
        cases.iter().filter(|case| case.result.status == Status::Unverifiable && !case.result.has_started()).collect();
    while let Some((index, through)) =
        blocked.iter().enumerate().find_map(|(index, case)| Some((index, unblocked_by(case, &run, &round)?)))
    {
        let rerun =
            Rerun { hypothesis: format!("it was blocked by `{through}`, which was run again"), ..Rerun::default() };
        round.insert(blocked.swap_remove(index).result.id.clone(), rerun);
    }
    round
}

fn tainted_check(case: &Case) -> Option<usize> {
    let (.., trace) = case.failures().next_back()?;
    let failed = trace.steps.last()?;
    let has_written = trace.calls().any(|call| call.is_own() && call.is_write());
    (has_written && failed.check != CheckKind::None && !failed.held_before).then(|| trace.steps.len() - 1)
}

fn may_rerun(case: &Case) -> bool {
    let has_proved_nothing = case.result.attempts.last().is_some_and(|attempt| attempt.status == Status::NotVerified);
    !has_proved_nothing && !case.links.never_rerun && case.result.attempts.len() <= MOST_RERUNS
}

fn unblocked_by<'c>(case: &'c Case, run: &Neighbours, round: &BTreeMap<TestId, Rerun>) -> Option<&'c TestId> {
    let may_pass = |id: &TestId| {
        round.contains_key(id) || run.case(id).is_some_and(|upstream| upstream.result.status == Status::Passed)
    };
    case.links.upstream().find(|id| round.contains_key(id)).filter(|_| case.links.upstream().all(may_pass))
}

/// Returns the rerun that could answer a question about the failure, with any login test that must be run again first.
fn plan<'c>(case: &'c Case, run: &Neighbours, has_model: bool) -> Option<(Rerun, Option<&'c TestId>)> {
    let (index, attempt, trace) = case.failures().next_back()?;
    let symptoms = Symptoms::new(case, attempt, trace, run)?;
    let diagnosis = cause::diagnose(&symptoms);
    let as_it_is = |hypothesis: &str| Some((Rerun { hypothesis: hypothesis.to_owned(), ..Rerun::default() }, None));
    let was_alone = case.result.attempts.iter().any(|attempt| attempt.alone);
    if diagnosis.detail == CauseDetail::ExpiredSession {
        let login = case.links.login.as_ref().filter(|login| !was_alone && run.case(login).is_some_and(may_rerun))?;
        let hypothesis = "another test ended the shared session; it should pass after a fresh login".to_owned();
        return Some((Rerun { hypothesis, alone: true, ..Rerun::default() }, Some(login)));
    }
    if let Some(clash) = clash::suspect(&symptoms, &diagnosis).filter(|_| !was_alone) {
        let hypothesis = format!("{} as they ran together; it should pass alone", clash.describe());
        return Some((Rerun { hypothesis, alone: true, ..Rerun::default() }, None));
    }
    if case.result.attempts[..index].iter().any(|earlier| is_same_failure(earlier, attempt)) {
        return None;
    }
    match diagnosis.cause {
        _ if matches!(symptoms.failure.kind, FailureKind::Cancelled | FailureKind::Model) => None,
        Some(Cause::Timing) => as_it_is("the application was slow; it may not be again"),
        Some(Cause::AgentMistake) if has_model => Some((
            Rerun {
                hypothesis: "the model chose wrongly; the strong one may not".to_owned(),
                strong: true,
                ..Rerun::default()
            },
            None,
        )),
        Some(Cause::AgentMistake) => None,
        Some(Cause::ProductBug) if case.passed_recently() || diagnosis.confidence == Confidence::Low => {
            as_it_is("the application failed; a rerun shows whether it always does")
        }
        Some(Cause::Credentials) if case.passed_recently() => {
            as_it_is("it was let in recently; the refusal may have passed")
        }
        Some(Cause::OutdatedTest) if symptoms.failure.kind == FailureKind::Covered => {
            as_it_is("what covered the page may come only sometimes")
        }
        Some(Cause::OutdatedTest | Cause::TestData) if diagnosis.confidence < Confidence::High => {
            as_it_is("the page may only have been late")
        }
        None => as_it_is("the cause is unclear; a rerun shows whether it repeats"),
        Some(cause) if cause.policy().is_outage => as_it_is("the environment was down; it may be back"),
        Some(_) => None,
    }
}

fn is_same_failure(a: &Attempt, b: &Attempt) -> bool {
    let signature = |attempt: &Attempt| {
        attempt.failed_step().map(|step| (step.number, step.failure.as_ref().map(|failure| failure.kind)))
    };
    signature(a) == signature(b)
}
