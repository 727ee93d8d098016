//! What a request, a query or the mailbox has given, and the rules for checks on it.

mod claim;
mod gathered;
pub mod mail;

pub use claim::{ClaimEvidence, Reading, judge_claim};
pub use gathered::{Gathered, HttpReply, HttpRequest, Rows};

#[cfg(test)]
mod tests;
