//! A change set: the files that are proposed for a branch or a ticket, and what people have decided about each.

use super::files::{self, ProjectFiles, Versions};
use crate::edit_error::EditError;
use crate::quality::outline::digest_of;
use crate::recording::{self, Recording};
use crate::workspace::{Edit, Workspace};
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::problem::{Problem, suggest};
use reprise_language::text::some;
use reprise_language::{limits, worded};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

worded! {
    ChangeSetState {
        #[default]
        Open = "open",
        Merged = "merged",
        Closed = "closed",
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangeSet {
    pub id: String,
    pub key: String,
    pub state: ChangeSetState,
    pub ended_at: Option<i64>,
    /// The proposals, keyed by the path of their file.
    pub proposals: BTreeMap<String, Proposal>,
    /// The recordings that were pushed with the change set or made by its runs. They are not proposals, and are merged
    /// along with their tests.
    pub recordings: ProjectFiles,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// The version of main's file that the proposal was made from, or `None` if main had no such file.
    pub base: Option<String>,
    /// The version of the proposed content, or `None` if the proposal is to remove the file.
    pub version: Option<String>,
    #[serde(skip)]
    pub content: Vec<u8>,
    #[serde(flatten)]
    pub author: Author,
    pub decision: Option<ProposalDecision>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Author {
    pub by: String,
    pub at: i64,
    pub branch: String,
    /// A note on how the file came to be proposed. It is empty for a push.
    pub note: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProposalDecision {
    pub accepted: bool,
    /// The versions that the recordings of the proposal's tests had at the decision. A recording that has changed since
    /// then is not merged.
    #[serde(default, skip_serializing_if = "Versions::is_empty")]
    pub recordings: Versions,
    pub by: String,
    pub at: i64,
}

/// What a local folder knows about the server from its last pull and push.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Known {
    /// The versions of main that the folder's files were made from.
    pub bases: Versions,
    /// For each file that the folder has pushed or pulled as a proposal, the change set's key and the proposal's
    /// version.
    pub seen: BTreeMap<String, (String, String)>,
}

/// The version given to a proposal that removes its file.
pub const REMOVAL: &str = "removal";

impl ChangeSet {
    /// Returns the files that the branch's runs use: main, with every proposal that has not been rejected.
    pub fn overlay(&self, main: &ProjectFiles) -> ProjectFiles {
        let mut files = self.with(main, |proposal| !proposal.is_rejected());
        files.0.extend(self.recordings.0.clone());
        files
    }

    pub(super) fn with(&self, main: &ProjectFiles, counts: impl Fn(&Proposal) -> bool) -> ProjectFiles {
        let mut files = main.clone();
        self.proposals
            .iter()
            .filter(|(_, proposal)| counts(proposal))
            .for_each(|(path, proposal)| files.put(path, proposal.content()));
        files
    }

    /// Returns a digest of the proposals that a run on this change set uses, or of those that were merged if it has
    /// ended. Returns `None` if there are none.
    pub fn standing(&self) -> Option<String> {
        let stands = |proposal: &Proposal| {
            if self.state == ChangeSetState::Open {
                !proposal.is_rejected()
            } else {
                self.state == ChangeSetState::Merged && proposal.is_accepted()
            }
        };
        let all = self.proposals.iter().filter(|(_, proposal)| stands(proposal));
        let all = Vec::from_iter(
            all.flat_map(|(path, proposal)| [path.as_str(), proposal.version.as_deref().unwrap_or_default()]),
        );
        (!all.is_empty()).then(|| digest_of(all.into_iter().map(str::as_bytes)))
    }

    /// Returns a digest of all that a reviewer sees: which change set this is, its proposals, and the decisions on them.
    pub fn version(&self) -> String {
        let parts = self.proposals.iter().flat_map(|(path, proposal)| {
            let decision = proposal.decision.as_ref().map_or("", |said| if said.accepted { "yes" } else { "no" });
            [path.as_str(), proposal.version.as_deref().unwrap_or(REMOVAL), decision]
        });
        digest_of([self.id.as_str()].into_iter().chain(parts).map(str::as_bytes))
    }

    pub fn awaiting(&self) -> usize {
        self.proposals
            .values()
            .filter(|proposal| self.state == ChangeSetState::Open && proposal.decision.is_none())
            .count()
    }

    /// Turns a pushed folder into proposals. A file that is merely behind main or its proposal changes nothing, and a
    /// proposal that the folder has not seen is never replaced. A folder that has never pulled, as in CI, may replace
    /// its own branch's pushes, and removes no file.
    pub fn push(
        &mut self,
        main: &ProjectFiles,
        pushed: ProjectFiles,
        Known { bases, seen }: &Known,
        author: &Author,
    ) -> Result<(), EditError> {
        let paths: BTreeSet<String> =
            pushed.0.keys().chain(bases.keys()).chain(self.proposals.keys()).cloned().collect();
        let named = |version: &Option<String>| version.clone().unwrap_or_else(|| REMOVAL.to_owned());
        for path in paths {
            let own = pushed.version(&path);
            let now = main.version(&path);
            let known = self.proposals.get(&path);
            // What this folder pushed may have been merged since, in which case main's current version is the base.
            let is_level = bases.is_empty() || seen.get(&path).is_some_and(|(_, version)| *version == named(&now));
            let base = if is_level { now.clone() } else { bases.get(&path).cloned() };
            let is_unchanged = own == now || own == base || (own.is_none() && bases.is_empty());
            let last_seen = seen.get(&path).filter(|(key, _)| *key == self.key).map(|(_, version)| version);
            let is_its_own = |known: &Proposal| match last_seen {
                Some(version) => *version == named(&known.version),
                None => bases.is_empty() && known.author.branch == author.branch && known.author.note.is_empty(),
            };
            match known {
                _ if recording::test_of(&path).is_some() => {
                    self.recordings.0.extend(
                        pushed.0.get(&path).filter(|_| !is_unchanged).map(|content| (path.clone(), content.clone())),
                    );
                }
                Some(known) if known.version == own || last_seen == Some(&named(&own)) => {}
                Some(known) if is_unchanged && is_its_own(known) => drop(self.proposals.remove(&path)),
                _ if is_unchanged => {}
                Some(known) if !is_its_own(known) && !known.is_rejected() => {
                    return Err(EditError::Outdated(format!(
                        "{} has proposed a version of {path} that this folder has not had. Reject that, or pull with --branch and --force and edit it",
                        known.author.by
                    )));
                }
                _ => self.propose(&path, pushed.0.get(&path).cloned(), base, author)?,
            }
        }
        check(main, &self.overlay(main))
    }

    /// Turns edits of the files from [`Self::overlay`] into proposals.
    pub fn edit(&mut self, main: &ProjectFiles, edits: Vec<Edit>, author: &Author) -> Result<(), EditError> {
        for Edit { path, after, .. } in edits {
            let content = after.map(String::into_bytes);
            let known = self.proposals.get(&path).filter(|known| !known.is_rejected());
            let base = known.map_or_else(|| main.version(&path), |known| known.base.clone());
            if recording::test_of(&path).is_some() {
                self.recordings.put(&path, content);
            } else if content.as_ref().map(|content| files::version(&path, content)) == main.version(&path) {
                self.proposals.remove(&path);
            } else {
                self.propose(&path, content, base, author)?;
            }
        }
        check(main, &self.overlay(main))
    }

    /// Adds or replaces the proposal for `path`. An earlier decision is kept only if the content and the base are the
    /// same as when it was made.
    fn propose(
        &mut self,
        path: &str,
        content: Option<Vec<u8>>,
        base: Option<String>,
        author: &Author,
    ) -> Result<(), EditError> {
        let limit = if kind_of(path).is_some() { limits::FILE_BYTES } else { limits::ASSET_BYTES };
        if !reprise_language::files::project::is_plain_path(path)
            || content.as_ref().is_some_and(|content| content.len() > limit)
        {
            return Err(format!(
                "`{path}` cannot be proposed: it must be a file of the project, not hidden, of up to {} MiB",
                limit >> 20
            )
            .into());
        }
        let version = content.as_ref().map(|content| files::version(path, content));
        if self.proposals.get(path).is_none_or(|known| (&known.version, &known.base) != (&version, &base)) {
            self.proposals.insert(
                path.to_owned(),
                Proposal {
                    base,
                    version,
                    content: content.unwrap_or_default(),
                    author: author.clone(),
                    decision: None,
                },
            );
        }
        Ok(())
    }

    /// Finds a proposal by its path or its test's id. `seen` is the version that the person has read, if that is known,
    /// and it is an error if the proposal has changed since.
    fn proposal(&mut self, name: &str, seen: Option<&str>) -> Result<(String, &mut Proposal), EditError> {
        let is_named = |path: &&String| kind_of(path) == Some(FileKind::Test(name.to_owned()));
        let path =
            self.proposals.get_key_value(name).map(|(path, _)| path).or_else(|| self.proposals.keys().find(is_named));
        let missing = || format!("nothing is proposed for `{name}`: {}", suggest(name, self.proposals.keys()));
        let path = path.cloned().ok_or_else(|| EditError::NotFound(missing()))?;
        let proposal = self.proposals.entry(path.clone()).or_default();
        match seen.is_none_or(|seen| seen == proposal.version.as_deref().unwrap_or(REMOVAL)) {
            true => Ok((path, proposal)),
            false => {
                Err(EditError::Outdated(format!("{path} has been proposed anew since it was shown: read it again")))
            }
        }
    }

    /// Records a decision on the proposals in `which`. Each is given by name, with the version that the person read, if
    /// that is known.
    pub fn decide(
        &mut self,
        main: &ProjectFiles,
        which: &[(&str, Option<&str>)],
        decision: &ProposalDecision,
    ) -> Result<(), EditError> {
        let tests = self.overlay(main).read().0.tests;
        let recorded = self.recordings.versions();
        // For each file, the versions of the recordings of the tests that it is part of.
        let mut recordings = BTreeMap::<String, Versions>::new();
        for test in tests.values() {
            let Some((own, version)) = recorded.get_key_value(&recording::path(&test.id)) else { continue };
            for path in files::parts(test) {
                recordings.entry(path).or_default().insert(own.clone(), version.clone());
            }
        }
        for (name, seen) in which {
            let (path, proposal) = self.proposal(name, *seen)?;
            let recordings = recordings.get(&path).cloned().unwrap_or_default();
            proposal.decision = Some(ProposalDecision { recordings, ..decision.clone() });
        }
        Ok(())
    }

    /// Settles a conflict in favour of the proposal. It must then be accepted again, since its diff now undoes main's
    /// change.
    pub fn keep(&mut self, main: &ProjectFiles, name: &str, seen: Option<&str>) -> Result<(), EditError> {
        let (path, proposal) = self.proposal(name, seen)?;
        if !proposal.conflicts(&path, main) {
            return Err(format!("{path} has no conflict").into());
        }
        proposal.base = main.version(&path);
        proposal.decision = None;
        Ok(())
    }

    /// Returns main with the accepted proposals applied. Their tests' recordings are merged too, unless they hold a
    /// heal.
    pub fn merged(&self, main: &ProjectFiles) -> Result<ProjectFiles, EditError> {
        let accepted: BTreeSet<&str> = self
            .proposals
            .iter()
            .filter(|(_, proposal)| proposal.is_accepted())
            .map(|(path, _)| path.as_str())
            .collect();
        let conflicts =
            Vec::from_iter(accepted.iter().copied().filter(|path| self.proposals[*path].conflicts(path, main)));
        if accepted.is_empty() {
            return Err("no proposal has been accepted. To apply nothing, close the change set".into());
        } else if !conflicts.is_empty() {
            return Err(EditError::Outdated(format!(
                "main has a newer revision of {}. Keep the proposal or reject it. To join the two, pull, which takes main's, and then edit and push",
                some(conflicts.into_iter())
            )));
        }
        let mut merged = self.with(main, Proposal::is_accepted);
        check(main, &merged).map_err(|why| format!("what has been accepted would break main:\n{why}"))?;
        let tests = merged.read().0.tests;
        // Refuse to merge only part of a change to one test, since nobody has read or run the test as it would then be.
        for parts in
            [&tests, &self.overlay(main).read().0.tests].into_iter().flat_map(BTreeMap::values).map(files::parts)
        {
            let undecided =
                parts.iter().find(|path| self.proposals.get(*path).is_some_and(|proposal| proposal.decision.is_none()));
            if let Some((undecided, own)) = undecided.zip(parts.iter().find(|path| accepted.contains(path.as_str()))) {
                return Err(format!("{undecided} is part of the same test as {own}: accept or reject it first").into());
            }
        }
        let decisions = self
            .proposals
            .values()
            .filter_map(|proposal| proposal.decision.as_ref())
            .filter(|decision| decision.accepted);
        for (path, _) in decisions
            .flat_map(|decision| &decision.recordings)
            .filter(|(path, version)| self.recordings.version(path).as_ref() == Some(version))
        {
            let has_heals = Recording::read(&files::text(&self.recordings.0[path]))
                .map_or(true, |recording| recording.steps.iter().any(|entry| entry.is_healed()));
            merged.0.extend((!has_heals).then(|| (path.clone(), self.recordings.0[path].clone())));
        }
        let [before, after] = [main, &merged].map(|files| Workspace::new(files.texts()));
        after.check_against(&before).map_err(|why| format!("what has been accepted would break main:\n{why}"))?;
        let gone = main.read().0.tests.into_keys().filter(|id| !tests.contains_key(id));
        gone.for_each(|id| merged.put(&recording::path(&id), None));
        Ok(merged)
    }
}

/// Fails if the changed files have a mistake that main does not have, or lack a file that a step needs.
fn check(main: &ProjectFiles, changed: &ProjectFiles) -> Result<(), EditError> {
    let (before, old) = main.read();
    let (after, new) = changed.read();
    let is_new = |problem: &&Problem| {
        !old.iter().any(|known| (&known.place.file, &known.message) == (&problem.place.file, &problem.message))
    };
    // The files of a local folder are given here without its uploads, so missing uploads are reported only if there are
    // any at all.
    let has_uploads = main.0.keys().chain(changed.0.keys()).any(|path| !files::is_text(path));
    let was_missing = |path: &str| {
        !main.0.contains_key(path) && before.tests.values().any(|test| test.assets().any(|known| known == path))
    };
    let assets = after.tests.values().flat_map(|test| test.assets().map(move |path| (test, path)));
    let missing = assets.filter(|(_, path)| has_uploads && !changed.0.contains_key(*path) && !was_missing(path));
    let faults = Vec::from_iter(
        new.iter()
            .filter(is_new)
            .map(Problem::to_string)
            .chain(missing.map(|(test, path)| format!("{} needs {path}", test.about.file))),
    );
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

impl Proposal {
    pub fn content(&self) -> Option<Vec<u8>> {
        self.version.as_ref().map(|_| self.content.clone())
    }

    pub fn is_accepted(&self) -> bool {
        self.decision.as_ref().is_some_and(|decision| decision.accepted)
    }

    pub fn is_rejected(&self) -> bool {
        self.decision.as_ref().is_some_and(|decision| !decision.accepted)
    }

    /// Returns whether main's file has changed since the proposal was made, and not in the same way as the proposal.
    pub fn conflicts(&self, path: &str, main: &ProjectFiles) -> bool {
        ![&self.base, &self.version].contains(&&main.version(path))
    }
}

worded! {
    /// What a person can do with a proposal.
    Decision {
        #[default]
        Accept = "accept",
        Reject = "reject",
        /// Settles a conflict with main in favour of the proposal.
        Keep = "keep",
    }
}

/// The names of the branch that proposals are merged into.
pub const MAIN_BRANCHES: [&str; 2] = ["main", "master"];
