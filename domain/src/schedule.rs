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
    /// The reason why its run could not start now. It is worked out for each list.
    pub obstacle: Option<String>,
}

impl Schedule {
    pub fn warning(&self) -> Option<String> {
        self.obstacle.as_ref().map(|why| format!("the schedule {} cannot start: {why}", self.name))
    }
}
