//! Starts and stops the real applications in `tests/apps`.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use crate::{folder, loopback};

const APPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/apps");
const LOG: &str = "server.log";

/// Long, because the first start installs the application.
const START_DEADLINE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub struct Application {
    pub name: &'static str,
    folder: &'static str,
    /// What its start script takes before the port.
    arguments: &'static [&'static str],
    /// The name of its tests in Playwright, and of its floor.
    pub suite: &'static str,
    pub tests: usize,
}

pub const DJANGO: Application =
    Application { name: "The Django admin", folder: "django-admin", arguments: &["old"], suite: "django", tests: 19 };
pub const UPGRADED_DJANGO: Application = Application { arguments: &["new"], ..DJANGO };
pub const JUPYTERLAB: Application =
    Application { name: "JupyterLab", folder: "jupyterlab", arguments: &[], suite: "jupyterlab", tests: 12 };

impl Application {
    /// Copies the application's Reprise tests, without any recordings or history.
    pub fn copy_project(self, to: &Path) -> Result<()> {
        folder::copy_files(&Path::new(APPS).join(self.folder).join("project"), to)
    }
}

/// Dropping it kills the server and removes its data.
pub struct RunningApplication {
    address: SocketAddr,
    // The start script ends in `exec`, so this is the server itself.
    server: Child,
    data: TempDir,
}

impl RunningApplication {
    pub async fn start(application: Application) -> Result<Self> {
        eprintln!("{}: starting", application.name);
        let address = loopback::free_address().await?;
        let data = TempDir::new()?;
        let log = File::create(data.path().join(LOG))?;
        let script = Path::new(APPS).join(application.folder).join("start");
        let server = Command::new(&script)
            .args(application.arguments)
            .arg(address.port().to_string())
            .env("TMPDIR", data.path())
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("cannot start {}", script.display()))?;
        let mut running = Self { address, server, data };
        running.wait_until_listening().await?;
        Ok(running)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub async fn stop(mut self) -> Result<()> {
        self.server.kill().await.context("cannot stop the application")
    }

    async fn wait_until_listening(&mut self) -> Result<()> {
        let deadline = Instant::now() + START_DEADLINE;
        while TcpStream::connect(self.address).await.is_err() {
            if self.server.try_wait()?.is_some() || Instant::now() > deadline {
                let log = fs::read_to_string(self.data.path().join(LOG)).unwrap_or_default();
                bail!("the application did not start:\n{log}");
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }
}
