//! A server for the length of a test: one process on its embedded parts, or a coordinator on the real services.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use crate::process::eventually;
use crate::service::free_port;
use crate::{Backend, Invocation, Project, Running};

pub const ADMIN_TOKEN: &str = "the-suite-s-first-token";
/// Only there to end a wait for what will never come.
pub const PATIENCE: Duration = Duration::from_secs(180);

pub struct Team {
    /// `None` while it is down.
    pub server: Option<Running>,
    pub url: String,
    /// The server's environment.
    pub variables: BTreeMap<String, String>,
    pub folder: TempDir,
}

impl Team {
    /// With no runner inside, unless `variables` say so.
    pub fn embedded(variables: &[(&str, &str)]) -> Self {
        Self::start(BTreeMap::new(), variables)
    }

    /// On Kafka, Redis, S3, Jaeger and a PostgreSQL database of its own.
    pub fn on_services(variables: &[(&str, &str)]) -> Self {
        let mut all = services();
        all.insert("REPRISE_DATABASE_URL".into(), new_database());
        all.insert("REPRISE_EVIDENCE_URL".into(), format!("s3://reprise/{}", unique_name()));
        all.extend([("REPRISE_KAFKA_PARTITIONS".into(), "4".into()), ("OTEL_BSP_SCHEDULE_DELAY".into(), "200".into())]);
        Self::start(all, variables)
    }

    /// Another coordinator on the same parts.
    pub fn beside(other: &Self) -> Self {
        Self::start(other.variables.clone(), &[])
    }

    fn start(mut variables: BTreeMap<String, String>, own: &[(&str, &str)]) -> Self {
        let address = format!("127.0.0.1:{}", free_port());
        let usual =
            [("REPRISE_LISTEN", address.as_str()), ("REPRISE_SLOTS", "0"), ("REPRISE_ADMIN_TOKEN", ADMIN_TOKEN)];
        variables.extend(usual.iter().chain(own).map(|(name, value)| (name.to_string(), value.to_string())));
        let scheme = if variables.contains_key("REPRISE_TLS_CERT") { "https" } else { "http" };
        let folder = tempfile::tempdir().expect("a temporary folder");
        let mut team = Self { server: None, url: format!("{scheme}://{address}"), variables, folder };
        team.restart();
        team
    }

    /// Kills the server, if it is up, and starts it on the same data.
    pub fn restart(&mut self) {
        self.server = None;
        self.server = Some(self.serve().listening());
    }

    pub fn serve(&self) -> Invocation {
        let serve = Invocation::new(self.folder.path(), &["serve"]);
        self.variables.iter().fold(serve, |serve, (name, value)| serve.env(name, value))
    }

    /// Gives the command this server and the admin's token.
    pub fn sign_in(&self, command: Invocation) -> Invocation {
        command.env("REPRISE_SERVER", &self.url).env("REPRISE_TOKEN", ADMIN_TOKEN)
    }

    /// Any command, started outside any project.
    pub fn reprise(&self, args: &[&str]) -> Invocation {
        self.sign_in(Invocation::new(self.folder.path(), args))
    }

    /// `reprise run --json` with reruns, not yet started.
    pub fn run(&self, project: &Project, args: &[&str]) -> Invocation {
        self.sign_in(Invocation::run_with_reruns(project.root(), Backend::Chromium, args).args(&["--json"]))
    }

    pub fn token(&self, role: &str, more: &[&str]) -> String {
        self.reprise(&["tokens", "create", role, "--role", role])
            .args(more)
            .output()
            .assert_exit(0)
            .stdout
            .trim()
            .to_owned()
    }

    /// A runner with a runner's token and none of the server's credentials, once it has joined.
    pub fn runner(&self, name: &str, args: &[&str]) -> Running {
        let traces = self.variables.iter().filter(|(name, _)| name.starts_with("OTEL_"));
        let runner =
            self.reprise(&["runner", "--name", name]).args(args).env("REPRISE_TOKEN", self.token("runner", &[]));
        let mut runner = traces.fold(runner, |runner, (name, value)| runner.env(name, value)).spawn();
        runner.wait_until(|| self.runners().iter().any(|known| known == name));
        runner
    }

    pub fn runners(&self) -> Vec<String> {
        let fleet = self.reprise(&["fleet", "--json"]).output().assert_exit(0).json();
        fleet["runners"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|runner| runner["name"].as_str().map(str::to_owned))
            .collect()
    }

    /// The status and the body.
    pub fn get(&self, path: &str, token: &str) -> (u16, String) {
        get(&format!("{}{path}", self.url), &["--header", &format!("Authorization: Bearer {token}")])
    }

    pub fn demand(&self, query: &str) -> Value {
        serde_json::from_str(&self.get(&format!("/v1/demand{query}"), ADMIN_TOKEN).1).expect("the demand is JSON")
    }

    #[track_caller]
    pub fn until(&self, what: &str, condition: impl FnMut() -> bool) {
        assert!(eventually(PATIENCE, condition), "it never came to be that {what}");
    }
}

/// The variables that `infra/services env` prints. The services are started if they are not running.
pub fn services() -> BTreeMap<String, String> {
    static STARTING: std::sync::Once = std::sync::Once::new();
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../infra/services");
    STARTING.call_once(|| drop(output(Command::new(&script).arg("start"))));
    let listed = output(Command::new(&script).arg("env"));
    listed
        .lines()
        .filter_map(|line| line.split_once('='))
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .collect()
}

/// Makes an empty PostgreSQL database, and gives its address.
pub fn new_database() -> String {
    let shared = &services()["REPRISE_DATABASE_URL"];
    let name = unique_name();
    output(Command::new("psql").args([shared, "--command", &format!("CREATE DATABASE {name}")]));
    format!("{}/{name}", shared.rsplit_once('/').expect("the address names a database").0)
}

fn unique_name() -> String {
    format!("test_{}_{}", std::process::id(), free_port())
}

/// The status, which is 0 if there is no answer, and the body. `options` are curl's.
pub fn get(url: &str, options: &[&str]) -> (u16, String) {
    let mut curl = Command::new("curl");
    let answer = curl
        .args(["--silent", "--noproxy", "*", "--write-out", "\n%{http_code}", url])
        .args(options)
        .output()
        .expect("curl starts");
    let answer = String::from_utf8_lossy(&answer.stdout);
    let (body, status) = answer.rsplit_once('\n').expect("curl gives a status");
    (status.parse().expect("a status is a number"), body.to_owned())
}

/// What a program that must succeed prints.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} failed:\n{stdout}\n{stderr}");
    stdout
}
