//! What each repair makes of the next run.

use reprise_tests::{App, Backend, Project, Report};

use super::subject;

fn run(project: &Project, test: &str) -> Report {
    project.run(Backend::Chromium, &[test]).report()
}

#[track_caller]
fn repair(app: &App, report: &Report, step: usize, fields: &[&str]) {
    let path = format!("/runs/{}/replay?test={}&step={step}", report.run, report.tests[0].id);
    app.send(&path, fields).assert_status(200).assert_shows("Saved for the next run");
}

#[test]
fn a_pin_outranks_the_words_only_while_its_element_is_on_screen() {
    let (site, project) = subject();
    let app = App::on(&project);
    let failed = run(&project, "save");

    repair(&app, &failed, 2, &["do=locate", "locator=#order"]);
    run(&project, "save").assert_all_passed(1);
    site.page("/save/", r#"<button onclick="hit('order')">Save</button><button id="order" hidden>Save</button>"#);
    run(&project, "save").assert_all_passed(1);
    site.page("/save/", r#"<button onclick="hit('draft')">Save</button><a id="order" onclick="hit('order')">Send</a>"#);
    run(&project, "save").assert_all_passed(1);

    assert_eq!(site.hit_lines(), ["POST order"; 3]);

    project.reprise(&["runs", "mark", "last", "--step", "2", "--kind", "false-pass"]).output().assert_exit(0);
    run(&project, "save").assert_status("save", "failed");
    repair(&app, &failed, 2, &["do=locate", "locator=#order"]);
    run(&project, "save").assert_all_passed(1);
}

#[test]
fn an_element_that_is_ruled_out_is_not_clicked_even_when_it_is_the_only_one() {
    let (site, project) = subject();
    let app = App::on(&project);
    let failed = run(&project, "save");

    repair(&app, &failed, 2, &["do=rule_out", "element=0"]);
    run(&project, "save").assert_all_passed(1);
    site.page(
        "/save/",
        r#"<section><h2>Draft</h2><button>Discard</button></section>
           <section><h2>Order</h2><button onclick="hit('order')">Save</button></section>"#,
    );
    run(&project, "save").assert_all_passed(1);
    for heading in ["Draft", "Unsent"] {
        site.page(
            "/save/",
            &format!(r#"<section><h2>{heading}</h2><p><button onclick="hit('draft')"><b>Save</b></button></section>"#),
        );
        run(&project, "save").assert_status("save", "failed");
    }

    assert_eq!(site.hit_lines(), ["POST order"; 2]);
}

#[test]
fn an_edit_keeps_the_comments_and_a_bad_one_changes_nothing() {
    let (_site, project) = subject();
    let app = App::on(&project);
    let failed = run(&project, "total");
    let before = project.read("total.test.yaml");

    let refused = app.send("/runs/last/replay?test=total", &["do=edit", r#"sentence=I see "Cart"#]);
    refused.assert_status(422).assert_shows("quote");
    assert_eq!(project.read("total.test.yaml"), before);

    repair(&app, &failed, 2, &["do=edit", r#"sentence=the "Total" shows "13""#]);
    assert_eq!(project.read("total.test.yaml"), before.replace("12", "13"));
    run(&project, "total").assert_all_passed(1);
}

#[test]
fn a_wait_gives_the_step_the_page_that_it_waited_for() {
    let (site, project) = subject();
    let page = r#"<p id="wait">Adding up</p><dl><dt>Total</dt><dd id="sum">0</dd></dl>"#;
    site.page("/total/", page);
    let app = App::on(&project);
    let failed = run(&project, "total");

    repair(&app, &failed, 2, &["do=wait", "seconds=60", r#"until="Adding up" is gone"#]);
    site.page(
        "/total/",
        &format!("{page}<script>setTimeout(() => {{ wait.remove(); sum.innerText = 12 }}, 3000)</script>"),
    );

    run(&project, "total").assert_all_passed(1);
}

#[test]
fn an_accepted_failure_stays_visible_and_covers_no_other() {
    let (site, project) = subject();
    project.replace("total.test.yaml", "tags:", "  - I see \"Cart\"\ntags:");
    let app = App::on(&project);
    let failed = run(&project, "total");

    app.send("/runs/last/replay?test=total", &["do=accept", "why= "]).assert_status(422);
    repair(&app, &failed, 2, &["do=accept", "why=Delivery is wrong until SHOP-12"]);
    let output = project.reprise(&["run", "total", "--no-reruns"]).output();
    output.assert_exit(0).assert_mentions("SHOP-12");
    app.page("/runs/last").assert_shows("Accepted failure").assert_shows("SHOP-12");

    site.page("/total/", "<h1>Cart</h1><dl><dt>Total</dt><dd>130</dd></dl>");
    run(&project, "total").assert_status("total", "failed");
    site.page("/total/", "<h1>Cart</h1><dl><dt>Total</dt><dd>13</dd></dl>");
    project.replace("total.test.yaml", "  - I see \"Cart\"\n", "");
    run(&project, "total").assert_status("total", "not_verified");
}

#[test]
fn an_accepted_absence_does_not_cover_other_words_in_its_place() {
    let (site, project) = subject();
    let answer =
        |words: &str| site.page("/save/", &format!(r#"<h1>Pay</h1><button onclick="say('{words}')">Save</button>"#));
    project.replace("save.test.yaml", "tags:", "  - I see \"Pay\"\ntags:");
    answer("Order 1041 placed");
    let app = App::on(&project);
    let failed = run(&project, "save");

    repair(&app, &failed, 3, &["do=accept", "why=The wording changed"]);
    answer("Order 1042 placed");
    project.run(Backend::Chromium, &["save", "--junit", "junit.xml"]).assert_exit(0);
    assert!(project.read("junit.xml").contains("Accepted failure (The wording changed)"));
    answer("Payment declined");
    run(&project, "save").assert_status("save", "failed");
}
