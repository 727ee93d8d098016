//! One trait for the two places where a project's files can be: a local folder or a server's database. The coordinator
//! chooses one of them as it starts.

use crate::auth::Caller;
use crate::db::Transaction;
use crate::error::Result;
use reprise_domain::access::ProjectScope;
use reprise_domain::change_sets::files::ProjectFiles;
use reprise_domain::submission::Submission;
use reprise_domain::workspace::Edit;
use reprise_language::files::project::Sources;
use reprise_language::ids::TestId;
use reprise_language::secret::Secret;
use reprise_language::suite::SuiteOptions;
use sqlx::AnyConnection;
use std::collections::BTreeMap;
use url::Url;

pub const HOW_TO_STORE: &str = "run in a project's folder, or store its files with `reprise tests push --main`";

#[derive(PartialEq)]
pub struct ProjectEntry {
    pub name: String,
    /// Whether the store has the project's tests, so that they can be edited and run from this coordinator.
    pub has_tests: bool,
}

/// The content of new recordings, keyed by project and test.
pub type NewRecordings = BTreeMap<(String, TestId), String>;

#[tonic::async_trait]
pub trait ProjectStore: Send + Sync {
    /// Whether the files are in a local folder. Those are one person's own, and so may be edited with no review.
    fn is_folder(&self) -> bool;

    async fn list(&self, scope: &ProjectScope) -> Result<Vec<ProjectEntry>>;

    /// Returns the project that the caller means by `name`. An empty name means the caller's only project.
    async fn resolve(&self, caller: &Caller, name: &str) -> Result<String>;

    /// Returns the project that a submission is for, and sets the project's name in the submission's options to match.
    async fn claim(&self, caller: &Caller, submission: &mut Submission) -> Result<String>;

    /// Returns the text of the project's `reprise.yaml`.
    async fn config(&self, project: &str) -> Result<Option<String>>;

    /// Returns the project's sources and recordings.
    async fn texts(&self, project: &str) -> Result<Sources>;

    /// Returns the files of the project's main version, with which proposals are compared.
    async fn main(&self, connection: &mut AnyConnection, project: &str) -> Result<ProjectFiles>;

    /// Makes all of the edits, or none of them if a file has changed since its edit was prepared.
    async fn apply(&self, transaction: &mut Transaction, project: &str, edits: &[Edit]) -> Result<()>;

    async fn keep_recordings(&self, transaction: &mut Transaction, recordings: NewRecordings) -> Result<()>;

    /// Returns the value of an environment variable that `reprise.yaml` names. It fails for a stored secret that
    /// may not be `sent_to` that address.
    async fn variable(&self, project: &str, name: &str, sent_to: Option<&Url>) -> Result<Option<Secret>>;

    /// Builds a submission from files that this store keeps.
    fn submission(&self, project: &str, files: ProjectFiles, options: SuiteOptions) -> Result<Submission>;

    /// Adds to a submission the secrets and the lessons that are kept for every run of the project.
    async fn add_kept(&self, project: &str, submission: &mut Submission) -> Result<()>;

    /// Keeps the `reprise.yaml` that a run has sent, so that a project whose tests are kept elsewhere has settings.
    async fn note_config(&self, project: &str, text: &str) -> Result<()>;
}
