//! Starting runs, and following them to their ends.

mod submit;
mod watch;

pub use submit::{IdempotencyKey, Runs, SubmitRequest};
pub use watch::Watches;
