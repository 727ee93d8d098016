//! Reads the results of runs for the other services. The scheduler writes those results as a run goes.

mod history;
mod listings;
mod read;
mod todos;

pub use history::{TestHistory, add_results, setting};
pub use listings::{AttemptSpan, ListFilter, Listing, Listings, SincePrevious, write_listing};
pub use read::{Results, RunPage};
pub use todos::{Todos, add_todos};

/// The most characters that an indexed text may have, since PostgreSQL limits the size of an index entry.
const KEY_CHARS: usize = 500;
