//! Following `needs` and roles from test to test, in either direction, in time that is linear in what is found.

use reprise_language::ids::TestId;
use reprise_language::test::Test;
use std::collections::{BTreeMap, BTreeSet};

/// The links between tests, in one direction.
pub struct Lineage(BTreeMap<TestId, Vec<TestId>>);

impl Lineage {
    /// Links each test to those that it needs.
    pub fn upstream<'t>(tests: impl IntoIterator<Item = &'t Test>) -> Self {
        Self(tests.into_iter().map(|test| (test.id.clone(), test.upstream().cloned().collect())).collect())
    }

    /// Links each test to those that need it.
    pub fn downstream<'t>(tests: impl IntoIterator<Item = &'t Test>) -> Self {
        let tests = Vec::from_iter(tests);
        let mut links = BTreeMap::from_iter(tests.iter().map(|test| (test.id.clone(), Vec::new())));
        for test in tests {
            test.upstream()
                .for_each(|needed| links.get_mut(needed).into_iter().for_each(|all| all.push(test.id.clone())));
        }
        Self(links)
    }

    /// Returns the `starts` and every test that they lead to, each with the first start that leads to it.
    pub fn follow<'l>(&'l self, starts: impl IntoIterator<Item = &'l TestId>) -> BTreeMap<&'l TestId, &'l TestId> {
        let mut reached = BTreeMap::new();
        for start in starts {
            let mut queue = vec![start];
            while let Some(id) = queue.pop() {
                if let Some(next) = self.0.get(id).filter(|_| !reached.contains_key(id)) {
                    reached.insert(id, start);
                    queue.extend(next);
                }
            }
        }
        reached
    }

    /// Returns the `starts` and every test that they lead to.
    pub fn reach<'l>(&'l self, starts: impl IntoIterator<Item = &'l TestId>) -> BTreeSet<&'l TestId> {
        self.follow(starts).into_keys().collect()
    }
}
