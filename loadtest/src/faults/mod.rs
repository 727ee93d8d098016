//! The fault benchmark: applications that are broken in known ways, and the causes that the review gives.

mod baseline;
mod catalogue;
mod model;
mod proxy;
mod report;
mod review;
mod rule;
mod scenario;
mod stage;
mod trial;

pub use catalogue::Catalogue;
pub use report::FaultReport;
pub use scenario::FaultApp;
pub use stage::SharedApps;
pub use trial::FaultTrial;
