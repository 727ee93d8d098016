//! Runs the `reprise` binary.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fmt, fs};

use tempfile::TempDir;

use crate::Report;
use crate::process::{eventually, stop};

/// Given to every `reprise run` of the suite, each unless the test passes that option itself.
const COMMON_RUN_OPTIONS: &[&[&str]] = &[&["--workers", "2"], &[NO_RERUNS]];

/// A rerun would repeat what a test counts, and hide a failure that it should see.
const NO_RERUNS: &str = "--no-reruns";

/// A CI job's variables would give every run that job's commit and branch, and a developer's own settings could send
/// the suite to a team's server, collector or bucket.
const WITHHELD: [&str; 8] =
    ["GITHUB_", "GITLAB_", "CI_", "OTEL_", "AWS_", "REPRISE_SERVER", "REPRISE_TOKEN", "REPRISE_PROJECT"];

/// With these set, every command of the suite goes to that server, and each folder is a project of its own there.
pub const SUITE_SERVER: &str = "SUITE_SERVER";
pub const SUITE_TOKEN: &str = "SUITE_TOKEN";

/// Only there to end a command that hangs; it is no claim about speed.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug)]
pub enum Backend {
    Chromium,
    Firefox,
    ChromiumWebDriver,
}

impl Backend {
    fn args(self) -> &'static [&'static str] {
        match self {
            Self::Chromium => &["--browser", "chromium"],
            Self::Firefox => &["--browser", "firefox"],
            Self::ChromiumWebDriver => &["--browser", "chromium", "--driver", "webdriver"],
        }
    }
}

/// A command that has not started yet.
#[must_use]
pub struct Invocation {
    command: Command,
}

impl Invocation {
    pub fn new(folder: &Path, args: &[&str]) -> Self {
        let mut command = Command::new(binary());
        command.args(args).current_dir(folder).stdin(Stdio::null()).env("NO_COLOR", "1");
        for (name, _) in env::vars_os() {
            if WITHHELD.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        if let (Some(server), Some(token)) = (env::var_os(SUITE_SERVER), env::var_os(SUITE_TOKEN)) {
            let project = folder.ancestors().find(|folder| folder.join("reprise.yaml").exists()).unwrap_or(folder);
            command.env("REPRISE_SERVER", server).env("REPRISE_TOKEN", token).env("REPRISE_PROJECT", project);
        }
        Self { command }
    }

    pub fn run(folder: &Path, backend: Backend, args: &[&str]) -> Self {
        Self::run_without(folder, backend, args, &[])
    }

    pub fn run_with_reruns(folder: &Path, backend: Backend, args: &[&str]) -> Self {
        Self::run_without(folder, backend, args, &[NO_RERUNS])
    }

    fn run_without(folder: &Path, backend: Backend, args: &[&str], left_out: &[&str]) -> Self {
        let mut invocation = Self::new(folder, &["run"]).args(args).args(backend.args());
        for option in COMMON_RUN_OPTIONS {
            if !args.contains(&option[0]) && !left_out.contains(&option[0]) {
                invocation = invocation.args(option);
            }
        }
        invocation
    }

    pub fn args(mut self, args: &[&str]) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn input(mut self, text: &str) -> Self {
        let (reader, mut writer) = std::io::pipe().expect("a pipe");
        std::io::Write::write_all(&mut writer, text.as_bytes()).expect("the text fits in a pipe");
        self.command.stdin(reader);
        self
    }

    /// Starts `reprise serve`, and waits until it says that it listens.
    #[track_caller]
    pub fn listening(self) -> Running {
        let mut server = self.spawn();
        server.wait_for_line("Listening on");
        server
    }

    pub fn into_command(self) -> Command {
        self.command
    }

    pub fn output(self) -> Output {
        self.spawn().wait()
    }

    pub fn spawn(mut self) -> Running {
        // Files rather than pipes: a browser that outlived the command would hold a pipe open for ever.
        let streams = tempfile::tempdir().expect("a temporary folder");
        let create = |name: &str| fs::File::create(streams.path().join(name)).expect("a file for the output");
        let child = self.command.stdout(create("stdout")).stderr(create("stderr")).spawn().expect("reprise starts");
        Running { child, streams }
    }
}

/// A command that has started. Dropping it ends it, so a failed assertion leaves nothing running.
pub struct Running {
    child: Child,
    streams: TempDir,
}

impl Running {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Waits for something that the command should cause while it runs.
    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn() -> bool) {
        eventually(PATIENCE, || condition() || self.has_ended());
        assert!(condition(), "reprise did not get that far\n{}", self.so_far());
    }

    #[track_caller]
    pub fn wait_for_line(&mut self, part: &str) {
        eventually(PATIENCE, || self.has_ended() || self.so_far().to_string().contains(part));
        self.so_far().assert_mentions(part);
    }

    #[track_caller]
    pub fn wait(mut self) -> Output {
        let ended = eventually(PATIENCE, || self.has_ended());
        let output = self.so_far();
        assert!(ended, "reprise did not end\n{output}");
        output
    }

    fn has_ended(&mut self) -> bool {
        self.child.try_wait().expect("a child can be waited for").is_some()
    }

    pub fn so_far(&mut self) -> Output {
        let code = self.child.try_wait().expect("a child can be waited for").and_then(|status| status.code());
        let read = |name: &str| {
            let bytes = fs::read(self.streams.path().join(name)).expect("the output is readable");
            String::from_utf8_lossy(&bytes).into_owned()
        };
        Output { code, stdout: read("stdout"), stderr: read("stderr") }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        stop(&mut self.child);
    }
}

pub struct Output {
    /// `None` if a signal ended the command.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn assert_exit(&self, code: i32) -> &Self {
        assert!(self.code == Some(code), "expected exit {code}\n{self}");
        self
    }

    /// Looks in both streams, for messages that are promised but not on which stream.
    #[track_caller]
    pub fn assert_mentions(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "expected {text:?}\n{self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("standard output is not JSON: {error}\n{self}"),
        }
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        match serde_json::from_str(&self.stdout) {
            Ok(report) => report,
            Err(error) => panic!("standard output is not one JSON report: {error}\n{self}"),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit: {:?}\n--- stdout\n{}\n--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

/// Cargo tells a test only of its own package's binaries, so this one is found from `<profile>/deps/<test>`.
pub fn binary() -> PathBuf {
    let test = env::current_exe().expect("the test knows its own path");
    let profile = test.parent().and_then(Path::parent).expect("the test lies in a profile's deps folder");
    let binary = profile.join("reprise");
    assert!(binary.is_file(), "{} is missing: run `make test`, or `cargo build --bin reprise` first", binary.display());
    binary
}
