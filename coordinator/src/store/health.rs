//! Each test's latest results, and the flags that people have set by hand.

use super::sql::{ROWS, all, execute, list, values};
use super::{Store, parsed};
use crate::Result;
use reprise_domain::quality::health::{Flag, RUNS, TestOutcome};
use reprise_language::ids::TestId;
use std::collections::BTreeMap;

impl Store {
    /// Newest first, and enough of each series.
    pub async fn outcomes(&self, project: &str, tests: &[&TestId]) -> Result<Vec<TestOutcome>> {
        type Row = (String, String, String, String, i64, Option<String>, i64, Option<String>);
        let sql = "SELECT DISTINCT environment, browser FROM runs WHERE project = $1";
        let mut outcomes = Vec::new();
        for (environment, browser) in all::<(String, String)>(&self.pool, sql, values![project]).await? {
            for ids in tests.chunks(ROWS) {
                let mut values = values![format!("{project}\n{environment}\n{browser}"), RUNS as u32];
                let sql = format!(
                    "SELECT test_id, setting, line, run_id, at, failure, flaky, message FROM ( \
                     SELECT results.*, ROW_NUMBER() OVER (PARTITION BY test_id, line ORDER BY at DESC) AS place FROM results \
                     WHERE setting = $1 AND test_id IN {}) latest WHERE place <= $2",
                    list(&mut values, ids.iter().copied())
                );
                let outcome = |(test, setting, branch, run, at, failure, flaky, message): Row| TestOutcome {
                    test: test.into(),
                    run: run.into(),
                    has_failed: failure.is_some(),
                    is_flaky: flaky != 0,
                    setting,
                    branch,
                    at,
                    message,
                };
                outcomes.extend(all(&self.pool, &sql, values).await?.into_iter().map(outcome));
            }
        }
        outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.at));
        Ok(outcomes)
    }

    pub async fn flags(&self, project: &str) -> Result<BTreeMap<TestId, Flag>> {
        parsed(all(&self.pool, "SELECT test_id, flag FROM flags WHERE project = $1", values![project]).await?)
    }

    pub async fn set_flag(&self, project: &str, test: &TestId, flag: Option<Flag>) -> Result<()> {
        let (sql, values) = match flag {
            Some(flag) => (
                "INSERT INTO flags VALUES ($1, $2, $3) ON CONFLICT (project, test_id) DO UPDATE SET flag = $3",
                values![project, test, serde_json::to_string(&flag)?],
            ),
            None => ("DELETE FROM flags WHERE project = $1 AND test_id = $2", values![project, test]),
        };
        execute(&self.pool, sql, values).await.map(drop)
    }
}
