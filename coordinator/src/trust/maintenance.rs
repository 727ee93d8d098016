//! Suite health: each test's standing by its latest run, and the edits that follow from it.

use super::{Asked, SuiteHistory};
use crate::access::Caller;
use crate::store::sql::ROWS;
use crate::{Coordinator, Error, Result};
use reprise_domain::quality::maintenance::{self, Latest, Maintenance};
use reprise_domain::workspace::Workspace;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::ids::{RunId, TestId};
use reprise_language::suite::Selection;
use std::collections::{BTreeMap, BTreeSet};

/// Who has made a locator update, in the history of checks.
const MAINTENANCE: &str = "suite maintenance";

pub enum Upkeep {
    /// The locator updates that are safe.
    Update,
    /// A test's suggested fixes.
    Accept(String),
    Retire {
        test: String,
        reason: String,
    },
}

impl Coordinator {
    pub(super) async fn preview_maintenance(&self, suite_history: &SuiteHistory) -> Result<Maintenance> {
        Ok(Maintenance { is_preview: true, ..self.assess(suite_history).await? })
    }

    /// Files that came with the request are the caller's to write.
    pub(crate) async fn maintain(&self, suite_history: &SuiteHistory, upkeep: Upkeep) -> Result<Maintenance> {
        let (report, mut workspace) = (self.assess(suite_history).await?, suite_history.workspace.clone());
        let only = |done: Vec<String>, workspace: Workspace| Maintenance {
            edits: workspace.edits(),
            done,
            ..Maintenance::default()
        };
        let (report, by) = match upkeep {
            Upkeep::Update => (report, MAINTENANCE),
            Upkeep::Accept(test) => {
                let id = suite_history.named(&test)?;
                let own = report.tests.into_iter().find(|test| test.id == *id).unwrap_or_default();
                (
                    only(maintenance::accept(&mut workspace, &own).map_err(Error::Invalid)?, workspace),
                    suite_history.by.as_str(),
                )
            }
            Upkeep::Retire { test, reason } => {
                let done = maintenance::retire(&mut workspace, suite_history.named(&test)?, &reason)
                    .map_err(Error::Invalid)?;
                (only(vec![done], workspace), suite_history.by.as_str())
            }
        };
        if suite_history.is_kept {
            self.save(self.store.lock().await?.0, &suite_history.project, &report.edits, by).await?;
        }
        Ok(report)
    }

    pub(crate) async fn maintain_plan(&self, project: String, plan: Option<String>) -> Result<()> {
        let asked =
            Asked { project: Some(project), selection: Selection { plan, ..Selection::default() }, ..Asked::default() };
        self.maintain(&self.suite_history(&Caller::inside(), asked).await?, Upkeep::Update).await.map(drop)
    }

    async fn assess(&self, suite_history: &SuiteHistory) -> Result<Maintenance> {
        if !suite_history.workspace.files().keys().any(|path| matches!(kind_of(path), Some(FileKind::Test(_)))) {
            return Err(Error::Invalid(
                "this project's tests are not kept here: run `reprise maintain` in its folder".to_owned(),
            ));
        }
        let quarantined: BTreeSet<TestId> = self.health(suite_history).await?.quarantined().cloned().collect();
        let mut by_run = BTreeMap::<&RunId, Vec<&TestId>>::new();
        for profile in &suite_history.profiles {
            profile.version.iter().for_each(|version| by_run.entry(&version.run).or_default().push(&profile.id));
        }
        let mut latest = BTreeMap::new();
        for (run, ids) in by_run {
            let head = self.store.head(run).await?;
            let review = head.review.unwrap_or_default();
            for ids in ids.chunks(ROWS) {
                for (id, result) in self.store.whole_tests(run, ids).await? {
                    let (diagnosis, is_quarantined) = (review.diagnosis(&id).cloned(), quarantined.contains(&id));
                    latest.insert(id, Latest { run: run.clone(), result, diagnosis, is_quarantined });
                }
            }
        }
        let (mut workspace, chosen) =
            (suite_history.workspace.clone(), suite_history.ids().into_iter().cloned().collect());
        self.off_thread(move || Ok(Maintenance::of(&mut workspace, &chosen, &latest))).await
    }
}
