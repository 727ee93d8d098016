//! Runs a suite from `loadtest/playwright` in Playwright Test.

use crate::folder;
use crate::process::RunningProcess;
use crate::reprise::BenchProject;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::process::Command;

pub const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/playwright");
const SHARED_FILES: [&str; 3] = ["package.json", "settings.ts", "fixtures.ts"];
const CLI: &str = "node_modules/@playwright/test/cli.js";

pub struct Playwright {
    suite_folder: PathBuf,
    browser: PathBuf,
}

impl Playwright {
    /// Copies `suite` to `root`, so that a run writes nothing into the checkout.
    pub async fn prepare(suite: &str, root: &Path, browser: &Path) -> Result<Self> {
        let sources = Path::new(SOURCES);
        install(sources).await?;
        let suite_folder = root.join(suite);
        folder::copy_files(&sources.join(suite), &suite_folder)?;
        for name in SHARED_FILES {
            fs::copy(sources.join(name), root.join(name)).with_context(|| format!("cannot copy {name}"))?;
        }
        let modules = root.join("node_modules");
        if !modules.exists() {
            std::os::unix::fs::symlink(sources.join("node_modules"), &modules)
                .with_context(|| format!("cannot link {}", modules.display()))?;
        }
        Ok(Self { suite_folder, browser: browser.to_owned() })
    }

    pub fn suite_folder(&self) -> &Path {
        &self.suite_folder
    }

    /// The wall time of a run in which the counterpart of every test of `project` passed, but for so many `failures`.
    pub async fn time(&self, project: &BenchProject, flags: &[&str], failures: usize) -> Result<Duration> {
        Ok(self.run(project, flags, failures).await?.0)
    }

    /// The time of each test of a run in which all passed, by its title.
    pub async fn time_each(&self, project: &BenchProject, flags: &[&str]) -> Result<Vec<(String, Duration)>> {
        let (_, report) = self.run(project, flags, 0).await?;
        let specs = report.suites.into_iter().flat_map(|suite| suite.specs);
        Ok(specs
            .map(|Spec { title, tests: [SpecTest { results: [result] }] }| {
                (title, Duration::from_millis(result.duration))
            })
            .collect())
    }

    /// The wall time of `floor/`, which does what the suite does with neither tool.
    pub async fn time_floor(&self, suite: &str, project: &BenchProject, workers: NonZeroU32) -> Result<Duration> {
        let mut compile = Command::new("npx");
        compile.args(["tsc", "--project", "floor", "--noCheck"]).current_dir(SOURCES);
        let compiled = RunningProcess::start(&mut compile)?.finish().await?;
        ensure!(compiled.status.success(), "the floor does not compile:\n{}", compiled.stdout);

        let mut command = Command::new("node");
        command.args(["floor/.build/floor/main.js", suite]).current_dir(SOURCES);
        command.env("BASE_URL", &project.base_url).env("CHROMIUM", &self.browser).env("WORKERS", workers.to_string());
        let run = RunningProcess::start(&mut command)?.finish().await?;
        let passed = serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap_or_default()["passed"].take();
        ensure!(passed == project.tests, "the floor passed {passed} flows of {}:\n{}", project.tests, run.stderr);
        Ok(run.wall_time)
    }

    async fn run(
        &self,
        project: &BenchProject,
        flags: &[&str],
        failures: usize,
    ) -> Result<(Duration, PlaywrightReport)> {
        // Playwright would otherwise delete the last run's traces on the clock.
        let results = self.suite_folder.join("test-results");
        if results.exists() {
            fs::remove_dir_all(&results)?;
        }
        let report = results.join("report.json");

        // Not through npx, whose own start-up would count against Playwright.
        let mut command = Command::new("node");
        command
            .arg(Path::new(SOURCES).join(CLI))
            .args(["test", "--reporter=dot,json"])
            .args(flags)
            .env("BASE_URL", &project.base_url)
            .env("CHROMIUM", &self.browser)
            .env("PLAYWRIGHT_JSON_OUTPUT_FILE", &report)
            .current_dir(&self.suite_folder);
        let run = RunningProcess::start(&mut command)?.finish().await?;
        ensure!(
            run.status.success() || failures > 0,
            "Playwright failed ({}):\n{}{}",
            run.status,
            run.stdout,
            run.stderr
        );

        let report = fs::read_to_string(&report).context("Playwright wrote no report")?;
        let report: PlaywrightReport = serde_json::from_str(&report)?;
        let passed = report.stats.expected;
        ensure!(passed + failures == project.tests, "Playwright passed {passed} tests of {}", project.tests);
        Ok((run.wall_time, report))
    }
}

async fn install(sources: &Path) -> Result<()> {
    if sources.join(CLI).exists() {
        return Ok(());
    }
    eprintln!("installing Playwright Test");
    let mut command = Command::new("npm");
    command.args(["ci", "--no-audit", "--no-fund"]).current_dir(sources);
    let run = RunningProcess::start(&mut command)?.finish().await?;
    ensure!(run.status.success(), "`npm ci` failed in {}:\n{}", sources.display(), run.stderr);
    Ok(())
}

#[derive(Deserialize)]
struct PlaywrightReport {
    stats: Stats,
    suites: Vec<Suite>,
}

#[derive(Deserialize)]
struct Suite {
    specs: Vec<Spec>,
}

#[derive(Deserialize)]
struct Spec {
    title: String,
    tests: [SpecTest; 1],
}

#[derive(Deserialize)]
struct SpecTest {
    results: [SpecResult; 1],
}

#[derive(Deserialize)]
struct SpecResult {
    duration: u64,
}

#[derive(Deserialize)]
struct Stats {
    expected: usize,
}
