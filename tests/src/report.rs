//! The `--json` document, declared apart from the product's own types so that a renamed field fails the suite.

use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
pub struct Report {
    pub run: String,
    pub model_calls: usize,
    pub model_tokens: usize,
    pub model_cost: Option<f64>,
    pub tests: Vec<TestResult>,
    /// A run that was cancelled may have no review.
    pub verdict: Option<String>,
    pub headline: Option<String>,
    pub summary: Option<String>,
    #[serde(default)]
    pub findings: Vec<Finding>,
    #[serde(default)]
    pub regressions: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Finding {
    pub section: String,
    pub cause: Option<String>,
    pub summary: String,
    pub tests: Vec<String>,
    pub confidence: String,
    pub evidence: Vec<String>,
    pub suggestion: Option<String>,
    pub intermittent: bool,
}

#[derive(Debug, Deserialize)]
pub struct TestResult {
    pub id: String,
    pub name: String,
    pub status: String,
    pub healed: bool,
    pub flaky: bool,
    pub cause: Option<String>,
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Deserialize)]
pub struct Attempt {
    pub status: String,
    pub alone: bool,
    pub lost: bool,
    pub runner: String,
    pub hypothesis: Option<String>,
    pub steps: Vec<Step>,
    pub after: Vec<Step>,
}

#[derive(Debug, Deserialize)]
pub struct Step {
    pub text: String,
    pub status: String,
    pub error: Option<String>,
    pub mode: Option<String>,
    pub screenshot: Option<String>,
    pub snapshot: Option<String>,
    #[serde(default)]
    pub heals: Vec<Heal>,
}

#[derive(Debug, Deserialize)]
pub struct Heal {
    pub from: Value,
    pub to: Value,
    pub score: f64,
    pub margin: f64,
    pub by: String,
    pub screenshot: Option<String>,
    pub snapshot: Option<String>,
}

impl Report {
    pub fn ids(&self) -> Vec<&str> {
        let mut ids: Vec<&str> = self.tests.iter().map(|test| test.id.as_str()).collect();
        ids.sort_unstable();
        ids
    }

    #[track_caller]
    pub fn test(&self, id: &str) -> &TestResult {
        match self.tests.iter().find(|test| test.id == id) {
            Some(test) => test,
            None => panic!("the report has no test {id:?}, only {:?}", self.ids()),
        }
    }

    #[track_caller]
    pub fn assert_status(&self, id: &str, status: &str) -> &Self {
        let test = self.test(id);
        assert!(test.status == status, "{id} should be {status}: {}", test.summary());
        self
    }

    #[track_caller]
    pub fn assert_verdict(&self, verdict: &str) -> &Self {
        assert_eq!(self.verdict.as_deref(), Some(verdict), "{:#?}", self.findings);
        self
    }

    #[track_caller]
    pub fn only_finding(&self) -> &Finding {
        match self.findings.as_slice() {
            [finding] => finding,
            findings => panic!("expected one finding: {findings:#?}"),
        }
    }

    /// The test passed, with or without a heal.
    #[track_caller]
    pub fn assert_healed(&self, id: &str, healed: bool) -> &Self {
        self.assert_status(id, "passed");
        assert!(self.test(id).healed == healed, "`healed` should be {healed} for {id}");
        self
    }

    #[track_caller]
    pub fn assert_all_passed(&self, count: usize) {
        let others: Vec<String> = self
            .tests
            .iter()
            .filter(|test| test.status != "passed")
            .map(|test| format!("{}: {}", test.id, test.summary()))
            .collect();
        assert!(others.is_empty(), "not every test passed:\n{}", others.join("\n"));
        assert_eq!(self.tests.len(), count, "the tests were {:?}", self.ids());
    }
}

impl Finding {
    #[track_caller]
    pub fn assert_is(&self, section: &str, cause: &str) -> &Self {
        assert_eq!((self.section.as_str(), self.cause.as_deref()), (section, Some(cause)), "{self:#?}");
        self
    }

    pub fn ids(&self) -> Vec<&str> {
        let mut ids: Vec<&str> = self.tests.iter().map(String::as_str).collect();
        ids.sort_unstable();
        ids
    }

    /// All that the finding says.
    pub fn text(&self) -> String {
        format!("{}\n{}\n{}", self.summary, self.evidence.join("\n"), self.suggestion.as_deref().unwrap_or_default())
    }
}

impl TestResult {
    /// The status of each attempt.
    pub fn outcomes(&self) -> Vec<&str> {
        self.attempts.iter().map(|attempt| attempt.status.as_str()).collect()
    }

    /// A step of the last attempt, counted from 1.
    #[track_caller]
    pub fn step(&self, number: usize) -> &Step {
        match self.attempts.last().and_then(|attempt| attempt.steps.get(number - 1)) {
            Some(step) => step,
            None => panic!("{} has no step {number}: {}", self.id, self.summary()),
        }
    }

    /// The status, and the step that failed in the last attempt.
    pub fn summary(&self) -> String {
        match self.attempts.last().and_then(Attempt::failure) {
            Some((_, step)) => format!("{} at `{}`: {}", self.status, step.text, step.message()),
            None => self.status.clone(),
        }
    }
}

impl Attempt {
    /// The step that ended the attempt, with its index. The search is from the end to pass over optional steps.
    pub fn failure(&self) -> Option<(usize, &Step)> {
        self.steps.iter().enumerate().rfind(|(_, step)| step.status == "failed")
    }
}

impl Step {
    pub fn message(&self) -> &str {
        self.error.as_deref().unwrap_or_default()
    }
}
