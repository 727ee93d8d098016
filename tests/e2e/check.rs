//! `reprise check`, and the ways a file can be written.

use reprise_tests::{Backend, Invocation, Project, Site};

#[test]
fn every_mistake_is_reported_at_once_with_its_place_and_a_suggestion() {
    let site = Site::start();
    let environment = ["variables: {customer: Ada}", "secrets: {password: {env: FIXTURE_NEVER_SET}}"];
    let project = Project::configured(&site, &environment, "");
    let check = r#"I see "Shop""#;
    project.test("key", "prioritty: high", &[check]);
    project.test("two", "", &[r#"I see "{{custmer}}""#, r#"I clikc "Save""#]);
    project.test("unset", "", &[r#"I type "{{secret.password}}" into "Password""#, check]);
    project.test("create-order", "", &[check]);
    project.test("orphan", "needs: [create-ordr]", &[check]);
    project.test("hen", "needs: [egg]", &[check]);
    project.test("egg", "needs: [hen]", &[check]);
    project.write("spiral.steps.yaml", "steps:\n  - use: spiral\n");
    project.test("dizzy", "", &["use: spiral", check]);

    let output = project.reprise(&["check"]).env("REPRISE_CHROMIUM", "/nonexistent").output();

    output.assert_exit(2).assert_mentions("key.test.yaml:3:1");
    for place in ["two.test.yaml:2:", "two.test.yaml:3:", "orphan.test.yaml:3:", "spiral.steps.yaml:2:"] {
        output.assert_mentions(place);
    }
    for suggestion in ["priority", "customer", "I click", "create-order", "FIXTURE_NEVER_SET"] {
        output.assert_mentions(suggestion);
    }
    let text = output.to_string();
    assert!(text.contains("hen.test.yaml:3:") || text.contains("egg.test.yaml:3:"), "no cycle of needs\n{output}");
}

#[test]
fn a_sound_project_is_checked_with_no_browser() {
    let project = Project::copy_of("tests/apps/django-admin/project");

    project.reprise(&["check"]).env("REPRISE_CHROMIUM", "/nonexistent").output().assert_exit(0);
}

#[test]
fn a_byte_order_mark_crlf_and_the_short_extension_all_work() {
    let site = Site::start();
    site.page("/", "<h1>Café 注文</h1>");
    let project = Project::new(&site);
    let windows_text = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    project.write("reprise.yaml", &windows_text(&project.read("reprise.yaml")));
    project.write("visit.steps.yml", &windows_text("steps:\n  - I open \"/\"\n"));
    project.write("crème.test.yml", &windows_text("name: Été\nsteps:\n  - use: visit\n  - I see “Café 注文”\n"));

    project.reprise(&["check"]).output().assert_exit(0);
    let report = project.run(Backend::Chromium, &[]).assert_exit(0).report();

    assert_eq!(report.test("crème").name, "Été");
}

#[test]
fn a_sentence_that_yaml_would_cut_or_split_works_or_is_refused() {
    let site = Site::start();
    site.page("/", "<p>Order #12</p><p>Total: 12</p>");
    // What is left of each false sentence, once cut, would be true of the page.
    let sentences = [
        (r#"I see "Order #12""#, 0),
        (r#"I see "Order #13""#, 1),
        (r#"I see "Total: 12""#, 0),
        (r#"I see "Total: 13""#, 1),
    ];
    for (sentence, code_if_read) in sentences {
        let project = Project::new(&site);
        project.test("read", "", &[r#"I open "/""#, sentence]);

        let output = project.run(Backend::Chromium, &[]);

        if output.code == Some(2) {
            output.assert_mentions("read.test.yaml:3:");
        } else {
            output.assert_exit(code_if_read);
        }
    }
}

#[test]
fn an_upload_from_outside_the_project_is_refused() {
    let site = Site::start();
    site.page("/", r#"<label>Attachment <input type="file" onchange="hit('upload')"></label>"#);
    let outer = Project::empty();
    outer.write("outside.txt", "not part of the project");
    outer.write("inner/reprise.yaml", &Project::new(&site).read("reprise.yaml"));
    outer.test("inner/send", "", &[r#"I open "/""#, r#"I upload "../outside.txt" to "Attachment""#, r#"I see "Done""#]);

    let output = Invocation::run(&outer.path("inner"), Backend::Chromium, &[]).output();

    assert!(matches!(output.code, Some(1 | 2)), "{output}");
    output.assert_mentions("outside.txt");
    assert!(site.hits().is_empty());
}
