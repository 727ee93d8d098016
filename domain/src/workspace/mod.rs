//! A project's text files in memory, and the edits that people make through Reprise. An edit keeps every other byte.

mod heals;
mod lessons;

pub use heals::PendingHeal;
pub use lessons::RewordedTarget;

use crate::edit_error::EditError;
use crate::recording::{self, RecordedStep, Recording};
use reprise_language::files::edit::{add_entry, replace_sentence};
use reprise_language::files::project::{self, FileKind, Project, Sources, kind_of};
use reprise_language::ids::TestId;
use reprise_language::limits;
use reprise_language::problem::Problem;
use reprise_language::suite;
use reprise_language::test::{Step, Test};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A project's sources and recordings in memory, keyed by path from the project root, with the edits made to them.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    files: Sources,
    /// The original content of each changed file, or `None` if the file is new.
    before: BTreeMap<String, Option<String>>,
    /// An environment that edits must suit, besides the first.
    pub environment: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A test, with the entries that its recording has for its steps.
pub struct Recorded {
    pub test: Test,
    /// The recorded entry, if any, for each step and clean-up step.
    pub entries: Vec<Option<RecordedStep>>,
}

impl Workspace {
    pub fn new(files: Sources) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn files(&self) -> &Sources {
        &self.files
    }

    pub fn edits(&self) -> Vec<Edit> {
        let edit = |(path, before): (&String, &Option<String>)| Edit {
            path: path.clone(),
            before: before.clone(),
            after: self.files.get(path).cloned(),
        };
        self.before.iter().map(edit).filter(|edit| edit.before != edit.after).collect()
    }

    /// Sets a file's text without checking it. `None` removes the file.
    pub fn set(&mut self, path: &str, text: Option<String>) {
        let old = match text {
            Some(text) => self.files.insert(path.to_owned(), text),
            None => self.files.remove(path),
        };
        self.before.entry(path.to_owned()).or_insert(old);
    }

    pub fn read(&self) -> (Project, Vec<Problem>) {
        let mut problems = Vec::new();
        (project::read(&self.files, &mut problems), problems)
    }

    /// Reads the project with only the wanted tests, which is quick however many other tests there are.
    pub fn read_some(&self, is_wanted: impl Fn(&TestId) -> bool) -> Project {
        let is_read = |path: &str| {
            kind_of(path).is_some_and(|kind| !matches!(kind, FileKind::Test(id) if !is_wanted(&id.as_str().into())))
        };
        let files =
            self.files.iter().filter(|(path, _)| is_read(path)).map(|(path, text)| (path.clone(), text.clone()));
        project::read(&files.collect(), &mut Vec::new())
    }

    /// Writes a source, unless that would give the project a mistake that it did not have.
    pub fn write(&mut self, path: &str, text: Option<String>) -> Result<(), EditError> {
        if kind_of(path).is_none() || !reprise_language::files::project::is_plain_path(path) {
            return Err(format!(
                "`{path}` is not the path of a test (….test.yaml), of shared steps (….steps.yaml) or reprise.yaml"
            )
            .into());
        } else if text.as_ref().is_some_and(|text| text.len() > limits::FILE_BYTES) {
            return Err("a file has at most 1 MiB".into());
        }
        self.change(|next| {
            next.set(path, text);
            Ok(())
        })
    }

    /// Fails if a run would refuse these files for a mistake that `before` does not have.
    pub fn check_against(&self, before: &Self) -> Result<(), EditError> {
        let mut old = BTreeMap::<_, usize>::new();
        for problem in before.mistakes() {
            *old.entry((problem.place.file, problem.message)).or_default() += 1;
        }
        let is_new = |problem: &Problem| {
            let left = old.entry((problem.place.file.clone(), problem.message.clone())).or_default();
            std::mem::replace(left, left.saturating_sub(1)) == 0
        };
        let new = Vec::from_iter(self.mistakes().into_iter().filter(is_new).map(|problem| problem.to_string()));
        if new.is_empty() { Ok(()) } else { Err(new.join("\n").into()) }
    }

    fn mistakes(&self) -> BTreeSet<Problem> {
        let (project, problems) = self.read();
        let plans =
            |test: &Test| recording::plans(self.files.get(&recording::path(&test.id)).map(String::as_str), test);
        let environments = BTreeSet::from([None, self.environment.as_deref()]);
        environments.into_iter().flat_map(|name| suite::mistakes(&project, name, &plans)).chain(problems).collect()
    }

    /// Makes a change whole, or not at all if it gives the project a new mistake.
    fn change(&mut self, change: impl FnOnce(&mut Self) -> Result<(), EditError>) -> Result<(), EditError> {
        let mut next = self.clone();
        change(&mut next)?;
        next.check_against(self)?;
        *self = next;
        Ok(())
    }

    pub fn config_path(&self) -> &str {
        self.files.keys().find(|path| kind_of(path) == Some(FileKind::Config)).map_or("reprise.yaml", String::as_str)
    }

    /// Adds an environment or a plan to `reprise.yaml`.
    pub fn configure(
        &mut self,
        section: &str,
        name: &str,
        fields: &[(&str, serde_json::Value)],
    ) -> Result<(), EditError> {
        let path = self.config_path().to_owned();
        let edited = add_entry(self.files.get(&path).map_or("", String::as_str), section, name, fields);
        self.write(
            &path,
            Some(
                edited
                    .ok_or_else(|| format!("`{section}` is written on one line in {path}, so edit the file itself"))?,
            ),
        )
    }

    /// Changes a step's sentence in its file. Its lessons follow it.
    pub fn reword(&mut self, step: &Step, new: &str, target: RewordedTarget) -> Result<(), EditError> {
        let path = &step.place.file;
        let edited =
            self.files.get(path).and_then(|source| replace_sentence(source, &step.place, &step.text, new.trim()));
        let edited = edited.ok_or_else(|| format!("{} could not be edited: change the step by hand", step.place))?;
        self.change(|next| {
            let before = next.clone();
            next.set(path, Some(edited));
            next.move_lessons(&before, target)
        })
    }

    /// Changes the sentence of a test's step `number` to `new`, provided that it is still `says`. Returns a message
    /// with the new sentence.
    pub fn reword_step(&mut self, test: &TestId, number: usize, says: &str, new: &str) -> Result<String, EditError> {
        let own = self.read_some(|id| id == test).tests.remove(test);
        let step = own.and_then(|test| test.steps.into_iter().nth(number.checked_sub(1)?));
        let step = step
            .filter(|step| step.text == says || step.text == new)
            .ok_or_else(|| EditError::Outdated("the test has changed since that run".into()))?;
        if step.text != new {
            self.reword(&step, new, RewordedTarget::MayDiffer)?;
        }
        Ok(format!("{} now says: {new}", step.place))
    }

    pub fn recorded(&self, test: Test) -> Recorded {
        let recording = self.files.get(&recording::path(&test.id)).and_then(|text| Recording::read(text).ok());
        Recorded {
            entries: recording
                .map(|recording| recording.align(test.steps.iter().chain(&test.after)))
                .unwrap_or_default(),
            test,
        }
    }

    /// Returns the tests whose recordings may hold a heal.
    pub fn healed(&self) -> Vec<Recorded> {
        let tests =
            self.read_some(|id| self.files.get(&recording::path(id)).is_some_and(|text| text.contains("heals:"))).tests;
        tests.into_values().map(|test| self.recorded(test)).collect()
    }

    pub fn save(&mut self, recorded: &Recorded) {
        let recording =
            Recording { version: recording::VERSION, steps: recorded.entries.iter().flatten().cloned().collect() };
        self.set(&recording::path(&recorded.test.id), Some(recording.write()));
    }
}

impl Edit {
    /// Returns the edit as a unified diff that `git apply` accepts.
    pub fn patch(&self) -> String {
        let [old, new] = [&self.before, &self.after].map(|text| text.as_deref().unwrap_or_default());
        similar::TextDiff::from_lines(old, new)
            .unified_diff()
            .header(&format!("a/{}", self.path), &format!("b/{}", self.path))
            .to_string()
    }

    /// Returns the changed lines, each marked with `-` or `+`, with a line of context around them.
    pub fn diff(&self) -> Vec<String> {
        let [old, new] =
            [&self.before, &self.after].map(|text| text.as_deref().unwrap_or_default().lines().collect::<Vec<_>>());
        let groups = similar::group_diff_ops(similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new), 1);
        let line = |change: similar::Change<&str>| format!("{} {}", change.tag(), change.value());
        groups.iter().flatten().flat_map(|op| op.iter_changes(&old, &new)).map(line).collect()
    }
}
