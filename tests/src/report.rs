//! The `--json` document, declared apart from the product's own types so that a renamed field fails the suite.

use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct Report {
    pub run: String,
    pub tests: Vec<TestResult>,
}

#[derive(Debug, Deserialize)]
pub struct TestResult {
    pub id: String,
    pub name: String,
    pub status: String,
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Deserialize)]
pub struct Attempt {
    pub status: String,
    pub steps: Vec<Step>,
    pub after: Vec<Step>,
}

#[derive(Debug, Deserialize)]
pub struct Step {
    pub text: String,
    pub status: String,
    pub error: Option<String>,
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

impl TestResult {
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
