//! The metrics that Prometheus reads. Counters cover only this coordinator, while gauges cover the whole fleet.

use super::FleetStatus;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use reprise_domain::results::{Verdict, Way};

type Counters = Family<[(&'static str, &'static str); 1], Counter>;

pub struct Metrics {
    pub lost_claims: Counter,
    pub unpublished: Counter,
    pub transactions: Histogram,
    claims: Counters,
    attempts: Counters,
    runs: Counters,
    waits: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        let (lost_claims, unpublished, claims, attempts, runs) = Default::default();
        let transactions = Histogram::new(exponential_buckets(0.001, 2.0, 14));
        let waits = Histogram::new(exponential_buckets(0.01, 2.0, 18));
        Self { lost_claims, unpublished, transactions, claims, attempts, runs, waits }
    }
}

impl Metrics {
    pub fn claimed(&self, way: Way, waited_ms: i64) {
        self.claims.get_or_create(&[("way", way.as_str())]).inc();
        self.waits.observe(waited_ms as f64 / 1000.0);
    }

    pub fn ended(&self, status: &'static str) {
        self.attempts.get_or_create(&[("status", status)]).inc();
    }

    pub fn reviewed(&self, verdict: Verdict) {
        self.runs.get_or_create(&[("verdict", verdict.as_str())]).inc();
    }

    pub fn text(&self, fleet: &FleetStatus) -> String {
        let mut all = Registry::with_prefix("reprise");
        for (name, help, value) in [
            ("attempts_ready", "Attempts that could start now, were there slots", fleet.ready),
            ("attempts_running", "Attempts on a runner", fleet.running),
            ("runs_open", "Runs that have not ended", fleet.open_runs),
            ("runners", "Runners whose lease holds", fleet.runners.len() as u32),
            ("slots", "Slots of those runners", fleet.runners.iter().map(|runner| runner.profile.slots).sum()),
        ] {
            all.register(name, help, ConstGauge::new(value));
        }
        all.register("claims", "Attempts started, by how they came to their runner", self.claims.clone());
        all.register("lost_claims", "Records whose attempt was no longer on offer", self.lost_claims.clone());
        all.register("unpublished_records", "Records that Kafka did not take", self.unpublished.clone());
        all.register("attempts", "Attempts ended", self.attempts.clone());
        all.register("runs", "Runs reviewed", self.runs.clone());
        all.register("wait_seconds", "From an attempt being ready to its start", self.waits.clone());
        all.register("transaction_seconds", "Transactions on the journal", self.transactions.clone());
        let mut text = String::new();
        encode(&mut text, &all).expect("a string can be written to");
        text
    }
}
