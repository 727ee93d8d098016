//! The peak resident memory of one process, without its children. Linux only.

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
