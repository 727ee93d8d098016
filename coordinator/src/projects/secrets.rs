//! The secrets that a server keeps for its projects, encrypted.

use crate::db::{Database, all, execute, values};
use crate::error::{Error, Result};
use crate::names::check_name;
use crate::vault::Vault;
use reprise_language::secret::Secret;
use std::collections::BTreeMap;
use std::sync::Arc;
pub struct Secrets {
    db: Database,
    vault: Arc<Vault>,
}

impl Secrets {
    pub fn new(db: Database, vault: Arc<Vault>) -> Self {
        Self { db, vault }
    }

    pub async fn names(&self, project: &str) -> Result<Vec<String>> {
        all(&self.db.pool, "SELECT name FROM secrets WHERE project = $1 ORDER BY name", values![project]).await
    }

    pub async fn set(&self, project: &str, name: &str, value: String) -> Result<()> {
        check_name("project", project)?;
        check_name("secret's name", name)?;
        if !(1..=Secret::MAX_BYTES).contains(&value.len()) {
            return Err(Error::Invalid("a secret has 1 byte to 16 KiB".to_owned()));
        }
        let sealed = self.vault.seal(&place(project, name), value.into_bytes());
        let sql = "INSERT INTO secrets VALUES ($1, $2, $3) ON CONFLICT (project, name) DO UPDATE SET content = $3";
        execute(&self.db.pool, sql, values![project, name, sealed]).await.map(drop)
    }

    pub async fn delete(&self, project: &str, name: &str) -> Result<()> {
        let sql = "DELETE FROM secrets WHERE project = $1 AND name = $2";
        match execute(&self.db.pool, sql, values![project, name]).await? {
            0 => Err(Error::NotFound(format!("the project `{project}` has no secret `{name}`"))),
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
}

fn place(project: &str, name: &str) -> String {
    format!("{project}\n{name}")
}
