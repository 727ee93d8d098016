//! How often Reprise heals a changed page, refuses, or acts on the wrong element, beside two plain locators.

use crate::application::{RunningApplication, UPGRADED_DJANGO};
use crate::folder::BenchFolder;
use crate::heal::{Half, HealReport, HealSite, LocatorBaseline, PageVersion, Scripts, fixtures, record, replay};
use crate::reprise::Reprise;
use anyhow::{Result, ensure};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct HealOptions {
    /// The pages and rewordings to use; figures worth publishing come from the held-out half
    #[arg(long, value_enum, default_value = "held-out")]
    half: Half,

    /// Decides which changes each control gets, and their wordings
    #[arg(long, default_value = "1", value_name = "N")]
    seed: u64,

    /// Run only the cases whose name (page--control--change) contains this
    #[arg(long, value_name = "SUBSTRING", allow_hyphen_values = true)]
    only: Option<String>,

    /// Write the pages and the project to this folder and keep them
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,

    /// Leave out the role locator and the XPath
    #[arg(long)]
    no_baselines: bool,

    /// List each case that was dropped or not healed, and each wrong action
    #[arg(long)]
    verbose: bool,
    /// Save the observations here, as domain/tests/heals.json.gz has them
    #[arg(long, value_name = "FILE")]
    fixtures: Option<PathBuf>,
}

pub async fn run(reprise: &Reprise, options: HealOptions) -> Result<()> {
    let workspace = BenchFolder::new(options.keep)?;
    let folder = workspace.join("heal");
    // A heal kept from an earlier run would be replayed rather than found.
    ensure!(!folder.exists(), "{} exists; remove it or keep this run elsewhere", folder.display());
    let scripts = Scripts::compile(&folder, reprise.browser()).await?;

    let admin = RunningApplication::start(UPGRADED_DJANGO).await?;
    let only = options.only.unwrap_or_default();
    let generated = scripts.generate(options.half, options.seed, &only, &admin.url()).await?;
    admin.stop().await?;
    ensure!(!generated.cases.is_empty(), "no case that counts has {only:?} in its name");

    let site = HealSite::start(folder.join("site")).await?;
    let recording = record(reprise, &site, folder.join("reprise"), generated.cases).await?;
    site.show(PageVersion::Changed);
    let trials = replay(reprise, &site, &recording).await?;

    if let Some(path) = &options.fixtures {
        crate::fixtures::write(path, &fixtures(&recording, &trials).await?)?;
    }
    let mut baselines = Vec::new();
    if !options.no_baselines {
        for baseline in LocatorBaseline::ALL {
            scripts.try_baseline(baseline, &site.url()).await?;
            baselines.push((baseline, site.take_actions()));
        }
    }

    let report = HealReport { trials, baselines, dropped: &generated.dropped, unrecorded: &recording.unrecorded };
    println!("The {} half, seed {}. {}", options.half.name(), options.seed, report.summary());
    if options.verbose {
        println!("\n{}", report.details());
    }
    Ok(())
}
