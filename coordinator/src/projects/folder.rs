//! The project in the local folder that this process serves. It is the only project, so any name refers to it.

use super::store::{NewRecordings, ProjectEntry, ProjectStore};
use crate::auth::Caller;
use crate::db::Transaction;
use crate::error::Result;
use reprise_domain::access::ProjectScope;
use reprise_domain::change_sets::files::ProjectFiles;
use reprise_domain::submission::Submission;
use reprise_domain::workspace::Edit;
use reprise_language::files::project::{self, Sources};
use reprise_language::ids::TestId;
use reprise_language::secret::Secret;
use reprise_language::suite::SuiteOptions;
use sqlx::AnyConnection;
use url::Url;

/// Access to a project's folder on disk, implemented by the command that embeds the coordinator.
pub trait Checkout: Send + Sync {
    fn config(&self) -> Option<String>;
    /// Returns the sources and the recordings.
    fn texts(&self) -> Result<Sources>;
    /// Makes all of the edits, or none of them if a file has changed since its edit was prepared.
    fn apply(&self, edits: &[Edit]) -> Result<()>;
    /// Writes a test's recording. A failure is not returned, because the next run makes the recording again.
    fn record(&self, test: &TestId, content: &str);
    /// Gathers what a run needs, with these sources in place of the folder's own.
    fn submission(&self, sources: Sources, options: SuiteOptions) -> Result<Submission>;
}

pub struct FolderStore(pub Box<dyn Checkout>);

impl FolderStore {
    fn name(&self) -> String {
        self.0.config().and_then(|text| project::name(&text)).unwrap_or_default()
    }
}

#[tonic::async_trait]
impl ProjectStore for FolderStore {
    fn is_folder(&self) -> bool {
        true
    }

    async fn list(&self, _: &ProjectScope) -> Result<Vec<ProjectEntry>> {
        Ok(vec![ProjectEntry { name: self.name(), has_tests: true }])
    }

    async fn resolve(&self, _: &Caller, _: &str) -> Result<String> {
        Ok(self.name())
    }

    async fn claim(&self, _: &Caller, submission: &mut Submission) -> Result<String> {
        submission.options.project = None;
        Ok(self.name())
    }

    async fn config(&self, _: &str) -> Result<Option<String>> {
        Ok(self.0.config())
    }

    async fn texts(&self, _: &str) -> Result<Sources> {
        self.0.texts()
    }

    async fn main(&self, _: &mut AnyConnection, _: &str) -> Result<ProjectFiles> {
        self.0.texts().map(ProjectFiles::of_texts)
    }

    async fn apply(&self, _: &mut Transaction, _: &str, edits: &[Edit]) -> Result<()> {
        self.0.apply(edits)
    }

    async fn keep_recordings(&self, _: &mut Transaction, recordings: NewRecordings) -> Result<()> {
        for ((_, test), content) in recordings {
            self.0.record(&test, &content);
        }
        Ok(())
    }

    async fn variable(&self, _: &str, name: &str, _: Option<&Url>) -> Result<Option<Secret>> {
        Ok(std::env::var(name).ok().filter(|value| !value.is_empty()).map(Secret::new))
    }

    fn submission(&self, _: &str, files: ProjectFiles, options: SuiteOptions) -> Result<Submission> {
        let Submission { sources, recordings, .. } = files.into();
        Ok(Submission { recordings, ..self.0.submission(sources, options)? })
    }

    /// Adds nothing, because a folder's lessons are among its files and its secrets are in the environment.
    async fn add_kept(&self, _: &str, _: &mut Submission) -> Result<()> {
        Ok(())
    }

    /// Stores nothing, because a folder has its own `reprise.yaml`.
    async fn note_config(&self, _: &str, _: &str) -> Result<()> {
        Ok(())
    }
}
