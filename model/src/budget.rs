//! A run's cap on tokens and dollars. A call reserves its cost first, so that calls in flight cannot overrun the cap
//! together.

use crate::Unavailable;
use crate::fleet::Ledger;
use crate::totals::Totals;
use reprise_language::ids::RunId;
use reprise_language::settings::model::{Limits, Usage};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What this machine has spent on one run.
pub struct Budget {
    run: RunId,
    ledger: Option<Ledger>,
    own: Mutex<Totals>,
}

const NO_CAP: f64 = 1e18;

impl Budget {
    pub fn new(run: RunId, ledger: Option<Ledger>) -> Self {
        Self { run, ledger, own: Mutex::default() }
    }

    /// Reserves a call's `expected` usage, or fails if that would pass the run's cap. The run is known to have spent at
    /// least `floor`. If Redis cannot give the fleet's sum, each of the `runners` is assumed to have spent as much as
    /// this machine.
    pub async fn reserve(
        &self,
        limits: &Limits,
        expected: Usage,
        floor: Usage,
        runners: u32,
    ) -> Result<(), Unavailable> {
        let expected = Totals::from(expected);
        let floor = Totals::from(floor);
        let cap = Totals { tokens: limits.tokens.into(), dollars: limits.spend.unwrap_or(NO_CAP) };
        let fleets = match &self.ledger {
            Some(ledger) => ledger.spend(&self.run, expected, floor, cap).await.ok(),
            None => None,
        };
        let mut own = self.own();
        let after = own.with(expected, |own, more| own + more);
        let least = floor.with(expected, |floor, more| floor + more);
        let total = fleets.unwrap_or_else(|| after.with(least, |own, least| least.max(own * f64::from(runners))));
        let reached = if total.dollars > cap.dollars {
            format!("${} (`spend`", cap.dollars)
        } else if total.tokens > cap.tokens {
            format!("{} tokens (`tokens`", limits.tokens)
        } else {
            *own = after;
            return Ok(());
        };
        Err(Unavailable(format!("the run has reached its model limit of {reached} in reprise.yaml)")))
    }

    pub async fn settle(&self, expected: Usage, used: Usage) {
        let more = Totals::from(used).with(expected.into(), |used, expected| used - expected);
        {
            let mut own = self.own();
            *own = own.with(more, |own, more| own + more);
        }
        if let Some(ledger) = &self.ledger {
            let _ = ledger.spend(&self.run, more, Totals::default(), Totals { tokens: NO_CAP, dollars: NO_CAP }).await;
        }
    }

    fn own(&self) -> MutexGuard<'_, Totals> {
        self.own.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
