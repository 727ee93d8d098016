//! Tests of the services, assembled in this process on SQLite, with no browser, no runner and a paused clock.

mod access;
mod change_sets;
mod leases;
mod runs;

use crate::auth::Caller;
use crate::db::Database;
use crate::evidence::EvidenceStore;
use crate::runs::SubmitRequest;
use crate::scheduler::{Host, KnownNode, Metrics, NodePoll, NodeProfile};
use crate::services::{Foundation, Services, assemble};
use crate::vault::{self, Vault};
use reprise_domain::job::{AttemptOutcome, Job};
use reprise_domain::results::{Run, RunState, Status};
use reprise_domain::scheduling::Abilities;
use reprise_domain::submission::Submission;
use reprise_language::ids::{AttemptId, RunId};
use reprise_language::settings::BrowserName;
use reprise_proto::Reported;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

const LEASE_MS: i64 = 10_000;
const CONFIG: &str = "project: shop\nenvironments: {local: {base_url: \"http://127.0.0.1:1\"}}\n";
const STEPS: &str = "steps:\n  - I open \"/\"\n  - I see \"Products\"\n";

struct Server {
    services: Arc<Services>,
    admin: Caller,
    _data: tempfile::TempDir,
}

impl Server {
    async fn start() -> Self {
        let data = tempfile::tempdir().unwrap();
        let services = assemble(Foundation {
            db: Database::of_project(&data.path().join("server.db")).await.unwrap(),
            evidence: EvidenceStore::in_folder(data.path()).unwrap(),
            vault: Vault::new(&vault::random_secret()),
            host: Host::Server { lease: Duration::from_millis(LEASE_MS as u64), kafka: None },
            checkout: None,
            models: Default::default(),
            metrics: Metrics::default(),
            redis_url: None,
            egress_policy: Default::default(),
            public_url: None,
        });
        Self { services, admin: Caller::inside(), _data: data }
    }

    async fn submit(&self, submission: Submission) -> RunId {
        let request = SubmitRequest { submission, key: None, traceparent: String::new() };
        self.services.runs.submit(&self.admin, request).await.unwrap()
    }

    /// Polls as a runner with one free slot, which must be given a job.
    async fn take(&self, runner: &str) -> Job {
        let poll = NodePoll { node: node(runner), holding: [].into(), stopping: [].into(), partitions: [].into() };
        let answer = self.services.scheduler.poll(poll);
        let answer = tokio::time::timeout(Duration::from_secs(20), answer).await.expect("a job").unwrap();
        self.services.dispatcher.jobs(answer.grants).await.unwrap().remove(0)
    }

    async fn end(&self, runner: &str, attempt: &AttemptId, outcome: AttemptOutcome) {
        let reports = [(attempt.clone(), vec![Reported::Outcome(outcome.into())])];
        self.services.dispatcher.report(runner.into(), reports.into()).await.unwrap();
    }

    /// Moves the clock in one jump, and lets the scheduler see the new time.
    async fn jump(&self, milliseconds: i64) {
        self.services.db.paused_clock.fetch_add(milliseconds, Ordering::Relaxed);
        // A transaction that had begun before the jump cannot take this command, so the one that does has the new time.
        self.services.scheduler.queue(Default::default(), 0).await.unwrap();
    }

    /// Moves the clock a second at a time, as it moves while a coordinator is up.
    async fn pass(&self, seconds: i64) {
        for _ in 0..seconds {
            self.jump(1000).await;
        }
    }

    async fn run(&self, id: &RunId) -> Run {
        self.services.results.run(id).await.unwrap()
    }

    async fn ended(&self, id: &RunId) -> Run {
        let mut news = self.services.scheduler.followers.follow(id);
        while self.run(id).await.state == RunState::Running {
            tokio::time::timeout(Duration::from_secs(20), news.changed()).await.expect("the run ends").unwrap();
        }
        self.run(id).await
    }
}

fn node(name: &str) -> KnownNode {
    let abilities = Abilities { browsers: [BrowserName::Chromium].into(), ..Abilities::default() };
    let about =
        NodeProfile { name: name.to_owned(), slots: 1, abilities, lease_ms: LEASE_MS, ..NodeProfile::default() };
    KnownNode { id: name.into(), about }
}

/// Returns a project with these files besides `reprise.yaml`.
fn project(files: &[(&str, &str)]) -> Submission {
    let sources =
        [("reprise.yaml", CONFIG)].iter().chain(files).map(|&(path, text)| (path.to_owned(), text.to_owned()));
    Submission { sources: sources.collect(), ..Submission::default() }
}

fn passed() -> AttemptOutcome {
    AttemptOutcome { status: Status::Passed, reason: None, ..AttemptOutcome::unverifiable("") }
}
