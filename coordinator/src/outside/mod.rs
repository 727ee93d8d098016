//! A project's connections: GitHub and GitLab, chat, email and webhooks. Nothing that happens here changes a result.

mod channels;
mod hooks;
mod http;
mod outbox;
mod provider;
mod requests;

use crate::store::connections::Stored;
use crate::submit::check_name;
use crate::{Coordinator, Error, Result};
use reprise_domain::notifications::connection::{Connection, ConnectionKind};
use reprise_domain::notifications::message::Message;
use reprise_language::ids::RunId;
use reprise_language::secret::Mask;
use serde::Serialize;

/// A connection as it may be shown.
#[derive(Serialize)]
pub struct Shown {
    pub name: String,
    pub kind: ConnectionKind,
    pub target: String,
    pub only_failures: bool,
    /// Where its provider is to send word of merges, if it has a signing secret.
    pub hook: Option<String>,
    pub waiting: i64,
    pub error: Option<String>,
}

impl Coordinator {
    pub(crate) fn needs_a_server(&self) -> Result<()> {
        self.is_server()
            .then_some(())
            .ok_or_else(|| Error::Invalid("only a server has connections and schedules".to_owned()))
    }

    /// `field` gives an empty text for what was left out.
    pub(crate) async fn connect<'f>(&self, project: &str, name: &str, field: impl Fn(&str) -> &'f str) -> Result<()> {
        self.needs_a_server().and(check_name("connection's name", name))?;
        let connection = Connection::read(field)
            .and_then(|connection| channels::check(&connection).map(|()| connection))
            .map_err(Error::Invalid)?;
        let repository = if connection.kind.is_provider() { connection.repository.as_str() } else { "" };
        let others = self.connections(project).await?;
        if let Some((twin, _)) = others.iter().find(|(stored, other)| {
            stored.name != name && other.kind.is_provider() && other.repository.eq_ignore_ascii_case(repository)
        }) {
            return Err(Error::Exists(format!("`{}` is connected to that repository already", twin.name)));
        }
        let sealed = self.vault.seal(&place(project, name), serde_json::to_vec(&connection)?);
        self.store.add_connection(project, name, repository, connection.only_failures, sealed).await
    }

    async fn connections(&self, project: &str) -> Result<Vec<(Stored, Connection)>> {
        self.store
            .connections(project)
            .await?
            .into_iter()
            .map(|stored| Ok((stored.clone(), self.open_connection(stored)?)))
            .collect()
    }

    fn open_connection(&self, Stored { project, name, settings, .. }: Stored) -> Result<Connection> {
        // The parser's own message could quote a secret.
        serde_json::from_slice(&self.vault.open(&place(&project, &name), settings)?)
            .map_err(|_| Error::Unreadable(format!("the connection `{name}`")))
    }

    pub(crate) async fn shown_connections(&self, project: &str) -> Result<Vec<Shown>> {
        let mut all = Vec::new();
        for (Stored { id, name, .. }, connection) in self.connections(project).await? {
            let ((waiting, error), Connection { kind, only_failures, .. }) =
                (self.store.backlog(&id).await?, &connection);
            let hook = connection
                .secret
                .as_ref()
                .filter(|_| kind.is_provider())
                .map(|_| self.address(&format!("/hooks/{id}")).unwrap_or_else(|| format!("/hooks/{id}")));
            all.push(Shown {
                target: connection.target(),
                kind: *kind,
                only_failures: *only_failures,
                name,
                hook,
                waiting,
                error,
            });
        }
        Ok(all)
    }

    pub(crate) async fn test_connection(&self, project: &str, name: &str) -> Result<()> {
        let found = self.connections(project).await?.into_iter().find(|(stored, _)| stored.name == name);
        let (_, connection) = found.ok_or_else(|| Error::NotFound(format!("there is no connection `{name}`")))?;
        let message = Message::new(&format!("Reprise can reach this channel for {project}"), &[], None);
        let tried = async {
            match connection.kind.is_provider() {
                true => provider::Provider::new(&connection, &self.egress_policy)?.check().await,
                false => {
                    channels::send(
                        &connection,
                        &self.egress_policy,
                        &crate::random_name(16),
                        &message,
                        serde_json::json!({"type": "test", "project": project}),
                    )
                    .await
                }
            }
        };
        tried.await.map_err(|trouble| Error::Invalid(describe(name, &connection, &trouble)))
    }

    pub(crate) fn link(&self, run: &RunId) -> Option<String> {
        self.address(&format!("/runs/{run}"))
    }

    fn address(&self, path: &str) -> Option<String> {
        Some(self.public_url.as_ref()?.join(path).ok()?.into())
    }
}

fn place(project: &str, name: &str) -> String {
    format!("connection\n{project}\n{name}")
}

fn describe(name: &str, connection: &Connection, trouble: &http::Trouble) -> String {
    format!("{name}: {}", reprise_language::text::shorten(&Mask::new(&connection.secrets()).text(&trouble.why), 300))
}
