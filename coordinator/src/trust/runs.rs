//! What an ordinary run tells of its tests, as it begins and as it ends.

use crate::store::checks::Sighting;
use crate::store::setting;
use crate::store::versions::Versions;
use crate::{Coordinator, Result, now};
use reprise_domain::quality::TestVersion;
use reprise_domain::quality::health::{Health, TestOutcome};
use reprise_domain::quality::history::{CheckChange, CheckChangeKind};
use reprise_domain::quality::outline::Outline;
use reprise_domain::quality::strength::StrengthStanding;
use reprise_domain::results::{Review, Run, Status};
use reprise_domain::review::Links;
use reprise_language::ids::TestId;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// What a test touches changes with the application, so an analysis this old is made again.
const STALE_MS: i64 = 24 * 3600 * 1000;

impl Coordinator {
    pub(crate) async fn note_submitted(
        &self,
        run: &Run,
        by: &str,
        outlines: &BTreeMap<TestId, Outline>,
        known: &BTreeSet<TestId>,
    ) -> Result<()> {
        let by =
            run.context.commit.as_ref().map_or_else(|| by.to_owned(), |commit| format!("{by}, at commit {commit:.12}"));
        let (project, line) = (&run.project, run.context.side_branch().unwrap_or_default());
        self.store.note_outlines(Sighting { project, line, outlines, known, by: &by, at: run.started_at }).await
    }

    /// Keeps each test's version, heals and verifying pass, and adds to the review which are weak or in quarantine. It can be repeated.
    pub(crate) async fn note_results(&self, run: &Run, review: &mut Review) -> Result<()> {
        let links = self.store.links(&run.id).await?;
        review.weak = self.note_versions(run, &links).await?;
        let clean = run.tests.iter().filter(|test| test.status == Status::Passed && !test.is_healed());
        let editions = clean.filter_map(|test| Some((&test.id, links.get(&test.id)?.edition.as_ref()?))).collect();
        self.store.add_passes(&run.project, run.context.key(), &run.id, editions).await?;
        review.quarantined = self.quarantined_in(run).await?;
        let steps = run.tests.iter().flat_map(|test| test.healed_steps().map(move |step| (test, step)));
        let heals = steps.flat_map(|(test, step)| {
            let change = |heal: &reprise_domain::results::Heal| {
                CheckChange::new(&test.id, CheckChangeKind::Healed, Some(step.number), Some(&heal.from), Some(&heal.to))
            };
            step.heals.iter().map(change).map(|change| CheckChange {
                by: "a self-heal".to_owned(),
                at: run.started_at,
                ..change
            })
        });
        let heals: Vec<CheckChange> = heals.collect();
        self.store.note_heals(&run.project, heals).await
    }

    /// Gives the new and changed tests whose checks are weak.
    async fn note_versions(&self, run: &Run, links: &HashMap<TestId, Links>) -> Result<Vec<TestId>> {
        let tried = Vec::from_iter(
            run.tests
                .iter()
                .filter(|test| matches!(test.status, Status::Passed | Status::Failed | Status::NotVerified)),
        );
        let ids = Vec::from_iter(tried.iter().map(|test| &test.id));
        let mut stored = self.store.versions(&run.project, &ids).await?;
        let (mut versions, mut due) = (Versions::new(), Vec::new());
        for test in tried {
            let key = (test.id.clone(), links.get(&test.id).map(|links| links.digest.clone()).unwrap_or_default());
            let (earlier, whole) =
                (stored.remove(&key).unwrap_or_default(), test.decisive().filter(|_| test.status != Status::Failed));
            let is_new = earlier.analysis.as_ref().is_none_or(|analysis| analysis.run == run.id);
            due.extend(
                whole
                    .filter(|_| is_new || now() - earlier.analysed_at > STALE_MS)
                    .map(|attempt| (key.clone(), &attempt.id, is_new)),
            );
            let whole = whole.map(|attempt| attempt.id.clone()).or(earlier.whole);
            versions.insert(
                key,
                TestVersion {
                    run: run.id.clone(),
                    at: run.started_at,
                    status: test.status,
                    setting: setting(run),
                    whole,
                    ..earlier
                },
            );
        }
        let attempts = Vec::from_iter(due.iter().map(|(_, attempt, _)| *attempt));
        let mut analyses = {
            let _analysing = self.analysers.acquire().await;
            self.store.analyses(&attempts).await?
        };
        let mut weak = Vec::new();
        for (key, attempt, is_new) in due {
            let analysis = analyses.remove(attempt);
            weak.extend(
                analysis
                    .as_ref()
                    .filter(|analysis| is_new && StrengthStanding::of(&analysis.checks).is_weak())
                    .map(|_| key.0.clone()),
            );
            versions.entry(key).and_modify(|version| (version.analysis, version.analysed_at) = (analysis, now()));
        }
        self.store.write_versions(&run.project, &versions).await.map(|()| weak)
    }

    /// Only those that failed in it at least once, since the flag says nothing of a clean pass.
    async fn quarantined_in(&self, run: &Run) -> Result<Vec<TestId>> {
        let failing = Vec::from_iter(run.tests.iter().filter(|test| test.status == Status::Failed || test.is_flaky()));
        if failing.is_empty() {
            return Ok(Vec::new());
        }
        let own = failing.iter().map(|test| TestOutcome {
            test: test.id.clone(),
            setting: setting(run),
            branch: run.context.side_branch().unwrap_or_default().to_owned(),
            at: run.started_at,
            has_failed: test.status == Status::Failed,
            is_flaky: test.is_flaky(),
            ..TestOutcome::default()
        });
        let (mut outcomes, ids) = (Vec::from_iter(own), Vec::from_iter(failing.iter().map(|test| &test.id)));
        outcomes.extend(self.store.outcomes(&run.project, &ids).await?);
        let flags = self.store.flags(&run.project).await?;
        Ok(Health::of(ids.into_iter(), &outcomes, &flags, 0, None).quarantined().cloned().collect())
    }
}
