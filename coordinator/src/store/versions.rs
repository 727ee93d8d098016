//! What the runs of each version of a test have shown, and the evidence that its checks are judged by again.

use super::sql::{ROWS, all, insert, list, values};
use super::{Store, parsed, word};
use crate::Result;
use reprise_domain::quality::TestVersion;
use reprise_domain::quality::analysis::{self, AttemptAnalysis};
use reprise_domain::results::{Status, Trace};
use reprise_domain::review::Links;
use reprise_language::ids::{AttemptId, RunId, TestId};
use std::collections::{BTreeMap, HashMap};

/// By test and digest.
pub type Versions = BTreeMap<(TestId, String), TestVersion>;

impl Store {
    pub async fn versions(&self, project: &str, tests: &[&TestId]) -> Result<Versions> {
        type Row = (String, String, String, String, i64, String, Option<String>, Option<String>, i64);
        let mut versions = Versions::new();
        for ids in tests.chunks(ROWS) {
            let mut values = values![project];
            let columns = "test_id, digest, setting, run_id, at, status, whole, survey, surveyed_at";
            let sql = format!(
                "SELECT {columns} FROM versions WHERE project = $1 AND test_id IN {}",
                list(&mut values, ids.iter().copied())
            );
            for (test, digest, setting, run, at, status, whole, analysis, analysed_at) in
                all::<Row>(&self.pool, &sql, values).await?
            {
                let analysis = analysis
                    .and_then(|json| serde_json::from_str::<AttemptAnalysis>(&json).ok())
                    .filter(|analysis| analysis.version == analysis::VERSION);
                let (status, whole) = (word("status", &status, Status::from_word)?, whole.map(Into::into));
                versions.insert(
                    (test.into(), digest),
                    TestVersion { run: run.into(), at, status, setting, whole, analysis, analysed_at },
                );
            }
        }
        Ok(versions)
    }

    /// A version whose stored run is the later one stays as it is.
    pub async fn write_versions(&self, project: &str, versions: &Versions) -> Result<()> {
        let row = |((test, digest), version): (&(TestId, String), &TestVersion)| {
            let TestVersion { run, at, status, setting, whole, analysis, analysed_at } = version;
            let (whole, analysis) =
                (whole.as_ref().map(AttemptId::to_string), analysis.as_ref().map(serde_json::to_string).transpose()?);
            Ok(values![project, test, digest, setting, run, *at, status.as_str(), whole, analysis, *analysed_at])
        };
        let conflict = "ON CONFLICT (project, test_id, digest) DO UPDATE SET setting = excluded.setting, run_id = excluded.run_id, \
                        at = excluded.at, status = excluded.status, whole = excluded.whole, survey = excluded.survey, \
                        surveyed_at = excluded.surveyed_at WHERE versions.at <= excluded.at";
        insert(&mut *self.pool.acquire().await?, "versions", versions.iter().map(row).collect::<Result<_>>()?, conflict)
            .await
    }

    pub async fn links(&self, run: &RunId) -> Result<HashMap<TestId, Links>> {
        parsed(all(&self.pool, "SELECT test_id, links FROM tests WHERE run_id = $1", values![run]).await?)
    }

    /// Of those attempts whose evidence is still kept.
    pub async fn analyses(&self, attempts: &[&AttemptId]) -> Result<HashMap<AttemptId, AttemptAnalysis>> {
        let mut analyses = HashMap::new();
        for ids in attempts.chunks(ROWS / 4) {
            let mut values = Vec::new();
            let ids = list(&mut values, ids.iter().copied());
            let (mut steps, sql) = (
                HashMap::<String, Vec<_>>::new(),
                format!(
                    "SELECT attempt_id, result, evidence FROM steps WHERE attempt_id IN {ids} ORDER BY attempt_id, number"
                ),
            );
            for (attempt, result, evidence) in all::<(String, String, String)>(&self.pool, &sql, values.clone()).await?
            {
                steps
                    .entry(attempt)
                    .or_default()
                    .push((serde_json::from_str(&result)?, serde_json::from_str(&evidence)?));
            }
            let traces =
                all(&self.pool, &format!("SELECT id, trace FROM attempts WHERE id IN {ids} AND pruned = 0"), values)
                    .await?;
            for (id, trace) in parsed::<AttemptId, Trace, Vec<_>>(traces)? {
                let analysis = AttemptAnalysis::of(id.run(), &trace, &steps.remove(id.as_str()).unwrap_or_default());
                analyses.insert(id, analysis);
            }
        }
        Ok(analyses)
    }
}
