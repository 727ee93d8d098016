//! The life of a heal: kept, reported, reviewed and limited. What may heal is in `conformance/healing.yaml`.

use reprise_tests::{Backend, Output, Project, Site};
use serde_json::Value;

/// Each button's id, its recorded name and the name that it gets later.
const BUTTONS: [(&str, &str, &str); 3] =
    [("enter", "Sign in", "Log in"), ("add", "Add to cart", "Add to basket"), ("go", "Continue", "Let's continue")];

#[test]
fn a_heal_is_kept_only_on_a_pass_and_stays_reported() {
    let (site, project) = recorded(1, "");
    let unhealed = project.recording("order");

    site.page("/", &page(1).replace("Welcome", "Sorry"));
    run(&project, &[]).assert_exit(1).report().assert_status("order", "failed");
    assert_eq!(take_hits(&site), ["enter"]);
    assert_eq!(project.recording("order"), unhealed);
    assert!(!listed(&project).contains("Log in"));

    site.page("/", &page(1));
    let report = run(&project, &["--fail-on-heal"]).assert_exit(1).report();
    let step = report.assert_healed("order", true).test("order").step(2);
    assert_eq!(step.mode.as_deref(), Some("heal"));
    let [heal] = step.heals.as_slice() else { panic!("expected one heal: {step:?}") };
    assert!(heal.from.to_string().contains("Sign in") && heal.to.to_string().contains("Log in"), "{heal:?}");
    assert!(heal.by == "rules" && heal.score > 0.0 && heal.margin > 0.0, "{heal:?}");
    assert!(project.path(heal.screenshot.as_deref().unwrap()).is_file(), "{heal:?}");
    assert_eq!(report.model_calls, 0);
    let healed = project.recording("order");
    assert_ne!(healed, unhealed);

    // A step that waited out this timeout would let the page's alarm go off.
    project.replace("order.test.yaml", "300ms", "30s");
    site.page("/", &format!("{}<script>setTimeout(() => hit('alarm'), 25000)</script>", page(1)));
    run(&project, &["--fail-on-heal"]).assert_exit(1).report().assert_healed("order", true);
    run(&project, &[]).assert_exit(0).report().assert_healed("order", true);
    assert_eq!(take_hits(&site), ["enter"; 3]);
    assert_eq!(project.recording("order"), healed);

    let table = heals(&project, &["list"]);
    let document = listed(&project);
    for part in ["order", "Sign in", "Log in"] {
        table.assert_exit(0).assert_mentions(part);
        assert!(document.contains(part), "{part:?} is not in {document}");
    }
}

#[test]
fn a_folder_with_no_tests_does_not_claim_that_nothing_waits() {
    for command in [["heals", "list"], ["checks", "list"]] {
        Project::empty().reprise(&command).output().assert_exit(2).assert_mentions("reprise tests pull");
    }
}

#[test]
fn accepting_changes_the_words_and_no_other_byte() {
    let files = |enter: &str, add: &str, go: &str| {
        let test = format!(
            r#"# "Sign in" comes first.
steps:
    -   given: I open "/"

    -   when: I click "{enter}"   # was "Sign in"
        timeout: 300ms
    - {{and: "I click the \"{add}\" button", timeout: 300ms}}
    - use: finish
"#
        );
        let shared = format!(
            r#"steps:
  - when: 'I click "{go}"' # shared
    timeout: 300ms
  - I see "Welcome""#
        );
        [("order.test.yaml", test.replace('\n', "\r\n")), ("finish.steps.yaml", shared)]
    };
    let site = Site::start();
    site.page("/", &page(0));
    let project = Project::new(&site);
    let assert_files = |expected: [(&str, String); 2]| {
        for (path, text) in expected {
            assert_eq!(project.read(path), text, "{path}");
        }
    };
    for (path, text) in files("Sign in", "Add to cart", "Continue") {
        project.write(path, &text);
    }
    project.test("short", "", &[r#"I open "/""#, "use: finish"]);
    run(&project, &[]).assert_exit(0);
    site.page("/", &page(3));
    run(&project, &[]).report().assert_healed("order", true).assert_healed("short", true);

    heals(&project, &["accept"]).assert_exit(2).assert_mentions("--all");
    assert_files(files("Sign in", "Add to cart", "Continue"));
    heals(&project, &["accept", "order", "--step", "2"]).assert_exit(0);
    assert_files(files("Log in", "Add to cart", "Continue"));
    heals(&project, &["accept", "--all"]).assert_exit(0);
    assert_files(files("Log in", "Add to basket", "Let''s continue"));

    assert!(!listed(&project).contains("Add to basket"));
    let report = run(&project, &["--fail-on-heal"]).assert_exit(0).report();
    report.assert_healed("order", false).assert_healed("short", false);
}

#[test]
fn a_rejected_heal_is_never_made_again() {
    let (site, project) = recorded(1, "");
    let written = project.read("order.test.yaml");
    site.page("/", &page(1));
    run(&project, &[]).report().assert_healed("order", true);
    site.take_hits();

    heals(&project, &["reject"]).assert_exit(2).assert_mentions("--all");
    heals(&project, &["reject", "order"]).assert_exit(0);

    assert_eq!(project.read("order.test.yaml"), written);
    run(&project, &[]).report().assert_status("order", "failed");
    // A pass writes the recording, which must not lose the rejection.
    site.page("/", &page(0));
    run(&project, &[]).report().assert_healed("order", false);
    site.page("/", &page(1));
    run(&project, &[]).report().assert_status("order", "failed");
    assert_eq!(take_hits(&site), ["enter"]);
}

#[test]
fn too_many_heals_fail_a_test() {
    let (site, project) = recorded(2, "heal: {per_test: 0}\n");
    let unhealed = project.recording("order");
    site.page("/", &page(2));

    run(&project, &[]).report().assert_status("order", "failed");
    assert!(take_hits(&site).is_empty());

    project.replace("reprise.yaml", "per_test: 0", "per_test: 1");
    run(&project, &[]).report().assert_status("order", "failed");
    assert_eq!(take_hits(&site), ["enter"]);
    assert_eq!(project.recording("order"), unhealed);

    project.replace("reprise.yaml", "per_test: 1", "per_test: 2");
    run(&project, &[]).report().assert_healed("order", true);
    assert_eq!(take_hits(&site), ["enter", "add"]);
}

#[test]
fn new_heals_in_run_after_run_stop_until_they_are_accepted() {
    let (site, project) = recorded(3, "heal: {rounds: 2}\n");
    // A run that only reuses heals is no round.
    for renamed in [1, 1, 2, 2] {
        site.page("/", &page(renamed));
        run(&project, &[]).report().assert_healed("order", true);
    }
    site.take_hits();

    site.page("/", &page(3));
    run(&project, &[]).report().assert_status("order", "failed");
    assert_eq!(take_hits(&site), ["enter", "add"]);

    heals(&project, &["accept", "order"]).assert_exit(0);
    run(&project, &[]).report().assert_healed("order", true);
    assert_eq!(take_hits(&site), ["enter", "add", "go"]);
}

/// The page with that many of its buttons renamed.
fn page(renamed: usize) -> String {
    let mut html = String::from("<h1>Welcome</h1>");
    for (index, (id, old, new)) in BUTTONS.iter().enumerate() {
        let name = if index < renamed { new } else { old };
        html.push_str(&format!(r#"<p><button id="{id}" onclick="hit('{id}')">{name}</button></p>"#));
    }
    html
}

/// The test `order`, which clicks that many buttons and has passed once.
fn recorded(clicks: usize, config: &str) -> (Site, Project) {
    let site = Site::start();
    site.page("/", &page(0));
    let project = Project::configured(&site, &[], config);
    let mut text = String::from("steps:\n  - I open \"/\"\n");
    for (_, name, _) in &BUTTONS[..clicks] {
        text.push_str(&format!("  - {{when: I click \"{name}\", timeout: 300ms}}\n"));
    }
    project.write("order.test.yaml", &format!("{text}  - {{then: I see \"Welcome\", timeout: 300ms}}\n"));
    run(&project, &[]).assert_exit(0);
    site.take_hits();
    (site, project)
}

fn run(project: &Project, args: &[&str]) -> Output {
    project.run(Backend::Chromium, args)
}

fn heals(project: &Project, args: &[&str]) -> Output {
    project.reprise(&["heals"]).args(args).output()
}

fn listed(project: &Project) -> String {
    let output = heals(project, &["list", "--json"]);
    serde_json::from_str::<Value>(&output.assert_exit(0).stdout).expect("the list is JSON").to_string()
}

fn take_hits(site: &Site) -> Vec<String> {
    site.take_hits().into_iter().map(|hit| hit.name).collect()
}
