//! What a recording keeps for one step.

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordedStep {
    pub step: String,
    /// A digest of the arguments that a shared step was given.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub with: String,
    pub action: Verb,
    /// Whether the text that the step looked for was the whole text of an element.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole: bool,
    /// The elements that the step used, one for each target of the sentence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<Fingerprint>,
    /// The heals that say what `elements` have become. The step is reported as healed until a person accepts them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub heals: Vec<KeptHeal>,
    /// The names of the elements that a person has rejected as heals for this step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<String>,
    /// The sentences that a model made of a free-form step. If there are none, the model is asked on every run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<RecordedStep>,
    /// Whether the plan's checks await a person's acceptance, because they may only be the page describing itself.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unaccepted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeptHeal {
    /// The index, from 0, of the healed element among the step's `elements`.
    pub element: usize,
    /// The words that the step should use instead, if any name the new element.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
    pub score: f64,
    pub margin: f64,
    pub by: Healer,
    /// The round in which the heal was made. Each run that adds heals to the recording is one round.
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
    /// Makes the entry for one sentence of a model's plan.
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

    /// Removes the step's heals without rejecting them, so they may be made again.
    pub fn drop_heals(&mut self) {
        self.heals.clear();
        self.plan.iter_mut().for_each(Self::drop_heals);
    }

    /// Returns the entry as it will be once its heals are accepted and `step` names the new elements. The error says
    /// why the heals cannot be accepted.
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

    /// Applies `change` to each text that came from the page.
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

/// Returns the digest by which a lesson names the step's plan, if a model has made one.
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
