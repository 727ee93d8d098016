//! All of a project's files by their paths, and the versions by which they are told apart.

use crate::lineage::Lineage;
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

/// Gives digests of the exact versions of tests, together with the tests that they need.
pub struct Editions<'t> {
    upstream: Lineage,
    /// For each test, the versions of its files and its own digest.
    own: BTreeMap<&'t TestId, (Vec<&'t str>, String)>,
    config: Vec<&'t str>,
}

impl<'t> Editions<'t> {
    pub fn new(tests: impl IntoIterator<Item = &'t Test> + Clone, versions: &'t Versions) -> Self {
        let version = |path: &str| versions.get(path).map(String::as_str);
        // Lessons files are left out, because a test's own digest already covers its lessons.
        let counts = |path: &&String| !matches!(kind_of(path), Some(FileKind::Lessons(_)));
        let files = |test| parts(test).iter().filter(counts).filter_map(|path| version(path)).collect();
        Self {
            upstream: Lineage::upstream(tests.clone()),
            own: tests.into_iter().map(|test| (&test.id, (files(test), digest(test)))).collect(),
            config: ["reprise.yaml", "reprise.yml"].into_iter().filter_map(version).collect(),
        }
    }

    pub fn of(&self, test: &TestId) -> String {
        let tests = Vec::from_iter(self.upstream.reach([test]).into_iter().map(|id| &self.own[id]));
        let files = tests.iter().flat_map(|(files, _)| files).chain(&self.config).copied();
        digest_of(files.chain(tests.iter().map(|(_, digest)| digest.as_str())).map(str::as_bytes))
    }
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

    /// Returns the paths of the files that are not the same in both.
    pub fn differences<'f>(&'f self, other: &'f Self) -> impl Iterator<Item = &'f str> {
        let paths = BTreeSet::from_iter(self.0.keys().chain(other.0.keys()));
        paths.into_iter().filter(|path| self.0.get(*path) != other.0.get(*path)).map(String::as_str)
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
