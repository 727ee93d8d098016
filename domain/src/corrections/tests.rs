use super::*;
use crate::failure::Failure;
use crate::results::Cause;
use MarkKind::*;
use reprise_language::problem::Place;
use reprise_language::test::About;

const CHECK: &str = r#"the "Total" shows "$12""#;

struct Row {
    kind: MarkKind,
    given: Option<LearnedInput>,
    after_shared_steps: bool,
    expectation: Option<&'static str>,
    cause: Option<Cause>,
}

fn mark(row: Row) -> (Receipt, Workspace) {
    let at = |file: &str| Place::start_of(file);
    let failure = (row.kind != FalsePass)
        .then(|| Failure::new(FailureKind::Mismatch, "").comparing(quoted("$12"), quoted("$14")));
    let steps = vec![
        StepResult {
            number: 1,
            place: at(if row.after_shared_steps { "s.steps.yaml" } else { "t.test.yaml" }),
            ..StepResult::default()
        },
        StepResult {
            number: 2,
            text: CHECK.into(),
            place: at("t.test.yaml"),
            given: Vec::from_iter(row.given),
            failure,
            ..StepResult::default()
        },
    ];
    let attempt = Attempt { steps, ..Attempt::default() };
    let about = About { file: "t.test.yaml".into(), ..About::default() };
    let test = TestResult { id: "t".into(), about, ..TestResult::default() };
    let subject = MarkedStep {
        run: &"r".into(),
        test: &test,
        attempt: &attempt,
        step: &attempt.steps[1],
        cause: row.cause,
        by: "ada",
        is_local: true,
        seen: None,
    };
    let mut workspace = Workspace::new(
        [("t.test.yaml".to_owned(), format!("steps:\n  - I reload the page\n  - {CHECK} # in dollars\n"))].into(),
    );
    let mark = Mark { kind: row.kind, note: "why".into(), expectation: row.expectation.map(Into::into), action: None };
    (mark.apply(&subject, &mut workspace).unwrap(), workspace)
}

#[test]
fn each_situation_has_its_one_fix() {
    let lesson = || Some(LearnedInput::Lesson("old".into()));
    let heal = || Some(LearnedInput::Heal("Sign up".into()));
    let plain = |kind| Row { kind, given: None, after_shared_steps: false, expectation: None, cause: None };
    for (row, outcome, taught, edited) in [
        (Row { given: lesson(), ..plain(FalseFail) }, MarkOutcome::Applied, Some(LessonKind::Fact), None),
        (
            Row { given: heal(), after_shared_steps: true, ..plain(FalsePass) },
            MarkOutcome::Applied,
            Some(LessonKind::Caution),
            None,
        ),
        (Row { after_shared_steps: true, ..plain(FalseFail) }, MarkOutcome::Applied, Some(LessonKind::Hint), None),
        (plain(FalseFail), MarkOutcome::Applied, None, Some(r#"the "Total" shows "$14" # in dollars"#)),
        (
            Row { expectation: Some("$9"), ..plain(FalsePass) },
            MarkOutcome::Applied,
            None,
            Some(r#"the "Total" shows "$9" #"#),
        ),
        (
            Row { expectation: Some(r#"I see "Paid""#), ..plain(FalseFail) },
            MarkOutcome::Applied,
            None,
            Some(r#"- I see "Paid" #"#),
        ),
        (plain(FalsePass), MarkOutcome::NoChange, None, None),
        (Row { given: lesson(), ..plain(ConfirmedBug) }, MarkOutcome::Confirmed, None, None),
        (Row { cause: Some(Cause::Timing), ..plain(FalseFail) }, MarkOutcome::Quarantined, None, None),
        (
            Row { cause: Some(Cause::Environment), given: lesson(), ..plain(FalseFail) },
            MarkOutcome::Quarantined,
            None,
            None,
        ),
    ] {
        let confirms = usize::from(row.given == lesson() && outcome == MarkOutcome::Confirmed);
        let (receipt, workspace) = mark(row);
        assert_eq!(
            (receipt.outcome, receipt.lesson.as_ref().map(|lesson| lesson.kind)),
            (outcome, taught),
            "{receipt:#?}"
        );
        assert_eq!(
            (receipt.confirms.len(), receipt.changes.len()),
            (confirms, usize::from(outcome == MarkOutcome::Applied)),
            "{receipt:#?}"
        );
        assert!(workspace.files()["t.test.yaml"].contains(edited.unwrap_or(CHECK)), "{receipt:#?}");
        assert_eq!(workspace.lessons().unwrap().into_values().flatten().next(), receipt.lesson);
    }
}

#[test]
fn only_the_expected_text_is_replaced() {
    for (check, expected) in [
        (r#"the "A" shows "A""#, Some(r#"the "A" shows "B""#)),
        (r#"I see "A" in the row "A""#, Some(r#"I see "B" in the row "A""#)),
        (r#"the "A" button is disabled"#, None),
        (r#"I click "A""#, None),
    ] {
        assert_eq!(expecting(check, "B").as_deref(), expected);
    }
}
