//! Calls to a language model, within its rate limits and a run's budget, retried where that can help.

mod budget;
mod limiter;
mod provider;
mod retry;

pub use provider::http_client;

use budget::Budget;
use limiter::Limiter;
use reprise_domain::ids::RunId;
use reprise_domain::model::{Model, Usage};
use retry::Trouble;
use std::sync::{Arc, Mutex, PoisonError};

/// The most that one answer may hold. It leaves room for a model that thinks before it answers.
const MAX_OUTPUT_TOKENS: u32 = 2048;
/// How many runs' budgets are remembered.
const RUNS: usize = 1024;

/// One machine's access to models. Its limits hold across all attempts.
#[derive(Default)]
pub struct Models {
    limiters: Mutex<Vec<(Model, Arc<Limiter>)>>,
    budgets: Mutex<Vec<(RunId, Arc<Budget>)>>,
}

pub struct Prompt<'a> {
    pub system: &'a str,
    pub message: &'a str,
    pub picture: Option<&'a [u8]>,
}

/// The model gave no answer, which says nothing about the application.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(String);

impl Models {
    /// Adds to `usage` every request that was sent, answered or not.
    pub async fn ask(
        &self,
        model: &Model,
        run: &RunId,
        prompt: &Prompt<'_>,
        usage: &mut Usage,
    ) -> Result<String, Unavailable> {
        let (limiter, budget) = (
            shared(&self.limiters, model, || Limiter::new(&model.limits)),
            shared(&self.budgets, run, Budget::default),
        );
        // Three bytes a token errs on the high side for English and JSON.
        let input =
            (prompt.system.len() + prompt.message.len()) as u64 / 3 + if prompt.picture.is_some() { 1600 } else { 0 };
        let mut tries = 0;
        loop {
            let _turn = limiter.wait(input).await;
            let reserved = budget.reserve(model, input)?;
            let answer = tokio::time::timeout(model.limits.timeout, provider::call(model, prompt)).await;
            let answer = answer
                .unwrap_or_else(|_| Err(Trouble::passing(format!("it did not answer in {:?}", model.limits.timeout))));
            let used = match &answer {
                Ok(answer) => {
                    model.usage(answer.input.unwrap_or(input), answer.output.unwrap_or(answer.text.len() as u64 / 3))
                }
                Err(_) => model.usage(0, 0),
            };
            *usage = *usage + used;
            reserved.settle(used);
            limiter.charge(used.tokens.saturating_sub(input));
            let trouble = match answer {
                Ok(answer) => return Ok(answer.text),
                Err(trouble) => trouble,
            };
            let error = Unavailable(format!("the model `{}` is unavailable: {}", model.name, trouble.why));
            match trouble.pause(tries, model.limits.retries, fastrand::f64()) {
                Some(pause) => limiter.hold(pause),
                None => return Err(error),
            }
            tries += 1;
        }
    }
}

fn shared<K: Clone + PartialEq, V>(table: &Mutex<Vec<(K, Arc<V>)>>, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
    let mut table = table.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, found)) = table.iter().rfind(|(known, _)| known == key) {
        return found.clone();
    }
    let (made, excess) = (Arc::new(make()), table.len().saturating_sub(RUNS));
    table.drain(..excess);
    table.push((key.clone(), made.clone()));
    made
}
