//! Another program that listens on loopback for the length of a test.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::process::{eventually, stop};

/// Long, because an application may install its packages when it first starts.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Service {
    child: Child,
    port: u16,
    scratch: TempDir,
}

impl Service {
    /// Starts the command that `command_for` makes for a free port, and waits until that port answers.
    pub fn start(command_for: impl FnOnce(u16) -> Command) -> Self {
        let port = free_port();
        let scratch = tempfile::tempdir().expect("a temporary folder");
        let log = fs::File::create(scratch.path().join("log")).expect("a log file");
        let mut command = command_for(port);
        command.env("TMPDIR", scratch.path()).stdin(Stdio::null());
        command.stdout(log.try_clone().expect("a second handle on the log")).stderr(log);
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));

        let mut service = Self { child, port, scratch };
        let answers = || TcpStream::connect(("127.0.0.1", port)).is_ok();
        eventually(PATIENCE, || answers() || !matches!(service.child.try_wait(), Ok(None)));
        assert!(answers(), "{command:?} does not answer:\n{}", service.log());
        service
    }

    /// `version` is `old` or `new`.
    pub fn django_admin(version: &str) -> Self {
        Self::start(|port| {
            let mut command = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("apps/django-admin/start"));
            command.arg(version).arg(port.to_string());
            command
        })
    }

    pub fn node_red() -> Self {
        Self::start(|port| {
            let mut command = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("apps/node-red/start"));
            command.arg(port.to_string());
            command
        })
    }

    /// Its web interface, and the port on which it takes mail.
    pub fn mailpit() -> (Self, u16) {
        let smtp = free_port();
        let service = Self::start(|port| {
            let mut command = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/bin/mailpit"));
            command.args([
                "--listen",
                &format!("127.0.0.1:{port}"),
                "--smtp",
                &format!("127.0.0.1:{smtp}"),
                "--disable-version-check",
                "--smtp-disable-rdns",
            ]);
            command
        });
        (service, smtp)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn log(&self) -> String {
        let bytes = fs::read(self.scratch.path().join("log")).expect("the log is readable");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        stop(&mut self.child);
    }
}

pub fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a loopback port is free");
    listener.local_addr().expect("a listener has an address").port()
}
