//! Runs a program to its end and times it.

use anyhow::{Context, Result};
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};
use tokio::process::{Child, Command};

/// Far longer than any benchmark needs, so that only a hang meets it.
const DEADLINE: Duration = Duration::from_secs(15 * 60);

/// Dropping it kills the process.
pub struct RunningProcess {
    program: String,
    child: Child,
    started: Instant,
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    pub wall_time: Duration,
}

impl RunningProcess {
    pub fn start(command: &mut Command) -> Result<Self> {
        let program = command.as_std().get_program().to_string_lossy().into_owned();
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let started = Instant::now();
        let child = command.spawn().with_context(|| format!("cannot start {program}"))?;
        Ok(Self { program, child, started })
    }

    pub fn id(&self) -> u32 {
        self.child.id().expect("only `finish` waits for the process, and it consumes `self`")
    }

    pub async fn finish(self) -> Result<Finished> {
        let Self { program, child, started } = self;
        let output = tokio::time::timeout(DEADLINE, child.wait_with_output())
            .await
            .with_context(|| format!("{program} was still running after {DEADLINE:?}"))??;
        Ok(Finished {
            wall_time: started.elapsed(),
            status: output.status,
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }
}
