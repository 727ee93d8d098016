//! A project's text files in memory, and the edits that people make through Reprise. An edit keeps every other byte.

use crate::edit_error::EditError;
use crate::recording::{self, RecordedStep, Recording};
use reprise_language::files::edit::{add_entry, replace_sentence};
use reprise_language::files::project::{self, FileKind, Project, Sources, kind_of};
use reprise_language::ids::TestId;
use reprise_language::lessons::{self, Lesson};
use reprise_language::limits;
use reprise_language::problem::Problem;
use reprise_language::test::{Step, Test};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A project's sources and recordings in memory, keyed by path from the project root, with the edits made to them.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    files: Sources,
    /// The original content of each changed file, or `None` if the file is new.
    before: BTreeMap<String, Option<String>>,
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
        Self { files, before: BTreeMap::new() }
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
        let old = self.read().1;
        let mut next = self.clone();
        next.set(path, text);
        let is_new = |problem: &&Problem| {
            !old.iter().any(|known| (&known.place.file, &known.message) == (&problem.place.file, &problem.message))
        };
        match next.read().1.iter().filter(is_new).map(Problem::to_string).collect::<Vec<_>>() {
            new if new.is_empty() => {
                *self = next;
                Ok(())
            }
            new => Err(new.join("\n").into()),
        }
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

    pub fn reword(&mut self, step: &Step, new: &str) -> Result<(), EditError> {
        let path = &step.place.file;
        let new = new.trim();
        let edited = self.files.get(path).and_then(|source| replace_sentence(source, &step.place, &step.text, new));
        self.write(
            path,
            Some(edited.ok_or_else(|| format!("{} could not be edited: change the step by hand", step.place))?),
        )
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
            self.reword(&step, new)?;
        }
        Ok(format!("{} now says: {new}", step.place))
    }

    /// Returns the lessons of every test. A lessons file that cannot be read is an error, and is never skipped.
    pub fn lessons(&self) -> Result<BTreeMap<TestId, Vec<Lesson>>, EditError> {
        let mut all = BTreeMap::new();
        for (path, text) in &self.files {
            if let Some(FileKind::Lessons(test)) = kind_of(path) {
                all.insert(test.into(), lessons::file::read(text).map_err(|why| format!("{path}: {why}"))?);
            }
        }
        Ok(all)
    }

    pub fn teach(&mut self, test: &TestId, lesson: &Lesson) -> Result<(), EditError> {
        lesson.check()?;
        let path = lessons::file::path(test);
        let text = lessons::file::add(self.files.get(&path).map(String::as_str), lesson)
            .map_err(|why| format!("{path}: {why}"))?;
        self.set(&path, Some(text));
        Ok(())
    }

    pub fn forget(&mut self, id: &str) -> Result<Lesson, EditError> {
        let own = |(test, lessons): (TestId, Vec<Lesson>)| {
            Some((lessons::file::path(&test), lessons.into_iter().find(|lesson| lesson.id == id)?))
        };
        let (path, lesson) = self
            .lessons()?
            .into_iter()
            .find_map(own)
            .ok_or_else(|| EditError::NotFound(format!("there is no lesson `{id}`")))?;
        let text = self.files.get(&path).ok_or_else(|| format!("rename the lesson's file to {path}"))?;
        self.set(&path, lessons::file::remove(text, id).map_err(|why| format!("{path}: {why}"))?);
        Ok(lesson)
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

    /// Rejects the heals of a test's step `number`. Returns whether the step had any.
    pub fn reject_heal(&mut self, test: &TestId, number: usize) -> bool {
        self.undo_heal(test, number, RecordedStep::reject_heals)
    }

    pub(crate) fn undo_heal(&mut self, test: &TestId, number: usize, undo: fn(&mut RecordedStep)) -> bool {
        let Some(mut recorded) = self.healed().into_iter().find(|recorded| recorded.test.id == *test) else {
            return false;
        };
        let had =
            recorded.steps(Some(number)).find(|(.., entry)| entry.is_healed()).map(|(.., entry)| undo(entry)).is_some();
        if had {
            self.save(&recorded);
        }
        had
    }

    /// Writes the healed element's words into a step, and returns the step with its new sentence. Returns `None` if the
    /// step has no heal, as when the heal of a shared step has been accepted in another test.
    pub fn accept_heal(&mut self, test: &TestId, number: usize) -> Result<Option<(Step, String)>, EditError> {
        let mut all: Vec<Recorded> = self.read().0.tests.into_values().map(|test| self.recorded(test)).collect();
        let mut own = all
            .iter_mut()
            .filter(|recorded| recorded.test.id == *test)
            .flat_map(|recorded| recorded.steps(Some(number)));
        let Some((step, accepted)) =
            own.find(|(.., entry)| entry.is_healed()).map(|(_, step, entry)| (step.clone(), entry.accepted(step)))
        else {
            return Ok(None);
        };
        drop(own);
        let accepted = accepted?;
        let is_edited = accepted.step != step.text;
        if is_edited {
            self.reword(&step, &accepted.step)?;
        }
        // A shared step is one line in its file, but has an entry in the recording of every test that uses it. Entries
        // that did not heal in the same way are dropped, to be recorded again.
        for mut recorded in all {
            let is_own = recorded.test.id == *test;
            let changed = recorded
                .steps(None)
                .filter(|(at, other, _)| other.place == step.place && (is_edited || (is_own && *at == number)));
            let changes: Vec<_> = changed
                .map(|(at, other, entry)| (at, entry.accepted(other).ok().filter(|own| own.step == accepted.step)))
                .collect();
            if !changes.is_empty() {
                changes.into_iter().for_each(|(at, entry)| recorded.entries[at - 1] = entry);
                self.save(&recorded);
            }
        }
        Ok(Some((step, accepted.step)))
    }
}

/// A heal that waits for a person to accept or reject it.
#[derive(Clone, Debug, Serialize)]
pub struct PendingHeal {
    pub test: TestId,
    pub step: usize,
    pub place: String,
    pub text: String,
    pub would_say: Option<String>,
    pub from: String,
    pub to: String,
    pub score: f64,
    pub margin: f64,
    pub by: crate::recording::Healer,
}

impl Recorded {
    /// Accepts or rejects the checks that a model made and that wait for a person. Returns the numbers of their steps.
    pub fn decide_checks(&mut self, only: Option<usize>, accepts: bool) -> Vec<usize> {
        let mut decided = Vec::new();
        for (number, _, entry) in self.steps(only) {
            // A person may reject one step's plan even if it needed no acceptance, since it can still be wrong.
            let is_singled_out = !accepts && only.is_some() && !entry.plan.is_empty();
            if entry.unaccepted || is_singled_out {
                entry.unaccepted = false;
                entry.plan.retain(|_| accepts);
                decided.push(number);
            }
        }
        decided
    }

    /// Returns each recorded step with its number and its entry, or only the step with number `only`.
    pub fn steps(&mut self, only: Option<usize>) -> impl Iterator<Item = (usize, &Step, &mut RecordedStep)> {
        let numbered = (1..).zip(self.test.steps.iter().chain(&self.test.after)).zip(&mut self.entries);
        numbered
            .filter(move |((number, _), _)| only.is_none_or(|only| only == *number))
            .filter_map(|((number, step), entry)| Some((number, step, entry.as_mut()?)))
    }

    pub fn pending_heals(mut self) -> Vec<PendingHeal> {
        let test = self.test.id.clone();
        let mut all = Vec::new();
        for (number, step, entry) in self.steps(None) {
            for owner in entry.plan.iter().chain([&*entry]) {
                all.extend(owner.heals.iter().map(|heal| {
                    PendingHeal {
                        test: test.clone(),
                        step: number,
                        place: step.place.to_string(),
                        text: step.text.clone(),
                        would_say: heal
                            .words
                            .as_ref()
                            .and_then(|words| reprise_language::sentence::reword(&owner.step, heal.element, words)),
                        from: owner.elements.get(heal.element).map(|old| old.describe()).unwrap_or_default(),
                        to: heal.to.describe(),
                        score: heal.score,
                        margin: heal.margin,
                        by: heal.by,
                    }
                }));
            }
        }
        all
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
