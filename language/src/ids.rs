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
    /// The id of a test: its file's path from the project root, without the `.test.yaml` ending.
    TestId
}
id! {
    /// The id of a run, which is one submission of tests.
    RunId
}
id! {
    /// The id of an attempt, which is one try at one test.
    AttemptId
}
id! {
    /// The id of a runner's process. A runner that restarts gets a new one.
    NodeId
}

impl AttemptId {
    /// Makes the id of a run's attempt. A test that is queued again gets a new number, so a node that still holds the
    /// old id cannot report on the new attempt.
    pub fn new(run: &RunId, number: u32) -> Self {
        Self(format!("{run}.{number}"))
    }

    pub fn run(&self) -> RunId {
        self.0.rsplit_once('.').map_or("", |(run, _)| run).into()
    }
}
