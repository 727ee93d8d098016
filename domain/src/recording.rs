//! A test's recording: for each step, what a passing attempt acted on and saw.
//!
//! Steps always run from their sentences. A recording only breaks ties, keeps checks as strict as they were,
//! and describes each element well enough to find it again.

use crate::ids::TestId;
use crate::page::{Element, Signals};
use crate::sentence::VERBS;
use crate::suite::Step;
use crate::text;
use serde::{Deserialize, Serialize};
use sha1::Digest;
use similar::{Algorithm, DiffOp};

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub version: u32,
    pub steps: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub step: String,
    /// A digest of the arguments that a shared step was given.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub with: String,
    pub action: String,
    /// The text that was looked for was a whole element.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole: bool,
    /// One for each target of the sentence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<Fingerprint>,
}

/// An element as it was, with placeholders in place of their values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub role: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    pub tag: String,
    #[serde(default, rename = "type", skip_serializing_if = "String::is_empty")]
    pub input_type: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub href: String,
    #[serde(flatten)]
    pub signals: Signals,
    /// The names of the similar controls that stood with it, nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    /// It can be recorded again.
    #[error("{0}")]
    Damaged(String),
    /// Recording again would destroy what a later Reprise wrote.
    #[error("{0}")]
    Unknown(String),
}

/// The path of a test's recording from the project root.
pub fn path(test: &TestId) -> String {
    format!("recordings/{test}.recording.yaml")
}

impl Recording {
    pub fn read(text: &str) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        if text.lines().any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
            return Err(Unreadable::Damaged("it holds a merge conflict".to_owned()));
        }
        let damaged = |error: serde_saphyr::Error| {
            Unreadable::Damaged(text::shorten(error.to_string().lines().next().unwrap_or_default(), 160))
        };
        let Head { version } = serde_saphyr::from_str(text).map_err(damaged)?;
        if version > VERSION {
            return Err(Unreadable::Unknown(format!(
                "its format is version {version}, and this Reprise reads up to {VERSION}"
            )));
        }
        let recording: Self = serde_saphyr::from_str(text).map_err(damaged)?;
        match recording.steps.iter().find(|entry| !VERBS.contains(&entry.action.as_str())) {
            Some(entry) => Err(Unreadable::Unknown(format!("it has the unknown action `{}`", entry.action))),
            None => Ok(recording),
        }
    }

    pub fn write(&self) -> String {
        let body = serde_saphyr::to_string(self).expect("a recording is plain text, numbers and lists");
        format!("# Written by Reprise when the test passes. Commit it; delete it to record again.\n{body}")
    }

    /// For each step, the entry recorded for it. Steps that were added or edited have none.
    pub fn align<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Vec<Option<Entry>> {
        let key = |entry: &Entry| (text::fold(&entry.step), entry.with.clone(), entry.action.clone());
        let old: Vec<_> = self.steps.iter().map(key).collect();
        let new: Vec<_> = steps.map(|step| key(&Entry::of(step))).collect();
        let (mut aligned, mut taken) = (vec![None; new.len()], vec![false; old.len()]);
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
                (*entry, taken[index]) = (Some(self.steps[index].clone()), true);
            }
        }
        aligned
    }
}

impl Entry {
    pub fn of(step: &Step) -> Self {
        let digest = || data_encoding::HEXLOWER.encode(&sha1::Sha1::digest(text::fold(&step.bound))[..3]);
        Self {
            step: step.text.clone(),
            with: if step.bound == step.text { String::new() } else { digest() },
            action: step.sentence.verb().to_owned(),
            ..Self::default()
        }
    }
}

impl Fingerprint {
    const MAX_OTHERS: usize = 40;

    /// `page` is every control that was on the page with it.
    pub fn of(element: &Element, page: &[Element]) -> Self {
        let mut others: Vec<&Element> =
            page.iter().filter(|other| other.at != element.at && other.family() == element.family()).collect();
        others.sort_by_key(|other| (other.frame() != element.frame(), other.index().abs_diff(element.index())));
        Self {
            role: element.role.clone(),
            names: distinct(element.names.iter().map(|name| name.text.as_str())),
            tag: element.tag.clone(),
            input_type: element.input_type.clone(),
            href: element.href.clone(),
            signals: element.signals.clone().unwrap_or_default(),
            others: distinct(others.iter().map(|other| other.name())).into_iter().take(Self::MAX_OTHERS).collect(),
        }
    }

    /// The same with each text from the page changed. Its role, tag and type are no such text.
    pub fn map_text(&self, change: &dyn Fn(&str) -> String) -> Self {
        let mut changed = crate::secret::map_strings(self, change).unwrap_or_default();
        (changed.role, changed.tag, changed.input_type) =
            (self.role.clone(), self.tag.clone(), self.input_type.clone());
        changed.signals.place.clone_from(&self.signals.place);
        changed
    }

    /// Whether the element has the role and a name that were recorded.
    pub fn agrees_with(&self, element: &Element) -> bool {
        let named =
            |name: &String| element.names.iter().any(|label| text::same(&text::shorten(&label.text, 120), name));
        self.role == element.role
            && (self.names.iter().any(named) || (self.names.is_empty() && element.names.is_empty()))
    }

    /// Of several elements that a step's words fit equally, the only one that is as recorded and where recorded.
    /// Ids and positions do not count: they are the first things to pass from one element to another.
    pub fn singles_out<'e>(&self, tied: &[&'e Element]) -> Option<&'e Element> {
        let in_place = |signals: &Signals| {
            text::same(&signals.row, &self.signals.row) && text::same(&signals.section, &self.signals.section)
        };
        let mut found =
            tied.iter().filter(|element| self.agrees_with(element) && element.signals.as_ref().is_some_and(in_place));
        found.next().filter(|_| found.next().is_none()).copied()
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: indexmap::IndexSet<String> =
        names.map(|name| text::shorten(name, 120)).filter(|name| !name.is_empty()).collect();
    names.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn step(text: &str) -> Step {
        let sentence = crate::sentence::parse(text).unwrap();
        Step {
            text: text.into(),
            bound: text.into(),
            sentence,
            place: Default::default(),
            optional: false,
            timeout: None,
        }
    }

    #[test]
    fn only_edited_steps_lose_their_entries() {
        let [a, b, c, d] = ["A", "B", "C", "D"].map(|name| step(&format!("I click \"{name}\"")));
        let recording = Recording { version: VERSION, steps: [&a, &b, &a, &c].map(Entry::of).into() };
        let kept: Vec<bool> = recording.align([&c, &a, &d, &a, &a].into_iter()).iter().map(Option::is_some).collect();
        assert_eq!((kept[0], kept[2], kept.iter().filter(|kept| **kept).count()), (true, false, 3));
    }

    #[test]
    fn damage_is_told_from_a_later_format() {
        assert!(matches!(Recording::read("version: 1\n<<<<<<< ours\n"), Err(Unreadable::Damaged(_))));
        assert!(matches!(Recording::read(""), Err(Unreadable::Damaged(_))));
        assert!(matches!(Recording::read("version: 99\nmoves: []"), Err(Unreadable::Unknown(_))));
        assert!(matches!(Recording::read("version: 1\nsteps: [{step: x, action: fly}]"), Err(Unreadable::Unknown(_))));
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]
        #[test]
        fn any_page_text_survives_the_file(text in r#"(no|null|~|007|1e3|true|<<|: | #|'|"|\{\{|\n|\t| |-|é|\PC){1,5}"#) {
            let signals = Signals { before: text.clone(), id: text.clone(), ..Signals::default() };
            let element = Fingerprint { names: vec![text.clone()], others: vec![text.clone()], signals, ..Fingerprint::default() };
            let entry = Entry { step: text.clone(), with: text, action: "click".into(), elements: vec![element], ..Entry::default() };
            let recording = Recording { version: VERSION, steps: vec![entry] };
            prop_assert_eq!(Recording::read(&recording.write().replace('\n', "\r\n")), Ok(recording));
        }
    }
}
