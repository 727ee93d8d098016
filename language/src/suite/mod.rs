//! Tests ready to run: chosen from a project and checked against one environment.

mod back_ends;
mod context;
mod environment;
mod mistakes;
pub mod origins;
mod selection;
mod usage;

pub use back_ends::{Location, MailPassword, Mailbox, OAuth, TestDatabase};
pub use context::{Context, change_set_key};
pub use environment::Environment;
pub use mistakes::mistakes;
pub use selection::{Selection, Shard};
pub use usage::all_assets;

use crate::files::project::{self, Sources};
use crate::ids::TestId;
use crate::problem::{Mistake, Problem};
use crate::secret::Secret;
use crate::settings::model::{Model, Tier};
use crate::settings::{BrowserName, ReviewSettings};
use crate::test::Test;
use std::collections::BTreeSet;
use url::Url;

#[derive(Clone, Debug)]
pub struct Suite {
    pub project: Option<String>,
    pub environment: Environment,
    pub model: Option<Model>,
    /// The stronger model that the review uses, for reruns after a model's mistake and for unclear failures.
    pub strong: Option<Model>,
    pub purpose: Option<String>,
    pub review: ReviewSettings,
    /// The chosen tests and all that they need, in order of id.
    pub tests: Vec<Test>,
    /// The ids of all the project's tests, chosen or not.
    pub known: BTreeSet<TestId>,
}

/// What the user asked of a run, beyond what the files say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SuiteOptions {
    /// A project name that overrides the one in `reprise.yaml`.
    pub project: Option<String>,
    /// Runner labels that are required in addition to the environment's.
    pub labels: BTreeSet<String>,
    pub selection: Selection,
    pub environment: Option<String>,
    pub base_url: Option<Url>,
    pub browser: Option<BrowserName>,
    pub model: Tier,
    pub no_reruns: bool,
    /// Whether to run only the tests that a change may affect.
    pub affected: bool,
    /// The changed files that `affected` goes by, if the client knows them.
    pub changed: Option<Vec<String>>,
    pub context: Context,
    /// Whether to keep a picture of every step, not only of a failure.
    pub all_pictures: bool,
    /// Whether every declared secret must be set, even those that no chosen test uses.
    pub every_secret: bool,
}

/// The mistakes that prevent a run from starting.
#[derive(Debug, Default, PartialEq)]
pub struct Refusal {
    pub problems: Vec<Problem>,
    /// Mistakes in the options, which have no place in a file.
    pub usage: Vec<String>,
}

/// What a suite needs from outside its YAML files.
pub trait Surroundings {
    fn variable(&self, name: &str) -> Option<Secret>;
    /// Says how a person gives a value to a variable that has none.
    fn how_to_set(&self, variable: &str) -> String {
        format!("set the environment variable {variable}")
    }
    /// Returns where a variable's value may go, if it is a secret that a server stores.
    fn binding(&self, _variable: &str) -> Option<origins::Binding> {
        None
    }
    /// Checks that a path from the project root can be uploaded or run. The error says why it cannot.
    fn asset(&self, path: &str) -> Result<(), Mistake>;
    /// Returns what the test's recording holds for each of its steps and clean-up steps, or an empty list if there is
    /// no recording.
    fn recorded_plans(&self, test: &Test) -> Vec<RecordedPlan>;
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let lines: Vec<String> = self.problems.iter().map(Problem::to_string).chain(self.usage.clone()).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// Reads a project and reports every mistake in it, or gives the tests to run.
pub fn prepare(sources: &Sources, options: &SuiteOptions, outside: &dyn Surroundings) -> Result<Suite, Refusal> {
    let mut refusal = Refusal::default();
    let project = project::read(sources, &mut refusal.problems);
    let suite = project.config.as_ref().and_then(|config| {
        let chosen =
            options.selection.choose(config, &project.tests).map_err(|error| refusal.usage.push(error.to_string()));
        let (mut environment, declared) = environment::resolve(config, options, outside, &mut refusal)?;
        let mut tests: Vec<Test> = chosen.ok()?.iter().map(|id| project.tests[id].clone()).collect();
        usage::check(&mut tests, &project, &environment, &declared, outside, &mut refusal.problems);
        back_ends::resolve(&mut tests, &mut environment, &declared, outside, &mut refusal.problems);
        let certificates = back_ends::certificates(&environment, outside);
        tests.iter_mut().for_each(|test| test.certificates.clone_from(&certificates));
        let model = environment::model(config, options.model, outside);
        if let Err(why) = &model {
            refusal
                .problems
                .extend(tests.iter().flat_map(|test| usage::needing_a_model(test, &why.to_string(), outside)));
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

/// What a recording holds for a step that a model has to work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordedPlan {
    Missing,
    Replayable,
    /// The step has passed, but cannot be replayed because the right action may differ from run to run.
    DependsOnData,
}

#[cfg(test)]
mod tests;
