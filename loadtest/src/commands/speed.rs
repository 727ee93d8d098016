//! Reprise against Playwright Test on the demo shop, where the application costs almost nothing.

use crate::comparison::Comparison;
use crate::folder::BenchFolder;
use crate::loopback::Server;
use crate::playwright::Playwright;
use crate::reprise::{BenchProject, Reprise};
use crate::suite;
use anyhow::Result;
use clap::Args;
use std::num::NonZeroU32;
use std::path::PathBuf;

const TESTS: usize = 40;
const WORKERS: NonZeroU32 = NonZeroU32::new(2).unwrap();

#[derive(Args)]
pub struct SpeedOptions {
    /// Timed runs of each tool in each mode
    #[arg(long, default_value = "5")]
    rounds: NonZeroU32,

    /// Break every fourth test, and time the red run
    #[arg(long)]
    broken: bool,

    /// Write the generated projects to this folder and keep them
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

pub async fn run(reprise: &Reprise, options: SpeedOptions) -> Result<()> {
    let workspace = BenchFolder::new(options.keep)?;
    let playwright = Playwright::prepare("shop", &workspace.join("playwright"), reprise.browser()).await?;
    let shop = Server::start(reprise_shop::app()).await?;
    let project = BenchProject { folder: workspace.join("reprise"), base_url: shop.url(), tests: TESTS };

    let mut tests = suite::generate(TESTS);
    let broken = if options.broken { TESTS / 4 } else { 0 };
    tests.iter_mut().step_by(4).take(broken).for_each(suite::BenchTest::break_last_step);
    suite::write_reprise_project(&tests, &project.folder)?;
    suite::write_playwright_specs(&tests, playwright.suite_folder())?;

    let comparison = Comparison {
        reprise,
        playwright: &playwright,
        project: &project,
        rounds: options.rounds,
        workers: WORKERS,
        broken,
    };
    let table = comparison.run().await?;
    println!("The demo shop, {} steps a test. {table}", suite::STEPS);
    Ok(())
}
