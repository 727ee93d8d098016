//! Runs some files of `conformance/` as one project, and reports every case that did not go as it expects.
//! The README of this crate describes the files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Backend, Hit, Project, Site, TestResult};

const ENVIRONMENT: &[&str] = &[
    r#"variables: {customer: Ada, awkward: 'x" into the "Other" field {{customer}}'}"#,
    "secrets: {otp: {env: FIXTURE_OTP}}",
];

/// The key of RFC 6238's test vectors, `12345678901234567890`, in base 32.
const OTP_KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    #[serde(skip)]
    folder: String,
    name: String,
    page: String,
    #[serde(default)]
    pages: BTreeMap<String, String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    steps: Vec<Value>,
    #[serde(default)]
    after: Vec<Value>,
    expect: Expectation,
    changed: Option<Change>,
}

/// What becomes of the first page between the run that records and the run that replays.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    page: String,
    #[serde(default)]
    same_recording: bool,
    expect: Expectation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectation {
    status: String,
    #[serde(default)]
    healed: bool,
    step: Option<usize>,
    #[serde(default)]
    error: Vec<String>,
    #[serde(default)]
    hits: Vec<String>,
    #[serde(default)]
    after: Vec<String>,
}

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance")
}

pub fn run(groups: &[&str], backend: Backend) {
    let cases = load(groups);
    if cases.is_empty() {
        return;
    }
    let site = Site::start();
    let project = Project::configured(&site, ENVIRONMENT, "");
    for case in &cases {
        case.install(&site, &project);
    }

    let first: Vec<(&Case, &Expectation)> = cases.iter().map(|case| (case, &case.expect)).collect();
    let mut problems = run_once(&site, &project, backend, &first);
    let replayed = replay(&site, &project, backend, &cases);
    problems.extend(replayed.into_iter().map(|problem| format!("on replay, {problem}")));
    assert!(
        problems.is_empty(),
        "{} mismatches in {groups:?} on {backend:?}:\n\n{}\n",
        problems.len(),
        problems.join("\n\n")
    );
}

fn read(group: &str) -> Vec<Case> {
    let text = fs::read_to_string(folder().join(format!("{group}.yaml"))).expect("the group has a file");
    let cases: Vec<Case> = serde_saphyr::from_str(&text).unwrap_or_else(|error| panic!("{group}.yaml: {error}"));
    assert!(!cases.is_empty(), "{group}.yaml has no case");
    cases
}

fn load(groups: &[&str]) -> Vec<Case> {
    let mut cases = Vec::from_iter(groups.iter().copied().flat_map(read));
    for (index, case) in cases.iter_mut().enumerate() {
        // Not the case's name, whose words would be in the URL for a check to find.
        case.folder = format!("c{}", index + 1);
    }
    let wanted = env::var("REPRISE_CASE").unwrap_or_default();
    cases.retain(|case| case.name.contains(&wanted));
    cases
}

fn replay(site: &Site, project: &Project, backend: Backend, cases: &[Case]) -> Vec<String> {
    let mut second = Vec::new();
    let mut frozen = Vec::new();
    let mut problems = Vec::new();
    for case in cases {
        let Some(change) = &case.changed else { continue };
        let Some(recording) = case.recording(project) else {
            problems.push(format!("{}\n  the first run left no recording", case.name));
            continue;
        };
        case.serve(site, "", &change.page);
        second.push((case, &change.expect));
        if change.same_recording {
            frozen.push((case, recording));
        }
    }
    if !second.is_empty() {
        problems.extend(run_once(site, project, backend, &second));
    }
    for (case, before) in frozen {
        let now = case.recording(project).unwrap_or_default();
        if now != before {
            problems.push(format!("{}\n  the recording changed from\n{before}\n  to\n{now}", case.name));
        }
    }
    problems
}

fn run_once(site: &Site, project: &Project, backend: Backend, cases: &[(&Case, &Expectation)]) -> Vec<String> {
    let files = Vec::from_iter(cases.iter().map(|(case, _)| format!("{}.test.yaml", case.id())));
    let files = Vec::from_iter(files.iter().map(String::as_str));
    let report = project.prepare_run(backend, &files).env("FIXTURE_OTP", OTP_KEY).output().report();
    let hits = site.take_hits();
    let mut problems = Vec::new();
    for (case, expectation) in cases {
        let test = report.test(&case.id());
        let own = hits.iter().filter(|hit| hit.folder.trim_start_matches('/') == case.folder);
        let mismatches = expectation.mismatches(test, own.map(Hit::line).collect());
        if !mismatches.is_empty() {
            problems.push(format!("{}\n  {}\n  it was {}", case.name, mismatches.join("\n  "), test.summary()));
        }
    }
    problems
}

impl Case {
    fn id(&self) -> String {
        format!("{}/case", self.folder)
    }

    fn recording(&self, project: &Project) -> Option<String> {
        fs::read_to_string(project.path(&format!("recordings/{}.recording.yaml", self.id()))).ok()
    }

    fn install(&self, site: &Site, project: &Project) {
        self.serve(site, "", &self.page);
        for (path, html) in &self.pages {
            self.serve(site, path, html);
        }
        for (path, text) in &self.files {
            project.write(&format!("{}/{path}", self.folder), &self.expand(text));
        }
        project.write(&format!("{}.test.yaml", self.id()), &self.expand(&self.test_file()));
    }

    fn serve(&self, site: &Site, path: &str, html: &str) {
        site.page(&format!("/{}/{path}", self.folder), &self.expand(html));
    }

    fn expand(&self, text: &str) -> String {
        text.replace("$CASE", &self.folder)
    }

    /// Each item is written as JSON, which is YAML that needs no thought about quoting.
    fn test_file(&self) -> String {
        let mut text = format!("name: {}\nsteps:\n  - I open \"/$CASE/\"\n", json!(self.name));
        for (index, step) in self.steps.iter().enumerate() {
            let hurry = step.is_string() && self.expect.step == Some(index + 1);
            let step = if hurry { json!({"and": step, "timeout": "500ms"}) } else { step.clone() };
            text.push_str(&format!("  - {step}\n"));
        }
        if !self.after.is_empty() {
            text.push_str("after:\n");
            for step in &self.after {
                text.push_str(&format!("  - {step}\n"));
            }
        }
        text
    }
}

impl Expectation {
    fn mismatches(&self, test: &TestResult, mut hits: Vec<String>) -> Vec<String> {
        let mut found = Vec::new();
        if test.status != self.status {
            found.push(format!("expected the status {}", self.status));
        }
        if test.healed != self.healed {
            found.push(format!("expected `healed` to be {}", self.healed));
        }

        // The step that opens the page comes first, so an index in the report is a number in the case.
        let attempt = test.attempts.last();
        let failure = attempt.and_then(|attempt| attempt.failure());
        if let Some(step) = self.step
            && failure.map(|(index, _)| index) != Some(step)
        {
            found.push(format!("expected step {step} to fail"));
        }
        if self.status == "failed" && failure.is_some_and(|(index, _)| index == 0) {
            found.push("expected the first page to open".to_owned());
        }
        let error = failure.map(|(_, step)| step.message().to_lowercase()).unwrap_or_default();
        for part in self.error.iter().filter(|part| !error.contains(&part.to_lowercase())) {
            found.push(format!("expected {part:?} in the error"));
        }

        let after: Vec<String> =
            attempt.map(|attempt| attempt.after.iter().map(|step| step.status.clone()).collect()).unwrap_or_default();
        if after != self.after {
            found.push(format!("expected the clean-up to be {:?}, not {after:?}", self.after));
        }

        // Two requests that are in flight together may arrive in either order.
        let mut wanted = self.hits.clone();
        wanted.sort();
        hits.sort();
        if hits != wanted {
            found.push(format!("expected the hits {wanted:?}, not {hits:?}"));
        }
        found
    }
}
