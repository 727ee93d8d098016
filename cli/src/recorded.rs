//! A project's tests beside their recordings, for the commands that review what a recording holds.

use crate::arguments::Which;
use crate::exit::Failure;
use crate::folder::{Folder, read_recording, write_atomically};
use reprise_domain::files::project;
use reprise_domain::problem::suggest;
use reprise_domain::recording::{self, Entry, Recording};
use reprise_domain::suite::{Refusal, Step, Test};

pub struct Recorded {
    pub test: Test,
    /// One for each step and clean-up step.
    pub entries: Vec<Option<Entry>>,
}

impl Recorded {
    /// Every test that `which` names. It needs no environment, so no secret has to be set.
    pub fn read(folder: &Folder, which: Option<&Which>) -> Result<Vec<Self>, Failure> {
        let (sources, mut problems) = folder.sources();
        let mut tests: Vec<Test> = project::read(&sources, &mut problems).tests.into_values().collect();
        if !problems.is_empty() {
            return Err(Failure::refused(&Refusal { problems, usage: Vec::new() }, &sources));
        }
        if let Some(name) = which.and_then(|which| which.test.as_ref()) {
            let help = suggest(name, tests.iter().map(|test| test.id.as_str()));
            tests.retain(|test| test.id.as_str() == name || test.about.file == *name);
            if tests.is_empty() {
                return Err(Failure::Usage(format!("there is no test `{name}`: {help}")));
            }
        }
        let mut all = Vec::new();
        for test in tests {
            let recording = read_recording(&folder.root, &test.id)?.and_then(|text| Recording::read(&text).ok());
            let entries =
                recording.map(|recording| recording.align(test.steps.iter().chain(&test.after))).unwrap_or_default();
            all.push(Self { test, entries });
        }
        Ok(all)
    }

    /// Each recorded step with its number, or only the step with number `only`.
    pub fn steps(&mut self, only: Option<usize>) -> impl Iterator<Item = (usize, &Step, &mut Entry)> {
        let numbered = (1..).zip(self.test.steps.iter().chain(&self.test.after)).zip(&mut self.entries);
        numbered
            .filter(move |((number, _), _)| only.is_none_or(|only| only == *number))
            .filter_map(|((number, step), entry)| Some((number, step, entry.as_mut()?)))
    }

    pub fn save(&self, folder: &Folder) -> Result<(), Failure> {
        let recording =
            Recording { version: recording::VERSION, steps: self.entries.iter().flatten().cloned().collect() };
        let path = recording::path(&self.test.id);
        write_atomically(&folder.root.join(&path), recording.write().as_bytes())
            .map_err(|error| Failure::Unable(format!("{path}: {error}")))
    }
}
