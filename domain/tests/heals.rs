//! The rules for healing, held to what a real browser observed on the changed pages of the heal benchmark.
//!
//! `reprise-loadtest heal --half tuning --no-baselines --fixtures domain/tests/heals.json.gz` saves the observations
//! again. The held-out half stays out of here, so that no rule is tuned on it.

mod stored;

use reprise_domain::healing::{HealDecision, heal};
use reprise_domain::matching::Position;
use reprise_domain::results::HealEvidence;
use serde::Deserialize;

#[derive(Deserialize)]
struct ChangedPage {
    name: String,
    /// The recorded control is still on the page, in some form.
    is_healable: bool,
    /// The control that it has become, if the benchmark healed to it and the page confirmed that.
    right: Option<Position>,
    evidence: HealEvidence,
}

impl ChangedPage {
    fn healed_to(&self) -> Option<Position> {
        match heal(&self.evidence.recorded, &Vec::from_iter(&self.evidence.controls), &[]) {
            HealDecision::Healed(candidate) => Some(candidate.element.at.clone()),
            _ => None,
        }
    }
}

/// Checks the pages that are picked. There must be many, so that an emptied fixture cannot pass.
fn assert_on(is_picked: impl Fn(&ChangedPage) -> bool, holds: impl Fn(&mut ChangedPage) -> bool) {
    let mut pages: Vec<ChangedPage> = stored::read(include_bytes!("heals.json.gz"));
    pages.retain(is_picked);
    assert!(pages.len() >= 50, "only {} pages", pages.len());
    pages.retain_mut(|page| !holds(page));
    assert_eq!(Vec::from_iter(pages.iter().map(|page| &page.name)), [""; 0]);
}

#[test]
fn a_changed_control_is_found_again() {
    assert_on(|page| page.right.is_some(), |page| page.healed_to() == page.right);
}

#[test]
fn a_control_that_is_gone_or_means_something_else_is_not_healed() {
    assert_on(|page| !page.is_healable, |page| page.healed_to().is_none());
}

#[test]
fn the_order_of_the_controls_does_not_matter() {
    let holds = |page: &mut ChangedPage| {
        page.evidence.controls.reverse();
        page.healed_to() == page.right
    };
    assert_on(|page| page.right.is_some(), holds);
}
