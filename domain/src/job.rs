//! What a runner is given for one attempt, and what it hands back.

use crate::recording::Recording;
use crate::results::{Evidence, Status, StepResult, Trace};
use reprise_language::ids::{AttemptId, RunId, TestId};
use reprise_language::secret::Secret;
use reprise_language::settings::model::{Model, Usage};
use reprise_language::suite::{Environment, Suite};
use reprise_language::test::Test;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub run: RunId,
    pub attempt: AttemptId,
    pub model: Option<Model>,
    /// The model usage of the run's stored steps so far.
    pub spent: Usage,
    /// The W3C context of the run's trace.
    pub traceparent: String,
    pub test: Test,
    pub environment: Environment,
    pub recording: Option<Recording>,
    pub inherited: Handoff,
    /// Whether the test signs a role in, so that the runner must hand back its cookies and storage.
    pub keeps_session: bool,
    pub all_pictures: bool,
    /// Whether the review is trying a failed test again. Such an attempt takes no short cut.
    #[serde(default)]
    pub is_rerun: bool,
    /// The defect to seed, in a sensitivity run.
    #[serde(default)]
    pub defect: Option<crate::defects::Defect>,
    /// The uploads and scripts, keyed by path from the project root. They are sent as bytes, apart from the rest of the
    /// job.
    #[serde(skip)]
    pub assets: BTreeMap<String, Vec<u8>>,
}

/// What a test passes on to the tests that need it. It is stored only encrypted, and only while its run is open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Handoff {
    pub remembered: BTreeMap<String, Secret>,
    /// Cookies and storage, in the engine's own format.
    pub session: Option<Secret>,
}

/// The report of one finished step, with its secrets already masked.
#[derive(Clone, Debug, Default)]
pub struct StepReport {
    pub result: StepResult,
    pub evidence: Evidence,
    /// The page as HTML without scripts.
    pub snapshot: Option<String>,
    /// Whether the snapshot is left out because the page has not changed since the last one.
    pub same_page: bool,
    /// The attempt's trace, if this step has failed the test. The failure then stands even if its runner is lost.
    pub trace: Option<Box<Trace>>,
    /// A picture of the page, as a JPEG or a PNG.
    pub picture: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttemptOutcome {
    pub status: Status,
    /// Why the attempt has no verdict of its own, or what it lacks.
    pub reason: Option<String>,
    /// Whether no browser could be started, in which case no other attempt can work either.
    pub no_browser: bool,
    /// The test's new recording, if the recording has to change.
    pub recording: Option<Recording>,
    pub carry: Handoff,
    pub trace: Trace,
    /// The style sheets of the attempt's snapshots that the run does not have yet, keyed by address.
    pub sheets: BTreeMap<String, String>,
}

impl AttemptOutcome {
    pub fn unverifiable(reason: impl Into<String>) -> Self {
        let reason = Some(reason.into());
        Self {
            status: Status::Unverifiable,
            reason,
            no_browser: false,
            recording: None,
            carry: Handoff::default(),
            trace: Trace::default(),
            sheets: BTreeMap::new(),
        }
    }
}

pub fn picture_type(picture: &[u8]) -> &'static str {
    if picture_format(picture) == "png" { "image/png" } else { "image/jpeg" }
}

/// Returns a picture's file extension, `png` or `jpg`.
pub fn picture_format(picture: &[u8]) -> &'static str {
    if picture.starts_with(b"\x89PNG") { "png" } else { "jpg" }
}

/// The settings that all of a run's jobs share.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobSettings {
    environment: Environment,
    model: Option<Model>,
    pub strong: Option<Model>,
    all_pictures: bool,
    /// The tests that sign a role in.
    logins: BTreeSet<TestId>,
}

impl JobSettings {
    pub fn new(suite: &Suite, all_pictures: bool) -> Self {
        Self {
            environment: suite.environment.clone(),
            model: suite.model.clone(),
            strong: suite.strong.clone(),
            all_pictures,
            logins: suite.tests.iter().filter_map(|test| test.login.clone()).collect(),
        }
    }

    /// Makes a job that has no recording, no files and nothing from other tests yet.
    pub fn job(self, attempt: AttemptId, test: Test) -> Job {
        Job {
            run: attempt.run(),
            attempt,
            model: self.model,
            spent: Usage::default(),
            traceparent: String::new(),
            keeps_session: self.logins.contains(&test.id),
            test,
            environment: self.environment,
            recording: None,
            inherited: Handoff::default(),
            all_pictures: self.all_pictures,
            is_rerun: false,
            defect: None,
            assets: BTreeMap::new(),
        }
    }
}

impl Handoff {
    /// Takes in the handoff of an upstream test. Its session is taken only if it is the test that signs the role in.
    pub fn inherit(&mut self, upstream: Self, is_login: bool) {
        self.remembered.extend(upstream.remembered);
        if is_login {
            self.session = upstream.session;
        }
    }
}
