//! Reads and edits the files of a project's main version, whether they are in a folder or in the database.

mod database;
mod folder;
mod secrets;
mod store;

pub use database::{DatabaseStore, put_asset};
pub use folder::{Checkout, FolderStore};
pub use secrets::Secrets;
pub use store::{NewRecordings, ProjectEntry, ProjectStore};

use crate::auth::Caller;
use crate::check_log::{CheckLog, read_outlines};
use crate::db::{Database, Transaction};
use crate::error::Result;
use crate::names::{check_name, check_path};
use crate::workers::Workers;
use reprise_domain::access::ProjectScope;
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
        transaction.commit().await?;
        if edits.is_empty() { Ok(()) } else { self.note_checks(project, by).await }
    }

    /// Replaces the files that a server keeps for the project, unless there is a mistake in the new ones.
    pub async fn push(&self, caller: &Caller, project: &str, files: Submission) -> Result<()> {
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
        database::replace_files(&mut transaction, project, files).await?;
        transaction.commit().await?;
        self.note_checks(project, &caller.token.name).await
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
