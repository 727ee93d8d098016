//! The two places where a project's files can be, behind one trait. The coordinator chooses one as it starts.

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

pub const HOW_TO_STORE: &str = "run in a project's folder, or store its files with `reprise tests push --main`";

#[derive(PartialEq)]
pub struct ProjectEntry {
    pub name: String,
    /// Its tests are here, so they can be edited and run from here.
    pub has_tests: bool,
}

/// The content of each new recording, by its project and its test.
pub type NewRecordings = BTreeMap<(String, TestId), String>;

#[tonic::async_trait]
pub trait ProjectStore: Send + Sync {
    /// Whether the files are one person's own, and so may be edited with no review.
    fn is_folder(&self) -> bool;

    async fn list(&self, scope: &ProjectScope) -> Result<Vec<ProjectEntry>>;

    /// Gives the project that a call means by `name`, which may be empty.
    async fn resolve(&self, caller: &Caller, name: &str) -> Result<String>;

    /// Gives the project that a submission is for, and settles the name in its options.
    async fn claim(&self, caller: &Caller, submission: &mut Submission) -> Result<String>;

    /// Gives the text of the project's `reprise.yaml`.
    async fn config(&self, project: &str) -> Result<Option<String>>;

    /// Gives the project's sources and recordings.
    async fn texts(&self, project: &str) -> Result<Sources>;

    /// Gives the files that proposals are compared with.
    async fn main(&self, connection: &mut AnyConnection, project: &str) -> Result<ProjectFiles>;

    /// Makes all of the edits or, if a file is no longer as its edit found it, none.
    async fn apply(&self, transaction: &mut Transaction, project: &str, edits: &[Edit]) -> Result<()>;

    async fn keep_recordings(&self, transaction: &mut Transaction, recordings: NewRecordings) -> Result<()>;

    /// Gives the value of an environment variable that `reprise.yaml` names.
    async fn variable(&self, project: &str, name: &str) -> Result<Option<Secret>>;

    /// Makes a submission of files that are kept here.
    fn submission(&self, project: &str, files: ProjectFiles, options: SuiteOptions) -> Result<Submission>;

    /// Adds to a submission the secrets and the lessons that are kept for every run of the project.
    async fn add_kept(&self, project: &str, submission: &mut Submission) -> Result<()>;

    /// Keeps the `reprise.yaml` that a run has sent, which tells of a project whose tests are kept elsewhere.
    async fn note_config(&self, project: &str, text: &str) -> Result<()>;
}
