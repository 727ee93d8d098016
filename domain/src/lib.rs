//! The rules of Reprise: matching, recording, healing, results, the review, corrections, scheduling, the quality of
//! tests, and change sets.
//!
//! Nothing here reads a file, a socket or a clock, so every rule can be tested as data.

pub mod access;
pub mod affected;
pub mod agent;
pub mod change_sets;
pub mod consequence;
pub mod corrections;
pub mod defects;
pub mod edit_error;
pub mod failure;
pub mod fetched;
pub mod healing;
pub mod job;
pub mod lineage;
pub mod matching;
pub mod notifications;
pub mod quality;
pub mod recording;
pub mod results;
pub mod review;
pub mod schedule;
pub mod scheduling;
pub mod styles;
pub mod submission;
pub mod timing;
pub mod traffic;
pub mod vocabulary;
pub mod workspace;

/// Returns a proptest configuration with a fixed seed, so that every run tries the same cases.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(7357), failure_persistence: None, ..Config::default() }
}
