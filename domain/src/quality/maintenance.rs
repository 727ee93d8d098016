//! Which tests no longer match the application, and what can be done about each.

use super::view::{Offer, Report, ReportItem, ReportView, Tone, tally, worst_first};
use crate::edit_error::EditError;
use crate::recording::Healer;
use crate::results::{CauseDetail, Diagnosis, Status, TestResult};
use crate::workspace::{Edit, Recorded, Workspace};
use reprise_language::files::edit::set_skip;
use reprise_language::ids::{RunId, TestId};
use reprise_language::roles::AriaRole;
use reprise_language::test::Test;
use reprise_language::text::{self, capitalised, count};
use reprise_language::worded;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The prefix of the `skip` reason by which a test file says that it is retired: `skip: "retired: …"`.
const RETIRED: &str = "retired: ";

worded! {
    MaintenanceStanding {
        Healthy = "healthy",
        #[default]
        AtRisk = "at_risk",
        Broken = "broken",
        /// The page that the test covers is gone, or a test that it needs is orphaned or retired.
        Orphaned = "orphaned",
        Retired = "retired",
    }
}

/// The latest result of a test's present version.
#[derive(Clone, Debug, Default)]
pub struct Latest {
    pub run: RunId,
    pub result: TestResult,
    pub diagnosis: Option<Diagnosis>,
    pub is_quarantined: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Maintenance {
    pub tests: Vec<MaintainedTest>,
    /// The edits that were written, or that would be written if `is_preview` is set.
    pub edits: Vec<Edit>,
    pub is_preview: bool,
    /// Messages that say what accepting a suggestion or retiring a test has done.
    pub done: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MaintainedTest {
    pub id: TestId,
    pub standing: MaintenanceStanding,
    pub reasons: Vec<String>,
    pub run: Option<RunId>,
    /// The locator updates that were applied.
    pub updated: Vec<String>,
    /// The suggested updates, which change nothing until a person accepts them.
    pub suggested: Vec<Suggestion>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Suggestion {
    pub step: usize,
    pub says: String,
    pub would_say: Option<String>,
    /// The reason why the suggestion was not applied automatically.
    pub why: String,
    pub is_heal: bool,
}

impl Maintenance {
    /// Applies the locator updates that are safe, and judges each of the `chosen` tests.
    pub fn of(workspace: &mut Workspace, chosen: &BTreeSet<TestId>, latest: &BTreeMap<TestId, Latest>) -> Self {
        let all: Vec<Recorded> = workspace.read().0.tests.into_values().map(|test| workspace.recorded(test)).collect();
        let pages = pages_of_elements(&all);
        let mut tests = Vec::new();
        let upstream: BTreeMap<TestId, Vec<TestId>> =
            all.iter().map(|each| (each.test.id.clone(), each.test.upstream().cloned().collect())).collect();
        for mut recorded in all.into_iter().filter(|recorded| chosen.contains(&recorded.test.id)) {
            let id = recorded.test.id.clone();
            let last = latest.get(&recorded.test.id);
            let mut test = judge(&recorded.test, last);
            let has_passed = last.is_some_and(|last| last.result.status == Status::Passed);
            for (number, step, entry) in recorded.steps(None).filter(|(.., entry)| entry.is_healed()) {
                let is_shared = entry.elements.iter().any(|element| {
                    pages.get(&(element.role.clone(), element.alias())).is_some_and(|pages| pages.len() > 1)
                });
                let waits = match entry.heals.iter().any(|heal| heal.by == Healer::Model) || entry.heals.is_empty() {
                    _ if step.guidance.as_ref().is_some_and(|guidance| !guidance.pins.is_empty()) => {
                        Err("a person has pinned its element".to_owned())
                    }
                    _ if is_shared => Err("its element is on several pages".to_owned()),
                    true => Err("a model chose its new element".to_owned()),
                    false if !has_passed => Err("the test has not passed with it lately".to_owned()),
                    false => workspace.accept_heal(&id, number).map_err(|why| why.to_string()),
                };
                match waits {
                    Ok(done) => test.updated.extend(done.map(|(_, new)| format!("step {number} now says: {new}"))),
                    Err(why) => {
                        let would_say = entry.accepted(step).ok().map(|accepted| accepted.step);
                        test.suggested.push(Suggestion {
                            step: number,
                            says: step.text.clone(),
                            would_say,
                            why,
                            is_heal: true,
                        });
                    }
                }
            }
            if test.standing == MaintenanceStanding::Healthy && !test.suggested.is_empty() {
                test.standing = MaintenanceStanding::AtRisk;
                test.reasons = vec!["it passes only by a heal".to_owned()];
            }
            tests.push(test);
        }
        orphan_dependants(&mut tests, &upstream);
        Self { tests, edits: workspace.edits(), ..Self::default() }
    }
}

fn judge(test: &Test, latest: Option<&Latest>) -> MaintainedTest {
    let mut suggested = Vec::new();
    let (standing, reasons) = match (&test.skip, latest) {
        (Some(reason), _) => match reason.strip_prefix(RETIRED) {
            Some(reason) => (MaintenanceStanding::Retired, vec![reason.to_owned()]),
            None => (MaintenanceStanding::AtRisk, vec![format!("it is skipped: {reason}")]),
        },
        (None, None) => (MaintenanceStanding::AtRisk, vec!["it has not run as it is now written".to_owned()]),
        (None, Some(Latest { result, diagnosis, .. })) if result.status == Status::Failed => {
            let diagnosis = diagnosis.clone().unwrap_or_default();
            if let Some((step, new)) = result.failed_step().zip(diagnosis.instead.clone()) {
                let why = "only a person can say that the change is meant".to_owned();
                suggested.push(Suggestion {
                    step: step.number as usize,
                    says: step.text.clone(),
                    would_say: Some(new),
                    why,
                    is_heal: false,
                });
            }
            let standing = match diagnosis.cause {
                _ if diagnosis.detail == CauseDetail::PageGone => MaintenanceStanding::Orphaned,
                Some(cause) if cause.policy().may_pass_by_itself => MaintenanceStanding::AtRisk,
                _ => MaintenanceStanding::Broken,
            };
            let cause = Some(diagnosis.label())
                .filter(|label| !label.is_empty())
                .map(|label| format!(" ({label})"))
                .unwrap_or_default();
            (
                standing,
                [format!("{}{cause}", diagnosis.summary)]
                    .into_iter()
                    .chain(diagnosis.suggestion.filter(|_| suggested.is_empty()))
                    .collect(),
            )
        }
        (None, Some(Latest { result, is_quarantined, .. })) => {
            let risks = [
                (result.status != Status::Passed).then(|| result.reason.clone().unwrap_or_default()),
                (result.is_flaky() || *is_quarantined).then(|| "it is flaky".to_owned()),
                result
                    .accepted_steps()
                    .next()
                    .map(|step| format!("the failure of step {} has been accepted", step.number)),
            ];
            let risks: Vec<String> = risks.into_iter().flatten().collect();
            (if risks.is_empty() { MaintenanceStanding::Healthy } else { MaintenanceStanding::AtRisk }, risks)
        }
    };
    MaintainedTest {
        id: test.id.clone(),
        run: latest.map(|latest| latest.run.clone()),
        updated: Vec::new(),
        standing,
        reasons,
        suggested,
    }
}

/// For each recorded element, by its role and name, the pages that it was recorded on.
fn pages_of_elements(all: &[Recorded]) -> BTreeMap<(AriaRole, String), BTreeSet<String>> {
    let mut pages = BTreeMap::<_, BTreeSet<String>>::new();
    for element in all.iter().flat_map(|recorded| recorded.entries.iter().flatten()).flat_map(|entry| &entry.elements) {
        pages.entry((element.role.clone(), element.alias())).or_default().insert(element.signals.page.clone());
    }
    pages
}

fn orphan_dependants(tests: &mut [MaintainedTest], upstream: &BTreeMap<TestId, Vec<TestId>>) {
    let is_gone =
        |test: &MaintainedTest| matches!(test.standing, MaintenanceStanding::Orphaned | MaintenanceStanding::Retired);
    let mut gone: Vec<TestId> = tests.iter().filter(|test| is_gone(test)).map(|test| test.id.clone()).collect();
    while let Some(id) = gone.pop() {
        for test in tests.iter_mut().filter(|test| !is_gone(test) && upstream[&test.id].contains(&id)) {
            test.standing = MaintenanceStanding::Orphaned;
            test.reasons = vec![format!("it needs `{id}`, which is orphaned or retired")];
            gone.push(test.id.clone());
        }
    }
}

/// Writes a test's suggestions into its steps, and returns a message with each step's new sentence.
pub fn accept(workspace: &mut Workspace, test: &MaintainedTest) -> Result<Vec<String>, EditError> {
    let mut said = Vec::new();
    for Suggestion { step: number, says, would_say, is_heal, .. } in &test.suggested {
        if *is_heal {
            said.extend(
                workspace.accept_heal(&test.id, *number)?.map(|(step, new)| format!("{} now says: {new}", step.place)),
            );
        } else if let Some(new) = would_say {
            said.push(workspace.reword_step(&test.id, *number, says, new)?);
        }
    }
    if said.is_empty() { Err(format!("nothing is suggested for `{}`", test.id).into()) } else { Ok(said) }
}

/// Retires a test by setting its `skip`. The test stays in its file, and every run reports it as skipped.
pub fn retire(workspace: &mut Workspace, id: &TestId, reason: &str) -> Result<String, EditError> {
    let tests = workspace.read().0.tests;
    let help = || reprise_language::problem::suggest(id.as_str(), tests.keys().map(TestId::as_str));
    let file =
        &tests.get(id).ok_or_else(|| EditError::NotFound(format!("there is no test `{id}`: {}", help())))?.about.file;
    if let Some(other) =
        tests.values().find(|other| other.skip.is_none() && other.upstream().any(|needed| needed == id))
    {
        return Err(format!("`{}` needs it: retire or change that test first", other.id).into());
    } else if reason.trim().is_empty() {
        return Err("say why the test is retired".into());
    }
    let edited = set_skip(&workspace.files()[file], &format!("{RETIRED}{}", text::shorten(reason, 500)));
    workspace
        .write(file, Some(edited.ok_or_else(|| format!("{file} could not be edited: add `skip:` to it by hand"))?))?;
    Ok(format!("{id} is retired. To bring it back, remove `skip` from {file}."))
}

impl Report for Maintenance {
    fn sheet(&self) -> ReportView {
        let item = |test: &MaintainedTest| {
            let tone = match test.standing {
                MaintenanceStanding::Healthy => Tone::Good,
                MaintenanceStanding::AtRisk => Tone::Unsure,
                MaintenanceStanding::Retired => Tone::Quiet,
                MaintenanceStanding::Broken | MaintenanceStanding::Orphaned => Tone::Bad,
            };
            let updated = test
                .updated
                .iter()
                .map(|update| format!("{}, {update}", if self.is_preview { "Once maintained" } else { "Updated" }));
            let suggested = test.suggested.iter().map(|Suggestion { step, says, would_say, why, .. }| {
                format!(
                    "Suggested for step {step}: {says} → {}. It waits, since {why}.",
                    would_say.as_deref().unwrap_or("its new element")
                )
            });
            let offers = [
                (Offer::Accept, !test.suggested.is_empty()),
                (Offer::Retire, matches!(tone, Tone::Bad | Tone::Unsure)),
            ];
            let offers = offers.into_iter().filter_map(|(offer, applies)| applies.then_some(offer)).collect();
            let lines =
                test.reasons.iter().map(|reason| format!("{}.", capitalised(reason))).chain(updated).chain(suggested);
            ReportItem { offers, ..ReportItem::of_test(test.standing.as_str(), tone, &test.id, test.run.as_ref()) }
                .saying(lines)
        };
        let items = worst_first(self.tests.iter().map(item));
        ReportView {
            title: "Suite health",
            summary: vec![format!("{}: {}.", count(items.len(), "test"), tally(&items))],
            sections: vec![("", items)],
        }
    }

    fn has_faults(&self) -> bool {
        self.tests
            .iter()
            .any(|test| matches!(test.standing, MaintenanceStanding::Broken | MaintenanceStanding::Orphaned))
    }
}
