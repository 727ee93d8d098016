//! The runs that start by themselves: at the times of a schedule, and after a merge.

mod merges;
mod schedules;

pub use merges::MergeHooks;
pub use schedules::Schedules;
