//! Checks that everything the chosen tests use will be there: placeholders, secrets, files and addresses.

use super::environment::{Environment, unset_secret};
use super::{RecordedPlan, Surroundings};
use crate::files::project::{self, Project};
use crate::files::{Named, config};
use crate::ids::TestId;
use crate::placeholder::{self, Placeholder, Values};
use crate::problem::{Mistake, Problem, suggest};
use crate::sentence::{Action, Direct, Sending, Sentence};
use crate::test::{Step, Test};
use std::collections::{BTreeSet, HashSet};

/// Reports each placeholder, address or file that the tests use but cannot have. Also rewrites the path of each
/// uploaded file and script to start from the project root.
pub(super) fn check(
    tests: &mut [Test],
    project: &Project,
    environment: &Environment,
    declared: &config::DeclaredEnvironment,
    outside: &dyn Surroundings,
    problems: &mut Vec<Problem>,
) {
    let values = Values {
        variables: environment.variables.clone(),
        secrets: environment.secrets.clone(),
        unique: String::new(),
    };
    let mut usage = UsageChecker { environment, declared, values, outside, problems };
    let mut inherited = InheritedNames { project, found: HashSet::new() };
    for test in tests.iter_mut().filter(|test| test.skip.is_none()) {
        let mut known: BTreeSet<String> = environment.variables.keys().cloned().collect();
        for step in test.steps.iter_mut().chain(&mut test.after) {
            for name in placeholder::names(&step.templates()) {
                if let Ok(Placeholder::Variable(variable)) = placeholder::parse(&name)
                    && !known.contains(variable)
                {
                    known.extend(inherited.up_to(variable, &test.id));
                }
                usage.placeholder(step, &name, &known);
            }
            usage.address(step);
            usage.asset(step, &test.about.file);
            known.extend(remembers(step));
        }
    }
}

/// Returns the files that the project's tests upload or run in any environment, as paths from the project root.
pub fn all_assets(project: &Project, outside: &dyn Surroundings, problems: &mut Vec<Problem>) -> BTreeSet<String> {
    let mut environments: Vec<_> =
        project.config.iter().flat_map(|config| config.environments.values().cloned()).collect();
    environments.extend(environments.is_empty().then(config::DeclaredEnvironment::default));
    let mut assets = BTreeSet::new();
    let environment = &Environment::default();
    for declared in &environments {
        // An environment's file may be only on the machines that use that environment.
        assets.extend(declared.authority.iter().filter_map(|file| authority(file, outside).ok()));
        let values = Values { variables: declared.variables.clone(), ..Values::default() };
        let mut usage = UsageChecker { environment, declared, values, outside, problems };
        for mut test in project.tests.values().filter(|test| test.skip.is_none()).cloned() {
            test.steps.iter_mut().chain(&mut test.after).for_each(|step| usage.asset(step, &test.about.file));
            assets.extend(test.assets().map(str::to_owned));
        }
    }
    problems.sort();
    problems.dedup();
    assets
}

/// Returns the path from the project root of the file that `tls.ca` names.
pub(super) fn authority(file: &Named, outside: &dyn Surroundings) -> Result<String, Problem> {
    let path = project::join("", &file.name)
        .filter(|_| !file.name.starts_with('/'))
        .ok_or_else(|| Mistake::from("it lies outside the project"));
    path.and_then(|path| outside.asset(&path).map(|()| path)).map_err(|why| {
        file.place.problem(
            format!("`{}` cannot be used: {why}", file.name),
            "give a path from the project's root to a PEM file inside the project",
        )
    })
}

/// Returns a problem for each free-form step that no recording can replay. `why_none` says why there is no model.
pub(super) fn needing_a_model(test: &Test, why_none: &str, outside: &dyn Surroundings) -> Vec<Problem> {
    let steps = || test.steps.iter().chain(&test.after);
    if test.skip.is_some() || !steps().any(|step| matches!(step.sentence, Sentence::Free { .. })) {
        return Vec::new();
    }
    let plans = outside.recorded_plans(test);
    let problem = |(index, step): (usize, &Step)| {
        let Sentence::Free { help } = &step.sentence else { return None };
        let what = match plans.get(index) {
            Some(RecordedPlan::Replayable) => return None,
            Some(RecordedPlan::DependsOnData) => "this sentence has to be worked out on every run",
            Some(RecordedPlan::Missing) | None => "this is not a sentence that Reprise knows",
        };
        Some(step.place.problem(format!("{what}, and {why_none}"), help))
    };
    steps().enumerate().filter_map(problem).collect()
}

fn remembers(step: &Step) -> Option<String> {
    match &step.sentence {
        Sentence::Act(Action::Remember(_, name)) | Sentence::Direct(Direct::Remember(_, name)) => Some(name.clone()),
        _ => None,
    }
}

/// The names that tests remember for the tests that need them.
struct InheritedNames<'p> {
    project: &'p Project,
    /// The tests that are known to inherit a name, so that a long chain is not climbed from each of its links.
    found: HashSet<(String, TestId)>,
}

impl InheritedNames<'_> {
    /// Returns `wanted` if the test inherits it, and otherwise all that it does inherit, for a suggestion.
    fn up_to(&mut self, wanted: &str, test: &TestId) -> Vec<String> {
        let mut names = Vec::new();
        let mut seen = HashSet::new();
        let mut queue = Vec::from_iter(self.project.tests[test].upstream());
        while let Some(id) = queue.pop() {
            let needed = &self.project.tests[id];
            let own = Vec::from_iter(needed.steps.iter().filter_map(remembers));
            if own.iter().any(|name| name == wanted) || self.found.contains(&(wanted.to_owned(), id.clone())) {
                self.found.insert((wanted.to_owned(), test.clone()));
                return vec![wanted.to_owned()];
            }
            names.extend(own);
            queue.extend(needed.upstream().filter(|next| needed.skip.is_none() && seen.insert(*next)));
        }
        names
    }
}

struct UsageChecker<'a> {
    environment: &'a Environment,
    declared: &'a config::DeclaredEnvironment,
    values: Values,
    outside: &'a dyn Surroundings,
    problems: &'a mut Vec<Problem>,
}

impl UsageChecker<'_> {
    fn placeholder(&mut self, step: &Step, name: &str, known: &BTreeSet<String>) {
        let unknown = || {
            let secrets = self.declared.secrets.keys().map(|name| format!("secret.{name}"));
            let choices = known.iter().cloned().chain(secrets).chain(["unique".into(), "today".into()]);
            let help = match self.declared.secrets.contains_key(name) {
                true => format!("did you mean `secret.{name}`?"),
                false => suggest(name, choices),
            };
            step.place.problem(format!("unknown placeholder `{{{{{name}}}}}`"), help)
        };
        let invalid = |help: String| step.place.problem(format!("`{{{{{name}}}}}` cannot be filled in"), help);
        let problem = match placeholder::parse(name) {
            Err(help) => Some(invalid(help.to_string())),
            Ok(Placeholder::Variable(variable)) => (!known.contains(variable)).then(unknown),
            Ok(Placeholder::Secret(secret) | Placeholder::Totp(secret)) => match self.declared.secrets.get(secret) {
                None => Some(unknown()),
                Some(variable) if variable.name.is_empty() => None,
                Some(variable) if !self.environment.secrets.contains_key(secret) => {
                    Some(unset_secret(secret, variable, self.outside))
                }
                Some(_) => {
                    self.values.value(name, &jiff::ZonedDateTime::default()).err().map(|why| invalid(why.into()))
                }
            },
            Ok(Placeholder::Today { .. } | Placeholder::Unique) => None,
        };
        self.problems.extend(problem);
    }

    fn address(&mut self, step: &Step) {
        if let Sentence::Act(Action::Open(address)) | Sentence::Direct(Direct::Send(Sending { address, .. })) =
            &step.sentence
            && !address.starts_with("{{")
            && !address.contains("://{{")
            && let Err(help) = self.environment.address(&address.replace(":{{", "/"))
        {
            self.problems.push(step.place.problem("this address cannot be opened", help));
        }
    }

    fn asset(&mut self, step: &mut Step, test_file: &str) {
        let Sentence::Act(Action::Upload(file, _) | Action::RunScript(file)) = &mut step.sentence else { return };
        let variables = Values { variables: self.values.variables.clone(), ..Values::default() };
        let written = variables.fill(file, &jiff::ZonedDateTime::default()).unwrap_or_else(|_| file.clone());
        let beside = |owner: &str| {
            let path = project::join(project::folder(owner), &written).ok_or("it lies outside the project")?;
            self.outside.asset(&path).map(|()| path)
        };
        // A file is looked for beside the test first, and then beside the shared steps that name it.
        match beside(test_file).or_else(|error: Mistake| beside(&step.place.file).map_err(|_| error)) {
            Ok(path) => *file = path,
            Err(why) => {
                let help = "give a path from the test's folder to a file inside the project";
                self.problems.push(step.place.problem(format!("`{written}` cannot be used: {why}"), help));
            }
        }
    }
}
