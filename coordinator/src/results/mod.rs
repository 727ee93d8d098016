//! What runs have left, as everything else reads it. The scheduler writes it as a run goes.

mod history;
mod listings;
mod read;
mod todos;

pub use history::{TestHistory, add_results, setting};
pub use listings::{AttemptSpan, ListFilter, Listing, Listings, SincePrevious, write_listing};
pub use read::{Results, RunPage};
pub use todos::{Todos, add_todos};

/// PostgreSQL cannot index a text of more characters than this.
const KEY_CHARS: usize = 500;
