//! Records a test for each case on the unchanged pages, and runs it again on the changed ones.

use super::case::{HealCase, HealOutcome, LeftOut};
use super::site::HealSite;
use crate::fixtures::StoredRuns;
use crate::folder;
use crate::reprise::{BenchProject, Reprise, TestJson};
use anyhow::{Context, Result, ensure};
use reprise_domain::healing::{self, HealDecision};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

/// Given to both runs, beside the arguments that `Reprise::start` gives to every run.
const FLAGS: &[&str] = &[];

pub struct RecordedCases {
    project: BenchProject,
    cases: Vec<HealCase>,
    pub unrecorded: Vec<LeftOut>,
}

/// What Reprise did on a changed page.
pub struct HealTrial<'a> {
    pub case: &'a HealCase,
    pub outcome: HealOutcome,
    pub result: TestJson,
}

pub async fn record(reprise: &Reprise, site: &HealSite, root: PathBuf, all: Vec<HealCase>) -> Result<RecordedCases> {
    eprintln!("recording {} tests on the unchanged pages", all.len());
    let mut project = BenchProject { folder: root, base_url: site.url(), tests: all.len() };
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
            (true, HealOutcome::Right) => {
                cases.push(case);
                continue;
            }
            (_, HealOutcome::Wrong) => "it acted on the wrong element".to_owned(),
            (true, HealOutcome::Refused) => "it passed without acting".to_owned(),
            (false, _) => result.step_error().unwrap_or_else(|| "it did not pass".to_owned()),
        };
        fs::remove_file(test_path(&project, &case))?;
        unrecorded.push(LeftOut { name: case.name, reason });
    }
    let first_reason = unrecorded.first().map_or("", |case| case.reason.as_str());
    ensure!(!cases.is_empty(), "no test could be recorded: {first_reason}");
    project.tests = cases.len();
    Ok(RecordedCases { project, cases, unrecorded })
}

pub async fn replay<'a>(
    reprise: &Reprise,
    site: &HealSite,
    recording: &'a RecordedCases,
) -> Result<Vec<HealTrial<'a>>> {
    eprintln!("running {} tests on the changed pages", recording.cases.len());
    let mut results = run(reprise, &recording.project).await?;
    let actions = site.take_actions();
    let mut trials = Vec::new();
    for case in &recording.cases {
        trials.push(HealTrial {
            case,
            outcome: case.on_changed_page(&actions),
            result: take_result(&mut results, case)?,
        });
    }
    Ok(trials)
}

/// Gives a `ChangedPage` of `domain/tests/heals.rs` for each trial in which a heal was weighed.
pub async fn fixtures(recording: &RecordedCases, trials: &[HealTrial<'_>]) -> Result<Vec<Value>> {
    let mut stored = StoredRuns::open(&recording.project.folder).await?;
    let mut fixtures = Vec::new();
    for HealTrial { case, outcome, .. } in trials {
        let Some(evidence) = stored.heal_evidence(&case.name).await? else { continue };
        let chosen = match healing::heal(&evidence.recorded, &Vec::from_iter(&evidence.controls), &[]) {
            HealDecision::Healed(candidate) => Some(&candidate.element.at),
            _ => None,
        };
        // The page itself has said whether the control that was acted on is the right one.
        let right = chosen.filter(|_| *outcome == HealOutcome::Right);
        fixtures
            .push(json!({"name": case.name, "is_healable": case.is_healable(), "right": right, "evidence": evidence}));
    }
    Ok(fixtures)
}

async fn run(reprise: &Reprise, project: &BenchProject) -> Result<HashMap<String, TestJson>> {
    let results = reprise.results(project, FLAGS).await?;
    Ok(results.into_iter().map(|result| (result.id.clone(), result)).collect())
}

fn take_result(results: &mut HashMap<String, TestJson>, case: &HealCase) -> Result<TestJson> {
    results.remove(&case.name).with_context(|| format!("Reprise did not report on {}", case.name))
}

fn test_path(project: &BenchProject, case: &HealCase) -> PathBuf {
    project.folder.join(format!("{}.test.yaml", case.name))
}

/// The check holds whatever was acted on, so that it cannot catch a wrong heal on Reprise's behalf.
fn test_text(case: &HealCase) -> Result<String> {
    let lines = [
        "steps:".to_owned(),
        format!("  - given: I open \"/cases/{}\"", case.number),
        format!("  - when: {}", serde_json::to_string(&case.sentence)?),
        "    timeout: 300ms".to_owned(),
        "  - then: the URL contains \"cases\"\n".to_owned(),
    ];
    Ok(lines.join("\n"))
}
