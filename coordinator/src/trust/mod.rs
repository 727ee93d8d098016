//! Testing the tests: the reports on them, made from what their runs have left.

mod maintenance;
mod runs;
mod seeding;
mod suite_history;

pub use maintenance::Upkeep;
pub use suite_history::{Asked, SuiteHistory};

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
        suite_history: &mut SuiteHistory,
        topic: Topic,
        run: Option<RunId>,
    ) -> Result<(serde_json::Value, ReportView)> {
        fn both(report: impl Report + serde::Serialize) -> Result<(serde_json::Value, ReportView)> {
            Ok((serde_json::to_value(&report)?, report.sheet()))
        }
        match topic {
            Topic::Scorecard => both(self.scorecard(suite_history).await?),
            Topic::Strength => {
                both(self.analyse(suite_history, true).await.map(|()| Strength::of(&suite_history.profiles))?)
            }
            Topic::Sensitivity => both(self.sensitivity(suite_history, run).await?),
            Topic::History => both(History::of(
                &suite_history.profiles,
                self.changes_of(suite_history).await?,
                &suite_history.last_runs,
                now(),
            )),
            Topic::Health => both(self.health(suite_history).await?),
            Topic::Maintenance => both(self.preview_maintenance(suite_history).await?),
            Topic::Gaps => both(self.coverage(suite_history).await?),
        }
    }

    pub(crate) async fn scorecard(&self, suite_history: &mut SuiteHistory) -> Result<Scorecard> {
        let (coverage, sensitivity) =
            (self.coverage(suite_history).await?, self.sensitivity(suite_history, None).await?);
        Ok(Scorecard::of(
            &sensitivity,
            &Strength::of(&suite_history.profiles),
            &coverage,
            &self.health(suite_history).await?,
        ))
    }

    async fn coverage(&self, suite_history: &mut SuiteHistory) -> Result<Coverage> {
        self.analyse(suite_history, false).await?;
        let mut pages = BTreeMap::new();
        let keys = Vec::from_iter(
            coverage::snapshots(&suite_history.profiles)
                .into_iter()
                .map(|(screen, (_, key))| (screen.clone(), key.clone())),
        );
        for (screen, key) in keys.into_iter().take(MOST_SCREENS) {
            match self.evidence.get(&key).await {
                Err(Error::NotFound(_)) => {}
                page => drop(pages.insert(screen, String::from_utf8_lossy(&page?).into_owned())),
            }
        }
        Ok(Coverage::of(&suite_history.profiles, &pages))
    }

    /// The removal of a test is shown wherever nothing narrows the selection.
    async fn changes_of(&self, suite_history: &SuiteHistory) -> Result<Vec<CheckChange>> {
        let mut changes = self.store.check_changes(&suite_history.project).await?;
        changes.retain(|change| suite_history.is_everything || suite_history.profile(&change.test).is_some());
        Ok(changes)
    }

    async fn health(&self, suite_history: &SuiteHistory) -> Result<Health> {
        let (ids, since) = (suite_history.ids(), now() - WINDOW_MS);
        let heals = self
            .changes_of(suite_history)
            .await?
            .iter()
            .filter(|change| change.kind == CheckChangeKind::Healed && change.at > since)
            .count();
        let (outcomes, flags) =
            (self.store.outcomes(&suite_history.project, &ids).await?, self.store.flags(&suite_history.project).await?);
        Ok(Health::of(ids.into_iter(), &outcomes, &flags, heals, suite_history.config.minutes_saved))
    }

    /// With no `quarantined`, the test's results decide again.
    pub(crate) async fn flag(&self, suite_history: &SuiteHistory, test: &str, quarantined: Option<bool>) -> Result<()> {
        let flag = quarantined.map(|quarantined| Flag { quarantined, by: suite_history.by.clone(), at: now() });
        self.store.set_flag(&suite_history.project, suite_history.named(test)?, flag).await
    }

    /// Of one run, or else of each test's latest defect.
    async fn sensitivity(&self, suite_history: &SuiteHistory, only: Option<RunId>) -> Result<Sensitivity> {
        let mut runs = self.store.seeded_runs(&suite_history.project).await?;
        runs.retain(|(run, _)| only.as_ref().is_none_or(|only| only == run));
        if let Some(run) = only.as_ref().filter(|_| runs.is_empty()) {
            return Err(Error::NotFound(format!("`{run}` is not one of the project's latest sensitivity runs")));
        }
        let (mut trials, mut latest) = (HashMap::new(), None);
        for (run, at) in runs {
            let is_wanted = |id: &_, digest: &str| {
                !trials.contains_key(id)
                    && suite_history.profile(id).is_some_and(|own| only.is_some() || own.outline.digest == digest)
            };
            let found = self.store.trials(&run, is_wanted).await?;
            latest = latest.or((!found.is_empty()).then_some((run, at)));
            trials.extend(found.into_iter().map(|trial| (trial.result.id.clone(), trial)));
        }
        let Some((run, at)) = latest else { return Ok(Sensitivity::default()) };
        for (test, triage) in self.store.triages(&suite_history.project).await? {
            trials.entry(test).and_modify(|trial| trial.triages.push(triage));
        }
        let all =
            suite_history.profiles.iter().filter(|profile| profile.outline.skip.is_none()).filter_map(|profile| {
                let mut trial: Trial = trials.remove(&profile.id).or_else(|| only.is_none().then(Trial::default))?;
                (trial.result.id, trial.result.about) = (profile.id.clone(), profile.outline.about.clone());
                Some(trial)
            });
        Ok(Sensitivity::of(run, at, all.collect(), suite_history.config.bars))
    }

    pub(crate) async fn triage(
        &self,
        suite_history: &SuiteHistory,
        test: &str,
        decision: &str,
        reason: &str,
    ) -> Result<Sensitivity> {
        let words = || Vec::from_iter(TriageDecision::ALL.iter().map(|decision| decision.as_str())).join(", ");
        let decision = TriageDecision::from_word(&decision.replace('-', "_"))
            .ok_or_else(|| Error::Invalid(format!("the decision is one of {}", words())))?;
        decision.check(reason).map_err(Error::Invalid)?;
        let (id, report) = (suite_history.named(test)?, self.sensitivity(suite_history, None).await?);
        let miss = report
            .tests
            .into_iter()
            .find(|probe| probe.id == *id && !probe.is_caught())
            .and_then(|probe| Some((probe.run?, probe.key)));
        let (run, key) =
            miss.ok_or_else(|| Error::Invalid(format!("`{id}`, as it is now written, has missed no defect")))?;
        let triage =
            Triage { reason: reason.trim().to_owned(), by: suite_history.by.clone(), at: now(), decision, run, key };
        self.store.add_triage(&suite_history.project, id, &triage).await?;
        self.sensitivity(suite_history, None).await
    }
}
