//! The entries of the scheduling journal. They are stored as JSON, so a released format may only ever be added to.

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
    /// An attempt has been offered to a node, and holds its test and its locks. The entry is also the outbox for the
    /// Kafka record that tells the node.
    Offered(Booking),
    /// The offer of this attempt has been withdrawn, because no node claimed it or the run takes no more work.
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
    /// An attempt has ended. `status` is its test's result, which stays as it was after a rerun that proves nothing.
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
    /// A coordinator is working on the run's review.
    Reviewing,
    Round(BTreeMap<TestId, Rerun>),
    /// The review's deadline has passed, so the run starts no more attempts.
    Released,
    /// The run was cancelled or, if there is an error message, Reprise itself cannot go on with it.
    Stopped(Option<String>),
    /// The process that owned the run has died, and the process `heir` will close the run.
    Abandoned {
        heir: Option<String>,
    },
    /// The run's review has been recorded, and the run has ended.
    Closed,
}

/// The assignment of an attempt to a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Booking {
    pub attempt: AttemptId,
    pub test: TestId,
    pub node: NodeId,
}

/// The reason why an attempt ended without a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loss {
    /// The node went silent, and its lease on the attempt ran out.
    Lapsed,
    /// The node could not start a browser, for the given reason.
    NoBrowser(String),
    /// The node was told to stop.
    Drained,
    /// The lease ran out while the node could reach no coordinator.
    Outage,
    /// The node never got the job, so nothing has touched the application.
    Undelivered,
}

impl Loss {
    /// Returns whether the loss counts towards [`MOST_LOSSES`](super::MOST_LOSSES), because the test itself might be to
    /// blame and must not be tried for ever.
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
