//! Why an attempt failed. The rules are tried in order, the plainest evidence first.

use super::draft;
use super::neighbours::folder;
use super::phrases::{APOLOGIES, EMPTY, EXISTS, QUESTIONS, REFUSALS, REQUIRED, UNAVAILABLE};
use super::symptoms::Symptoms;
use crate::failure::{FailureDetail, FailureKind};
use crate::results::Cause::*;
use crate::results::Confidence::*;
use crate::results::{
    Cause, CauseDetail, CheckKind, Confidence, Diagnosis, Mode, RequestKind, Status, noise_of_error, path_pattern,
};
use crate::vocabulary;
use reprise_language::sentence::Verb;
use reprise_language::text::{self, quoted};

type CauseRule = fn(&Symptoms) -> Option<Diagnosis>;
/// The first rule that gives a diagnosis wins, so a narrow rule must stand before a wider one that would claim its cases.
const RULES: &[CauseRule] = &[
    outage,
    server_error,
    refused_sign_in,
    third_party,
    exception,
    slowness,
    agent,
    missing_page,
    refused_write,
    missing_mail,
    obstacle,
    dead_control,
    missing_element,
    wrong_content,
];

pub fn diagnose(symptoms: &Symptoms) -> Diagnosis {
    let unclear = || Diagnosis {
        summary: format!("{}, and the evidence does not show why", symptoms.failure.message),
        key: at_this_step(symptoms),
        ..Diagnosis::default()
    };
    let mut diagnosis = RULES.iter().find_map(|rule| rule(symptoms)).unwrap_or_else(unclear);
    let troubles = symptoms.troubles.iter().take(3).map(|call| call.describe());
    let errors = symptoms.errors.iter().take(3).map(|error| format!("the page threw {}", quoted(error)));
    let history = [format!(
        "step {} {} passed here before",
        symptoms.step.number,
        if symptoms.has_passed_before() { "has" } else { "has not" }
    )];
    diagnosis.evidence.extend(troubles.chain(errors).chain(symptoms.differences()).chain(history));
    Diagnosis { test: symptoms.case.result.id.clone(), ..diagnosis }
}

/// Diagnoses the application's own server error or uncaught exception, whatever else went wrong.
pub fn crash(symptoms: &Symptoms) -> Option<Diagnosis> {
    server_error(symptoms).or_else(|| exception(symptoms))
}

fn found(
    cause: Cause,
    confidence: Confidence,
    key: impl Into<String>,
    summary: impl Into<String>,
) -> Option<Diagnosis> {
    Some(Diagnosis { cause: Some(cause), confidence, key: key.into(), summary: summary.into(), ..Diagnosis::default() })
}

fn advised(diagnosis: Option<Diagnosis>, suggestion: impl Into<String>) -> Option<Diagnosis> {
    diagnosis.map(|diagnosis| Diagnosis { suggestion: Some(suggestion.into()), ..diagnosis })
}

fn detailed(diagnosis: Option<Diagnosis>, detail: CauseDetail) -> Option<Diagnosis> {
    diagnosis.map(|diagnosis| Diagnosis { detail, ..diagnosis })
}

/// Returns the diagnosis key for a fault that shows only as a step going wrong on a page.
fn at_this_step(s: &Symptoms) -> String {
    format!("{} on {}", s.step.text, path_pattern(&s.last.path))
}

fn outage(s: &Symptoms) -> Option<Diagnosis> {
    match s.failure.kind {
        FailureKind::Browser => return found(Environment, High, "browser", &s.failure.message),
        FailureKind::BackEnd => {
            let diagnosis = found(Environment, High, &s.failure.message, &s.failure.message);
            return advised(diagnosis, "check the environment's `databases` and `mail`");
        }
        FailureKind::Model => {
            return advised(
                found(Credentials, High, "model", &s.failure.message),
                "check the model's key, quota and limits",
            );
        }
        FailureKind::Cancelled => {
            return Some(Diagnosis {
                summary: s.failure.message.clone(),
                key: "cancelled".into(),
                ..Diagnosis::default()
            });
        }
        _ => {}
    }
    let call = s
        .troubles
        .iter()
        .find(|call| call.is_own() && (call.error.is_some() || matches!(call.status, Some(502..=504))))?;
    if call.kind != RequestKind::Document && s.troubles.iter().any(|call| call.is_crash()) {
        return None;
    }
    // If the application's pages still load, only one service behind it is down, so that endpoint is the key.
    let key =
        if call.kind == RequestKind::Fetch && call.error.is_none() { call.endpoint() } else { "outage".to_owned() };
    let summary = format!("the application could not be reached: {}", call.describe());
    advised(
        found(Environment, if call.kind == RequestKind::Document { High } else { Medium }, key, summary),
        "check that the environment is up",
    )
}

fn server_error(s: &Symptoms) -> Option<Diagnosis> {
    let Some(call) = s.troubles.iter().rfind(|call| call.is_crash()) else {
        // A write that also failed in the last pass is left out of `troubles`, but it still fails the test.
        let what = s.failure.actual.as_deref().filter(|_| s.failure.kind == FailureKind::FailedWrite)?;
        return found(ProductBug, Medium, noise_of_error(what), what);
    };
    let confidence = if s.has_passed_before() || s.is_recent(call) || call.is_write() { High } else { Medium };
    // Without a pass to compare with, a side request that fails early on may always have failed.
    let is_aside = !s.has_passed_before() && !s.is_recent(call) && !call.is_write() && call.kind == RequestKind::Fetch;
    found(ProductBug, if is_aside { Low } else { confidence }, call.endpoint(), call.describe())
}

fn refused_sign_in(s: &Symptoms) -> Option<Diagnosis> {
    let denied = s.troubles.iter().find(|call| call.is_own() && matches!(call.status, Some(401..=403 | 429)));
    let what = denied.map_or_else(|| format!("it is on the sign-in page {}", s.last.path), |call| call.describe());
    let typed = s.trace.steps.iter().rposition(|step| step.password.is_some());
    let was_sent =
        typed.is_some_and(|at| s.trace.steps[at..].iter().flat_map(|step| &step.calls).any(|call| call.is_write()));
    let role = s
        .case
        .links
        .login
        .as_ref()
        .filter(|login| s.run.case(login).is_some_and(|case| case.result.status == Status::Passed));
    let is_signed_out = s.is_at_sign_in() || denied.is_some_and(|call| call.status == Some(401));
    match (role, typed) {
        (Some(_), None) if is_signed_out && s.attempt.alone => found(
            ProductBug,
            if s.has_passed_before() { Medium } else { Low },
            at_this_step(s),
            format!("even a fresh session is not accepted: {what}"),
        ),
        (Some(login), None) if is_signed_out => {
            let summary = format!("the session that `{login}` made has ended: {what}");
            detailed(found(TestData, Medium, format!("the session of {login}"), summary), CauseDetail::ExpiredSession)
        }
        // A test may be meant to stay on the sign-in page, as when it tries a wrong password.
        (_, Some(at))
            if was_sent
                && (denied.is_some()
                    || (s.is_at_sign_in() && (!s.has_passed_before() || s.former_page().is_some()))) =>
        {
            let works_elsewhere =
                s.trace.steps[at].password.as_deref().is_some_and(|password| s.run.passwords.contains(password));
            let said = s.page_says(REFUSALS).map(|line| format!(" ({})", quoted(line)));
            let summary = format!("the sign-in was refused: {what}{}", said.unwrap_or_default());
            (!works_elsewhere)
                .then(|| advised(found(Credentials, High, "sign-in", summary), "check the account and its password"))?
        }
        (None, None) if denied.is_some() && s.run.passwords.is_empty() => advised(
            found(Credentials, Medium, "access", format!("access was refused: {what}")),
            "check the environment's credentials",
        ),
        _ => denied.and_then(|call| {
            found(
                ProductBug,
                if s.has_passed_before() { Medium } else { Low },
                call.endpoint(),
                format!("{what}, though signing in works"),
            )
        }),
    }
}

fn third_party(s: &Symptoms) -> Option<Diagnosis> {
    let call = s.troubles.iter().find(|call| {
        !call.is_own() && (s.has_passed_before() || s.is_recent(call) || call.kind == RequestKind::Code)
    })?;
    let summary = format!("a third party failed: {}", call.describe());
    advised(
        found(Credentials, if s.has_passed_before() { High } else { Medium }, &call.host, summary),
        format!("check {} and the application's access to it", call.host),
    )
}

fn exception(s: &Symptoms) -> Option<Diagnosis> {
    if s.failure.kind == FailureKind::Hang {
        return found(ProductBug, Medium, format!("hang on {}", path_pattern(&s.last.path)), &s.failure.message);
    }
    let script =
        s.troubles.iter().find(|call| call.is_own() && call.kind == RequestKind::Code && call.path.ends_with("js"));
    if let Some(call) = script {
        return found(ProductBug, Medium, call.endpoint(), format!("a script is missing: {}", call.describe()));
    }
    let error = s.errors.last()?;
    let is_recent = s.tail().any(|(now, _)| now.errors.contains(error));
    found(
        ProductBug,
        if s.has_passed_before() || is_recent { High } else { Low },
        noise_of_error(error),
        format!("the page threw {}", quoted(error)),
    )
}

fn slowness(s: &Symptoms) -> Option<Diagnosis> {
    let longer = format!("give step {} a longer `timeout`", s.step.number);
    let was_open_before = |call: &crate::results::Call| {
        s.case
            .past
            .last_pass
            .iter()
            .flat_map(|pass| pass.calls())
            .any(|then| then.endpoint() == call.endpoint() && then.status.is_none())
    };
    let unanswered = s.trace.calls().rev().find(|call| {
        call.is_own()
            && call.status.is_none()
            && call.error.is_none()
            && call.is_slow()
            && s.is_recent(call)
            && !was_open_before(call)
    });
    match (s.trace.came_late, unanswered) {
        (true, _) => advised(
            found(
                Timing,
                High,
                at_this_step(s),
                format!("what step {} waits for came just after its time ran out", s.step.number),
            ),
            longer,
        ),
        (_, Some(call)) => advised(
            found(Timing, Medium, call.endpoint(), format!("{} in {} ms", call.describe(), call.duration_ms)),
            longer,
        ),
        _ if s.failure.kind == FailureKind::Busy => {
            advised(found(Timing, Medium, at_this_step(s), &s.failure.message), longer)
        }
        _ => None,
    }
}

fn agent(s: &Symptoms) -> Option<Diagnosis> {
    if s.failure.kind == FailureKind::Agent {
        return advised(
            found(AgentMistake, Medium, at_this_step(s), &s.failure.message),
            "write the step in sentences that need no model",
        );
    }
    // A heal or a model's choice is not suspected if a check has passed since, or if the last pass had the same heal.
    let since_a_check =
        (0..s.trace.steps.len() - 1).rev().take_while(|&index| s.trace.steps[index].check == CheckKind::None);
    let mut unproven = since_a_check
        .filter(|&index| !s.in_last_pass(index).is_some_and(|then| then.healed))
        .filter_map(|index| s.attempt.steps.get(index));
    let guessed = unproven.find(|step| matches!(step.mode, Mode::Heal | Mode::Model))?;
    let what = guessed.heals.first().map_or_else(
        || format!("a model chose to do this: {}", guessed.note.as_deref().unwrap_or_default()),
        |heal| format!("{} was healed to {}", heal.from, heal.to),
    );
    let summary = format!("the test went wrong after step {}, where {what}", guessed.number);
    advised(
        found(AgentMistake, Medium, format!("{} {}", guessed.text, s.case.result.id), summary),
        format!("make step {} name its element", guessed.number),
    )
}

fn missing_page(s: &Symptoms) -> Option<Diagnosis> {
    let call = s.troubles.iter().find(|call| {
        call.is_own()
            && matches!(call.status, Some(404 | 405 | 410))
            && (s.is_recent(call) || call.kind == RequestKind::Document)
    })?;
    let step = s.trace.steps.iter().find(|step| step.calls.iter().any(|other| std::ptr::eq(other, *call)))?;
    let was_redirected = step.calls.iter().any(|other| other.is_write() && !other.is_trouble());
    let parent = folder(&call.path);
    let is_collection = parent.ends_with('s')
        || (!parent.is_empty() && s.run.folders.contains(&path_pattern(parent)) && !call.path.ends_with('/'));
    let is_record = call.status != Some(405) && (path_pattern(&call.path) != call.path || is_collection);
    match (
        step.action == Verb::Send || (step.action == Verb::Open && call.kind == RequestKind::Document),
        is_record && !was_redirected && !call.is_write(),
    ) {
        (true, true) => advised(
            found(TestData, Medium, &call.path, format!("a record is missing: {}", call.describe())),
            "restore it, or let the test create it",
        ),
        (true, false) => advised(
            detailed(
                found(OutdatedTest, Medium, &call.path, format!("the page is gone: {}", call.describe())),
                CauseDetail::PageGone,
            ),
            "open the page's new address",
        ),
        _ => found(
            ProductBug,
            Medium,
            call.endpoint(),
            format!("the application asked for something that it does not have: {}", call.describe()),
        ),
    }
}

fn refused_write(s: &Symptoms) -> Option<Diagnosis> {
    let is_new = |line: &&str| !s.last.words.iter().any(|words| text::contains(line, words));
    let exists = s.page_says(EXISTS).filter(is_new);
    let conflict = s.troubles.iter().find(|call| call.is_own() && call.status == Some(409)).map(|call| call.describe());
    if let Some(what) = exists.map(quoted).or(conflict) {
        return advised(
            found(TestData, High, at_this_step(s), format!("the data is there already: {what}")),
            "put {{unique}} in what the test creates",
        );
    }
    if let Some(line) = s.page_says(UNAVAILABLE).filter(is_new).filter(|_| !s.seeks_own_data()) {
        return advised(
            found(
                TestData,
                Medium,
                text::fold(line),
                format!("the data that the test needs is not there: {}", quoted(line)),
            ),
            "restore that data",
        );
    }
    let line = s.page_says(REQUIRED).filter(is_new).filter(|_| s.has_passed_before())?;
    advised(
        found(
            OutdatedTest,
            Medium,
            at_this_step(s),
            format!("the form asks for more than the test gives: {}", quoted(line)),
        ),
        "add a step for the new field",
    )
}

fn missing_mail(s: &Symptoms) -> Option<Diagnosis> {
    let is_owed = s.last.action == Verb::Mail && (s.has_passed_before() || s.own_write().is_some());
    found(ProductBug, Medium, at_this_step(s), &s.failure.message).filter(|_| is_owed)
}

fn obstacle(s: &Symptoms) -> Option<Diagnosis> {
    let message = &s.failure.message;
    let cover = s.failure.actual.as_deref().unwrap_or_default();
    // If a step that has never passed names a control in several rows, it only lacks a scope: the data is not
    // duplicated.
    let is_data_twice = s.last.listed
        || s.failure.detail == FailureDetail::DuplicateRows
        || (s.failure.detail == FailureDetail::SeveralRows && s.has_passed_before());
    match s.failure.kind {
        FailureKind::Covered => advised(
            found(OutdatedTest, High, cover, message),
            format!("add a step that closes {cover}, with `optional: true` if it comes only sometimes"),
        ),
        FailureKind::Dialog => advised(
            found(OutdatedTest, High, message, message),
            format!("add `I accept the dialog` after step {}", s.step.number),
        ),
        FailureKind::Ambiguous if is_data_twice => advised(
            found(TestData, Medium, at_this_step(s), format!("the data is there twice: {message}")),
            "remove the duplicate, or use {{unique}}",
        ),
        FailureKind::Ambiguous => {
            advised(found(OutdatedTest, Medium, at_this_step(s), message), "add a scope to the step")
        }
        FailureKind::NotReady | FailureKind::NoEffect if s.has_passed_before() => {
            found(ProductBug, Medium, at_this_step(s), format!("{message}, and it used to work"))
        }
        _ => None,
    }
}

fn dead_control(s: &Symptoms) -> Option<Diagnosis> {
    let action = &s.trace.steps[s.last_action()?];
    let is_dead =
        s.tail().all(|(now, _)| !now.changed_page && now.calls.iter().all(|call| !call.is_own() || call.is_trouble()));
    let did_something = s.tail().filter_map(|(_, then)| then).any(|then| then.changed_page || !then.calls.is_empty());
    let key = format!("{} on {}", action.text, path_pattern(&action.path));
    // When a required field is empty, the browser refuses to submit the form and nothing changes in the page.
    match &s.trace.unfilled {
        _ if !matches!(action.action, Verb::Click | Verb::Press | Verb::DoubleClick) || !is_dead => None,
        Some(field) => advised(
            found(OutdatedTest, Medium, key, format!("the browser kept the form back for {field}")),
            "add a step for that field",
        ),
        None => found(
            ProductBug,
            if did_something { High } else { Medium },
            key,
            format!("nothing happens on `{}`", action.text),
        ),
    }
}

fn missing_element(s: &Symptoms) -> Option<Diagnosis> {
    let message = &s.failure.message;
    let key = at_this_step(s);
    let is_absent = matches!(s.failure.kind, FailureKind::NotFound | FailureKind::NoScope)
        || (s.failure.kind == FailureKind::Mismatch && s.last.action == Verb::Select);
    let is_row = s.failure.detail == FailureDetail::MissingRow;
    let is_empty = s.page_says(EMPTY);
    if !is_absent {
        None
    } else if s.seeks_own_data() && (is_row || s.last.listed || s.last.check == CheckKind::Element) {
        found(ProductBug, Medium, key, format!("what the test saved is not there: {message}"))
    } else if is_empty.is_some() && s.own_write().is_some() {
        found(
            ProductBug,
            Medium,
            key,
            format!("the page says {} after the test's own write: {message}", quoted(is_empty.unwrap_or_default())),
        )
    } else if is_row
        || s.last.listed
        || is_empty.is_some()
        || s.last.action == Verb::Select && s.failure.kind == FailureKind::Mismatch
    {
        advised(
            found(
                TestData,
                Medium,
                s.failure.expected.clone().unwrap_or(key),
                format!("the data that the test needs is not there: {message}"),
            ),
            "restore it, or let the test create it",
        )
    } else if let Some(line) = s.page_says(APOLOGIES) {
        found(ProductBug, Medium, key, format!("the page says {}", quoted(line)))
    } else {
        let nearest = s.failure.nearest.first();
        let is_alike =
            nearest.is_some_and(|nearest| s.last.words.iter().any(|words| vocabulary::overlap(words, nearest) >= 0.5));
        let advice = match nearest.filter(|_| is_alike && s.former_page().is_none()) {
            Some(nearest) => format!("if it is the same thing, let step {} say {nearest}", s.step.number),
            None => format!("bring the steps up to step {} in line with the page", s.step.number),
        };
        let instead =
            nearest.filter(|_| is_alike && s.former_page().is_none()).and_then(|nearest| draft::naming(s, nearest));
        let diagnosis = advised(found(OutdatedTest, Medium, key, format!("the page has changed: {message}")), advice);
        diagnosis.filter(|_| s.has_passed_before() || is_alike).map(|diagnosis| Diagnosis { instead, ..diagnosis })
    }
}

/// Returns the few lines that share the most words with `expected`, with ties going to the nearest in length. Comparing
/// meanings is too slow to do for every line.
fn shortlist<'t>(lines: impl Iterator<Item = &'t String>, expected: &str) -> impl Iterator<Item = &'t String> {
    let words = expected.to_lowercase();
    let mut lines: Vec<&String> = lines.collect();
    lines.sort_by_cached_key(|line| {
        let lower = line.to_lowercase();
        (words.split(' ').filter(|word| !lower.contains(word)).count(), line.len().abs_diff(expected.len()))
    });
    lines.into_iter().take(8)
}

fn wrong_content(s: &Symptoms) -> Option<Diagnosis> {
    let message = &s.failure.message;
    let key = at_this_step(s);
    let bug = |summary: String| found(ProductBug, Medium, &key, summary);
    let reworded = |line: &str| {
        let advice = format!("if the new words are meant, let step {} look for {}", s.step.number, quoted(line));
        advised(
            found(OutdatedTest, Medium, &key, format!("the words have changed to {}: {message}", quoted(line))),
            advice,
        )
        .map(|diagnosis| Diagnosis { instead: draft::expecting(s, line), ..diagnosis })
    };
    let expected = s.last.words.last().map_or("", String::as_str);
    let digits = |text: &str| text.replace(|c: char| !c.is_numeric(), "");
    let shape = |text: &str| text::fold(text).replace(|c: char| c.is_numeric(), "");
    if s.failure.kind != FailureKind::Mismatch {
        return None;
    }
    if let Some(line) = s.page_says(APOLOGIES) {
        return bug(format!("the page says {}", quoted(line)));
    }
    if let Some(then) = s
        .former_page()
        .filter(|_| s.own_write().is_none() || s.missing_write().is_some() || s.last.check == CheckKind::Address)
    {
        let advice = format!("add the steps that lead from {} to {then}, or check for the new page", s.last.path);
        return advised(
            found(
                OutdatedTest,
                Medium,
                &key,
                format!("the flow has changed: the test is on {}, not {then}", s.last.path),
            ),
            advice,
        );
    }
    if s.missing_write().is_some() && s.page_says(QUESTIONS).is_some() {
        return advised(
            found(OutdatedTest, Medium, &key, "the application now asks for a confirmation"),
            format!("confirm before step {}", s.step.number),
        );
    }
    let is_data = s.seeks_own_data()
        || !digits(expected).is_empty() && s.trace.text.iter().any(|line| shape(line).contains(&shape(expected)));
    let likeness = |line: &&String| match vocabulary::relate(expected, line, false) {
        vocabulary::NameRelation::Likeness(likeness) => {
            (likeness.max(vocabulary::overlap(expected, line)) * 100.0) as u32
        }
        vocabulary::NameRelation::Turned(_) => 0,
    };
    let has_new_words = !s.has_passed_before() || s.has_new_words();
    // A lone word that the sentence happens to have, such as a button's, is no rewording of it.
    let is_long_enough = |line: &str| line.split(' ').count() * 3 > expected.split(' ').count();
    let lines = s
        .trace
        .text
        .iter()
        .filter(|line| line.len() < 300 && is_long_enough(line) && digits(line).contains(&digits(expected)));
    let nearest = shortlist(lines, expected).max_by_key(likeness).filter(|line| likeness(line) >= 50);
    match (s.last.check, nearest) {
        (CheckKind::Value | CheckKind::Absence, _) if s.has_passed_before() => {
            bug(format!("wrong data where the right data used to be: {message}"))
        }
        (CheckKind::Text, _) if is_data && (s.has_passed_before() || s.seeks_own_data()) => {
            bug(format!("wrong data: {message}"))
        }
        (CheckKind::Value, _) if s.seeks_own_data() => {
            bug(format!("the application does not show what the test gave it: {message}"))
        }
        (CheckKind::Text, Some(line)) if has_new_words || expected.split(' ').count() == 1 => reworded(line),
        (CheckKind::Text, _) if s.has_passed_before() && s.last.words.len() > 1 => {
            bug(format!("wrong data where the right data used to be: {message}"))
        }
        (CheckKind::Text, _) if !has_new_words && s.own_write().is_some() => {
            bug(format!("the application took the write and shows no sign of it: {message}"))
        }
        (CheckKind::Text, None) if s.own_write().is_none() && (s.last.listed || s.page_says(EMPTY).is_some()) => {
            advised(
                found(TestData, Medium, &key, format!("the data that the test needs is not there: {message}")),
                "restore it, or let the test create it",
            )
        }
        _ => None,
    }
}
