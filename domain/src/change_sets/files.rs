//! All of a project's files by their paths, and the versions by which they are told apart.

use crate::quality::outline::{digest, digest_of};
use crate::recording;
use crate::submission::Submission;
use reprise_language::files::project::{self, FileKind, Project, Sources, kind_of};
use reprise_language::ids::TestId;
use reprise_language::lessons;
use reprise_language::problem::Problem;
use reprise_language::test::Test;
use std::collections::{BTreeMap, BTreeSet};

/// The contents of a project's files, keyed by path: sources, recordings, and the files that steps upload or run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProjectFiles(pub BTreeMap<String, Vec<u8>>);

/// The version of each file, keyed by its path.
pub type Versions = BTreeMap<String, String>;

/// Returns a digest of a file's content. Line endings and a byte order mark are ignored in sources and recordings,
/// since a checkout on Windows may change those and nothing else.
pub fn version(path: &str, content: &[u8]) -> String {
    match is_text(path) {
        true => digest_of([text(content).trim_start_matches('\u{feff}').replace("\r\n", "\n").as_bytes()]),
        false => digest_of([content]),
    }
}

pub fn is_text(path: &str) -> bool {
    kind_of(path).is_some() || recording::test_of(path).is_some()
}

pub fn text(content: &[u8]) -> String {
    String::from_utf8_lossy(content).into_owned()
}

/// Returns the paths of the files that a test is made of, apart from `reprise.yaml`.
pub fn parts(test: &Test) -> BTreeSet<String> {
    let steps = test.steps.iter().chain(&test.after).map(|step| step.place.file.as_str());
    steps
        .chain(test.assets())
        .chain([test.about.file.as_str()])
        .map(str::to_owned)
        .chain([lessons::file::path(&test.id)])
        .collect()
}

/// Returns the test and all the tests that it needs, directly or indirectly.
pub fn lineage<'t>(test: &'t Test, find: impl Fn(&TestId) -> Option<&'t Test>) -> BTreeMap<&'t TestId, &'t Test> {
    let mut all = BTreeMap::new();
    let mut queue = vec![test];
    while let Some(test) = queue.pop() {
        if all.insert(&test.id, test).is_none() {
            queue.extend(test.upstream().filter_map(&find));
        }
    }
    all
}

/// Returns a digest of the exact version of a test, and of the tests that it needs. Lessons files are left out, because
/// a test's own digest already covers its lessons.
pub fn edition<'t>(test: &'t Test, find: impl Fn(&TestId) -> Option<&'t Test>, versions: &Versions) -> String {
    let tests = lineage(test, find);
    let own =
        tests.values().flat_map(|test| parts(test)).filter(|path| !matches!(kind_of(path), Some(FileKind::Lessons(_))));
    let files =
        own.chain(["reprise.yaml", "reprise.yml"].map(str::to_owned)).filter_map(|path| versions.get(&path).cloned());
    digest_of(Vec::from_iter(files.chain(tests.values().map(|test| digest(test)))).iter().map(String::as_bytes))
}

impl ProjectFiles {
    pub fn of_texts(texts: Sources) -> Self {
        Self(texts.into_iter().map(|(path, text)| (path, text.into_bytes())).collect())
    }

    /// Returns the project's sources and recordings as text.
    pub fn texts(&self) -> Sources {
        self.0.iter().filter(|(path, _)| is_text(path)).map(|(path, content)| (path.clone(), text(content))).collect()
    }

    pub fn read(&self) -> (Project, Vec<Problem>) {
        let mut problems = Vec::new();
        (project::read(&self.texts(), &mut problems), problems)
    }

    pub fn version(&self, path: &str) -> Option<String> {
        self.0.get(path).map(|content| version(path, content))
    }

    pub fn versions(&self) -> Versions {
        self.0.iter().map(|(path, content)| (path.clone(), version(path, content))).collect()
    }

    pub fn put(&mut self, path: &str, content: Option<Vec<u8>>) {
        match content {
            Some(content) => self.0.insert(path.to_owned(), content),
            None => self.0.remove(path),
        };
    }
}

impl From<Submission> for ProjectFiles {
    fn from(Submission { sources, assets, recordings, .. }: Submission) -> Self {
        let recordings = recordings.into_iter().map(|(test, text)| (recording::path(&test), text));
        Self(assets.into_iter().chain(Self::of_texts(sources.into_iter().chain(recordings).collect()).0).collect())
    }
}

impl From<ProjectFiles> for Submission {
    fn from(files: ProjectFiles) -> Self {
        let mut submission = Self::default();
        for (path, content) in files.0 {
            match recording::test_of(&path) {
                Some(test) => drop(submission.recordings.insert(test, text(&content))),
                None if kind_of(&path).is_some() => drop(submission.sources.insert(path, text(&content))),
                None => drop(submission.assets.insert(path, content)),
            }
        }
        submission
    }
}
