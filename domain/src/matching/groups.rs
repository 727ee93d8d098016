//! Checks that read several things at once: every row or cell, and numbers that must add up.

use super::judge::{Truth, all, in_every_view, mismatch, require_seen, visible_one};
use super::locate::{Miss, shown};
use super::{Observation, Want, comparing, sorting};
use crate::failure::Failure;
use reprise_language::sentence::{Comparison, Group, Term};
use reprise_language::text::quoted;

pub fn every(group: &Group, comparison: Comparison, expected: &str, page: &Observation) -> Result<Truth, Failure> {
    let mut texts = Vec::new();
    match group {
        Group::Cells { column, scopes } => {
            texts.extend(sorting::cells_of(column, scopes, page.views())?.into_iter().cloned())
        }
        Group::Elements(target) => {
            in_every_view(page, |view| {
                all(target, view)?.into_iter().try_for_each(|element| {
                    texts.push(if element.secret { String::new() } else { shown(element).to_owned() });
                    texts.extend(element.held.iter().filter(|_| comparison.is_denial()).cloned());
                    require_seen(element, target)
                })
            })?;
            if texts.is_empty() {
                return Err(Miss::NotFound(0).failure(target));
            }
        }
    }
    let wanted = comparing::wanted(comparison, expected);
    let fault = |actual: &str| mismatch(format!("{group} should {wanted}, but {actual}"), &wanted, actual);
    if texts.is_empty() {
        return Err(fault("there is none"));
    }
    for text in &texts {
        match comparing::holds(text, comparison, expected, &page.language) {
            Some(true) => {}
            Some(false) => return Ok(Truth::Refuted(fault(&format!("one is {}", quoted(text))))),
            None => return Err(fault(&format!("{} is not one number", quoted(text)))),
        }
    }
    Ok(Truth::Holds(format!("{group} does {wanted}")))
}

/// Compares `left` with the sum of `right`. Where the page's numbers can be read both with a decimal point and with a
/// decimal comma, the comparison must hold both ways, unless the page is in English.
pub fn numbers(left: &Term, comparison: Comparison, right: &[Term], page: &Observation) -> Result<(), Failure> {
    let own = texts_of(left, page.views())?;
    let mut theirs = Vec::new();
    let mut literal = 0.0;
    let mut operand = 0;
    for term in right {
        if let Term::Number(number) = term {
            let unreadable = || mismatch(format!("{} is not a number", quoted(number)), "a number", quoted(number));
            literal +=
                number.trim().parse().ok().or_else(|| comparing::number_in(number, '.')).ok_or_else(unreadable)?;
        } else {
            theirs.extend(texts_of(term, page.views().filter_map(|view| view.others.get(operand)))?);
            operand += 1;
        }
    }
    let is_from_the_page = !matches!(left, Term::Number(_));
    let mut with_units =
        own.iter().filter(|_| is_from_the_page).chain(&theirs).filter(|text| !unit_of(text).is_empty());
    if let Some(one) = with_units.next()
        && let Some(other) = with_units.find(|text| unit_of(text) != unit_of(one))
    {
        let both = format!("{} and {}", quoted(one), quoted(other));
        let message = format!("{both} are not numbers of one unit. To compare texts, remember one and check the other");
        return Err(mismatch(message, "numbers of one unit", both));
    }
    let read = |decimal: char| {
        let sum = |texts: &[&str]| texts.iter().map(|text| comparing::number_in(text, decimal)).sum::<Option<f64>>();
        Some((rounded(sum(&own)?), rounded(sum(&theirs)? + literal)))
    };
    let readings = comparing::readings(&page.language, read);
    let wanted =
        format!("{} {}", comparison.phrase(), Vec::from_iter(right.iter().map(Term::to_string)).join(" plus "));
    if readings.is_empty() {
        let odd = own.iter().chain(&theirs).find(|text| comparing::number_in(text, '.').is_none()).unwrap_or(&"");
        return Err(mismatch(
            format!("{left} should {wanted}, but {} is not one number", quoted(odd)),
            wanted,
            quoted(odd),
        ));
    }
    match readings.into_iter().find(|(number, limit)| !comparing::meets(*number, comparison, *limit)) {
        None => Ok(()),
        Some((number, limit)) => {
            let expected = format!("{} {limit}", comparison.phrase());
            Err(mismatch(format!("{left} is {number}, and should {wanted}"), expected, number.to_string()))
        }
    }
}

/// Returns the letters and currency signs around a number. "1 item" and "2 items" have the same.
fn unit_of(text: &str) -> String {
    let unit: String =
        text.to_lowercase().chars().filter(|c| c.is_alphabetic() || "$€£¥₹₩₽₺₪¢%".contains(*c)).collect();
    unit.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&unit).to_owned()
}

/// Takes away the error that binary fractions add to a sum, by which 0.1 + 0.2 is not 0.3.
fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

/// Returns the texts whose numbers add up to a term. A cell with neither digits nor letters counts as empty.
fn texts_of<'o>(term: &'o Term, mut views: impl Iterator<Item = &'o Observation>) -> Result<Vec<&'o str>, Failure> {
    match term {
        Term::Number(number) => Ok(vec![number]),
        Term::Shown(target) => {
            let page = views.next().ok_or_else(|| Miss::NotFound(0).failure(target))?;
            let element = visible_one(target, Want::Labelled, page)?;
            Ok(vec![if element.secret { "" } else { shown(element) }])
        }
        Term::Sum { column, scopes } => {
            let cells = sorting::cells_of(column, scopes, views)?.into_iter().map(String::as_str);
            let cells = Vec::from_iter(cells.filter(|cell| cell.contains(char::is_alphanumeric)));
            let empty = || mismatch(format!("the {} column has no values", quoted(column)), "numbers", "none");
            if cells.is_empty() { Err(empty()) } else { Ok(cells) }
        }
    }
}
