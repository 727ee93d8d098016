//! What retrying every failure twice would have made of the same first attempts.

use super::review::{ReviewJson, ReviewedTest};
use super::stage::FaultStage;
use anyhow::Result;

const RETRIES: usize = 2;

#[derive(Default)]
pub struct FaultBaseline {
    pub reruns: usize,
    /// The tests that failed and then passed.
    pub green: Vec<String>,
}

impl FaultBaseline {
    /// A test that stayed red under faults that never lift would fail both retries, so they are counted and not run.
    pub async fn measure(stage: &FaultStage<'_>, review: &ReviewJson, faults_last: bool) -> Result<Self> {
        let mut baseline = Self::default();
        let mut failing: Vec<&str> = Vec::new();
        for test in review.tests.iter().filter(|test| test.failed_at_first()) {
            if faults_last && !test.passed() {
                baseline.reruns += RETRIES;
            } else {
                failing.push(&test.id);
            }
        }
        for _ in 0..RETRIES {
            if failing.is_empty() {
                break;
            }
            let mut arguments = vec!["--no-reruns"];
            arguments.extend_from_slice(&failing);
            let retry = stage.run(&arguments).await?;
            baseline.reruns += failing.len();
            let passed = |id: &str| retry.test(id).is_some_and(ReviewedTest::passed);
            baseline.green.extend(failing.iter().copied().filter(|id| passed(id)).map(str::to_owned));
            failing.retain(|id| !passed(id));
        }
        Ok(baseline)
    }
}
