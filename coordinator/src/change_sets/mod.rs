//! Reviewing changes to a project's tests, from a proposal to its merge.

mod tables;

pub use tables::{BranchRecordings, add_verifications, keep_branch_recordings};

use crate::auth::Caller;
use crate::clock::now;
use crate::db::{Database, Transaction};
use crate::error::{Error, Result};
use crate::names::{check_name, check_path};
use crate::projects::Projects;
use crate::workers::Workers;
use reprise_domain::access::Right;
use reprise_domain::change_sets::files::{self, ProjectFiles, Versions};
use reprise_domain::change_sets::fixes::Fixes;
use reprise_domain::change_sets::overview::{ChangeSetSummary, Overview};
use reprise_domain::change_sets::revisions::RevisionKind;
use reprise_domain::change_sets::set::{
    Author, ChangeSet, ChangeSetState, Decision, Known, MAIN_BRANCHES, ProposalDecision,
};
use reprise_domain::edit_error::EditError;
use reprise_domain::results::Run;
use reprise_domain::submission::Submission;
use reprise_domain::workspace::{Edit, Workspace};
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::suite::change_set_key;
use reprise_language::text::{shorten, some};
use sqlx::AnyConnection;
use std::collections::BTreeSet;
use std::sync::Arc;

const LONGEST_NOTE: usize = 2000;

pub struct ChangeSets {
    pub db: Database,
    pub projects: Arc<Projects>,
    pub workers: Workers,
}

/// A branch of a project, with the name of the caller who is working on it.
pub struct Branch {
    pub project: String,
    pub name: String,
    by: String,
}

/// The files of main or of a branch.
pub struct Pulled {
    pub files: ProjectFiles,
    /// For each file, the version that it has on main or, for a proposal, the version that it was based on.
    pub bases: Versions,
}

impl Branch {
    pub fn key(&self) -> &str {
        change_set_key(&self.name)
    }

    fn author(&self, note: &str) -> Author {
        Author { by: self.by.clone(), at: now(), branch: self.name.clone(), note: shorten(note, LONGEST_NOTE) }
    }

    fn lacks_a_set(&self) -> Error {
        Error::NotFound(format!("there is no open change set `{}`", self.key()))
    }
}

impl ChangeSets {
    pub async fn branch(&self, caller: &Caller, project: &str, name: &str) -> Result<Branch> {
        check_name("branch", name)?;
        if MAIN_BRANCHES.contains(&name) {
            return Err(Error::Invalid(format!("`{name}` is what proposals are merged into, so name another branch")));
        }
        let project = self.projects.store.resolve(caller, project).await?;
        Ok(Branch { project, name: name.to_owned(), by: caller.token.name.clone() })
    }

    /// Lists the project's change sets: the open ones first, and within each group the newest first.
    pub async fn list(&self, project: &str) -> Result<Vec<ChangeSetSummary>> {
        tables::summaries(&self.db, project).await
    }

    /// Returns the latest change set with this key, whatever its state, without the contents of its files.
    pub async fn latest(&self, project: &str, key: &str) -> Result<Option<ChangeSet>> {
        tables::latest(&self.db, project, key).await
    }

    /// Returns main's files and the open change set with this key. For an empty key, the change set is empty.
    pub async fn read(&self, project: &str, key: &str) -> Result<(ProjectFiles, ChangeSet)> {
        self.read_on(&mut *self.db.connection().await?, project, key).await
    }

    /// Returns an overview of the branch's open change set or, if it has none, of the latest one that has ended.
    pub async fn overview(&self, branch: &Branch) -> Result<Overview> {
        let (main, set) = self.read(&branch.project, branch.key()).await?;
        if set.id.is_empty() {
            return tables::ended(&self.db, &branch.project, branch.key()).await?.ok_or_else(|| branch.lacks_a_set());
        }
        let verifications =
            tables::verifications(&mut *self.db.connection().await?, &branch.project, branch.key()).await?;
        self.workers.run(move || Ok(Overview::of(&set, &main, &verifications))).await
    }

    /// Returns the branch's files, to be edited and then proposed.
    pub async fn workspace(&self, branch: &Branch) -> Result<Workspace> {
        let (main, set) = self.read(&branch.project, branch.key()).await?;
        Ok(Workspace::new(set.overlay(&main).texts()))
    }

    /// Returns a branch's files, which are main's with the branch's proposals applied. An empty `branch` means main.
    pub async fn pull(&self, caller: &Caller, project: &str, branch: &str, only_sources: bool) -> Result<Pulled> {
        let project = self.projects.store.resolve(caller, project).await?;
        let (main, set) = self.read(&project, change_set_key(branch)).await?;
        let mut bases = main.versions();
        for (path, proposal) in set.proposals.iter().filter(|(_, proposal)| !proposal.is_rejected()) {
            bases.remove(path);
            bases.extend(proposal.base.clone().map(|base| (path.clone(), base)));
        }
        let mut files = set.overlay(&main);
        files.0.retain(|path, _| match kind_of(path) {
            // `reprise.yaml` may hold a password or a header's value, so a read-only token does not get it.
            Some(FileKind::Config) => caller.token.role.has(Right::Write),
            Some(_) => true,
            None => !only_sources,
        });
        Ok(Pulled { files, bases })
    }

    /// Compares a whole pushed folder with main, and proposes every difference.
    pub async fn push(&self, branch: &Branch, mut pushed: Submission, known: &Known) -> Result<Overview> {
        pushed.read_recordings()?;
        // The server's own lessons are in no folder, and their absence is not a proposal to remove them.
        self.projects.store.add_kept(&branch.project, &mut pushed).await?;
        let push =
            |set: &mut ChangeSet, main: &ProjectFiles| Ok(set.push(main, pushed.into(), known, &branch.author(""))?);
        self.change(self.db.lock().await?, branch, push).await
    }

    /// Reads the branch's files, lets `change` edit them, and proposes the edits with the note that `change` returns.
    pub async fn propose(
        &self,
        branch: &Branch,
        change: impl FnOnce(&mut Workspace) -> std::result::Result<String, EditError> + Send + 'static,
    ) -> Result<Overview> {
        let mut workspace = self.workspace(branch).await?;
        let (note, edits) = self.workers.run(move || Ok((change(&mut workspace)?, workspace.edits()))).await?;
        self.propose_edits(self.db.lock().await?, branch, edits, &note).await
    }

    /// Stores the edits as proposals and commits the transaction, which must hold the database's lock.
    pub async fn propose_edits(
        &self,
        transaction: Transaction,
        branch: &Branch,
        edits: Vec<Edit>,
        note: &str,
    ) -> Result<Overview> {
        self.change(transaction, branch, |set, main| {
            let files = set.overlay(main);
            let is_stale = |edit: &&Edit| files.0.get(&edit.path).map(|content| files::text(content)) != edit.before;
            match edits.iter().find(is_stale) {
                Some(stale) => Err(Error::changed(&stale.path)),
                None => Ok(set.edit(main, edits, &branch.author(note))?),
            }
        })
        .await
    }

    /// Proposes new text for one file or, if `text` is `None`, the file's removal.
    pub async fn propose_file(
        &self,
        branch: &Branch,
        path: String,
        text: Option<String>,
        note: String,
    ) -> Result<Overview> {
        let note = if note.trim().is_empty() { "proposed as one file".to_owned() } else { note };
        self.propose(branch, move |workspace| workspace.write(&path, text).map(|()| note)).await
    }

    /// Drafts new words for a run's outdated steps. It leaves the run as it is, and runs nothing.
    pub async fn propose_fixes(&self, caller: &Caller, run: Run, branch: Option<String>) -> Result<Fixes> {
        let name =
            branch.or(run.context.side_branch().map(str::to_owned)).unwrap_or_else(|| format!("fixes/{}", run.id));
        let branch = self.branch(caller, &run.project, &name).await?;
        let workspace = self.workspace(&branch).await?;
        let note = format!("drafted from run {}", run.id);
        let mut fixes = self.workers.run(move || Ok(Fixes::of(&run, workspace)?)).await?;
        if !fixes.edits.is_empty() {
            fixes.change_set =
                Some(self.propose_edits(self.db.lock().await?, &branch, fixes.edits.clone(), &note).await?);
        }
        Ok(fixes)
    }

    /// Applies a decision to some proposals. Each is named by its path or its test, and is paired with the version that
    /// the reviewer read, if that is known.
    pub async fn decide(
        &self,
        branch: &Branch,
        decision: Decision,
        proposals: &[(&str, Option<&str>)],
    ) -> Result<Overview> {
        let accepted = decision == Decision::Accept;
        let said = ProposalDecision { accepted, by: branch.by.clone(), at: now(), ..ProposalDecision::default() };
        self.change(self.db.lock().await?, branch, |set, main| match decision {
            _ if set.id.is_empty() => Err(branch.lacks_a_set()),
            Decision::Keep => Ok(proposals.iter().try_for_each(|(name, seen)| set.keep(main, name, *seen))?),
            Decision::Accept | Decision::Reject => Ok(set.decide(main, proposals, &said)?),
        })
        .await
    }

    /// Merges or closes the change set. Main is read and written under one lock, so the second of two merges sees what
    /// the first has done. `seen` is the version of the change set that the caller has read, if they say.
    pub async fn end(&self, branch: &Branch, state: ChangeSetState, seen: Option<&str>) -> Result<Overview> {
        let project = &branch.project;
        let mut transaction = self.db.lock().await?;
        let (main, set) = self.read_on(&mut transaction, project, branch.key()).await?;
        if set.id.is_empty() {
            return Err(branch.lacks_a_set());
        } else if seen.is_some_and(|seen| seen != set.version()) {
            return Err(Error::Outdated(format!(
                "the change set {} has changed since it was shown: read it again",
                set.key
            )));
        }
        let merged = if state == ChangeSetState::Merged { set.merged(&main)? } else { main.clone() };
        let verifications = tables::verifications(&mut transaction, project, branch.key()).await?;
        let overview = Overview::of(&set, &main, &verifications).ended(state, &branch.by, now());

        tables::end(&mut transaction, project, &overview).await?;

        let accepted = set.proposals.values().filter(|proposal| proposal.is_accepted());
        let authors = BTreeSet::from_iter(accepted.map(|proposal| proposal.author.by.as_str()));
        let by = format!("{}, in {}, merged by {}", some(authors.into_iter()), set.key, branch.by);
        self.projects.replace(transaction, project, [&main, &merged], RevisionKind::Merge, &by).await?;
        Ok(overview)
    }

    async fn read_on(
        &self,
        connection: &mut AnyConnection,
        project: &str,
        key: &str,
    ) -> Result<(ProjectFiles, ChangeSet)> {
        let main = self.projects.store.main(connection, project).await?;
        let set = if key.is_empty() { ChangeSet::default() } else { tables::open(connection, project, key).await? };
        Ok((main, set))
    }

    /// Stores what `work` does to the change set, and commits the transaction, which must hold the database's lock.
    async fn change(
        &self,
        mut transaction: Transaction,
        branch: &Branch,
        work: impl FnOnce(&mut ChangeSet, &ProjectFiles) -> Result<()>,
    ) -> Result<Overview> {
        let (main, before) = self.read_on(&mut transaction, &branch.project, branch.key()).await?;
        let mut set = before.clone();
        work(&mut set, &main)?;
        set.proposals.keys().try_for_each(|path| check_path(path))?;
        tables::write(&mut transaction, &branch.project, &before, &mut set).await?;
        let verifications = tables::verifications(&mut transaction, &branch.project, branch.key()).await?;
        transaction.commit().await?;
        self.workers.run(move || Ok(Overview::of(&set, &main, &verifications))).await
    }
}
