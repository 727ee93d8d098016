//! Times one use of each of Reprise's interfaces, and fails if that use does.

use crate::loopback::free_address;
use crate::process::RunningProcess;
use crate::reprise::Reprise;
use crate::web::WebSession;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

const TO_START: Duration = Duration::from_secs(30);

pub struct Stopwatch<'r> {
    pub laps: Vec<(&'static str, Duration)>,
    reprise: &'r Reprise,
    folder: PathBuf,
    server: Option<(String, WebSession)>,
    token: String,
}

impl<'r> Stopwatch<'r> {
    pub fn new(reprise: &'r Reprise) -> Self {
        let token = format!("{:032x}", fastrand::u128(..));
        Self { laps: Vec::new(), reprise, folder: PathBuf::new(), server: None, token }
    }

    /// Makes this the project of the commands that follow.
    pub fn enter(&mut self, folder: PathBuf) {
        self.folder = folder;
    }

    /// Starts a server, which everything that follows uses. Dropping the result kills it.
    pub async fn serve(&mut self, data: &Path) -> Result<Child> {
        let address = free_address().await?;
        let mut command = self.reprise.bare_command();
        command.args(["serve", "--slots", "2", "--listen", &address.to_string(), "--data"]).arg(data);
        command.env("REPRISE_ADMIN_TOKEN", &self.token).stdout(Stdio::null()).stderr(Stdio::null());
        let server = command.kill_on_drop(true).spawn()?;
        let started = Instant::now();
        while TcpStream::connect(address).await.is_err() {
            ensure!(started.elapsed() < TO_START, "the server did not start");
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        let url = format!("http://{address}");
        self.server = Some((url.clone(), WebSession::sign_in(url, &self.token).await?));
        Ok(server)
    }

    pub async fn command(&mut self, name: &'static str, arguments: &str) -> Result<()> {
        self.command_ending_in(&[0], name, arguments).await
    }

    /// Times a command that may report failed tests.
    pub async fn red_command(&mut self, name: &'static str, arguments: &str) -> Result<()> {
        self.command_ending_in(&[0, 1], name, arguments).await
    }

    pub async fn page(&mut self, name: &'static str, path: &str) -> Result<()> {
        let (_, web) = self.server.as_ref().context("no server has been started")?;
        let started = Instant::now();
        web.get(path).await?;
        self.lap(name, started.elapsed());
        Ok(())
    }

    /// Times an MCP server from its start to its answer to one call.
    pub async fn tool(&mut self, name: &'static str, tool: &str, arguments: Value) -> Result<()> {
        let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "scale", "version": "1"}});
        let messages = [
            json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
            json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}),
        ];
        let started = Instant::now();
        let mut mcp = self.prepare("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let (mut input, output) = mcp.stdin.take().zip(mcp.stdout.take()).context("MCP has no pipes")?;
        input.write_all(String::from_iter(messages.map(|message| format!("{message}\n"))).as_bytes()).await?;
        let mut lines = BufReader::new(output).lines();
        lines.next_line().await?;
        let answer: Value = serde_json::from_str(&lines.next_line().await?.context("MCP gave no answer")?)?;
        ensure!(answer["result"].is_object() && answer["result"]["isError"] != true, "`{tool}` answered {answer}");
        self.lap(name, started.elapsed());
        Ok(())
    }

    async fn command_ending_in(&mut self, codes: &[i32], name: &'static str, arguments: &str) -> Result<()> {
        let run = RunningProcess::start(&mut self.prepare(arguments))?.finish().await?;
        let is_right = run.status.code().is_some_and(|code| codes.contains(&code));
        ensure!(is_right, "`reprise {arguments}` failed ({}):\n{}", run.status, run.stderr);
        self.lap(name, run.wall_time);
        Ok(())
    }

    fn prepare(&self, arguments: &str) -> Command {
        let mut command = self.reprise.bare_command();
        command.args(arguments.split(' ')).current_dir(&self.folder);
        if let Some((url, _)) = &self.server {
            command.env("REPRISE_SERVER", url).env("REPRISE_TOKEN", &self.token);
        }
        command
    }

    fn lap(&mut self, name: &'static str, time: Duration) {
        eprintln!("{name}: {time:.2?}");
        self.laps.push((name, time));
    }
}
