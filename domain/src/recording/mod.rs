//! A test's recording: for each step, what a passing attempt acted on and saw.
//!
//! Steps always run from their sentences. A recording only breaks ties, keeps checks as strict as they were,
//! and describes each element well enough to find it again.

pub use fingerprint::{Anchor, Fingerprint};
pub use step::{Healer, KeptHeal, RecordedStep, plan_digest};

use reprise_language::ids::TestId;
use reprise_language::sentence::{self, Verb};
use reprise_language::suite::RecordedPlan;
use reprise_language::test::{Step, Test};
use reprise_language::text;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp};

mod fingerprint;
mod step;

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub version: u32,
    pub steps: Vec<RecordedStep>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    /// The file is corrupt, and the test can safely be recorded again.
    #[error("{0}")]
    Damaged(String),
    /// The file seems to come from a later release of Reprise, so recording again would destroy what that wrote.
    #[error("{0}")]
    Unknown(String),
}

/// Returns the path of a test's recording from the project root.
pub fn path(test: &TestId) -> String {
    format!("recordings/{test}.recording.yaml")
}

/// Returns the id of the test whose recording is at this path.
pub fn test_of(path: &str) -> Option<TestId> {
    path.strip_prefix("recordings/")?.strip_suffix(".recording.yaml").map(Into::into)
}

/// Reads the `text` of a test's recording, and returns for each step whether it holds a model's plan to replay.
pub fn plans(text: Option<&str>, test: &Test) -> Vec<RecordedPlan> {
    let Some(recording) = text.and_then(|text| Recording::read(text).ok()) else { return Vec::new() };
    let plan_of = |recorded: Option<RecordedStep>| match recorded {
        None => RecordedPlan::Missing,
        Some(recorded) if recorded.plan.is_empty() => RecordedPlan::DependsOnData,
        Some(_) => RecordedPlan::Replayable,
    };
    recording.align(test.steps.iter().chain(&test.after)).into_iter().map(plan_of).collect()
}

/// The one key that a recording of any format has.
#[derive(Deserialize)]
struct Version {
    version: u32,
}

/// A recording or one of its steps, with the action left as text.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StepOutline {
    step: String,
    action: String,
    #[serde(alias = "plan")]
    steps: Vec<StepOutline>,
}

impl StepOutline {
    /// Returns the first step inside this one whose action this release does not know.
    fn with_unknown_action(&self) -> Option<&Self> {
        self.steps.iter().find_map(|step| {
            let is_unknown = !step.action.is_empty() && Verb::from_word(&step.action).is_none();
            if is_unknown { Some(step) } else { step.with_unknown_action() }
        })
    }
}

impl Recording {
    pub fn read(text: &str) -> Result<Self, Unreadable> {
        if text.lines().any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
            return Err(Unreadable::Damaged("it holds a merge conflict".to_owned()));
        }
        let damaged = |error: serde_saphyr::Error| {
            Unreadable::Damaged(text::shorten(error.to_string().lines().next().unwrap_or_default(), 160))
        };
        let Version { version } = serde_saphyr::from_str(text).map_err(damaged)?;
        if version > VERSION {
            return Err(Unreadable::Unknown(format!(
                "its format is version {version}, and this Reprise reads up to {VERSION}"
            )));
        }
        let unknown_action = |action: &str, step: &str| {
            Unreadable::Unknown(format!("it has the unknown action `{action}` for `{step}`"))
        };
        let recording: Self = serde_saphyr::from_str(text).map_err(|error| {
            // A later release may know more actions. Its recording is not damaged, and must not be written over.
            let outline: Option<StepOutline> = serde_saphyr::from_str(text).ok();
            match outline.as_ref().and_then(StepOutline::with_unknown_action) {
                Some(unknown) => unknown_action(&unknown.action, &unknown.step),
                None => damaged(error),
            }
        })?;
        let is_planned_rightly = |planned: &RecordedStep| {
            sentence::parse_for_page(&planned.step).is_ok_and(|sentence| sentence.verb() == planned.action)
        };
        match recording.steps.iter().flat_map(|entry| &entry.plan).find(|planned| !is_planned_rightly(planned)) {
            Some(planned) => Err(unknown_action(planned.action.as_str(), &planned.step)),
            None => Ok(recording),
        }
    }

    /// Returns the latest round of heals that no person has looked at, or 0 if there are none.
    pub fn heal_rounds(&self) -> u32 {
        let entries = self.steps.iter().flat_map(|entry| entry.plan.iter().chain([entry]));
        entries.flat_map(|entry| &entry.heals).map(|heal| heal.round).max().unwrap_or(0)
    }

    pub fn write(&self) -> String {
        let body = serde_saphyr::to_string(self).expect("a recording is plain text, numbers and lists");
        format!("# Written by Reprise when the test passes. Commit it; delete it to record again.\n{body}")
    }

    /// Returns the recorded entry for each step. Steps that were added or edited have none.
    pub fn align<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Vec<Option<RecordedStep>> {
        let key = |entry: &RecordedStep| (text::fold(&entry.step), entry.with.clone(), entry.action);
        let old: Vec<_> = self.steps.iter().map(key).collect();
        let steps: Vec<&Step> = steps.collect();
        let new: Vec<_> = steps.iter().map(|step| key(&RecordedStep::of(step))).collect();
        let mut aligned = vec![None; new.len()];
        let mut taken = vec![false; old.len()];
        for op in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
            let DiffOp::Equal { old_index, new_index, len } = op else { continue };
            for offset in 0..len {
                aligned[new_index + offset] = Some(self.steps[old_index + offset].clone());
                taken[old_index + offset] = true;
            }
        }
        // A step that only moved keeps its entry too.
        for (entry, key) in aligned.iter_mut().zip(&new).filter(|(entry, _)| entry.is_none()) {
            if let Some(index) = (0..old.len()).find(|&index| !taken[index] && old[index] == *key) {
                *entry = Some(self.steps[index].clone());
                taken[index] = true;
            }
        }
        let corrected = |(entry, step): (Option<RecordedStep>, &Step)| match &step.guidance {
            Some(guidance) => entry.map(|entry| entry.corrected(guidance)),
            None => entry,
        };
        aligned.into_iter().zip(steps).map(corrected).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::Signals;
    use proptest::prelude::*;

    fn step(text: &str) -> Step {
        let sentence = reprise_language::sentence::parse(text).unwrap();
        Step {
            guidance: None,
            signs_in: false,
            arguments: Default::default(),
            text: text.into(),
            bound: text.into(),
            sentence,
            place: Default::default(),
            is_under_then: false,
            optional: false,
            timeout: None,
            allow_errors: Vec::new(),
        }
    }

    #[test]
    fn only_edited_steps_lose_their_entries() {
        let [a, b, c, d] = ["A", "B", "C", "D"].map(|name| step(&format!("I click \"{name}\"")));
        let recording = Recording { version: VERSION, steps: [&a, &b, &a, &c].map(RecordedStep::of).into() };
        let kept: Vec<bool> = recording.align([&c, &a, &d, &a, &a].into_iter()).iter().map(Option::is_some).collect();
        assert_eq!((kept[0], kept[2], kept.iter().filter(|kept| **kept).count()), (true, false, 3));
    }

    #[test]
    fn damage_is_told_from_a_later_format() {
        assert!(matches!(Recording::read("version: 1\n<<<<<<< ours\n"), Err(Unreadable::Damaged(_))));
        assert!(matches!(Recording::read(""), Err(Unreadable::Damaged(_))));
        assert!(matches!(Recording::read("version: 99\nmoves: []"), Err(Unreadable::Unknown(_))));
        assert!(matches!(Recording::read("version: 1\nsteps: [{step: x, action: fly}]"), Err(Unreadable::Unknown(_))));
        let planned = "version: 1\nsteps: [{step: x, action: model, plan: [{step: y, action: fly}]}]";
        assert!(matches!(Recording::read(planned), Err(Unreadable::Unknown(why)) if why.contains("`fly` for `y`")));
        assert!(matches!(Recording::read("version: 1\nsteps: [{step: x}]"), Err(Unreadable::Damaged(_))));
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]
        #[test]
        fn any_page_text_survives_the_file(text in r#"(no|null|~|007|1e3|true|<<|: | #|'|"|\{\{|\n|\t| |-|é|\PC){1,5}"#) {
            let signals = Signals { before: text.clone(), id: text.clone(), ..Signals::default() };
            let element = Fingerprint { names: vec![text.clone()], others: vec![text.clone()], signals, ..Fingerprint::default() };
            let entry = RecordedStep { step: text.clone(), with: text, action: Verb::Click, elements: vec![element], ..RecordedStep::default() };
            let recording = Recording { version: VERSION, steps: vec![entry] };
            prop_assert_eq!(Recording::read(&recording.write().replace('\n', "\r\n")), Ok(recording));
        }
    }
}
