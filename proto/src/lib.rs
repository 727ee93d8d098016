//! The `reprise.v1` API, and its conversions to and from the domain's types.

mod link;
mod results;
mod submission;
pub mod trace;
mod work;

pub use link::{Link, Wire, root_cause};
pub use work::{Record, Reported, ReportedStep, abilities, ability_words};

#[allow(clippy::large_enum_variant, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("reprise.v1");
}

/// For gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A submission carries a project's uploads, and a run all of its steps.
pub const MAX_MESSAGE_BYTES: usize = 256 << 20;
pub const CHUNK_BYTES: usize = 1 << 20;

/// A word that this version does not know is refused, never read as some default.
fn word<T>(what: &str, word: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, tonic::Status> {
    read(word).ok_or_else(|| tonic::Status::invalid_argument(format!("unknown {what} `{word}`")))
}

fn all<A, B: TryFrom<A>>(items: Vec<A>) -> Result<Vec<B>, B::Error> {
    items.into_iter().map(B::try_from).collect()
}
