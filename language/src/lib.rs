//! What users write: sentences, placeholders, test files, settings and lessons, read into a checked suite.
//!
//! Nothing here reads a file, a socket or a clock.

pub mod address;
pub mod credentials;
pub mod files;
pub mod ids;
pub mod lessons;
pub mod limits;
pub mod placeholder;
pub mod problem;
pub mod roles;
pub mod secret;
pub mod sentence;
pub mod settings;
pub mod suite;
pub mod test;
pub mod text;
mod worded;

/// Returns a proptest configuration with a fixed seed, so that every run tries the same cases.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(7357), failure_persistence: None, ..Config::default() }
}
