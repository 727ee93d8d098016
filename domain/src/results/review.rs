//! What the review has made of a run. `crate::review` has the rules that make it.

use super::test::TestResult;
use reprise_language::ids::{RunId, TestId};
use reprise_language::settings::model::Usage;
use reprise_language::worded;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub verdict: Verdict,
    pub headline: String,
    pub summary: String,
    pub findings: Vec<Finding>,
    /// A diagnosis for each test that failed at least once, or never got a verdict of its own.
    pub diagnoses: Vec<Diagnosis>,
    pub regressions: Vec<crate::results::Regression>,
    /// The tests whose failure an earlier commit already had.
    pub excused: Vec<TestId>,
    /// The run's tests that are quarantined as flaky. Quarantine changes no result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quarantined: Vec<TestId>,
    /// The run's new and changed tests whose checks are weak.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weak: Vec<TestId>,
    pub usage: Usage,
}

/// Why one test failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredDiagnosis")]
pub struct Diagnosis {
    pub test: TestId,
    /// The cause of the failure, or `None` if the evidence is too thin to tell.
    pub cause: Option<Cause>,
    pub detail: CauseDetail,
    pub confidence: Confidence,
    pub summary: String,
    pub evidence: Vec<String>,
    pub suggestion: Option<String>,
    /// For an outdated test, the sentence that its failed step could have instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instead: Option<String>,
    /// A key for the root cause. It is the same for all failures with that root cause, and from run to run.
    pub key: String,
}

/// A diagnosis as it is stored. Database format 3 has no `detail`, which is then worked out from the texts.
#[derive(Deserialize)]
struct StoredDiagnosis {
    test: TestId,
    cause: Option<Cause>,
    detail: Option<CauseDetail>,
    confidence: Confidence,
    summary: String,
    evidence: Vec<String>,
    suggestion: Option<String>,
    instead: Option<String>,
    key: String,
}

impl From<StoredDiagnosis> for Diagnosis {
    fn from(stored: StoredDiagnosis) -> Self {
        let StoredDiagnosis { test, cause, detail, confidence, summary, evidence, suggestion, instead, key } = stored;
        let detail = detail.unwrap_or(match cause {
            Some(Cause::OutdatedTest) if summary.starts_with("the page is gone") => CauseDetail::PageGone,
            Some(Cause::TestData) if key.starts_with("the session of") => CauseDetail::ExpiredSession,
            _ => CauseDetail::None,
        });
        Self { test, cause, detail, confidence, summary, evidence, suggestion, instead, key }
    }
}

/// One root cause, with all the tests that it affected.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub section: Section,
    /// The diagnosis of the first of `tests`.
    pub diagnosis: Diagnosis,
    pub tests: Vec<TestId>,
    /// Whether the application failed, but the tests then passed on a rerun.
    pub intermittent: bool,
    /// The numbers of the attempt and the step of the first test that show the failure, each counted from 1.
    pub shown_at: Option<(usize, u32)>,
}

/// The tests of one domain that passed before and fail now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    pub domain: String,
    /// Whether at least two of the domain's tests regressed, and at least half of those that ran. That suggests that
    /// something they share has broken.
    pub fell_together: bool,
    pub tests: Vec<Regressed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regressed {
    pub test: TestId,
    pub passed_in: RunId,
    /// The range of commits that may have caused the regression, such as `a1b2c3..d4e5f6`.
    pub suspects: Option<String>,
}

/// Something that only a person can fix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Todo {
    pub id: i64,
    pub project: String,
    pub environment: String,
    pub summary: String,
    pub occurrences: u32,
    pub last_run: RunId,
}

worded! {
    Verdict {
        Verified = "verified",
        #[default]
        NeedsAttention = "needs_attention",
        Broken = "broken",
    }
}

worded! {
    Cause {
        #[default]
        ProductBug = "product_bug",
        OutdatedTest = "outdated_test",
        TestData = "test_data",
        Timing = "timing",
        AgentMistake = "agent_mistake",
        Environment = "environment",
        /// Credentials were refused, or a third party failed.
        Credentials = "credentials",
    }
}

worded! {
    Confidence {
        #[default]
        Low = "low",
        Medium = "medium",
        High = "high",
    }
}

worded! {
    /// What tells two diagnoses with one cause apart, where a rule needs to.
    CauseDetail {
        #[default]
        None = "none",
        /// The address that the test opens no longer exists.
        PageGone = "page_gone",
        /// The session that the role's login test made has ended.
        ExpiredSession = "expired_session",
    }
}

worded! {
    Section {
        #[default]
        Issues = "issues",
        Setup = "setup",
        Flaky = "flaky",
        TestsToUpdate = "tests_to_update",
    }
}

impl Review {
    pub fn diagnosis(&self, test: &TestId) -> Option<&Diagnosis> {
        self.diagnoses.binary_search_by(|diagnosis| diagnosis.test.cmp(test)).ok().map(|index| &self.diagnoses[index])
    }

    /// Returns the diagnoses of the setup problems, which only a person can fix.
    pub fn needs(&self) -> impl Iterator<Item = &Diagnosis> {
        self.findings
            .iter()
            .filter(|finding| finding.section == Section::Setup && finding.diagnosis.cause.is_some())
            .map(|finding| &finding.diagnosis)
    }
}

impl Finding {
    /// Returns the step that shows the failure. `test` must be the result of the finding's first test.
    pub fn shown_step<'t>(&self, test: &'t TestResult) -> Option<&'t crate::results::StepResult> {
        let (attempt, number) = self.shown_at?;
        test.attempts.get(attempt - 1)?.steps.iter().find(|step| step.number == number)
    }
}

impl Diagnosis {
    /// Returns a label such as `product bug, high confidence`, or an empty string if there is no cause.
    pub fn label(&self) -> String {
        self.cause
            .map(|cause| format!("{}, {} confidence", cause.as_str().replace('_', " "), self.confidence.as_str()))
            .unwrap_or_default()
    }
}

impl Verdict {
    pub fn title(self) -> &'static str {
        match self {
            Self::Verified => "Verified",
            Self::NeedsAttention => "Needs attention",
            Self::Broken => "Broken",
        }
    }
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Issues => "Issues",
            Self::Setup => "Setup, not a bug in the code",
            Self::Flaky => "Flaky, passed on a rerun",
            Self::TestsToUpdate => "Tests to update",
        }
    }
}

/// What follows from a cause, wherever a failure is counted or shown.
pub struct CausePolicy {
    /// The part of the review that lists it.
    pub section: Section,
    /// The failure may well be gone in the next run, with nothing changed in the test or the application.
    pub may_pass_by_itself: bool,
    /// The failure says nothing of the test, so it stays out of the test's history and teaches no lesson.
    pub is_outage: bool,
}

impl Cause {
    pub fn policy(self) -> CausePolicy {
        let (section, may_pass_by_itself, is_outage) = match self {
            Self::ProductBug => (Section::Issues, false, false),
            Self::OutdatedTest | Self::AgentMistake => (Section::TestsToUpdate, false, false),
            Self::Timing => (Section::TestsToUpdate, true, false),
            Self::TestData => (Section::Setup, false, false),
            Self::Credentials => (Section::Setup, true, false),
            Self::Environment => (Section::Setup, true, true),
        };
        CausePolicy { section, may_pass_by_itself, is_outage }
    }
}
