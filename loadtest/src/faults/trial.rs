//! Plays one scenario, and judges the review against its labels.

use anyhow::{Context, Result};

use super::baseline::Baseline;
use super::review::{Review, Test};
use super::scenario::{Cause, Scenario};
use super::stage::{Shared, Stage};

pub struct Trial<'a> {
    pub scenario: &'a Scenario,
    pub review: Review,
    pub baseline: Option<Baseline>,
}

/// A test that should have failed, or did.
pub struct Judgement<'a> {
    pub test: &'a Test,
    /// `None` for a failure that the scenario did not plan.
    pub expected: Option<Cause>,
}

impl<'a> Trial<'a> {
    pub async fn play(shared: &Shared<'_>, scenario: &'a Scenario, with_baseline: bool) -> Result<Self> {
        let mut stage = Stage::build(shared, scenario).await?;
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

        let baseline = if with_baseline { Some(Baseline::measure(&stage, &review, faults_last).await?) } else { None };
        Ok(Self { scenario, review, baseline })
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
