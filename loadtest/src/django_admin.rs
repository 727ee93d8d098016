//! Starts and stops the Django admin in `tests/apps/django-admin`.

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

const APP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/apps/django-admin");
const LOG: &str = "server.log";

/// Long, because the first start installs Django.
const START_DEADLINE: Duration = Duration::from_secs(300);

/// Dropping it kills the server and removes its data.
pub struct DjangoAdmin {
    address: SocketAddr,
    // The start script ends in `exec`, so this is the server itself.
    server: Child,
    data: TempDir,
}

impl DjangoAdmin {
    /// `version` is `old` or `new`.
    pub async fn start(version: &str) -> Result<Self> {
        eprintln!("starting the Django admin");
        let address = loopback::free_address().await?;
        let data = TempDir::new()?;
        let log = File::create(data.path().join(LOG))?;
        let script = Path::new(APP).join("start");
        let server = Command::new(&script)
            .arg(version)
            .arg(address.port().to_string())
            .env("TMPDIR", data.path())
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("cannot start {}", script.display()))?;
        let mut admin = Self { address, server, data };
        admin.wait_until_listening().await?;
        Ok(admin)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub async fn stop(mut self) -> Result<()> {
        self.server.kill().await.context("cannot stop the Django admin")
    }

    async fn wait_until_listening(&mut self) -> Result<()> {
        let deadline = Instant::now() + START_DEADLINE;
        while TcpStream::connect(self.address).await.is_err() {
            if self.server.try_wait()?.is_some() || Instant::now() > deadline {
                let log = fs::read_to_string(self.data.path().join(LOG)).unwrap_or_default();
                bail!("the Django admin did not start:\n{log}");
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }
}

/// Copies the application's Reprise tests, without any recordings or history.
pub fn copy_project(to: &Path) -> Result<()> {
    folder::copy_files(&Path::new(APP).join("project"), to)
}
