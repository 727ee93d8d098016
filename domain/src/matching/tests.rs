use super::judge::judge;
use super::*;
use crate::failure::FailureKind;
use reprise_language::sentence::{Action, Sentence, parse};

fn element(index: u32, role: &str, source: NameSource, name: &str) -> Element {
    let names = vec![Label { source, text: name.into() }];
    Element { at: vec![index], end: index, role: role.into(), names, ..Element::default() }
}

#[test]
fn words_choose_one_element_or_none() {
    let link =
        |index, name, href: &str| Element { href: href.into(), ..element(index, "link", NameSource::Text, name) };
    let page = Observation {
        elements: vec![
            element(1, "heading", NameSource::Text, "Save"),
            element(2, "button", NameSource::Alt, "Save"),
            element(3, "button", NameSource::Text, "Save"),
            element(4, "button", NameSource::Text, "Don't leave"),
            link(5, "Home", "/"),
            link(6, "Home", "/"),
            link(11, "Edit", "/1"),
            link(21, "Edit", "/2"),
        ],
        areas: vec![Area {
            names: vec!["Jug".into()],
            rings: vec![Ring { start: 20, end: 29, ..Ring::default() }],
            ..Area::default()
        }],
        ..Observation::default()
    };
    for (target, expected) in [
        (r#""Save""#, Ok(3)),
        (r#"the "Save" heading"#, Ok(1)),
        (r#"the first "Save" button"#, Ok(2)),
        (r#""Home""#, Ok(5)),
        (r#"the "Edit" link in the row "Jug""#, Ok(21)),
        (r#"the button containing "leave""#, Ok(4)),
        (r#""leave""#, Err(FailureKind::NotFound)),
        ("the leave button", Err(FailureKind::NotFound)),
        (r#"the "Home" button"#, Err(FailureKind::NotFound)),
        (r#"the third "Edit" link"#, Err(FailureKind::NotFound)),
        (r#""Edit""#, Err(FailureKind::Ambiguous)),
        (r#""Edit" in the row "Ju""#, Err(FailureKind::NoScope)),
    ] {
        let Ok(Sentence::Act(Action::Point(_, parsed))) = parse(&format!("I click {target}")) else {
            panic!("{target}")
        };
        let found = locate::choose(&parsed, Want::Any, &page);
        assert_eq!(
            found.map(|found| found.element.index()).map_err(|miss| miss.failure(&parsed).kind),
            expected,
            "{target}"
        );
    }
}

#[test]
fn checks_are_judged_from_text_alone() {
    for (sentence, text, status, was_whole, expected) in [
        (r#"I see "Paid""#, "Not paid", 200, false, false),
        (r#"I do not see "Paid""#, "Not paid", 200, false, false),
        (r#"I see "Paid""#, "Paid in part", 200, false, true),
        (r#"I see "Paid""#, "Paid in part", 200, true, false),
        (r#"I see "Paid""#, "PAID:", 200, true, true),
        (r#"I see "Total: 12""#, "Total\n12", 200, false, true),
        (r#"I see "1 item""#, "Stock 1\nitem name", 200, false, false),
        (r#"I do not see "Error""#, "Fine", 200, false, true),
        (r#"I do not see "Error""#, "Oops", 500, false, false),
        (r#"I do not see "Error" in the row "Jug""#, "Fine", 200, false, false),
        (r#"the URL contains "/orders/1""#, "", 200, false, false),
        (r#"the URL contains "q=a b""#, "", 200, false, true),
    ] {
        let Ok(Sentence::Check(check)) = parse(sentence) else { panic!("{sentence}") };
        let passages = vec![Passage { pieces: vec![(1, text.into())], ..Passage::default() }];
        let url = "http://shop.test/orders/12?q=a%20b".into();
        let page = Observation { url, http_status: Some(status), passages, ..Observation::default() };
        assert_eq!(judge(&check, &page, was_whole).is_ok(), expected, "{sentence} on {text}");
    }
}

#[test]
fn an_address_is_not_denied_in_a_spelling_in_which_it_is_affirmed() {
    let page = Observation { url: "http://shop.test/search?q=blue+mug".into(), ..Observation::default() };
    for (sentence, holds) in [
        (r#"the URL contains "blue mug""#, true),
        (r#"the URL does not contain "blue mug""#, false),
        (r#"the URL is "/search?q=blue mug""#, true),
        (r#"the URL is not "/search?q=blue mug""#, false),
        (r#"the URL is not "/search?q=oak tray""#, true),
    ] {
        let Ok(Sentence::Check(check)) = parse(sentence) else { panic!("{sentence}") };
        assert_eq!(judge(&check, &page, false).is_ok(), holds, "{sentence}");
    }
}
