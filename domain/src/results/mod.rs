//! What happened in a run, from the whole of it down to one step's evidence.

mod evidence;
mod review;
mod run;
mod test;
mod trace;

pub use evidence::*;
pub use review::*;
pub use run::*;
pub use test::*;
pub use trace::*;
