//! A change set as a reviewer reads it: each file's diff, what it does to checks, and whether a browser has verified
//! it.

use super::files::{self, Editions, ProjectFiles};
use super::set::{Author, ChangeSet, ChangeSetState, Proposal, ProposalDecision, REMOVAL};
use crate::access::{Right, TokenRole};
use crate::lineage::Lineage;
use crate::quality::history::{CheckChange, changes};
use crate::quality::outline::Outline;
use crate::recording::{self, Recording};
use crate::workspace::Edit;
use reprise_language::files::project::{FileKind, Project, kind_of};
use reprise_language::ids::{RunId, TestId};
use reprise_language::text::some;
use reprise_language::worded;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Overview {
    pub id: String,
    pub key: String,
    /// It changes with each proposal and each decision.
    pub version: String,
    pub state: ChangeSetState,
    pub ended_by: Option<String>,
    pub ended_at: Option<i64>,
    pub proposals: Vec<ProposalView>,
}

worded! {
    ProposalState {
        #[default]
        Proposed = "proposed",
        Accepted = "accepted",
        Rejected = "rejected",
        Merged = "merged",
        /// The proposal's change set ended without the proposal being merged or rejected.
        Dropped = "dropped",
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ProposalView {
    pub path: String,
    pub change: FileChange,
    pub version: String,
    pub state: ProposalState,
    #[serde(flatten)]
    pub author: Author,
    pub decision: Option<ProposalDecision>,
    /// Whether every test that the file is part of has passed with the file as proposed.
    pub verified: bool,
    /// The tests that the file is part of, each with the run in which it passed as proposed, if there is one.
    pub tests: BTreeMap<TestId, Option<RunId>>,
    /// Those of the tests whose latest run with the file as proposed has failed, each with that run.
    pub failures: BTreeMap<TestId, RunId>,
    pub conflict: bool,
    pub weakens: bool,
    pub checks: Vec<CheckChange>,
    pub diff: Vec<String>,
}

/// A run of each test, keyed by the test's id and its edition.
pub type RunsByEdition = BTreeMap<(TestId, String), RunId>;

/// What a branch's runs have shown of its tests.
#[derive(Default)]
pub struct Verifications {
    pub passes: RunsByEdition,
    /// The failures that no pass has followed.
    pub failures: RunsByEdition,
}

/// One side of a comparison: a project's files and tests, with an index of the tests that each file is part of.
struct Side {
    files: ProjectFiles,
    project: Project,
    users: BTreeMap<String, BTreeSet<TestId>>,
    downstream: Lineage,
}

impl Side {
    fn new(files: ProjectFiles) -> Self {
        let project = files.read().0;
        let mut users = BTreeMap::<_, BTreeSet<_>>::new();
        for test in project.tests.values() {
            for path in files::parts(test) {
                users.entry(path).or_default().insert(test.id.clone());
            }
        }
        let downstream = Lineage::downstream(project.tests.values());
        Self { files, project, users, downstream }
    }

    fn outline(&self, id: &TestId) -> Option<Outline> {
        let recording =
            self.files.0.get(&recording::path(id)).and_then(|content| Recording::read(&files::text(content)).ok());
        Some(Outline::of(self.project.tests.get(id)?, recording.as_ref()))
    }

    fn users(&self, path: &str) -> impl Iterator<Item = &TestId> {
        self.users.get(path).into_iter().flatten()
    }

    /// Returns the tests that must pass to verify a file: those that it is part of, and those that need them.
    fn to_verify(&self, path: &str) -> impl Iterator<Item = &TestId> {
        let ids = match kind_of(path) {
            Some(FileKind::Config) => self.project.tests.keys().collect(),
            _ => self.downstream.reach(self.users.get(path).into_iter().flatten()),
        };
        ids.into_iter().filter(|id| self.project.tests[*id].skip.is_none())
    }
}

/// Returns how the edits to `paths` change the checks of the tests that those files are part of.
pub fn check_changes(before: ProjectFiles, after: ProjectFiles, paths: &[&str]) -> Vec<CheckChange> {
    compare(&Side::new(before), &Side::new(after), paths)
}

fn compare(before: &Side, after: &Side, paths: &[&str]) -> Vec<CheckChange> {
    let touched: BTreeSet<&TestId> =
        paths.iter().flat_map(|path| before.users(path).chain(after.users(path))).collect();
    touched
        .into_iter()
        .flat_map(|id| changes(id, &before.outline(id).unwrap_or_default(), after.outline(id).as_ref()))
        .collect()
}

impl Overview {
    pub fn of(set: &ChangeSet, main: &ProjectFiles, verifications: &Verifications) -> Self {
        let before = Side::new(main.clone());
        let live = Side::new(set.overlay(main));
        let with_rejected =
            set.proposals.values().any(Proposal::is_rejected).then(|| Side::new(set.with(main, |_| true)));
        let versions = live.files.versions();
        let editions = Editions::new(live.project.tests.values(), &versions);
        let [verified, failed] = [&verifications.passes, &verifications.failures].map(|runs| {
            let current = runs.iter().filter(|((id, edition), _)| editions.of(id) == *edition);
            BTreeMap::from_iter(current.map(|((id, _), run)| (id, run)))
        });
        let shown = |(path, proposal): (&String, &Proposal)| {
            let (after, state) = match (&with_rejected, &proposal.decision) {
                (Some(all), Some(ProposalDecision { accepted: false, .. })) => (all, ProposalState::Rejected),
                (_, decision) => {
                    (&live, if decision.is_some() { ProposalState::Accepted } else { ProposalState::Proposed })
                }
            };
            let pass = |id: &TestId| (id.clone(), verified.get(id).map(|run| (*run).clone()));
            let tests: BTreeMap<_, _> =
                live.to_verify(path).filter(|_| state != ProposalState::Rejected).map(pass).collect();
            let old = main.0.get(path).cloned();
            let new = proposal.content();
            let checks = compare(&before, after, &[path]);
            let change = if new.is_none() {
                FileChange::Removed
            } else if old.is_none() {
                FileChange::Added
            } else {
                FileChange::Changed
            };
            let [before, after] = [old, new].map(|content| {
                content.map(|content| {
                    if files::is_text(path) {
                        files::text(&content)
                    } else {
                        format!("{} bytes, version {}", content.len(), files::version(path, &content))
                    }
                })
            });
            ProposalView {
                path: path.clone(),
                change,
                version: proposal.version.clone().unwrap_or_else(|| REMOVAL.to_owned()),
                author: proposal.author.clone(),
                decision: proposal.decision.clone(),
                verified: !tests.is_empty() && tests.values().all(Option::is_some),
                failures: tests.keys().filter_map(|id| Some((id.clone(), (*failed.get(id)?).clone()))).collect(),
                conflict: state != ProposalState::Rejected && proposal.conflicts(path, main),
                weakens: checks.iter().any(|change| change.weakened),
                diff: Edit { path: path.clone(), before, after }.diff(),
                state,
                tests,
                checks,
            }
        };
        Self {
            id: set.id.clone(),
            key: set.key.clone(),
            version: set.version(),
            proposals: set.proposals.iter().map(shown).collect(),
            ..Self::default()
        }
    }

    /// Hides the diff of `reprise.yaml` from a role that cannot write, since it may hold a password or a header's
    /// value.
    pub fn for_role(mut self, role: TokenRole) -> Self {
        let hidden = self
            .proposals
            .iter_mut()
            .filter(|shown| !role.has(Right::Write) && kind_of(&shown.path) == Some(FileKind::Config));
        hidden.for_each(|shown| shown.diff.clear());
        self
    }

    pub fn ended(mut self, state: ChangeSetState, by: &str, at: i64) -> Self {
        for proposal in &mut self.proposals {
            proposal.state = match proposal.state {
                ProposalState::Accepted if state == ChangeSetState::Merged => ProposalState::Merged,
                ProposalState::Rejected => ProposalState::Rejected,
                _ => ProposalState::Dropped,
            };
        }
        Self { state, ended_by: Some(by.to_owned()), ended_at: Some(at), ..self }
    }
}

impl ProposalView {
    /// Describes whether a run in a browser has verified the proposal, or which tests still have to pass.
    pub fn verification(&self) -> String {
        let untried = Vec::from_iter(self.tests.iter().filter(|(_, run)| run.is_none()).map(|(test, _)| test.as_str()));
        let failures = self.failures.iter().map(|(test, run)| format!("; {test} failed in its latest run, {run}"));
        let failures = String::from_iter(failures.take(3));
        let standing = match self.tests.values().flatten().max() {
            Some(run) if self.verified => format!("verified in a browser by run {run}"),
            _ if untried.is_empty() => "not verified: no test runs with it".to_owned(),
            _ => {
                format!("not verified: it needs a pass of {}, as proposed and with no heal", some(untried.into_iter()))
            }
        };
        standing + &failures
    }
}

worded! {
    /// What a proposal does to its file.
    FileChange {
        Added = "added",
        #[default]
        Changed = "changed",
        Removed = "removed",
    }
}

/// A change set as a list shows it.
#[derive(Clone, Debug, Serialize)]
pub struct ChangeSetSummary {
    pub id: String,
    pub key: String,
    pub state: ChangeSetState,
    pub opened_at: i64,
    pub proposals: usize,
    /// The number of proposals that await a decision.
    pub awaiting: usize,
}
