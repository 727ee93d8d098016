//! Lists runs and their tests for the web app a page at a time, so that it stays quick however many there are.

use crate::db::{Database, all, first, insert, pairs, rows, to_json, values, within};
use crate::error::Result;
use reprise_domain::access::ProjectScope;
use reprise_domain::results::{Run, Status};
use reprise_language::ids::{RunId, TestId};
use reprise_language::test::About;
use reprise_language::text::fold;
use serde::{Deserialize, Serialize};
use sqlx::AnyConnection;
use std::collections::BTreeMap;

const MOST_NOTED: usize = 50;

/// The summary of one run that the list of runs shows.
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

/// A filter on the list of runs. A field that is empty matches every run.
#[derive(Default)]
pub struct ListFilter {
    pub scope: ProjectScope,
    pub environment: String,
    pub standing: String,
    pub words: String,
}

/// An attempt with none of its steps.
pub struct AttemptSpan {
    pub test: TestId,
    pub runner: String,
    pub status: Status,
    pub hypothesis: Option<String>,
    pub is_alone: bool,
    pub is_lost: bool,
    pub started_at: i64,
    pub finished_at: Option<i64>,
}

rows!(AttemptSpan { test, runner, status, hypothesis, is_alone, is_lost, started_at, finished_at });

/// The tests that passed in one of two runs and failed in the other.
pub struct SincePrevious {
    pub previous: RunId,
    pub newly_failing: Vec<TestId>,
    pub passing_again: Vec<TestId>,
}

pub struct Listings {
    db: Database,
}

pub async fn write_listing(connection: &mut AnyConnection, run: &Run) -> Result<()> {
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
        to_json(&listing)?
    ];
    let conflict = "ON CONFLICT (run_id) DO UPDATE SET standing = excluded.standing, words = excluded.words, summary = excluded.summary";
    insert(connection, "listings", vec![row], conflict).await
}

impl Listings {
    pub fn new(db: Database) -> Self {
        Self { db }
    }

    /// Returns one page of the runs that match the filter, newest first.
    pub async fn page(&self, filter: &ListFilter, skip: u32, limit: u32) -> Result<Vec<Listing>> {
        let mut values = values![&filter.environment, &filter.standing, containing(&filter.words), limit, skip];
        let sql = format!(
            "SELECT summary FROM listings WHERE $1 IN ('', environment) AND $2 IN ('', standing) AND words LIKE $3 ESCAPE '!' AND {} \
             ORDER BY started_at DESC LIMIT $4 OFFSET $5",
            within(&mut values, &filter.scope)
        );
        let summaries: Vec<String> = all(&self.db.pool, &sql, values).await?;
        summaries.iter().map(|summary| Ok(serde_json::from_str(summary)?)).collect()
    }

    pub async fn noted_tests(&self, run: &RunId) -> Result<Vec<TestId>> {
        let summary: Option<String> =
            first(&self.db.pool, "SELECT summary FROM listings WHERE run_id = $1", values![run]).await?;
        let listing: Option<Listing> = summary.as_deref().map(serde_json::from_str).transpose()?;
        Ok(listing.unwrap_or_default().noted)
    }

    /// Returns each project that has runs, with each of its environments.
    pub async fn places(&self, scope: &ProjectScope) -> Result<Vec<(String, String)>> {
        let mut values = Vec::new();
        let sql = format!("SELECT DISTINCT project, environment FROM listings WHERE {}", within(&mut values, scope));
        all(&self.db.pool, &sql, values).await
    }

    pub async fn counts(&self, run: &RunId) -> Result<BTreeMap<Status, usize>> {
        pairs(&self.db.pool, "SELECT status, COUNT(*) FROM tests WHERE run_id = $1 GROUP BY status", values![run]).await
    }

    /// Returns one page of the ids of a run's matching tests, with those that did not pass first.
    pub async fn test_ids(&self, run: &RunId, status: &str, words: &str, skip: u32, limit: u32) -> Result<Vec<TestId>> {
        const MATCHING: &str = "FROM tests WHERE run_id = $1 AND $2 IN ('', status) \
            ORDER BY CASE status WHEN 'failed' THEN 0 WHEN 'passed' THEN 3 WHEN 'skipped' THEN 4 WHEN 'pending' THEN 2 ELSE 1 END, test_id";
        let words = fold(words);
        if words.is_empty() {
            let sql = format!("SELECT test_id {MATCHING} LIMIT $3 OFFSET $4");
            return all(&self.db.pool, &sql, values![run, status, limit, skip]).await;
        }
        // SQLite knows the letter case of ASCII only, so the words are looked for here.
        let tests: Vec<(TestId, About)> =
            all(&self.db.pool, &format!("SELECT test_id, about {MATCHING}"), values![run, status]).await?;
        let has_words = |(_, about): &(TestId, About)| {
            [&about.name, &about.file].into_iter().chain(&about.tags).any(|text| fold(text).contains(&words))
        };
        Ok(tests.into_iter().filter(has_words).map(|(id, _)| id).skip(skip as usize).take(limit as usize).collect())
    }

    /// Returns a run's attempts in the order in which they started. With `only_notable`, it returns only the reruns and
    /// the unfinished attempts.
    pub async fn spans(&self, run: &RunId, only_notable: bool) -> Result<Vec<AttemptSpan>> {
        let sql = "SELECT test_id AS test, runner, status, hypothesis, alone AS is_alone, lost AS is_lost, started_at, finished_at \
                   FROM attempts WHERE run_id = $1 AND ($2 = 0 OR hypothesis IS NOT NULL OR status = 'pending') ORDER BY started_at";
        all(&self.db.pool, sql, values![run, only_notable]).await
    }

    /// Compares a run with the last one before it, in its project and environment, that had a verdict.
    pub async fn since_previous(&self, run: &Run) -> Result<Option<SincePrevious>> {
        let sql = "SELECT run_id FROM listings WHERE project = $1 AND environment = $2 AND started_at < $3 \
                   AND standing NOT IN ('running', 'cancelled') ORDER BY started_at DESC LIMIT 1";
        let previous: Option<RunId> =
            first(&self.db.pool, sql, values![&run.project, &run.environment, run.started_at]).await?;
        let Some(previous) = previous else { return Ok(None) };
        let sql = "SELECT later.test_id, later.status FROM tests later JOIN tests earlier ON earlier.run_id = $2 AND earlier.test_id = later.test_id \
                   WHERE later.run_id = $1 AND later.status <> earlier.status AND later.status IN ('passed', 'failed') \
                   AND earlier.status IN ('passed', 'failed') ORDER BY later.test_id";
        let changed: Vec<(TestId, Status)> = all(&self.db.pool, sql, values![&run.id, &previous]).await?;
        let now_with =
            |wanted| changed.iter().filter(|(_, status)| *status == wanted).map(|(test, _)| test.clone()).collect();
        Ok(Some(SincePrevious {
            newly_failing: now_with(Status::Failed),
            passing_again: now_with(Status::Passed),
            previous,
        }))
    }
}

/// Returns a `LIKE` pattern that matches whatever contains `text`, with any wildcards in `text` escaped.
fn containing(text: &str) -> String {
    format!("%{}%", text.trim().to_lowercase().replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}
