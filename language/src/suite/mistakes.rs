//! The mistakes that would stop a project's next run on any machine, for judging an edit before it is saved.

use super::{RecordedPlan, Refusal, SuiteOptions, Surroundings, back_ends, environment, usage};
use crate::files::project::{FileKind, Project, kind_of};
use crate::lessons::Pin;
use crate::problem::{Mistake, Problem};
use crate::secret::Secret;
use crate::sentence::{Action, Gesture, Sentence};
use crate::test::{Step, Test};

/// A machine that has every secret and every file.
struct AnyMachine<'r>(&'r dyn Fn(&Test) -> Vec<RecordedPlan>);

impl Surroundings for AnyMachine<'_> {
    fn variable(&self, _: &str) -> Option<Secret> {
        // This is also a key for one-time codes.
        Some(Secret::new("AAAAAAAAAAAAAAAA"))
    }

    fn asset(&self, _: &str) -> Result<(), Mistake> {
        Ok(())
    }

    fn recorded_plans(&self, test: &Test) -> Vec<RecordedPlan> {
        self.0(test)
    }
}

/// Returns the mistakes in the steps and lessons of a project for one environment, which by default is the first.
pub fn mistakes(
    project: &Project,
    environment: Option<&str>,
    recorded_plans: &dyn Fn(&Test) -> Vec<RecordedPlan>,
) -> Vec<Problem> {
    let outside = &AnyMachine(recorded_plans);
    let environment = environment.map(str::to_owned);
    let options = SuiteOptions { environment, base_url: "http://localhost".parse().ok(), ..SuiteOptions::default() };
    let Some(config) = &project.config else { return Vec::new() };
    let Some((mut environment, declared)) = environment::resolve(config, &options, outside, &mut Refusal::default())
    else {
        return Vec::new();
    };
    let mut tests = Vec::from_iter(project.tests.values().cloned());
    let mut problems = Vec::new();
    if config.models.default.is_none() {
        let why = "no `model` is set in reprise.yaml";
        problems.extend(tests.iter().flat_map(|test| usage::needing_a_model(test, why, outside)));
    }
    for test in &mut tests {
        test.steps = test.steps.iter().flat_map(with_lessons).collect();
        test.after = test.after.iter().flat_map(with_lessons).collect();
    }
    usage::check(&mut tests, project, &environment, &declared, outside, &mut problems);
    back_ends::resolve(&mut tests, &mut environment, &declared, outside, &mut problems);
    // A setting that comes from a variable cannot be judged without that variable's real value.
    problems.retain(|problem| kind_of(&problem.place.file) != Some(FileKind::Config));
    problems
}

/// Returns a step after one for each sentence and each locator that lessons have given it.
fn with_lessons(step: &Step) -> Vec<Step> {
    let guidance = step.guidance.as_deref().cloned().unwrap_or_default();
    let pinned = guidance.pins.into_values().filter_map(|pin| match pin {
        Pin::Locator(target) => Some(Sentence::Act(Action::Point(Gesture::Click, target))),
        Pin::Element(_) => None,
    });
    let taught = guidance.first.into_iter().map(|(_, sentence)| sentence).chain(pinned);
    let as_step = |sentence: Sentence| Step { bound: sentence.strings().join("\n"), sentence, ..step.clone() };
    taught.map(as_step).chain([step.clone()]).collect()
}
