//! Open-loop submissions to a fleet, with faults if they are asked for, and an audit of every attempt.

use crate::fleet::audit::{Audit, audit};
use crate::fleet::client::{self, Told};
use crate::fleet::faults::{self, FleetFault};
use crate::fleet::report::{self, percentiles};
use crate::fleet::stage::{FleetStage, Layout};
use crate::fleet::workload::{self, SimulatedTest};
use crate::fleet::{now, simulation, site};
use crate::loopback::Server;
use crate::reprise::Reprise;
use crate::resources;
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use reprise_language::files::parse_duration;
use std::path::PathBuf;
use std::sync::PoisonError;
use std::time::Duration;
use tokio::time::{Instant, sleep, sleep_until, timeout};

#[derive(clap::Args)]
pub struct LoadOptions {
    /// How many tests are submitted
    #[arg(long, default_value_t = 10_000)]
    tests: usize,
    /// How many a second, whether or not the fleet keeps up
    #[arg(long, default_value_t = 100.0)]
    rate: f64,
    /// How many make one run
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    run_size: u16,
    /// How long an attempt takes, on average
    #[arg(long, default_value = "4s", value_parser = parse_duration)]
    length: Duration,
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    coordinators: u8,
    #[arg(long, default_value_t = 10)]
    nodes: usize,
    /// On each node
    #[arg(long, default_value_t = 100)]
    slots: u32,
    /// Use real runners and browsers
    #[arg(long)]
    browsers: bool,
    /// How many steps of a simulated attempt also put a snapshot in the object store
    #[arg(long, default_value_t = 0)]
    snapshots: usize,
    /// Export traces to Jaeger
    #[arg(long)]
    traces: bool,
    /// The faults, in order, or with no value all of them. Some tests then fail, and some share a lock
    #[arg(long, value_delimiter = ',', num_args = 0..)]
    faults: Option<Vec<FleetFault>>,
    /// Give up after this long
    #[arg(long, default_value = "20m", value_parser = parse_duration)]
    limit: Duration,
    /// Write a plot, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Keep the processes' logs in this folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

/// So that faults need not last long to outlast it.
const SHORT_LEASE: Duration = Duration::from_secs(6);

pub async fn run(reprise: &Reprise, options: LoadOptions) -> Result<()> {
    ensure!(options.rate > 0.0 && options.tests > 0, "--rate and --tests must be above 0");
    let faults = options
        .faults
        .as_ref()
        .map_or(&[][..], |given| if given.is_empty() { FleetFault::value_variants() } else { given });
    let layout = Layout {
        coordinators: options.coordinators.into(),
        nodes: vec![1; options.nodes],
        slots: options.slots,
        browsers: options.browsers,
        snapshots: options.snapshots,
        traces: options.traces,
        ..if faults.is_empty() {
            Layout::default()
        } else {
            Layout { partitions: 6, lease: SHORT_LEASE, ..Layout::default() }
        }
    };
    let clicks = site::Acts::default();
    let site = Server::start(site::app(clicks.clone())).await?;
    let mut stage = FleetStage::start(reprise, layout, options.keep.clone()).await?;
    let link = stage.link.clone();
    let start = now();
    let busy_before = resources::machine_cpu()?;
    let work = async { tokio::try_join!(submit_all(&link, &options, site.url()), faults::inflict(&mut stage, faults)) };
    let (told, done) = timeout(options.limit, work).await.context("some accepted runs did not end in time")??;
    let busy = resources::machine_cpu()? - busy_before;
    let coordinators = stage.coordinators.iter().filter_map(|child| child.id());
    let used = coordinators.map(resources::used_so_far).collect::<Result<Vec<_>>>()?;
    if !faults.is_empty() {
        // Whatever is late has the time to do its harm.
        sleep(SHORT_LEASE).await;
    }
    let mut acts = simulation::read_acts(&stage.folder.join("acts"))?;
    acts.append(&mut clicks.lock().unwrap_or_else(PoisonError::into_inner));
    let stored: f64 = stage.query("SELECT pg_database_size(current_database())").await?.parse()?;
    let audit = audit(&stage, &told, options.tests, acts).await?;
    let attempts = audit.samples.len().max(1);
    println!("| Measure | Result |\n|---|---|");
    print_flow(&audit, told.len(), start);
    println!(
        "| CPU for an attempt: coordinators, whole machine | {:.2?}, {:.2?} |",
        used.iter().map(|(_, cpu)| *cpu).sum::<Duration>() / attempts as u32,
        busy / attempts as u32
    );
    println!(
        "| Peak memory of a coordinator | {:.0} MB |",
        used.iter().map(|(peak, _)| *peak).max().unwrap_or(0) as f64 / 1e6
    );
    println!("| Database for an attempt | {:.0} kB |", stored / 1e3 / attempts as f64);
    println!("| Audit | {} breaches; {} files read back |", audit.breaches.len(), audit.files);
    options.plot.iter().try_for_each(|path| report::plot(path, start, &audit.samples, &done))?;
    ensure!(
        audit.breaches.is_empty(),
        "the audit failed:\n{}",
        audit.breaches[..audit.breaches.len().min(20)].join("\n")
    );
    let must_lose = faults.iter().any(|fault| matches!(fault, FleetFault::KillRunner | FleetFault::FreezeRunner));
    ensure!(!must_lose || !audit.lost.is_empty(), "no attempt was lost, so the faults showed nothing");
    ensure!(audit.ways.contains_key("kafka"), "no attempt came by Kafka");
    Ok(())
}

async fn submit_all(link: &reprise_proto::Link, options: &LoadOptions, base_url: String) -> Result<Vec<Told>> {
    let size = usize::from(options.run_size);
    let (start, start_at) = (Instant::now(), now());
    let test = |number: usize| {
        let kind = match (options.faults.is_some(), number % 100) {
            (true, 7) => "-fails",
            (true, 13 | 14) if number % 1000 < 100 => "-locked",
            _ => "",
        };
        let share = 0.5 + fastrand::Rng::with_seed(number as u64).f64();
        SimulatedTest { id: format!("t{number}{kind}"), length: options.length.mul_f64(share) }
    };
    let test = &test;
    let base_url = &base_url;
    let clients = (0..options.tests).step_by(size).map(async |first| {
        let delay = Duration::from_secs_f64(first as f64 / options.rate);
        sleep_until(start + delay).await;
        let tests: Vec<SimulatedTest> = (first..options.tests.min(first + size)).map(test).collect();
        let run = client::submit(link, &workload::submission(&format!("from-{first}"), base_url, &tests)).await?;
        client::watch(link, run, start_at + delay.as_millis() as i64).await
    });
    futures::TryStreamExt::try_collect(clients.collect::<futures::stream::FuturesUnordered<_>>()).await
}

fn print_flow(audit: &Audit, runs: usize, start: i64) {
    let mut ends: Vec<i64> = audit.samples.iter().map(|sample| sample.finished_at).collect();
    ends.sort_unstable();
    let count = ends.len();
    let whole = ends.last().map_or(1, |end| end - start) as f64;
    let middle = ends.get(count * 9 / 10).zip(ends.get(count / 10)).map_or(1, |(late, early)| late - early) as f64;
    let listed = |counts: &std::collections::BTreeMap<String, usize>| {
        counts.iter().map(|(what, count)| format!("{what}: {count}")).collect::<Vec<_>>().join("; ")
    };
    println!("| Runs, tests, attempts with a result | {runs}, {}, {count} in {:.1} s |", audit.tests, whole / 1e3);
    println!(
        "| Attempts a second: overall, over the middle 80% | {:.1}, {:.1} |",
        count as f64 * 1e3 / whole,
        count as f64 * 800.0 / middle
    );
    println!(
        "| From ready to started | {} |",
        percentiles(audit.samples.iter().map(|sample| sample.started_at - sample.ready_at))
    );
    println!(
        "| From the submission being due to started | {} |",
        percentiles(audit.samples.iter().map(|sample| sample.started_at - sample.due_at))
    );
    println!("| Claims | {} |", listed(&audit.ways));
    if !audit.lost.is_empty() {
        println!("| Lost attempts | {}; tests given up: {} |", listed(&audit.lost), audit.given_up);
    }
}
