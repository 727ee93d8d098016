//! A test and its steps, with shared steps put in place.

use crate::ids::{AttemptId, TestId};
use crate::problem::{Mistake, Place, suggest};
use crate::sentence::Sentence;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::time::Duration;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub id: TestId,
    pub about: About,
    /// The login test of this test's role.
    pub login: Option<TestId>,
    pub needs: Vec<TestId>,
    pub locks: BTreeSet<String>,
    pub skip: Option<String>,
    pub never_rerun: bool,
    pub steps: Vec<Step>,
    pub after: Vec<Step>,
    /// The project's files of certificates that the test needs in its environment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub certificates: Vec<String>,
    /// In a sensitivity run, the defect-free attempt that shows what the test touches, so that a defect can be seeded
    /// there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<crate::test::Baseline>,
}

impl Test {
    /// Returns how a lesson names each of the test's steps and clean-up steps.
    pub fn anchors(&self) -> Vec<crate::lessons::Anchor> {
        crate::lessons::Anchor::all(self.steps.iter().chain(&self.after).map(|step| &step.text))
    }

    /// Returns the tests that must pass before this one starts.
    pub fn upstream(&self) -> impl Iterator<Item = &TestId> {
        self.login.iter().chain(&self.needs)
    }

    pub fn uses_a_browser(&self) -> bool {
        self.steps.iter().chain(&self.after).any(|step| step.sentence.direct().is_none())
    }

    /// Returns the project files that the test uploads, runs or takes certificates from.
    pub fn assets(&self) -> impl Iterator<Item = &str> {
        let of_steps = self.steps.iter().chain(&self.after).filter_map(|step| step.sentence.asset());
        of_steps.chain(self.certificates.iter().map(String::as_str)).filter(|_| self.skip.is_none())
    }
}

/// The descriptive details of a test, which are shown with its results and used to select it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    pub file: String,
    pub domain: String,
    pub priority: Priority,
    pub tags: Vec<String>,
    pub tickets: Vec<String>,
    /// In a run with `--affected`, the reason why this test was picked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picked: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The sentence as written.
    pub text: String,
    /// The sentence with its `with` arguments put in. It tells two uses of one shared step apart.
    pub bound: String,
    /// The `with` arguments, which a lesson's sentences may use too.
    #[serde(skip)]
    pub arguments: std::collections::BTreeMap<String, String>,
    pub sentence: Sentence,
    pub place: Place,
    pub is_under_then: bool,
    pub optional: bool,
    pub timeout: Option<Duration>,
    /// The addresses whose server errors do not count against this step, including those given by its test and by the
    /// `use` line that brought it in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow_errors: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guidance: Option<Box<crate::lessons::Guidance>>,
    /// The step is one of the role's login test, which this test runs first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub signs_in: bool,
}

impl Step {
    /// Returns whether a check in this step counts as confirming the test.
    pub fn can_confirm(&self) -> bool {
        !self.optional && !self.signs_in
    }

    /// Returns all of the step's text that may hold a placeholder.
    pub fn templates(&self) -> String {
        self.sentence.direct().map_or_else(|| self.bound.clone(), |_| self.sentence.strings().join("\n"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Baseline {
    Attempt(AttemptId),
    /// A copy of the test with no defect, which runs first.
    Twin(TestId),
}

/// Whether `path` is the test's id, its file or a folder above it.
pub fn is_under(id: &str, file: &str, path: &str) -> bool {
    let path = path.trim_end_matches('/');
    path.is_empty()
        || path == id
        || file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

crate::worded! {
    Priority {
        Critical = "critical",
        High = "high",
        #[default]
        Medium = "medium",
        Low = "low",
    }
}

/// Finds a test by its id or by its file, since commands take either. The error suggests a similar id.
pub fn find_named<'t, T>(
    name: &str,
    tests: impl IntoIterator<Item = &'t T> + Clone,
    names_of: impl Fn(&'t T) -> (&'t TestId, &'t About),
) -> Result<&'t T, Mistake> {
    let is_named = |test: &&'t T| {
        let (id, about) = names_of(test);
        id.as_str() == name || about.file == name
    };
    tests.clone().into_iter().find(is_named).ok_or_else(|| {
        let ids = tests.into_iter().map(|test| names_of(test).0.as_str());
        format!("no test `{name}`: {}", suggest(name, ids)).into()
    })
}
