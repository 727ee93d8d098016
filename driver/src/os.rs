//! Everything that depends on the operating system. Chiefly that is a browser's processes and its temporary folder,
//! neither of which may outlive Reprise.

use crate::error::{Error, Result};
use command_fds::{CommandFdExt, FdMapping};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tokio::io::AsyncWriteExt;
pub use tokio::net::unix::pipe;
use tokio::process::{Child, Command};

/// Reads a process group's id, waits for its input to close, and then ends the group and removes the folder.
/// The input closes when Reprise ends in any way, `kill -9` included.
const REAPER: &str = r#"
trap '' INT TERM HUP
read -r group
read -r _
[ -n "$group" ] && kill -s KILL -- "-$group"
for try in 1 2 3 4 5 6 7 8 9 10; do
  rm -rf -- "$1" && exit
  sleep 0.1
done
"#;

/// What a browser may know of Reprise's environment. Secrets are in the rest.
const INHERITED: [&str; 24] = [
    "PATH",
    "HOME",
    "USER",
    "LANG",
    "LANGUAGE",
    "LC_ALL",
    "TZ",
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "XDG_RUNTIME_DIR",
    "XDG_DATA_DIRS",
    "XDG_DATA_HOME",
    "LD_LIBRARY_PATH",
    "FONTCONFIG_FILE",
    "FONTCONFIG_PATH",
    "http_proxy",
    "https_proxy",
    "no_proxy",
    "all_proxy",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "CHROME_DEVEL_SANDBOX",
];

pub struct ProcessGroup {
    reaper: Child,
    leader: Option<Child>,
    folder: PathBuf,
}

impl ProcessGroup {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("reprise-")
            .tempdir()
            .map_err(|error| failed("a temporary folder", &error))?;
        let mut reaper = Command::new("/bin/sh");
        reaper.args(["-c", REAPER, "reprise-reaper"]).arg(folder.path()).process_group(0);
        let reaper = reaper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        Ok(Self { reaper: reaper.map_err(|error| failed("/bin/sh", &error))?, leader: None, folder: folder.keep() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Starts the program as the leader of the group, with its output in a log.
    pub async fn start(&mut self, mut command: Command) -> Result<()> {
        let program = command.as_std().get_program().display().to_string();
        let failed = |error: std::io::Error| failed(&program, &error);
        let log = std::fs::File::create(self.folder.join("log")).map_err(failed)?;
        command.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.env("TMPDIR", &self.folder).process_group(0);
        let leader = command
            .stdin(Stdio::null())
            .stdout(log.try_clone().map_err(failed)?)
            .stderr(log)
            .spawn()
            .map_err(failed)?;
        if let (Some(input), Some(id)) = (&mut self.reaper.stdin, leader.id()) {
            input.write_all(format!("{id}\n").as_bytes()).await.map_err(failed)?;
        }
        self.leader = Some(leader);
        Ok(())
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.folder.join("log")).unwrap_or_default()).into_owned()
    }

    pub fn has_ended(&mut self) -> bool {
        self.leader.as_mut().is_none_or(|leader| !matches!(leader.try_wait(), Ok(None)))
    }

    /// Ends the group and says why `what` did not start.
    pub async fn abandon(mut self, what: &str, why: &str) -> Error {
        let log = self.log();
        self.end().await;
        let last: Vec<&str> = log.lines().rev().filter(|line| !line.trim().is_empty()).take(3).collect();
        let hint = match log.contains("No usable sandbox") {
            true => "\nThis system does not let Chromium use its sandbox. To run without it, set REPRISE_NO_SANDBOX=1.",
            false => "",
        };
        Error::Launch(
            last.iter().rev().fold(format!("{what} did not start: {why}"), |text, line| format!("{text}\n  {line}"))
                + hint,
        )
    }

    pub async fn end(&mut self) {
        // Waiting closes the reaper's input.
        let _ = self.reaper.wait().await;
        if let Some(mut leader) = self.leader.take() {
            let _ = leader.kill().await;
        }
    }
}

fn failed(what: &str, error: &std::io::Error) -> Error {
    Error::Launch(format!("could not start {what}: {error}"))
}

/// Chromium reads commands from descriptor 3 and answers on 4.
pub fn attach_pipes(command: &mut Command) -> std::io::Result<(pipe::Sender, pipe::Receiver)> {
    let (commands, output) = std::io::pipe()?;
    let (input, answers) = std::io::pipe()?;
    let mappings = vec![
        FdMapping { parent_fd: commands.into(), child_fd: 3 },
        FdMapping { parent_fd: answers.into(), child_fd: 4 },
    ];
    command.fd_mappings(mappings).map_err(std::io::Error::other)?;
    Ok((pipe::Sender::from_owned_fd(output.into())?, pipe::Receiver::from_owned_fd(input.into())?))
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}
