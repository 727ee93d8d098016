//! Cuts a step's evidence down to what tells one cause from another.

use crate::fetched::judge_claim;
use crate::job::StepReport;
use crate::matching::judge::judge;
use crate::results::{Call, CheckKind, Request, RequestKind, StepTrace};
use crate::traffic::NetworkError;
use reprise_language::sentence::{Action, Check, Sentence};
use reprise_language::suite::Environment;
use reprise_language::test::Step;
use reprise_language::text::shorten;
use sha1::Digest;
use url::Url;

const MOST_CALLS: usize = 40;

pub fn trace_step(step: &Step, report: &StepReport, environment: &Environment) -> StepTrace {
    let StepReport { result, evidence, .. } = report;
    let words = step.sentence.strings();
    let is_telling = |request: &&Request| !request.stubbed && request.kind != RequestKind::Other;
    let call = |request: &Request| {
        let url = Url::parse(&request.url).ok()?;
        let call = Call {
            method: request.method.clone(),
            host: if environment.is_own(&url) { String::new() } else { url.authority().to_owned() },
            path: shorten(url.path(), 200),
            kind: request.kind,
            status: request.status,
            // A page that navigates away drops its open requests, which does not count as an error.
            error: request.error.clone().filter(|error| {
                NetworkError::of(error) != NetworkError::Dropped && request.status.is_none_or(|status| status < 400)
            }),
            at: request.started_at,
            duration_ms: request.duration_ms,
        };
        let is_dropped = request.error.is_some()
            && call.error.is_none()
            && request.status.is_none()
            && !(call.kind == RequestKind::Fetch && call.is_slow());
        (!is_dropped && (call.kind != RequestKind::Code || call.is_trouble() || call.is_slow())).then_some(call)
    };
    let mut calls: Vec<Call> = evidence.requests.iter().filter(is_telling).filter_map(call).collect();
    if calls.len() > MOST_CALLS {
        calls.sort_by_key(|call| (!call.is_trouble(), !call.is_write()));
        calls.truncate(MOST_CALLS);
        calls.sort_by_key(|call| call.at);
    }
    let is_password =
        matches!(step.sentence, Sentence::Act(Action::Type(..))) && evidence.choices.iter().any(|choice| choice.secret);
    StepTrace {
        text: result.text.clone(),
        action: step.sentence.verb(),
        check: check_kind(&step.sentence),
        password: is_password
            .then(|| data_encoding::HEXLOWER.encode(&sha1::Sha1::digest(words.last().map_or("", String::as_str))[..2])),
        path: Url::parse(&evidence.url).map(|url| url.path().to_owned()).unwrap_or_default(),
        errors: evidence
            .errors
            .iter()
            .take(5)
            .map(|error| shorten(error.lines().next().unwrap_or_default(), 200))
            .collect(),
        words,
        calls,
        optional: step.optional,
        checks: step.sentence.is_check()
            || (matches!(step.sentence, Sentence::Free { .. }) && (step.is_under_then || !evidence.checks.is_empty())),
        healed: !result.heals.is_empty(),
        held_before: evidence
            .checks
            .iter()
            .any(|seen| seen.before.as_ref().is_some_and(|before| judge(&seen.check, before, false).is_ok()))
            || evidence.claim.as_ref().is_some_and(|seen| {
                seen.before.as_ref().is_some_and(|before| judge_claim(&seen.claim, before).is_ok())
            }),
        ..StepTrace::default()
    }
}

/// What the review reads of a snapshot in which the page's content has changed.
pub struct PageDigest {
    phrases: Vec<String>,
    texts: Vec<u16>,
}

impl PageDigest {
    pub fn of(snapshot: &str) -> Self {
        Self { phrases: super::phrases::all_in(snapshot), texts: super::phrases::digests(snapshot) }
    }

    pub fn add_to(self, step: &mut StepTrace) {
        step.changed_page = true;
        step.phrases = self.phrases;
        step.texts = self.texts;
    }
}

fn check_kind(sentence: &Sentence) -> CheckKind {
    match sentence {
        Sentence::Check(check) | Sentence::Act(Action::WaitUntil(check)) => match check {
            _ if check.is_negative() => CheckKind::Absence,
            Check::Text { .. } | Check::Title { .. } => CheckKind::Text,
            Check::Sees { .. } => CheckKind::Element,
            Check::Url { .. } => CheckKind::Address,
            _ => CheckKind::Value,
        },
        Sentence::Direct(reprise_language::sentence::Direct::Claim(_)) => CheckKind::Value,
        _ => CheckKind::None,
    }
}
