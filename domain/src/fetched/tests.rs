use super::mail::Mail;
use super::*;
use reprise_language::sentence::{Direct, MailLink, Sentence, parse, sql};
use serde_json::json;

fn gathered() -> Gathered {
    let body = json!({"id": 7, "price": 12.5, "code": "7", "state": "Paid", "note": null, "tags": ["new", 3], "a.b": {"c": true}});
    let headers = vec![("content-type".to_owned(), "application/json".to_owned())];
    let rows = vec![vec![json!("Ann"), json!(1)], vec![json!("Bo"), json!(null)]];
    Gathered {
        reply: Some(HttpReply { status: 201, headers, body: body.to_string() }),
        rows: Some(Rows { columns: vec!["name".into(), "seats".into()], rows, changed: None }),
        mail: Some(Mail { subject: "Welcome, Ann".into(), text: "Your code is 482913.".into(), ..Mail::default() }),
    }
}

#[test]
fn claims_hold_only_where_they_are_true() {
    let cases = [
        ("the response status is 201", true),
        ("the response status is 200", false),
        (r#"the response header "Content-Type" contains "json""#, true),
        (r#"the response header "ETag" exists"#, false),
        (r#"the response field "id" is 7"#, true),
        (r#"the response field "$.id" is "7""#, true),
        (r#"the response field "code" is 7"#, false),
        (r#"the response field "price" is 12.50"#, true),
        (r#"the response field "state" is "paid""#, false),
        (r#"the response field "note" is null"#, true),
        (r#"the response field "note" is "null""#, false),
        (r#"the response field "gone" is null"#, false),
        (r#"the response field "gone" is """#, false),
        (r#"the response field "gone" does not exist"#, true),
        (r#"the response field "tags" has 2 items"#, true),
        (r#"the response field "state" has 4 items"#, false),
        (r#"the response field "tags" contains "new""#, true),
        (r#"the response field "tags[-1]" is 3"#, true),
        (r#"the response field "['a.b'].c" is true"#, true),
        (r#"the response body contains "Pai""#, false),
        ("the query returns 2 rows", true),
        ("the query returns no rows", false),
        ("the query changes 0 rows", false),
        (r#"the column "name" is "Ann""#, false),
        (r#"the column "name" of row 2 is "Bo""#, true),
        (r#"the "seats" column in row 2 is null"#, true),
        (r#"the column "name" of row 3 is "Bo""#, false),
        (r#"the email subject is "welcome, ann""#, true),
        (r#"the email contains "482913""#, true),
        (r#"the email contains "4829""#, false),
    ];
    for (text, holds) in cases {
        let Ok(Sentence::Direct(Direct::Claim(claim))) = parse(text) else { panic!("{text} is {:?}", parse(text)) };
        assert_eq!(
            gathered().read(&claim.field).and_then(|reading| judge_claim(&claim, &reading)).is_ok(),
            holds,
            "{text}"
        );
    }
}

#[test]
fn placeholders_in_sql_become_parameters() {
    let statement =
        sql::Statement::parse("SELECT ';' FROM t -- {{no}}\nWHERE a = {{id}} AND b = 'o''k-{{unique}}';").unwrap();
    assert_eq!(statement.text(|number| format!("${number}")), "SELECT ';' FROM t   WHERE a = $1 AND b = $2");
    assert_eq!(statement.parameters, ["{{id}}", "o'k-{{unique}}"]);
    assert!(sql::Statement::parse("WITH x AS (DELETE FROM t RETURNING *) SELECT * FROM x").unwrap().is_write);
    for refused in
        ["SELECT 1; DELETE FROM t", "VACUUM INTO 'x'", "ATTACH 'x' AS y", r#"SELECT "{{a}}""#, "SELECT $1", "SELECT 'a"]
    {
        assert!(sql::Statement::parse(refused).is_err(), "{refused}");
    }
}

#[test]
fn a_code_or_a_link_is_taken_only_when_it_is_plain_which() {
    let mail = |text: &str| Mail { text: text.to_owned(), ..Mail::default() };
    let cases = [
        ("Order 10023. Your code is 482913. © 2031", Some("482913")),
        ("Enter 482 913 at http://a.test/99999 © 2031", Some("482 913")),
        ("Your sign-in code:\n\nK7Q2-9XZ1", Some("K7Q2-9XZ1")),
        ("Order 10023, invoice 55555", None),
        ("482913 is your verification code.\n\n© 2027 Acme", Some("482913")),
        ("PLEASE NOTE", None),
    ];
    for (text, code) in cases {
        assert_eq!(mail(text).code().ok().as_deref(), code, "{text}");
    }
    let two = mail("See http://a.test/confirm?t=1. Or (http://a.test/unsubscribe)");
    assert!(two.link(&MailLink::Only).is_err());
    assert_eq!(two.link(&MailLink::Containing("/confirm".into())).unwrap(), "http://a.test/confirm?t=1");
}
