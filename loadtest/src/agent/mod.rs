//! The agent benchmark: free-form sentences about the demo shop, with the truth in the grammar's own checks.

mod outcome;
mod tasks;

pub use outcome::{AgentOutcome, AgentTrial};
pub use tasks::{Kind, TASKS};
