//! Reads what is known about a run's tests as the run begins, and records what it has shown about them as it ends.

use super::tables::{self, TestVersions};
use crate::change_sets::add_verifications;
use crate::check_log::{CheckLog, Outlines, SeenTests};
use crate::clock::now;
use crate::db::Database;
use crate::error::Result;
use crate::results::{Results, TestHistory, setting};
use reprise_domain::quality::analysis::AttemptAnalysis;
use reprise_domain::quality::health::{Health, TestOutcome};
use reprise_domain::quality::history::{CheckChange, CheckChangeKind};
use reprise_domain::quality::outline::digest;
use reprise_domain::quality::strength::StrengthStanding;
use reprise_domain::quality::{TestVersion, sensitivity};
use reprise_domain::results::{Review, Run, Status};
use reprise_domain::review::Links;
use reprise_language::ids::TestId;
use reprise_language::test::Test;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// The age at which a test's analysis is made again, since what a test touches changes with the application.
const STALE_MS: i64 = 24 * 3600 * 1000;

/// The service that records what runs show about their tests: changed checks, versions, heals and weak checks.
pub struct RunNotes {
    pub db: Database,
    pub results: Arc<Results>,
    pub history: Arc<TestHistory>,
    pub check_log: Arc<CheckLog>,
}

impl RunNotes {
    /// Records how the submitted tests' checks differ from those that were last seen.
    pub async fn note_submitted(
        &self,
        run: &Run,
        by: &str,
        outlines: &Outlines,
        known: &BTreeSet<TestId>,
    ) -> Result<()> {
        let by =
            run.context.commit.as_ref().map_or_else(|| by.to_owned(), |commit| format!("{by}, at commit {commit:.12}"));
        let line = run.context.side_branch().unwrap_or_default();
        let seen = SeenTests { project: &run.project, line, outlines, known, by: &by, at: run.started_at };
        self.check_log.note_outlines(seen).await
    }

    /// Returns what each test touched when it last ran as it is now written.
    pub async fn current_analyses(
        &self,
        project: &str,
        outlines: &Outlines,
    ) -> Result<BTreeMap<TestId, AttemptAnalysis>> {
        let versions = tables::versions(&self.db, project, &Vec::from_iter(outlines.keys())).await?;
        let current = versions.into_iter().filter(|((id, digest), _)| outlines[id].digest == *digest);
        Ok(current.filter_map(|((id, _), version)| Some((id, version.analysis?))).collect())
    }

    /// Plans a sensitivity run. A test need not run without a defect first if its latest run was a pass of the same
    /// version, in the same environment and browser.
    pub async fn with_baselines(&self, run: &Run, tests: Vec<Test>) -> Result<Vec<Test>> {
        let ids = Vec::from_iter(tests.iter().map(|test| &test.id));
        let mut versions = tables::versions(&self.db, &run.project, &ids).await?;
        let passes = tests.iter().filter_map(|test| {
            let version = versions.remove(&(test.id.clone(), digest(test)))?;
            let pass = version.whole.filter(|_| version.status != Status::Failed && version.setting == setting(run))?;
            Some((test.id.clone(), pass))
        });
        let passes = passes.collect();
        Ok(sensitivity::plan(tests, &passes))
    }

    /// Records each test's version, its heals and any pass that verifies a proposal, and adds to the review which tests
    /// are weak or in quarantine. It can safely be repeated.
    pub async fn note_results(&self, run: &Run, review: &mut Review) -> Result<()> {
        let links = self.results.links(&run.id).await?;
        review.weak = self.note_versions(run, &links).await?;
        let editions = [Status::Passed, Status::Failed].map(|status| {
            let tests = run.tests.iter().filter(|test| test.status == status && !test.is_healed());
            tests.filter_map(|test| Some((&test.id, links.get(&test.id)?.edition.as_ref()?))).collect()
        });
        add_verifications(&self.db, run, editions).await?;
        review.quarantined = self.quarantined_in(run).await?;
        self.check_log.note_heals(&run.project, heals_in(run)).await
    }

    /// Records the version of each test that ran, and returns the new and changed tests whose checks are weak.
    async fn note_versions(&self, run: &Run, links: &HashMap<TestId, Links>) -> Result<Vec<TestId>> {
        let was_tried = |status| matches!(status, Status::Passed | Status::Failed | Status::NotVerified);
        let tried = Vec::from_iter(run.tests.iter().filter(|test| was_tried(test.status)));
        let ids = Vec::from_iter(tried.iter().map(|test| &test.id));
        let mut stored = tables::versions(&self.db, &run.project, &ids).await?;
        let mut versions = TestVersions::new();
        let mut due = Vec::new();
        for test in tried {
            let key = (test.id.clone(), links.get(&test.id).map(|links| links.digest.clone()).unwrap_or_default());
            let earlier = stored.remove(&key).unwrap_or_default();
            let whole = test.decisive().filter(|_| test.status != Status::Failed).map(|attempt| &attempt.id);
            let is_new = earlier.analysis.as_ref().is_none_or(|analysis| analysis.run == run.id);
            if let Some(attempt) = whole.filter(|_| is_new || now() - earlier.analysed_at > STALE_MS) {
                due.push((key.clone(), attempt, is_new));
            }
            let whole = whole.cloned().or(earlier.whole);
            let version = TestVersion {
                run: run.id.clone(),
                at: run.started_at,
                status: test.status,
                setting: setting(run),
                whole,
                ..earlier
            };
            versions.insert(key, version);
        }

        let attempts = Vec::from_iter(due.iter().map(|(_, attempt, _)| *attempt));
        let mut analyses = tables::analyses(&self.db, &attempts).await?;
        let mut weak = Vec::new();
        for (key, attempt, is_new) in due {
            let analysis = analyses.remove(attempt);
            if is_new && analysis.as_ref().is_some_and(|analysis| StrengthStanding::of(&analysis.checks).is_weak()) {
                weak.push(key.0.clone());
            }
            if let Some(version) = versions.get_mut(&key) {
                version.analysis = analysis;
                version.analysed_at = now();
            }
        }
        tables::write_versions(&self.db, &run.project, &versions).await?;
        Ok(weak)
    }

    /// Returns the run's quarantined tests that failed at least once. Quarantine makes no difference to a clean pass.
    async fn quarantined_in(&self, run: &Run) -> Result<Vec<TestId>> {
        let failing = Vec::from_iter(run.tests.iter().filter(|test| test.status == Status::Failed || test.is_flaky()));
        if failing.is_empty() {
            return Ok(Vec::new());
        }
        let mut outcomes = Vec::from_iter(failing.iter().map(|test| TestOutcome {
            test: test.id.clone(),
            setting: setting(run),
            branch: run.context.side_branch().unwrap_or_default().to_owned(),
            at: run.started_at,
            has_failed: test.status == Status::Failed,
            is_flaky: test.is_flaky(),
            ..TestOutcome::default()
        }));
        let ids = Vec::from_iter(failing.iter().map(|test| &test.id));
        outcomes.extend(self.history.outcomes(&run.project, &ids).await?);
        let flags = tables::flags(&self.db, &run.project).await?;
        Ok(Health::of(ids.into_iter(), &outcomes, &flags, 0, None).quarantined().cloned().collect())
    }
}

fn heals_in(run: &Run) -> Vec<CheckChange> {
    let mut changes = Vec::new();
    for test in &run.tests {
        for step in test.healed_steps() {
            changes.extend(step.heals.iter().map(|heal| CheckChange {
                by: "a self-heal".to_owned(),
                at: run.started_at,
                ..CheckChange::new(
                    &test.id,
                    CheckChangeKind::Healed,
                    Some(step.number),
                    Some(&heal.from),
                    Some(&heal.to),
                )
            }));
        }
    }
    changes
}
