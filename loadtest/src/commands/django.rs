//! Reprise against Playwright Test on the Django admin, where both also wait for a real application.

use crate::comparison::Comparison;
use crate::django_admin::{self, DjangoAdmin};
use crate::folder::BenchFolder;
use crate::playwright::Playwright;
use crate::reprise::{BenchProject, Reprise};
use anyhow::Result;
use clap::Args;
use std::num::NonZeroU32;
use std::path::PathBuf;

const TESTS: usize = 19;

#[derive(Args)]
pub struct DjangoOptions {
    /// Timed runs of each tool in each mode
    #[arg(long, default_value = "3")]
    rounds: NonZeroU32,

    /// Copy both projects to this folder and keep them
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

pub async fn run(reprise: &Reprise, options: DjangoOptions) -> Result<()> {
    let workspace = BenchFolder::new(options.keep)?;
    let playwright = Playwright::prepare("django", &workspace.join("playwright"), reprise.browser()).await?;
    let admin = DjangoAdmin::start("old").await?;
    let project = BenchProject { folder: workspace.join("reprise"), base_url: admin.url(), tests: TESTS };
    django_admin::copy_project(&project.folder)?;

    let comparison =
        Comparison { reprise, playwright: &playwright, project: &project, rounds: options.rounds, broken: 0 };
    let table = comparison.run().await?;
    println!("The Django admin. {table}");
    admin.stop().await
}
