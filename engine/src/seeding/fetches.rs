//! What a seeded defect does to the requests, queries and mail of direct steps.

use super::ActiveDefect;
use reprise_domain::defects::{Fault, change_value, of_no_record};
use reprise_domain::fetched::{Gathered, HttpReply};
use reprise_language::sentence::{Claim, Direct, FetchSource, Sentence};
use std::sync::Arc;

/// Everything that the back-end client fetches passes through this. Without a defect it changes nothing.
#[derive(Default)]
pub struct SeededFetches {
    defect: Option<Arc<ActiveDefect>>,
    /// What was fetched, before a value in it was changed.
    unchanged: Option<Gathered>,
    /// The last request, if it was dropped and given an earlier run's reply.
    dropped: Option<String>,
}

impl SeededFetches {
    pub fn new(defect: Option<Arc<ActiveDefect>>) -> Self {
        Self { defect, ..Self::default() }
    }

    /// The reply that the step with this index gets in place of sending its request.
    pub fn stand_in(&self, index: usize) -> Option<HttpReply> {
        match self.defect.as_ref()?.fault_at(index)? {
            Fault::ServerError { .. } => Some(HttpReply { status: 500, ..HttpReply::default() }),
            Fault::DroppedWrite { reply, .. } => Some(reply.clone()),
            _ => None,
        }
    }

    /// Applies the defect to what a step has fetched, given the claims that read it. Says whether it is this step's.
    pub fn apply(
        &mut self,
        index: usize,
        direct: &Direct,
        fetched: &mut Gathered,
        claims: impl FnOnce() -> Vec<Claim>,
    ) -> bool {
        let Some(defect) = &self.defect else { return false };
        let fault = defect.fault_at(index);
        self.unchanged.take_if(|unchanged| unchanged.source() == direct.gives());
        if direct.gives() == Some(FetchSource::Reply) {
            let request = || Sentence::Direct(direct.clone()).strings().join("\n");
            self.dropped = matches!(fault, Some(Fault::DroppedWrite { .. })).then(request);
        }
        let has_struck = match fault {
            Some(Fault::ChangedValue { .. }) => {
                self.unchanged = Some(fetched.clone());
                change_value(fetched, &claims())
            }
            other => other.is_some(),
        };
        if has_struck {
            defect.strike();
        }
        fault.is_some()
    }

    /// What was fetched, before a value in it was changed. Links are followed and values are remembered from this.
    pub fn unchanged(&self) -> Option<&Gathered> {
        self.unchanged.as_ref()
    }

    /// A dropped write is answered with success, whatever that takes, so every claim about its reply holds.
    pub fn grants(&self, claim: &Claim) -> bool {
        self.dropped.is_some() && claim.field.source() == FetchSource::Reply
    }

    /// The reply to a dropped write is an earlier run's, and a value remembered from it must not name that run's record.
    pub fn to_remember(&self, source: FetchSource, value: String) -> String {
        match self.dropped.as_ref().filter(|_| source == FetchSource::Reply) {
            Some(request) => of_no_record(&value, request),
            None => value,
        }
    }
}
