//! Identifiers, each its own type so that one cannot stand in for another.

use serde::{Deserialize, Serialize};
use std::fmt;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl<T: Into<String>> From<T> for $name {
            fn from(text: T) -> Self {
                Self(text.into())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

id! {
    /// A test file's path from the project root, less its ending.
    TestId
}
id! {
    /// One submission of tests.
    RunId
}
id! {
    /// One try at one test.
    AttemptId
}
id! {
    /// One life of a runner's process.
    NodeId
}

impl AttemptId {
    /// A test that is queued again gets a new number, so the id also fences out the node that held the old one.
    pub fn new(run: &RunId, number: u32) -> Self {
        Self(format!("{run}.{number}"))
    }

    pub fn run(&self) -> RunId {
        self.0.rsplit_once('.').map_or("", |(run, _)| run).into()
    }
}
