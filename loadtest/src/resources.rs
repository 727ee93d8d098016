//! The peak resident memory and the CPU time of one process, without its children. Linux only.

use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result};

/// The kernel keeps the peak but drops it at exit, so only growth in the last interval can be missed.
const INTERVAL: Duration = Duration::from_millis(10);

/// Awaits `work`, and gives its output with the peak of process `pid` in bytes.
pub async fn peak_during<T>(pid: u32, work: impl Future<Output = T>) -> Result<(T, u64)> {
    let path = format!("/proc/{pid}/status");
    let mut work = pin!(work);
    let mut peak = None;
    loop {
        let status = std::fs::read_to_string(&path).unwrap_or_default();
        peak = high_water_mark(&status).max(peak);
        if let Ok(output) = tokio::time::timeout(INTERVAL, work.as_mut()).await {
            return Ok((output, peak.with_context(|| format!("cannot read VmHWM from {path}"))?));
        }
    }
}

/// A live process's peak in bytes, and its CPU time.
pub fn used_so_far(pid: u32) -> Result<(u64, Duration)> {
    let peak =
        high_water_mark(&std::fs::read_to_string(format!("/proc/{pid}/status"))?).context("the process has ended")?;
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat"))?;
    Ok((peak, ticks(stat.rsplit(") ").next().unwrap_or_default().split(' ').skip(11).take(2))))
}

/// The time that all cores have spent on anything but idling and waiting.
pub fn machine_cpu() -> Result<Duration> {
    let stat = std::fs::read_to_string("/proc/stat")?;
    let fields: Vec<&str> = stat.split_whitespace().take(8).collect();
    Ok(ticks([1, 2, 3, 6, 7].into_iter().filter_map(|field| fields.get(field).copied())))
}

fn ticks<'a>(fields: impl Iterator<Item = &'a str>) -> Duration {
    let sum: u64 = fields.filter_map(|field| field.parse::<u64>().ok()).sum();
    Duration::from_millis(sum * 1000 / rustix::param::clock_ticks_per_second())
}

fn high_water_mark(status: &str) -> Option<u64> {
    let value = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: u64 = value.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_peak_in_bytes() {
        assert_eq!(high_water_mark("VmPeak:\t 9 kB\nVmHWM:\t    2048 kB\nVmRSS:\t 1 kB\n"), Some(2_097_152));
        assert_eq!(high_water_mark("State:\tZ (zombie)\n"), None);
    }
}
