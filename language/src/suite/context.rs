//! What a run is testing, and why.

use regex::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// The branch whose results this one's are compared with.
    pub base_branch: Option<String>,
    pub pr: Option<String>,
    pub triggered_by: Option<String>,
    pub deployment: Option<String>,
    /// That of its plan.
    pub purpose: Option<String>,
    pub plan: Option<String>,
    /// Its `reprise.yaml` excuses the failures that an earlier commit had.
    #[serde(default)]
    pub gated: bool,
    /// A sensitivity run: each test is given a defect, and nothing is learned from the results.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub seeded: bool,
    /// Once it has ended, the locator updates that are safe are applied to the tests that are kept where it ran.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub maintains: bool,
    /// Its tests were those that its coordinator keeps.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stored: bool,
    /// Where its status is reported, such as `acme/shop`. Empty for the project's only repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// The GitLab pipeline that the status belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<String>,
    /// A digest of what it was asked to run, but for its shard. A later run of the same slice and shard replaces it in a status.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slice: Option<String>,
    /// Such as `1/3`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<String>,
    /// A digest of the proposals that it ran with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposals: Option<String>,
    /// With `--affected`, what came of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub affected: Option<String>,
}

impl Context {
    /// Its branch, unless that is the main one.
    pub fn side_branch(&self) -> Option<&str> {
        let is_main =
            |branch: &&str| ["main", "master"].contains(branch) || self.base_branch.as_deref() == Some(branch);
        self.branch.as_deref().filter(|branch| !is_main(branch))
    }

    /// That of its branch's change set, or empty on main.
    pub fn key(&self) -> &str {
        self.side_branch().map_or("", super::change_set_key)
    }
}

/// `SHOP-42` for `feature/SHOP-42-cart`, and otherwise the branch's own name.
pub fn change_set_key(branch: &str) -> &str {
    static TICKET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|[^A-Za-z0-9])([A-Z][A-Z0-9]+-[0-9]+)(?:$|[^A-Za-z0-9])").expect("a constant pattern")
    });
    // A fork's branch, `owner:name`, shares nothing.
    TICKET
        .captures(branch)
        .filter(|_| !branch.contains(':'))
        .and_then(|found| found.get(1))
        .map_or(branch, |key| key.as_str())
}
