//! The commands that help to set up: `init`, `doctor` and `completions`.

use reprise_tests::{Project, files_under};

#[test]
fn init_writes_a_project_that_passes_check() {
    let project = Project::empty();

    project.reprise(&["init"]).output().assert_exit(0);

    assert!(project.path("reprise.yaml").is_file());
    let files = files_under(project.root());
    assert!(files.iter().any(|file| file.to_string_lossy().ends_with(".test.yaml")), "no test among {files:?}");
    project.reprise(&["check"]).output().assert_exit(0);
}

#[test]
fn init_keeps_settings_that_exist() {
    let project = Project::empty();
    project.write("reprise.yaml", "project: mine\n");

    project.reprise(&["init"]).output();

    assert_eq!(project.read("reprise.yaml"), "project: mine\n");
}

#[test]
fn doctor_is_content_where_the_browsers_are_installed() {
    let project = Project::empty();

    let output = project.reprise(&["doctor"]).output();

    let text = output.assert_exit(0).to_string().to_lowercase();
    assert!(text.contains("chromium") && text.contains("firefox"), "{output}");
}

#[test]
fn doctor_says_how_to_install_a_missing_browser() {
    let project = Project::empty();

    let output =
        project.reprise(&["doctor"]).env("REPRISE_CHROMIUM", "/nonexistent").env("PATH", project.root()).output();

    output.assert_mentions("install").assert_mentions("chromium");
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let project = Project::empty();

    let output = project.reprise(&["completions", "bash"]).output();

    output.assert_exit(0);
    for word in ["complete ", "doctor", "--exclude-tag"] {
        assert!(output.stdout.contains(word), "the script lacks {word:?}");
    }
}
