//! Chooses the defect that a sensitivity run seeds for each test, and reports which defects were caught.

use super::{Quality, SuiteHistory, tables};
use crate::clock::now;
use crate::error::{Error, Result};
use crate::results::Results;
use reprise_domain::defects::{Defect, Fault};
use reprise_domain::quality::sensitivity::{self, Sensitivity, Triage, TriageDecision, Trial};
use reprise_language::ids::{RunId, TestId};
use reprise_language::test::{Baseline, Test};
use std::collections::HashMap;

impl Quality {
    /// Reports on the sensitivity run `only` or, if that is `None`, on each test's latest defect.
    pub(super) async fn sensitivity(&self, suite: &SuiteHistory, only: Option<RunId>) -> Result<Sensitivity> {
        let mut runs = tables::seeded_runs(&self.db, &suite.project).await?;
        runs.retain(|(run, _)| only.as_ref().is_none_or(|only| only == run));
        if let Some(run) = only.as_ref().filter(|_| runs.is_empty()) {
            return Err(Error::NotFound(format!("`{run}` is not one of the project's latest sensitivity runs")));
        }
        let mut trials = HashMap::new();
        let mut latest = None;
        for (run, at) in runs {
            let is_wanted = |id: &_, digest: &str| {
                !trials.contains_key(id)
                    && suite.profile(id).is_some_and(|own| only.is_some() || own.outline.digest == digest)
            };
            let found = self.trials(&run, is_wanted).await?;
            latest = latest.or((!found.is_empty()).then_some((run, at)));
            trials.extend(found.into_iter().map(|trial| (trial.result.id.clone(), trial)));
        }
        let Some((run, at)) = latest else { return Ok(Sensitivity::default()) };
        for (test, triage) in tables::triages(&self.db, &suite.project).await? {
            trials.entry(test).and_modify(|trial| trial.triages.push(triage));
        }
        let all = suite.profiles.iter().filter(|profile| profile.outline.skip.is_none()).filter_map(|profile| {
            let mut trial: Trial = trials.remove(&profile.id).or_else(|| only.is_none().then(Trial::default))?;
            trial.result.id = profile.id.clone();
            trial.result.about = profile.outline.about.clone();
            Some(trial)
        });
        Ok(Sensitivity::of(run, at, all.collect(), suite.config.bars))
    }

    /// Notes why a test may miss its defect, and gives the report as it then stands.
    pub async fn triage(
        &self,
        suite: &SuiteHistory,
        test: &str,
        decision: TriageDecision,
        reason: &str,
    ) -> Result<Sensitivity> {
        decision.check(reason)?;
        let id = suite.named(test)?;
        let probes = self.sensitivity(suite, None).await?.tests;
        let miss = probes.into_iter().find(|probe| probe.id == *id && !probe.is_caught());
        let (run, key) = miss
            .and_then(|probe| Some((probe.run?, probe.key)))
            .ok_or_else(|| Error::Invalid(format!("`{id}`, as it is now written, has missed no defect")))?;
        let triage = Triage { reason: reason.trim().to_owned(), by: suite.by.clone(), at: now(), decision, run, key };
        tables::add_triage(&self.db, &suite.project, id, &triage).await?;
        self.sensitivity(suite, None).await
    }

    /// Returns the trials, without their triages, of the run's tests for whose id and digest `is_wanted` holds.
    async fn trials(&self, run: &RunId, is_wanted: impl Fn(&TestId, &str) -> bool) -> Result<Vec<Trial>> {
        let mut links = self.results.links(run).await?;
        links.retain(|id, links| is_wanted(id, &links.digest));
        if links.is_empty() {
            return Ok(Vec::new());
        }
        let mut traces = self.results.traces(run).await?;
        let trials = self.results.run(run).await?.tests.into_iter().filter_map(|result| {
            let seeded = result.decisive().and_then(|attempt| traces.remove(&attempt.id)?.seeded);
            let digest = links.remove(&result.id)?.digest;
            Some(Trial { run: Some(run.clone()), digest, triages: Vec::new(), seeded, result })
        });
        Ok(trials.collect())
    }
}

/// Chooses the defect of a test in a sensitivity run, from what the test touched when it passed without one.
pub async fn defect_for(results: &Results, run: &RunId, test: &Test) -> Result<Option<Defect>> {
    let pass = match &test.baseline {
        Some(Baseline::Twin(twin)) => {
            results.whole_tests(run, &[twin]).await?.values().find_map(|twin| Some(twin.decisive()?.id.clone()))
        }
        Some(Baseline::Attempt(attempt)) => Some(attempt.clone()),
        None => None,
    };
    let Some(pass) = pass else { return Ok(None) };
    let mut defect = sensitivity::choose(test, &results.trace(&pass).await?);
    if let Some(Defect { step, fault: Fault::DroppedWrite { reply, .. } }) = &mut defect
        && let Some(real) = results.evidence(&pass, *step).await?.fetched.and_then(|fetched| fetched.reply)
    {
        *reply = real;
    }
    Ok(defect)
}
