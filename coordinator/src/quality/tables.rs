//! The SQL for what is known about each version of a test, for quarantine flags, and for triages of missed defects.

use crate::db::{Database, ROWS, all, execute, insert, list, pairs, rows, to_json, values};
use crate::error::Result;
use reprise_domain::quality::TestVersion;
use reprise_domain::quality::analysis::{self, AttemptAnalysis};
use reprise_domain::quality::health::Flag;
use reprise_domain::quality::sensitivity::Triage;
use reprise_domain::results::{Evidence, Status, StepResult, Trace};
use reprise_language::ids::{AttemptId, RunId, TestId};
use std::collections::{BTreeMap, HashMap};

/// How many sensitivity runs are searched for a test's latest defect.
const SEEDED_RUNS: u32 = 50;

/// What is known about each version of a test, keyed by the test's id and the version's digest.
pub type TestVersions = BTreeMap<(TestId, String), TestVersion>;

struct VersionRow {
    test_id: TestId,
    digest: String,
    setting: String,
    run_id: RunId,
    at: i64,
    status: Status,
    whole: Option<AttemptId>,
    analysis: Option<String>,
    analysed_at: i64,
}

struct StepRow {
    attempt_id: AttemptId,
    result: StepResult,
    evidence: Evidence,
}

rows!(VersionRow { test_id, digest, setting, run_id, at, status, whole, analysis, analysed_at });
rows!(StepRow { attempt_id, result, evidence });

pub async fn versions(db: &Database, project: &str, tests: &[&TestId]) -> Result<TestVersions> {
    let mut versions = TestVersions::new();
    for ids in tests.chunks(ROWS) {
        let mut values = values![project];
        let sql = format!(
            "SELECT test_id, digest, setting, run_id, at, status, whole, survey AS analysis, surveyed_at AS analysed_at \
             FROM versions WHERE project = $1 AND test_id IN {}",
            list(&mut values, ids.iter().copied())
        );
        for row in all::<VersionRow>(&db.pool, &sql, values).await? {
            let VersionRow { test_id, digest, setting, run_id: run, at, status, whole, analysis, analysed_at } = row;
            // An analysis in another format is made again from the evidence.
            let analysis = analysis.and_then(|json| serde_json::from_str::<AttemptAnalysis>(&json).ok());
            let analysis = analysis.filter(|analysis| analysis.version == analysis::VERSION);
            versions.insert((test_id, digest), TestVersion { run, at, status, setting, whole, analysis, analysed_at });
        }
    }
    Ok(versions)
}

/// Stores the versions. A stored version is left as it is if it comes from a later run than the new one.
pub async fn write_versions(db: &Database, project: &str, versions: &TestVersions) -> Result<()> {
    let mut rows = Vec::new();
    for ((test, digest), TestVersion { run, at, status, setting, whole, analysis, analysed_at }) in versions {
        let whole = whole.as_ref().map(AttemptId::to_string);
        let analysis = analysis.as_ref().map(to_json).transpose()?;
        rows.push(values![project, test, digest, setting, run, *at, status.as_str(), whole, analysis, *analysed_at]);
    }
    let conflict = "ON CONFLICT (project, test_id, digest) DO UPDATE SET setting = excluded.setting, run_id = excluded.run_id, \
                    at = excluded.at, status = excluded.status, whole = excluded.whole, survey = excluded.survey, \
                    surveyed_at = excluded.surveyed_at WHERE versions.at <= excluded.at";
    insert(&mut *db.connection().await?, "versions", rows, conflict).await
}

/// Analyses those of the attempts whose evidence is still kept.
pub async fn analyses(db: &Database, attempts: &[&AttemptId]) -> Result<HashMap<AttemptId, AttemptAnalysis>> {
    // Each caller holds the evidence of a batch of attempts in memory, so only this many are let in at once.
    static CALLERS: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(16);
    let _permit = CALLERS.acquire().await;
    let mut analyses = HashMap::new();
    for ids in attempts.chunks(ROWS / 4) {
        let mut values = Vec::new();
        let ids = list(&mut values, ids.iter().copied());
        let sql = format!(
            "SELECT attempt_id, result, evidence FROM steps WHERE attempt_id IN {ids} ORDER BY attempt_id, number"
        );
        let mut steps = HashMap::<AttemptId, Vec<_>>::new();
        for row in all::<StepRow>(&db.pool, &sql, values.clone()).await? {
            steps.entry(row.attempt_id).or_default().push((row.result, row.evidence));
        }
        let sql = format!("SELECT id, trace FROM attempts WHERE id IN {ids} AND pruned = 0");
        for (id, trace) in all::<(AttemptId, Trace)>(&db.pool, &sql, values).await? {
            let analysis = AttemptAnalysis::of(id.run(), &trace, &steps.remove(&id).unwrap_or_default());
            analyses.insert(id, analysis);
        }
    }
    Ok(analyses)
}

pub async fn flags(db: &Database, project: &str) -> Result<BTreeMap<TestId, Flag>> {
    pairs(&db.pool, "SELECT test_id, flag FROM flags WHERE project = $1", values![project]).await
}

pub async fn set_flag(db: &Database, project: &str, test: &TestId, flag: Option<Flag>) -> Result<()> {
    let changed = match flag {
        Some(flag) => {
            let sql = "INSERT INTO flags VALUES ($1, $2, $3) ON CONFLICT (project, test_id) DO UPDATE SET flag = $3";
            execute(&db.pool, sql, values![project, test, to_json(&flag)?]).await
        }
        None => {
            execute(&db.pool, "DELETE FROM flags WHERE project = $1 AND test_id = $2", values![project, test]).await
        }
    };
    changed.map(drop)
}

/// Returns the id and the start time of each of the latest sensitivity runs, newest first.
pub async fn seeded_runs(db: &Database, project: &str) -> Result<Vec<(RunId, i64)>> {
    let sql = "SELECT id, started_at FROM runs WHERE project = $1 AND seeded = 1 AND state = 'finished' ORDER BY started_at DESC LIMIT $2";
    all(&db.pool, sql, values![project, SEEDED_RUNS]).await
}

/// Returns what people have said of missed defects, oldest first.
pub async fn triages(db: &Database, project: &str) -> Result<Vec<(TestId, Triage)>> {
    all(&db.pool, "SELECT test_id, triage FROM triages WHERE project = $1 ORDER BY at", values![project]).await
}

pub async fn add_triage(db: &Database, project: &str, test: &TestId, triage: &Triage) -> Result<()> {
    let row = values![project, test, triage.at, to_json(triage)?];
    execute(&db.pool, "INSERT INTO triages VALUES ($1, $2, $3, $4)", row).await.map(drop)
}
