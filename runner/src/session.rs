//! A live session on this machine: a browser that takes steps as they come, set up as a run would set it up.

use reprise_domain::job::{Handoff, Job, JobSettings};
use reprise_domain::results::Status;
use reprise_domain::submission::Submission;
use reprise_engine::{Engine, SessionRequest};
use reprise_language::ids::TestId;
use reprise_language::suite::{Refusal, Suite};
use reprise_language::test::Test;
use std::collections::BTreeMap;
use tokio::sync::mpsc;

/// Why a session ended before it was closed.
#[derive(Debug, thiserror::Error)]
pub enum SessionEnded {
    #[error("{0}")]
    Refused(Refusal),
    #[error("it needs `{0}`, which does not pass. Call run_tests on that to see why")]
    UpstreamFailed(TestId),
    #[error("{0}")]
    Browser(String),
}

/// Runs the tests that `own` needs, in dependency order, and then keeps a browser open to serve the requests that
/// arrive on `turns`.
pub async fn hold_session(
    engine: &Engine,
    suite: &Suite,
    own: Test,
    project: &Submission,
    requests: mpsc::Receiver<SessionRequest>,
) -> Result<(), SessionEnded> {
    let (recordings, _) = project.read_recordings().map_err(SessionEnded::Refused)?;
    let settings = JobSettings::new(suite, false);
    let job_of = |test: Test, left: &BTreeMap<TestId, Handoff>| {
        let mut job = Job { assets: project.assets.clone(), ..settings.clone().job("session.1".into(), test) };
        for upstream in job.test.upstream() {
            job.inherited
                .inherit(left.get(upstream).cloned().unwrap_or_default(), job.test.login.as_ref() == Some(upstream));
        }
        job
    };
    let is_next = |test: &Test, left: &BTreeMap<_, _>| {
        test.id != own.id && !left.contains_key(&test.id) && test.upstream().all(|id| left.contains_key(id))
    };

    let mut left = BTreeMap::new();
    while let Some(test) = suite.tests.iter().find(|test| is_next(test, &left)) {
        let job = Job { recording: recordings.get(&test.id).cloned(), ..job_of(test.clone(), &left) };
        let (reports, _) = mpsc::channel(1);
        match engine.run(&job, reports, Default::default(), std::future::pending()).await {
            Some(outcome) if outcome.status == Status::Passed => left.insert(test.id.clone(), outcome.carry),
            _ => return Err(SessionEnded::UpstreamFailed(test.id.clone())),
        };
    }
    let blank = Test { steps: Vec::new(), after: Vec::new(), ..own };
    engine.converse(&job_of(blank, &left), requests).await.map_err(|failure| SessionEnded::Browser(failure.message))
}
