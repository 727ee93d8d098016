//! Load and faults on a whole fleet, all of it on loopback.

pub mod audit;
pub mod client;
pub mod faults;
pub mod report;
pub mod simulation;
pub mod site;
pub mod stage;
pub mod workload;

pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// Something that an attempt did, as the simulation or the application saw it, and not as Reprise reports it.
pub struct Act {
    pub at: i64,
    /// Unique across runs.
    pub test: String,
    /// The attempt's id, or in a browser its `{{unique}}`.
    pub attempt: String,
}
