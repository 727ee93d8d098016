//! Reports on the quality of the tests themselves, made from the results and evidence of their runs.

mod maintenance;
mod runs;
mod sensitivity;
mod suite_history;
mod tables;

pub use maintenance::Upkeep;
pub use runs::RunNotes;
pub use sensitivity::defect_for;
pub use suite_history::{SuiteHistory, SuiteQuery};

use crate::check_log::CheckLog;
use crate::clock::now;
use crate::db::Database;
use crate::error::{Error, Result};
use crate::evidence::EvidenceStore;
use crate::projects::Projects;
use crate::results::{Results, TestHistory};
use crate::workers::Workers;
use reprise_domain::quality::coverage::{self, Coverage};
use reprise_domain::quality::health::{Flag, Health};
use reprise_domain::quality::history::{CheckChange, CheckChangeKind, CheckHistory};
use reprise_domain::quality::maintenance::Maintenance;
use reprise_domain::quality::report::QualityReport;
use reprise_domain::quality::scorecard::Scorecard;
use reprise_domain::quality::strength::Strength;
use reprise_domain::quality::{Topic, WINDOW_MS};
use reprise_language::ids::RunId;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many screens' snapshots are searched for what no test uses.
const MOST_SCREENS: usize = 500;

pub struct Quality {
    pub db: Database,
    pub results: Arc<Results>,
    pub history: Arc<TestHistory>,
    pub evidence: Arc<EvidenceStore>,
    pub projects: Arc<Projects>,
    pub check_log: Arc<CheckLog>,
    pub workers: Workers,
}

impl Quality {
    /// Makes the report on a topic. `run` narrows the sensitivity report to the defects of that one run.
    pub async fn report(&self, mut suite: SuiteHistory, topic: Topic, run: Option<RunId>) -> Result<QualityReport> {
        Ok(match topic {
            Topic::Scorecard => {
                let coverage = self.coverage(&mut suite).await?;
                let sensitivity = self.sensitivity(&suite, None).await?;
                let health = self.health(&suite).await?;
                QualityReport::Scorecard(Scorecard::of(
                    &sensitivity,
                    &Strength::of(&suite.profiles),
                    &coverage,
                    &health,
                ))
            }
            Topic::Strength => {
                self.analyse(&mut suite, true).await?;
                QualityReport::Strength(Strength::of(&suite.profiles))
            }
            Topic::Sensitivity => QualityReport::Sensitivity(self.sensitivity(&suite, run).await?),
            Topic::History => {
                let changes = self.check_changes(&suite, i64::MIN).await?;
                QualityReport::History(CheckHistory::of(&suite.profiles, changes, &suite.last_runs, now()))
            }
            Topic::Health => QualityReport::Health(self.health(&suite).await?),
            Topic::Maintenance => {
                QualityReport::Maintenance(Maintenance { is_preview: true, ..self.assess(&suite).await? })
            }
            Topic::Gaps => QualityReport::Gaps(self.coverage(&mut suite).await?),
        })
    }

    /// Puts a test in quarantine or releases it. If `quarantined` is `None`, the test's results decide again.
    pub async fn flag(&self, suite: &SuiteHistory, test: &str, quarantined: Option<bool>) -> Result<()> {
        let flag = quarantined.map(|quarantined| Flag { quarantined, by: suite.by.clone(), at: now() });
        tables::set_flag(&self.db, &suite.project, suite.named(test)?, flag).await
    }

    async fn coverage(&self, suite: &mut SuiteHistory) -> Result<Coverage> {
        self.analyse(suite, false).await?;
        let snapshots = coverage::snapshots(&suite.profiles).into_iter().take(MOST_SCREENS);
        let keys = Vec::from_iter(snapshots.map(|(screen, (_, key))| (screen.clone(), key.clone())));
        let mut pages = BTreeMap::new();
        for (screen, key) in keys {
            match self.evidence.get(&key).await {
                Err(Error::NotFound(_)) => {}
                page => drop(pages.insert(screen, String::from_utf8_lossy(&page?).into_owned())),
            }
        }
        Ok(Coverage::of(&suite.profiles, &pages))
    }

    /// Returns the changes to the selected tests' checks. Removed tests are included only if the whole suite is
    /// selected.
    async fn check_changes(&self, suite: &SuiteHistory, since: i64) -> Result<Vec<CheckChange>> {
        let mut changes = self.check_log.changes_since(&suite.project, since).await?;
        changes.retain(|change| suite.is_everything || suite.profile(&change.test).is_some());
        Ok(changes)
    }

    async fn health(&self, suite: &SuiteHistory) -> Result<Health> {
        let ids = suite.ids();
        let recent = self.check_changes(suite, now() - WINDOW_MS).await?;
        let heals = recent.iter().filter(|change| change.kind == CheckChangeKind::Healed).count();
        let outcomes = self.history.outcomes(&suite.project, &ids).await?;
        let flags = tables::flags(&self.db, &suite.project).await?;
        Ok(Health::of(ids.into_iter(), &outcomes, &flags, heals, suite.config.minutes_saved))
    }
}
