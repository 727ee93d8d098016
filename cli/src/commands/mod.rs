//! One module for each command.

pub mod check;
pub mod checks;
pub mod doctor;
pub mod heals;
pub mod init;
pub mod review;
pub mod run;
pub mod runs;
pub mod todos;
