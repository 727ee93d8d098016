//! Free-form actions: worked out by a model once, and replayed from then on.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reprise_tests::model::{Fixture, INPUT_TOKENS, OUTPUT_TOKENS, Provider, Reply};
use serde_json::json;

const DONE: &str = r#"I see "Done""#;
const PLACE: &str = "I place the order";
const BUTTON: &str = r#"<button onclick="hit('order')">Order</button>"#;
const FORM: &str = r#"
    <title>Order a mug</title>
    <label>Name <input id="buyer"></label>
    <label for="size">Size</label> <select id="size"><option>Small</option><option>Large</option></select>
    <label><input id="gift" type="checkbox"> Gift wrap</label>
    <button onclick="hit('order', [buyer.value, size.value, gift.checked].join())">Order</button>"#;

#[test]
fn a_step_of_many_turns_is_replayed_with_no_call() {
    const ORDER: &str = "I order a large wrapped mug for {{customer}}";
    for provider in [Provider::Anthropic, Provider::OpenAi, Provider::Compatible] {
        let fixture = Fixture::start(provider);
        fixture.test("order", FORM, &[ORDER, DONE]);
        let turns = [
            Reply::type_into("Name", "{{customer}}"),
            Reply::Json(json!({"do": "select", "ref": {"name": "Size"}, "option": "Large"})),
            Reply::Json(json!({"do": "check", "ref": {"name": "Gift wrap"}})),
            Reply::click("Order"),
            Reply::done(),
        ];
        fixture.model.script(ORDER, &turns);

        let report = fixture.run(&[]).assert_exit(0).report();

        assert_eq!(report.test("order").step(2).mode.as_deref(), Some("model"));
        assert_eq!((report.model_calls, report.model_tokens), (5, 5 * (INPUT_TOKENS + OUTPUT_TOKENS)));
        let cost = (5 * (3 * INPUT_TOKENS + 15 * OUTPUT_TOKENS)) as f64 / 1e6;
        assert!((report.model_cost.unwrap() - cost).abs() < 1e-6, "{:?} is not {cost}", report.model_cost);
        let calls = fixture.model.take_calls();
        assert_eq!(calls.len(), 5);
        for (turn, call) in calls.iter().enumerate() {
            assert_eq!(call.body["model"], "default-model");
            assert!(!call.system.is_empty() && call.pictures.is_empty(), "{:#}", call.body);
            assert_eq!(call.prompt["task"], "act");
            assert_eq!(call.prompt["values"]["customer"], "Lovelace");
            assert_eq!(call.prompt["page"]["title"], "Order a mug");
            assert_eq!(call.prompt["done_so_far"].as_array().unwrap().len(), turn);
        }
        let recording = fixture.project.recording("order");
        assert!(!recording.contains("Lovelace"), "a value was recorded:\n{recording}");

        fixture.project.replace("reprise.yaml", "Lovelace", "Hopper");
        let report = fixture.run(&[]).assert_exit(0).report();

        assert_eq!(report.test("order").step(2).mode.as_deref(), Some("replay"));
        assert_eq!((report.model_calls, fixture.model.take_calls().len()), (0, 0));
        assert_eq!(fixture.hits("order"), ["POST order Lovelace,Large,true", "POST order Hopper,Large,true"]);
        assert_eq!(fixture.project.recording("order"), recording);
    }
}

#[test]
fn the_tier_is_chosen_and_a_recording_needs_none() {
    let fixture = Fixture::start(Provider::OpenAi);
    fixture.test("order", BUTTON, &[PLACE, DONE]);
    fixture.model.script(PLACE, &[Reply::click("Order"), Reply::done()]);

    fixture.run(&["--model", "none"]).assert_exit(2);
    fixture.run(&["--model", "strong"]).assert_exit(0);
    fixture.run(&["--model", "none"]).assert_exit(0);
    fixture.remove_model();
    fixture.run(&[]).assert_exit(0);

    let models: Vec<_> = fixture.model.take_calls().iter().map(|call| call.body["model"].clone()).collect();
    assert_eq!(models, ["strong-model"; 2]);
    assert_eq!(fixture.hits("order"), ["POST order"; 3]);
}

#[test]
fn a_vision_model_is_sent_a_picture() {
    for provider in [Provider::Anthropic, Provider::OpenAi] {
        let fixture = Fixture::start(provider);
        fixture.set("default", "vision: true");
        fixture.test("order", BUTTON, &[PLACE, DONE]);
        fixture.model.script(PLACE, &[Reply::click("Order"), Reply::done()]);

        fixture.run(&[]).assert_exit(0);

        let calls = fixture.model.take_calls();
        assert_eq!(calls[0].pictures.len(), 1, "{provider:?}");
        let picture = STANDARD.decode(&calls[0].pictures[0]).unwrap();
        assert!(picture.starts_with(b"\x89PNG") || picture.starts_with(b"\xff\xd8"), "neither PNG nor JPEG");
    }
}

#[test]
fn a_choice_that_depends_on_data_follows_the_data() {
    // The model owns up to the first. Only its wording gives the second away.
    let cases = [("declared", "I buy the mug under 10 euros", true), ("superlative", "I buy the cheapest mug", false)];
    let fixture = Fixture::start(Provider::Anthropic);

    for (blue, white, choice) in [("9.25", "14.75", "Blue mug"), ("12.50", "8.75", "White mug")] {
        let page = format!(
            r#"<table>
                 <tr><td>Blue mug</td><td>{blue}</td><td><button onclick="hit('blue')">Buy</button></td></tr>
                 <tr><td>White mug</td><td>{white}</td><td><button onclick="hit('white')">Buy</button></td></tr>
               </table>"#
        );
        for (id, sentence, declared) in cases {
            fixture.test(id, &page, &[sentence, DONE]);
            let buy = Reply::Json(json!({"do": "click", "ref": {"name": "Buy", "row": choice}}));
            fixture.model.script(sentence, &[buy, Reply::Json(json!({"do": "done", "depends_on_data": declared}))]);
        }

        fixture.run(&[]).report().assert_all_passed(2);

        let calls = fixture.model.take_calls();
        assert_eq!(calls.len(), 4);
        assert!(calls.iter().all(|call| call.prompt["page"].to_string().contains(white)), "the prices were not shown");
    }
    for (id, ..) in cases {
        assert_eq!(fixture.hits(id), ["POST blue", "POST white"], "{id}");
    }
}

#[test]
fn a_replayed_step_keeps_to_what_its_sentence_named() {
    const REMOVE: &str = "I remove the oak tray from the cart";
    let line = |name: &str| {
        format!(r#"<div><h3>{name}</h3><p>$12 <button onclick="hit('remove', '{name}')">Remove</button></div>"#)
    };
    let cart = |names: &[&str]| format!("<h1>Cart</h1>{}", String::from_iter(names.iter().map(|name| line(name))));
    let fixture = Fixture::start(Provider::Compatible);
    fixture.test("remove", &cart(&["Oak tray"]), &[REMOVE, DONE]);
    fixture.model.script(REMOVE, &[Reply::click("Remove"), Reply::done()]);
    fixture.run(&[]).assert_exit(0);
    let recording = fixture.project.recording("remove");
    // The released format has no `about`.
    let is_of_about = |line: &&str| ["about:", "- text:", "within:"].iter().any(|part| line.contains(part));
    let released =
        String::from_iter(recording.lines().filter(|line| !is_of_about(line)).map(|line| format!("{line}\n")));
    assert_ne!(released, recording);

    for recording in [recording, released] {
        fixture.project.write("recordings/remove.recording.yaml", &recording);
        fixture.site.take_hits();

        fixture.page("remove", &cart(&["Pine bowl"]));
        let report = fixture.run(&[]).assert_exit(1).report();
        assert!(
            report.test("remove").step(2).message().to_lowercase().contains("oak tray"),
            "{}",
            report.test("remove").summary()
        );

        fixture.page("remove", &cart(&["Pine bowl", "Oak tray"]));
        fixture.run(&[]).assert_exit(0);
        assert_eq!(fixture.hits("remove"), ["POST remove Oak tray"]);
    }
}
