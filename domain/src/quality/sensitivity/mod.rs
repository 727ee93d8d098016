//! Seeding one defect for each test, chosen from what the test touched when it last passed.

mod report;

pub use report::{Bar, Catch, Probe, Sensitivity, Triage, TriageDecision, Trial};

use crate::defects::{Defect, Endpoint, Fault, value_read_by};
use crate::fetched::HttpReply;
use crate::results::{Call, RequestKind, Trace, path_pattern};
use reprise_language::ids::{AttemptId, TestId};
use reprise_language::sentence::{Action, Claim, Direct, Field, Gesture, Sentence, Verb};
use reprise_language::test::{Baseline, Test};
use std::collections::{BTreeMap, BTreeSet};

const TWIN: &str = " (no defect)";

/// Returns the id of the test that a defect-free twin is a copy of, or `None` if `id` is not a twin's.
pub fn original(id: &TestId) -> Option<TestId> {
    id.as_str().strip_suffix(TWIN).map(TestId::from)
}

/// Prepares the tests of a sensitivity run by giving each a baseline. A test also gets a twin, which is a copy with no
/// defect, if other tests need it or if it has no passing attempt in `passes`.
pub fn plan(tests: Vec<Test>, passes: &BTreeMap<TestId, AttemptId>) -> Vec<Test> {
    let twin = |id: &TestId| TestId::from(format!("{id}{TWIN}"));
    let needed: BTreeSet<TestId> = tests.iter().flat_map(Test::upstream).cloned().collect();
    let mut all = Vec::new();
    for mut test in tests {
        test.login = test.login.as_ref().map(twin);
        test.needs = test.needs.iter().map(twin).collect();
        let has_twin = needed.contains(&test.id) || (test.skip.is_none() && !passes.contains_key(&test.id));
        all.extend(has_twin.then(|| Test { id: twin(&test.id), ..test.clone() }));
        test.needs.extend(has_twin.then(|| twin(&test.id)));
        test.baseline = passes
            .get(&test.id)
            .filter(|_| !has_twin)
            .map(|pass| Baseline::Attempt(pass.clone()))
            .or(Some(Baseline::Twin(twin(&test.id))));
        all.push(test);
    }
    all.sort_by(|a, b| a.id.cmp(&b.id));
    all
}

/// Chooses a test's defect from the trace of a pass. The defect goes in what the test is about: its last write, or else
/// the last thing that it pressed or fetched. A step that no check follows is chosen only if no other can be. The
/// caller fills in the reply to a dropped request.
pub fn choose(test: &Test, pass: &Trace) -> Option<Defect> {
    let last_check = pass.steps.iter().rposition(|step| step.checks && !step.optional);
    let within = |end: usize| write(test, pass, end).or_else(|| read(test, pass, end));
    last_check.and_then(|check| within(check + 1)).or_else(|| within(pass.steps.len().min(test.steps.len())))
}

fn write(test: &Test, pass: &Trace, end: usize) -> Option<Defect> {
    let is_write = |call: &&Call| call.is_own() && call.is_write() && !call.is_tracking() && call.status.is_some();
    let loads_a_page = |at: usize| matches!(pass.steps[at].action, Verb::Open | Verb::Reload);
    let cause = |index: usize, call: &Call| match test.steps[index].sentence.direct() {
        Some(Direct::Send(_)) if pass.steps[index].calls.last().is_some_and(|own| std::ptr::eq(own, call)) => {
            Some(index)
        }
        // A page's request may be answered during a later step, so look back for the action that caused it. A request
        // that is set off by loading a page is not one of the test's writes.
        _ => (0..=index)
            .filter(|&at| {
                !pass.steps[at].calls.iter().any(|page| {
                    loads_a_page(at) && page.kind == RequestKind::Document && page.at >= call.at && !page.is_write()
                })
            })
            .rfind(|&at| pass.steps[at].is_action() && test.steps[at].sentence.direct().is_none())
            .filter(|&at| !loads_a_page(at) && !test.steps[at].optional),
    };
    let (index, call) = (0..end).rev().find_map(|index| {
        pass.steps[index].calls.iter().filter(is_write).find_map(|call| Some((cause(index, call)?, call)))
    })?;
    let endpoint = endpoint(call);
    let status = call.status.unwrap_or_default();
    let dropped = |headers| Fault::DroppedWrite {
        endpoint: endpoint.clone(),
        reply: HttpReply { status, headers, body: String::new() },
    };
    let fault = if status >= 400 {
        Fault::ServerError { endpoint }
    } else if test.steps[index].sentence.direct().is_some() {
        // A test that only reads the reply makes no claim about what was stored.
        let later = || test.steps[index + 1..].iter().map(|step| step.sentence.direct());
        let looks_again = later().any(|direct| direct.is_none_or(|direct| direct.gives().is_some()));
        let reads_the_body = later()
            .any(|direct| matches!(direct, Some(Direct::Claim(Claim { field: Field::Json(_) | Field::Body, .. }))));
        if reads_the_body && !looks_again { Fault::ChangedValue { endpoint, check: None } } else { dropped(Vec::new()) }
    } else if (300..400).contains(&status) {
        let next =
            pass.calls().skip_while(|other| !std::ptr::eq(*other, call)).skip(1).find(|next| next.kind == call.kind);
        next.map_or_else(
            || Fault::ServerError { endpoint: endpoint.clone() },
            |next| dropped(vec![("location".to_owned(), next.path.clone())]),
        )
    } else if call.kind == RequestKind::Fetch {
        dropped(Vec::new())
    } else if is_pressed(&test.steps[index].sentence) {
        // The page that answered the write is not kept, so a successful reply cannot be faked. Disable the control
        // instead.
        Fault::DeadControl
    } else {
        Fault::ServerError { endpoint }
    };
    Some(Defect { step: index as u32 + 1, fault })
}

fn read(test: &Test, pass: &Trace, end: usize) -> Option<Defect> {
    let defect = |index: usize| {
        let step = &test.steps[index];
        let trace = &pass.steps[index];
        let fault = match &step.sentence {
            _ if step.optional => return None,
            Sentence::Direct(Direct::Send(sending)) => {
                let call = trace.calls.last()?;
                let has_a_body =
                    call.status.is_some_and(|status| status < 300 && status != 204) && sending.method != "HEAD";
                if has_a_body && shows_a_change(test, index) {
                    Fault::ChangedValue { endpoint: endpoint(call), check: None }
                } else {
                    Fault::ServerError { endpoint: endpoint(call) }
                }
            }
            Sentence::Direct(Direct::Query { statement, .. }) if statement.is_write => return None,
            Sentence::Direct(_) if !shows_a_change(test, index) => return None,
            Sentence::Direct(Direct::Query { .. } | Direct::AwaitMail { .. }) => {
                Fault::ChangedValue { endpoint: Endpoint::default(), check: None }
            }
            Sentence::Act(Action::Open(_) | Action::OpenLink(_)) => {
                let endpoint = endpoint(
                    trace.calls.iter().rfind(|call| call.kind == RequestKind::Document && call.path == trace.path)?,
                );
                let mut checks =
                    test.steps[..end].iter().zip(1..).skip(index + 1).take_while(|(step, _)| step.sentence.is_check());
                match checks.find(|(step, _)| !step.optional && value_read_by(&step.sentence).is_some()) {
                    Some((_, number)) => Fault::ChangedValue { endpoint, check: Some(number) },
                    None => Fault::ServerError { endpoint },
                }
            }
            sentence if is_pressed(sentence) => Fault::DeadControl,
            _ => return None,
        };
        Some(Defect { step: index as u32 + 1, fault })
    };
    (0..end).rev().find_map(defect)
}

/// Returns whether what step `index` fetches may be changed. It may not if the test only remembers or follows it, since
/// a changed value could lead a later write to someone else's record.
fn shows_a_change(test: &Test, index: usize) -> bool {
    let source = test.steps[index].sentence.direct().and_then(Direct::gives);
    let later = test.steps[index + 1..]
        .iter()
        .map(|step| &step.sentence)
        .take_while(|later| later.direct().and_then(Direct::gives) != source);
    let readers = Vec::from_iter(
        later.filter(|later| later.reads() == source && later.direct().and_then(Direct::field) != Some(&Field::Status)),
    );
    readers.is_empty() || readers.iter().any(|reader| reader.is_check())
}

fn is_pressed(sentence: &Sentence) -> bool {
    matches!(
        sentence,
        Sentence::Act(
            Action::Point(
                Gesture::Click
                    | Gesture::DoubleClick
                    | Gesture::RightClick
                    | Gesture::ClickWith(_)
                    | Gesture::ClickAt(..),
                _
            ) | Action::Press(..)
        )
    )
}

fn endpoint(call: &Call) -> Endpoint {
    Endpoint { method: call.method.clone(), path: path_pattern(&call.path) }
}
