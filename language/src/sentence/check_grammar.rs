//! The grammar of the sentences that check a page. [`GrammarRule`] explains the pattern syntax.

use super::pattern::{GrammarRule, Parts, rule};
use super::{
    Check, CheckSubject, Comparison, ElementKind, ElementState, Group, Offer, Scope, ScopeKind, SentBody, Sentence,
    Target, Term, json,
};

/// The first row that fits a sentence reads it.
#[rustfmt::skip]
pub(super) const RULES: &[GrammarRule] = &[
    rule(r#"the URL contains "x""#, &["the? page? url|address contains|includes|should_contain Q"], |p| check(Check::Url { text: p.text()?, whole: false })),
    rule(r#"the URL is "/path""#, &["the? page? url|address is|equals|should_be Q"], |p| check(Check::Url { text: p.text()?, whole: true })),
    rule(r#"the title is "x""#, &["the? page? title is|equals|should_be Q"], |p| check(Check::Title { text: p.text()?, whole: true })),
    rule(r#"the title contains "x""#, &["the? page? title contains|includes|should_contain Q"], |p| check(Check::Title { text: p.text()?, whole: false })),
    rule(r#"the URL is not "/path""#, &["the? page? url|address C"], |p| compare(CheckSubject::Url, p)),
    rule(r#"the title does not contain "x""#, &["the? page? title C"], |p| compare(CheckSubject::Title, p)),
    rule(r#"the clipboard contains "x""#, &["the? clipboard E"], |p| compare(CheckSubject::Clipboard, p)),
    rule(r#"the downloaded file contains "x""#, &["the downloaded_file|download E"], |p| compare(CheckSubject::Download(None), p)),
    rule(r#"the downloaded file "report.csv" contains "x""#, &["the downloaded_file|download Q E", "the downloaded Q file? E"], |p| compare(CheckSubject::Download(p.text()), p)),
    rule(r#"the cookie "theme" is "dark""#, &["the? cookie Q E", "the Q cookie E"], |p| compare(CheckSubject::Cookie(p.text()?), p)),
    rule(r#"the cookie "theme" exists"#, &["the|a? cookie Q exists|is_set|should_exist", "the|a Q cookie exists|is_set"], |p| exists(CheckSubject::Cookie(p.text()?), true)),
    rule(r#"the cookie "theme" does not exist"#, &["the? cookie Q does_not_exist|doesn't_exist|is_not_set|should_not_exist", "the Q cookie does_not_exist|doesn't_exist|is_not_set", "there is no cookie Q"], |p| exists(CheckSubject::Cookie(p.text()?), false)),
    rule("there are no console errors", &["there is|are|should_be no console|javascript error|errors", "there is|are no error|errors in the console", "the console has|shows no error|errors", "see no console errors"], |_| denied(Check::ConsoleError)),
    rule("there is a console error", &["there is a console error", "the console has|shows an error"], |_| check(Check::ConsoleError)),
    rule(r#"a POST request was sent to "/api/orders""#, &["a|an M request was|is|has_been sent|made to Q", "a|an M request to Q was|is|has_been sent|made"], |p| check(request(p.text(), p.text()?, None))),
    rule(r#"a request was sent to "/api/orders""#, &["a request was|is|has_been sent|made to Q", "a request to Q was|is|has_been sent|made"], |p| check(request(None, p.text()?, None))),
    rule(r#"a POST request was sent to "/api/orders" with "mug""#, &["a|an M request was|is|has_been sent|made to Q with a_body_containing|the_body_containing|the_text? Q"], |p| check(request(p.text(), p.text()?, Some(SentBody::Containing(p.text()?))))),
    rule(r#"a POST request was sent to "/api/orders" with the JSON '{"count": 2}'"#, &["a|an M request was|is|has_been sent|made to Q with the? json body? Q"], request_with_json),
    rule(r#"no POST request was sent to "/api/orders""#, &["no M request was|is|has_been sent|made to Q"], |p| denied(request(p.text(), p.text()?, None))),
    rule(r#"no POST request was sent to "/api/orders" with "mug""#, &["no M request was|is|has_been sent|made to Q with a_body_containing|the_text? Q"], |p| denied(request(p.text(), p.text()?, Some(SentBody::Containing(p.text()?))))),
    rule(r#"no request was sent to "/api/orders""#, &["no request was|is|has_been sent|made to Q"], |p| denied(request(None, p.text()?, None))),
    rule("no file is downloaded", &["no file is|was downloaded", "nothing is|was downloaded", "no file named|called? Q is|was downloaded", "a|the? file? Q is_not|was_not|isn't downloaded"], |p| denied(Check::Download(p.text().unwrap_or_default()))),
    rule(r#"the "Price" column is not sorted ascending"#, &["the? column? Q column? S is_not|isn't|should_not_be sorted in? ascending order?"], |p| denied(sorted(p, true)?)),
    rule(r#"the "Price" column is not sorted descending"#, &["the? column? Q column? S is_not|isn't|should_not_be sorted in? descending order?"], |p| denied(sorted(p, false)?)),
    rule(r#"every value in the "State" column is "Paid""#, &["every|each value|cell in the Q column S E", "every|each Q cell? S E", "every|each row's Q S E"], |p| check(every(cells(p)?, p)?)),
    rule(r#"every row contains "Paid""#, &["every|each T E"], |p| check(every(Group::Elements(p.target()?), p)?)),
    rule(r#"not every value in the "State" column is "Paid""#, &["not every value|cell in the Q column S E", "not every Q cell? S E"], |p| denied(every(cells(p)?, p)?)),
    rule(r#"not every row contains "Paid""#, &["not every T E"], |p| denied(every(Group::Elements(p.target()?), p)?)),
    rule(r#"no row contains "Lost""#, &["no T contains|shows Q"], |p| check(Check::Every { group: Group::Elements(p.target()?), comparison: Comparison::Lacks, expected: p.text()? })),
    rule(r#"the sum of the "Price" column is 50"#, &["the sum|total of the Q column S is|equals|should_be A", "the Q column S adds_up|sums to A"], |p| equation(column_sum(p)?, Comparison::Is, vec![Term::Number(p.text()?)])),
    rule(r#"the sum of the "Price" column is at least 50"#, &["the sum|total of the Q column S is|should_be B"], |p| {
        let (comparison, limit) = p.comparison.take()?;
        equation(column_sum(p)?, comparison, vec![Term::Number(limit)])
    }),
    rule(r#"the "Total" is the sum of the "Price" column"#, &["U is|equals|should_be the sum of the Q column S"], |p| equation(Term::Shown(p.target()?), Comparison::Is, vec![column_sum(p)?])),
    rule(r#"the "Total" is the sum of "Net" and "Tax""#, &["U is|equals|should_be the sum of O"], |p| equation(Term::Shown(p.target()?), Comparison::Is, p.list.iter().map(|name| Term::Shown(Target::named(name, None))).collect())),
    rule(r#"the "href" attribute of the "Help" link is "/help""#, &["the Q attribute of T E", "the attribute Q of|from|on T E"], |p| compare(CheckSubject::Attribute(p.target()?, p.text()?), p)),
    rule(r#"the "Help" link has the attribute "download""#, &["T has|should_have the|an? attribute Q", "T has|should_have the|a|an Q attribute"], |p| exists(CheckSubject::Attribute(p.target()?, p.text()?), true)),
    rule(r#"the "Help" link does not have the attribute "download""#, &["T does_not|doesn't|should_not have the|an? attribute Q", "T has no Q attribute"], |p| exists(CheckSubject::Attribute(p.target()?, p.text()?), false)),
    rule(r#"the "Size" dropdown offers "Large""#, &["T offers|should_offer the? option|options? O", "T has|should_have the|an option O", "the Q select box should_contain|contains O"], |p| check(offers(p, Offer::Includes)?)),
    rule(r#"the "Size" dropdown does not offer "Tiny""#, &["T does_not|doesn't|should_not offer the? option|options? O", "T does_not|doesn't|should_not have the|an option O", "the Q select box does_not|should_not contain O"], |p| check(offers(p, Offer::Excludes)?)),
    rule(r#"the "Size" dropdown has the options "Small", "Large""#, &["T has|should_have the? options O", "the options of T are O"], |p| check(offers(p, Offer::Exactly)?)),
    rule(r#"the number of "Remove" buttons is 3"#, &["the number of P is|equals|should_be N"], |p| check(Check::Count { count: p.text()?, target: p.target()? })),
    rule(r#"I do not see 3 "Remove" buttons"#, &["do_not|don't|should_not see exactly N P", "do_not|don't|should_not see N P", "the number of P is_not|isn't N"], |p| count_is_not(p.target()?, p.text()?)),
    rule(r#"a file "report.csv" is downloaded"#, &["a|the? file? named|called? Q is|was|should_be|has_been downloaded"], |p| check(Check::Download(p.text()?))),
    rule(r#"the "Price" column is sorted ascending"#, &["the? column? Q column? S is|should_be sorted in? ascending order?"], |p| check(sorted(p, true)?)),
    rule(r#"the "Price" column is sorted descending"#, &["the? column? Q column? S is|should_be sorted in? descending order?"], |p| check(sorted(p, false)?)),
    rule(r#"I see 3 "Remove" buttons"#, &["see|should_see|can_see exactly? N P", "there is|are|should_be exactly? N P"], |p| check(Check::Count { count: p.text()?, target: p.target()? })),
    rule(r#"I see at least 3 "Remove" buttons"#, &["see|should_see|can_see B P", "there is|are|should_be B P"], |p| compare(CheckSubject::Count(p.target()?), p)),
    rule(r#"I see "text""#, &["see|should_see|can_see T", "the? page shows|contains|should_show|should_contain T", "T is|should_be visible|shown|displayed", "there is T"], |p| check(sees(p.target()?, true))),
    rule(r#"I do not see "text""#, &[
        "do_not|don't|should_not|shouldn't|cannot|can't|can_not|no_longer|should_no_longer see T",
        "the? page does_not|doesn't|should_not|shouldn't show|contain T",
        "T is_not|isn't|should_not_be|is_no_longer visible|shown|displayed",
        "T is|should_be gone|hidden",
    ], |p| check(sees(p.target()?, false))),
    rule(r#""Jug" is above "Mug""#, &["T is|should_be|appears|comes D T"], |p| check(placed(p)?)),
    rule(r#""Jug" is not above "Mug""#, &["T is_not|isn't|should_not_be D T"], |p| denied(placed(p)?)),
    rule(r#"the "Email" field is invalid with the message "x""#, &["T is|should_be invalid with the? message? Q", "T has|shows the validation? error|message Q"], |p| check(Check::Compare { subject: CheckSubject::Complaint(p.target().filter(|t| matches!(t.kind, None | Some(ElementKind::Field | ElementKind::Dropdown | ElementKind::Checkbox)))?), comparison: Comparison::Contains, expected: p.text()? })),
    rule(r#"the "Name" field has the value "x""#, &["U has|should_have the? value Q", "T is|should_be filled with Q", "the value of U is|should_be Q"], |p| check(Check::Value { target: p.target()?, value: p.text()? })),
    rule(r#"the "Name" field is empty"#, &["T is|should_be empty", "T does_not|doesn't contain any text"], |p| check(Check::Value { target: p.target()?, value: String::new() })),
    rule(r#"the "Total" shows "x""#, &["the text of U is|should_be Q", "U has|should_have the text Q", "U shows|should_show|displays|reads|says|equals|is|should_be Q"], |p| shows(p, true)),
    rule(r#"the "Total" contains "x""#, &["U contains|should_contain|includes the_text? Q"], |p| shows(p, false)),
    rule(r#"the "Name" field does not have the value "x""#, &["U does_not|doesn't|should_not have the? value Q"], |p| value_is_not(p.target()?, p.text()?)),
    rule(r#"the "Name" field is not empty"#, &["T is_not|isn't|should_not_be empty"], |p| value_is_not(p.target()?, String::new())),
    rule(r#"the value of the "Code" field matches "^\d{6}$""#, &["the value of U C"], |p| compare(CheckSubject::Value(p.target()?), p)),
    rule(r#"the "Total" is at least 10"#, &["U C"], compare_shown),
    rule(r#"the "Total" is 12.50"#, &["the value of U is|should_be A", "U is|equals|shows|should_be|has_the_value A"], |p| equation(Term::Shown(p.target()?), Comparison::Is, vec![Term::Number(p.text()?)])),
    rule(r#"the "Total" is not 0"#, &["U is_not|isn't|should_not_be A"], |p| equation(Term::Shown(p.target()?), Comparison::IsNot, vec![Term::Number(p.text()?)])),
    rule(r#""Paid" is the same as "Total""#, &["U is the same number|amount? as T"], |p| two_numbers(p, Comparison::Is)),
    rule(r#""Paid" is less than "Total""#, &["U is|should_be less|lower|smaller than T"], |p| two_numbers(p, Comparison::LessThan)),
    rule(r#""Total" is more than "Paid""#, &["U is|should_be more|greater|higher than T"], |p| two_numbers(p, Comparison::MoreThan)),
    rule(r#""Total" is at least "Paid""#, &["U is|should_be at least T"], |p| two_numbers(p, Comparison::AtLeast)),
    rule(r#""Paid" is at most "Total""#, &["U is|should_be at most T"], |p| two_numbers(p, Comparison::AtMost)),
    rule(r#"the "Save" button is enabled"#, &["T is|should_be enabled", "T is_not|should_not_be disabled"], |p| state(p, ElementState::Enabled)),
    rule(r#"the "Save" button is disabled"#, &["T is|should_be disabled", "T is_not|should_not_be enabled"], |p| state(p, ElementState::Disabled)),
    rule(r#"the "Gift wrap" checkbox is checked"#, &["T is|should_be checked|ticked|selected|on|active"], |p| state(p, ElementState::Checked)),
    rule(r#"the "Gift wrap" checkbox is unchecked"#, &["T is|should_be unchecked|unticked|unselected|off", "T is_not|isn't|should_not_be checked|ticked|selected"], |p| state(p, ElementState::Unchecked)),
    rule(r#"the "Details" button is expanded"#, &["T is|should_be expanded", "T is_not|isn't|should_not_be collapsed"], |p| state(p, ElementState::Expanded)),
    rule(r#"the "Details" button is collapsed"#, &["T is|should_be collapsed", "T is_not|isn't|should_not_be expanded"], |p| state(p, ElementState::Collapsed)),
    rule(r#"the "Name" field is focused"#, &["T is|should_be focused", "T has|should_have the? focus"], |p| state(p, ElementState::Focused)),
    rule(r#"the "Name" field is not focused"#, &["T is_not|isn't|should_not_be focused", "T does_not|doesn't|should_not have the? focus"], |p| state(p, ElementState::Unfocused)),
    rule(r#"the "Email" field is invalid"#, &["T is|should_be invalid", "T is_not|isn't|should_not_be valid"], |p| state(p, ElementState::Invalid)),
    rule(r#"the "Email" field is valid"#, &["T is|should_be valid", "T is_not|isn't|should_not_be invalid"], |p| state(p, ElementState::Valid)),
    rule(r#"the "Name" field is read-only"#, &["T is|should_be read-only|readonly|read_only"], |p| state(p, ElementState::ReadOnly)),
    rule(r#"the "Name" field is editable"#, &["T is|should_be editable", "T is_not|isn't|should_not_be read-only|readonly|read_only"], |p| state(p, ElementState::Editable)),
];

fn check(check: Check) -> Option<Sentence> {
    Some(Sentence::Check(check))
}

pub(super) fn sees(target: Target, present: bool) -> Check {
    match target.as_text() {
        Some(text) => Check::Text { text: text.to_owned(), scopes: target.scopes, present },
        None => Check::Sees { target, present },
    }
}

fn shows(parts: &mut Parts, whole: bool) -> Option<Sentence> {
    let target = parts.target()?;
    let text = parts.text()?;
    check(match as_scopes(&target).filter(|_| !whole) {
        Some(scopes) => Check::Text { text, scopes, present: true },
        None => Check::Shows { target, text, whole },
    })
}

/// Returns a section or a row as scopes. A section may be no element at all, only what follows a heading, and a row may
/// be any repeated block.
fn as_scopes(target: &Target) -> Option<Vec<Scope>> {
    let kind = match target.kind? {
        ElementKind::Section => ScopeKind::Section,
        ElementKind::Row | ElementKind::Item => ScopeKind::Row,
        ElementKind::Sidebar => ScopeKind::Sidebar,
        _ => return None,
    };
    Some(target.as_scopes(kind))
}

fn compare(subject: CheckSubject, parts: &mut Parts) -> Option<Sentence> {
    let (comparison, expected) = parts.comparison.take()?;
    let is_about_the_tab = matches!(subject, CheckSubject::Url | CheckSubject::Title);
    check(Check::Compare { subject, comparison, expected }).filter(|_| !(is_about_the_tab && comparison.is_bound()))
}

fn compare_shown(parts: &mut Parts) -> Option<Sentence> {
    let target = parts.target()?;
    match (as_scopes(&target), &parts.comparison) {
        (Some(scopes), Some((Comparison::Lacks, text))) => {
            check(Check::Text { text: text.clone(), scopes, present: false })
        }
        _ => compare(CheckSubject::Shown(target), parts),
    }
}

fn value_is_not(target: Target, expected: String) -> Option<Sentence> {
    check(Check::Compare { subject: CheckSubject::Value(target), comparison: Comparison::IsNot, expected })
}

fn state(parts: &mut Parts, state: ElementState) -> Option<Sentence> {
    check(Check::State { target: parts.target()?, state })
}

fn denied(claim: Check) -> Option<Sentence> {
    check(Check::Not(Box::new(claim)))
}

fn exists(subject: CheckSubject, exists: bool) -> Option<Sentence> {
    let comparison = if exists { Comparison::Exists } else { Comparison::Absent };
    check(Check::Compare { subject, comparison, expected: String::new() })
}

fn count_is_not(target: Target, expected: String) -> Option<Sentence> {
    check(Check::Compare { subject: CheckSubject::Count(target), comparison: Comparison::IsNot, expected })
}

fn sorted(parts: &mut Parts, ascending: bool) -> Option<Check> {
    Some(Check::Sorted { column: parts.text()?, scopes: std::mem::take(&mut parts.scopes), ascending })
}

fn placed(parts: &mut Parts) -> Option<Check> {
    Some(Check::Placed { target: parts.target()?, side: parts.side?, other: parts.target()? })
}

fn cells(parts: &mut Parts) -> Option<Group> {
    Some(Group::Cells { column: parts.text()?, scopes: std::mem::take(&mut parts.scopes) })
}

fn every(group: Group, parts: &mut Parts) -> Option<Check> {
    let (comparison, expected) = parts.comparison.take()?;
    Some(Check::Every { group, comparison, expected })
}

/// A list is named by a target, or in `the "Size" select box` by its words alone.
fn offers(parts: &mut Parts, offer: Offer) -> Option<Check> {
    let target = parts.target().or_else(|| Some(Target::named(&parts.text()?, Some(ElementKind::Dropdown))))?;
    Some(Check::Offers { target, offer, options: std::mem::take(&mut parts.list) })
}

fn column_sum(parts: &mut Parts) -> Option<Term> {
    Some(Term::Sum { column: parts.text()?, scopes: std::mem::take(&mut parts.scopes) })
}

fn equation(left: Term, comparison: Comparison, right: Vec<Term>) -> Option<Sentence> {
    check(Check::Numbers { left, comparison, right })
}

fn two_numbers(parts: &mut Parts, comparison: Comparison) -> Option<Sentence> {
    equation(Term::Shown(parts.target()?), comparison, vec![Term::Shown(parts.target()?)])
}

fn request(method: Option<String>, address: String, body: Option<SentBody>) -> Check {
    Check::Request { method, address, body }
}

fn request_with_json(parts: &mut Parts) -> Option<Sentence> {
    let method = parts.text();
    let address = parts.text()?;
    let fields = json::Template::parse(&parts.text()?);
    check(request(method, address, Some(SentBody::Json(parts.accept(fields)?))))
}
