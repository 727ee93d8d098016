//! Reprise against Playwright Test on a real application, for which both also wait, and the floor under both.

use crate::application::{Application, RunningApplication};
use crate::comparison::Comparison;
use crate::folder::BenchFolder;
use crate::playwright::Playwright;
use crate::reprise::{BenchProject, Reprise};
use anyhow::Result;
use clap::Args;
use std::num::NonZeroU32;
use std::path::PathBuf;

#[derive(Args)]
pub struct RealOptions {
    /// Timed runs of each tool in each mode
    #[arg(long, default_value = "3")]
    rounds: NonZeroU32,

    /// How many tests each tool runs at once
    #[arg(long, default_value = "2")]
    workers: NonZeroU32,

    /// Copy both projects to this folder and keep them
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

pub async fn run(reprise: &Reprise, application: Application, options: RealOptions) -> Result<()> {
    let RealOptions { rounds, workers, keep } = options;
    let workspace = BenchFolder::new(keep)?;
    let playwright = Playwright::prepare(application.suite, &workspace.join("playwright"), reprise.browser()).await?;
    let running = RunningApplication::start(application).await?;
    let project = BenchProject { folder: workspace.join("reprise"), base_url: running.url(), tests: application.tests };
    application.copy_project(&project.folder)?;

    let comparison = Comparison { reprise, playwright: &playwright, project: &project, rounds, workers, broken: 0 };
    println!("{}. {}", application.name, comparison.run().await?);
    println!("\nThe floor: {}.", comparison.floor(application.suite).await?);
    running.stop().await
}
