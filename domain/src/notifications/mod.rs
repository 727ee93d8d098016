//! What is said of a run to those who wait for it, and the connections over which it is said.

pub mod connection;
pub mod message;
pub mod status;
