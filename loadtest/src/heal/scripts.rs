//! Compiles and runs the scripts in `playwright/heal`.

use super::case::Generated;
use crate::playwright::{Playwright, SOURCES};
use crate::process::RunningProcess;
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::fs;
use std::path::{Path, PathBuf};
use tokio::process::Command;

const SUITE: &str = "heal";
const COMPILER: &str = "node_modules/typescript/bin/tsc";

pub struct Scripts {
    compiled: PathBuf,
    folder: PathBuf,
    browser: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Half {
    Tuning,
    HeldOut,
}

#[derive(Clone, Copy)]
pub enum LocatorBaseline {
    Role,
    Xpath,
}

impl Scripts {
    /// The scripts keep everything that they write inside `folder`.
    pub async fn compile(folder: &Path, browser: &Path) -> Result<Self> {
        let playwright = Playwright::prepare(SUITE, &folder.join("playwright"), browser).await?;
        let compiled = playwright.suite_folder().to_owned();
        let mut command = Command::new("node");
        command.args([COMPILER, "--project", SUITE, "--noCheck", "--outDir"]).arg(&compiled).current_dir(SOURCES);
        succeed(&mut command, "compiling the scripts").await?;
        Ok(Self { compiled, folder: folder.to_owned(), browser: browser.to_owned() })
    }

    pub async fn generate(&self, half: Half, seed: u64, only: &str, django_url: &str) -> Result<Generated> {
        let seed = seed.to_string();
        let mut command = self.command("generate.js");
        command.arg(Path::new(SOURCES).join(SUITE)).args([half.name(), seed.as_str(), only, django_url]);
        succeed(&mut command, "making and verifying the changes").await?;
        let cases = fs::read_to_string(self.folder.join("cases.json")).context("cannot read the generated cases")?;
        Ok(serde_json::from_str(&cases)?)
    }

    pub async fn try_baseline(&self, baseline: LocatorBaseline, site_url: &str) -> Result<()> {
        let locator = match baseline {
            LocatorBaseline::Role => "role",
            LocatorBaseline::Xpath => "xpath",
        };
        let mut command = self.command("baseline.js");
        command.args([locator, site_url]);
        succeed(&mut command, &format!("running the {locator} baseline")).await
    }

    fn command(&self, script: &str) -> Command {
        let mut command = Command::new("node");
        command.arg(self.compiled.join(script)).arg(&self.browser).arg(&self.folder);
        command
    }
}

impl Half {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tuning => "tuning",
            Self::HeldOut => "held-out",
        }
    }
}

impl LocatorBaseline {
    pub const ALL: [Self; 2] = [Self::Role, Self::Xpath];

    pub fn title(self) -> &'static str {
        match self {
            Self::Role => "Role locator",
            Self::Xpath => "Recorded XPath",
        }
    }
}

async fn succeed(command: &mut Command, task: &str) -> Result<()> {
    eprintln!("{task}");
    let run = RunningProcess::start(command)?.finish().await?;
    ensure!(run.status.success(), "{task} failed ({}):\n{}{}", run.status, run.stdout, run.stderr);
    Ok(())
}
