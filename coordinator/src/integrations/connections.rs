//! Stores a project's connections to outside services. Their settings are stored encrypted.

use super::channels;
use super::http::SendError;
use super::provider::Provider;
use crate::db::{Database, Value, all, execute, first, rows, values};
use crate::error::{Error, Result};
use crate::names::{check_name, random_name};
use crate::vault::Vault;
use reprise_domain::notifications::connection::{Connection, ConnectionForm, ConnectionStatus};
use reprise_domain::notifications::message::Message;
use reprise_language::ids::RunId;
use reprise_language::secret::Mask;
use reprise_language::text::shorten;
use reprise_model::EgressPolicy;
use std::sync::Arc;
use url::Url;

pub struct Connections {
    pub db: Database,
    pub vault: Arc<Vault>,
    /// The egress policy, which bars connections from the same addresses as it bars tests from.
    pub egress_policy: EgressPolicy,
    /// The server's public address, with which links to runs begin.
    pub public_url: Option<Url>,
}

pub struct SavedConnection {
    pub id: String,
    pub project: String,
    pub name: String,
    pub settings: Connection,
}

struct ConnectionRow {
    id: String,
    project: String,
    name: String,
    settings: Vec<u8>,
}

rows!(ConnectionRow { id, project, name, settings });

impl SavedConnection {
    /// Describes a failed call for people to read, with the connection's secrets masked.
    pub(super) fn describe(&self, trouble: &SendError) -> String {
        format!("{}: {}", self.name, shorten(&Mask::new(&self.settings.secrets()).text(&trouble.why), 300))
    }
}

impl Connections {
    /// Adds a connection, or replaces the one of the same name. A replacement keeps the id, and so keeps the webhook's
    /// address and the waiting messages.
    pub async fn add(&self, project: &str, name: &str, form: ConnectionForm) -> Result<ConnectionStatus> {
        check_name("connection's name", name)?;
        let settings = Connection::new(form)?;
        channels::check(&settings)?;
        let repository = if settings.kind.is_provider() { settings.repository.to_lowercase() } else { String::new() };
        let is_twin = |other: &&SavedConnection| {
            other.name != name
                && other.settings.kind.is_provider()
                && other.settings.repository.eq_ignore_ascii_case(&repository)
        };
        if let Some(twin) = self.of_project(project).await?.iter().find(is_twin) {
            return Err(Error::Exists(format!("`{}` is connected to that repository already", twin.name)));
        }
        let sealed = self.vault.seal(&place(project, name), serde_json::to_vec(&settings)?);
        let sql = "INSERT INTO connections VALUES ($1, $2, $3, $4, $5, $6, 0) \
                   ON CONFLICT (project, name) DO UPDATE SET repository = $4, only_failures = $5, settings = $6";
        execute(
            &self.db.pool,
            sql,
            values![random_name(20), project, name, repository, settings.only_failures, sealed],
        )
        .await?;
        self.status(self.named(project, name).await?).await
    }

    pub async fn list(&self, project: &str) -> Result<Vec<ConnectionStatus>> {
        let mut statuses = Vec::new();
        for connection in self.of_project(project).await? {
            statuses.push(self.status(connection).await?);
        }
        Ok(statuses)
    }

    pub async fn remove(&self, project: &str, name: &str) -> Result<()> {
        let mut transaction = self.db.lock().await?;
        let sql = "DELETE FROM connections WHERE project = $1 AND name = $2 RETURNING id";
        let id: String = first(&mut *transaction, sql, values![project, name]).await?.ok_or_else(|| unknown(name))?;
        let sql = "UPDATE outbox SET due_at = NULL, error = $2 WHERE connection_id = $1 AND due_at IS NOT NULL";
        let error = format!("{name}: the connection was removed before this was sent");
        execute(&mut *transaction, sql, values![id, error]).await?;
        Ok(transaction.commit().await?)
    }

    /// Tests a connection immediately, by sending a message or, for GitHub and GitLab, by reading the repository.
    pub async fn test(&self, project: &str, name: &str) -> Result<()> {
        let connection = self.named(project, name).await?;
        let settings = &connection.settings;
        let tried = if settings.kind.is_provider() {
            async { Provider::new(settings, &self.egress_policy)?.check().await }.await
        } else {
            let message = Message::new(&format!("Reprise can reach this channel for {project}"), &[], None);
            let event = serde_json::json!({"type": "test", "project": project});
            channels::send(settings, &self.egress_policy, &random_name(16), &message, event).await
        };
        tried.map_err(|trouble| Error::Invalid(connection.describe(&trouble)))
    }

    pub async fn by_id(&self, id: &str) -> Result<Option<SavedConnection>> {
        Ok(self.matching("id = $1", values![id]).await?.pop())
    }

    pub fn link(&self, run: &RunId) -> Option<String> {
        self.address(&format!("/runs/{run}"))
    }

    pub(super) async fn of_project(&self, project: &str) -> Result<Vec<SavedConnection>> {
        self.matching("project = $1", values![project]).await
    }

    async fn named(&self, project: &str, name: &str) -> Result<SavedConnection> {
        self.matching("project = $1 AND name = $2", values![project, name]).await?.pop().ok_or_else(|| unknown(name))
    }

    async fn matching(&self, condition: &str, values: Vec<Value>) -> Result<Vec<SavedConnection>> {
        let sql = format!("SELECT id, project, name, settings FROM connections WHERE {condition} ORDER BY name");
        let open = |ConnectionRow { id, project, name, settings }| {
            let settings = serde_json::from_slice(&self.vault.open(&place(&project, &name), settings)?);
            // The parser's error is dropped, because its message could quote a secret.
            let settings = settings.map_err(|_| Error::Unreadable(format!("the connection `{name}`")))?;
            Ok(SavedConnection { id, project, name, settings })
        };
        all(&self.db.pool, &sql, values).await?.into_iter().map(open).collect()
    }

    async fn status(&self, SavedConnection { id, name, settings, .. }: SavedConnection) -> Result<ConnectionStatus> {
        let sql = "SELECT (SELECT COUNT(*) FROM outbox WHERE connection_id = $1 AND due_at IS NOT NULL), \
                   (SELECT error FROM outbox WHERE connection_id = $1 AND (due_at IS NULL OR tries > 0) ORDER BY run_id DESC LIMIT 1)";
        let (waiting, error) = first(&self.db.pool, sql, values![&id]).await?.unwrap_or_default();
        let path = format!("/hooks/{id}");
        let hook =
            (settings.kind.is_provider() && settings.secret.is_some()).then(|| self.address(&path).unwrap_or(path));
        let Connection { kind, only_failures, .. } = settings;
        Ok(ConnectionStatus { name, kind, target: settings.target(), only_failures, hook, waiting, error })
    }

    fn address(&self, path: &str) -> Option<String> {
        Some(self.public_url.as_ref()?.join(path).ok()?.into())
    }
}

fn place(project: &str, name: &str) -> String {
    format!("connection\n{project}\n{name}")
}

fn unknown(name: &str) -> Error {
    Error::NotFound(format!("there is no connection `{name}`"))
}
