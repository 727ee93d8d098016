//! The results of sensitivity runs, and what people have said of the misses.

use super::sql::{all, execute, values};
use super::{Store, parsed};
use crate::Result;
use reprise_domain::quality::sensitivity::{Triage, Trial};
use reprise_domain::results::Trace;
use reprise_language::ids::{RunId, TestId};
use std::collections::HashMap;

/// How many sensitivity runs are searched for a test's latest.
const RUNS: u32 = 50;

impl Store {
    /// Newest first, with their starts.
    pub async fn seeded_runs(&self, project: &str) -> Result<Vec<(RunId, i64)>> {
        let sql = "SELECT id, started_at FROM runs WHERE project = $1 AND seeded = 1 AND state = 'finished' ORDER BY started_at DESC LIMIT $2";
        Ok(all::<(String, i64)>(&self.pool, sql, values![project, RUNS])
            .await?
            .into_iter()
            .map(|(id, at)| (id.into(), at))
            .collect())
    }

    /// Those of the run's tests that are wanted, by id and digest. They come without their triages.
    pub async fn trials(&self, run: &RunId, is_wanted: impl Fn(&TestId, &str) -> bool) -> Result<Vec<Trial>> {
        let mut links = self.links(run).await?;
        links.retain(|id, links| is_wanted(id, &links.digest));
        if links.is_empty() {
            return Ok(Vec::new());
        }
        let traces = all(&self.pool, "SELECT id, trace FROM attempts WHERE run_id = $1", values![run]).await?;
        let mut traces: HashMap<String, Trace> = parsed(traces)?;
        let trials = self.run(run).await?.tests.into_iter().filter_map(|result| {
            let seeded = result.decisive().and_then(|attempt| traces.remove(attempt.id.as_str())?.seeded);
            Some(Trial {
                run: Some(run.clone()),
                digest: links.remove(&result.id)?.digest,
                triages: Vec::new(),
                seeded,
                result,
            })
        });
        Ok(trials.collect())
    }

    /// Oldest first.
    pub async fn triages(&self, project: &str) -> Result<Vec<(TestId, Triage)>> {
        parsed(
            all(&self.pool, "SELECT test_id, triage FROM triages WHERE project = $1 ORDER BY at", values![project])
                .await?,
        )
    }

    pub async fn add_triage(&self, project: &str, test: &TestId, triage: &Triage) -> Result<()> {
        let values = values![project, test, triage.at, serde_json::to_string(triage)?];
        execute(&self.pool, "INSERT INTO triages VALUES ($1, $2, $3, $4)", values).await.map(drop)
    }
}
