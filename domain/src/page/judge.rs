//! Whether a check holds on an observation. Nothing here needs a browser, so a stored check can be judged again.

use super::locate::{self, Miss, missing_scope, shown};
use super::scope::Scopes;
use super::{Element, Observation, Passage, Want, sorting};
use crate::result::{Failure, FailureKind};
use crate::sentence::{Check, Kind, Scope, State, Target};
use crate::text::{self, quoted};

/// A check that held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held {
    /// The text that it looked for was a whole element.
    pub whole: bool,
}

/// With `was_whole`, text must be a whole element, as it was when recorded.
pub fn judge(check: &Check, page: &Observation, was_whole: bool) -> Result<Held, Failure> {
    if check.is_negative() {
        require_a_real_page(page)?;
    }
    let one = |target: &Target| {
        locate::choose(target, Want::of(check), page).map(|found| found.element).map_err(|miss| miss.failure(target))
    };
    let all = |target: &Target| locate::all(target, page).map_err(|miss| miss.failure(target));
    match check {
        Check::Text { text, scopes, present } => return sees_text(text, scopes, *present, page, was_whole),
        Check::Sees { target, present: true } if all(target)?.is_empty() => Err(Miss::NotFound(0).failure(target)),
        Check::Sees { present: true, .. } => Ok(()),
        Check::Sees { target, present: false } => {
            match all(target)?.into_iter().chain(drawn_as_buttons(target, page)).next() {
                Some(found) => {
                    Err(mismatch(format!("{target} is on the page"), "nothing with that name", found.to_string()))
                }
                None => Ok(()),
            }
        }
        Check::Count { target, count } => {
            let found = all(target)?.len();
            let message = format!("found {found} of {target}, not {count}");
            require(count.trim().parse() == Ok(found), || mismatch(message, count, found.to_string()))
        }
        Check::Value { target, value } => {
            let field = one(target)?;
            let holds = field.values.iter().any(|actual| text::fold(actual) == text::fold(value));
            require(holds, || differs(format!("the value of {target}"), "is", value, displayed(field)))
        }
        Check::Shows { target, text, whole } => {
            let element = one(target)?;
            let holds = if *whole { text::same(shown(element), text) } else { text::contains(shown(element), text) };
            require(holds, || {
                differs(target.to_string(), if *whole { "is" } else { "contains" }, text, displayed(element))
            })
        }
        Check::State { target, state } => in_state(one(target)?, target, *state),
        Check::Url { text, whole } => require(is_address(&page.url, text, *whole), || {
            differs("the URL".into(), if *whole { "is" } else { "contains" }, text, &page.url)
        }),
        Check::Title { text, whole } => {
            let holds = if *whole { text::same(&page.title, text) } else { text::contains(&page.title, text) };
            require(holds, || differs("the title".into(), if *whole { "is" } else { "contains" }, text, &page.title))
        }
        Check::Download(name) => require(page.downloads.iter().any(|file| text::same(file, name)), || {
            let actual = if page.downloads.is_empty() { "no download".to_owned() } else { page.downloads.join(", ") };
            mismatch(format!("no file {} was downloaded", quoted(name)), quoted(name), actual)
        }),
        Check::Sorted { column, scopes, ascending } => sorting::judge(column, scopes, *ascending, page),
    }
    .map(|()| Held::default())
}

/// A person who is told that there is no such button would not accept a link that looks just like one.
fn drawn_as_buttons<'o>(target: &Target, page: &'o Observation) -> impl Iterator<Item = &'o Element> {
    let links = (target.kind == Some(Kind::Button))
        .then(|| locate::all(&Target { kind: Some(Kind::Link), ..target.clone() }, page));
    links.into_iter().flatten().flatten().filter(|link| link.button_like)
}

/// Absence means nothing on a page that is not the application's.
fn require_a_real_page(page: &Observation) -> Result<(), Failure> {
    let flaw = match page.http_status {
        // 422 is how a form comes back with its mistakes marked.
        Some(status) if status >= 400 && status != 422 => format!("an error page (HTTP {status})"),
        _ if page.blank => "blank".to_owned(),
        _ if !page.url.starts_with("http") && !page.url.starts_with("blob:") => {
            "an error page of the browser's".to_owned()
        }
        _ if page.partial => "not wholly readable".to_owned(),
        _ => return Ok(()),
    };
    let message = format!("the page is {flaw}, so what is missing from it proves nothing");
    Err(Failure::new(FailureKind::ErrorPage, message).comparing("a page of the application", flaw))
}

fn sees_text(
    needle: &str,
    scopes: &[Scope],
    present: bool,
    page: &Observation,
    was_whole: bool,
) -> Result<Held, Failure> {
    let within = Scopes::find(scopes, page).map_err(missing_scope)?;
    let wanted = scopes.iter().fold(quoted(needle), |wanted, scope| format!("{wanted} {scope}"));
    if text::fold(needle).is_empty() {
        return Err(Failure::new(FailureKind::Step, "the text to look for is empty"));
    }
    let sightings: Vec<Sighting> = page.passages.iter().filter_map(|passage| sight(passage, needle, &within)).collect();
    let whole = sightings.iter().any(|sighting| sighting.whole);
    match sightings.first() {
        None if present => Err(mismatch(format!("could not see {wanted}"), wanted, "no such visible text")),
        None => Ok(Held::default()),
        Some(seen) if !present => Err(mismatch(format!("{wanted} is on the page"), "no such text", quoted(&seen.line))),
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

struct Sighting {
    line: String,
    whole: bool,
}

fn sight(passage: &Passage, needle: &str, within: &Scopes) -> Option<Sighting> {
    let allowed = |index: u32| within.distance(&[&passage.frame[..], &[index]].concat()).is_some();
    let text: String =
        passage.pieces.iter().map(|(index, text)| if allowed(*index) { text.as_str() } else { "\n" }).collect();
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let Some(line) = lines.iter().find(|line| text::contains(line, needle)) else {
        // Across blocks only whole blocks count, so that two neighbouring cells do not make up a phrase by chance.
        let bare = |text: &str| text::fold_label(&text.replace(": ", " ").replace(":\n", " "));
        let mut runs =
            (0..lines.len()).flat_map(|start| (start + 2..=lines.len().min(start + 40)).map(move |end| (start, end)));
        let (start, end) = runs.find(|&(start, end)| bare(&lines[start..end].join("\n")) == bare(needle))?;
        return Some(Sighting { line: lines[start..end].join(" "), whole: false });
    };
    let is_it = |text: &str| text::same(text, needle) || text::same_but_for_icons(text, needle);
    let negated = |line: &str| {
        let (line, needle) = (text::fold(line), text::fold_label(needle));
        let is_denial = |word: &str| ["not", "no", "never"].contains(&word) || word.ends_with("n't");
        text::occurrences(&line, &needle).all(|at| line[..at].split_whitespace().rev().take(3).any(is_denial))
    };
    let whole = lines.iter().any(|line| is_it(line))
        || (passage.wholes.iter().any(|(index, text)| allowed(*index) && is_it(text)) && !negated(line));
    Some(Sighting { line: (*line).to_owned(), whole })
}

fn in_state(element: &Element, target: &Target, state: State) -> Result<(), Failure> {
    let (holds, expected, actual) = match state {
        State::Enabled => (!element.disabled, "enabled", "disabled"),
        State::Disabled => (element.disabled, "disabled", "enabled"),
        State::Checked => (element.checked == Some(true), "checked", "unchecked"),
        State::Unchecked => (element.checked == Some(false), "unchecked", "checked"),
    };
    require(holds, || mismatch(format!("{target} is {actual}"), expected, actual))
}

/// A whole address may be given from its path on, with or without the query.
fn is_address(url: &str, expected: &str, whole: bool) -> bool {
    // A path is not looked for in the query, where the page that a sign-in will return to is kept.
    let (before_query, query) = url.split_once('?').unwrap_or((url, ""));
    let without_query = format!("{before_query}{}", query.find('#').map_or("", |at| &query[at..]));
    let url = if expected.starts_with('/') && !expected.contains(['?', '=']) { &without_query } else { url };
    let decoded = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
    let forms = [url.to_owned(), decoded.replace('+', " "), decoded.into_owned()];
    forms.iter().any(|form| match whole {
        false => text::contains(form, expected),
        true => {
            let path = form.match_indices('/').nth(2).map_or("", |(at, _)| &form[at..]);
            let without_anchor = path
                .split_once('#')
                .filter(|(_, anchor)| !anchor.starts_with(['/', '!']))
                .map_or(path, |(path, _)| path);
            [form.as_str(), path, without_anchor].contains(&expected)
        }
    })
}

fn displayed(element: &Element) -> &str {
    if element.secret && !shown(element).is_empty() { crate::secret::MASK } else { shown(element) }
}

fn differs(subject: String, verb: &str, expected: &str, actual: &str) -> Failure {
    let (expected, actual) = (quoted(expected), quoted(actual));
    let message = match verb {
        "is" => format!("{subject} is {actual}, not {expected}"),
        _ => format!("{subject} is {actual}, which does not contain {expected}"),
    };
    mismatch(message, expected, actual)
}

pub(super) fn mismatch(message: String, expected: impl Into<String>, actual: impl Into<String>) -> Failure {
    Failure::new(FailureKind::Mismatch, message).comparing(expected, actual)
}

fn require(holds: bool, failure: impl FnOnce() -> Failure) -> Result<(), Failure> {
    if holds { Ok(()) } else { Err(failure()) }
}
