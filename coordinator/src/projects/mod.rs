//! Reads and edits the files of a project's main version, whether they are in a folder or in the database.

mod database;
mod folder;
mod revisions;
mod secrets;
mod store;

pub use database::DatabaseStore;
pub use folder::{Checkout, FolderStore};
pub use secrets::Secrets;
pub use store::{NewRecordings, ProjectEntry, ProjectStore};

use crate::auth::Caller;
use crate::check_log::{CheckLog, read_outlines};
use crate::db::{Database, Transaction};
use crate::error::{Error, Result};
use crate::names::{check_name, check_path};
use crate::workers::Workers;
use reprise_domain::access::ProjectScope;
use reprise_domain::change_sets::files::{self, ProjectFiles};
use reprise_domain::change_sets::revisions::{Revision, RevisionKind, SeenFiles};
use reprise_domain::edit_error::EditError;
use reprise_domain::submission::Submission;
use reprise_domain::workspace::{Edit, Workspace};
use reprise_language::files::config::{self, Config};
use reprise_language::files::project;
use reprise_language::ids::TestId;
use reprise_language::suite::Refusal;
use std::sync::Arc;

pub struct Projects {
    pub store: Box<dyn ProjectStore>,
    pub db: Database,
    pub check_log: Arc<CheckLog>,
    pub workers: Workers,
}

impl Projects {
    /// Returns the project's settings, as far as they can be read.
    pub async fn config(&self, project: &str) -> Result<Config> {
        let text = self.store.config(project).await?;
        Ok(text.and_then(|text| config::read("reprise.yaml", &text, &mut Vec::new())).unwrap_or_default())
    }

    pub async fn workspace(&self, project: &str) -> Result<Workspace> {
        self.store.texts(project).await.map(Workspace::new)
    }

    pub async fn has_tests(&self, project: &str) -> Result<bool> {
        let listed = self.store.list(&ProjectScope::from_iter([project.to_owned()])).await?;
        Ok(listed.iter().any(|entry| entry.has_tests))
    }

    /// Reads the project, lets `change` edit it, and stores the edits.
    pub async fn edit<T: Send + 'static>(
        &self,
        caller: &Caller,
        project: &str,
        change: impl FnOnce(&mut Workspace) -> std::result::Result<T, EditError> + Send + 'static,
    ) -> Result<T> {
        let mut workspace = self.workspace(project).await?;
        let (done, edits) = self.workers.run(move || Ok((change(&mut workspace)?, workspace.edits()))).await?;
        self.save(self.db.lock().await?, project, &edits, &caller.token.name).await?;
        Ok(done)
    }

    /// Stores the edits and commits the transaction, which must hold the database's lock.
    pub async fn save(&self, mut transaction: Transaction, project: &str, edits: &[Edit], by: &str) -> Result<()> {
        self.store.apply(&mut transaction, project, edits).await?;
        let replaced = edits.iter().map(|edit| (edit.path.clone(), edit.before.clone().map(String::into_bytes)));
        self.commit(transaction, project, RevisionKind::Edit, by, replaced.collect()).await
    }

    /// Turns `main` into `next` and commits the transaction, under whose lock `main` must have been read.
    pub async fn replace(
        &self,
        mut transaction: Transaction,
        project: &str,
        [main, next]: [&ProjectFiles; 2],
        kind: RevisionKind,
        by: &str,
    ) -> Result<()> {
        let mut edits = Vec::new();
        for path in main.differences(next) {
            let [before, after] = [main, next].map(|side| side.0.get(path));
            if files::is_text(path) {
                let [before, after] = [before, after].map(|content| content.map(|content| files::text(content)));
                edits.push(Edit { path: path.to_owned(), before, after });
            } else {
                database::put_asset(&mut transaction, project, path, after.cloned()).await?;
            }
        }
        self.store.apply(&mut transaction, project, &edits).await?;
        self.commit(transaction, project, kind, by, replaced(main, next)).await
    }

    /// Returns up to `limit` of main's revisions whose numbers are less than `before`, newest first.
    pub async fn revisions(&self, project: &str, before: u32, limit: u32) -> Result<Vec<Revision>> {
        revisions::list(&mut *self.db.connection().await?, project, before, limit).await
    }

    /// Makes main as it was after revision `number`, in a new revision. `seen` is the latest revision that the caller
    /// knows of, if they say.
    pub async fn restore(&self, caller: &Caller, project: &str, number: u32, seen: Option<u32>) -> Result<()> {
        let mut transaction = self.db.lock().await?;
        let latest = revisions::latest(&mut transaction, project).await?;
        if seen.is_some_and(|seen| seen != latest) {
            return Err(Error::Outdated("main has a newer revision than was shown: read the list again".to_owned()));
        }
        let main = self.store.main(&mut transaction, project).await?;
        let earlier = revisions::main_at(&mut transaction, project, main.clone(), number).await?;
        if number > latest || earlier.0.is_empty() {
            return Err(Error::NotFound(format!("main has no revision {number}")));
        }
        self.replace(transaction, project, [&main, &earlier], RevisionKind::Restore, &caller.token.name).await
    }

    /// Replaces the files that a server keeps for the project, unless there is a mistake in the new ones or they would
    /// undo a change that their folder has not `seen`. With `None`, any change is undone.
    pub async fn push(&self, caller: &Caller, project: &str, files: Submission, seen: Option<SeenFiles>) -> Result<()> {
        check_name("project", project)?;
        caller.check_project(project)?;
        let recordings = files.recordings.keys().map(TestId::as_str);
        files
            .sources
            .keys()
            .chain(files.assets.keys())
            .map(String::as_str)
            .chain(recordings)
            .try_for_each(check_path)?;
        let check = move || {
            let mut refusal = files.read_recordings().err().unwrap_or_default();
            if project::read(&files.sources, &mut refusal.problems).tests.is_empty() {
                refusal.usage.push("there is no test among the files".to_owned());
            }
            if refusal == Refusal::default() { Ok(files) } else { Err(refusal.into()) }
        };
        let files = self.workers.run(check).await?;
        // The lock keeps the files of two concurrent pushes from being mixed.
        let mut transaction = self.db.lock().await?;
        let by = &caller.token.name;
        let main = self.store.main(&mut transaction, project).await?;
        database::replace_files(&mut transaction, project, files).await?;
        let pushed = self.store.main(&mut transaction, project).await?;
        if let Some(mut seen) = seen {
            // A new checkout, as in CI, is taken to have seen what its token last pushed.
            if seen.bases.is_empty()
                && let Some(number) = revisions::last_push_by(&mut transaction, project, by).await?
            {
                seen.bases = revisions::main_at(&mut transaction, project, main.clone(), number).await?.versions();
            }
            refuse_to_undo(&seen.undone(&main, &pushed))?;
        }
        self.commit(transaction, project, RevisionKind::Push, by, replaced(&main, &pushed)).await
    }

    async fn commit(
        &self,
        mut transaction: Transaction,
        project: &str,
        kind: RevisionKind,
        by: &str,
        replaced: Vec<revisions::Replaced>,
    ) -> Result<()> {
        let has_changed = !replaced.is_empty();
        if !self.store.is_folder() {
            revisions::add(&mut transaction, project, kind, by, replaced).await?;
        }
        transaction.commit().await?;
        if has_changed { self.note_checks(project, by).await } else { Ok(()) }
    }

    /// Records how the project's checks have changed. Nothing is recorded while any of its files has a mistake.
    async fn note_checks(&self, project: &str, by: &str) -> Result<()> {
        let workspace = self.workspace(project).await?;
        match self.workers.run(move || read_outlines(&workspace)).await {
            Ok((_, outlines)) => self.check_log.note_main(project, &outlines, by).await,
            Err(_) => Ok(()),
        }
    }
}

fn replaced(main: &ProjectFiles, next: &ProjectFiles) -> Vec<revisions::Replaced> {
    main.differences(next).map(|path| (path.to_owned(), main.0.get(path).cloned())).collect()
}

fn refuse_to_undo(changes: &[String]) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    Err(Error::Outdated(format!(
        "nothing was pushed, since main has changes that this folder has not seen. \
         Bring them in with `reprise tests pull`, or undo them by pushing with --force:\n  {}",
        changes.join("\n  ")
    )))
}
