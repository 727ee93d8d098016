//! The `reprise.v1` API, and its conversions to and from the domain's types.

mod convert;
mod link;
pub mod trace;

pub use convert::Convert;
pub use convert::work::{Record, Reported, ReportedStep, abilities, wire_abilities};
pub use link::{Link, Wire, root_cause};

#[allow(clippy::large_enum_variant, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("reprise.v1");
}

/// The compiled `.proto` files, which gRPC reflection serves.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The largest gRPC message. It is large because a submission carries a project's uploads, and a run all of its steps.
pub const MAX_MESSAGE_BYTES: usize = 256 << 20;
pub const CHUNK_BYTES: usize = 1 << 20;
