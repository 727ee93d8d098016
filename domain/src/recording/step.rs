//! What a recording keeps for one step.

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordedStep {
    pub step: String,
    /// A digest of the arguments that a shared step was given.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub with: String,
    pub action: Verb,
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
    pub plan: Vec<RecordedStep>,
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

worded! {
    Healer {
        #[default]
        Rules = "rules",
        Model = "model",
    }
}

impl RecordedStep {
    /// One sentence of a model's plan.
    pub fn planned(text: &str, sentence: &sentence::Sentence) -> Self {
        Self { step: text.to_owned(), action: sentence.verb(), ..Self::default() }
    }

    /// Takes out the heals and the plans that people have found wrong.
    pub fn corrected(mut self, guidance: &Guidance) -> Self {
        if plan_digest(&self).is_some_and(|digest| guidance.wrong_plans.contains(&digest)) {
            self.plan.clear();
            self.unaccepted = false;
        }
        self.heals.retain(|heal| !guidance.never_heal_to.iter().any(|name| text::same(name, &heal.to.alias())));
        Self { plan: self.plan.drain(..).map(|planned| planned.corrected(guidance)).collect(), ..self }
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
        let mut entry = self.clone();
        let mut bound = step.bound.clone();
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
            entry.step = reworded;
            bound = reword(&bound)?;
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

/// The digest by which a lesson names the step's plan, if a model has made one.
pub fn plan_digest(entry: &RecordedStep) -> Option<String> {
    let sentences: Vec<String> = entry.plan.iter().map(|planned| text::fold(&planned.step)).collect();
    (!sentences.is_empty()).then(|| reprise_language::lessons::digest(&sentences.join("\n")))
}

use super::Fingerprint;
use reprise_language::lessons::Guidance;
use reprise_language::sentence::{self, Verb};
use reprise_language::test::Step;
use reprise_language::{placeholder, text, worded};
use serde::{Deserialize, Serialize};
use sha1::Digest;
