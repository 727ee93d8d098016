//! Suite maintenance: assesses each test by its latest run, and makes the edits that follow from that.

use super::{Quality, SuiteHistory, SuiteQuery};
use crate::auth::Caller;
use crate::error::{Error, Result};
use reprise_domain::quality::maintenance::{self, Latest, Maintenance};
use reprise_domain::workspace::Workspace;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::ids::{RunId, TestId};
use reprise_language::suite::Selection;
use std::collections::{BTreeMap, BTreeSet};

/// The author that the history of checks names for a locator update.
const MAINTENANCE: &str = "suite maintenance";

pub enum Upkeep {
    /// Applies the locator updates that are safe.
    Update,
    /// Applies the fixes that are suggested for a test.
    Accept(String),
    Retire {
        test: String,
        reason: String,
    },
}

impl Quality {
    /// Carries out an upkeep action. Edits to stored files are saved. Edits to files that came with the request are
    /// only returned, for the caller to write.
    pub async fn maintain(&self, suite: &SuiteHistory, upkeep: Upkeep) -> Result<Maintenance> {
        let (report, by) = match upkeep {
            Upkeep::Update => (self.assess(suite).await?, MAINTENANCE),
            Upkeep::Accept(test) => {
                let assessed = self.assess(suite).await?.tests;
                let id = suite.named(&test)?;
                let own = assessed.into_iter().find(|test| test.id == *id).unwrap_or_default();
                let mut workspace = suite.workspace.clone();
                let done = maintenance::accept(&mut workspace, &own)?;
                (Maintenance { edits: workspace.edits(), done, ..Maintenance::default() }, suite.by.as_str())
            }
            Upkeep::Retire { test, reason } => {
                let mut workspace = editable(suite)?;
                let done = vec![maintenance::retire(&mut workspace, suite.named(&test)?, &reason)?];
                (Maintenance { edits: workspace.edits(), done, ..Maintenance::default() }, suite.by.as_str())
            }
        };
        if suite.is_kept {
            self.projects.save(self.db.lock().await?, &suite.project, &report.edits, by).await?;
        }
        Ok(report)
    }

    pub async fn maintain_plan(&self, project: String, plan: Option<String>) -> Result<()> {
        let query =
            SuiteQuery { project, selection: Selection { plan, ..Selection::default() }, ..SuiteQuery::default() };
        self.maintain(&self.suite(&Caller::inside(), query).await?, Upkeep::Update).await.map(drop)
    }

    pub(super) async fn assess(&self, suite: &SuiteHistory) -> Result<Maintenance> {
        let mut workspace = editable(suite)?;
        let quarantined: BTreeSet<TestId> = self.health(suite).await?.quarantined().cloned().collect();
        let mut by_run = BTreeMap::<&RunId, Vec<&TestId>>::new();
        for profile in &suite.profiles {
            if let Some(version) = &profile.version {
                by_run.entry(&version.run).or_default().push(&profile.id);
            }
        }
        let mut latest = BTreeMap::new();
        for (run, ids) in by_run {
            let review = self.results.head(run).await?.review.unwrap_or_default();
            for (id, result) in self.results.whole_tests(run, &ids).await? {
                let diagnosis = review.diagnosis(&id).cloned();
                let is_quarantined = quarantined.contains(&id);
                latest.insert(id, Latest { run: run.clone(), result, diagnosis, is_quarantined });
            }
        }
        let chosen = suite.ids().into_iter().cloned().collect();
        self.workers.run(move || Ok(Maintenance::of(&mut workspace, &chosen, &latest))).await
    }
}

/// Returns a copy of the suite's files to edit, or fails if the coordinator does not have the tests' files.
fn editable(suite: &SuiteHistory) -> Result<Workspace> {
    if !suite.workspace.files().keys().any(|path| matches!(kind_of(path), Some(FileKind::Test(_)))) {
        let why = "this project's tests are not kept here: run `reprise maintain` in its folder";
        return Err(Error::Invalid(why.to_owned()));
    }
    Ok(suite.workspace.clone())
}
