//! How often the review names the right cause of an injected fault, beside retrying every failure twice.

use crate::application::{DJANGO, RunningApplication};
use crate::faults::{Catalogue, FaultApp, FaultReport, FaultTrial, SharedApps};
use crate::folder::BenchFolder;
use crate::reprise::Reprise;
use anyhow::{Context, Result, ensure};
use clap::Args;
use futures::{StreamExt, TryStreamExt, stream};
use std::path::PathBuf;

const AT_ONCE: usize = 2;

#[derive(Args)]
pub struct FaultsOptions {
    /// Run only the scenarios whose name contains this
    #[arg(long, value_name = "SUBSTRING", allow_hyphen_values = true)]
    only: Option<String>,

    /// Write the projects to this folder and keep them, with their history and evidence
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,

    /// Leave out the comparison with retrying every failure twice
    #[arg(long)]
    no_baseline: bool,

    /// List each wrong cause, with its finding and the step's error
    #[arg(long)]
    verbose: bool,
    /// Save the traces here, as domain/tests/faults.json.gz has them
    #[arg(long, value_name = "FILE")]
    fixtures: Option<PathBuf>,
}

pub async fn run(reprise: &Reprise, options: FaultsOptions) -> Result<()> {
    let catalogue = Catalogue::read()?;
    let only = options.only.unwrap_or_default();
    let scenarios: Vec<_> = catalogue.scenarios.iter().filter(|scenario| scenario.name.contains(&only)).collect();
    ensure!(!scenarios.is_empty(), "no scenario has {only:?} in its name");

    let needs_django = scenarios.iter().any(|scenario| scenario.app == FaultApp::Django);
    let admin = if needs_django { Some(RunningApplication::start(DJANGO).await?) } else { None };
    let shared = &SharedApps::new(
        reprise,
        &catalogue,
        BenchFolder::new(options.keep)?,
        admin.as_ref().map(RunningApplication::url),
    )?;
    let with_baseline = !options.no_baseline;

    let plays = scenarios.into_iter().map(|scenario| async move {
        let trial =
            FaultTrial::play(shared, scenario, with_baseline).await.with_context(|| format!("in {}", scenario.name))?;
        eprintln!("{}: {}", scenario.name, if trial.is_right() { "right" } else { "wrong" });
        anyhow::Ok(trial)
    });
    let mut trials: Vec<FaultTrial<'_>> = stream::iter(plays).buffer_unordered(AT_ONCE).try_collect().await?;
    trials.sort_by(|one, other| one.scenario.name.cmp(&other.scenario.name));
    if let Some(admin) = admin {
        admin.stop().await?;
    }

    if let Some(path) = &options.fixtures {
        crate::fixtures::write(path, &Vec::from_iter(trials.iter().map(FaultTrial::fixture)))?;
    }
    let report = FaultReport { trials };
    println!("{}", report.summary());
    if options.verbose {
        println!("\n{}", report.misses());
    }
    ensure!(report.escaped_bugs() == 0, "a persistent product bug ended verified or with exit 0");
    Ok(())
}
