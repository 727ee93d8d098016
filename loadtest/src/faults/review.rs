//! What the benchmark reads of a run's `--json`.

use crate::process::Finished;
use anyhow::{Context, Result, ensure};
use reprise_domain::results::Cause;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct ReviewJson {
    pub verdict: String,
    pub tests: Vec<ReviewedTest>,
    findings: Vec<ReviewedFinding>,
    #[serde(skip)]
    pub exited_0: bool,
}

#[derive(Deserialize)]
pub struct ReviewedTest {
    pub id: String,
    status: String,
    pub cause: Option<Cause>,
    attempts: Vec<ReviewedAttempt>,
}

#[derive(Deserialize)]
struct ReviewedAttempt {
    status: String,
    steps: Vec<ReviewedStep>,
}

#[derive(Deserialize)]
struct ReviewedStep {
    text: String,
    error: Option<String>,
}

#[derive(Deserialize)]
struct ReviewedFinding {
    summary: String,
    tests: Vec<String>,
}

impl ReviewJson {
    pub fn read(run: &Finished) -> Result<Self> {
        ensure!(matches!(run.status.code(), Some(0 | 1)), "reprise failed ({}):\n{}", run.status, run.stderr);
        let review: Self =
            serde_json::from_str(&run.stdout).with_context(|| format!("reprise printed no review:\n{}", run.stderr))?;
        Ok(Self { exited_0: run.status.success(), ..review })
    }

    pub fn test(&self, id: &str) -> Option<&ReviewedTest> {
        self.tests.iter().find(|test| test.id == id)
    }

    pub fn finding_about(&self, id: &str) -> Option<&str> {
        let finding = self.findings.iter().find(|finding| finding.tests.iter().any(|test| test == id))?;
        Some(&finding.summary)
    }

    pub fn reruns(&self) -> usize {
        self.tests.iter().map(|test| test.attempts.len().saturating_sub(1)).sum()
    }
}

impl ReviewedTest {
    pub fn passed(&self) -> bool {
        self.status == "passed"
    }

    pub fn failed_at_first(&self) -> bool {
        self.attempts.first().is_some_and(|attempt| attempt.status == "failed")
    }

    /// The step that failed last, and its error.
    pub fn error(&self) -> Option<String> {
        let mut steps = self.attempts.iter().flat_map(|attempt| &attempt.steps).rev();
        steps.find_map(|step| Some(format!("{}: {}", step.text, step.error.as_ref()?)))
    }
}
