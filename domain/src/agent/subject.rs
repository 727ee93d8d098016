//! Keeps a model's recorded step on what its sentence named.
//!
//! `I remove the oak tray from the cart` may be recorded as `I click the "Remove" button`, since the cart held nothing
//! else. On replay that button must still belong to the oak tray.

use crate::matching::Element;
use crate::recording::{Anchor, Fingerprint};
use crate::vocabulary::{destroys_unasked, leans_on_its_place};
use reprise_language::sentence::quoted_parts;
use reprise_language::text::{self, contains};

/// Words that name nothing in particular.
const FILLERS: &str = "i we a an the my our your its this that these those it them and then or of for from to into in on at \
    by with as out up off away back down rid only first last one item product row entry line record page please when given";

/// A text longer than this may be edited at any time, so only the sentence's own words in it are recorded.
const LONGEST_ANCHOR: usize = 80;

/// What a free-form sentence names beyond one sentence of its plan.
#[derive(Clone, Debug)]
pub struct StepSubject {
    sentence: String,
    /// The runs of distinctive words, such as `oak tray` and `cart`. The first is what the sentence acts on.
    phrases: Vec<Vec<String>>,
}

impl StepSubject {
    /// Finds what `sentence` names and `planned` does not. Both may have placeholders, which `fill` replaces with
    /// values.
    pub fn new(sentence: &str, planned: &str, fill: impl Fn(&str) -> String) -> Self {
        let planned = fill(planned);
        let quoted = quoted_parts(sentence);
        let bare = quoted.iter().fold(sentence.to_owned(), |rest, part| rest.replacen(part, " the ", 1));
        let is_filler = |word: &&str| FILLERS.split_whitespace().any(|filler| text::same(filler, word));
        let words = bare.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).skip_while(is_filler).collect();
        // Drop the first word, which is the verb.
        words.drain(..words.len().min(1));
        let unquoted = words.split(is_filler).map(|run| run.iter().map(|word| (*word).to_owned()).collect());
        let phrases = quoted.iter().map(|part| vec![fill(part)]).chain(unquoted);
        let is_new = |phrase: &Vec<String>| !has_all(&planned, phrase);
        Self { sentence: fill(sentence), phrases: phrases.filter(is_new).collect() }
    }

    /// Returns the anchors to record for an element: the texts around it that have the sentence's words, nearest first.
    /// The element must have been described with its surroundings.
    pub fn anchors(&self, element: &Element) -> Vec<Anchor> {
        let find = |words: &[String]| {
            element.surroundings.iter().enumerate().find_map(|(within, texts)| {
                let text = texts.iter().filter(|text| has_all(text, words)).min_by_key(|text| text.len())?;
                let partial = text.len() > LONGEST_ANCHOR;
                Some(Anchor { text: if partial { words.join(" ") } else { text.clone() }, within, partial })
            })
        };
        let of_phrase = |phrase: &Vec<String>| match find(phrase) {
            Some(anchor) => vec![anchor],
            None => phrase.chunks(1).filter_map(find).collect(),
        };
        let mut anchors: Vec<Anchor> = self.phrases.iter().flat_map(of_phrase).collect();
        anchors.sort_by_key(|anchor| anchor.within);
        anchors.dedup();
        anchors
    }

    /// Returns the words that tied the recorded element to the sentence and that `element` lacks, if there are any.
    pub fn lacking(&self, recorded: &Fingerprint, element: &Element) -> Option<String> {
        let now = element.signals.clone().unwrap_or_default();
        let row = &recorded.signals.row;
        let names_the_row = contains(&self.sentence, row) || self.has_a_word_of(row);
        let is_same_row = match now.row.as_str() {
            "" => nearby(element, 0).any(|text| text::same(text, row)),
            other => text::same(other, row),
        };
        if names_the_row && !is_same_row {
            return Some(row.clone());
        }
        let Some(anchors) = &recorded.about else {
            return self.lacking_by_neighbours(recorded, element, names_the_row);
        };
        let is_kept = |anchor: &Anchor| {
            let is_it = |text: &String| match anchor.partial {
                true => contains(text, &anchor.text),
                false => self.is_same_text(&anchor.text, text),
            };
            // A container that several such controls now share, as a cart does, is not among the surroundings.
            let is_shared = anchor.within > anchors[0].within && anchor.within >= element.surroundings.len();
            is_shared || is_it(&now.section) || nearby(element, anchor.within).any(is_it)
        };
        anchors.iter().find(|anchor| !is_kept(anchor)).map(|anchor| anchor.text.clone())
    }

    /// Does the work of `lacking` for a recording without anchors, which has only the texts that stood beside its
    /// element.
    fn lacking_by_neighbours(&self, recorded: &Fingerprint, element: &Element, names_the_row: bool) -> Option<String> {
        let then = &recorded.signals;
        let now = element.signals.clone().unwrap_or_default();
        let neighbours = [(&then.before, &now.before), (&then.after, &now.after), (&then.section, &now.section)];
        // A dialog that asks for a confirmation need not repeat what it is about.
        let needs_a_subject =
            recorded.names.first().is_none_or(|name| is_about_its_record(name)) && then.landmark != "dialog";
        let is_kept = |at: usize, phrase: &[String]| {
            let mut anchors = neighbours.iter().filter(|(then, _)| has_all(then, phrase)).peekable();
            if anchors.peek().is_some() {
                return anchors
                    .any(|(then, now)| nearby(element, 0).chain([*now]).any(|text| self.is_same_text(then, text)));
            }
            let names = Vec::from_iter(phrase.iter().filter(|word| word.starts_with(char::is_uppercase)).cloned());
            let telling = if names.is_empty() { phrase } else { &names };
            let is_near = |word: &String| nearby(element, 1).chain([&now.section]).any(|text| contains(text, word));
            (at > 0 && names.is_empty()) || !needs_a_subject || names_the_row || telling.iter().all(is_near)
        };
        self.phrases.iter().enumerate().find(|(at, phrase)| !is_kept(*at, phrase)).map(|(_, phrase)| phrase.join(" "))
    }

    fn has_a_word_of(&self, text: &str) -> bool {
        self.phrases.iter().flatten().any(|word| contains(text, word))
    }

    /// Returns whether two texts name the same thing: "Oak tray" is not "Oak tray, large". Counts and prices may
    /// differ, unless the sentence gives them.
    fn is_same_text(&self, recorded: &str, text: &str) -> bool {
        let words = |text: &str| {
            let folded = text::fold_label(text);
            let is_telling = |word: &&str| !word.contains(char::is_numeric) || self.has_a_word_of(word);
            Vec::from_iter(folded.split(' ').filter(is_telling).map(str::to_owned))
        };
        words(recorded) == words(text)
    }
}

/// Returns the texts of an element's surroundings, from the innermost container out to the one with index `within`.
fn nearby(element: &Element, within: usize) -> impl Iterator<Item = &String> {
    element.surroundings.iter().take(within + 1).flatten()
}

/// Whether a control acts on whatever it stands beside, as "Edit item", "Add to cart" and "Cancel booking" do.
fn is_about_its_record(name: &str) -> bool {
    let name = text::fold(name);
    let verb =
        [" to ", " from ", " item"].iter().find_map(|link| name.split_once(link)).map_or(&*name, |(verb, _)| verb);
    leans_on_its_place(verb) || (name.contains(' ') && destroys_unasked(&name, ""))
}

fn has_all(text: &str, words: &[String]) -> bool {
    words.iter().all(|word| contains(text, word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::Signals;

    fn button(row: &str, before: &str, surroundings: &[&str]) -> Element {
        let signals = Signals { row: row.into(), before: before.into(), section: "Cart".into(), ..Signals::default() };
        let surroundings = surroundings.iter().map(|texts| texts.split('|').map(str::to_owned).collect()).collect();
        Element { signals: Some(signals), surroundings, ..Element::default() }
    }

    #[test]
    fn a_button_of_another_record_is_refused_with_old_and_new_recordings() {
        let subject =
            StepSubject::new("I remove the oak tray from the cart", r#"I click the "Remove" button"#, str::to_owned);
        let in_row = |name: &str| button(name, "$12", &[&format!("{name}|$12")]);
        let beside = |name: &str| button("", name, &[name, "Cart"]);
        let apart = |name: &str| button("", "$12", &["$12", name]);
        let layouts: [&dyn Fn(&str) -> Element; 3] = [&in_row, &beside, &apart];
        for (layout, has_about) in layouts.iter().flat_map(|layout| [(layout, false), (layout, true)]) {
            let original = layout("Oak tray");
            let recorded = Fingerprint {
                names: vec!["Remove".into()],
                signals: original.signals.clone().unwrap(),
                about: has_about.then(|| subject.anchors(&original)),
                ..Fingerprint::default()
            };
            assert_eq!(subject.lacking(&recorded, &original), None, "{recorded:?}");
            for other in ["Pine bowl", "Pine tray"] {
                assert!(subject.lacking(&recorded, &layout(other)).is_some(), "{other} for {recorded:?}");
            }
        }
    }

    #[test]
    fn every_text_with_the_sentences_words_must_stay_whole() {
        let order = ["Order total $9", "Alice"];
        let desk = ["$9", "Qty 1", "In stock", "Walnut desk", "Basket"];
        for (sentence, then, now, lacking) in [
            ("I delete the order for Alice", &order[..], &["Order total $12", "Alice"][..], None),
            ("I delete the order for Alice", &order, &["Order total $9", "Bob"], Some("Alice")),
            ("I remove the walnut desk from the basket", &desk, &desk[..4], None),
            ("I remove the walnut desk", &desk, &["$9", "Qty 1", "In stock", "Walnut desk lamp"], Some("Walnut desk")),
            ("I remove the walnut desk", &desk[3..], &["Pine shelf", "Walnut desk"], Some("Walnut desk")),
        ] {
            let subject = StepSubject::new(sentence, r#"I click the "Remove" button"#, str::to_owned);
            let about = Some(subject.anchors(&button("", "", then)));
            let recorded = Fingerprint { about, ..Fingerprint::default() };
            assert_eq!(subject.lacking(&recorded, &button("", "", now)).as_deref(), lacking, "{sentence}: {now:?}");
        }
    }

    #[test]
    fn a_control_that_names_its_own_deed_needs_no_subject() {
        let subject = StepSubject::new("I proceed to payment", r#"I click the "Check out" button"#, str::to_owned);
        let signals = button("", "$12", &[]).signals.unwrap();
        let recorded = Fingerprint { names: vec!["Check out".into()], signals, ..Fingerprint::default() };
        assert_eq!(subject.lacking(&recorded, &button("", "$30", &["Total $30"])), None);
    }
}
