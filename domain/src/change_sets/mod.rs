//! Changes to tests that are proposed for a branch, reviewed and merged.

pub mod files;
pub mod fixes;
pub mod listing;
pub mod overview;
pub mod pull;
pub mod revisions;
pub mod set;
pub mod unreviewed;

#[cfg(test)]
mod tests;
