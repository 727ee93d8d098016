//! What a run prints and leaves for people to read.

use std::fs;
use std::path::PathBuf;

use reprise_tests::{Backend, Invocation, Project, Site, files_under};

/// Text of the application that would run as a script in a report that forgot to escape it.
const MARKUP: &str = "<img src=x onerror=boom()>";

#[test]
fn a_failure_shows_its_place_both_values_and_its_screenshot() {
    let (_site, project) = mixed_project();

    let output = Invocation::run(project.root(), Backend::Chromium, &[]).output();

    output.assert_exit(1).assert_mentions("fails.test.yaml:3").assert_mentions("Shipped").assert_mentions(MARKUP);
    let pictures = pictures(&project);
    assert_eq!(pictures.len(), 1, "only the failure should have a picture: {pictures:?}");
    output.assert_mentions(pictures[0].file_name().unwrap().to_str().unwrap());
    assert!(!output.to_string().contains('\u{1b}'), "escape codes went to a file\n{output}");
    assert!(project.path(".reprise/.gitignore").is_file());
    assert!(!project.path("recordings/fails.recording.yaml").exists(), "a failed test was recorded");
}

#[test]
fn a_missing_target_shows_the_nearest_names() {
    let site = Site::start();
    site.page("/", "<button>Place orders</button>");
    let project = Project::new(&site);
    project.test(
        "order",
        "",
        &[r#"I open "/""#, r#"{when: I click "Place order", timeout: 500ms}"#, r#"I see "Done""#],
    );

    Invocation::run(project.root(), Backend::Chromium, &[]).output().assert_exit(1).assert_mentions("Place orders");
}

#[test]
fn json_names_tests_and_gives_each_step_as_written() {
    let (_site, project) = mixed_project();

    let report = project.run(Backend::Chromium, &[]).assert_exit(1).report();

    assert_eq!(report.ids(), ["fails", "passes", "rests"]);
    let test = report.test("passes");
    assert_eq!((test.name.as_str(), test.attempts.len()), ("Fish & <chips>", 1));
    let steps: Vec<_> = test.attempts[0]
        .steps
        .iter()
        .map(|step| (step.text.as_str(), step.status.as_str(), step.error.is_some()))
        .collect();
    assert_eq!(steps, [(r#"I open "/""#, "passed", false), (r#"I see "Shop""#, "passed", false)]);
    assert_eq!(report.test("fails").attempts[0].status, "failed");
}

#[test]
fn junit_has_a_case_for_each_test() {
    let (_site, project) = mixed_project();

    project.run(Backend::Chromium, &["--junit", "junit.xml"]).assert_exit(1);

    let xml = project.read("junit.xml");
    let counts = ["<testcase ", "<failure", "<skipped"].map(|tag| xml.matches(tag).count());
    assert_eq!(counts, [3, 1, 1], "{xml}");
    assert!(xml.contains("Shipped"), "{xml}");
    assert!(!xml.contains(MARKUP) && !xml.contains("<chips>"), "{xml}");
}

#[test]
fn html_is_one_file_that_escapes_what_the_page_said() {
    let (_site, project) = mixed_project();

    project.run(Backend::Chromium, &["--html", "report.html"]).assert_exit(1);

    let html = project.read("report.html");
    assert!(html.contains("boom()") && html.contains("chips"), "the report omits the actual value or a test's name");
    assert!(!html.contains(MARKUP) && !html.contains("<chips>"), "the report does not escape text");
    assert!(html.contains("data:image/"), "the screenshot is not in the report");
    assert_eq!(html.matches("src=\"").count(), html.matches("src=\"data:").count(), "the report loads another file");
    assert!(!html.contains("rel=\"stylesheet\"") && !html.contains("@import"), "the report loads a style sheet");
}

#[test]
fn evidence_all_keeps_a_picture_of_each_step() {
    let site = Site::start();
    site.page("/", r#"<label>Name <input></label><button onclick="hit('save')">Save</button>"#);
    let project = Project::new(&site);
    project.test("save", "", &[r#"I open "/""#, r#"I type "Ada" into "Name""#, r#"I click "Save""#, r#"I see "Done""#]);

    project.run(Backend::Chromium, &["--evidence", "all"]).assert_exit(0);

    let pictures = pictures(&project);
    assert_eq!(pictures.len(), 4, "{pictures:?}");
    for picture in pictures {
        let bytes = fs::read(&picture).unwrap();
        assert!(bytes.starts_with(b"\xff\xd8\xff") || bytes.starts_with(b"\x89PNG"), "{picture:?} is no picture");
    }
}

#[test]
fn past_runs_are_listed_and_shown() {
    let (_site, project) = mixed_project();
    let first = project.run(Backend::Chromium, &[]).assert_exit(1).report().run;
    let second = project.run(Backend::Chromium, &["passes.test.yaml"]).assert_exit(0).report().run;
    assert_ne!(first, second);

    project.reprise(&["runs", "list"]).output().assert_exit(0).assert_mentions(&first).assert_mentions(&second);
    project.reprise(&["runs", "show", &first]).output().assert_exit(0).assert_mentions("Shipped");
    let unknown = project.reprise(&["runs", "show", "no-such-run"]).output();
    assert_ne!(unknown.assert_mentions("no-such-run").code, Some(0));
}

/// One test that passes, one that fails and one that is skipped.
fn mixed_project() -> (Site, Project) {
    let site = Site::start();
    site.page("/", &format!("<h1>Shop</h1><dl><dt>Status</dt><dd>{}</dd></dl>", MARKUP.replace('<', "&lt;")));
    let project = Project::new(&site);
    project.test("passes", "name: Fish & <chips>", &[r#"I open "/""#, r#"I see "Shop""#]);
    project.test("fails", "", &[r#"I open "/""#, r#"{then: the "Status" shows "Shipped", timeout: 500ms}"#]);
    project.test("rests", "skip: not today", &[r#"I open "/""#, r#"I see "Shop""#]);
    (site, project)
}

fn pictures(project: &Project) -> Vec<PathBuf> {
    let mut files = files_under(&project.path(".reprise/evidence"));
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jpg" || extension == "png"));
    files
}

#[test]
fn an_error_gives_sentences_that_work_when_pasted_and_says_what_is_there_instead() {
    let site = Site::start();
    let row = |name| format!("<tr><td>{name}<td><button onclick=\"hit('{name}')\">Edit</button>");
    let rest = r#"<a href="/">Help</a><button hidden>Undo</button><input aria-label="Town" value="Turku">"#;
    site.page("/", &format!("<table>{}{}</table>{rest}", row("Jug"), row("Mug")));
    let project = Project::configured(&site, &["timeout: 300ms"], "");
    let steps = [
        r#"I click "Edit""#,
        r#"I click the "Help" checkbox"#,
        r#"I type "x" into "Help""#,
        r#"I click "Undo""#,
        r#"I see "Turku""#,
        r#"I click "Hellp""#,
    ];
    for (number, step) in steps.iter().enumerate() {
        project.test(&format!("t{number}"), "", &[r#"I open "/""#, step, r#"I see "Done""#]);
    }
    let pasted = r#"I click the "Edit" button in the row "Mug""#;
    project.test("pasted", "", &[r#"I open "/""#, pasted, r#"I see "Done with Mug""#]);

    let output = Invocation::run(project.root(), Backend::Chromium, &[]).output();

    for advice in [
        pasted,
        "is of another kind",
        "is not editable",
        "but hidden",
        "is in the value of",
        r#"I click the "Help" link"#,
    ] {
        output.assert_mentions(advice);
    }
    assert_eq!(site.hit_lines(), ["POST Mug"]);
}
