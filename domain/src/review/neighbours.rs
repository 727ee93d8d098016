//! What the rest of the run shows, gathered once for all of its failures.

use super::Case;
use crate::results::{Call, Status, noise_of_call, path_pattern};
use reprise_language::ids::TestId;
use std::collections::{HashMap, HashSet};

/// The facts from all of a run's tests that help to diagnose a failure in any one of them.
#[derive(Default)]
pub struct Neighbours<'c> {
    by_id: HashMap<&'c TestId, &'c Case>,
    /// For each failed request or uncaught error, the number of passing attempts that also had it.
    noises: HashMap<String, usize>,
    /// The digests of the passwords that passing attempts typed.
    pub passwords: HashSet<&'c str>,
    /// The parent paths of the application's successful requests, such as `/products`.
    pub folders: HashSet<String>,
    /// The application's successful writes, in order of time.
    pub writes: Vec<(&'c Call, &'c Case)>,
}

impl<'c> Neighbours<'c> {
    pub fn new(cases: &'c [Case]) -> Self {
        let mut all = Self { by_id: cases.iter().map(|case| (&case.result.id, case)).collect(), ..Self::default() };
        let mut folders = HashSet::new();
        for (case, attempt, trace) in
            cases.iter().flat_map(|case| case.result.attempts.iter().zip(&case.traces).map(move |(a, t)| (case, a, t)))
        {
            let worked =
                || trace.calls().filter(|call| call.is_own() && call.status.is_some_and(|status| status < 400));
            all.writes.extend(worked().filter(|call| call.is_write()).map(|call| (call, case)));
            folders.extend(worked().map(|call| folder(&call.path)));
            if attempt.status == Status::Passed {
                trace
                    .noises()
                    .collect::<HashSet<_>>()
                    .into_iter()
                    .for_each(|noise| *all.noises.entry(noise).or_default() += 1);
                all.passwords.extend(trace.steps.iter().filter_map(|step| step.password.as_deref()));
            }
        }
        all.folders = folders.into_iter().map(path_pattern).collect();
        all.writes.sort_by_key(|(call, _)| call.at);
        all
    }

    pub fn case(&self, id: &TestId) -> Option<&'c Case> {
        self.by_id.get(id).copied()
    }

    /// Returns whether passing attempts had this failed request too, so that it explains no failure. A failed write to
    /// the application needs two of them, since one passing test may only be checking too little.
    pub fn is_noise(&self, call: &Call) -> bool {
        self.noises
            .get(&noise_of_call(call))
            .is_some_and(|count| *count >= if call.is_own() && call.is_write() { 2 } else { 1 })
    }

    pub fn is_noisy_error(&self, noise: &str) -> bool {
        self.noises.contains_key(noise)
    }
}

pub fn folder(path: &str) -> &str {
    path.trim_end_matches('/').rsplit_once('/').map_or("", |(folder, _)| folder)
}
