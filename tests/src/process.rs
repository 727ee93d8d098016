//! Watches and ends the processes that a test started, through Linux's `/proc`.

use std::process::Child;
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

#[derive(Clone, Debug)]
pub struct Process {
    pub id: u32,
    pub name: String,
    parent: u32,
    /// Tells this process from a later one that was given the same id.
    started: u64,
}

impl Process {
    pub fn is_alive(&self) -> bool {
        Self::read(self.id).is_some_and(|now| now.started == self.started)
    }

    pub fn is_browser(&self) -> bool {
        ["chrom", "headless", "firefox"].iter().any(|name| self.name.contains(name))
    }

    pub fn kill(&self) {
        if self.is_alive() {
            signal(self.id, Signal::KILL);
        }
    }

    /// A zombie counts as gone: in a container, nothing may ever reap an orphan.
    fn read(id: u32) -> Option<Self> {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let (head, tail) = stat.rsplit_once(") ")?;
        let fields: Vec<&str> = tail.split(' ').collect();
        if matches!(*fields.first()?, "Z" | "X") {
            return None;
        }
        Some(Self {
            id,
            name: head.split_once('(')?.1.to_owned(),
            parent: fields.get(1)?.parse().ok()?,
            started: fields.get(19)?.parse().ok()?,
        })
    }
}

pub fn descendants(ancestor: u32) -> Vec<Process> {
    let all: Vec<Process> = fs::read_dir("/proc")
        .expect("/proc is readable")
        .flatten()
        .filter_map(|entry| Process::read(entry.file_name().to_str()?.parse().ok()?))
        .collect();
    let mut found = Vec::new();
    let mut parents = vec![ancestor];
    while let Some(parent) = parents.pop() {
        for child in all.iter().filter(|process| process.parent == parent) {
            parents.push(child.id);
            found.push(child.clone());
        }
    }
    found
}

pub fn signal(id: u32, signal: Signal) {
    let pid = i32::try_from(id).ok().and_then(Pid::from_raw).expect("a process id is positive");
    // The process may have ended by itself a moment ago.
    let _ = kill_process(pid, signal);
}

/// Ends a child that is still running, and all that it started.
pub fn stop(child: &mut Child) {
    if matches!(child.try_wait(), Ok(None)) {
        let family = descendants(child.id());
        let _ = child.kill();
        let _ = child.wait();
        family.iter().for_each(Process::kill);
    }
}

/// Whether the condition came to hold in time.
pub fn eventually(patience: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + patience;
    while !condition() {
        if Instant::now() > deadline {
            return false;
        }
        thread::sleep(Duration::from_millis(20));
    }
    true
}
