//! The stated limits on input. `docs/test-files.md` lists them for users.

pub const FILE_BYTES: usize = 1 << 20;
pub const NESTING: usize = 32;
/// The most values that one file may have once its aliases are expanded.
pub const NODES: usize = 50_000;
/// The most bytes of text that one file may have once its aliases are expanded.
pub const EXPANDED_BYTES: usize = 4 << 20;
/// The most steps that one test may have once its shared steps are expanded.
pub const STEPS: usize = 1_000;
pub const SHARED_DEPTH: usize = 16;
pub const SENTENCE_CHARS: usize = 10_000;
/// The largest size of one uploaded file or script.
pub const ASSET_BYTES: usize = 32 << 20;
/// The largest size of one HTTP reply, one query's rows or one email.
pub const FETCHED_BYTES: usize = 8 << 20;
pub const ROWS: usize = 10_000;
