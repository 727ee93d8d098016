//! A run's ready tests, kept so that finding the best one does not look at the rest.

use super::PlannedTest;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

type QueuePosition = (Reverse<u64>, usize);

/// A run's ready tests, grouped by whether they must run alone and by their locks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queue(BTreeMap<(bool, BTreeSet<String>), BTreeSet<QueuePosition>>);

impl Queue {
    pub fn add(&mut self, index: usize, test: &PlannedTest, alone: bool) {
        self.0.entry((alone, test.locks.clone())).or_default().insert((Reverse(test.chain), index));
    }

    pub fn remove(&mut self, index: usize, test: &PlannedTest, alone: bool) {
        let key = (alone, test.locks.clone());
        if let Some(ranks) = self.0.get_mut(&key) {
            ranks.remove(&(Reverse(test.chain), index));
            if ranks.is_empty() {
                self.0.remove(&key);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the index of the test to start next, among those that need none of the `held` locks. Tests that must run
    /// alone go last, since nothing can run beside them.
    pub fn best(&self, held: &BTreeSet<String>) -> Option<usize> {
        let free = self.0.iter().filter(|((_, locks), _)| locks.is_disjoint(held));
        free.filter_map(|((alone, _), ranks)| Some((*alone, *ranks.first()?))).min().map(|(_, (_, index))| index)
    }

    /// Returns how many of the tests could start at once. Tests that have the same locks count as one.
    pub fn width(&self, held: &BTreeSet<String>) -> usize {
        let free = self.0.iter().filter(|((_, locks), _)| locks.is_disjoint(held));
        free.map(|((alone, locks), ranks)| if *alone || !locks.is_empty() { 1 } else { ranks.len() }).sum()
    }
}
