//! One runner's part of a model's limits, for when there is no Redis to ask.

use std::time::Duration;
use tokio::sync::{Mutex, watch};

#[derive(Default)]
pub struct Share {
    /// The lock that makes calls wait one at a time. Its holder is waiting out its call's spacing.
    line: Mutex<()>,
    /// The extra wait that is owed for the tokens that earlier calls used beyond their estimates.
    owed: watch::Sender<Duration>,
    in_flight: watch::Sender<u32>,
}

pub struct CallSlot<'s>(&'s Share);

impl Share {
    /// Waits until this runner may make a call. `spacing` is the call's part of the whole fleet's minute. It is waited
    /// out before the call, not after it, so that runners which lose Redis together do not all call at once.
    pub async fn take(&self, spacing: Duration, in_flight: u32, runners: u32) -> CallSlot<'_> {
        let _first = self.line.lock().await;
        let _ = self.in_flight.subscribe().wait_for(|calls| *calls < (in_flight / runners).max(1)).await;
        tokio::time::sleep((spacing + self.owed.send_replace(Duration::ZERO)) * runners).await;
        self.in_flight.send_modify(|calls| *calls += 1);
        CallSlot(self)
    }
}

impl CallSlot<'_> {
    pub fn give_back(self, owed: Duration) {
        self.0.owed.send_modify(|sum| *sum += owed);
    }
}

impl Drop for CallSlot<'_> {
    fn drop(&mut self) {
        self.0.in_flight.send_modify(|calls| *calls -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::time::Instant;

    #[tokio::test(start_paused = true)]
    async fn one_of_four_runners_calls_a_quarter_as_often() {
        let share = Share::default();
        let start = Instant::now();
        for _ in 0..15 {
            share.take(Duration::from_secs(1), 4, 4).await;
        }
        assert_eq!(start.elapsed().as_secs(), 60);
    }
}
