//! The heal benchmark. Its pages, changes and baselines are in `playwright/heal`, since they need a DOM.

mod case;
mod report;
mod scripts;
mod site;
mod trial;

pub use report::Report;
pub use scripts::{Baseline, Half, Scripts};
pub use site::{Site, Version};
pub use trial::{record, replay};
