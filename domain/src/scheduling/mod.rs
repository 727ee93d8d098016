//! Decides which attempt may start next, as a pure function of the open runs.
//!
//! A [`ScheduleState`] changes only by [`ScheduleState::apply`], so every process that applies the same journal has the
//! same state.

mod change;
mod open_run;
mod plan;
mod pool;
mod queue;
mod state;

pub use change::{Booking, JournalChange, JournalEntry, Loss};
pub use open_run::{Active, MOST_LOSSES, OpenRun};
pub use plan::{PlannedTest, RunPlan};
pub use pool::{Abilities, Pool};
pub use state::{Demand, Requester, ScheduleState};

#[cfg(test)]
mod tests;
