//! Which tests a run takes, and where it sends them.

use reprise_tests::{Backend, Invocation, Project, Site};

const ALL: [&str; 5] = ["account/login", "account/profile", "cart/add", "cart/pay", "home"];

#[test]
fn paths_tags_and_plans_select_tests() {
    let (site, project) = shop();
    let selections: [(&[&str], &[&str]); 7] = [
        (&[], &ALL),
        (&["cart"], &["cart/add", "cart/pay"]),
        (&["home.test.yaml", "account/login.test.yaml"], &["account/login", "home"]),
        (&["--tag", "slow"], &["account/profile", "cart/pay"]),
        (&["--exclude-tag", "slow"], &["account/login", "cart/add", "home"]),
        (&["--tag", "critical", "--exclude-tag", "slow"], &["account/login"]),
        (&["--plan", "smoke"], &["account/login", "cart/pay"]),
    ];
    for (args, expected) in selections {
        let report = project.run(Backend::Chromium, args).assert_exit(0).report();

        assert_eq!(report.ids(), expected, "reported for {args:?}");
        assert_eq!(visited(&site), expected, "run for {args:?}");
    }
}

#[test]
fn shards_run_every_test_once_between_them() {
    let (site, project) = shop();
    for shard in ["1/2", "2/2"] {
        project.run(Backend::Chromium, &["--shard", shard]).assert_exit(0);
    }
    assert_eq!(visited(&site), ALL);
}

#[test]
fn the_first_environment_is_the_default_and_options_override_it() {
    let local = Site::start();
    let staging = Site::start();
    let second = format!("  staging:\n    base_url: {}\n    variables: {{customer: grace}}\n", staging.url());
    let project = Project::configured(&local, &["variables: {customer: ada}"], &second);
    project.test("visit", "", &[r#"I open "/hit/{{customer}}""#, r#"I see "Done""#]);

    project.run(Backend::Chromium, &[]).assert_exit(0);
    project.run(Backend::Chromium, &["--env", "staging"]).assert_exit(0);
    project.run(Backend::Chromium, &["--base-url", &staging.url()]).assert_exit(0);

    assert_eq!(local.hit_lines(), ["GET ada"]);
    assert_eq!(staging.hit_lines(), ["GET grace", "GET ada"]);
}

#[test]
fn the_root_is_the_folder_of_the_settings_or_else_the_current_one() {
    let site = Site::start();
    let steps = [r#"I open "/hit/visit""#, r#"I see "Done""#];

    let project = Project::new(&site);
    project.test("cart/add", "", &steps);
    let from_below = Invocation::run(&project.path("cart"), Backend::Chromium, &["--json"]).output();
    assert_eq!(from_below.assert_exit(0).report().ids(), ["cart/add"]);
    assert!(project.path("recordings/cart/add.recording.yaml").is_file());

    let bare = Project::empty();
    bare.test("add", "", &steps);
    assert_eq!(bare.run(Backend::Chromium, &["--base-url", &site.url()]).assert_exit(0).report().ids(), ["add"]);
}

fn shop() -> (Site, Project) {
    let site = Site::start();
    let project = Project::configured(&site, &[], "plans:\n  smoke: {tags: [critical]}\n");
    let tags = ["tags: [critical]", "tags: [slow]", "", "tags: [critical, slow]", ""];
    for (id, tags) in ALL.into_iter().zip(tags) {
        project.test(id, tags, &[&format!(r#"I open "/hit/{id}""#), r#"I see "Done""#]);
    }
    (site, project)
}

fn visited(site: &Site) -> Vec<String> {
    let mut names: Vec<String> = site.take_hits().into_iter().map(|hit| hit.name).collect();
    names.sort();
    names
}
