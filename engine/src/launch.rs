//! What this machine lets tests use.

use reprise_driver::Driver;
use reprise_model::EgressPolicy;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub driver: Driver,
    pub headed: bool,
    /// It cannot hold a grid's browsers, which are on other machines.
    pub egress_policy: EgressPolicy,
    pub files: Files,
}

/// Which of this machine's files a test may name.
#[derive(Clone, Debug)]
pub enum Files {
    /// Any, since the tests are its user's own. A path may start from this folder.
    Own(PathBuf),
    /// Only those in this folder, if there is one.
    Within(Option<PathBuf>),
}

impl Default for Files {
    fn default() -> Self {
        Self::Within(None)
    }
}
