//! Notifications about runs, and the connections to the services that they are sent to.

pub mod connection;
pub mod message;
pub mod status;
