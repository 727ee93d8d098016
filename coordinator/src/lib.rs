//! Takes runs, splits them into attempts, hands those to runners and stores what comes back. It never drives a browser.
//!
//! Each feature is a service that holds only what it needs and owns its SQL. `services.rs` puts them together, in an
//! order in which each uses only those before it. `api/` and `web/` are thin adapters over them.

mod api;
mod auth;
mod change_sets;
mod chat;
mod check_log;
mod clock;
mod coordinator;
mod corrections;
mod db;
mod dispatcher;
mod error;
mod evidence;
mod integrations;
mod jobs;
mod names;
mod outbox;
mod projects;
mod quality;
mod results;
mod retention;
mod review;
mod runs;
mod scheduler;
mod sent_forms;
pub mod server;
mod services;
#[cfg(test)]
mod tests;
mod triggers;
mod vault;
mod web;
mod workers;

pub use coordinator::Coordinator;
pub use error::Error;
pub use projects::Checkout;
pub use web::WebSettings;
