//! All that scheduling needs to know of a run. It holds no step and no secret.

use super::Pool;
use reprise_language::ids::TestId;
use reprise_language::test::Test;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunPlan {
    pub project: String,
    pub base_url: String,
    pub pool: Pool,
    /// The process that an embedded run belongs to. A server's run belongs to none.
    pub owner: Option<String>,
    pub traceparent: String,
    pub reruns: bool,
    /// Whether the run's files are stored on the server, in which case its recordings are stored there too.
    pub is_stored: bool,
    /// On a branch, the key under which the run's recordings are stored, apart from main's.
    #[serde(default)]
    pub branch_key: String,
    /// Whether this is a sensitivity run, which stores no recordings and no durations.
    #[serde(default)]
    pub is_seeded: bool,
    /// How long after its last attempt the run may wait for a rerun.
    pub deadline_ms: i64,
    /// The run's tests, in order of id.
    pub tests: Vec<PlannedTest>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlannedTest {
    pub id: TestId,
    /// The expected milliseconds of the longest chain of dependent tests that starts with this one. The longest chain
    /// goes first, so that the run does not end waiting for one slow test.
    pub chain: u64,
    /// The tests that must pass first, as indexes into the plan's tests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub upstream: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub login: Option<usize>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub locks: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skip: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub never_rerun: bool,
    /// The total size of the files that the test uploads or runs.
    #[serde(default)]
    pub bytes: usize,
}

/// The assumed duration of each step of a test that has no history.
const MILLISECONDS_A_STEP: u64 = 100;

impl PlannedTest {
    /// Plans each of the tests. `duration` gives how long a test took when it last passed, and `size` the bytes of a
    /// file.
    pub fn all(tests: &[Test], duration: impl Fn(&Test) -> Option<u64>, size: impl Fn(&str) -> usize) -> Vec<Self> {
        let index: BTreeMap<_, _> = tests.iter().enumerate().map(|(index, test)| (&test.id, index)).collect();
        let plan = |test: &Test| Self {
            id: test.id.clone(),
            chain: duration(test).unwrap_or(test.steps.len() as u64 * MILLISECONDS_A_STEP),
            upstream: test.upstream().filter(|_| test.skip.is_none()).filter_map(|id| index.get(id).copied()).collect(),
            login: test.login.as_ref().and_then(|id| index.get(id).copied()),
            locks: test.locks.clone(),
            skip: test.skip.clone(),
            never_rerun: test.never_rerun,
            bytes: test.assets().map(&size).sum(),
        };
        let mut all: Vec<Self> = tests.iter().map(plan).collect();
        let own: Vec<u64> = all.iter().map(|test| test.chain).collect();
        let mut dependants = vec![0; all.len()];
        all.iter().flat_map(|test| &test.upstream).for_each(|&up| dependants[up] += 1);
        let mut settled: Vec<usize> = (0..all.len()).filter(|&test| dependants[test] == 0).collect();
        while let Some(test) = settled.pop() {
            for up in all[test].upstream.clone() {
                all[up].chain = all[up].chain.max(own[up] + all[test].chain);
                dependants[up] -= 1;
                settled.extend((dependants[up] == 0).then_some(up));
            }
        }
        all
    }
}

impl RunPlan {
    pub fn index(&self, test: &TestId) -> Option<usize> {
        self.tests.binary_search_by(|planned| planned.id.cmp(test)).ok()
    }
}
