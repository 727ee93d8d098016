//! Remembers the web app's forms that have been acted on, so that a double click or a reload does nothing twice.

use crate::clock::now;
use crate::db::{Database, execute, first, values};
use crate::error::{Error, Result};
use std::time::Duration;

const KEPT_MS: i64 = 7 * 24 * 3600 * 1000;
/// How long a repeat waits for the first request to end.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const LOOK: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct SentForms {
    pub db: Database,
}

impl SentForms {
    /// Claims a form for this request and returns `None`, or returns what came of it when it was first sent.
    pub async fn claim(&self, digest: &str) -> Result<Option<String>> {
        let wait = async {
            loop {
                let claim = "INSERT INTO sent_forms VALUES ($1, $2, NULL) ON CONFLICT (digest) DO NOTHING";
                if execute(&self.db.pool, claim, values![digest, now()]).await? > 0 {
                    return Ok(None);
                }
                let sql = "SELECT outcome FROM sent_forms WHERE digest = $1 AND outcome IS NOT NULL";
                if let Some(outcome) = first(&self.db.pool, sql, values![digest]).await? {
                    return Ok(Some(outcome));
                }
                tokio::time::sleep(LOOK).await;
            }
        };
        let unknown = || Error::Exists("this form has been sent before, and what came of it is not known".to_owned());
        tokio::time::timeout(LONGEST_WAIT, wait).await.map_err(|_| unknown())?
    }

    /// Keeps what came of a claimed form. With `None` it was refused, and may be sent again.
    pub async fn settle(&self, digest: &str, outcome: Option<String>) -> Result<()> {
        execute(&self.db.pool, "UPDATE sent_forms SET outcome = $2 WHERE digest = $1", values![digest, outcome])
            .await?;
        let sql = "DELETE FROM sent_forms WHERE at < $2 OR (digest = $1 AND outcome IS NULL)";
        execute(&self.db.pool, sql, values![digest, now() - KEPT_MS]).await.map(drop)
    }
}
