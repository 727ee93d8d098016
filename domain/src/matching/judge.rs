//! Whether a check holds on an observation. Nothing here needs a browser, so a stored check can be judged again.

use super::locate::{self, Miss, shown};
use super::{Element, Observation, Want, comparing, facts, groups, offers, placing, sighting, sorting};
use crate::failure::{Failure, FailureKind};
use reprise_language::secret::MASK;
use reprise_language::sentence::{Check, CheckSubject, Comparison, ElementState, Group, Target, Term};
use reprise_language::text::{self, fold_keeping_case, quoted};
use std::collections::BTreeSet;

/// The result of a check that held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held {
    /// Whether the text that the check looked for was the whole text of an element.
    pub whole: bool,
}

/// Judges a check against an observation of the page. With `was_whole`, a text must be the whole text of an element, as
/// it was when recorded.
pub fn judge(check: &Check, page: &Observation, was_whole: bool) -> Result<Held, Failure> {
    if check.is_negative() {
        require_a_real_page(page)?;
    }
    let one = |target: &Target| {
        locate::choose(target, Want::of(check), page).map(|found| found.element).map_err(|miss| miss.failure(target))
    };
    match check {
        Check::Text { text, scopes, present: true } => return sighting::sees(text, scopes, page, was_whole),
        Check::Text { text, scopes, present: false } => in_every_view(page, |view| sighting::lacks(text, scopes, view)),
        Check::Sees { target, present: true } => {
            let found = all(target, page)?;
            let best = found.iter().min_by_key(|element| element.concealment.is_some());
            require_seen(best.ok_or_else(|| Miss::NotFound(0).failure(target))?, target)
        }
        Check::Sees { target, present: false } => in_every_view(page, |view| match all(target, view)?.first() {
            Some(found) => {
                Err(mismatch(format!("{target} is on the page"), "nothing with that name", found.to_string()))
            }
            None => Ok(()),
        }),
        Check::Count { target, count } => {
            let found = count_of(target, page)?;
            let message = format!("found {found} of {target}, not {count}");
            require(count.trim().parse() == Ok(found), || mismatch(message, count, found.to_string()))?;
            all(target, page)?.iter().try_for_each(|element| require_seen(element, target))
        }
        Check::Value { target, value } => {
            let field = one(target)?;
            let holds = field.values.iter().any(|actual| fold_keeping_case(actual) == fold_keeping_case(value));
            require_chosen(field, target, holds && !value.is_empty())?;
            require(holds, || differs(format!("the value of {target}"), "is", value, displayed(field)))?;
            require_seen(field, target)
        }
        Check::Shows { target, text, whole } => {
            let element = one(target)?;
            let holds = if *whole { text::same(shown(element), text) } else { text::affirms(shown(element), text) };
            require_chosen(element, target, holds && !text.is_empty())?;
            require(holds, || {
                differs(target.to_string(), if *whole { "is" } else { "contains" }, text, displayed(element))
            })?;
            require_seen(element, target)
        }
        Check::State { target, state } => in_state(one(target)?, target, *state),
        Check::Url { text, whole } => require(is_address(&page.url, text, *whole), || {
            differs("the URL".into(), if *whole { "is" } else { "contains" }, text, &page.url)
        }),
        Check::Title { text, whole } => {
            let holds = if *whole { text::same(&page.title, text) } else { text::affirms(&page.title, text) };
            require(holds, || differs("the title".into(), if *whole { "is" } else { "contains" }, text, &page.title))
        }
        Check::Numbers { left, comparison, right } => groups::numbers(left, *comparison, right, page),
        Check::Offers { target, offer, options } => offers::judge(target, *offer, options, page),
        Check::Not(claim) => match decide(claim, page)? {
            Truth::Holds(how) => Err(mismatch(how.clone(), "the opposite", how)),
            Truth::Refuted(_) => Ok(()),
        },
        Check::Download(_)
        | Check::Sorted { .. }
        | Check::Every { .. }
        | Check::Placed { .. }
        | Check::Request { .. }
        | Check::ConsoleError => match decide(check, page)? {
            Truth::Holds(_) => Ok(()),
            Truth::Refuted(failure) => Err(failure),
        },
        Check::Compare { subject, comparison, expected } => compare(check, subject, *comparison, expected, page),
    }
    .map(|()| Held::default())
}

/// What the page says to a claim that can be denied.
pub(super) enum Truth {
    /// It holds, as these words say.
    Holds(String),
    Refuted(Failure),
}

/// Fails if the page neither bears a claim out nor refutes it, as when a column to be sorted has only one value.
fn decide(claim: &Check, page: &Observation) -> Result<Truth, Failure> {
    match claim {
        Check::Download(name) => Ok(facts::downloaded(name, page)),
        Check::Sorted { column, scopes, ascending } => sorting::decide(column, scopes, *ascending, page),
        Check::Every { group, comparison, expected } => groups::every(group, *comparison, expected, page),
        Check::Placed { target, side, other } => placing::decide(target, *side, other, page),
        Check::Request { method, address, body } => facts::request(method.as_deref(), address, body.as_ref(), page),
        Check::ConsoleError => Ok(facts::console_error(page)),
        _ => Err(Failure::new(FailureKind::Step, "this check cannot be denied")),
    }
}

/// Something that a passing check rests on, and that a person must be able to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Witness {
    /// A passage, by its index in the observation's passages.
    Passage(usize),
    /// An element, by its index in the observation's elements.
    Element(usize),
}

/// Returns the passages and elements that a passing check rests on. If any of several elements would do, the first is
/// returned.
pub fn witnesses(check: &Check, page: &Observation) -> Vec<Witness> {
    let elements = match check.claim() {
        Check::Text { text, scopes, present: true } => {
            return sighting::witness(text, scopes, page).map(Witness::Passage).into_iter().collect();
        }
        Check::Sees { target, present: true } => {
            all(target, page).into_iter().flatten().filter(|element| element.concealment.is_none()).take(1).collect()
        }
        Check::Count { target, .. }
        | Check::Compare { subject: CheckSubject::Count(target), .. }
        | Check::Every { group: Group::Elements(target), .. } => all(target, page).unwrap_or_default(),
        Check::Value { target, .. }
        | Check::Shows { target, .. }
        | Check::Placed { target, .. }
        | Check::Numbers { left: Term::Shown(target), .. }
        | Check::Compare { subject: CheckSubject::Value(target) | CheckSubject::Shown(target), .. } => {
            locate::choose(target, Want::of(check), page).map(|found| found.element).into_iter().collect()
        }
        _ => Vec::new(),
    };
    elements.into_iter().filter_map(|element| page.elements.element_offset(element)).map(Witness::Element).collect()
}

fn compare(
    check: &Check,
    subject: &CheckSubject,
    comparison: Comparison,
    expected: &str,
    page: &Observation,
) -> Result<(), Failure> {
    let one = |target: &Target| visible_one(target, Want::of(check), page);
    let name = subject.to_string();
    let wanted = comparing::wanted(comparison, expected);
    // A thing may have several true readings, as a list has its option's label and its value.
    let (readings, shown) = match subject {
        CheckSubject::Url => (readings_of_address(&page.url, comparison), page.url.clone()),
        CheckSubject::Title => (vec![page.title.clone()], page.title.clone()),
        CheckSubject::Value(target) => {
            let field = one(target)?;
            let readings = if comparison.is_denial() { field.values.clone() } else { vec![shown(field).to_owned()] };
            (readings, displayed(field).to_owned())
        }
        CheckSubject::Shown(target) => {
            let element = one(target)?;
            (vec![shown(element).to_owned()], displayed(element).to_owned())
        }
        CheckSubject::Count(target) => {
            let count = count_of(target, page)?.to_string();
            if !comparison.is_upper_bound() {
                all(target, page)?.iter().try_for_each(|element| require_seen(element, target))?;
            }
            (vec![count.clone()], count)
        }
        CheckSubject::Attribute(target, _) => {
            let element = one(target)?;
            let shown = element.attribute.as_deref().map(|own| if element.secret { MASK } else { own });
            (Vec::from_iter(element.attribute.clone()), shown.unwrap_or_default().to_owned())
        }
        CheckSubject::Complaint(target) => {
            let field = one(target)?;
            in_state(field, target, ElementState::Invalid)?;
            (field.complaints.clone(), field.complaints.join(" "))
        }
        CheckSubject::Cookie(_) => (page.facts.clone(), MASK.to_owned()),
        CheckSubject::Clipboard => (page.facts.clone(), super::facts::without_keys(&page.facts.concat())),
        CheckSubject::Download(_) => (page.facts.clone(), page.facts.concat()),
    };
    if readings.is_empty()
        && matches!(
            subject,
            CheckSubject::Attribute(..)
                | CheckSubject::Complaint(_)
                | CheckSubject::Cookie(_)
                | CheckSubject::Clipboard
                | CheckSubject::Download(_)
        )
    {
        return require(comparison == Comparison::Absent, || {
            mismatch(format!("{name} is missing or empty, and should {wanted}"), &wanted, "nothing")
        });
    }
    let shown = quoted(&shown);
    // Code is compared letter for letter, since `/Help` is not `/help`.
    let is_code = matches!(subject, CheckSubject::Attribute(..) | CheckSubject::Cookie(_) | CheckSubject::Clipboard);
    let holds = |reading: &String| match comparison {
        Comparison::Is if is_code => Some(fold_keeping_case(reading) == fold_keeping_case(expected)),
        _ => comparing::holds(reading, comparison, expected, &page.language),
    };
    let results: Option<Vec<bool>> = readings.iter().map(holds).collect();
    let Some(results) = results else {
        return Err(mismatch(
            format!("{name} is {shown}, which cannot be compared as one number. It should {wanted}"),
            wanted,
            shown,
        ));
    };
    // A denial must hold of every reading.
    let holds = if comparison.is_denial() { !results.contains(&false) } else { results.contains(&true) };
    require(holds, || mismatch(format!("{name} is {shown}, and should {wanted}"), &wanted, &shown))
}

/// Returns the ways in which a test may write an address: whole or from its path on, and encoded or not. To deny that
/// it is a certain one, the query, the anchor and a closing slash do not count either.
fn readings_of_address(url: &str, comparison: Comparison) -> Vec<String> {
    let mut readings = Vec::new();
    for whole in &spellings_of_address(url) {
        for form in [whole, from_path_on(whole)] {
            readings.push(form.to_owned());
            if comparison == Comparison::IsNot {
                let bare = form.split(['?', '#']).next().unwrap_or(form).trim_end_matches('/');
                let without_anchor = form.split('#').next().unwrap_or(form);
                let without_query = form.split('?').next().unwrap_or(form);
                readings.extend([bare, &format!("{bare}/"), without_anchor, without_query].map(str::to_owned));
            }
        }
    }
    readings
}

/// Returns the one element that a target names, provided that it can be seen and shows no mere search.
pub(super) fn visible_one<'o>(target: &Target, want: Want, page: &'o Observation) -> Result<&'o Element, Failure> {
    let element = locate::choose(target, want, page).map_err(|miss| miss.failure(target))?.element;
    require_chosen(element, target, false)?;
    require_seen(element, target)?;
    Ok(element)
}

pub(super) fn all<'o>(target: &Target, page: &'o Observation) -> Result<Vec<&'o Element>, Failure> {
    locate::all(target, page).map_err(|miss| miss.failure(target))
}

/// Checks that `holds` succeeds at every scroll position. A scope that is a row of a virtual list is in only some of
/// the views, so views without the scope are ignored as long as one has it.
pub(super) fn in_every_view(
    page: &Observation,
    mut holds: impl FnMut(&Observation) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let is_unscoped =
        |result: &Result<(), Failure>| result.as_ref().is_err_and(|miss| miss.kind == FailureKind::NoScope);
    let mut results: Vec<_> = page.views().map(&mut holds).collect();
    if !results.iter().all(is_unscoped) {
        results.retain(|result| !is_unscoped(result));
    }
    results.into_iter().collect()
}

/// Counts the target's elements over all scroll positions. An element that several views show is counted once, since it
/// has the same spot in each, give or take rounding.
fn count_of(target: &Target, page: &Observation) -> Result<usize, Failure> {
    let mut count = 0;
    let mut spots = BTreeSet::new();
    in_every_view(page, |view| {
        let found = Vec::from_iter(all(target, view)?.iter().map(|element| element.spot.unwrap_or_default()));
        let is_known =
            |(x, y): &&(i64, i64)| (x - 2..=x + 2).any(|x| spots.range((x, y - 2)..=(x, y + 2)).next().is_some());
        count += found.len() - found.iter().filter(is_known).count();
        spots.extend(found);
        Ok(())
    })?;
    Ok(count)
}

pub(super) fn require_seen(element: &Element, target: &Target) -> Result<(), Failure> {
    match &element.concealment {
        Some(why) => Err(mismatch(format!("could not see {target}: {why}"), target.to_string(), why.to_string())),
        None => Ok(()),
    }
}

/// Fails if the field holds only text typed to search its list, unless `is_met` says that what has been chosen
/// satisfies the check by itself.
fn require_chosen(field: &Element, target: &Target, is_met: bool) -> Result<(), Failure> {
    require(!field.unchosen || is_met, || {
        let message = format!(
            "{target} holds text that was typed to search its list, and nothing has been chosen. Choose an option, or press Enter or Tab"
        );
        mismatch(message, "a choice", "a search")
    })
}

/// Fails on a blank, unreadable or error page, where the absence of something proves nothing.
fn require_a_real_page(page: &Observation) -> Result<(), Failure> {
    let flaw = match page.http_status {
        // Status 422 is allowed, because it is how a form comes back with its mistakes marked.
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

fn in_state(element: &Element, target: &Target, state: ElementState) -> Result<(), Failure> {
    let either = |is_so: bool, so: ElementState| if is_so { so } else { so.opposite() };
    let (actual, otherwise) = match state {
        ElementState::Enabled | ElementState::Disabled => (Some(either(element.disabled, ElementState::Disabled)), ""),
        ElementState::Checked | ElementState::Unchecked => {
            (element.checked.map(|is| either(is, ElementState::Checked)), "not something that is checked")
        }
        ElementState::Expanded | ElementState::Collapsed => {
            (element.expanded.map(|is| either(is, ElementState::Expanded)), "not marked as expanded or collapsed")
        }
        ElementState::Focused | ElementState::Unfocused => (Some(either(element.focused, ElementState::Focused)), ""),
        ElementState::Invalid | ElementState::Valid => {
            (element.valid.map(|is| either(is, ElementState::Valid)), "neither valid nor shown as invalid")
        }
        ElementState::ReadOnly | ElementState::Editable if element.disabled => (None, "disabled"),
        ElementState::ReadOnly | ElementState::Editable => {
            (Some(either(element.read_only, ElementState::ReadOnly)), "")
        }
    };
    let words = actual.map_or(otherwise, ElementState::word);
    require(actual == Some(state), || mismatch(format!("{target} is {words}"), state.word(), words))
}

/// Returns whether `url` is `expected`, or contains it if `whole` is false. A whole address may be given from its path
/// on, with or without the query.
fn is_address(url: &str, expected: &str, whole: bool) -> bool {
    // An expected path is not looked for in the query, where a sign-in page keeps the path that it will return to.
    let (before_query, query) = url.split_once('?').unwrap_or((url, ""));
    let without_query = format!("{before_query}{}", query.find('#').map_or("", |at| &query[at..]));
    let url = if expected.starts_with('/') && !expected.contains(['?', '=']) { &without_query } else { url };
    spellings_of_address(url).iter().any(|form| match whole {
        false => text::contains(form, expected),
        true => {
            let path = from_path_on(form);
            let without_anchor = path
                .split_once('#')
                .filter(|(_, anchor)| !anchor.starts_with(['/', '!']))
                .map_or(path, |(path, _)| path);
            [form.as_str(), path, without_anchor].contains(&expected)
        }
    })
}

fn displayed(element: &Element) -> &str {
    if element.secret && !shown(element).is_empty() { MASK } else { shown(element) }
}

fn differs(subject: String, verb: &str, expected: &str, actual: &str) -> Failure {
    let expected = quoted(expected);
    let actual = quoted(actual);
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

/// Returns an address as it is, decoded with `+` as a space, and decoded with `+` kept.
fn spellings_of_address(url: &str) -> [String; 3] {
    let decoded = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
    [url.to_owned(), decoded.replace('+', " "), decoded.into_owned()]
}

fn from_path_on(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or("", |(at, _)| &url[at..])
}
