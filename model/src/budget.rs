//! A run's cap on tokens and dollars. A call reserves its cost first, so that calls in flight cannot overrun it together.

use crate::Unavailable;
use reprise_domain::model::{Model, Usage};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a call is expected to answer with, for the reservation.
const USUAL_OUTPUT_TOKENS: u64 = 100;

#[derive(Default)]
pub struct Budget(Mutex<(u64, f64)>);

pub struct Reservation<'b>(&'b Budget, Usage);

impl Budget {
    pub fn reserve(&self, model: &Model, input: u64) -> Result<Reservation<'_>, Unavailable> {
        let expected = model.usage(input, USUAL_OUTPUT_TOKENS);
        let mut spent = self.spent();
        let after = (spent.0 + expected.tokens, spent.1 + expected.cost.unwrap_or(0.0));
        let cap = match model.limits.spend.filter(|cap| after.1 > *cap) {
            Some(cap) => format!("${cap} (`spend`"),
            None if after.0 > u64::from(model.limits.tokens) => format!("{} tokens (`tokens`", model.limits.tokens),
            None => {
                *spent = after;
                return Ok(Reservation(self, expected));
            }
        };
        Err(Unavailable(format!("the run has reached its model limit of {cap} in reprise.yaml)")))
    }

    fn spent(&self) -> MutexGuard<'_, (u64, f64)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reservation<'_> {
    pub fn settle(self, used: Usage) {
        let (mut spent, expected) = (self.0.spent(), self.1);
        *spent = (
            spent.0 + used.tokens - expected.tokens,
            spent.1 + used.cost.unwrap_or(0.0) - expected.cost.unwrap_or(0.0),
        );
    }
}
