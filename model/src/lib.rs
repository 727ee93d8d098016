//! Calls to a language model, within its rate limits and a run's budget, retried where that can help.

mod budget;
mod egress_policy;
mod fleet;
mod limiter;
mod provider;
mod retry;
mod share;
mod totals;

pub use egress_policy::EgressPolicy;
pub use provider::http_client;

use budget::Budget;
use fleet::{Ledger, spacing, token_time};
use limiter::Limiter;
use reprise_language::ids::RunId;
use reprise_language::settings::model::{Model, Usage};
use retry::CallFailure;
use share::Share;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use tracing::Instrument;

/// The most tokens that one answer may have. It leaves room for a model that thinks before it answers.
const MAX_OUTPUT_TOKENS: u32 = 2048;
/// The number of tokens that an answer is assumed to have when a call's cost is reserved.
const USUAL_OUTPUT_TOKENS: u64 = 100;
/// The number of runs whose budgets are remembered.
const RUNS: usize = 1024;

/// One machine's access to models. Its limits hold across all attempts.
#[derive(Default)]
pub struct Models {
    egress_policy: EgressPolicy,
    ledger: Option<Ledger>,
    runners: AtomicU32,
    limiters: Table<Model, (Limiter, Share)>,
    budgets: Table<RunId, Budget>,
}

type Table<K, V> = Mutex<Vec<(K, Arc<V>)>>;

/// The run that a call is for.
#[derive(Clone, Copy)]
pub struct Payer<'a> {
    pub run: &'a RunId,
    /// The usage that the run is known to have had so far, on any machine.
    pub spent: Usage,
}

pub struct Prompt<'a> {
    pub system: &'a str,
    pub message: &'a str,
    pub picture: Option<&'a [u8]>,
}

/// The error for a model that gave no answer, which says nothing about the application.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(String);

impl Models {
    pub fn new(egress_policy: EgressPolicy, redis_url: Option<&str>) -> Result<Self, Unavailable> {
        let ledger = redis_url.map(Ledger::new).transpose();
        let ledger = ledger.map_err(|error| Unavailable(format!("the Redis URL cannot be used: {error}")))?;
        Ok(Self { egress_policy, ledger, ..Self::default() })
    }

    /// Sets the number of runners among which each limit is divided when Redis is not available.
    pub fn share_among(&self, runners: u32) {
        self.runners.store(runners, Ordering::Relaxed);
    }

    /// Sends a prompt and returns the model's answer, with retries. Every request that was sent, answered or not, is
    /// added to `usage`.
    pub async fn ask(
        &self,
        model: &Model,
        payer: Payer<'_>,
        prompt: &Prompt<'_>,
        usage: &mut Usage,
    ) -> Result<String, Unavailable> {
        let limits = shared(&self.limiters, model, || (Limiter::new(&model.limits), Share::default()));
        let budget = shared(&self.budgets, payer.run, || Budget::new(payer.run.clone(), self.ledger.clone()));
        let (limiter, share) = &*limits;
        // Three bytes a token errs on the high side for English and JSON.
        let input =
            (prompt.system.len() + prompt.message.len()) as u64 / 3 + if prompt.picture.is_some() { 1600 } else { 0 };
        let expected = model.usage(input, USUAL_OUTPUT_TOKENS);
        let mut tries = 0;
        loop {
            let _turn = limiter.wait(input).await;
            let runners = self.runners.load(Ordering::Relaxed).max(1);
            budget.reserve(&model.limits, expected, payer.spent + *usage, runners).await?;
            let (ticket, is_shared) = match &self.ledger {
                Some(ledger) => (ledger.take(model, input).await.ok(), true),
                None => (None, runners > 1),
            };
            let place = match ticket.is_none() && is_shared {
                true => Some(share.take(spacing(&model.limits, input), model.limits.in_flight, runners).await),
                false => None,
            };
            let (answer, used) = self.call(model, prompt, input).await;
            *usage = *usage + used;
            let more_tokens = used.tokens.saturating_sub(input);
            let pause = answer.as_ref().err().and_then(|why| why.pause(tries, model.limits.retries, fastrand::f64()));
            limiter.charge(more_tokens);
            limiter.hold(pause.unwrap_or_default());
            place.into_iter().for_each(|place| place.give_back(token_time(&model.limits, more_tokens)));
            if let Some(ticket) = ticket {
                ticket.give_back(&model.limits, more_tokens, pause.unwrap_or_default()).await;
            }
            budget.settle(expected, used).await;
            if pause.is_none() {
                return answer.map_err(|trouble| {
                    Unavailable(format!("the model `{}` is unavailable: {}", model.name, trouble.why))
                });
            }
            tries += 1;
        }
    }

    async fn call(&self, model: &Model, prompt: &Prompt<'_>, input: u64) -> (Result<String, CallFailure>, Usage) {
        let span = tracing::info_span!("model call", model = model.name, tokens = tracing::field::Empty);
        let call = provider::call(model, prompt, &self.egress_policy).instrument(span.clone());
        let late = |_| Err(CallFailure::passing(format!("it did not answer in {:?}", model.limits.timeout)));
        let answer = tokio::time::timeout(model.limits.timeout, call).await.unwrap_or_else(late);
        let used = match &answer {
            Ok(answer) => {
                model.usage(answer.input.unwrap_or(input), answer.output.unwrap_or(answer.text.len() as u64 / 3))
            }
            Err(_) => model.usage(0, 0),
        };
        span.record("tokens", used.tokens);
        (answer.map(|answer| answer.text), used)
    }
}

fn shared<K: Clone + PartialEq, V>(table: &Table<K, V>, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
    let mut table = table.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, found)) = table.iter().rfind(|(known, _)| known == key) {
        return found.clone();
    }
    let made = Arc::new(make());
    let excess = table.len().saturating_sub(RUNS);
    table.drain(..excess);
    table.push((key.clone(), made.clone()));
    made
}
