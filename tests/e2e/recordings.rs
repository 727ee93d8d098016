//! The life of a recording's file. What replay does on a changed page is in `conformance/replay.yaml`.

use reprise_tests::{Backend, Project, Site};
use serde_json::Value;

const RECORDING: &str = "recordings/order.recording.yaml";
const PAGE: &str = r#"
    <label>Name <input id="name-1"></label>
    <button id="save-1" onclick="hit('save')">Save</button>
    <button id="send-1" onclick="hit('send')">Send</button>
    <button id="print-1" onclick="hit('print')">Print</button>"#;

on_both_protocols!(
    a_second_run_changes_no_byte,
    an_edit_changes_only_its_own_entry,
    a_merge_conflict_is_named_and_recorded_again,
    an_unknown_action_or_a_newer_version_is_refused,
);

fn a_second_run_changes_no_byte(backend: Backend) {
    let (site, project) = recorded(backend);
    let first = project.recording("order");
    assert!(first.contains("{{customer}} {{unique}}") && !first.contains("Lovelace"), "a value was recorded:\n{first}");
    assert_eq!(entries(&project)[2]["step"], r#"I click "Save""#);
    assert_eq!(entries(&project)[2]["action"], "click");

    project.run(backend, &[]).assert_exit(0);

    assert_eq!(project.recording("order"), first);
    assert_eq!(site.hit_lines(), ["POST save"]);
}

fn an_edit_changes_only_its_own_entry(backend: Backend) {
    let (site, project) = recorded(backend);
    let before = entries(&project);
    // With new ids, any entry that is recorded again comes out different.
    site.page("/", &PAGE.replace("-1", "-2"));

    project.replace("order.test.yaml", "Save", "Send");
    project.run(backend, &[]).assert_exit(0);

    let edited = entries(&project);
    assert_eq!(differing(&before, &edited), [2]);
    assert_eq!(edited[2]["step"], r#"I click "Send""#);

    project.replace("finish.steps.yaml", r#"I see "Done""#, r#"I see the "Print" button"#);
    project.run(backend, &[]).assert_exit(0);

    assert_eq!(differing(&edited, &entries(&project)), [3]);
    assert_eq!(site.hit_lines(), ["POST send", "POST send"]);
}

fn a_merge_conflict_is_named_and_recorded_again(backend: Backend) {
    let (_site, project) = recorded(backend);
    let sound = project.recording("order");
    project.write(RECORDING, &format!("<<<<<<< HEAD\n{sound}=======\n{sound}>>>>>>> main\n"));

    let output = project.run(backend, &[]);

    output.assert_exit(0);
    assert!(output.stderr.contains("order.recording.yaml"), "the damaged file is not named\n{output}");
    assert_eq!(project.recording("order"), sound);
}

fn an_unknown_action_or_a_newer_version_is_refused(backend: Backend) {
    let (site, project) = recorded(backend);
    let sound = project.recording("order");
    for (from, to) in [("action: click", "action: teleport"), ("version: 1", "version: 999")] {
        project.write(RECORDING, &sound);
        project.replace(RECORDING, from, to);

        project.run(backend, &[]).assert_exit(2).assert_mentions("order.recording.yaml");

        assert!(project.recording("order").contains(to), "the recording with {to:?} was overwritten");
        assert!(site.hits().is_empty(), "the test ran with {to:?}");
    }
}

fn recorded(backend: Backend) -> (Site, Project) {
    let site = Site::start();
    site.page("/", PAGE);
    let project = Project::configured(&site, &["variables: {customer: Lovelace}"], "");
    project.write("finish.steps.yaml", "steps:\n  - I see \"Done\"\n");
    project.test(
        "order",
        "",
        &[r#"I open "/""#, r#"I type "{{customer}} {{unique}}" into "Name""#, r#"I click "Save""#, "use: finish"],
    );
    project.run(backend, &[]).assert_exit(0);
    site.take_hits();
    (site, project)
}

fn entries(project: &Project) -> Vec<Value> {
    let recording: Value = serde_saphyr::from_str(&project.recording("order")).expect("a recording is YAML");
    assert_eq!(recording["version"], 1);
    let steps = recording["steps"].as_array().expect("a recording lists its steps");
    assert_eq!(steps.len(), 4, "{recording:#}");
    steps.clone()
}

fn differing(before: &[Value], after: &[Value]) -> Vec<usize> {
    before.iter().zip(after).enumerate().filter(|(_, (old, new))| old != new).map(|(index, _)| index).collect()
}
