//! Tests of the services, assembled in this process on SQLite, with no browser, no runner and a paused clock.

mod access;
mod change_sets;
mod leases;
mod repairs;
mod runs;
mod two_people;

use crate::auth::Caller;
use crate::corrections::{CorrectedStep, MarkRequest};
use crate::db::Database;
use crate::error::Result;
use crate::evidence::EvidenceStore;
use crate::runs::SubmitRequest;
use crate::scheduler::{Host, KnownNode, Metrics, NodePoll, NodeProfile};
use crate::services::{Foundation, Services, assemble};
use crate::vault::{self, Vault};
use reprise_domain::corrections::{Mark, MarkKind, Receipt, Repair};
use reprise_domain::job::{AttemptOutcome, Job, StepReport};
use reprise_domain::results::{Run, RunState, Status, StepResult};
use reprise_domain::scheduling::Abilities;
use reprise_domain::submission::Submission;
use reprise_language::ids::{AttemptId, RunId};
use reprise_language::settings::BrowserName;
use reprise_language::suite::SuiteOptions;
use reprise_language::test::Step;
use reprise_proto::{Reported, ReportedStep};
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

    /// Runs the one stored test, whose steps all pass, and gives the run with the steps that its job had.
    async fn run_stored(&self, branch: Option<&str>, status: Status) -> (Run, Vec<Step>) {
        let mut options = SuiteOptions { no_reruns: true, ..SuiteOptions::default() };
        options.context.branch = branch.map(str::to_owned);
        let run = self.services.runs.start(&self.admin, "shop", options, None).await.unwrap();
        let job = self.take("one").await;
        let report = |(number, Step { text, place, .. }): (u32, Step)| {
            let result = StepResult { number, text, place, status: Status::Passed, ..StepResult::default() };
            Reported::Step(ReportedStep::new(StepReport { result, ..StepReport::default() }, None).into())
        };
        let reports = [(job.attempt.clone(), (1..).zip(job.test.steps.clone()).map(report).collect())];
        self.services.dispatcher.report("one".into(), reports.into()).await.unwrap();
        self.end("one", &job.attempt, AttemptOutcome { status, ..passed() }).await;
        (self.ended(&run).await, job.test.steps)
    }

    /// `seen` is what the person has been shown that the step says by now.
    async fn repair(&self, run: &Run, step: usize, repair: Repair, seen: Option<&str>) -> Result<String> {
        let test = &run.tests[0];
        let attempt = &test.attempts[0];
        let at = CorrectedStep { run, test, attempt, step: &attempt.steps[step - 1], seen: seen.map(str::to_owned) };
        self.services.corrections.repair(&self.admin, at, repair).await
    }

    /// Marks a step as a false pass that should have expected this.
    async fn mark(&self, run: &Run, step: u32, expectation: &str) -> Result<Receipt> {
        let mark = Mark { kind: MarkKind::FalsePass, expectation: Some(expectation.to_owned()), ..Mark::default() };
        let run = run.id.clone();
        let request =
            MarkRequest { run, test: String::new(), step, mark, is_preview: false, proposes: false, seen: None };
        self.services.corrections.mark(&self.admin, request).await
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

/// Returns a recording in which `I click "OLD"` has healed to a button with the new name.
fn healed(old: &str, new: &str) -> String {
    format!(
        "version: 1\nsteps:\n- step: I click \"{old}\"\n  action: click\n  elements:\n  - {{role: button, names: [{old}], tag: button}}\n  \
         heals:\n  - {{element: 0, words: '\"{new}\"', score: 1.0, margin: 0.6, by: rules, round: 1, \
         to: {{role: button, names: [{new}], tag: button}}}}\n"
    )
}
