//! One failed attempt, beside the test's last pass and the rest of the run.

use super::Case;
use super::neighbours::Neighbours;
use crate::failure::Failure;
use crate::results::{
    Attempt, Call, RequestKind, StepResult, StepTrace, Trace, noise_of_call, noise_of_error, path_pattern,
};
use reprise_language::sentence::Verb;
use reprise_language::text;
use std::collections::HashSet;

pub struct Symptoms<'c> {
    pub case: &'c Case,
    pub attempt: &'c Attempt,
    pub trace: &'c Trace,
    pub run: &'c Neighbours<'c>,
    pub step: &'c StepResult,
    pub failure: &'c Failure,
    /// The trace of the failed step.
    pub last: &'c StepTrace,
    /// The failed requests that passing attempts did not have, the latest first. `errors` is the same for uncaught
    /// errors.
    pub troubles: Vec<&'c Call>,
    pub errors: Vec<&'c String>,
}

impl<'c> Symptoms<'c> {
    /// Gathers the symptoms of a failed attempt. Returns `None` if the attempt ended before any step could fail.
    pub fn new(case: &'c Case, attempt: &'c Attempt, trace: &'c Trace, run: &'c Neighbours<'c>) -> Option<Self> {
        let step = attempt.failed_step()?;
        let usual: HashSet<String> = case.past.last_pass.iter().flat_map(Trace::noises).collect();
        // If the test has an earlier pass to compare with, a crash is not noise just because another test passed
        // despite it.
        let is_unproven = case.past.last_pass.is_none();
        let is_noise = |call: &Call| {
            call.is_tracking()
                || usual.contains(&noise_of_call(call))
                || ((is_unproven || !call.is_crash()) && run.is_noise(call))
        };
        let is_new = |call: &&Call| call.is_trouble() && !is_noise(call);
        let is_new_error = |error: &&String| {
            let noise = noise_of_error(error);
            !(usual.contains(&noise) || (is_unproven && run.is_noisy_error(&noise)))
        };
        Some(Self {
            troubles: trace.calls().rev().filter(is_new).collect(),
            errors: trace.steps.iter().rev().flat_map(|step| &step.errors).filter(is_new_error).collect(),
            failure: step.failure.as_ref()?,
            last: trace.steps.last()?,
            case,
            attempt,
            trace,
            run,
            step,
        })
    }

    pub fn has_crashed(&self) -> bool {
        let is_outage = |call: &&Call| call.is_own() && (call.error.is_some() || call.status > Some(500));
        // An exception counts only if there is no outage, since a page whose requests fail can be expected to throw.
        self.troubles.iter().any(|call| call.is_crash())
            || (!self.errors.is_empty() && !self.troubles.iter().any(is_outage))
    }

    /// Whether the page has words that it had neither in the last pass nor before the last action.
    pub fn has_new_words(&self) -> bool {
        let before_the_action = &self.trace.steps[..self.last_action().unwrap_or(0)];
        let earlier = self.case.past.last_pass.iter().flat_map(|pass| &pass.steps).chain(before_the_action);
        let known: HashSet<&u16> = earlier.flat_map(|step| &step.texts).collect();
        self.trace
            .steps
            .iter()
            .rfind(|step| step.changed_page)
            .is_some_and(|now| now.texts.iter().any(|text| !known.contains(text)))
    }

    /// Whether the failed step was in the test when the test last passed.
    pub fn has_passed_before(&self) -> bool {
        self.in_last_pass(self.trace.steps.len() - 1).is_some()
    }

    /// Returns the trace that step `index` had in the last pass, if the test had that step then.
    pub fn in_last_pass(&self, index: usize) -> Option<&'c StepTrace> {
        let text = &self.trace.steps.get(index)?.text;
        let earlier = self.trace.steps[..index].iter().filter(|step| step.text == *text).count();
        self.case.past.last_pass.as_ref()?.steps.iter().filter(|step| step.text == *text).nth(earlier)
    }

    /// Returns the index of the last action before the failed step.
    pub fn last_action(&self) -> Option<usize> {
        self.trace.steps[..self.trace.steps.len() - 1].iter().rposition(StepTrace::is_action)
    }

    /// Returns the steps from the last action on, each with its counterpart in the last pass.
    pub fn tail(&self) -> impl Iterator<Item = (&'c StepTrace, Option<&'c StepTrace>)> {
        let steps = &self.trace.steps;
        (self.last_action().unwrap_or(0)..steps.len()).map(move |index| (&steps[index], self.in_last_pass(index)))
    }

    /// Whether the request was made after the last action began.
    pub fn is_recent(&self, call: &Call) -> bool {
        self.tail().any(|(now, _)| now.calls.iter().any(|other| std::ptr::eq(other, call)))
    }

    /// Returns a write that followed the last action when the test passed, and that was not sent this time.
    pub fn missing_write(&self) -> Option<&'c Call> {
        let sent: Vec<String> = self.trace.calls().filter(|call| self.is_recent(call)).map(Call::endpoint).collect();
        let is_missing =
            |call: &&Call| call.is_own() && call.is_write() && !call.is_trouble() && !sent.contains(&call.endpoint());
        self.tail().filter_map(|(_, then)| then).flat_map(|then| &then.calls).find(is_missing)
    }

    /// Returns the path that the failed step was on when it last passed, if it is on another page now.
    pub fn former_page(&self) -> Option<&'c str> {
        let index =
            if self.last.is_action() { self.trace.steps.len().checked_sub(2)? } else { self.trace.steps.len() - 1 };
        let then = self.in_last_pass(index)?;
        (path_pattern(&then.path) != path_pattern(&self.last.path) && !then.path.is_empty())
            .then_some(then.path.as_str())
    }

    /// Returns the last write of this attempt that the application accepted, other than a sign-in.
    pub fn own_write(&self) -> Option<&'c Call> {
        let signed_in = self.trace.steps.iter().position(|step| step.password.is_some());
        let sign_in = signed_in
            .and_then(|at| self.trace.steps[at..].iter().flat_map(|step| &step.calls).find(|call| call.is_write()));
        let is_other =
            |call: &Call| !sign_in.is_some_and(|sign_in| std::ptr::eq(sign_in, call) && is_sign_in_path(&call.path));
        self.trace.calls().rev().find(|call| {
            call.is_own() && call.is_write() && !call.is_trouble() && call.status.is_some() && is_other(call)
        })
    }

    /// Whether the failed step looks for something that this very attempt put into the application.
    pub fn seeks_own_data(&self) -> bool {
        let given = self
            .trace
            .steps
            .iter()
            .filter(|step| step.is_action() && !std::ptr::eq(*step, self.last) && step.action != Verb::Open);
        let given: Vec<&String> = given.flat_map(|step| &step.words).collect();
        let opened = |words: &str| {
            self.trace
                .steps
                .iter()
                .any(|step| step.action == Verb::Open && text::contains(&step.path.replace(['-', '_'], " "), words))
        };
        let is_own = |words: &String| {
            words.contains("{{unique}}") || given.iter().any(|given| text::same(given, words)) || opened(words)
        };
        self.own_write().is_some() && self.last.words.iter().any(is_own)
    }

    /// Returns the first line on the page with one of the `|`-separated phrases. A phrase is ignored if the page also
    /// had it in the last pass or before the last action.
    pub fn page_says(&self, phrases: &str) -> Option<&'c str> {
        let before_the_action = &self.trace.steps[..self.last_action().unwrap_or(0)];
        let earlier = self.case.past.last_pass.iter().map(|pass| pass.steps.as_slice()).chain([before_the_action]);
        let page = path_pattern(&self.last.path);
        let usual = Vec::from_iter(earlier.flat_map(|steps| phrases_on(&page, steps)));
        let new: Vec<&str> = phrases.split('|').filter(|phrase| !usual.iter().any(|usual| usual == phrase)).collect();
        let page = self.trace.text.join("\n").to_lowercase();
        let new: Vec<&str> = new.into_iter().filter(|phrase| page.contains(phrase)).collect();
        let says = |line: &&String| {
            let lower = line.to_lowercase();
            new.iter().any(|phrase| lower.contains(phrase) && text::contains(line, phrase))
        };
        self.trace.text.iter().filter(|_| !new.is_empty()).find(says).map(String::as_str)
    }

    pub fn is_at_sign_in(&self) -> bool {
        let was_sent_there = self.trace.calls().any(|call| {
            call.kind == RequestKind::Document && call.status.is_some_and(|status| (300..400).contains(&status))
        });
        is_sign_in_path(&self.last.path) && (self.trace.asks_for_password || was_sent_there)
    }

    /// Describes what differs from the last time that the step passed.
    pub fn differences(&self) -> Vec<String> {
        let page = self
            .former_page()
            .map(|then| format!("when it last passed the step was on {then}; now it is on {}", self.last.path));
        let write = self
            .missing_write()
            .map(|call| format!("when it last passed, {} {} was sent here; now it is not", call.method, call.path));
        page.into_iter().chain(write).collect()
    }
}

fn is_sign_in_path(path: &str) -> bool {
    let path = path.to_lowercase().replace(['-', '_'], "");
    let is_sign = |part: &str| {
        ["login", "signin", "logon", "auth0", "authorize", "sso", "session", "sessions"]
            .contains(&part.split('.').next().unwrap_or(part))
    };
    path.split('/').any(is_sign)
}

/// Returns the phrases that steps saw on a page. An action shares its snapshot with the check after it, by when the page
/// may have moved on to another path.
fn phrases_on<'t>(page: &str, steps: &'t [StepTrace]) -> Vec<&'t String> {
    let is_there = |step: &StepTrace| path_pattern(&step.path) == page;
    let leads_there = |index: usize| steps.get(index + 1).is_some_and(|next| !next.is_action() && is_there(next));
    let with_phrases = steps.iter().enumerate().filter(|(_, step)| !step.phrases.is_empty());
    with_phrases
        .filter(|(index, step)| is_there(step) || leads_there(*index))
        .flat_map(|(_, step)| &step.phrases)
        .collect()
}
