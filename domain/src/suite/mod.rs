//! Tests ready to run: chosen from a project and checked against one environment.

mod back_ends;
mod environment;
mod selection;
mod usage;

pub use back_ends::{Database, Location, Mailbox};
pub use environment::Environment;
pub use selection::{Selection, Shard, is_under};
pub use usage::all_assets;

use crate::files::config::{BrowserName, ReviewSettings};
use crate::files::project::{self, Sources};
use crate::ids::TestId;
use crate::model::{Model, Tier};
use crate::problem::{Place, Problem};
use crate::recording::{self, Recording, Unreadable};
use crate::result::Context;
use crate::secret::Secret;
use crate::sentence::Sentence;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use url::Url;

#[derive(Clone, Debug)]
pub struct Suite {
    pub project: Option<String>,
    pub environment: Environment,
    pub model: Option<Model>,
    /// For the review: reruns after a mistake of the model's, and unclear failures.
    pub strong: Option<Model>,
    pub purpose: Option<String>,
    pub review: ReviewSettings,
    /// The chosen tests and all that they need, in order of id.
    pub tests: Vec<Test>,
    /// Every test of the project, chosen or not.
    pub known: BTreeSet<TestId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub id: TestId,
    pub about: About,
    /// The test that signs this one's role in.
    pub login: Option<TestId>,
    pub needs: Vec<TestId>,
    pub locks: BTreeSet<String>,
    pub skip: Option<String>,
    pub never_rerun: bool,
    pub steps: Vec<Step>,
    pub after: Vec<Step>,
    /// In a sensitivity run, where to learn what the test touches, so as to seed a defect there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<crate::trust::sensitivity::Baseline>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    pub file: String,
    pub domain: String,
    pub priority: Priority,
    pub tags: Vec<String>,
    pub tickets: Vec<String>,
    /// In a run with `--affected`, why it is there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picked: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Critical,
    High,
    #[default]
    Medium,
    Low,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The sentence as written.
    pub text: String,
    /// The sentence with its `with` arguments put in. It tells two uses of one shared step apart.
    pub bound: String,
    pub sentence: Sentence,
    pub place: Place,
    pub is_under_then: bool,
    pub optional: bool,
    pub timeout: Option<Duration>,
    /// The addresses whose server errors do not count, with those of its test and of the line that uses it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow_errors: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guidance: Option<Box<crate::lessons::Guidance>>,
}

/// What the user asked of a run, beyond what the files say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// In place of the name in `reprise.yaml`.
    pub project: Option<String>,
    /// Besides the environment's.
    pub labels: BTreeSet<String>,
    pub selection: Selection,
    pub environment: Option<String>,
    pub base_url: Option<Url>,
    pub browser: Option<BrowserName>,
    pub model: Tier,
    pub no_reruns: bool,
    /// Only the tests that a change may affect.
    pub affected: bool,
    /// The files of that change, if the client knows them.
    pub changed: Option<Vec<String>>,
    pub context: Context,
    /// Keep a picture of every step, not only of a failure.
    pub all_pictures: bool,
    /// Require the secrets that no chosen test uses, too.
    pub every_secret: bool,
}

/// Why nothing can run.
#[derive(Debug, Default, PartialEq)]
pub struct Refusal {
    pub problems: Vec<Problem>,
    /// Mistakes in the options, which have no place in a file.
    pub usage: Vec<String>,
}

/// What a suite needs from outside its YAML files.
pub trait Surroundings {
    fn variable(&self, name: &str) -> Option<Secret>;
    /// Whether a path from the project root can be uploaded or run; the error says why not.
    fn asset(&self, path: &str) -> Result<(), String>;
    fn recording(&self, test: &TestId) -> Option<String>;
}

/// Everything that a client sends to start a run.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub sources: Sources,
    pub assets: BTreeMap<String, Vec<u8>>,
    pub recordings: BTreeMap<TestId, String>,
    /// The environment variables that the project's secrets name.
    pub variables: BTreeMap<String, Secret>,
    pub options: Options,
}

impl Submission {
    pub fn config(&self) -> Option<&String> {
        self.sources
            .iter()
            .find(|(path, _)| project::kind_of(path) == Some(project::FileKind::Config))
            .map(|(_, text)| text)
    }

    /// The project's name, from the options or else from `reprise.yaml`.
    pub fn project(&self) -> Option<String> {
        self.options.project.clone().or_else(|| project::name(self.config()?))
    }

    /// The suite's recordings, and a warning for each that is damaged and will be recorded again.
    pub fn read_recordings(&self) -> Result<(BTreeMap<TestId, Recording>, Vec<String>), Refusal> {
        let (mut recordings, mut warnings, mut refusal) = (BTreeMap::new(), Vec::new(), Refusal::default());
        for (test, text) in &self.recordings {
            let path = recording::path(test);
            match Recording::read(text) {
                Ok(recording) => drop(recordings.insert(test.clone(), recording)),
                Err(Unreadable::Damaged(why)) => {
                    warnings.push(format!("{path} is damaged and will be recorded again: {why}"))
                }
                Err(Unreadable::Unknown(why)) => {
                    let help = "upgrade Reprise, or delete the file to record again";
                    refusal.problems.push(
                        Place::start_of(&path).problem(format!("this recording cannot be replayed: {why}"), help),
                    );
                }
            }
        }
        if refusal.problems.is_empty() { Ok((recordings, warnings)) } else { Err(refusal) }
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let lines: Vec<String> = self.problems.iter().map(Problem::to_string).chain(self.usage.clone()).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl Surroundings for Submission {
    fn recording(&self, test: &TestId) -> Option<String> {
        self.recordings.get(test).cloned()
    }

    fn variable(&self, name: &str) -> Option<Secret> {
        self.variables.get(name).cloned()
    }

    fn asset(&self, path: &str) -> Result<(), String> {
        self.assets.contains_key(path).then_some(()).ok_or_else(|| "it was not submitted".to_owned())
    }
}

/// Reads a project and reports every mistake in it, or gives the tests to run.
pub fn prepare(sources: &Sources, options: &Options, outside: &dyn Surroundings) -> Result<Suite, Refusal> {
    let mut refusal = Refusal::default();
    let project = project::read(sources, &mut refusal.problems);
    let suite = project.config.as_ref().and_then(|config| {
        let chosen = options.selection.choose(config, &project.tests).map_err(|error| refusal.usage.push(error));
        let (mut environment, declared) = environment::resolve(config, options, outside, &mut refusal)?;
        let mut tests: Vec<Test> = chosen.ok()?.iter().map(|id| project.tests[id].clone()).collect();
        usage::check(&mut tests, &project, &environment, &declared, outside, &mut refusal.problems);
        back_ends::resolve(&mut tests, &mut environment, &declared, outside, &mut refusal.problems);
        let model = environment::model(config, options.model, outside);
        if let Err(why) = &model {
            refusal.problems.extend(tests.iter().flat_map(|test| usage::needing_a_model(test, why, outside)));
        }
        let model = model.ok();
        let strong =
            model.as_ref().and_then(|_| environment::model(config, Tier::Strong, outside).ok()).or(model.clone());
        let purpose = options.selection.plan.as_ref().and_then(|name| config.plans.get(name)?.purpose.clone());
        Some(Suite {
            project: options.project.clone().or(config.project.clone()),
            environment,
            model,
            strong,
            purpose,
            review: config.review,
            known: project.tests.keys().cloned().collect(),
            tests,
        })
    });
    refusal.problems.sort();
    refusal.problems.dedup_by(|a, b| (&a.place, &a.message) == (&b.place, &b.message));
    suite.filter(|_| refusal == Refusal::default()).ok_or(refusal)
}

impl Test {
    /// The tests that must pass before this one starts.
    pub fn upstream(&self) -> impl Iterator<Item = &TestId> {
        self.login.iter().chain(&self.needs)
    }

    pub fn uses_a_browser(&self) -> bool {
        self.steps.iter().chain(&self.after).any(|step| step.sentence.direct().is_none())
    }

    /// The project files that its steps upload or run.
    pub fn assets(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().chain(&self.after).filter(|_| self.skip.is_none()).filter_map(|step| step.sentence.asset())
    }
}

impl Step {
    /// All of its text that may hold a placeholder.
    pub fn templates(&self) -> String {
        self.sentence.direct().map_or_else(|| self.bound.clone(), |_| self.sentence.strings().join("\n"))
    }
}

impl Priority {
    pub const ALL: [(&'static str, Self); 4] =
        [("critical", Self::Critical), ("high", Self::High), ("medium", Self::Medium), ("low", Self::Low)];
}

#[cfg(test)]
mod tests;
