//! Who may do what on a server.

use reprise_language::problem::Mistake;
use reprise_language::worded;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::str::FromStr;

worded! {
    TokenRole {
        #[default]
        ReadOnly = "read-only",
        Member = "member",
        Admin = "admin",
        Runner = "runner",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    Read,
    /// The right to start and cancel runs, and to change what the team works on.
    Write,
    /// The right to manage tokens and secrets.
    Administer,
    /// The right to take attempts to run, along with their secrets.
    Work,
}

/// The projects that a token gives access to. An empty set means all projects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ProjectScope(BTreeSet<String>);

impl TokenRole {
    pub fn has(self, right: Right) -> bool {
        match self {
            Self::Admin => true,
            Self::Member => matches!(right, Right::Read | Right::Write),
            Self::ReadOnly => right == Right::Read,
            Self::Runner => right == Right::Work,
        }
    }
}

impl ProjectScope {
    pub fn has(&self, project: &str) -> bool {
        self.is_all() || self.0.contains(project)
    }

    pub fn is_all(&self) -> bool {
        self.0.is_empty()
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.is_all() || (!other.is_all() && other.0.is_subset(&self.0))
    }

    pub fn listed(&self) -> String {
        Vec::from_iter(self.projects().map(String::as_str)).join(", ")
    }

    pub fn projects(&self) -> impl Iterator<Item = &String> {
        self.0.iter()
    }
}

impl FromIterator<String> for ProjectScope {
    fn from_iter<I: IntoIterator<Item = String>>(projects: I) -> Self {
        Self(projects.into_iter().collect())
    }
}

impl FromStr for TokenRole {
    type Err = Mistake;

    fn from_str(word: &str) -> Result<Self, Mistake> {
        Self::from_word(word).ok_or_else(|| "the role is admin, member, read-only or runner".into())
    }
}
