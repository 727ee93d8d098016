//! From a change to the shop on a branch, through an agent's fix and a person's review, to a green main.

use super::{Desk, HEAD};
use axum::body::{Body, to_bytes};
use axum::response::Response;
use reprise_tests::outside::{GitHub, Pull};
use reprise_tests::team::{ADMIN_TOKEN, Team};
use reprise_tests::{Agent, App, Project, Server};
use serde_json::json;

const BRANCH: &str = "feature/SHOP-42-contact";

async fn reworded(response: Response) -> Response {
    let (mut parts, body) = response.into_parts();
    parts.headers.remove("content-length");
    let page = to_bytes(body, usize::MAX).await.expect("a page is whole");
    Response::from_parts(
        parts,
        Body::from(String::from_utf8_lossy(&page).replace("Message sent", "Your message was sent")),
    )
}

#[test]
fn a_branch_s_fix_is_proposed_verified_accepted_and_merged() {
    let shop = Server::start(reprise_shop::app());
    let preview = Server::start(reprise_shop::app().layer(axum::middleware::map_response(reworded)));
    let github = GitHub::start();
    let team = Team::on_services(&[("REPRISE_SLOTS", "2"), ("REPRISE_PUBLIC_URL", "https://reprise.example.test")]);
    let desk = Desk { team: &team, project: Project::copy_of("examples/shop/project") };
    desk.project.replace("reprise.yaml", "http://127.0.0.1:8000", &format!("{}\n    timeout: 1s", shop.url()));
    desk.ok(&["tests", "push", "--main"]);
    desk.reprise(&["secrets", "set", "SHOP_PASSWORD"]).input(reprise_shop::DEMO_PASSWORD).output().assert_exit(0);
    let app = App::signed_in(&team.url, ADMIN_TOKEN);
    let fields = [
        "kind=github",
        "name=github",
        "repository=acme/shop",
        &format!("token={}", GitHub::TOKEN),
        &format!("url={}", github.url()),
    ];
    assert!(!app.send("/settings/connections", &fields).assert_shows("github is connected").1.contains(GitHub::TOKEN));
    desk.ok(&["run", "--stored", "contact"]);

    github.open(Pull { number: 7, branch: BRANCH.into(), base: "main".into(), head: HEAD.into(), ..Pull::default() });
    let until_status = |state: &str, words: &str| {
        team.until(words, || {
            github
                .statuses(HEAD)
                .last()
                .is_some_and(|status| status.state == state && status.description.contains(words))
        });
    };
    let job = || desk.in_actions(BRANCH, &["contact", "--base-url", &preview.url()]);
    let failed = job().assert_exit(1).report();
    failed.assert_verdict("needs_attention").only_finding().assert_is("tests_to_update", "outdated_test");
    until_status("failure", "Needs attention");

    let mut agent = Agent::start(team.reprise(&["mcp", "--base-url", &preview.url()]));
    let of_test = json!({"run": failed.run, "test": "contact"});
    assert_eq!(agent.call("diagnose", of_test.clone())["diagnosis"]["cause"], "outdated_test");
    assert_eq!(agent.try_call("read_evidence", of_test)["content"][1]["type"], "image");
    let old = agent.call("read_test", json!({"id": "contact"}));
    let steps = Vec::from_iter(
        old["text"].as_str().unwrap().lines().filter_map(|line| Some(line.strip_prefix("  - ")?.split_once(": ")?.1)),
    );
    agent.call("start_session", json!({"test": "contact", "branch": BRANCH}));
    agent.call("try_steps", json!({"steps": steps[..5]}));
    let sending = agent.confirmed("try_steps", json!({"steps": steps[5..]}));
    let tried = agent.call("try_steps", sending);
    assert!(
        tried["steps"][1]["status"] == "failed" && tried["page"].to_string().contains("Your message was sent"),
        "{tried:#}"
    );
    agent.call("try_steps", json!({"steps": [r#"I see the "Your message was sent" heading"#, steps[7], steps[8]]}));
    let keeping = agent.confirmed("keep_session", json!({"note": "The heading is reworded."}));
    let kept = agent.call("keep_session", keeping);
    assert!(kept["proposal"]["verified"] == true && kept["proposal"]["state"] == "proposed", "{kept:#}");

    until_status("pending", "1 proposal to review");
    job().assert_exit(0);
    until_status("pending", "1 proposal to review. Verified");
    assert!(github.statuses(HEAD).iter().all(|status| status.state != "success"));
    let page = "/changes?project=shop&branch=SHOP-42";
    let version = app.page(page).assert_shows("Verified in a browser").between(r#"name="version" value=""#, "\"");
    app.send(page, &["do=accept", "path=contact.test.yaml", &format!("version={version}")]).assert_status(200);
    until_status("success", "Verified");
    assert!(Desk::pulled(&team).project.read("contact.test.yaml").contains("Message sent"));

    let merging = app.page(page).between("do\" value=\"verify", "Merge into main");
    let version = merging.split_once(r#"name="version" value=""#).unwrap().1.split_once('"').unwrap().0;
    app.send(page, &["do=merge", &format!("version={version}")]).assert_status(200).assert_shows("Merged by admin");
    desk.ok(&["secrets", "allow", "SHOP_PASSWORD", &preview.url()]);
    desk.ok(&["run", "--stored", "--base-url", &preview.url(), "--json"]).report().assert_verdict("verified");
    team.until("the comment is up to date", || {
        github.comments(7).first().is_some_and(|comment| comment.contains("Verified") && !comment.contains("Pending"))
    });
    assert!(
        github.comments(7).len() == 1 && github.statuses(HEAD)[0].url.starts_with("https://reprise.example.test/runs/")
    );
    assert_eq!(github.refusals(), [""; 0]);
}
