//! The heal benchmark. Its pages, changes and baselines are in `playwright/heal`, since they need a DOM.

mod case;
mod report;
mod scripts;
mod site;
mod trial;

pub use report::HealReport;
pub use scripts::{Half, LocatorBaseline, Scripts};
pub use site::{HealSite, PageVersion};
pub use trial::{fixtures, record, replay};
