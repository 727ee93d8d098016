//! A test's recording: for each step, what a passing attempt acted on and saw.
//!
//! Steps always run from their sentences. A recording only breaks ties, keeps checks as strict as they were,
//! and describes each element well enough to find it again.

use crate::agent::subject::Anchor;
use crate::ids::TestId;
use crate::page::{Element, Signals};
use crate::result::Healer;
use crate::sentence::{self, VERBS};
use crate::suite::Step;
use crate::{placeholder, text};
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
    /// What those elements have become. The step is reported as healed until a person accepts them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub heals: Vec<KeptHeal>,
    /// The names of elements that a person has said this step's are not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<String>,
    /// What a model made of a free-form sentence. With none, it is asked on every run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<Entry>,
    /// The plan's checks may only be the page describing itself, and no person has accepted them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unaccepted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeptHeal {
    /// Which of the entry's elements, from 0.
    pub element: usize,
    /// What the step should say instead, if any words name the new element.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    pub score: f64,
    pub margin: f64,
    pub by: Healer,
    /// Counts the runs that have added heals to this recording.
    pub round: u32,
    pub to: Fingerprint,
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
    #[serde(flatten)]
    pub signals: Signals,
    /// The names of the similar controls that stood with it, nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<String>,
    /// Plain text on the page had the same words, and must not be clicked in its place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub echoed: bool,
    /// In a model's plan, the texts that tied it to the step's sentence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<Vec<Anchor>>,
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

/// The test whose recording is at this path.
pub fn test_of(path: &str) -> Option<TestId> {
    path.strip_prefix("recordings/")?.strip_suffix(".recording.yaml").map(Into::into)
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
        let is_planned_rightly = |planned: &Entry| {
            sentence::parse_for_page(&planned.step).is_ok_and(|sentence| sentence.verb() == planned.action)
        };
        let unknown = recording.steps.iter().find(|entry| !VERBS.contains(&entry.action.as_str()));
        match unknown.or_else(|| {
            recording.steps.iter().flat_map(|entry| &entry.plan).find(|planned| !is_planned_rightly(planned))
        }) {
            Some(entry) => {
                Err(Unreadable::Unknown(format!("it has the unknown action `{}` for `{}`", entry.action, entry.step)))
            }
            None => Ok(recording),
        }
    }

    /// The last round of heals that no person has looked at; 0 if there are none.
    pub fn heal_rounds(&self) -> u32 {
        let entries = self.steps.iter().flat_map(|entry| entry.plan.iter().chain([entry]));
        entries.flat_map(|entry| &entry.heals).map(|heal| heal.round).max().unwrap_or(0)
    }

    pub fn write(&self) -> String {
        let body = serde_saphyr::to_string(self).expect("a recording is plain text, numbers and lists");
        format!("# Written by Reprise when the test passes. Commit it; delete it to record again.\n{body}")
    }

    /// For each step, the entry recorded for it. Steps that were added or edited have none.
    pub fn align<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Vec<Option<Entry>> {
        let key = |entry: &Entry| (text::fold(&entry.step), entry.with.clone(), entry.action.clone());
        let old: Vec<_> = self.steps.iter().map(key).collect();
        let steps: Vec<&Step> = steps.collect();
        let new: Vec<_> = steps.iter().map(|step| key(&Entry::of(step))).collect();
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
        let corrected = |(entry, step): (Option<Entry>, &Step)| match &step.guidance {
            Some(guidance) => entry.map(|entry| guidance.correct(entry)),
            None => entry,
        };
        aligned.into_iter().zip(steps).map(corrected).collect()
    }
}

impl Entry {
    /// One sentence of a model's plan.
    pub fn planned(text: &str, sentence: &sentence::Sentence) -> Self {
        Self { step: text.to_owned(), action: sentence.verb().to_owned(), ..Self::default() }
    }

    pub fn is_healed(&self) -> bool {
        !self.heals.is_empty() || self.plan.iter().any(Self::is_healed)
    }

    pub fn reject_heals(&mut self) {
        self.rejected.extend(self.heals.drain(..).map(|heal| heal.to.alias()));
        self.plan.iter_mut().for_each(Self::reject_heals);
    }

    /// Leaves them free to be made again.
    pub fn drop_heals(&mut self) {
        self.heals.clear();
        self.plan.iter_mut().for_each(Self::drop_heals);
    }

    /// The entry as it will be once `step` says the healed elements' own words. The error says why it cannot.
    pub fn accepted(&self, step: &Step) -> Result<Self, &'static str> {
        let (mut entry, mut bound) = (self.clone(), step.bound.clone());
        entry.step.clone_from(&step.text);
        for heal in &self.heals {
            let words = heal.words.as_ref().ok_or("no words name the new element alone; give it a label")?;
            let reword = |text: &str| {
                sentence::reword(text, heal.element, words).ok_or("its sentence cannot take the new words")
            };
            let reworded = reword(&entry.step)?;
            if placeholder::names(&entry.step).iter().any(|name| !placeholder::names(&reworded).contains(name)) {
                return Err("the element's name comes from a placeholder; change its value");
            }
            (entry.step, bound) = (reworded, reword(&bound)?);
            entry
                .elements
                .get_mut(heal.element)
                .into_iter()
                .for_each(|element| *element = Fingerprint { about: element.about.take(), ..heal.to.clone() });
        }
        let planned = |planned: &Self| {
            planned.accepted(&Step { text: planned.step.clone(), bound: planned.step.clone(), ..step.clone() })
        };
        let plan = self.plan.iter().map(planned).collect::<Result<_, _>>()?;
        Ok(Self { with: digest(&entry.step, &bound), heals: Vec::new(), plan, ..entry })
    }

    pub fn forget_heals_after(&mut self, round: u32) {
        self.heals.retain(|heal| heal.round <= round);
        self.plan.iter_mut().for_each(|planned| planned.forget_heals_after(round));
    }

    /// The same with each text that came from the page changed.
    pub fn map_text(mut self, change: &dyn Fn(&str) -> String) -> Self {
        let elements = self.elements.iter_mut().chain(self.heals.iter_mut().map(|heal| &mut heal.to));
        elements.for_each(|element| *element = element.map_text(change));
        self.rejected.iter_mut().for_each(|name| *name = change(name));
        self
    }

    pub fn of(step: &Step) -> Self {
        Self { with: digest(&step.text, &step.bound), ..Self::planned(&step.text, &step.sentence) }
    }
}

fn digest(text: &str, bound: &str) -> String {
    if bound == text {
        String::new()
    } else {
        data_encoding::HEXLOWER.encode(&sha1::Sha1::digest(text::fold(bound))[..3])
    }
}

impl Fingerprint {
    const MAX_OTHERS: usize = 40;

    /// `page` is the controls that were in the step's scopes with it.
    pub fn of(element: &Element, page: &[&Element]) -> Self {
        let mut others: Vec<&Element> =
            page.iter().copied().filter(|other| other.at != element.at && other.family() == element.family()).collect();
        let mut names: Vec<_> = element.names.iter().collect();
        names.sort_by_key(|name| name.source);
        others.sort_by_key(|other| (other.frame() != element.frame(), other.index().abs_diff(element.index())));
        Self {
            role: element.role.clone(),
            names: distinct(names.iter().map(|name| name.text.clone())),
            tag: element.tag.clone(),
            input_type: element.input_type.clone(),
            signals: element.signals.clone().unwrap_or_default(),
            others: distinct(others.iter().map(|other| other.alias())).into_iter().take(Self::MAX_OTHERS).collect(),
            echoed: false,
            about: None,
        }
    }

    /// As `Element::alias` gave it.
    pub fn alias(&self) -> String {
        let names = self
            .names
            .iter()
            .map(|name| crate::page::Label { source: crate::page::Source::Text, text: name.clone() })
            .collect();
        Element { names, signals: Some(self.signals.clone()), ..Element::default() }.alias()
    }

    pub fn describe(&self) -> String {
        crate::page::describe(&self.role, self.names.first().map_or("", String::as_str))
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

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let names: indexmap::IndexSet<String> =
        names.map(|name| text::shorten(&name, 120)).filter(|name| !name.is_empty()).collect();
    names.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn step(text: &str) -> Step {
        let sentence = crate::sentence::parse(text).unwrap();
        Step {
            guidance: None,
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
