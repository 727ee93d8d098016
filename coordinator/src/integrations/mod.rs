//! A project's connections: GitHub and GitLab, chat, email and webhooks. Nothing that happens here changes a result.

mod channels;
mod connections;
mod delivery;
mod http;
mod provider;
mod pull_requests;

pub use channels::signature;
pub use connections::{Connections, SavedConnection};
pub use delivery::Delivery;
pub use pull_requests::PullRequests;
