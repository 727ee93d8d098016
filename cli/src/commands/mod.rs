//! One module for each command.

pub mod check;
pub mod doctor;
pub mod init;
pub mod run;
pub mod runs;
