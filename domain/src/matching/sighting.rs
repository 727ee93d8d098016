//! Whether a text is on the page, for `I see "text"` and `I do not see "text"`.

use super::judge::{Held, mismatch};
use super::scope::Scopes;
use super::{Observation, Passage};
use crate::failure::{Failure, FailureKind};
use reprise_language::sentence::Scope;
use reprise_language::text::{self, quoted};

struct Sighting {
    line: String,
    /// Whether the match is the whole text of an element.
    whole: bool,
    /// Whether the text occurs only straight after "not", "no" or "never".
    denied: bool,
}

/// Checks that the text is visible within the scopes. With `was_whole`, it must be the whole text of an element, as it
/// was when recorded.
pub fn sees(needle: &str, scopes: &[Scope], page: &Observation, was_whole: bool) -> Result<Held, Failure> {
    let (within, wanted) = prepare(needle, scopes, page)?;
    let sightings = Vec::from_iter(page.passages.iter().filter_map(|passage| seen_in(passage, needle, &within)));
    let whole = sightings.iter().any(|sighting| sighting.whole);
    match sightings.first() {
        None => Err(unseen(needle, &wanted, &within, page)),
        Some(seen) if was_whole && !whole => {
            let message = format!(
                "{wanted} stood alone when it was recorded, and is now only part of {}. If that is right, delete the recording",
                quoted(&seen.line)
            );
            Err(mismatch(message, wanted, quoted(&seen.line)))
        }
        Some(_) => Ok(Held { whole }),
    }
}

/// Checks that the text is absent from the scopes. Concealed or denied text does not count as seen, but it does not
/// count as absent either.
pub fn lacks(needle: &str, scopes: &[Scope], page: &Observation) -> Result<(), Failure> {
    let (within, wanted) = prepare(needle, scopes, page)?;
    if let Some(seen) = page.passages.iter().find_map(|passage| sight(passage, needle, &within, true)) {
        return Err(mismatch(format!("{wanted} is on the page"), "no such text", quoted(&seen.line)));
    }
    // The query asks for elements only if the words could be a selector.
    match page.elements.iter().find(|element| within.distance(&element.at).is_some()) {
        Some(element) => {
            let message =
                format!("no text says {wanted}, but as a selector it finds {element}. Write `the element {wanted}`");
            Err(mismatch(message, "no such text", element.to_string()))
        }
        None => Ok(()),
    }
}

/// Returns the index of the passage on which `sees` passes.
pub fn witness(needle: &str, scopes: &[Scope], page: &Observation) -> Option<usize> {
    let within = Scopes::find(scopes, page).ok()?;
    let rank = |(at, passage)| Some((!seen_in(passage, needle, &within)?.whole, at));
    page.passages.iter().enumerate().filter_map(rank).min().map(|(_, at)| at)
}

fn prepare<'o>(needle: &str, scopes: &[Scope], page: &'o Observation) -> Result<(Scopes<'o>, String), Failure> {
    let within = Scopes::find(scopes, page).map_err(|miss| miss.failure())?;
    if text::fold(needle).is_empty() {
        return Err(Failure::new(FailureKind::Step, "the text to look for is empty"));
    }
    Ok((within, scopes.iter().fold(quoted(needle), |wanted, scope| format!("{wanted} {scope}"))))
}

fn unseen(needle: &str, wanted: &str, within: &Scopes, page: &Observation) -> Failure {
    let why = page.passages.iter().find_map(|passage| {
        let sighting = sight(passage, needle, within, true)?;
        match passage.concealed.first() {
            Some((_, concealment)) if !sighting.denied => Some(concealment.to_string()),
            _ => Some(format!("the page says {}", quoted(&sighting.line))),
        }
    });
    match why {
        Some(why) => mismatch(format!("could not see {wanted}: {why}"), wanted, why),
        None => mismatch(format!("could not see {wanted}"), wanted, "no such visible text"),
    }
}

fn seen_in(passage: &Passage, needle: &str, within: &Scopes) -> Option<Sighting> {
    sight(passage, needle, within, false).filter(|sighting| !sighting.denied)
}

fn sight(passage: &Passage, needle: &str, within: &Scopes, reads_concealed: bool) -> Option<Sighting> {
    let is_concealed = |index: u32| !reads_concealed && passage.concealed.iter().any(|(hidden, _)| *hidden == index);
    let allowed = |index: u32| within.distance(&[&passage.frame[..], &[index]].concat()).is_some();
    let pieces = passage.pieces.iter();
    let text: String =
        pieces.map(|(index, text)| if allowed(*index) && !is_concealed(*index) { text } else { "\n" }).collect();
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let holding = lines.iter().filter(|line| text::contains(line, needle));
    let Some(line) = holding.min_by_key(|line| text::denies(line, needle)) else {
        // Across blocks only whole blocks count, so that two neighbouring cells do not make up a phrase by chance.
        let bare = |text: &str| text::fold_label(&text.replace(":\t", " ").replace(": ", " ").replace(":\n", " "));
        let mut runs =
            (0..lines.len()).flat_map(|start| (start + 2..=lines.len().min(start + 40)).map(move |end| (start, end)));
        let (start, end) = runs.find(|&(start, end)| bare(&lines[start..end].join("\n")) == bare(needle))?;
        return Some(Sighting { line: lines[start..end].join(" "), whole: false, denied: false });
    };
    let is_it = |text: &str| text::same(text, needle) || text::same_but_for_icons(text, needle);
    let follows_a_denial = |line: &str| {
        let line = text::fold(line);
        let needle = text::fold_label(needle);
        text::occurrences(&line, &needle).all(|at| line[..at].split_whitespace().rev().take(3).any(text::is_denial))
    };
    let whole = lines.iter().any(|line| is_it(line))
        || (passage.wholes.iter().any(|(index, text)| allowed(*index) && is_it(text)) && !follows_a_denial(line));
    Some(Sighting { line: (*line).to_owned(), whole, denied: text::denies(line, needle) })
}
