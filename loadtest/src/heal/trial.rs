//! Records a test for each case on the unchanged pages, and runs it again on the changed ones.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::case::{Case, LeftOut, Outcome};
use super::site::Site;
use crate::folder;
use crate::reprise::{Project, Reprise, TestResult};

/// Given to both runs, beside the arguments that `Reprise::start` gives to every run.
const FLAGS: &[&str] = &[];

pub struct Recording {
    project: Project,
    cases: Vec<Case>,
    pub unrecorded: Vec<LeftOut>,
}

/// What Reprise did on a changed page.
pub struct Trial<'a> {
    pub case: &'a Case,
    pub outcome: Outcome,
    pub result: TestResult,
}

pub async fn record(reprise: &Reprise, site: &Site, root: PathBuf, all: Vec<Case>) -> Result<Recording> {
    eprintln!("recording {} tests on the unchanged pages", all.len());
    let mut project = Project { folder: root, base_url: site.url(), tests: all.len() };
    let settings = format!("project: heal\nenvironments:\n  local:\n    base_url: {}\n", project.base_url);
    folder::write(&project.folder.join("reprise.yaml"), &settings)?;
    for case in &all {
        folder::write(&test_path(&project, case), &test_text(case)?)?;
    }

    let mut results = run(reprise, &project).await?;
    let actions = site.take_actions();
    let mut cases = Vec::new();
    let mut unrecorded = Vec::new();
    for case in all {
        let result = take_result(&mut results, &case)?;
        let reason = match (result.passed(), case.on_unchanged_page(&actions)) {
            (true, Outcome::Right) => {
                cases.push(case);
                continue;
            }
            (_, Outcome::Wrong) => "it acted on the wrong element".to_owned(),
            (true, Outcome::Refused) => "it passed without acting".to_owned(),
            (false, _) => result.step_error().unwrap_or_else(|| "it did not pass".to_owned()),
        };
        fs::remove_file(test_path(&project, &case))?;
        unrecorded.push(LeftOut { name: case.name, reason });
    }
    let first_reason = unrecorded.first().map_or("", |case| case.reason.as_str());
    ensure!(!cases.is_empty(), "no test could be recorded: {first_reason}");
    project.tests = cases.len();
    Ok(Recording { project, cases, unrecorded })
}

pub async fn replay<'a>(reprise: &Reprise, site: &Site, recording: &'a Recording) -> Result<Vec<Trial<'a>>> {
    eprintln!("running {} tests on the changed pages", recording.cases.len());
    let mut results = run(reprise, &recording.project).await?;
    let actions = site.take_actions();
    let mut trials = Vec::new();
    for case in &recording.cases {
        trials.push(Trial { case, outcome: case.on_changed_page(&actions), result: take_result(&mut results, case)? });
    }
    Ok(trials)
}

async fn run(reprise: &Reprise, project: &Project) -> Result<HashMap<String, TestResult>> {
    let results = reprise.results(project, FLAGS).await?;
    Ok(results.into_iter().map(|result| (result.id.clone(), result)).collect())
}

fn take_result(results: &mut HashMap<String, TestResult>, case: &Case) -> Result<TestResult> {
    results.remove(&case.name).with_context(|| format!("Reprise did not report on {}", case.name))
}

fn test_path(project: &Project, case: &Case) -> PathBuf {
    project.folder.join(format!("{}.test.yaml", case.name))
}

/// The check holds whatever was acted on, so that it cannot catch a wrong heal on Reprise's behalf.
fn test_text(case: &Case) -> Result<String> {
    let lines = [
        "steps:".to_owned(),
        format!("  - given: I open \"/cases/{}\"", case.number),
        format!("  - when: {}", serde_json::to_string(&case.sentence)?),
        "    timeout: 300ms".to_owned(),
        "  - then: the URL contains \"cases\"\n".to_owned(),
    ];
    Ok(lines.join("\n"))
}
