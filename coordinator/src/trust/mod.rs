//! Testing the tests: the reports on them, made from what their runs have left.

mod maintenance;
mod runs;
mod seeding;
mod shelf;

pub use maintenance::Upkeep;
pub use shelf::{Asked, Shelf};

use crate::{Coordinator, Error, Result, now};
use reprise_domain::quality::coverage::{self, Coverage};
use reprise_domain::quality::health::{Flag, Health};
use reprise_domain::quality::history::{CheckChange, CheckChangeKind, History};
use reprise_domain::quality::scorecard::Scorecard;
use reprise_domain::quality::sensitivity::{Sensitivity, Triage, TriageDecision, Trial};
use reprise_domain::quality::strength::Strength;
use reprise_domain::quality::view::{Report, ReportView};
use reprise_domain::quality::{Topic, WINDOW_MS};
use reprise_language::ids::RunId;
use std::collections::{BTreeMap, HashMap};

/// How many screens' snapshots are searched for what no test uses.
const MOST_SCREENS: usize = 500;

impl Coordinator {
    /// For programs, and for people.
    pub(crate) async fn trust_report(
        &self,
        shelf: &mut Shelf,
        topic: Topic,
        run: Option<RunId>,
    ) -> Result<(serde_json::Value, ReportView)> {
        fn both(report: impl Report + serde::Serialize) -> Result<(serde_json::Value, ReportView)> {
            Ok((serde_json::to_value(&report)?, report.sheet()))
        }
        match topic {
            Topic::Scorecard => both(self.scorecard(shelf).await?),
            Topic::Strength => both(self.survey(shelf, true).await.map(|()| Strength::of(&shelf.dossiers))?),
            Topic::Sensitivity => both(self.sensitivity(shelf, run).await?),
            Topic::History => {
                both(History::of(&shelf.dossiers, self.changes_of(shelf).await?, &shelf.last_runs, now()))
            }
            Topic::Health => both(self.health(shelf).await?),
            Topic::Maintenance => both(self.preview_maintenance(shelf).await?),
            Topic::Gaps => both(self.coverage(shelf).await?),
        }
    }

    pub(crate) async fn scorecard(&self, shelf: &mut Shelf) -> Result<Scorecard> {
        let (coverage, sensitivity) = (self.coverage(shelf).await?, self.sensitivity(shelf, None).await?);
        Ok(Scorecard::of(&sensitivity, &Strength::of(&shelf.dossiers), &coverage, &self.health(shelf).await?))
    }

    async fn coverage(&self, shelf: &mut Shelf) -> Result<Coverage> {
        self.survey(shelf, false).await?;
        let mut pages = BTreeMap::new();
        let keys = Vec::from_iter(
            coverage::snapshots(&shelf.dossiers).into_iter().map(|(screen, (_, key))| (screen.clone(), key.clone())),
        );
        for (screen, key) in keys.into_iter().take(MOST_SCREENS) {
            match self.evidence.get(&key).await {
                Err(Error::NotFound(_)) => {}
                page => drop(pages.insert(screen, String::from_utf8_lossy(&page?).into_owned())),
            }
        }
        Ok(Coverage::of(&shelf.dossiers, &pages))
    }

    /// The removal of a test is shown wherever nothing narrows the selection.
    async fn changes_of(&self, shelf: &Shelf) -> Result<Vec<CheckChange>> {
        let mut changes = self.store.check_changes(&shelf.project).await?;
        changes.retain(|change| shelf.is_everything || shelf.dossier(&change.test).is_some());
        Ok(changes)
    }

    async fn health(&self, shelf: &Shelf) -> Result<Health> {
        let (ids, since) = (shelf.ids(), now() - WINDOW_MS);
        let heals = self
            .changes_of(shelf)
            .await?
            .iter()
            .filter(|change| change.kind == CheckChangeKind::Healed && change.at > since)
            .count();
        let (outcomes, flags) =
            (self.store.outcomes(&shelf.project, &ids).await?, self.store.flags(&shelf.project).await?);
        Ok(Health::of(ids.into_iter(), &outcomes, &flags, heals, shelf.config.minutes_saved))
    }

    /// With no `quarantined`, the test's results decide again.
    pub(crate) async fn flag(&self, shelf: &Shelf, test: &str, quarantined: Option<bool>) -> Result<()> {
        let flag = quarantined.map(|quarantined| Flag { quarantined, by: shelf.by.clone(), at: now() });
        self.store.set_flag(&shelf.project, shelf.named(test)?, flag).await
    }

    /// Of one run, or else of each test's latest defect.
    async fn sensitivity(&self, shelf: &Shelf, only: Option<RunId>) -> Result<Sensitivity> {
        let mut runs = self.store.seeded_runs(&shelf.project).await?;
        runs.retain(|(run, _)| only.as_ref().is_none_or(|only| only == run));
        if let Some(run) = only.as_ref().filter(|_| runs.is_empty()) {
            return Err(Error::NotFound(format!("`{run}` is not one of the project's latest sensitivity runs")));
        }
        let (mut trials, mut latest) = (HashMap::new(), None);
        for (run, at) in runs {
            let is_wanted = |id: &_, digest: &str| {
                !trials.contains_key(id)
                    && shelf.dossier(id).is_some_and(|own| only.is_some() || own.outline.digest == digest)
            };
            let found = self.store.trials(&run, is_wanted).await?;
            latest = latest.or((!found.is_empty()).then_some((run, at)));
            trials.extend(found.into_iter().map(|trial| (trial.result.id.clone(), trial)));
        }
        let Some((run, at)) = latest else { return Ok(Sensitivity::default()) };
        for (test, triage) in self.store.triages(&shelf.project).await? {
            trials.entry(test).and_modify(|trial| trial.triages.push(triage));
        }
        let all = shelf.dossiers.iter().filter(|dossier| dossier.outline.skip.is_none()).filter_map(|dossier| {
            let mut trial: Trial = trials.remove(&dossier.id).or_else(|| only.is_none().then(Trial::default))?;
            (trial.result.id, trial.result.about) = (dossier.id.clone(), dossier.outline.about.clone());
            Some(trial)
        });
        Ok(Sensitivity::of(run, at, all.collect(), shelf.config.bars))
    }

    pub(crate) async fn triage(&self, shelf: &Shelf, test: &str, decision: &str, reason: &str) -> Result<Sensitivity> {
        let words = || Vec::from_iter(TriageDecision::ALL.iter().map(|decision| decision.as_str())).join(", ");
        let decision = TriageDecision::from_word(&decision.replace('-', "_"))
            .ok_or_else(|| Error::Invalid(format!("the decision is one of {}", words())))?;
        decision.check(reason).map_err(Error::Invalid)?;
        let (id, report) = (shelf.named(test)?, self.sensitivity(shelf, None).await?);
        let miss = report
            .tests
            .into_iter()
            .find(|probe| probe.id == *id && !probe.is_caught())
            .and_then(|probe| Some((probe.run?, probe.key)));
        let (run, key) =
            miss.ok_or_else(|| Error::Invalid(format!("`{id}`, as it is now written, has missed no defect")))?;
        let triage = Triage { reason: reason.trim().to_owned(), by: shelf.by.clone(), at: now(), decision, run, key };
        self.store.add_triage(&shelf.project, id, &triage).await?;
        self.sensitivity(shelf, None).await
    }
}
