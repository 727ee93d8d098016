//! A model that says what a test tells it to, in a real provider's format.

mod fixture;
mod provider;
mod reply;
mod server;

pub use fixture::Fixture;
pub use provider::{INPUT_TOKENS, KEY, OUTPUT_TOKENS, Provider};
pub use reply::{Fault, Reply};
pub use server::{Call, ScriptedModel};
