//! Runs `reprise run` and reads its JSON report.

use crate::process::{Finished, RunningProcess};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::process::Command;

const INHERITED: [&str; 5] = ["REPRISE_", "OTEL_", "GITHUB_", "GITLAB_", "CI_"];

pub struct Reprise {
    binary: PathBuf,
    browser: PathBuf,
}

/// A folder of tests, and the application that they run against.
pub struct BenchProject {
    pub folder: PathBuf,
    pub base_url: String,
    /// How many must pass, so that a run which leaves some out cannot look fast.
    pub tests: usize,
}

impl Reprise {
    pub fn locate(binary: Option<PathBuf>) -> Result<Self> {
        let binary = match binary {
            Some(path) => path,
            None => std::env::current_exe()?.with_file_name("reprise"),
        };
        // Absolute, because it is started from each project's folder.
        let binary = binary.canonicalize().with_context(|| {
            format!("cannot find {}; run `cargo build --release` or pass --reprise", binary.display())
        })?;
        let browser = which::which("chromium-headless-shell")
            .context("chromium-headless-shell is not on PATH; install the package of that name")?;
        Ok(Self { binary, browser })
    }

    pub fn browser(&self) -> &Path {
        &self.browser
    }

    /// The wall time of a run in which every test passed.
    pub async fn time(&self, project: &BenchProject, flags: &[&str]) -> Result<Duration> {
        let finished = self.start(project, flags)?.finish().await?;
        project.ensure_passed(&finished)?;
        Ok(finished.wall_time)
    }

    /// The wall time of a run in which just so many tests failed.
    pub async fn time_with_failures(
        &self,
        project: &BenchProject,
        flags: &[&str],
        failures: usize,
    ) -> Result<Duration> {
        if failures == 0 {
            return self.time(project, flags).await;
        }
        let finished = self.start(project, flags)?.finish().await?;
        let passed = RunJson::read(&finished)?.tests.iter().filter(|test| test.passed()).count();
        ensure!(passed + failures == project.tests, "Reprise passed {passed} tests of {}", project.tests);
        Ok(finished.wall_time)
    }

    /// The results of a run in which tests may fail.
    pub async fn results(&self, project: &BenchProject, flags: &[&str]) -> Result<Vec<TestJson>> {
        Ok(self.report(project, flags).await?.tests)
    }

    /// The whole report of a run in which tests may fail.
    pub async fn report(&self, project: &BenchProject, flags: &[&str]) -> Result<RunJson> {
        let run = self.start(project, flags)?.finish().await?;
        let report = RunJson::read(&run)?;
        ensure!(matches!(run.status.code(), Some(0 | 1)), "reprise failed ({}):\n{}", run.status, run.stderr);
        ensure!(report.tests.len() == project.tests, "Reprise ran {} tests, not {}", report.tests.len(), project.tests);
        Ok(report)
    }

    /// The time of each test of a run in which all passed, by its id.
    pub async fn time_each(&self, project: &BenchProject, flags: &[&str]) -> Result<Vec<(String, Duration)>> {
        let finished = self.start(project, flags)?.finish().await?;
        project.ensure_passed(&finished)?;
        let time = |test: TestJson| (test.id, Duration::from_millis(test.attempts[0].duration_ms.unwrap_or_default()));
        Ok(RunJson::read(&finished)?.tests.into_iter().map(time).collect())
    }

    /// Starts a run on 2 workers, unless the flags say otherwise. It has no reruns, which would add to a time and give a
    /// heal or a model a second try.
    pub fn start(&self, project: &BenchProject, flags: &[&str]) -> Result<RunningProcess> {
        RunningProcess::start(self.command(project).env("REPRISE_WORKERS", "2").arg("--no-reruns").args(flags))
    }

    pub fn command(&self, project: &BenchProject) -> Command {
        let mut command = self.bare_command();
        command.args(["run", "--base-url", project.base_url.as_str(), "--json"]).current_dir(&project.folder);
        command
    }

    pub fn bare_command(&self) -> Command {
        let mut command = Command::new(&self.binary);
        // Every option has a variable, and an inherited one could change the run or send it to a server.
        for (name, _) in std::env::vars_os() {
            if INHERITED.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.env("REPRISE_CHROMIUM", &self.browser);
        command
    }
}

impl BenchProject {
    /// A pass on a rerun does not count, since Playwright is given no retries.
    pub fn ensure_passed(&self, run: &Finished) -> Result<()> {
        let report = RunJson::read(run)?;
        let failures: Vec<String> = report.tests.iter().filter_map(TestJson::failure).collect();
        ensure!(failures.is_empty(), "tests did not pass in Reprise:\n{}", failures.join("\n"));
        ensure!(report.tests.len() == self.tests, "Reprise ran {} tests, not {}", report.tests.len(), self.tests);
        ensure!(run.status.success(), "reprise failed ({}):\n{}", run.status, run.stderr);
        Ok(())
    }
}

#[derive(Deserialize)]
pub struct RunJson {
    pub tests: Vec<TestJson>,
    pub model_calls: u64,
    pub model_tokens: u64,
    pub model_cost: Option<f64>,
}

impl RunJson {
    fn read(run: &Finished) -> Result<Self> {
        serde_json::from_str(&run.stdout)
            .with_context(|| format!("reprise printed no report ({}):\n{}", run.status, run.stderr))
    }
}

#[derive(Deserialize)]
pub struct TestJson {
    pub id: String,
    pub status: String,
    pub reason: Option<String>,
    #[serde(default)]
    pub healed: bool,
    attempts: Vec<AttemptJson>,
}

#[derive(Deserialize)]
struct AttemptJson {
    duration_ms: Option<u64>,
    steps: Vec<StepJson>,
}

#[derive(Deserialize)]
struct StepJson {
    text: String,
    status: String,
    #[serde(default)]
    error: serde_json::Value,
}

impl TestJson {
    pub fn passed(&self) -> bool {
        self.status == "passed"
    }

    /// The error of the first step that failed.
    pub fn step_error(&self) -> Option<String> {
        let error = &self.failed_step()?.error;
        Some(error.as_str().map_or_else(|| error.to_string(), str::to_owned))
    }

    /// The number of the first step that failed, counted from 1.
    pub fn failed_at(&self) -> Option<usize> {
        let mut attempts = self.attempts.iter();
        attempts.find_map(|attempt| Some(attempt.steps.iter().position(|step| step.status == "failed")? + 1))
    }

    fn failed_step(&self) -> Option<&StepJson> {
        self.attempts.iter().flat_map(|attempt| &attempt.steps).find(|step| step.status == "failed")
    }

    fn failure(&self) -> Option<String> {
        if self.passed() && self.attempts.len() == 1 {
            return None;
        }
        let failed = self.failed_step();
        let detail = failed.map(|step| format!("\n    {}: {}", step.text, step.error)).unwrap_or_default();
        Some(format!("  {}: {} (attempts: {}){detail}", self.id, self.status, self.attempts.len()))
    }
}
