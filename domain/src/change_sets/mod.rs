//! Changes to tests that are proposed for a branch, reviewed and merged.

pub mod files;
pub mod fixes;
pub mod overview;
pub mod set;

#[cfg(test)]
mod tests;
