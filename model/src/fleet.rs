//! Shares a model's rate limits and a run's caps across a fleet, through Redis. It is safe for Redis to lose this data.

use crate::totals::Totals;
use aws_lc_rs::digest::{SHA256, digest};
use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{RedisResult, Script};
use reprise_language::ids::RunId;
use reprise_language::settings::model::{Limits, Model};
use std::sync::LazyLock;
use std::time::Duration;

/// The script that admits a call. It spaces calls evenly, because a Redis that lost its data could allow a burst twice.
static TAKE: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("fleet/take.lua")));
static GIVE_BACK: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("fleet/give_back.lua")));
static SPEND: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("fleet/spend.lua")));

/// The length of a rate limit's minute. It has a margin, since calls that are sent evenly do not arrive evenly.
const MINUTE: Duration = Duration::from_secs(62);

/// The fleet's shared record of model calls and spending, kept in Redis.
#[derive(Clone)]
pub struct Ledger(ConnectionManager);

/// A call's place among those in flight.
pub struct Ticket {
    ledger: Ledger,
    key: String,
    id: u64,
}

impl Ledger {
    /// Makes a ledger that connects to Redis on first use, and again after each failure.
    pub fn new(url: &str) -> RedisResult<Self> {
        let config =
            ConnectionManagerConfig::new().set_number_of_retries(0).set_response_timeout(Some(Duration::from_secs(2)));
        Ok(Self(ConnectionManager::new_lazy_with_config(redis::Client::open(url)?, config)?))
    }

    /// Waits until the fleet may make a call of this many tokens.
    pub async fn take(&self, model: &Model, tokens: u64) -> RedisResult<Ticket> {
        let account = format!("{}\n{}\n{}", model.url, model.name, model.key.as_ref().map_or("", |key| key.expose()));
        let name = data_encoding::HEXLOWER.encode(&digest(&SHA256, account.as_bytes()).as_ref()[..8]);
        let key = format!("reprise:model:{{{name}}}");
        let id = fastrand::u64(..);
        let limits = &model.limits;
        let mut take = TAKE.prepare_invoke();
        take.key(&key).key(format!("{key}:calls")).arg(id).arg(spacing(limits, tokens).as_secs_f64());
        take.arg(limits.in_flight).arg(limits.timeout.as_secs_f64() + 5.0);
        loop {
            match take.invoke_async::<u64>(&mut self.0.clone()).await? {
                0 => return Ok(Ticket { ledger: self.clone(), key, id }),
                wait => tokio::time::sleep(Duration::from_millis(wait + fastrand::u64(..10))).await,
            }
        }
    }

    /// Adds `amount` to what a run has spent, which is taken to be at least `floor`, unless that would pass `cap`.
    /// Returns the sum either way.
    pub async fn spend(&self, run: &RunId, amount: Totals, floor: Totals, cap: Totals) -> RedisResult<Totals> {
        let mut spend = SPEND.key(format!("reprise:run:{run}"));
        spend.arg([amount, floor, cap].map(|totals| [totals.tokens, totals.dollars]).concat());
        let (tokens, dollars) = spend.invoke_async(&mut self.0.clone()).await?;
        Ok(Totals { tokens, dollars })
    }
}

impl Ticket {
    /// Ends the call. Delays the fleet's next call by the tokens used beyond the estimate, and by the `pause` that the
    /// provider asked for. A ticket that is not given back expires.
    pub async fn give_back(self, limits: &Limits, more_tokens: u64, pause: Duration) {
        let mut give_back = GIVE_BACK.key(&self.key);
        give_back.key(format!("{}:calls", self.key)).arg(self.id);
        give_back.arg(token_time(limits, more_tokens).as_secs_f64()).arg(pause.as_secs_f64());
        let _ = give_back.invoke_async::<()>(&mut self.ledger.0.clone()).await;
    }
}

/// Returns the part of a minute that one call takes up under the request and token limits.
pub fn spacing(limits: &Limits, tokens: u64) -> Duration {
    token_time(limits, tokens).max(MINUTE / limits.requests_per_minute.max(1))
}

pub fn token_time(limits: &Limits, tokens: u64) -> Duration {
    MINUTE.mul_f64(tokens as f64 / f64::from(limits.tokens_per_minute.max(1)))
}
