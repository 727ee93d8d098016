//! The rules of Reprise: test files, sentences, matching, recordings, results and scheduling.
//!
//! Nothing here reads a file, a socket or a clock, so every rule can be tested as data.

pub mod access;
pub mod address;
pub mod agent;
mod context;
pub mod credentials;
pub mod direct;
mod evidence;
pub mod files;
pub mod heal;
pub mod ids;
pub mod job;
pub mod lessons;
pub mod marks;
pub mod model;
pub mod page;
pub mod placeholder;
pub mod problem;
pub mod recording;
pub mod result;
pub mod review;
pub mod schedule;
pub mod secret;
pub mod sentence;
pub mod styles;
pub mod suite;
pub mod team;
pub mod text;
pub mod timing;
pub mod traffic;
pub mod trust;
pub mod workspace;

/// Property tests that try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(7357), failure_persistence: None, ..Config::default() }
}
