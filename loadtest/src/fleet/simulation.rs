//! A runner with no browser. It is the real runner but for the engine, so it speaks the real Kafka and gRPC protocols.

use super::{Act, now, workload};
use anyhow::{Context, Result, anyhow};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::{AttemptOutcome, Job, StepReport};
use reprise_domain::results::{ConsoleLine, Evidence, Status, StepResult, Trace};
use reprise_domain::review::trace_step;
use reprise_domain::scheduling::Abilities;
use reprise_language::secret::Secret;
use reprise_language::settings::BrowserName;
use reprise_proto::Link;
use reprise_runner::{Settings, Slots, Stop, Worker};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

const EVIDENCE_BYTES: usize = 2048;

#[derive(clap::Args)]
pub struct SimulationOptions {
    #[arg(long, env = "REPRISE_SERVER", value_delimiter = ',')]
    server: Vec<reqwest::Url>,
    #[arg(long, env = "REPRISE_NAME")]
    name: String,
    #[arg(long, env = "REPRISE_SLOTS")]
    slots: u32,
    /// How many times as long as it should each attempt takes
    #[arg(long)]
    slowness: u32,
    /// How many steps of each attempt have a snapshot of 2 KB for the object store
    #[arg(long)]
    snapshots: usize,
    /// Where each step is noted as it begins
    #[arg(long)]
    acts: PathBuf,
}

struct Simulation {
    acts: File,
    slowness: u32,
    snapshots: usize,
}

pub async fn run(
    SimulationOptions { server, name, slots, slowness, snapshots, acts }: SimulationOptions,
) -> Result<()> {
    let token = Secret::new(std::env::var("REPRISE_TOKEN").context("REPRISE_TOKEN is not set")?);
    let link = Link::remote(&server, Some(&token), None).map_err(|why| anyhow!(why))?;
    let abilities = Abilities { browsers: [BrowserName::Chromium].into(), ..Abilities::default() };
    let settings = Settings {
        name,
        slots: Slots::exactly(slots),
        abilities,
        egress_policy: reprise_model::EgressPolicy::default(),
    };
    let acts = File::options().create(true).append(true).open(acts)?;
    Ok(reprise_runner::run(link, settings, Stop::default(), |_| Simulation { acts, slowness, snapshots }).await?)
}

pub fn read_acts(file: &Path) -> Result<Vec<Act>> {
    let act = |line: &str| {
        let mut words = line.split(' ');
        Some(Act { at: words.next()?.parse().ok()?, test: words.next()?.to_owned(), attempt: words.next()?.to_owned() })
    };
    std::fs::read_to_string(file)?
        .lines()
        .map(|line| act(line).with_context(|| format!("`{line}` is no act")))
        .collect()
}

impl Worker for Simulation {
    async fn run(
        &self,
        job: &Job,
        steps: mpsc::Sender<StepReport>,
        cancel: CancellationToken,
        lapse: impl Future<Output = ()>,
    ) -> Option<AttemptOutcome> {
        tokio::select! {
            biased;
            () = lapse => None,
            () = cancel.cancelled() => Some(AttemptOutcome::unverifiable("the run was cancelled")),
            outcome = self.perform(job, steps) => Some(outcome),
        }
    }

    async fn close(&self) {}
}

impl Simulation {
    async fn perform(&self, job: &Job, reports: mpsc::Sender<StepReport>) -> AttemptOutcome {
        let length =
            job.test.about.tags.first().and_then(|tag| tag.parse().ok()).map_or(Duration::ZERO, Duration::from_millis);
        let pace = length * self.slowness / job.test.steps.len() as u32;
        let start = Instant::now();
        let mut status = Status::Passed;
        let mut trace = Trace::default();
        for (step, number) in job.test.steps.iter().zip(1..) {
            // One write, so that it is whole even if the process is killed.
            let _ = (&self.acts).write(format!("{} {} {}\n", now(), job.test.id, job.attempt).as_bytes());
            sleep_until(start + pace * number).await;
            let fails = workload::fails(job.test.id.as_str()) && number as usize == job.test.steps.len();
            status = if fails { Status::Failed } else { status };
            let result = StepResult {
                text: step.text.clone(),
                place: step.place.clone(),
                failure: fails
                    .then(|| Failure::new(FailureKind::Mismatch, "the title differs").comparing("Another", "Counter")),
                duration_ms: pace.as_millis() as u32,
                number,
                status,
                ..StepResult::default()
            };
            let evidence =
                Evidence { console: vec![ConsoleLine { level: "log".into(), text: noise() }], ..Evidence::default() };
            let snapshot = (number as usize <= self.snapshots).then(noise);
            let mut report = StepReport { result, evidence, snapshot, ..StepReport::default() };
            trace.steps.push(trace_step(step, &report, &job.environment));
            report.trace = fails.then(|| Box::new(trace.clone()));
            let _ = reports.send(report).await;
        }
        AttemptOutcome { status, trace, reason: None, ..AttemptOutcome::unverifiable("") }
    }
}

/// Random, so that the database cannot compress it away.
fn noise() -> String {
    let mut random = fastrand::Rng::new();
    std::iter::repeat_with(|| random.alphanumeric()).take(EVIDENCE_BYTES).collect()
}
