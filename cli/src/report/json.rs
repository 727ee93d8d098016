//! The `--json` report. Its fields are only ever added to, so that the programs that read it keep working.

use super::{evidence_path, time};
use crate::folder::Folder;
use reprise_domain::results::{Attempt, Finding, Run, Status, StepResult, TestResult};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

pub fn document(run: &Run, folder: &Folder) -> String {
    /// Serialises the tests one at a time, since a JSON tree of them all would be the largest thing in the process.
    struct StreamedTests<'a>(&'a Run, &'a Folder);
    impl Serialize for StreamedTests<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.0.tests.iter().map(|result| test(result, self.0, self.1)))
        }
    }
    #[derive(Serialize)]
    struct Document<'a> {
        #[serde(flatten)]
        head: Value,
        tests: StreamedTests<'a>,
    }
    let mut head = head(run);
    let usage = run.usage();
    head["model_calls"] = json!(usage.calls);
    head["model_tokens"] = json!(usage.tokens);
    head["model_cost"] = json!(usage.cost);
    let review = run.review.clone().unwrap_or_default();
    let regressions =
        review.regressions.iter().flat_map(|regression| &regression.tests).map(|regressed| json!(regressed.test));
    head["findings"] = review.findings.iter().map(finding).collect();
    head["regressions"] = regressions.collect();
    head["summary"] = json!(review.summary);
    head["excused"] = json!(review.excused);
    head["regressions_by_domain"] = json!(review.regressions);
    head["weak"] = json!(review.weak);
    serde_json::to_string_pretty(&Document { head, tests: StreamedTests(run, folder) })
        .expect("JSON values have string keys")
}

pub fn list(runs: &[Run]) -> String {
    format!("{:#}", runs.iter().map(head).collect::<Value>())
}

fn head(run: &Run) -> Value {
    let review = run.review.as_ref();
    let counts: serde_json::Map<_, _> =
        Status::ALL.iter().map(|status| (status.as_str().to_owned(), run.count(*status).into())).collect();
    json!({
        "run": run.id, "project": run.project, "environment": run.environment, "base_url": run.base_url,
        "browser": run.browser, "state": run.state, "error": run.error, "counts": counts,
        "started_at": time(run.started_at).to_string(), "duration_ms": run.duration_ms(), "context": run.context,
        "trace_id": run.trace_id, "reporting_errors": run.reporting_errors, "verdict": review.map(|review| review.verdict), "headline": review.map(|review| &review.headline),
    })
}

fn finding(Finding { section, diagnosis, tests, intermittent, .. }: &Finding) -> Value {
    json!({
        "section": section, "cause": diagnosis.cause, "summary": diagnosis.summary, "tests": tests, "intermittent": intermittent,
        "confidence": diagnosis.confidence, "evidence": diagnosis.evidence, "suggestion": diagnosis.suggestion,
    })
}

fn test(test: &TestResult, run: &Run, folder: &Folder) -> Value {
    let about = &test.about;
    json!({
        "id": test.id, "name": about.name, "file": about.file, "domain": about.domain, "priority": about.priority,
        "tags": about.tags, "tickets": about.tickets, "picked": about.picked, "status": test.status, "reason": test.reason, "healed": test.is_healed(),
        "accepted": test.accepted_steps().next().is_some(), "flaky": test.is_flaky(),
        "quarantined": run.review.as_ref().is_some_and(|review| review.quarantined.binary_search(&test.id).is_ok()), "cause": run.review.as_ref().and_then(|review| review.diagnosis(&test.id)?.cause),
        "attempts": test.history().into_iter().map(|(each, is_lost)| attempt(each, is_lost, folder)).collect::<Value>(),
    })
}

fn attempt(attempt: &Attempt, is_lost: bool, folder: &Folder) -> Value {
    let steps = |clean_up| {
        attempt.steps.iter().filter(|each| each.clean_up == clean_up).map(|each| step(each, folder)).collect::<Value>()
    };
    json!({
        "status": attempt.status, "alone": attempt.alone, "hypothesis": attempt.hypothesis,
        "lost": is_lost, "runner": attempt.runner, "way": attempt.way,
        "reason": attempt.reason, "started_at": time(attempt.started_at).to_string(),
        "duration_ms": attempt.duration_ms(), "steps": steps(false), "after": steps(true),
    })
}

fn step(step: &StepResult, folder: &Folder) -> Value {
    let path = |key: &Option<String>| key.as_ref().map(|key| evidence_path(folder, key));
    let mut value = json!({
        "number": step.number, "text": step.text, "place": step.place.to_string(), "status": step.status,
        "mode": step.mode, "error": step.failure.as_ref().map(|failure| &failure.message), "note": step.note,
        "accepted": step.accepted, "given": step.given,
        "duration_ms": step.duration_ms, "screenshot": path(&step.picture), "snapshot": path(&step.snapshot),
    });
    value["heals"] = json!(step.heals);
    value["heals"]
        .as_array_mut()
        .into_iter()
        .flatten()
        .for_each(|heal| heal["screenshot"] = json!(path(&step.picture)));
    if let Some(failure) = &step.failure {
        value["expected"] = json!(failure.expected);
        value["actual"] = json!(failure.actual);
        value["nearest"] = json!(failure.nearest);
        value["found_instead"] = json!(failure.note);
        value["sentences"] = json!(failure.sentences);
    }
    value
}
