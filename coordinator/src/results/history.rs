//! Each test's passes and failures from run to run.

use super::KEY_CHARS;
use crate::db::{Database, ROWS, Transaction, all, first, insert, list, rows, values};
use crate::error::Result;
use reprise_domain::quality::health::{RUNS, TestOutcome};
use reprise_domain::results::{Review, Run, RunState, Status, TestResult};
use reprise_domain::review::Past;
use reprise_domain::review::guard::{Earlier, signature};
use reprise_language::ids::TestId;
use reprise_language::settings::BrowserName;
use reprise_language::text::shorten;
use std::collections::HashMap;

/// How many of a test's earlier results the review reads.
const RESULTS: i64 = 50;

pub struct TestHistory {
    db: Database,
}

rows!(Earlier { run, at, commit, branch, failure });
rows!(Past { commit_first_run, usual_base }..Past::default());
rows!(TestOutcome { test, setting, branch, run, at, has_failed, is_flaky, message });

impl TestHistory {
    pub fn new(db: Database) -> Self {
        Self { db }
    }

    /// Returns the part of the history that is the same for all of a run's tests.
    pub async fn past_of_run(&self, run: &Run) -> Result<Past> {
        let sql = "SELECT (SELECT MIN(started_at) FROM runs WHERE commit_id = $1 AND seeded = 0 AND project = $2 AND environment = $3) AS commit_first_run, \
                   (SELECT branch FROM results WHERE setting = $4 AND branch IN ('main', 'master') ORDER BY branch LIMIT 1) AS usual_base";
        let values = values![&run.context.commit, &run.project, &run.environment, setting(run)];
        Ok(first(&self.db.pool, sql, values).await?.unwrap_or_default())
    }

    pub async fn past_of_test(&self, run: &Run, test: &TestId, of_run: Past) -> Result<Past> {
        let sql = r#"SELECT run_id AS run, at, commit_id AS "commit", branch, failure FROM results WHERE setting = $1 AND test_id = $2
                     AND (branch IS NULL OR branch IN ($3, $4, 'main', 'master')) ORDER BY at DESC LIMIT $5"#;
        let values = values![setting(run), test, &run.context.branch, &run.context.base_branch, RESULTS];
        let results = all(&self.db.pool, sql, values).await?;
        let sql = "SELECT trace FROM results JOIN attempts ON id = attempt_id \
                   WHERE setting = $1 AND results.test_id = $2 AND failure IS NULL ORDER BY at DESC LIMIT 1";
        let last_pass = first(&self.db.pool, sql, values![setting(run), test]).await?;
        Ok(Past { last_pass, results, ..of_run })
    }

    /// Returns the tests' latest results in each setting and on each branch, newest first.
    pub async fn outcomes(&self, project: &str, tests: &[&TestId]) -> Result<Vec<TestOutcome>> {
        let sql = "SELECT DISTINCT environment, browser FROM runs WHERE project = $1";
        let mut outcomes: Vec<TestOutcome> = Vec::new();
        for (environment, browser) in all::<(String, BrowserName)>(&self.db.pool, sql, values![project]).await? {
            for ids in tests.chunks(ROWS) {
                let mut values = values![setting_of(project, &environment, browser), RUNS as u32];
                let sql = format!(
                    "SELECT test_id AS test, setting, line AS branch, run_id AS run, at, flaky AS is_flaky, message, \
                     CASE WHEN failure IS NULL THEN 0 ELSE 1 END AS has_failed FROM ( \
                     SELECT results.*, ROW_NUMBER() OVER (PARTITION BY test_id, line ORDER BY at DESC) AS place FROM results \
                     WHERE setting = $1 AND test_id IN {}) latest WHERE place <= $2",
                    list(&mut values, ids.iter().copied())
                );
                outcomes.extend(all::<TestOutcome>(&self.db.pool, &sql, values).await?);
            }
        }
        outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.at));
        Ok(outcomes)
    }

    /// Returns how many milliseconds each of the tests took when it last passed.
    pub async fn durations(&self, project: &str, tests: &[&TestId]) -> Result<HashMap<TestId, u64>> {
        let mut durations = HashMap::new();
        for tests in tests.chunks(ROWS) {
            let mut values = values![project];
            let tests = list(&mut values, tests.iter().copied());
            let sql = format!("SELECT test_id, milliseconds FROM durations WHERE project = $1 AND test_id IN {tests}");
            durations.extend(all::<(TestId, u64)>(&self.db.pool, &sql, values).await?);
        }
        Ok(durations)
    }
}

/// Adds the results of a run that has ended to its tests' histories.
pub async fn add_results(transaction: &mut Transaction, run: &Run, review: &Review) -> Result<()> {
    // Nobody was told of an interrupted run's failures, so they must still be new to the next run.
    let is_whole = run.state == RunState::Finished && run.error.is_none();
    let is_outage = |test: &TestResult| {
        review.diagnosis(&test.id).and_then(|diagnosis| diagnosis.cause).is_some_and(|cause| cause.policy().is_outage)
    };
    let counts = |test: &&TestResult| {
        test.status == Status::Passed || (is_whole && test.status == Status::Failed && !is_outage(test))
    };
    let row = |test: &TestResult| {
        values![
            setting(run),
            &test.id,
            run.started_at,
            &run.id,
            test.decisive().map(|attempt| attempt.id.to_string()),
            &run.context.commit,
            &run.context.branch,
            signature(test, review.diagnosis(&test.id)),
            test.is_flaky(),
            test.first_error().map(|error| shorten(error, KEY_CHARS)),
            run.context.side_branch().unwrap_or_default()
        ]
    };
    let results = run.tests.iter().filter(counts).map(row).collect();
    insert(transaction, "results", results, "").await
}

/// Returns the key of a run's setting: its project, environment and browser. Results are comparable within one setting,
/// whichever deployment was tested.
pub fn setting(run: &Run) -> String {
    setting_of(&run.project, &run.environment, run.browser)
}

fn setting_of(project: &str, environment: &str, browser: BrowserName) -> String {
    format!("{project}\n{environment}\n{}", browser.as_str())
}
