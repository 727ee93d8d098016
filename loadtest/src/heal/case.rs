//! One change to one page, and the judgement of what a tool did about it.

use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// For each case's number, the controls that were acted on.
pub type Actions = BTreeMap<u32, BTreeSet<i32>>;

/// What `playwright/heal/generate.ts` writes.
#[derive(Deserialize)]
pub struct Generated {
    pub cases: Vec<HealCase>,
    pub dropped: Vec<LeftOut>,
}

#[derive(Deserialize)]
pub struct HealCase {
    pub name: String,
    pub number: u32,
    pub page: String,
    pub kind: String,
    pub change: String,
    pub sentence: String,
    /// The step's control on the unchanged page.
    recorded: i32,
    /// The control that it became, unless failing is right.
    expected: Option<i32>,
}

#[derive(Deserialize)]
pub struct LeftOut {
    pub name: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HealOutcome {
    Right,
    Refused,
    Wrong,
}

impl HealCase {
    pub fn is_healable(&self) -> bool {
        self.expected.is_some()
    }

    pub fn on_unchanged_page(&self, actions: &Actions) -> HealOutcome {
        judge(actions.get(&self.number), Some(self.recorded))
    }

    pub fn on_changed_page(&self, actions: &Actions) -> HealOutcome {
        judge(actions.get(&self.number), self.expected)
    }
}

fn judge(touched: Option<&BTreeSet<i32>>, right: Option<i32>) -> HealOutcome {
    match touched {
        None => HealOutcome::Refused,
        Some(controls) if controls.iter().all(|&control| Some(control) == right) => HealOutcome::Right,
        Some(_) => HealOutcome::Wrong,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_other_control_makes_the_outcome_wrong() {
        assert_eq!(judge(None, Some(3)), HealOutcome::Refused);
        assert_eq!(judge(None, None), HealOutcome::Refused);
        assert_eq!(judge(Some(&BTreeSet::from([3])), Some(3)), HealOutcome::Right);
        assert_eq!(judge(Some(&BTreeSet::from([3, 4])), Some(3)), HealOutcome::Wrong);
        assert_eq!(judge(Some(&BTreeSet::from([3])), None), HealOutcome::Wrong);
    }
}
