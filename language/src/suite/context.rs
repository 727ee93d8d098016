//! What a run is testing, and why.

use regex::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// The branch whose results this run's results are compared with.
    pub base_branch: Option<String>,
    pub pr: Option<String>,
    pub triggered_by: Option<String>,
    pub deployment: Option<String>,
    /// The purpose that `reprise.yaml` gives for the run's plan.
    pub purpose: Option<String>,
    pub plan: Option<String>,
    /// Whether the regression gate is on, which excuses the failures that an earlier commit also had.
    #[serde(default)]
    pub gated: bool,
    /// Whether this is a sensitivity run, in which each test is given a defect and nothing is learned from the results.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub seeded: bool,
    /// Whether safe locator updates are applied, once the run has ended, to the tests that are kept where it ran.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub maintains: bool,
    /// Whether the run used the tests that are stored on its coordinator.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stored: bool,
    /// The repository that the run's status is reported to, such as `acme/shop`. It is left out if the project has only
    /// one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// The GitLab pipeline that the run's status belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<String>,
    /// A digest of what the run was asked to run, apart from its shard. In a commit status, a later run with the same
    /// slice and shard replaces this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slice: Option<String>,
    /// The shard that was run, such as `1/3`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    /// A digest of the change set proposals that the run used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposals: Option<String>,
    /// For a run with `--affected`, a description of how its tests were selected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub affected: Option<String>,
}

impl Context {
    /// Returns the run's branch, unless that is the main or base branch.
    pub fn side_branch(&self) -> Option<&str> {
        let is_main =
            |branch: &&str| ["main", "master"].contains(branch) || self.base_branch.as_deref() == Some(branch);
        self.branch.as_deref().filter(|branch| !is_main(branch))
    }

    /// Returns the key of the change set for the run's branch, or an empty string on the main branch.
    pub fn key(&self) -> &str {
        self.side_branch().map_or("", super::change_set_key)
    }
}

/// Returns the key of a branch's change set: the ticket in its name, such as `SHOP-42` for `feature/SHOP-42-cart`, or
/// else the whole name.
pub fn change_set_key(branch: &str) -> &str {
    static TICKET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|[^A-Za-z0-9])([A-Z][A-Z0-9]+-[0-9]+)(?:$|[^A-Za-z0-9])").expect("a constant pattern")
    });
    // A fork's branch, written `owner:name`, keeps its whole name so that it never shares a ticket's change set.
    TICKET
        .captures(branch)
        .filter(|_| !branch.contains(':'))
        .and_then(|found| found.get(1))
        .map_or(branch, |key| key.as_str())
}
