//! Runs and their tests a page at a time, quick however many there are.

use super::sql::{Value, all, first, insert, list, values, within};
use super::{Store, word};
use crate::Result;
use reprise_domain::access::ProjectScope;
use reprise_domain::results::{Run, Status, TestResult};
use reprise_language::ids::{RunId, TestId};
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;
use std::collections::BTreeMap;

const MOST_NOTED: usize = 50;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    pub id: RunId,
    pub project: String,
    pub environment: String,
    pub standing: String,
    pub headline: String,
    pub plan: Option<String>,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub started_at: i64,
    pub duration_ms: u64,
    pub counts: BTreeMap<Status, usize>,
    pub healed: usize,
    pub accepted: usize,
    /// Some of the tests that had a heal or an accepted failure.
    pub noted: Vec<TestId>,
}

/// An empty text matches all.
#[derive(Default)]
pub struct Filter {
    pub scope: ProjectScope,
    pub environment: String,
    pub standing: String,
    pub words: String,
}

/// An attempt with none of its steps.
pub struct Span {
    pub test: TestId,
    pub runner: String,
    pub status: Status,
    pub hypothesis: Option<String>,
    pub is_alone: bool,
    pub is_lost: bool,
    pub started_at: i64,
    pub finished_at: Option<i64>,
}

pub async fn write(connection: &mut AnyConnection, run: &Run) -> Result<()> {
    let review = run.review.as_ref();
    let noted = run.tests.iter().filter(|test| test.is_healed() || test.accepted_steps().next().is_some());
    let listing = Listing {
        id: run.id.clone(),
        project: run.project.clone(),
        environment: run.environment.clone(),
        standing: run.standing().to_owned(),
        headline: run.error.clone().or(review.map(|review| review.headline.clone())).unwrap_or_default(),
        plan: run.context.plan.clone(),
        branch: run.context.branch.clone(),
        commit: run.context.commit.clone(),
        started_at: run.started_at,
        duration_ms: run.duration_ms(),
        counts: Status::ALL.iter().map(|&status| (status, run.count(status))).filter(|(_, count)| *count > 0).collect(),
        healed: run.tests.iter().filter(|test| test.is_healed()).count(),
        accepted: run.tests.iter().filter(|test| test.accepted_steps().next().is_some()).count(),
        noted: noted.take(MOST_NOTED).map(|test| test.id.clone()).collect(),
    };
    let Listing { plan, branch, commit, headline, .. } = &listing;
    let words = [plan, branch, commit]
        .into_iter()
        .flatten()
        .fold(format!("{} {headline}", run.id), |words, more| format!("{words} {more}"));
    let row = values![
        &run.id,
        &run.project,
        &run.environment,
        &listing.standing,
        words.to_lowercase(),
        run.started_at,
        serde_json::to_string(&listing)?
    ];
    let conflict = "ON CONFLICT (run_id) DO UPDATE SET standing = excluded.standing, words = excluded.words, summary = excluded.summary";
    insert(connection, "listings", vec![row], conflict).await
}

impl Store {
    /// Newest first.
    pub async fn listings(&self, filter: &Filter, skip: u32, limit: u32) -> Result<Vec<Listing>> {
        let mut values = values![&filter.environment, &filter.standing, containing(&filter.words), limit, skip];
        let sql = format!(
            "SELECT summary FROM listings WHERE $1 IN ('', environment) AND $2 IN ('', standing) AND words LIKE $3 ESCAPE '!' AND {} \
             ORDER BY started_at DESC LIMIT $4 OFFSET $5",
            within(&mut values, &filter.scope)
        );
        all::<(String,)>(&self.pool, &sql, values)
            .await?
            .iter()
            .map(|(json,)| Ok(serde_json::from_str(json)?))
            .collect()
    }

    pub async fn noted_tests(&self, run: &RunId) -> Result<Vec<TestId>> {
        let found: Option<(String,)> =
            first(&self.pool, "SELECT summary FROM listings WHERE run_id = $1", values![run]).await?;
        Ok(found.map(|(json,)| serde_json::from_str::<Listing>(&json)).transpose()?.unwrap_or_default().noted)
    }

    /// Each project that has runs, with each of its environments.
    pub async fn places(&self, scope: &ProjectScope) -> Result<Vec<(String, String)>> {
        let mut values = Vec::new();
        let sql = format!("SELECT DISTINCT project, environment FROM listings WHERE {}", within(&mut values, scope));
        all(&self.pool, &sql, values).await
    }

    pub async fn counts(&self, run: &RunId) -> Result<BTreeMap<Status, usize>> {
        let rows: Vec<(String, i64)> =
            all(&self.pool, "SELECT status, COUNT(*) FROM tests WHERE run_id = $1 GROUP BY status", values![run])
                .await?;
        rows.into_iter()
            .map(|(status, count)| Ok((word("status", &status, Status::from_word)?, count as usize)))
            .collect()
    }

    /// Those that did not pass come first.
    pub async fn test_ids(&self, run: &RunId, status: &str, words: &str, skip: u32, limit: u32) -> Result<Vec<TestId>> {
        let sql = "SELECT test_id FROM tests WHERE run_id = $1 AND $2 IN ('', status) AND LOWER(about) LIKE $3 ESCAPE '!' \
                   ORDER BY CASE status WHEN 'failed' THEN 0 WHEN 'passed' THEN 3 WHEN 'skipped' THEN 4 WHEN 'pending' THEN 2 ELSE 1 END, test_id \
                   LIMIT $4 OFFSET $5";
        let ids: Vec<(String,)> = all(&self.pool, sql, values![run, status, containing(words), limit, skip]).await?;
        Ok(ids.into_iter().map(|(id,)| id.into()).collect())
    }

    /// A few tests, down to their steps.
    pub async fn whole_tests(&self, run: &RunId, ids: &[&TestId]) -> Result<BTreeMap<TestId, TestResult>> {
        let mut values: Vec<Value> = values![run];
        let condition = format!("run_id = $1 AND test_id IN {}", list(&mut values, ids.iter().copied()));
        if ids.is_empty() { Ok(BTreeMap::new()) } else { self.with_attempts(&condition, values).await }
    }

    /// In the order of their starts.
    pub async fn spans(&self, run: &RunId, only_reruns: bool) -> Result<Vec<Span>> {
        type Row = (String, String, String, Option<String>, i64, i64, i64, Option<i64>);
        let sql = "SELECT test_id, runner, status, hypothesis, alone, lost, started_at, finished_at FROM attempts \
                   WHERE run_id = $1 AND ($2 = 0 OR hypothesis IS NOT NULL OR status = 'pending') ORDER BY started_at";
        let span = |(test, runner, status, hypothesis, alone, lost, started_at, finished_at): Row| {
            let (status, is_alone, is_lost) = (word("status", &status, Status::from_word)?, alone != 0, lost != 0);
            Ok(Span { test: test.into(), runner, status, hypothesis, is_alone, is_lost, started_at, finished_at })
        };
        all(&self.pool, sql, values![run, only_reruns]).await?.into_iter().map(span).collect()
    }

    /// The run before this one in its project and environment that had a verdict, and the tests that passed in one of
    /// the two and failed in the other, each with whether it passes now.
    pub async fn since_previous(&self, run: &Run) -> Result<Option<(RunId, Vec<(TestId, bool)>)>> {
        let sql = "SELECT run_id FROM listings WHERE project = $1 AND environment = $2 AND started_at < $3 \
                   AND standing NOT IN ('running', 'cancelled') ORDER BY started_at DESC LIMIT 1";
        let Some((previous,)) =
            first::<(String,)>(&self.pool, sql, values![&run.project, &run.environment, run.started_at]).await?
        else {
            return Ok(None);
        };
        let sql = "SELECT later.test_id, later.status FROM tests later JOIN tests earlier ON earlier.run_id = $2 AND earlier.test_id = later.test_id \
                   WHERE later.run_id = $1 AND later.status <> earlier.status AND later.status IN ('passed', 'failed') \
                   AND earlier.status IN ('passed', 'failed') ORDER BY later.test_id";
        let changed: Vec<(String, String)> = all(&self.pool, sql, values![&run.id, &previous]).await?;
        Ok(Some((
            previous.into(),
            changed.into_iter().map(|(test, status)| (test.into(), status == "passed")).collect(),
        )))
    }
}

/// A pattern for `LIKE`, in which the user's text is only text.
fn containing(text: &str) -> String {
    format!("%{}%", text.trim().to_lowercase().replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}
