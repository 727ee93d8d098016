//! Applies a model's limits on one machine: requests and tokens a minute, calls in flight, and any pause that the
//! provider asked for.

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use reprise_language::settings::model::Limits;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use tokio::sync::{Semaphore, SemaphorePermit, watch};
use tokio::time::Instant;

pub struct Limiter {
    requests: Rate,
    tokens: Rate,
    /// Tokens that earlier calls used beyond their estimates.
    owed: AtomicU64,
    in_flight: Semaphore,
    not_before: watch::Sender<Instant>,
}

impl Limiter {
    pub fn new(limits: &Limits) -> Self {
        Self {
            requests: Rate::new(limits.requests_per_minute),
            tokens: Rate::new(limits.tokens_per_minute),
            owed: AtomicU64::new(0),
            in_flight: Semaphore::new(limits.in_flight as usize),
            not_before: watch::Sender::new(Instant::now()),
        }
    }

    pub async fn wait(&self, tokens: u64) -> Option<SemaphorePermit<'_>> {
        let permit = self.in_flight.acquire().await.ok();
        self.paused().await;
        self.tokens.take(tokens + self.owed.swap(0, Ordering::Relaxed)).await;
        self.requests.take(1).await;
        self.paused().await;
        permit
    }

    async fn paused(&self) {
        // The borrow must end before the sleep, or it would block `hold`.
        let not_before = || *self.not_before.borrow();
        while not_before() > Instant::now() {
            tokio::time::sleep_until(not_before()).await;
        }
    }

    pub fn charge(&self, tokens: u64) {
        self.owed.fetch_add(tokens, Ordering::Relaxed);
    }

    /// Holds every call back, since a provider that refuses one would refuse them all.
    pub fn hold(&self, pause: Duration) {
        self.not_before.send_modify(|until| *until = (*until).max(Instant::now() + pause));
    }
}

struct Rate {
    limiter: DefaultDirectRateLimiter,
    burst: NonZeroU32,
}

impl Rate {
    /// Makes a limiter whose burst is taken out of the steady rate, so that no sixty seconds hold more than the limit.
    fn new(per_minute: u32) -> Self {
        let at_least_one = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
        let burst = at_least_one(per_minute / 6);
        Self {
            limiter: RateLimiter::direct(
                Quota::per_minute(at_least_one(per_minute + 1 - burst.get())).allow_burst(burst),
            ),
            burst,
        }
    }

    async fn take(&self, mut count: u64) {
        while let Some(part) = NonZeroU32::new(count.min(self.burst.get().into()) as u32) {
            // This fails only if `part` is more than the burst, which it never is.
            let _ = self.limiter.until_n_ready(part).await;
            count -= u64::from(part.get());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_sixth_of_a_minutes_requests_go_at_once() {
        let rate = Rate::new(12);
        assert_eq!((0..12).filter(|_| rate.limiter.check().is_ok()).count(), 2);
    }
}
