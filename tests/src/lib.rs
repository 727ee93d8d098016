//! The harness of the end-to-end suite. It knows Reprise as users do: a binary, some files and its output.

mod agent;
mod app;
pub mod conformance;
mod features;
pub mod model;
mod notes;
pub mod outside;
pub mod process;
mod project;
mod report;
mod reprise;
mod server;
mod service;
mod site;
pub mod team;

pub use agent::Agent;
pub use app::{Answer, App};
pub use features::{Behaviour, Features};
pub use notes::Notes;
pub use project::{Project, files_under};
pub use report::{Attempt, Finding, Heal, Report, Step, TestResult};
pub use reprise::{Backend, Invocation, Output, Running, SUITE_SERVER, SUITE_TOKEN, binary};
pub use server::Server;
pub use service::Service;
pub use site::{Hit, Site};
