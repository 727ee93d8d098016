//! A schedule on which a server runs its stored tests, at the times of a cron line.

use reprise_language::ids::RunId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Schedule {
    pub project: String,
    pub name: String,
    pub cron: String,
    pub zone: String,
    pub plan: Option<String>,
    pub environment: Option<String>,
    pub due_at: i64,
    pub last_run: Option<RunId>,
    /// The reason why the schedule's last run could not start.
    pub error: Option<String>,
}
