//! The grammar of the sentences for requests, queries and mail. [`GrammarRule`] explains the pattern syntax.

use super::pattern::{GrammarRule, Parts, rule};
use super::tokens::SentenceToken;
use super::{Action, Body, Claim, Direct, Field, MailLink, Relation, Sending, Sentence, json, sql};

#[rustfmt::skip]
pub(super) const RULES: &[GrammarRule] = &[
    rule(r#"I send a POST request to "/api/orders""#, &["send|make a|an? M request? to Q"], |p| send(p.text()?, p.text()?, None)),
    rule(r#"I send a POST request to "/api/orders" with the JSON '{"id": 1}'"#, &["send|make a|an? M request? to Q with the? json body? Q"], |p| {
        let method = p.text()?;
        let address = p.text()?;
        let text = p.text()?;
        send(method, address, Some(Body::Json(p.accept(json::Template::parse(&text))?)))
    }),
    rule(r#"I query the database with "SELECT …""#, &["query the database with Q", "run the query Q"], |p| query(None, p)),
    rule(r#"I query the "orders" database with "SELECT …""#, &["query the Q database with Q"], |p| query(p.text(), p)),
    rule(r#"I wait for an email to "ann@example.test""#, &["wait for a_new|an|a|the email|mail sent? to Q"], |p| direct(Direct::AwaitMail { to: p.text()?, subject: None })),
    rule(r#"I wait for an email to "ann@example.test" with the subject "Welcome""#, &["wait for a_new|an|a|the email|mail sent? to Q with the? subject Q"], |p| direct(Direct::AwaitMail { to: p.text()?, subject: p.text() })),
    rule(r#"I open the link in the email"#, &["open|follow|click on? the link in|from the email"], |_| Some(Sentence::Act(Action::OpenLink(MailLink::Only)))),
    rule(r#"I open the "Confirm" link in the email"#, &["open|follow|click on? the Q link in|from the email"], |p| Some(Sentence::Act(Action::OpenLink(MailLink::Named(p.text()?))))),
    rule(r#"I open the link containing "/confirm" in the email"#, &["open|follow|click on? the link containing Q in|from the email"], |p| Some(Sentence::Act(Action::OpenLink(MailLink::Containing(p.text()?))))),
    rule("the query returns 1 row", &["the query returns|returned|finds|should_return exactly? N row|rows"], |p| claim(Field::RowCount, Relation::Is(p.text()?))),
    rule("the query changes 1 row", &["the query changes|changed|should_change exactly? N row|rows"], |p| claim(Field::ChangedRows, Relation::Is(p.text()?))),
    rule("the response status is 200", &["the? response_status_code|response_status|response_code|status_code|status|response is|equals|should_be N", "the? response has the? status code? N"], |p| claim(Field::Status, Relation::IsLiteral(p.text()?))),
    rule(r#"I remember the response field "id" as "order""#, &["remember|store|note|save F as Q"], |p| direct(Direct::Remember(p.field.take()?, p.text()?))),
    rule(r#"the response field "state" is "paid""#, &["F is|equals|should_be Q"], |p| claim(p.field.take()?, Relation::Is(p.text()?))),
    rule(r#"the response field "total" is 12"#, &["F is|equals|should_be L"], |p| claim(p.field.take()?, Relation::IsLiteral(p.text()?))),
    rule(r#"the response field "id" is not null"#, &["F is_not|isn't|should_not_be L", "F is_not|isn't|should_not_be Q"], |p| claim(p.field.take()?, Relation::IsNot(p.text()?))),
    rule(r#"the response body does not contain "x""#, &["F does_not|doesn't|should_not contain|include Q"], |p| claim(p.field.take()?, Relation::Lacks(p.text()?))),
    rule(r#"the response field "items" is empty"#, &["F is|should_be empty"], |p| claim(p.field.take().filter(|field| matches!(field, Field::Json(_) | Field::Body))?, Relation::Items("0".to_owned()))),
    rule(r#"the response body contains "x""#, &["F contains|includes|should_contain Q"], |p| claim(p.field.take()?, Relation::Contains(p.text()?))),
    rule(r#"the response field "items" has 3 items"#, &["F has|should_have exactly? N item|items"], |p| claim(p.field.take()?, Relation::Items(p.text()?))),
    rule(r#"the response field "id" exists"#, &["F exists|is_present|should_exist"], |p| exists(p, true)),
    rule(r#"the response field "error" does not exist"#, &["F does_not_exist|doesn't_exist|is_missing|is_absent|should_not_exist"], |p| exists(p, false)),
];

type ReadField = fn(&mut Parts) -> Option<Field>;

/// The phrases that `F` stands for in a pattern, each with the function that builds its [`Field`].
#[rustfmt::skip]
const FIELDS: &[(&str, ReadField)] = &[
    ("the? response|response's status code?", |_| Some(Field::Status)),
    ("the? response|response's header Q", |p| Some(Field::Header(p.text()?))),
    ("the? response|response's json_field|json_path|field Q", |p| {
        let path = json::parse_path(&p.text()?).ok_or("write the path like `items[0].name`".to_owned());
        p.accept(path.map_err(Into::into)).map(Field::Json)
    }),
    ("the? response|response's body?", |_| Some(Field::Body)),
    ("the? column Q", |p| Some(Field::Cell { column: p.text()?, row: None })),
    ("the? Q column", |p| Some(Field::Cell { column: p.text()?, row: None })),
    ("the? column Q of|in row N", |p| Some(Field::Cell { column: p.text()?, row: Some(p.text()?.parse().ok()?) })),
    ("the? Q column of|in row N", |p| Some(Field::Cell { column: p.text()?, row: Some(p.text()?.parse().ok()?) })),
    ("the? email|email's subject", |_| Some(Field::Subject)),
    ("the? email|email's sender", |_| Some(Field::Sender)),
    ("the? email|email's text|body?", |_| Some(Field::Text)),
    ("the? email|email's code", |_| Some(Field::Code)),
    ("the code in|from the email", |_| Some(Field::Code)),
    ("the link in|from the email", |_| Some(Field::Link(MailLink::Only))),
    ("the Q link in|from the email", |p| Some(Field::Link(MailLink::Named(p.text()?)))),
    ("the link containing Q in|from the email", |p| Some(Field::Link(MailLink::Containing(p.text()?)))),
];

/// Fills `into` with the field that the tokens name, or with what is wrong with it. Returns `None` if they name no
/// field.
pub(super) fn field(tokens: &[SentenceToken], into: &mut Parts) -> Option<()> {
    let (mut parts, read) =
        FIELDS.iter().find_map(|(pattern, read)| Some((super::pattern::fit(pattern, tokens)?, read)))?;
    into.field = read(&mut parts);
    into.flaw = parts.flaw;
    Some(())
}

fn direct(step: Direct) -> Option<Sentence> {
    Some(Sentence::Direct(step))
}

fn send(method: String, address: String, body: Option<Body>) -> Option<Sentence> {
    direct(Direct::Send(Sending { method, address, headers: Vec::new(), body }))
}

fn query(database: Option<String>, parts: &mut Parts) -> Option<Sentence> {
    let statement = sql::Statement::parse(&parts.text()?);
    direct(Direct::Query { database, statement: parts.accept(statement)? })
}

fn claim(field: Field, relation: Relation) -> Option<Sentence> {
    direct(Direct::Claim(Claim { field, relation }))
}

/// Builds an existence check on a header or a JSON field. The other fields always exist, so such a check on them could
/// never fail.
fn exists(parts: &mut Parts, exists: bool) -> Option<Sentence> {
    let field = parts.field.take().filter(|field| matches!(field, Field::Header(_) | Field::Json(_)))?;
    claim(field, Relation::Exists(exists))
}
