//! The submission that starts a run, and the reading of its project's name and recordings.

use crate::recording::{self, Recording, Unreadable};
use reprise_language::files::project::{self, Sources};
use reprise_language::ids::TestId;
use reprise_language::problem::{Mistake, Place};
use reprise_language::secret::Secret;
use reprise_language::suite::origins::Binding;
use reprise_language::suite::{RecordedPlan, Refusal, SuiteOptions, Surroundings};
use reprise_language::test::Test;
use std::collections::BTreeMap;

/// Everything that a client sends to start a run.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub sources: Sources,
    pub assets: BTreeMap<String, Vec<u8>>,
    pub recordings: BTreeMap<TestId, String>,
    /// The environment variables that the project's secrets name.
    pub variables: BTreeMap<String, Secret>,
    /// Where those of the variables that a server has added may go. No client sends these.
    pub bindings: BTreeMap<String, Binding>,
    pub options: SuiteOptions,
}

impl Submission {
    pub fn config(&self) -> Option<&String> {
        self.sources
            .iter()
            .find(|(path, _)| project::kind_of(path) == Some(project::FileKind::Config))
            .map(|(_, text)| text)
    }

    /// Returns the project's name, from the options or else from `reprise.yaml`.
    pub fn project(&self) -> Option<String> {
        self.options.project.clone().or_else(|| project::name(self.config()?))
    }

    /// Parses the submitted recordings. Also returns a warning for each that is damaged and will be recorded again.
    pub fn read_recordings(&self) -> Result<(BTreeMap<TestId, Recording>, Vec<String>), Refusal> {
        let mut recordings = BTreeMap::new();
        let mut warnings = Vec::new();
        let mut refusal = Refusal::default();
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

impl Surroundings for Submission {
    fn recorded_plans(&self, test: &Test) -> Vec<RecordedPlan> {
        recording::plans(self.recordings.get(&test.id).map(String::as_str), test)
    }

    fn variable(&self, name: &str) -> Option<Secret> {
        self.variables.get(name).cloned()
    }

    fn how_to_set(&self, variable: &str) -> String {
        format!("store it with `reprise secrets set {variable}`, or send {variable} with the run")
    }

    fn binding(&self, variable: &str) -> Option<Binding> {
        self.bindings.get(variable).cloned()
    }

    fn asset(&self, path: &str) -> Result<(), Mistake> {
        self.assets.contains_key(path).then_some(()).ok_or_else(|| "it was not submitted".into())
    }
}
