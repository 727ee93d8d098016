//! Which runners can do which work.

use reprise_language::settings::BrowserName;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// What a run needs of a runner.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pool {
    pub browser: BrowserName,
    pub labels: BTreeSet<String>,
}

/// The browsers and labels that a runner has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Abilities {
    pub browsers: BTreeSet<BrowserName>,
    pub labels: BTreeSet<String>,
}

impl Abilities {
    pub fn cover(&self, pool: &Pool) -> bool {
        self.browsers.contains(&pool.browser) && pool.labels.is_subset(&self.labels)
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.browser.as_str())?;
        self.labels.iter().try_for_each(|label| write!(f, "+{label}"))
    }
}
