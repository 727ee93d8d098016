//! A tiny project, what is wrong around it, and the causes that a careful reader of the evidence would name.

use super::model::Script;
use reprise_domain::results::Cause;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    #[serde(default)]
    pub app: FaultApp,
    /// The tests first pass once, with only the `always` faults, so that they have a history and recordings.
    #[serde(default)]
    pub passed_before: bool,
    #[serde(default)]
    pub always: Vec<String>,
    #[serde(default)]
    pub faults: Vec<String>,
    /// Its product bug strikes only once, so the run may end green as long as the review reports it.
    #[serde(default)]
    pub intermittent: bool,
    /// Who refuses connections.
    pub down: Option<Party>,
    pub model: Option<Script>,
    /// The tests whose first attempt fails, each with its cause.
    pub expect: BTreeMap<String, Cause>,
    /// More tests, which pass or are blocked.
    #[serde(default)]
    pub also: Vec<String>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum FaultApp {
    #[default]
    Shop,
    Django,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    App,
    ThirdParty,
}

impl Scenario {
    pub fn tests(&self) -> BTreeSet<&str> {
        self.expect.keys().chain(&self.also).map(String::as_str).collect()
    }

    pub fn has_bug(&self) -> bool {
        self.expect.values().any(|cause| *cause == Cause::ProductBug)
    }
}
