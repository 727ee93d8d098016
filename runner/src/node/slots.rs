//! How many attempts a node takes at once. Tests of real applications mostly wait, so a node may take more than it has
//! cores, for as long as the machine is measured to have time to spare.

use std::cell::Cell;
use std::time::Duration;
use sysinfo::System;
use tokio::time::Instant;

/// How long the load is averaged over. It covers the start of a browser's tab, so that a new slot shows in the next sample.
const SAMPLE: Duration = Duration::from_secs(1);
/// The share of the cores that may be busy once another slot has been opened.
const MOST_PLANNED: f32 = 0.85;
/// Above this share a slot is closed again.
const MOST_BORNE: f32 = 0.95;
const MEMORY_FOR_A_SLOT: u64 = 1 << 30;
const CALM_AFTER_A_FAILURE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slots {
    /// The node always has this many.
    pub least: u32,
    pub most: u32,
}

/// The slots that are open now.
pub struct OpenSlots {
    range: Slots,
    open: Cell<u32>,
    /// Until this time no extra slot is opened.
    calm_until: Cell<Instant>,
}

/// What the machine has been doing during one sample.
struct Load {
    /// The share of the cores that this process may use which was busy, with any program's work.
    busy: f32,
    free_memory: u64,
    attempts: u32,
}

impl Slots {
    pub fn exactly(count: u32) -> Self {
        Self { least: count, most: count }
    }

    /// One for each core up to 8, and up to three times as many while they are idle.
    pub fn measured() -> Self {
        let least = cores().min(8);
        Self { least, most: 3 * least }
    }

    pub fn up_to(self, count: u32) -> Self {
        Self { least: self.least.min(count), most: self.most.min(count) }
    }

    /// How many should be open after a sample in which `open` were.
    fn after(self, open: u32, load: &Load) -> u32 {
        let with_another = load.busy * (open + 1) as f32 / open as f32;
        let is_strained = load.busy > MOST_BORNE || load.free_memory < MEMORY_FOR_A_SLOT;
        let has_room = load.attempts >= open && with_another < MOST_PLANNED;
        let wanted = if is_strained { open - 1 } else { open + u32::from(has_room) };
        wanted.clamp(self.least, self.most)
    }
}

impl OpenSlots {
    pub fn new(range: Slots) -> Self {
        Self { range, open: Cell::new(range.least), calm_until: Cell::new(Instant::now()) }
    }

    pub fn count(&self) -> u32 {
        self.open.get()
    }

    /// Closes the extra slots for a while. Their load may have caused a failure, and its rerun must not share it.
    pub fn note_failure(&self) {
        self.calm_until.set(Instant::now() + CALM_AFTER_A_FAILURE);
        self.open.set(self.range.least);
    }

    /// Opens and closes slots as the load changes, for ever. `attempts` tells how many are running.
    pub async fn follow_load(&self, attempts: impl Fn() -> usize) -> std::convert::Infallible {
        let Some(mut system) = System::new().ok().filter(|_| self.range.least < self.range.most) else {
            return std::future::pending().await;
        };
        loop {
            system.refresh_cpu_usage();
            let at_first = attempts();
            tokio::time::sleep(SAMPLE).await;
            system.refresh_cpu_usage();
            system.refresh_memory();
            let left_in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
            let load = Load {
                busy: system.global_cpu_usage() / 100.0 * system.cpus().len() as f32 / cores() as f32,
                free_memory: system.available_memory().min(left_in_container.unwrap_or(u64::MAX)),
                attempts: at_first.min(attempts()) as u32,
            };
            if self.calm_until.get() <= Instant::now() {
                self.open.set(self.range.after(self.count(), &load));
            }
        }
    }
}

fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, usize::from) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_opens_only_if_all_are_in_use_and_the_machine_has_room_for_another() {
        let plenty = 4 * MEMORY_FOR_A_SLOT;
        for (open, attempts, busy, free_memory, expected) in [
            (2, 2, 0.2, plenty, 3),
            (2, 1, 0.2, plenty, 2),
            (2, 2, 0.6, plenty, 2),
            (6, 6, 0.1, plenty, 6),
            (4, 4, 0.9, plenty, 4),
            (4, 4, 1.0, plenty, 3),
            (2, 2, 1.0, plenty, 2),
            (4, 4, 0.2, MEMORY_FOR_A_SLOT / 2, 3),
        ] {
            let load = Load { busy, free_memory, attempts };
            assert_eq!(Slots { least: 2, most: 6 }.after(open, &load), expected, "{open} open at {busy}");
        }
    }
}
