//! The journal's entries. They are stored as JSON, so a released one is only ever added to.

use super::RunPlan;
use crate::results::{Status, Trace};
use crate::review::Rerun;
use reprise_language::ids::{AttemptId, NodeId, RunId, TestId};
use reprise_language::settings::model::Usage;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct JournalEntry {
    pub run: RunId,
    pub at: i64,
    pub change: JournalChange,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JournalChange {
    Opened(Box<RunPlan>),
    Warning(String),
    /// The attempt holds its test and its locks, and a record is to tell the node of it. This is the outbox.
    Offered(Booking),
    /// Nobody claimed the offer.
    Withdrawn(AttemptId),
    Started {
        booking: Booking,
        hypothesis: Option<String>,
    },
    Stepped {
        attempt: AttemptId,
        first: u32,
        last: u32,
        usage: Usage,
        /// The attempt's trace, if one of the steps has failed the test.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        failure: Option<Box<Trace>>,
    },
    Recorded {
        test: TestId,
        content: String,
    },
    /// With its test's result, which a rerun that proves nothing leaves as it was.
    Ended {
        attempt: AttemptId,
        test: TestId,
        status: Status,
        reason: Option<String>,
    },
    /// The attempt will have no result, and its test waits again.
    Lost {
        attempt: AttemptId,
        test: TestId,
        loss: Loss,
    },
    /// A result for a test that will not be tried, or not again.
    Settled {
        test: TestId,
        status: Status,
        reason: String,
    },
    /// A rerun will not be made, so its test keeps the result that it had.
    Dropped(TestId),
    /// A coordinator is at work on the review.
    Reviewing,
    Round(BTreeMap<TestId, Rerun>),
    /// The review's deadline has passed.
    Released,
    /// It was cancelled, or with an error Reprise itself cannot go on with it.
    Stopped(Option<String>),
    /// The process that it belonged to has died, and another will close it.
    Abandoned {
        heir: Option<String>,
    },
    /// Its review is recorded.
    Closed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Booking {
    pub attempt: AttemptId,
    pub test: TestId,
    pub node: NodeId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    /// The node went silent.
    Lapsed,
    /// With why.
    NoBrowser(String),
    /// The node was told to stop.
    Drained,
    /// The lease ran out while the node could reach no coordinator.
    Outage,
    /// The node never got the job, so nothing has touched the application.
    Undelivered,
}

impl Loss {
    /// Whether the test itself might be to blame, so that it cannot be tried for ever.
    pub fn counts(&self) -> bool {
        matches!(self, Self::Lapsed | Self::NoBrowser(_))
    }

    pub fn may_have_acted(&self) -> bool {
        !matches!(self, Self::Undelivered | Self::NoBrowser(_))
    }

    pub fn reason(&self) -> String {
        match self {
            Self::Lapsed => "its runner was lost".to_owned(),
            Self::NoBrowser(why) => format!("its runner had no browser: {why}"),
            Self::Drained => "its runner was stopped".to_owned(),
            Self::Outage => "its runner was out of touch with the server for too long".to_owned(),
            Self::Undelivered => "it never reached its runner".to_owned(),
        }
    }
}
