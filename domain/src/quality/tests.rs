use super::health::{Flag, Health, TestOutcome};
use super::history::{CheckChangeKind, changes};
use super::outline::Outline;
use crate::defects::scramble;
use crate::matching::near_misses::wrong_texts;
use crate::workspace::Workspace;
use proptest::prelude::*;
use reprise_language::ids::TestId;
use reprise_language::text;
use std::collections::BTreeMap;

fn outline(steps: &[&str]) -> Outline {
    let text = steps
        .iter()
        .fold("steps:\n  - I send a GET request to /a\n".to_owned(), |text, step| format!("{text}  - {step}\n"));
    let (project, problems) = Workspace::new([("a.test.yaml".to_owned(), text)].into()).read();
    assert_eq!(problems, []);
    Outline::of(project.tests.values().next().unwrap(), None)
}

#[test]
fn an_edit_that_lets_more_through_is_a_weakening() {
    let cases: [(&str, &str, &[CheckChangeKind]); 16] = [
        (r#"I see "Note""#, r#"the URL contains "Note""#, &[CheckChangeKind::Loosened]),
        ("the response status is 200", "the response status is 500", &[CheckChangeKind::Reversed]),
        (r#"the "Total" shows "12""#, r#"The "total" reads "12"."#, &[]),
        (r#"the "Total" shows "12""#, r#"the "Total" shows "13""#, &[CheckChangeKind::Changed]),
        (r#"the "Total" shows "12""#, r#"the "Total" contains "12""#, &[CheckChangeKind::Loosened]),
        (r#"the "Total" shows "12""#, r#"I see "12""#, &[CheckChangeKind::Loosened]),
        (r#"the "Total" contains "12""#, r#"the "Total" shows "12""#, &[CheckChangeKind::Tightened]),
        (r#"I see "Order 7 is paid""#, r#"I see "Order""#, &[CheckChangeKind::Loosened]),
        (r#"I see "Paid" in the row "Jug""#, r#"I see "Paid""#, &[CheckChangeKind::Loosened]),
        (r#"I do not see "Error""#, r#"I do not see "Error 17""#, &[CheckChangeKind::Loosened]),
        (r#"I see "Paid""#, r#"I do not see "Paid""#, &[CheckChangeKind::Reversed]),
        (r#"I see "Paid""#, r#"{then: I see "Paid", optional: true}"#, &[CheckChangeKind::MadeOptional]),
        (r#"I see "Paid""#, r#"I wait until "Paid" is visible"#, &[CheckChangeKind::Removed]),
        (r#"I see "Paid""#, r#"the URL contains "/x""#, &[CheckChangeKind::Removed, CheckChangeKind::Added]),
        (r#"the response field "id" is 7"#, r#"the response field "id" exists"#, &[CheckChangeKind::Loosened]),
        (r#"I see the "Pay" button"#, r#"I see the button containing "Pay""#, &[CheckChangeKind::Loosened]),
    ];
    for (old, new, expected) in cases {
        let found = changes(&"a".into(), &outline(&[old]), Some(&outline(&[new])));
        assert_eq!(Vec::from_iter(found.iter().map(|change| change.kind)), expected, "{old} → {new}");
    }
}

#[test]
fn a_check_that_is_moved_or_given_another_source_is_noticed() {
    let click = r#"I click "Remove""#;
    let see = r#"I do not see "Jug""#;
    let fetch = r#"I send a GET request to "/b""#;
    let status = "the response status is 200";
    let kinds = |old: &[&str], new: &[&str]| {
        Vec::from_iter(changes(&"a".into(), &outline(old), Some(&outline(new))).iter().map(|change| change.kind))
    };
    assert_eq!(kinds(&[click, see], &[see, click]), [CheckChangeKind::Moved]);
    assert_eq!(kinds(&[click, see], &[click, "I reload the page", see]), []);
    assert_eq!(kinds(&[status], &[fetch, status]), [CheckChangeKind::Refetched]);
}

/// Returns the health of one test with these results, newest first: `p` passed, `f` failed, `r` passed on a rerun.
fn health(results: &str, flag: Option<bool>) -> Health {
    let id = TestId::from("a");
    let outcome =
        |c| TestOutcome { test: id.clone(), has_failed: c == 'f', is_flaky: c == 'r', ..TestOutcome::default() };
    let flags = BTreeMap::from_iter(flag.map(|quarantined| (id.clone(), Flag { quarantined, ..Flag::default() })));
    Health::of([&id].into_iter(), &Vec::from_iter(results.chars().map(outcome)), &flags, 0, None)
}

#[test]
fn two_flips_in_twenty_runs_quarantine_a_test_unless_a_person_has_spoken() {
    let cases = [
        ("ffpp", None, 1, false),
        ("pfp", None, 2, true),
        ("rp", None, 2, true),
        ("pppppppppppppppppppfpfp", None, 1, false),
        ("pfpf", Some(false), 3, false),
        ("ppp", Some(true), 0, true),
    ];
    for (results, flag, flips, quarantined) in cases {
        let test = &health(results, flag).tests[0];
        assert_eq!((test.flips, test.quarantined), (flips, quarantined), "{results}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn a_wrong_text_is_never_the_right_one(right in "[a-cXé東0-9 $.:-]{0,10}") {
        let wrong = wrong_texts(&right);
        prop_assert!(!wrong.is_empty() && wrong.iter().all(|wrong| !text::same(wrong, &right)));
        prop_assert!(!right.contains(char::is_alphanumeric) || !text::same(&scramble(&right), &right));
    }

    #[test]
    fn taking_a_check_away_is_always_a_weakening(words in prop::collection::vec("[ab]{1,2}", 1..6), gone in 0..5usize) {
        let steps: Vec<String> = words.iter().map(|word| format!(r#"I see "{word}""#)).collect();
        let mut steps: Vec<&str> = steps.iter().map(String::as_str).collect();
        let old = outline(&steps);
        prop_assert_eq!(changes(&"a".into(), &old, Some(&old)), []);
        steps.remove(gone % steps.len());
        prop_assert!(changes(&"a".into(), &old, Some(&outline(&steps))).iter().any(|change| change.kind == CheckChangeKind::Removed));
    }
}
