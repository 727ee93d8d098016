//! What may start next, as a pure function of a run's state.

use crate::result::Status;
use crate::suite::Test;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Waiting,
    Running,
    Done(Status),
}

/// A run's tests as a graph over their indexes.
#[derive(Clone, Debug)]
pub struct Schedule {
    upstream: Vec<Vec<usize>>,
    /// Longest remaining chain first, so that the run does not end waiting for one slow test.
    order: Vec<usize>,
}

/// The guess for a test with no history.
const MILLISECONDS_A_STEP: u64 = 100;

impl Schedule {
    /// `duration` gives how long a test took when it last passed.
    pub fn new(tests: &[Test], duration: impl Fn(&Test) -> Option<u64>) -> Self {
        let index: BTreeMap<_, _> = tests.iter().enumerate().map(|(index, test)| (&test.id, index)).collect();
        let links = |test: &Test| {
            test.upstream().filter(|_| test.skip.is_none()).filter_map(|id| index.get(id).copied()).collect()
        };
        let upstream: Vec<Vec<usize>> = tests.iter().map(links).collect();
        let own: Vec<u64> =
            tests.iter().map(|test| duration(test).unwrap_or(test.steps.len() as u64 * MILLISECONDS_A_STEP)).collect();
        let mut dependants = vec![0; tests.len()];
        upstream.iter().flatten().for_each(|&up| dependants[up] += 1);
        let mut chain = own.clone();
        let mut settled: Vec<usize> = (0..tests.len()).filter(|&test| dependants[test] == 0).collect();
        while let Some(test) = settled.pop() {
            for &up in &upstream[test] {
                chain[up] = chain[up].max(own[up] + chain[test]);
                dependants[up] -= 1;
                settled.extend((dependants[up] == 0).then_some(up));
            }
        }
        let mut order: Vec<usize> = (0..tests.len()).collect();
        order.sort_by_key(|&test| Reverse(chain[test]));
        Self { upstream, order }
    }

    pub fn upstream(&self, test: usize) -> &[usize] {
        &self.upstream[test]
    }

    /// The tests that may start, best first, while the locks in `held` are taken.
    pub fn ready<'a>(
        &'a self,
        tests: &'a [Test],
        progress: &'a [Progress],
        held: &'a BTreeSet<String>,
    ) -> impl Iterator<Item = usize> + 'a {
        self.order.iter().copied().filter(move |&test| {
            progress[test] == Progress::Waiting
                && self.upstream[test].iter().all(|&up| progress[up] == Progress::Done(Status::Passed))
                && tests[test].locks.is_disjoint(held)
        })
    }

    /// Each waiting test that can never start, with the upstream test that did not pass.
    pub fn blocked<'a>(&'a self, progress: &'a [Progress]) -> impl Iterator<Item = (usize, usize)> + 'a {
        (0..progress.len()).filter(|&test| progress[test] == Progress::Waiting).filter_map(|test| {
            let lost = |up: &&usize| matches!(progress[**up], Progress::Done(status) if status != Status::Passed);
            Some((test, *self.upstream[test].iter().find(lost)?))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn test(index: usize, needs: impl IntoIterator<Item = usize>) -> Test {
        Test {
            id: index.to_string().into(),
            needs: needs.into_iter().map(|need| need.to_string().into()).collect(),
            ..Test::default()
        }
    }

    #[test]
    fn the_start_of_the_longest_chain_goes_first() {
        let tests = [test(0, []), test(1, []), test(2, [1])];
        let schedule = Schedule::new(&tests, |test| Some([50, 10, 45][test.id.as_str().parse::<usize>().unwrap()]));
        assert_eq!(schedule.ready(&tests, &[Progress::Waiting; 3], &BTreeSet::new()).collect::<Vec<_>>(), [1, 0]);
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn every_run_ends_and_keeps_needs_and_locks(
            shapes in prop::collection::vec((prop::collection::vec(0..12usize, 0..3), 0..4u8, any::<bool>()), 1..12),
            slots in 1..5usize,
        ) {
            let tests: Vec<Test> = shapes.iter().enumerate().map(|(index, (needs, lock, _))| Test {
                locks: (*lock < 2).then(|| lock.to_string()).into_iter().collect(),
                ..test(index, needs.iter().copied().filter(|need| *need < index))
            }).collect();
            let schedule = Schedule::new(&tests, |_| None);
            let (mut progress, mut running) = (vec![Progress::Waiting; tests.len()], Vec::<usize>::new());
            loop {
                let held = running.iter().flat_map(|&index| tests[index].locks.clone()).collect();
                let next = schedule.ready(&tests, &progress, &held).next().filter(|_| running.len() < slots);
                let blocked = schedule.blocked(&progress).next();
                if let Some(next) = next {
                    prop_assert!(running.iter().all(|&other| tests[other].locks.is_disjoint(&tests[next].locks)));
                    prop_assert!(schedule.upstream(next).iter().all(|&up| shapes[up].2 && !running.contains(&up)));
                    progress[next] = Progress::Running;
                    running.push(next);
                } else if let Some((blocked, _)) = blocked {
                    progress[blocked] = Progress::Done(Status::Unverifiable);
                } else if let Some(done) = running.pop() {
                    progress[done] = Progress::Done(if shapes[done].2 { Status::Passed } else { Status::Failed });
                } else {
                    break;
                }
            }
            prop_assert!(progress.iter().all(|progress| matches!(progress, Progress::Done(_))));
        }
    }
}
