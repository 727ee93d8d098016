//! Plays one scenario, and judges the review against its labels.

use super::baseline::FaultBaseline;
use super::review::{ReviewJson, ReviewedTest};
use super::scenario::Scenario;
use super::stage::{FaultStage, SharedApps};
use crate::fixtures::StoredRuns;
use anyhow::{Context, Result};
use reprise_domain::results::Cause;
use serde_json::{Value, json};

pub struct FaultTrial<'a> {
    pub scenario: &'a Scenario,
    pub review: ReviewJson,
    pub baseline: Option<FaultBaseline>,
    /// What the review was given.
    cases: Vec<Value>,
}

/// A test that should have failed, or did.
pub struct Judgement<'a> {
    pub test: &'a ReviewedTest,
    /// `None` for a failure that the scenario did not plan.
    pub expected: Option<Cause>,
}

impl<'a> FaultTrial<'a> {
    pub async fn play(shared: &SharedApps<'_>, scenario: &'a Scenario, with_baseline: bool) -> Result<Self> {
        let mut stage = FaultStage::build(shared, scenario).await?;
        let always = shared.catalogue.rules(&scenario.always)?;
        if scenario.passed_before {
            stage.apply(always.clone());
            stage.pass().await.context("the run before the fault did not pass")?;
        }

        let mut rules = shared.catalogue.rules(&scenario.faults)?;
        let faults_last = !rules.iter().any(|rule| rule.once);
        rules.extend(always);
        stage.apply(rules);
        if let Some(party) = scenario.down {
            stage.take_down(party).await?;
        }
        let review = stage.run(&[]).await?;
        let cases = StoredRuns::open(stage.folder()).await?.review_cases().await?;

        let baseline =
            if with_baseline { Some(FaultBaseline::measure(&stage, &review, faults_last).await?) } else { None };
        Ok(Self { scenario, review, baseline, cases })
    }

    /// A `FaultScenario` of `domain/tests/causes.rs`.
    pub fn fixture(&self) -> Value {
        let misses = self.judgements().filter(|judgement| !judgement.is_right()).map(|judgement| &judgement.test.id);
        json!({
            "name": self.scenario.name, "causes": self.scenario.expect, "known_misses": Vec::from_iter(misses),
            "has_lasting_bug": self.scenario.has_bug() && !self.scenario.intermittent, "cases": self.cases,
        })
    }

    pub fn judgements(&self) -> impl Iterator<Item = Judgement<'_>> {
        let judgements = self
            .review
            .tests
            .iter()
            .map(|test| Judgement { test, expected: self.scenario.expect.get(&test.id).copied() });
        judgements.filter(|judgement| judgement.expected.is_some() || judgement.test.failed_at_first())
    }

    pub fn is_right(&self) -> bool {
        self.judgements().all(|judgement| judgement.is_right())
    }

    /// Nothing in the verdict or the exit code would stop a release.
    pub fn looks_green(&self) -> bool {
        self.review.verdict == "verified" || self.review.exited_0
    }
}

impl Judgement<'_> {
    pub fn is_right(&self) -> bool {
        self.expected.is_some() && self.test.cause == self.expected
    }
}
