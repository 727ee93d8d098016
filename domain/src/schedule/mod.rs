//! What may start next, as a pure function of the open runs.
//!
//! A [`Board`] changes only by [`Board::apply`], so every process that applies the same journal has the same board.

mod board;
mod change;
mod open_run;
mod plan;
mod pool;
mod queue;

pub use board::{Board, Demand, Taker};
pub use change::{Booking, Change, Entry, Loss};
pub use open_run::{Active, MOST_LOSSES, OpenRun};
pub use plan::{Plan, Planned};
pub use pool::{Abilities, Pool, parse_label};

#[cfg(test)]
mod tests;
