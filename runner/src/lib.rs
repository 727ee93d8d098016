//! A runner's work: taking attempts from the coordinator, running them in the engine and reporting their steps.

mod kafka;
mod leases;
mod node;
mod session;
mod worker;

pub use node::{Settings, Slots, Stop, run};
pub use reprise_engine::{Driver, Launch};
pub use session::{SessionEnded, hold_session};
pub use worker::{Browsers, Worker};
