//! Reviewing changes to a project's tests: from a proposal to its merge.

use crate::access::Caller;
use crate::store::{Transaction, changes, projects};
use crate::submit::{check_name, check_path};
use crate::{Coordinator, Error, Result, now};
use reprise_domain::change_sets::files::{self, ProjectFiles};
use reprise_domain::change_sets::fixes::Fixes;
use reprise_domain::change_sets::overview::Overview;
use reprise_domain::change_sets::set::{Author, ChangeSet, ChangeSetState, Known, ProposalDecision};
use reprise_domain::workspace::{Edit, Workspace};
use reprise_language::ids::RunId;
use reprise_language::suite::change_set_key;
use sqlx::AnyConnection;
use std::collections::BTreeSet;

/// A project's branch, and who is at work on it.
pub struct Branch<'c> {
    pub project: String,
    pub name: String,
    by: &'c str,
}

impl Branch<'_> {
    pub fn key(&self) -> &str {
        change_set_key(&self.name)
    }

    fn author(&self, note: &str) -> Author {
        Author {
            by: self.by.to_owned(),
            at: now(),
            branch: self.name.clone(),
            note: reprise_language::text::shorten(note, 2000),
        }
    }

    fn lacks_a_set(&self) -> Error {
        Error::NotFound(format!("there is no open change set `{}`", self.key()))
    }
}

impl Coordinator {
    pub(crate) async fn branch<'c>(&self, caller: &'c Caller, project: String, name: String) -> Result<Branch<'c>> {
        check_name("branch", &name)?;
        if ["main", "master"].contains(&name.as_str()) {
            return Err(Error::Invalid(format!("`{name}` is what proposals are merged into, so name another branch")));
        }
        Ok(Branch { project: self.project_for(caller, Some(project)).await?, name, by: &caller.token.name })
    }

    /// Main, and the open change set with this key, which may be empty.
    pub(crate) async fn main_and_set(
        &self,
        connection: &mut AnyConnection,
        project: &str,
        key: &str,
    ) -> Result<(ProjectFiles, ChangeSet)> {
        let main = match &self.checkout {
            Some(checkout) => ProjectFiles::of_texts(checkout.texts().map_err(Error::Invalid)?),
            None => projects::main(connection, project).await?,
        };
        Ok((main, if key.is_empty() { ChangeSet::default() } else { changes::open(connection, project, key).await? }))
    }

    pub(crate) async fn overview(&self, branch: &Branch<'_>) -> Result<Overview> {
        let mut connection = self.store.connection().await?;
        let (main, set) = self.main_and_set(&mut connection, &branch.project, branch.key()).await?;
        let passes = changes::passes(&mut connection, &branch.project, branch.key()).await?;
        drop(connection);
        match set.id.is_empty() {
            true => self.store.ended_set(&branch.project, branch.key()).await?.ok_or_else(|| branch.lacks_a_set()),
            false => self.off_thread(move || Ok(Overview::of(&set, &main, &passes))).await,
        }
    }

    /// Stores what `work` does to the change set along with what is in the transaction, which holds the journal's lock.
    async fn change_in(
        &self,
        mut transaction: Transaction,
        branch: &Branch<'_>,
        work: impl FnOnce(&mut ChangeSet, &ProjectFiles) -> Result<()>,
    ) -> Result<Overview> {
        let (main, before) = self.main_and_set(&mut transaction, &branch.project, branch.key()).await?;
        let mut set = before.clone();
        work(&mut set, &main)?;
        set.proposals.keys().try_for_each(|path| check_path(path))?;
        changes::write(&mut transaction, &branch.project, &before, &mut set).await?;
        let passes = changes::passes(&mut transaction, &branch.project, branch.key()).await?;
        transaction.commit().await?;
        self.off_thread(move || Ok(Overview::of(&set, &main, &passes))).await
    }

    pub(crate) async fn push_branch(
        &self,
        branch: &Branch<'_>,
        pushed: ProjectFiles,
        known: &Known,
    ) -> Result<Overview> {
        self.change_in(self.store.lock().await?.0, branch, |set, main| {
            set.push(main, pushed, known, &branch.author("")).map_err(Error::Invalid)
        })
        .await
    }

    /// The branch's files, to be edited and then proposed.
    pub(crate) async fn branch_workspace(&self, branch: &Branch<'_>) -> Result<Workspace> {
        let (main, set) =
            self.main_and_set(&mut *self.store.connection().await?, &branch.project, branch.key()).await?;
        Ok(Workspace::new(set.overlay(&main).texts()))
    }

    pub(crate) async fn propose_edits(
        &self,
        transaction: Transaction,
        branch: &Branch<'_>,
        edits: Vec<Edit>,
        note: &str,
    ) -> Result<Overview> {
        self.change_in(transaction, branch, |set, main| {
            let files = set.overlay(main);
            match edits.iter().find(|edit| files.0.get(&edit.path).map(|content| files::text(content)) != edit.before) {
                Some(stale) => Err(Error::changed(&stale.path)),
                None => set.edit(main, edits, &branch.author(note)).map_err(Error::Invalid),
            }
        })
        .await
    }

    pub(crate) async fn propose_file(
        &self,
        branch: &Branch<'_>,
        path: &str,
        text: Option<String>,
        note: &str,
    ) -> Result<Overview> {
        let mut workspace = self.branch_workspace(branch).await?;
        workspace.write(path, text).map_err(Error::Invalid)?;
        let note = if note.trim().is_empty() { "proposed as one file" } else { note };
        self.propose_edits(self.store.lock().await?.0, branch, workspace.edits(), note).await
    }

    /// It leaves the run as it is, and runs nothing.
    pub(crate) async fn propose_fixes(&self, caller: &Caller, run: &RunId, branch: Option<String>) -> Result<Fixes> {
        let run = self.store.run(run).await?;
        let name =
            branch.or(run.context.side_branch().map(str::to_owned)).unwrap_or_else(|| format!("fixes/{}", run.id));
        let branch = self.branch(caller, run.project.clone(), name).await?;
        let (workspace, note) = (self.branch_workspace(&branch).await?, format!("drafted from run {}", run.id));
        let mut fixes = self.off_thread(move || Fixes::of(&run, workspace).map_err(Error::Invalid)).await?;
        if !fixes.edits.is_empty() {
            fixes.change_set =
                Some(self.propose_edits(self.store.lock().await?.0, &branch, fixes.edits.clone(), &note).await?);
        }
        Ok(fixes)
    }

    /// Each proposal comes with the version that was read, if that is known.
    pub(crate) async fn decide(
        &self,
        branch: &Branch<'_>,
        decision: &str,
        proposals: &[(&str, Option<&str>)],
    ) -> Result<Overview> {
        let said = ProposalDecision {
            accepted: decision == "accept",
            by: branch.by.to_owned(),
            at: now(),
            ..ProposalDecision::default()
        };
        self.change_in(self.store.lock().await?.0, branch, |set, main| match decision {
            _ if set.id.is_empty() => Err(branch.lacks_a_set()),
            "keep" => proposals.iter().try_for_each(|(name, seen)| set.keep(main, name, *seen)).map_err(Error::Invalid),
            "accept" | "reject" => set.decide(main, proposals, &said).map_err(Error::Invalid),
            _ => Err(Error::Invalid("the decision is accept, reject or keep".to_owned())),
        })
        .await
    }

    /// Main is read and written under one lock, so the second of two merges sees what the first has done.
    pub(crate) async fn end_set(&self, branch: &Branch<'_>, state: ChangeSetState) -> Result<Overview> {
        let ((mut transaction, _), project) = (self.store.lock().await?, &branch.project);
        let (main, set) = self.main_and_set(&mut transaction, project, branch.key()).await?;
        if set.id.is_empty() {
            return Err(branch.lacks_a_set());
        }
        let merged =
            if state == ChangeSetState::Merged { set.merged(&main).map_err(Error::Invalid)? } else { main.clone() };
        let passes = changes::passes(&mut transaction, project, branch.key()).await?;
        let (overview, mut edits) = (Overview::of(&set, &main, &passes).ended(state, branch.by, now()), Vec::new());
        for path in BTreeSet::from_iter(main.0.keys().chain(merged.0.keys()))
            .into_iter()
            .filter(|path| main.0.get(*path) != merged.0.get(*path))
        {
            let [before, after] = [&main, &merged].map(|side| side.0.get(path).map(|content| files::text(content)));
            match files::is_text(path) {
                true => edits.push(Edit { path: path.clone(), before, after }),
                false => projects::put_asset(&mut transaction, project, path, merged.0.get(path).cloned()).await?,
            }
        }
        changes::end(&mut transaction, project, &overview).await?;
        let authors = BTreeSet::from_iter(
            set.proposals
                .values()
                .filter(|proposal| proposal.is_accepted())
                .map(|proposal| proposal.author.by.as_str()),
        );
        let by =
            format!("{}, in {}, merged by {}", reprise_language::text::some(authors.into_iter()), set.key, branch.by);
        self.save(transaction, project, &edits, &by).await.map(|()| overview)
    }
}
