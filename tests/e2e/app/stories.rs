//! Reprise tests its own app: the tests are in `tests/app`.

use std::path::Path;

use reprise_tests::team::{ADMIN_TOKEN, Team};
use reprise_tests::{App, Backend, Project, Site};

use super::subject;

const AXE: &str = "../.tools/npm/lib/node_modules/axe-core/axe.min.js";
/// Snapshots are the tested page's own markup, so frames are left out.
const AUDIT: &str = r#";
    document.querySelectorAll("details").forEach((panel) => panel.open = true);
    const faults = (await axe.run({iframes: false})).violations.map((fault) => `${fault.id}: ${fault.nodes[0].html}`);
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
    if (faults.length) throw new Error(faults.join("; "));"#;

fn run(stories: &Project, site: &Site, (url, token): (&str, &str), args: &[&str], count: usize) {
    stories.write("reprise.yaml", &stories.read("reprise.yaml").replace("SITE_URL", &site.url()));
    let run = stories.prepare_run(Backend::Chromium, args).args(&["--base-url", url]);
    run.env("APP_TOKEN", token).output().report().assert_all_passed(count);
}

#[test]
fn a_repair_and_a_mark_each_turn_a_red_run_green_and_axe_finds_nothing_on_the_way() {
    let (site, project) = subject();
    let stories = Project::copy_of("tests/app");
    let app = App::on(&project);

    run(&stories, &site, (&app.url, &app.token), &["--tag", "local"], 3);

    assert_eq!(site.hit_lines(), ["POST order"]);
    project.replace("total.test.yaml", r#"shows "13" # with delivery"#, r#"shows "14""#);
    project.run(Backend::Chromium, &[]).assert_exit(1);
    let axe = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(AXE)).expect("run infra/install test");
    stories.write("axe.js", &(axe + AUDIT));
    let lists = ["", "changes", "todos", "heals", "lessons", "fleet", "settings", "settings/file?path=save.test.yaml"];
    let reports = ["trust", "strength", "sensitivity", "gaps", "history", "health", "maintenance"]
        .map(|report| format!("trust?report={report}"));
    let of_a_run = ["", "/tests", "/timeline", "/chat", "/replay?test=total", "/replay?test=save&step=2"];
    let paths =
        lists.map(str::to_owned).into_iter().chain(reports).chain(of_a_run.map(|page| format!("runs/last{page}")));
    let visit = |path| format!("  - I open \"/{path}\"\n  - I see \"Lessons\"\n  - I run the script \"axe.js\"\n");
    stories.write("axe.test.yaml", &format!("steps:\n  - use: enter\n{}", String::from_iter(paths.map(visit))));
    run(&stories, &site, (&app.url, &app.token), &["axe"], 1);
}

#[test]
fn a_team_signs_in_sets_up_and_starts_a_plan_on_postgresql() {
    let (site, project) = subject();
    let team = Team::on_services(&[("REPRISE_SLOTS", "1")]);
    team.sign_in(project.reprise(&["tests", "push", "--main"])).output().assert_exit(0);

    run(&Project::copy_of("tests/app"), &site, (&team.url, ADMIN_TOKEN), &["--tag", "server"], 1);

    let app = App::signed_in(&team.url, ADMIN_TOKEN);
    for path in [
        "/?standing=broken&q=totals",
        "/todos",
        "/heals",
        "/lessons",
        "/fleet",
        "/settings/tokens",
        "/settings/connections",
    ] {
        app.page(path);
    }
}
