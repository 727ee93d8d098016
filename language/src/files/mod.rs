//! Reads the files that users write. Every reader returns what it understood and reports all the mistakes it met.

pub mod back_ends;
mod browser;
pub mod config;
pub mod edit;
mod fields;
pub mod model_config;
pub mod project;
mod request;
mod teaching;
pub mod test_file;
mod yaml;

pub use fields::{Named, parse_age, parse_duration};
