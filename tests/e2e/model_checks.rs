//! Free-form checks: a model makes them concrete, and the engine judges them.

use reprise_tests::model::{Fixture, Provider, Reply};

const CART: &str = "<h1>Cart</h1><ul><li>Blue mug</li></ul><dl><dt>Total</dt><dd>12</dd></dl>";
const BROKEN_CART: &str = "<h1>Cart</h1><ul><li>Glass jug</li></ul><dl><dt>Total</dt><dd>13</dd></dl>";
const TOTAL: &str = r#"the "Total" shows "12""#;

#[test]
fn a_value_from_the_sentence_is_trusted_and_never_asked_for_again() {
    let cases = [
        ("quoted", r#"I see that the cart holds "Blue mug""#, r#"I see "Blue mug""#),
        ("variable", "I see that the cart holds the {{product}}", r#"I see "{{product}}""#),
    ];
    let fixture = scripted(&cases);

    fixture.run(&[]).report().assert_all_passed(2);
    let tasks: Vec<_> = fixture.model.take_calls().iter().map(|call| call.prompt["task"].clone()).collect();
    assert_eq!(tasks, ["check"; 2]);

    fixture.run(&[]).report().assert_all_passed(2);
    for (id, sentence, _) in cases {
        fixture.page(id, BROKEN_CART);
        fixture.model.script(sentence, &[Reply::verify(r#"I see "Cart""#)]);
    }
    fixture.run(&[]).report().assert_status("quoted", "failed").assert_status("variable", "failed");
    // The review may ask for the cause, which cannot change a result.
    let tasks: Vec<_> = fixture.model.take_calls().iter().map(|call| call.prompt["task"].clone()).collect();
    assert!(tasks.iter().all(|task| task == "diagnose"), "the model was asked for a kinder check: {tasks:?}");
}

#[test]
fn a_value_from_the_page_is_not_verified_until_it_is_accepted() {
    let fixture = scripted(&[
        ("accepted", "I see that the total adds up", TOTAL),
        ("rejected", "I see that the total is fair", TOTAL),
    ]);
    let checks = |args: &[&str]| fixture.project.reprise(&["checks"]).args(args).output();
    // Running a CI job again must not stand in for a review.
    for _ in 0..2 {
        let report = fixture.run(&[]).assert_exit(1).report();
        report.assert_status("accepted", "not_verified").assert_status("rejected", "not_verified");
    }
    assert_eq!(fixture.model.take_calls().len(), 2);
    checks(&["list"]).assert_exit(0).assert_mentions("the total adds up").assert_mentions(TOTAL);

    checks(&["accept", "accepted", "--step", "2"]).assert_exit(0);
    checks(&["reject", "rejected"]).assert_exit(0);

    let report = fixture.run(&[]).report();
    assert_ne!(report.assert_status("accepted", "passed").test("rejected").status, "passed");
    fixture.page("accepted", BROKEN_CART);
    fixture.run(&["accepted"]).report().assert_status("accepted", "failed");
    assert!(fixture.model.calls_about("I see that the total adds up").is_empty());
}

#[test]
fn a_claim_that_is_false_or_vague_never_passes() {
    const VAGUE: &str = "I see that the cart looks inviting";
    let cases = [
        ("untrue", r#"I see that the cart holds "Oak tray""#, r#"I see "Oak tray""#),
        ("evasive", r#"I see that the cart holds "Copper pan""#, r#"I see "Cart""#),
        ("inverted", r#"I see that the cart holds "Seed tin""#, r#"I do not see "Seed tin""#),
        ("vague", VAGUE, ""),
    ];
    let fixture = scripted(&cases);
    fixture.model.script(VAGUE, &[Reply::cannot("that is a matter of taste")]);
    // A check that does hold must not make up for the other.
    for (id, sentence, _) in cases {
        fixture.test(id, CART, &[sentence, r#"I see the "Cart" heading"#]);
    }

    let output = fixture.run(&[]);

    let report = output.assert_mentions("that is a matter of taste").report();
    report.assert_status("untrue", "failed").assert_status("vague", "not_verified");
    for id in ["evasive", "inverted"] {
        assert_ne!(report.test(id).status, "passed", "{id}");
    }
}

/// Each case is a test's id, its sentence and the check that the model makes of it.
fn scripted(cases: &[(&str, &str, &str)]) -> Fixture {
    let fixture = Fixture::start(Provider::OpenAi);
    for &(id, sentence, check) in cases {
        fixture.test(id, CART, &[sentence]);
        fixture.model.script(sentence, &[Reply::verify(check)]);
    }
    fixture
}
