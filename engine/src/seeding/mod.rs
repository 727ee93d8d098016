//! A sensitivity run's defect, put between a test and its application. The application itself is never touched.
//!
//! [`SeededSurface`] wraps the surface for a defect at a step on the screen, and [`SeededFetches`] changes what the
//! back-end client fetches for one at a direct step. Both report to the same [`ActiveDefect`].

mod fetches;
mod surface;
mod traffic;

pub use fetches::SeededFetches;
pub use surface::SeededSurface;

use reprise_domain::defects::{Defect, Fault, SeededDefect};
use std::sync::atomic::{AtomicBool, Ordering};

/// A defect, with what has become of it so far in the attempt.
#[derive(Debug)]
pub struct ActiveDefect {
    defect: Defect,
    has_struck: AtomicBool,
    /// The value could not be changed, so its page was given a server error instead.
    has_fallen_back: AtomicBool,
}

impl ActiveDefect {
    pub fn new(defect: Defect) -> Self {
        Self { defect, has_struck: AtomicBool::new(false), has_fallen_back: AtomicBool::new(false) }
    }

    /// What the attempt's trace says of it.
    pub fn report(&self) -> SeededDefect {
        let fault = match &self.defect.fault {
            Fault::ChangedValue { endpoint, .. } if self.has_fallen_back.load(Ordering::Relaxed) => {
                &Fault::ServerError { endpoint: endpoint.clone() }
            }
            fault => fault,
        };
        SeededDefect { has_struck: self.has_struck(), ..SeededDefect::new(self.defect.step, fault) }
    }

    /// Its fault, if it belongs to the step with this index.
    fn fault_at(&self, index: usize) -> Option<&Fault> {
        (self.defect.step as usize == index + 1).then_some(&self.defect.fault)
    }

    fn has_struck(&self) -> bool {
        self.has_struck.load(Ordering::Relaxed)
    }

    fn strike(&self) {
        self.has_struck.store(true, Ordering::Relaxed);
    }
}
