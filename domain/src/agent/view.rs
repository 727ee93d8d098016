//! A page as a model sees it: its text, and its controls by number.

use crate::matching::{Element, Observation};
use reprise_language::secret::MASK;
use reprise_language::text::shorten;
use serde::Serialize;
use serde_json::{Map, Value, json};

const MOST_ELEMENTS: usize = 200;
const MOST_TEXT: usize = 8000;

#[derive(Debug, Serialize)]
pub struct View {
    url: String,
    title: String,
    text: Vec<String>,
    elements: Vec<Map<String, Value>>,
    /// Whether some of the page was left out because it is too large.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cut_short: bool,
    /// The elements, in the order of their refs.
    #[serde(skip)]
    shown: Vec<Element>,
    #[serde(skip)]
    is_all_allowed: bool,
}

impl View {
    /// Builds the view from a page's elements and from `text`, an observation of all its text. On a large page, the
    /// elements that `sentence` mentions are kept first.
    pub fn new(mut elements: Vec<Element>, text: &Observation, sentence: &str, is_all_allowed: bool) -> Self {
        elements.retain(|element| !element.blocked);
        let cut_short = elements.len() > MOST_ELEMENTS;
        if cut_short {
            let words: Vec<&str> =
                sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 3).collect();
            elements.sort_by_cached_key(|element| {
                !words.iter().any(|word| reprise_language::text::contains(&element.to_string(), word))
            });
            elements.truncate(MOST_ELEMENTS);
            elements.sort_by(|a, b| a.at.cmp(&b.at));
        }
        let mut room = MOST_TEXT;
        let all = text.lines();
        let fits = |line: &String| room.checked_sub(line.len()).map(|left| room = left).is_some();
        let lines: Vec<String> = all.iter().map(|line| shorten(line, 300)).take_while(fits).collect();
        Self {
            url: text.url.clone(),
            title: shorten(&text.title, 200),
            cut_short: cut_short || lines.len() < all.len(),
            text: lines,
            elements: elements.iter().zip(1..).map(|(element, number)| describe(element, number)).collect(),
            shown: elements,
            is_all_allowed,
        }
    }

    pub fn element(&self, reference: usize) -> Option<&Element> {
        self.shown.get(reference.checked_sub(1)?)
    }

    /// Returns whether the model may be sent a picture of the page. It may not if any frame is from an origin that is
    /// not allowed, since a picture would show the frames that the text leaves out.
    pub fn may_be_pictured(&self) -> bool {
        self.is_all_allowed
    }

    pub fn submit_buttons(&self) -> impl Iterator<Item = &Element> {
        self.shown.iter().filter(|element| element.signals.as_ref().is_some_and(|signals| !signals.submits.is_empty()))
    }

    pub fn shows(&self, text: &str) -> bool {
        self.text.iter().any(|line| reprise_language::text::contains(line, text))
    }
}

fn describe(element: &Element, reference: usize) -> Map<String, Value> {
    let signals = element.signals.clone().unwrap_or_default();
    let value = element.values.first().map(|value| if element.secret && !value.is_empty() { MASK } else { value });
    let icon = if element.has_words() { "" } else { &signals.icon };
    let texts = [
        ("name", element.name()),
        ("icon", icon),
        ("value", value.unwrap_or_default()),
        ("href", &element.href),
        ("row", &signals.row),
        ("section", &signals.section),
    ];
    let texts =
        texts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key, json!(shorten(text, 120))));
    let options = (!element.options.is_empty()).then(|| ("options", json!(element.options)));
    let states = [
        element.checked.map(|checked| ("checked", json!(checked))),
        element.disabled.then(|| ("disabled", json!(true))),
        options,
    ];
    let all = [("ref", json!(reference)), ("role", json!(element.role))]
        .into_iter()
        .chain(texts)
        .chain(states.into_iter().flatten());
    all.map(|(key, value)| (key.to_owned(), value)).collect()
}
