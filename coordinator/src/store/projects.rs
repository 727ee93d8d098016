//! The files and secrets that a server keeps for a project.

use super::Store;
use super::sql::{all, execute, insert, values, within};
use crate::{Error, Result};
use reprise_domain::access::Scope;
use reprise_domain::suite::Submission;

const SOURCE: &str = "source";
const ASSET: &str = "asset";
pub const RECORDING: &str = "recording";
pub const REPLACE_FILE: &str = "ON CONFLICT (project, kind, name) DO UPDATE SET content = excluded.content";

impl Store {
    pub async fn replace_files(&self, project: &str, files: Submission) -> Result<()> {
        let sources = files.sources.into_iter().map(|(path, text)| values![project, SOURCE, path, text.into_bytes()]);
        let assets = files.assets.into_iter().map(|(path, bytes)| values![project, ASSET, path, bytes]);
        let recordings =
            files.recordings.into_iter().map(|(test, text)| values![project, RECORDING, &test, text.into_bytes()]);
        let rows = sources.chain(assets).chain(recordings).collect();
        // Under the journal's lock, two pushes cannot mix.
        let (mut transaction, _) = self.lock().await?;
        execute(&mut *transaction, "DELETE FROM files WHERE project = $1", values![project]).await?;
        insert(&mut transaction, "files", rows, "").await?;
        Ok(transaction.commit().await?)
    }

    /// Those whose files are kept.
    pub async fn projects(&self, scope: &Scope) -> Result<Vec<String>> {
        let mut values = Vec::new();
        let sql = format!("SELECT DISTINCT project FROM files WHERE {} ORDER BY project", within(&mut values, scope));
        Ok(all(&self.pool, &sql, values).await?.into_iter().map(|(project,)| project).collect())
    }

    pub async fn files(&self, project: &str) -> Result<Submission> {
        let sql = "SELECT kind, name, content FROM files WHERE project = $1";
        let (rows, mut files): (Vec<(String, String, Vec<u8>)>, _) =
            (all(&self.pool, sql, values![project]).await?, Submission::default());
        for (kind, name, content) in rows {
            let text = |bytes| String::from_utf8(bytes).map_err(|_| Error::Unreadable(format!("the file `{name}`")));
            match kind.as_str() {
                SOURCE => drop(files.sources.insert(name.clone(), text(content)?)),
                RECORDING => drop(files.recordings.insert(name.clone().into(), text(content)?)),
                _ => drop(files.assets.insert(name, content)),
            }
        }
        Ok(files)
    }

    /// By name, still encrypted.
    pub async fn secrets(&self, project: &str) -> Result<Vec<(String, Vec<u8>)>> {
        all(&self.pool, "SELECT name, content FROM secrets WHERE project = $1 ORDER BY name", values![project]).await
    }

    pub async fn set_secret(&self, project: &str, name: &str, sealed: Vec<u8>) -> Result<()> {
        let sql = "INSERT INTO secrets VALUES ($1, $2, $3) ON CONFLICT (project, name) DO UPDATE SET content = $3";
        execute(&self.pool, sql, values![project, name, sealed]).await.map(drop)
    }

    pub async fn delete_secret(&self, project: &str, name: &str) -> Result<()> {
        match execute(&self.pool, "DELETE FROM secrets WHERE project = $1 AND name = $2", values![project, name])
            .await?
        {
            0 => Err(Error::NotFound(format!("the project `{project}` has no secret `{name}`"))),
            _ => Ok(()),
        }
    }
}
