//! A fleet for one measurement: the services, a database of its own, and coordinator and runner processes.

use crate::folder::BenchFolder;
use crate::loopback::free_address;
use crate::process::RunningProcess;
use crate::reprise::Reprise;
use anyhow::{Context, Result, anyhow, ensure};
use reprise_language::secret::Secret;
use reprise_proto::{Link, v1};
use std::collections::BTreeMap;
use std::fs::File;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;
use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep};

const SERVICES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../infra/services");
const TO_START: Duration = Duration::from_secs(90);
/// For consumer groups to settle.
const TO_SETTLE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Layout {
    pub coordinators: usize,
    /// How many times as long as it should an attempt takes on each simulated node.
    pub nodes: Vec<u32>,
    pub slots: u32,
    pub partitions: u32,
    pub lease: Duration,
    pub browsers: bool,
    pub snapshots: usize,
    pub traces: bool,
    /// SQLite and files in place of the services.
    pub embedded: bool,
}

impl Default for Layout {
    fn default() -> Self {
        let lease = Duration::from_secs(20);
        let (browsers, snapshots, traces, embedded) = Default::default();
        Self { coordinators: 1, nodes: vec![1], slots: 1, partitions: 24, lease, browsers, snapshots, traces, embedded }
    }
}

/// Dropping it kills its processes.
pub struct FleetStage<'r> {
    pub layout: Layout,
    pub link: Link,
    pub coordinators: Vec<Child>,
    pub runners: Vec<Child>,
    pub folder: BenchFolder,
    pub variables: BTreeMap<String, String>,
    pub token: String,
    addresses: Vec<SocketAddr>,
    reprise: &'r Reprise,
    _database: DatabaseKind,
}

/// The server's URL, and the name of a database that is dropped with this.
struct DatabaseKind(String, String);

impl<'r> FleetStage<'r> {
    /// `infra/services start` must have been run.
    pub async fn start(reprise: &'r Reprise, layout: Layout, keep: Option<PathBuf>) -> Result<Self> {
        let listed = output(Command::new(SERVICES).arg("env")).await.context("run `infra/services start` first")?;
        let pairs = listed.lines().filter_map(|line| line.split_once('='));
        let mut variables: BTreeMap<String, String> =
            pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let name = format!("load_{:08x}", fastrand::u32(..));
        let token = format!("{:032x}", fastrand::u128(..));
        let shared = variables.get("REPRISE_DATABASE_URL").context("infra/services has no database")?.clone();
        psql(&shared, &format!("CREATE DATABASE {name}")).await.context("run `infra/services start` first")?;
        let own = shared.rsplit_once('/').map(|(server, _)| format!("{server}/{name}")).unwrap_or_default();
        variables.extend([
            ("REPRISE_DATABASE_URL".into(), own),
            ("REPRISE_EVIDENCE_URL".into(), format!("s3://reprise/{name}")),
        ]);
        variables.retain(|name, _| !layout.embedded && (layout.traces || !name.starts_with("OTEL_")));
        let mut addresses = Vec::new();
        for _ in 0..layout.coordinators {
            addresses.push(free_address().await?);
        }
        let urls =
            addresses.iter().map(|address| format!("http://{address}").parse()).collect::<Result<Vec<_>, _>>()?;
        let link = Link::remote(&urls, Some(&Secret::new(&token)), None).map_err(|why| anyhow!(why))?;
        let folder = BenchFolder::new(keep)?;
        let _database = DatabaseKind(shared, name);
        let (coordinators, runners) = Default::default();
        crate::folder::write(&folder.join("acts"), "")?;
        let mut stage =
            Self { layout, link, coordinators, runners, folder, variables, addresses, token, reprise, _database };
        for index in 0..stage.layout.coordinators {
            stage.coordinators.push(stage.coordinator(index)?);
        }
        for index in 0..stage.layout.nodes.len() {
            stage.runners.push(stage.runner(index)?);
        }
        stage.until_all_have_joined().await?;
        sleep(TO_SETTLE).await;
        Ok(stage)
    }

    pub fn coordinator(&self, index: usize) -> Result<Child> {
        let mut command = self.reprise.bare_command();
        command.args(["serve", "--slots", "0", "--listen", &self.addresses[index].to_string()]);
        command.arg("--data").arg(self.folder.join(&format!("data-{index}"))).envs(&self.variables);
        command
            .env("REPRISE_ADMIN_TOKEN", &self.token)
            .env("REPRISE_LEASE", format!("{}s", self.layout.lease.as_secs()));
        self.spawn(
            command.env("REPRISE_KAFKA_PARTITIONS", self.layout.partitions.to_string()),
            &format!("coordinator-{index}"),
        )
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.addresses[0])
    }

    /// The runners prefer different coordinators.
    pub fn runner(&self, index: usize) -> Result<Child> {
        let name = format!("node-{index}");
        let Layout { nodes, slots, snapshots, browsers, .. } = &self.layout;
        let mut urls: Vec<String> = self.addresses.iter().map(|address| format!("http://{address}")).collect();
        urls.rotate_left(index % self.addresses.len());
        let mut command = if *browsers { self.reprise.bare_command() } else { Command::new(std::env::current_exe()?) };
        if *browsers {
            command.args(["runner", "--browsers", "chromium"]);
        } else {
            command.args(["simulate", "--slowness", &nodes[index].to_string(), "--snapshots", &snapshots.to_string()]);
            command.arg("--acts").arg(self.folder.join("acts"));
        }
        command.env("REPRISE_SERVER", urls.join(",")).env("REPRISE_TOKEN", &self.token).env("REPRISE_NAME", &name);
        command.envs(self.variables.iter().filter(|(name, _)| name.starts_with("OTEL_")));
        self.spawn(command.env("REPRISE_SLOTS", slots.to_string()), &name)
    }

    fn spawn(&self, command: &mut Command, name: &str) -> Result<Child> {
        let log = File::options().create(true).append(true).open(self.folder.join(&format!("{name}.log")))?;
        Ok(command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).kill_on_drop(true).spawn()?)
    }

    async fn until_all_have_joined(&self) -> Result<()> {
        let deadline = Instant::now() + TO_START;
        while self.status().await.map_or(0, |status| status.runners.len()) < self.runners.len() {
            let log = || std::fs::read_to_string(self.folder.join("coordinator-0.log")).unwrap_or_default();
            ensure!(Instant::now() < deadline, "the fleet did not start:\n{}", log());
            sleep(Duration::from_millis(200)).await;
        }
        Ok(())
    }

    pub async fn status(&self) -> Result<v1::FleetStatus> {
        let deadline = Instant::now() + Duration::from_secs(10);
        let ask = async |wire: reprise_proto::Wire| wire.fleet().status(v1::FleetRequest::default()).await;
        Ok(self.link.persist(|_| Instant::now() < deadline, ask).await?)
    }

    /// `kill -9`, and then a start on the same data.
    pub async fn restart_service(&self, name: &str) -> Result<()> {
        output(Command::new(SERVICES).args(["restart", name])).await.map(drop)
    }

    pub async fn query(&self, sql: &str) -> Result<String> {
        psql(&self.variables["REPRISE_DATABASE_URL"], sql).await
    }
}

impl Drop for DatabaseKind {
    fn drop(&mut self) {
        let sql = format!("DROP DATABASE {} WITH (FORCE)", self.1);
        let _ = std::process::Command::new("psql").args([&self.0, "--quiet", "--command", &sql]).status();
    }
}

async fn psql(url: &str, sql: &str) -> Result<String> {
    output(Command::new("psql").args([url, "--no-align", "--tuples-only", "--command", sql])).await
}

async fn output(command: &mut Command) -> Result<String> {
    let finished = RunningProcess::start(command)?.finish().await?;
    ensure!(finished.status.success(), "{command:?} failed: {}", finished.stderr);
    Ok(finished.stdout.trim().to_owned())
}
