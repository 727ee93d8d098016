//! A project's files, wherever they are: in the folder that this process serves, or in a server's database.

use crate::access::Caller;
use crate::store::{Transaction, projects};
use crate::submit::{Request, check_name, check_path, secret_place};
use crate::{Coordinator, Error, Result};
use reprise_domain::submission::Submission;
use reprise_domain::workspace::{Edit, Workspace};
use reprise_language::files::config::{self, Config};
use reprise_language::files::project::Sources;
use reprise_language::ids::RunId;
use reprise_language::secret::Secret;
use reprise_language::suite::Options;

/// A project in a folder. Each error is ready to show.
pub trait Checkout: Send + Sync {
    fn config(&self) -> Option<String>;
    /// Its sources and its recordings.
    fn texts(&self) -> std::result::Result<Sources, String>;
    /// Makes all of the edits or, if a file is no longer as its edit found it, none.
    fn apply(&self, edits: &[Edit]) -> std::result::Result<(), String>;
    /// A recording that cannot be written is made again by the next run.
    fn record(&self, test: &reprise_language::ids::TestId, content: &str);
    /// With these sources in place of its own.
    fn submission(&self, sources: Sources, options: Options) -> std::result::Result<Submission, String>;
}

impl Coordinator {
    /// Those that the caller can see, each with whether its tests are at hand. A folder is one project, whatever its name.
    pub(crate) async fn projects(&self, caller: &Caller) -> Result<Vec<(String, bool)>> {
        match &self.checkout {
            Some(_) => Ok(vec![(self.config("").await?.project.unwrap_or_default(), true)]),
            None => self.store.projects(&caller.token.scope).await,
        }
    }

    /// The one that is named, or else the caller's only one.
    pub(crate) async fn project_for(&self, caller: &Caller, named: Option<String>) -> Result<String> {
        if let Some(name) = named.filter(|name| self.is_server() && !name.is_empty()) {
            return check_name("project", &name).and(caller.check_project(&name)).map(|()| name);
        }
        match &Vec::from_iter(self.projects(caller).await?.into_iter().map(|(name, _)| name))[..] {
            [] => Err(Error::NotFound("the server has no project yet".to_owned())),
            [only] => Ok(only.clone()),
            all => Err(Error::Invalid(format!("name a project with --project: {}", all.join(", ")))),
        }
    }

    /// As far as it can be read.
    pub(crate) async fn config(&self, project: &str) -> Result<Config> {
        let text = match &self.checkout {
            Some(checkout) => checkout.config(),
            None => self.store.config(project).await?,
        };
        Ok(text.and_then(|text| config::read("reprise.yaml", &text, &mut Vec::new())).unwrap_or_default())
    }

    pub(crate) async fn workspace(&self, project: &str) -> Result<Workspace> {
        Ok(Workspace::new(match &self.checkout {
            Some(checkout) => checkout.texts().map_err(Error::Invalid)?,
            None => self.store.texts(project).await?,
        }))
    }

    /// Reads the project, lets `change` edit it, and stores the edits.
    pub(crate) async fn edit<T: Send + 'static>(
        &self,
        caller: &Caller,
        project: &str,
        change: impl FnOnce(&mut Workspace) -> std::result::Result<T, String> + Send + 'static,
    ) -> Result<T> {
        let mut workspace = self.workspace(project).await?;
        let change = move || change(&mut workspace).map(|done| (done, workspace.edits())).map_err(Error::Invalid);
        let (done, edits) = self.off_thread(change).await?;
        self.save(self.store.lock().await?.0, project, &edits, &caller.token.name).await.map(|()| done)
    }

    /// Stores the edits along with what is in the transaction, which holds the journal's lock.
    pub(crate) async fn save(
        &self,
        mut transaction: Transaction,
        project: &str,
        edits: &[Edit],
        by: &str,
    ) -> Result<()> {
        match &self.checkout {
            Some(checkout) => checkout.apply(edits).map_err(Error::Exists)?,
            None => {
                check_name("project", project)?;
                for edit in edits {
                    check_path(&edit.path)?;
                    projects::apply(&mut transaction, project, edit).await?;
                }
            }
        }
        transaction.commit().await?;
        if edits.is_empty() { Ok(()) } else { self.note_files(project, by).await }
    }

    /// Runs tests that are kept here.
    pub(crate) async fn start(&self, caller: &Caller, project: &str, options: Options) -> Result<RunId> {
        self.start_once(caller, project, options, None).await
    }

    /// A key, with a digest of what is asked, gives a repeat the first one's run.
    pub(crate) async fn start_once(
        &self,
        caller: &Caller,
        project: &str,
        mut options: Options,
        key: Option<(String, String)>,
    ) -> Result<RunId> {
        options.context.triggered_by.get_or_insert_with(|| caller.token.name.clone());
        let submission =
            Submission { options: Options { project: Some(project.to_owned()), ..options }, ..Submission::default() };
        let traceparent = reprise_proto::trace::of(&tracing::info_span!(parent: None, "submit"))
            .unwrap_or_else(reprise_proto::trace::invented);
        let (key, digest) = key.unzip();
        self.submit(caller, Request { submission, key, digest: digest.unwrap_or_default(), traceparent }).await
    }

    /// In a folder, those of this process's environment.
    pub(crate) async fn variable(&self, project: &str, name: &str) -> Result<Option<Secret>> {
        if self.checkout.is_some() {
            return Ok(std::env::var(name).ok().filter(|value| !value.is_empty()).map(Secret::new));
        }
        let sealed = self.store.secrets(project).await?.into_iter().find(|(stored, _)| stored == name);
        sealed.map(|(name, sealed)| self.open_secret(project, &name, sealed)).transpose()
    }

    pub(crate) fn open_secret(&self, project: &str, name: &str, sealed: Vec<u8>) -> Result<Secret> {
        Ok(Secret::new(String::from_utf8_lossy(&self.vault.open(&secret_place(project, name), sealed)?)))
    }

    pub(crate) async fn keep_secret(&self, project: &str, name: &str, value: String) -> Result<()> {
        check_name("project", project).and(check_name("secret's name", name))?;
        if !(1..=Secret::MAX_BYTES).contains(&value.len()) {
            return Err(Error::Invalid("a secret has 1 byte to 16 KiB".to_owned()));
        }
        self.store.set_secret(project, name, self.vault.seal(&secret_place(project, name), value.into_bytes())).await
    }
}
