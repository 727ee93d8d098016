//! Holding every attempt against what its client was told, and against what it really did.

use super::client::{self, Told};
use super::stage::FleetStage;
use super::{Act, workload};
use anyhow::Result;
use futures::{StreamExt, TryStreamExt};
use reprise_proto::v1::evidence_ref::What;
use reprise_proto::{Link, Wire, v1};
use std::collections::{BTreeMap, HashMap};

#[derive(Default)]
pub struct Audit {
    pub breaches: Vec<String>,
    /// Of the attempts that had a result.
    pub samples: Vec<Sample>,
    /// By why.
    pub lost: BTreeMap<String, usize>,
    pub ways: BTreeMap<String, usize>,
    pub tests: usize,
    pub files: usize,
    /// The tests that lost three runners, which is no breach.
    pub given_up: usize,
    passed: usize,
}

pub struct Sample {
    pub due_at: i64,
    pub ready_at: i64,
    /// When its runner began it, if that is known, and otherwise when it was claimed.
    pub started_at: i64,
    pub finished_at: i64,
}

pub async fn audit(stage: &FleetStage<'_>, told: &[Told], tests_submitted: usize, mut acts: Vec<Act>) -> Result<Audit> {
    let mut audit = Audit::default();
    acts.sort_by_key(|act| act.at);
    let began: HashMap<&str, i64> = acts.iter().rev().map(|act| (act.attempt.as_str(), act.at)).collect();
    for told in told {
        let run = client::get(&stage.link, &told.run).await?;
        audit.check_run(&run, told, &began);
        let steps = run.tests.iter().flat_map(|test| &test.attempts).flat_map(|attempt| &attempt.steps);
        let mut keys: Vec<&String> = steps.flat_map(|step| step.snapshot.iter().chain(&step.picture)).collect();
        keys.dedup();
        let missing = futures::stream::iter(&keys).map(|key| is_missing(&stage.link, key)).buffer_unordered(8);
        let missing = missing.try_fold(0, async |sum, is_missing| Ok(sum + usize::from(is_missing))).await?;
        audit.require(missing == 0, || format!("{missing} files of run {} are missing", run.id));
        audit.files += keys.len();
    }
    let sql = "SELECT (SELECT COUNT(*) FROM runs), COUNT(*), COUNT(DISTINCT (run_id, test_id)), (SELECT COUNT(*) FROM inputs) \
               FROM results WHERE failure IS NULL";
    let stored = stage.query(sql).await?;
    let expected = format!("{}|{1}|{1}|0", told.len(), audit.passed);
    audit.require(stored == expected, || {
        format!("runs, passes, distinct passes and inputs are {stored}, not {expected}")
    });
    let tests = audit.tests;
    audit.require(tests == tests_submitted, || format!("{tests} tests have results, of {tests_submitted} submitted"));
    audit.breaches.extend(overlaps(&acts, Some).map(|test| format!("an attempt of {test} acted after its successor")));
    let lock = |test| workload::is_locked(test).then_some("stock");
    audit.breaches.extend(overlaps(&acts, lock).map(|test| format!("{test} acted while another test held its lock")));
    Ok(audit)
}

impl Audit {
    fn check_run(&mut self, run: &v1::Run, told: &Told, began: &HashMap<&str, i64>) {
        let id = &run.id;
        self.require(run.state() == v1::RunState::Finished && run.error.is_none(), || {
            format!("run {id} is {:?}: {:?}", run.state(), run.error)
        });
        self.require(client::fingerprint(run) == told.fingerprint, || format!("run {id} changed after it had ended"));
        let attempts = run.tests.iter().map(|test| test.attempts.len()).sum::<usize>();
        let is_once = told.endings.len() == attempts && told.endings.values().all(|count| *count == 1);
        self.require(is_once, || format!("the watcher of run {id} did not hear each result exactly once"));
        for test in &run.tests {
            self.check_test(test);
            for attempt in test.attempts.iter().chain(&test.lost) {
                *self.ways.entry(attempt.way().as_str_name().trim_start_matches("WAY_").to_lowercase()).or_default() +=
                    1;
            }
            self.samples.extend(test.attempts.iter().map(|attempt| Sample {
                due_at: told.due_at,
                ready_at: attempt.ready_at,
                started_at: began.get(attempt.id.as_str()).copied().unwrap_or(attempt.started_at),
                finished_at: attempt.finished_at.unwrap_or_default(),
            }));
        }
    }

    fn check_test(&mut self, test: &v1::Test) {
        let (expected, most) =
            if workload::fails(&test.id) { (v1::Status::Failed, 3) } else { (v1::Status::Passed, 1) };
        self.tests += 1;
        for lost in &test.lost {
            *self.lost.entry(lost.reason.clone().unwrap_or_default()).or_default() += 1;
            self.require(lost.steps.iter().all(|step| step.status() != v1::Status::Failed), || {
                format!("the lost attempt {} shows a failure", lost.id)
            });
        }
        let lapses = test.lost.iter().filter(|lost| lost.reason.as_deref() == Some("its runner was lost")).count();
        if test.status() == v1::Status::Unverifiable && test.attempts.is_empty() && lapses == 3 {
            self.given_up += 1;
            return;
        }
        self.passed += usize::from(test.status() == v1::Status::Passed);
        let outcomes: Vec<v1::Status> = test.attempts.iter().map(v1::Attempt::status).collect();
        let is_right = test.status() == expected
            && (1..=most).contains(&outcomes.len())
            && outcomes.iter().all(|each| *each == expected);
        let failure = || test.attempts.iter().flat_map(|attempt| &attempt.steps).find_map(|step| step.failure.as_ref());
        self.require(is_right, || format!("{} is {:?} after {outcomes:?}: {:?}", test.id, test.status(), failure()));
        for attempt in &test.attempts {
            let is_whole = attempt.steps.iter().map(|step| step.number as usize).eq(1..=workload::STEPS);
            self.require(is_whole, || format!("attempt {} does not have each step once", attempt.id));
        }
    }

    fn require(&mut self, holds: bool, breach: impl FnOnce() -> String) {
        self.breaches.extend((!holds).then(breach));
    }
}

/// The tests of the attempts that acted again after another attempt of their group had.
fn overlaps<'a>(acts: &'a [Act], group: impl Fn(&'a str) -> Option<&'a str>) -> impl Iterator<Item = &'a str> {
    let mut seen: HashMap<&str, Vec<&str>> = HashMap::new();
    acts.iter().filter_map(move |act| {
        let attempts = seen.entry(group(&act.test)?).or_default();
        if attempts.last() == Some(&act.attempt.as_str()) {
            return None;
        }
        let is_back = attempts.contains(&act.attempt.as_str());
        attempts.push(&act.attempt);
        is_back.then_some(act.test.as_str())
    })
}

async fn is_missing(link: &Link, key: &str) -> Result<bool> {
    let request = v1::EvidenceRef { what: Some(What::Key(key.to_owned())) };
    match link.persist(|_| true, async |wire: Wire| wire.runs().fetch_evidence(request.clone()).await).await {
        Ok(mut chunks) => Ok(chunks.message().await?.is_none()),
        Err(status) if status.code() == tonic::Code::NotFound => Ok(true),
        Err(status) => Err(status.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_that_acts_after_its_successor_is_found() {
        let act = |(test, attempt): (&str, &str)| Act { at: 0, test: test.into(), attempt: attempt.into() };
        let acts = [("a", "1"), ("b", "2"), ("a", "1"), ("b", "3"), ("a", "4"), ("b", "2")].map(act);
        assert_eq!(overlaps(&acts, Some).collect::<Vec<_>>(), ["b"]);
    }
}
