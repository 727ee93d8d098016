//! Compares a run with earlier ones, to tell regressions from failures that an earlier commit already had.

use super::neighbours::Neighbours;
use super::{Case, Past, findings};
use crate::results::{Diagnosis, Regressed, Regression, Review, Run, Status, TestResult};
use reprise_language::ids::{RunId, TestId};
use reprise_language::suite::Context;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A test's result in an earlier run. Only a pass or a failure counts as one, so a run that skipped the test,
/// or could not try it, hides nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Earlier {
    pub run: RunId,
    pub at: i64,
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// The [`signature`] of the failure, or `None` if the test passed.
    pub failure: Option<String>,
}

/// Returns a text that identifies a test's failure across runs, by its step, kind and cause. Returns `None` if the test
/// did not fail.
pub fn signature(result: &TestResult, diagnosis: Option<&Diagnosis>) -> Option<String> {
    let step = result.failed_step().filter(|_| result.status == Status::Failed)?;
    let cause = diagnosis.and_then(|diagnosis| diagnosis.cause).map_or("unclear", |cause| cause.as_str());
    let root = diagnosis.map_or("", |diagnosis| &diagnosis.key);
    Some(format!("{cause} {} {} {}\n{root}", step.failure.as_ref()?.kind.as_str(), step.number, step.text))
}

pub(super) fn compare(run: &Run, cases: &[Case], neighbours: &Neighbours, review: &mut Review) {
    let mut domains = BTreeMap::<&str, Vec<Regressed>>::new();
    let mut ran = HashMap::<&str, usize>::new();
    for case in cases.iter().filter(|case| matches!(case.result.status, Status::Passed | Status::Failed)) {
        let result = &case.result;
        let context = &run.context;
        *ran.entry(&result.about.domain).or_default() += 1;
        let Some(baseline) = baseline(&case.past, context).filter(|_| result.status == Status::Failed) else {
            continue;
        };
        let commits = baseline.commit.as_ref().zip(context.commit.as_ref());
        if baseline.failure.is_none() {
            let suspects = commits.map(|(from, to)| format!("{from}..{to}"));
            domains.entry(&result.about.domain).or_default().push(Regressed {
                test: result.id.clone(),
                passed_in: baseline.run.clone(),
                suspects,
            });
        } else if commits.is_some() && baseline.failure == signature(result, review.diagnosis(&result.id)) {
            review.excused.push(result.id.clone());
        }
    }
    let excused: HashSet<&TestId> = review.excused.iter().collect();
    let behind = cases.iter().filter(|case| {
        case.result.status == Status::Unverifiable && excused.contains(findings::root(case, neighbours))
    });
    let behind: Vec<TestId> = behind.map(|case| case.result.id.clone()).collect();
    review.excused.extend(behind);
    let group = |(domain, tests): (&str, Vec<Regressed>)| Regression {
        fell_together: tests.len() >= 2 && tests.len() * 2 >= ran[domain],
        domain: domain.to_owned(),
        tests,
    };
    review.regressions = domains.into_iter().map(group).collect();
}

/// Returns the result to compare with: the latest on the base branch from before this commit was first run.
fn baseline<'e>(past: &'e Past, context: &Context) -> Option<&'e Earlier> {
    let is_earlier = |earlier: &&Earlier| past.commit_first_run.is_none_or(|first| earlier.at < first);
    let on = |branch: Option<&str>| {
        past.results.iter().filter(is_earlier).find(|earlier| earlier.branch.as_deref() == branch)
    };
    match (context.base_branch.as_deref(), context.branch.as_deref()) {
        (Some(base), _) => on(Some(base)),
        (None, None) => on(None).or_else(|| on(past.usual_base.as_deref())),
        (None, branch) => on(past.usual_base.as_deref().or(branch)),
    }
}
