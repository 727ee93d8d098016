//! Keeps a model's recorded step on what its sentence named.
//!
//! `I remove the oak tray from the cart` may be recorded as `I click the "Remove" button`, since the cart held nothing
//! else. On replay that button must still belong to the oak tray.

use crate::heal::meaning::leans_on_its_place;
use crate::page::Element;
use crate::recording::Fingerprint;
use crate::sentence::quoted_parts;
use crate::text::{self, contains};
use serde::{Deserialize, Serialize};

/// Words that name nothing in particular.
const FILLERS: &str = "i we a an the my our your its this that these those it them and then or of for from to into in on at \
    by with as out up off only first last one item product row entry line record page please when given";

/// The sentence's words that stood with an element when it was recorded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub words: Vec<String>,
    /// Which of the element's surroundings had them, counted outwards from 0.
    pub within: usize,
}

/// What a free-form sentence names beyond one sentence of its plan.
#[derive(Clone, Debug)]
pub struct Subject {
    sentence: String,
    /// Runs of telling words, such as `oak tray` and `cart`. The first is what the sentence acts on.
    phrases: Vec<Vec<String>>,
}

impl Subject {
    /// Both sentences have their placeholders, for which `fill` gives the values.
    pub fn new(sentence: &str, planned: &str, fill: impl Fn(&str) -> String) -> Self {
        let planned = fill(planned);
        let quoted = quoted_parts(sentence);
        let bare = quoted.iter().fold(sentence.to_owned(), |rest, part| rest.replacen(part, " the ", 1));
        let is_filler = |word: &&str| FILLERS.split_whitespace().any(|filler| text::same(filler, word));
        let words = bare.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).skip_while(is_filler).collect();
        // The first word is the verb.
        words.drain(..words.len().min(1));
        let unquoted = words.split(is_filler).map(|run| run.iter().map(|word| (*word).to_owned()).collect());
        let phrases = quoted.iter().map(|part| vec![fill(part)]).chain(unquoted);
        let is_new = |phrase: &Vec<String>| !has_all(&planned, phrase);
        Self { sentence: fill(sentence), phrases: phrases.filter(is_new).collect() }
    }

    /// What to record of an element that has been described with its surroundings.
    pub fn about(&self, element: &Element) -> About {
        let found = |phrases: &[Vec<String>]| {
            element.surroundings.iter().enumerate().find_map(|(within, text)| {
                let words = Vec::from_iter(phrases.iter().flatten().filter(|word| contains(text, word)).cloned());
                (!words.is_empty()).then_some(About { words, within })
            })
        };
        found(self.phrases.get(..1).unwrap_or_default()).or_else(|| found(&self.phrases)).unwrap_or_default()
    }

    /// The words that tied the recorded element to the sentence and that this element lacks, if there are any.
    pub fn lacking(&self, recorded: &Fingerprint, element: &Element) -> Option<String> {
        let now = element.signals.clone().unwrap_or_default();
        let then = &recorded.signals;
        let is_near = |words: &[String], within: usize| {
            element.surroundings.iter().take(within + 1).any(|text| has_all(text, words))
        };
        // "Oak tray" and "Oak tray, large" both have the sentence's words, so a row must be the very same.
        let names_the_row =
            contains(&self.sentence, &then.row) || self.phrases.iter().flatten().any(|word| contains(&then.row, word));
        let is_same_row = match now.row.as_str() {
            "" => is_near(std::slice::from_ref(&then.row), 0),
            row => text::same(row, &then.row),
        };
        if names_the_row && !is_same_row {
            return Some(then.row.clone());
        }
        if let Some(About { words, within }) = &recorded.about {
            return (!words.is_empty() && !is_near(words, *within)).then(|| words.join(" "));
        }
        // A recording without `about` has only the texts that stood beside the element.
        let pairs = [(&then.before, &now.before), (&then.after, &now.after), (&then.section, &now.section)];
        let leans = recorded.names.first().is_none_or(|name| is_about_its_record(name));
        let is_kept = |(at, phrase): &(usize, &Vec<String>)| {
            let anchors = Vec::from_iter(pairs.iter().filter(|(then, _)| has_all(then, phrase)));
            match anchors[..] {
                [] => *at > 0 || !leans || names_the_row || is_near(phrase, 1) || has_all(&now.section, phrase),
                _ => is_near(phrase, 0) || anchors.iter().any(|(_, now)| has_all(now, phrase)),
            }
        };
        self.phrases.iter().enumerate().find(|phrase| !is_kept(phrase)).map(|(_, phrase)| phrase.join(" "))
    }
}

/// Whether a control acts on whatever it stands beside, as "Remove", "Edit item" and "Add to cart" do.
fn is_about_its_record(name: &str) -> bool {
    let name = text::fold(name);
    let verb =
        [" to ", " from ", " item"].iter().find_map(|link| name.split_once(link)).map_or(&*name, |(verb, _)| verb);
    leans_on_its_place(verb)
}

fn has_all(text: &str, words: &[String]) -> bool {
    words.iter().all(|word| contains(text, word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::Signals;

    fn button(row: &str, before: &str, surroundings: &[&str]) -> Element {
        let signals = Signals { row: row.into(), before: before.into(), section: "Cart".into(), ..Signals::default() };
        let surroundings = surroundings.iter().map(|text| (*text).to_owned()).collect();
        Element { signals: Some(signals), surroundings, ..Element::default() }
    }

    #[test]
    fn a_button_of_another_record_is_refused_with_old_and_new_recordings() {
        let subject =
            Subject::new("I remove the oak tray from the cart", r#"I click the "Remove" button"#, str::to_owned);
        let in_row = |name: &str| button(name, "$12", &[&format!("{name} $12 Remove")]);
        let beside = |name: &str| button("", name, &[&format!("{name} Remove"), &format!("Cart {name} Remove")]);
        let apart = |name: &str| button("", "$12", &["$12 Remove", &format!("{name} $12 Remove")]);
        let layouts: [&dyn Fn(&str) -> Element; 3] = [&in_row, &beside, &apart];
        for (layout, has_about) in layouts.iter().flat_map(|layout| [(layout, false), (layout, true)]) {
            let original = layout("Oak tray");
            let recorded = Fingerprint {
                names: vec!["Remove".into()],
                signals: original.signals.clone().unwrap(),
                about: has_about.then(|| subject.about(&original)),
                ..Fingerprint::default()
            };
            assert_eq!(subject.lacking(&recorded, &original), None, "{recorded:?}");
            for other in ["Pine bowl", "Pine tray"] {
                assert!(subject.lacking(&recorded, &layout(other)).is_some(), "{other} for {recorded:?}");
            }
        }
    }

    #[test]
    fn a_control_that_names_its_own_deed_needs_no_subject() {
        let subject = Subject::new("I proceed to payment", r#"I click the "Check out" button"#, str::to_owned);
        let signals = button("", "$12", &[]).signals.unwrap();
        let recorded = Fingerprint { names: vec!["Check out".into()], signals, ..Fingerprint::default() };
        assert_eq!(subject.lacking(&recorded, &button("", "$30", &["Total $30 Check out"])), None);
    }
}
