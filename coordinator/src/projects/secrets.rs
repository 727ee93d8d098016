//! The secrets that a server keeps for its projects, encrypted, and the origins that each may go to.

use super::Projects;
use crate::auth::Caller;
use crate::db::{Database, all, execute, first, to_json, values};
use crate::error::{Error, Result};
use crate::names::check_name;
use crate::vault::Vault;
use reprise_domain::access::Right;
use reprise_domain::submission::Submission;
use reprise_language::files::config::Config;
use reprise_language::secret::Secret;
use reprise_language::suite::origins::{Binding, first_origins, parse_origin};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MOST_ORIGINS: usize = 200;

pub struct Secrets {
    db: Database,
    vault: Arc<Vault>,
}

impl Secrets {
    pub fn new(db: Database, vault: Arc<Vault>) -> Self {
        Self { db, vault }
    }

    /// Returns where each of the project's secrets may go, by its name.
    pub async fn bindings(&self, project: &str) -> Result<BTreeMap<String, Binding>> {
        let sql = "SELECT name, COALESCE(origins, '[]') FROM secrets WHERE project = $1";
        let binding = |(variable, origins): (String, String)| {
            let origins = serde_json::from_str(&origins)?;
            Ok((variable.clone(), Binding { project: project.to_owned(), variable, origins }))
        };
        all(&self.db.pool, sql, values![project]).await?.into_iter().map(binding).collect()
    }

    /// Stores a secret. A new one may go to the places that `config` names, and an existing one keeps its origins.
    pub async fn set(&self, project: &str, name: &str, value: String, config: &Config) -> Result<()> {
        check_name("project", project)?;
        check_name("secret's name", name)?;
        if !(1..=Secret::MAX_BYTES).contains(&value.len()) {
            return Err(Error::Invalid("a secret has 1 byte to 16 KiB".to_owned()));
        }
        let sealed = self.vault.seal(&place(project, name), value.into_bytes());
        let sql =
            "INSERT INTO secrets VALUES ($1, $2, $3, NULL) ON CONFLICT (project, name) DO UPDATE SET content = $3";
        execute(&self.db.pool, sql, values![project, name, sealed]).await?;
        self.bind(project, config).await
    }

    /// Gives their first origins to the secrets that were stored before the project had any. Only an admin's `config`
    /// counts.
    pub async fn bind_new(&self, caller: &Caller, project: &str, config: &Config) -> Result<()> {
        if caller.token.role.has(Right::Administer) { self.bind(project, config).await } else { Ok(()) }
    }

    /// Gives their first origins to the secrets of a database that has just been migrated from format 3.
    pub async fn bind_migrated(&self, projects: &Projects) -> Result<()> {
        const IS_DUE: &str = "FROM settings WHERE name = 'secrets lack origins'";
        let sql = format!("SELECT DISTINCT project FROM secrets WHERE EXISTS (SELECT 1 {IS_DUE})");
        for project in all::<String>(&self.db.pool, &sql, values![]).await? {
            self.bind(&project, &projects.config(&project).await?).await?;
        }
        execute(&self.db.pool, &format!("DELETE {IS_DUE}"), values![]).await.map(drop)
    }

    pub async fn allow(&self, project: &str, name: &str, origin: &str) -> Result<()> {
        let origin = parse_origin(origin)?;
        self.change_origins(project, name, |origins| {
            origins.insert(origin);
            let is_few = origins.len() <= MOST_ORIGINS;
            is_few.then_some(()).ok_or_else(|| Error::Invalid(format!("a secret has at most {MOST_ORIGINS} origins")))
        })
        .await
    }

    pub async fn disallow(&self, project: &str, name: &str, origin: &str) -> Result<()> {
        let origin = parse_origin(origin)?;
        let missing = || Error::NotFound(format!("{origin} is not among the origins of `{name}`"));
        self.change_origins(project, name, |origins| origins.remove(&origin).then_some(()).ok_or_else(missing)).await
    }

    pub async fn delete(&self, project: &str, name: &str) -> Result<()> {
        let sql = "DELETE FROM secrets WHERE project = $1 AND name = $2";
        match execute(&self.db.pool, sql, values![project, name]).await? {
            0 => Err(unknown(project, name)),
            _ => Ok(()),
        }
    }

    /// Decrypts all of a project's secrets. No call hands them to a client.
    pub(super) async fn open(&self, project: &str) -> Result<BTreeMap<String, Secret>> {
        let sql = "SELECT name, content FROM secrets WHERE project = $1";
        let mut secrets = BTreeMap::new();
        for (name, sealed) in all::<(String, Vec<u8>)>(&self.db.pool, sql, values![project]).await? {
            let value = self.vault.open(&place(project, &name), sealed)?;
            secrets.insert(name, Secret::new(String::from_utf8_lossy(&value)));
        }
        Ok(secrets)
    }

    async fn bind(&self, project: &str, config: &Config) -> Result<()> {
        let sql = "SELECT name FROM secrets WHERE project = $1 AND origins IS NULL";
        let unbound = all::<String>(&self.db.pool, sql, values![project]).await?;
        if unbound.is_empty() {
            return Ok(());
        }
        let stored = Submission { variables: self.open(project).await?, ..Submission::default() };
        for name in unbound {
            let origins = first_origins(&name, config, &stored);
            if !origins.is_empty() {
                let sql = "UPDATE secrets SET origins = $3 WHERE project = $1 AND name = $2 AND origins IS NULL";
                execute(&self.db.pool, sql, values![project, name, to_json(&origins)?]).await?;
            }
        }
        Ok(())
    }

    async fn change_origins(
        &self,
        project: &str,
        name: &str,
        change: impl FnOnce(&mut BTreeSet<String>) -> Result<()>,
    ) -> Result<()> {
        let mut transaction = self.db.lock().await?;
        let sql = "SELECT COALESCE(origins, '[]') FROM secrets WHERE project = $1 AND name = $2";
        let origins: Option<String> = first(&mut *transaction, sql, values![project, name]).await?;
        let mut origins = serde_json::from_str(&origins.ok_or_else(|| unknown(project, name))?)?;
        change(&mut origins)?;
        let sql = "UPDATE secrets SET origins = $3 WHERE project = $1 AND name = $2";
        execute(&mut *transaction, sql, values![project, name, to_json(&origins)?]).await?;
        Ok(transaction.commit().await?)
    }
}

fn unknown(project: &str, name: &str) -> Error {
    Error::NotFound(format!("the project `{project}` has no secret `{name}`"))
}

fn place(project: &str, name: &str) -> String {
    format!("{project}\n{name}")
}
