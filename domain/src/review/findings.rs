//! Diagnoses gathered by root cause, and the verdict that they add up to.

use super::neighbours::Neighbours;
use super::symptoms::Symptoms;
use super::{Case, cause, clash, guard};
use crate::failure::FailureKind;
use crate::results::{
    Cause, CauseDetail, CheckKind, Confidence, Diagnosis, Finding, Review, Run, RunState, Section, Status, Verdict,
};
use indexmap::IndexMap;
use reprise_language::ids::TestId;
use reprise_language::text::count;
use std::collections::HashMap;

/// Makes the review of a run. `run` is the run without its tests, which are in `cases`. `opinions` are a model's
/// diagnoses, and settle only what the rules leave unclear.
pub fn conclude(run: &Run, cases: &[Case], opinions: &[Diagnosis]) -> Review {
    let neighbours = Neighbours::new(cases);
    let is_cancelled = run.state == RunState::Cancelled;
    let mut own: HashMap<&TestId, Finding> =
        cases.iter().filter_map(|case| Some((&case.result.id, examine(case, &neighbours, is_cancelled)?))).collect();
    for opinion in opinions {
        if let Some(finding) = own
            .get_mut(&opinion.test)
            .filter(|finding| finding.diagnosis.cause.is_none() && finding.section == Section::Issues)
        {
            finding.diagnosis.evidence.push(finding.diagnosis.summary.clone());
            finding.diagnosis.cause = opinion.cause;
            finding.diagnosis.summary = opinion.summary.clone();
            finding.section = section_of(opinion.cause);
        }
    }
    let mut findings = IndexMap::<_, Finding>::new();
    let mut diagnoses = Vec::new();
    // Tests with evidence of their own come first, so that each finding is led by one of them.
    let (failed, blocked): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| own.contains_key(&case.result.id));
    for case in failed
        .into_iter()
        .chain(blocked.into_iter().filter(|case| matches!(case.result.status, Status::Unverifiable | Status::Pending)))
    {
        let id = &case.result.id;
        let finding = own
            .get(root(case, &neighbours))
            .filter(|finding| own.contains_key(id) || finding.section != Section::Flaky)
            .cloned();
        let finding = finding.unwrap_or_else(|| never_started(case));
        diagnoses.push(Diagnosis { test: id.clone(), ..finding.diagnosis.clone() });
        let key = (finding.section, finding.diagnosis.cause, finding.diagnosis.key.clone());
        let joined = findings.entry(key).or_insert(Finding { tests: Vec::new(), ..finding.clone() });
        // A finding is not intermittent if even one of its tests keeps failing.
        if joined.intermittent && !finding.intermittent {
            *joined = Finding { tests: std::mem::take(&mut joined.tests), ..finding };
        }
        joined.tests.push(id.clone());
    }
    let mut findings: Vec<Finding> = findings.into_values().collect();
    findings.sort_by_key(|finding| {
        (finding.section, finding.intermittent, std::cmp::Reverse(finding.diagnosis.confidence))
    });
    diagnoses.sort_by(|a, b| a.test.cmp(&b.test));
    let is_confirmed = |finding: &Finding| {
        finding.diagnosis.cause == Some(Cause::ProductBug)
            && !finding.intermittent
            && finding.diagnosis.confidence > Confidence::Low
    };
    let is_whole = !is_cancelled && cases.iter().any(|case| case.result.status == Status::Passed);
    let verdict = match findings.iter().any(is_confirmed) {
        true => Verdict::Broken,
        false if is_whole && findings.iter().all(|finding| finding.section == Section::Flaky) => Verdict::Verified,
        false => Verdict::NeedsAttention,
    };
    let mut review = Review {
        verdict,
        headline: headline(&findings, cases, is_cancelled),
        summary: summary(run, verdict, cases),
        findings,
        diagnoses,
        ..Review::default()
    };
    guard::compare(run, cases, &neighbours, &mut review);
    review
}

/// Returns the test at the head of the chain that kept this test from starting, or this test if it started.
pub(super) fn root<'c>(case: &'c Case, run: &Neighbours<'c>) -> &'c TestId {
    let blocker = |case: &&'c Case| {
        let upstream =
            case.links.upstream().filter(|_| !case.result.has_started() && case.result.status == Status::Unverifiable);
        upstream.filter_map(|id| run.case(id)).find(|upstream| upstream.result.status != Status::Passed)
    };
    &std::iter::successors(Some(case), blocker).last().unwrap_or(case).result.id
}

/// Returns the finding that a test's own attempts show, if any of them did not pass.
fn examine(case: &Case, run: &Neighbours, is_cancelled: bool) -> Option<Finding> {
    let result = &case.result;
    let plain = |section, cause, key: &str| {
        let summary = result.reason.clone().unwrap_or_default();
        let diagnosis = Diagnosis {
            test: result.id.clone(),
            cause,
            confidence: Confidence::High,
            key: key.to_owned(),
            summary,
            ..Diagnosis::default()
        };
        Finding { section, diagnosis, ..Finding::default() }
    };
    if result.status == Status::NotVerified {
        return Some(plain(Section::TestsToUpdate, None, result.reason.as_deref().unwrap_or_default()));
    }
    let examined = case
        .failures()
        .filter(|(_, attempt, _)| result.status != Status::Failed || attempt.status == Status::Failed)
        .filter_map(|(index, attempt, trace)| {
            let symptoms = Symptoms::new(case, attempt, trace, run)?;
            Some((index, cause::diagnose(&symptoms), symptoms))
        });
    let mut examined: Vec<_> = examined.collect();
    // The application's own failure is never outweighed by whatever else a rerun met.
    let is_proof = |diagnosis: &Diagnosis, symptoms: &Symptoms| {
        symptoms.has_crashed() && matches!(diagnosis.cause, Some(Cause::ProductBug | Cause::Environment))
    };
    let chosen = examined
        .iter()
        .rposition(|(_, diagnosis, symptoms)| is_proof(diagnosis, symptoms))
        .or(examined.len().checked_sub(1));
    let Some((index, mut diagnosis, symptoms)) = chosen.map(|chosen| examined.swap_remove(chosen)) else {
        return (result.has_started() && result.status != Status::Passed)
            .then(|| plain(Section::Setup, (!is_cancelled).then_some(Cause::Environment), "not started"));
    };
    let shown_at = Some((index + 1, symptoms.step.number));
    diagnosis.evidence.extend(result.attempts.iter().zip(1..).skip(1).map(|(attempt, number)| {
        format!(
            "attempt {number}{} {}: {}",
            if attempt.alone { ", alone," } else { "" },
            attempt.status.as_str(),
            attempt.reason.as_deref().or(attempt.hypothesis.as_deref()).unwrap_or_default()
        )
    }));
    if result.status != Status::Passed {
        let section = if result.status == Status::Unverifiable { Section::Setup } else { section_of(diagnosis.cause) };
        return Some(Finding { section, diagnosis, shown_at, ..Finding::default() });
    }
    if is_proof(&diagnosis, &symptoms) {
        if let Some(crash) = cause::crash(&symptoms).filter(|_| diagnosis.cause != Some(Cause::ProductBug)) {
            diagnosis = Diagnosis { test: diagnosis.test, evidence: diagnosis.evidence, ..crash };
        }
        return Some(Finding { section: Section::Issues, diagnosis, shown_at, intermittent: true, tests: Vec::new() });
    }
    let passed_alone = result.attempts.last().is_some_and(|attempt| attempt.alone);
    Some(Finding {
        section: Section::Flaky,
        diagnosis: after_passing(diagnosis, &symptoms, passed_alone),
        shown_at,
        ..Finding::default()
    })
}

/// Revises the diagnosis of a test that passed on a rerun, since the pass is evidence too.
fn after_passing(diagnosis: Diagnosis, symptoms: &Symptoms, passed_alone: bool) -> Diagnosis {
    let id = &diagnosis.test;
    let clash = clash::suspect(symptoms, &diagnosis).filter(|_| passed_alone);
    let (cause, confidence, summary, suggestion, key) = match (clash, diagnosis.cause) {
        (Some(clash), _) if diagnosis.detail == CauseDetail::ExpiredSession => {
            let summary = format!("the shared session ended when {}; a fresh login mended it", clash.describe());
            let advice = format!("take the `role` from `{}` and let it sign in by itself", clash.with.result.id);
            (Some(Cause::TestData), Confidence::High, summary, Some(advice), diagnosis.key.clone())
        }
        (Some(clash), _) => {
            let other = &clash.with.result.id;
            let summary =
                format!("`{id}` clashed with `{other}` and passed alone: {} as they ran together", clash.describe());
            let advice = format!("add `locks: [{}]` to `{id}` and `{other}`", clash.lock());
            (
                Some(Cause::TestData),
                Confidence::High,
                summary,
                Some(advice),
                format!("clash of {} and {}", id.min(other), id.max(other)),
            )
        }
        _ if diagnosis.detail == CauseDetail::ExpiredSession || symptoms.failure.kind == FailureKind::Covered => {
            return diagnosis;
        }
        (None, None | Some(Cause::OutdatedTest | Cause::TestData))
            if symptoms.last.check != CheckKind::Value || symptoms.failure.kind != FailureKind::Mismatch =>
        {
            let summary = format!(
                "it passed when run again as it was, so the page may have been late: {}",
                symptoms.failure.message
            );
            (
                Some(Cause::Timing),
                Confidence::Low,
                summary,
                Some(format!("give step {} a longer `timeout`", symptoms.step.number)),
                diagnosis.key.clone(),
            )
        }
        (None, Some(Cause::ProductBug)) => {
            (diagnosis.cause, Confidence::Low, format!("once: {}", diagnosis.summary), None, diagnosis.key.clone())
        }
        _ => return diagnosis,
    };
    Diagnosis { cause, confidence, summary, suggestion, key, ..diagnosis }
}

fn never_started(case: &Case) -> Finding {
    let summary = case.result.reason.clone().unwrap_or_else(|| "it has not run".to_owned());
    let diagnosis = Diagnosis {
        test: case.result.id.clone(),
        confidence: Confidence::High,
        key: summary.clone(),
        summary,
        ..Diagnosis::default()
    };
    Finding { section: Section::Setup, diagnosis, ..Finding::default() }
}

fn section_of(cause: Option<Cause>) -> Section {
    cause.map_or(Section::Issues, |cause| cause.policy().section)
}

fn headline(findings: &[Finding], cases: &[Case], is_cancelled: bool) -> String {
    let among = |keep: &dyn Fn(&Finding) -> bool| findings.iter().filter(|finding| keep(finding)).collect::<Vec<_>>();
    let tests =
        |section| among(&|finding| finding.section == section).iter().map(|finding| finding.tests.len()).sum::<usize>();
    let is_issue = |finding: &Finding, is_clear: bool| {
        finding.section == Section::Issues && finding.diagnosis.cause.is_some() == is_clear
    };
    let is_cut_short = |finding: &Finding| {
        let Diagnosis { cause, key, .. } = &finding.diagnosis;
        is_cancelled && finding.section == Section::Setup && (cause.is_none() || key == "cancelled")
    };
    let cut_short = among(&is_cut_short).iter().map(|finding| finding.tests.len()).sum::<usize>();
    let parts = [
        (among(&|finding| is_issue(finding, true) && !finding.intermittent).len(), "issue", " to fix"),
        (among(&|finding| finding.intermittent).len(), "intermittent issue", ""),
        (among(&|finding| is_issue(finding, false)).len(), "unexplained failure", ""),
        (tests(Section::Setup) - cut_short, "test", " blocked by setup"),
        (cut_short, "test", " cancelled"),
        (tests(Section::TestsToUpdate), "test", " to update"),
        (tests(Section::Flaky), "flaky test", ""),
    ];
    let parts: Vec<String> = parts
        .iter()
        .filter(|(number, ..)| *number > 0)
        .map(|(number, noun, rest)| format!("{}{rest}", count(*number, noun)))
        .collect();
    match cases.iter().filter(|case| case.result.status == Status::Passed).count() {
        _ if !parts.is_empty() => parts.join(", "),
        0 => "no test ran".to_owned(),
        passed => format!("{} passed", count(passed, "test")),
    }
}

fn summary(run: &Run, verdict: Verdict, cases: &[Case]) -> String {
    let ran: Vec<&Case> = cases.iter().filter(|case| case.result.status != Status::Skipped).collect();
    let passed = ran.iter().filter(|case| case.result.status == Status::Passed).count();
    let reruns: usize = ran.iter().map(|case| case.result.attempts.len().saturating_sub(1)).sum();
    let answer = match verdict {
        Verdict::Verified => "Yes",
        Verdict::NeedsAttention => "Not proven",
        Verdict::Broken => "No",
    };
    let purpose = run
        .context
        .purpose
        .as_ref()
        .map(|purpose| format!("Purpose: {}. {answer}. ", purpose.trim().trim_end_matches('.')));
    let reruns = (reruns > 0).then(|| format!(" The review used {}.", count(reruns, "rerun")));
    format!(
        "{}{passed} of {} passed.{}",
        purpose.unwrap_or_default(),
        count(ran.len(), "test"),
        reruns.unwrap_or_default()
    )
}
