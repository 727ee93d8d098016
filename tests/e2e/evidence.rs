//! What a project's evidence folder holds, and how it is kept small.

use reprise_tests::{Backend, Project, Site, files_under};

fn styled_project(site: &Site) -> Project {
    let rules = String::from_iter((0..200).map(|n| format!(".c{n} {{ margin-left: {n}px }}")));
    site.page("/", &format!(r#"<style>{rules}</style><button onclick="hit('save')">Save</button>"#));
    let project = Project::new(site);
    project.test("save", "", &[r#"I open "/""#, r#"I click "Save""#, r#"I see "Done""#]);
    project
}

#[test]
fn a_pages_own_styles_are_stored_once_beside_the_snapshots_that_import_them() {
    let site = Site::start();
    let project = styled_project(&site);
    let report = project.run(Backend::Chromium, &[]).report();

    let folder = project.path(&format!(".reprise/evidence/{}", report.run));
    let sheets = Vec::from_iter(std::fs::read_dir(folder.join("sheets")).unwrap().map(|entry| entry.unwrap().path()));
    let [sheet] = &sheets[..] else { panic!("{sheets:?}") };
    assert!(std::fs::read_to_string(sheet).unwrap().contains(".c199"));
    let import = format!("@import \"sheets/{}\"", sheet.file_name().unwrap().display());
    for step in [1, 3] {
        let snapshot = project.read(report.test("save").step(step).snapshot.as_ref().unwrap());
        assert!(snapshot.contains(&import) && !snapshot.contains(".c199") && !snapshot.contains("<base"), "{snapshot}");
    }
}

#[test]
fn pruning_keeps_what_is_young_and_each_tests_last_pass() {
    let site = Site::start();
    let project = styled_project(&site);
    let run = || project.run(Backend::Chromium, &[]).report().run;
    let has_files = |run: &String| !files_under(&project.path(&format!(".reprise/evidence/{run}"))).is_empty();
    let (first, second) = (run(), run());

    project.reprise(&["runs", "prune", "--older-than", "1h"]).output().assert_exit(0).assert_mentions("0 attempts");
    project.reprise(&["runs", "prune"]).output().assert_exit(0).assert_mentions("1 attempt");
    assert_eq!([&first, &second].map(has_files), [false, true]);

    project.write("reprise.yaml", &format!("keep_evidence: 1ms\n{}", project.read("reprise.yaml")));
    let third = run();
    assert_eq!([&second, &third].map(has_files), [false, true]);
}
