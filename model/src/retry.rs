//! Decides which failed calls are worth retrying, and how long to wait first.

use reqwest::header::HeaderMap;
use std::time::Duration;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30);
/// The longest pause that is honoured. A provider that asks for a longer one is treated as down.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

#[derive(Debug)]
pub struct CallFailure {
    pub why: String,
    is_temporary: bool,
    asked_pause: Option<Duration>,
}

impl CallFailure {
    /// Makes a temporary failure, which is worth retrying.
    pub fn passing(why: impl Into<String>) -> Self {
        Self { why: why.into(), is_temporary: true, asked_pause: None }
    }

    /// Makes a permanent failure, which is not retried.
    pub fn lasting(why: impl Into<String>) -> Self {
        Self { is_temporary: false, ..Self::passing(why) }
    }

    pub fn from_answer(status: u16, headers: &HeaderMap, body: &str) -> Self {
        let error = serde_json::from_str::<serde_json::Value>(body).unwrap_or_default()["error"].take();
        // A spent quota has the same status as a rate limit, so only the message shows that a retry cannot help.
        let described = error.to_string().to_lowercase().replace('_', " ");
        let is_spent = ["insufficient quota", "spend limit", "spending limit", "usage limit", "credit balance"]
            .iter()
            .any(|sign| described.contains(sign));
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let number =
            |name: &str, unit: f64| Duration::try_from_secs_f64(header(name)?.trim().parse::<f64>().ok()? * unit).ok();
        let date = || {
            jiff::fmt::rfc2822::parse(header("retry-after")?)
                .ok()?
                .timestamp()
                .duration_since(jiff::Timestamp::now())
                .try_into()
                .ok()
        };
        // The message of a 401 is not shown, since it may quote part of the key.
        let said = error["message"]
            .as_str()
            .filter(|_| status != 401)
            .map(|message| format!(" ({})", reprise_language::text::shorten(message, 200)));
        Self {
            why: format!(
                "it answered {status}{}",
                said.unwrap_or_else(|| if status == 401 { " (check its key)".into() } else { String::new() })
            ),
            is_temporary: matches!(status, 408 | 409 | 429 | 500..) && !is_spent,
            asked_pause: number("retry-after-ms", 1e-3).or_else(|| number("retry-after", 1.0)).or_else(date),
        }
    }

    /// Returns how long to wait before trying again, or `None` to give up. `jitter` is from 0 to 1.
    pub fn pause(&self, tries: u32, retries: u32, jitter: f64) -> Option<Duration> {
        let back_off = FIRST_PAUSE.saturating_mul(1 << tries.min(16)).min(LONGEST_BACK_OFF).mul_f64(0.5 + jitter / 2.0);
        Some(self.asked_pause.unwrap_or(back_off))
            .filter(|pause| self.is_temporary && tries < retries && *pause <= LONGEST_PAUSE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn the_providers_own_word_decides() {
        let both = [("retry-after", "7"), ("retry-after-ms", "250")];
        for (status, headers, body, expected) in [
            (429, &both[..], "", Some(250)),
            (429, &both[..1], "", Some(7000)),
            (429, &[("retry-after", "86400")], "", None),
            (429, &both, r#"{"error": {"code": "insufficient_quota"}}"#, None),
            (529, &[], "", Some(500)),
            (400, &both, "", None),
        ] {
            let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
            assert_eq!(
                CallFailure::from_answer(status, &headers, body).pause(0, 4, 1.0),
                expected.map(Duration::from_millis),
                "{status} {body}"
            );
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7357), failure_persistence: None, ..Config::default() })]
        #[test]
        fn back_off_grows_is_bounded_and_ends(tries in 0..100u32, retries in 0..100u32, jitter in 0.0..1.0) {
            let pause = |tries| CallFailure::passing("").pause(tries, retries, jitter);
            prop_assert_eq!(pause(tries).is_some(), tries < retries);
            prop_assert!(pause(tries + 1).is_none_or(|next| Some(next) >= pause(tries) && next <= LONGEST_BACK_OFF));
        }
    }
}
