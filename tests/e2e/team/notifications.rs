//! The outbox, its channels, and schedules.

use super::Desk;
use data_encoding::BASE64;
use hmac::{Hmac, Mac};
use reprise_tests::outside::{Slack, Teams, Trouble};
use reprise_tests::team::{Team, get, output};
use reprise_tests::{Service, Site};
use serde_json::Value;
use std::process::Command;

const KEY: &[u8] = b"a signing secret of some length";

#[test]
fn each_channel_gets_one_message_a_run_though_its_coordinator_is_killed_after_the_review() {
    let site = Site::start();
    let slack = Slack::start();
    let teams = Teams::start();
    let (mailpit, smtp) = Service::mailpit();
    let mut team = Team::on_services(&[("REPRISE_SLOTS", "1")]);
    let desk = Desk::with_tests(&team, &site, &["cart"]);
    desk.project.replace(
        "cart.test.yaml",
        "steps:",
        "name: \"<!channel> @here <at>All</at>\\r\\nBcc: spy@example.test\"\nsteps:",
    );
    desk.connect(&["slack"], &[&slack.url()]);
    desk.connect(&["teams", "--only-failures"], &[&teams.url()]);
    desk.connect(
        &["email", "--from", "reprise@example.test", "--to", "qa@example.test"],
        &[&format!("smtp://127.0.0.1:{smtp}")],
    );
    desk.connect(&["webhook"], &[&format!("{}/hit/ended", site.url()), "", &format!("whsec_{}", BASE64.encode(KEY))]);
    slack.set_down(true);
    teams.set_down(true);
    desk.ok(&["run", "--commit", "aaa"]);
    desk.reprise(&["sensitivity"]).output().assert_exit(0);
    site.page("/cart", "<p>out of order");
    let failed =
        desk.reprise(&["run", "--commit", "bbb", "--no-reruns", "--json"]).output().assert_exit(1).report().run;
    let project = desk.project;
    team.server = None;
    slack.set_down(false);
    teams.set_down(false);
    slack.trouble(Trouble::Limited(2));
    team.restart();

    let desk = Desk { team: &team, project };
    let listed = || desk.ok(&["connections", "list", "--json"]).json();
    team.until("nothing waits", || {
        listed()
            .as_array()
            .unwrap()
            .iter()
            .all(|connection| connection["waiting"] == 0 && connection["error"].is_null())
    });
    assert_eq!((slack.messages().len(), slack.too_fast(), slack.early_retries(), teams.messages().len()), (2, 0, 0, 1));
    assert_eq!([slack.refusals(), teams.refusals()].concat(), [""; 0]);
    let said = slack.messages()[1].to_string();
    assert!(
        said.contains("New regressions: cart")
            && said.contains("&lt;!channel&gt;")
            && !said.contains("@here")
            && !teams.messages()[0].to_string().contains("<at>"),
        "{said}"
    );
    // The one being sent as its coordinator died may come twice, under the same id.
    let mail: Value = serde_json::from_str(&get(&format!("{}/api/v1/messages", mailpit.url()), &[]).1).unwrap();
    let ids = std::collections::BTreeSet::from_iter(
        mail["messages"].as_array().unwrap().iter().map(|message| message["MessageID"].to_string()),
    );
    assert!(
        ids.len() == 2
            && mail["messages"][0]["Subject"].as_str().unwrap().starts_with("fixture on local. ")
            && !mail["messages"][0]["Bcc"].to_string().contains("spy"),
        "{mail:#}"
    );
    let (_, raw) = get(&format!("{}/api/v1/message/latest/raw", mailpit.url()), &[]);
    assert!(raw.contains("Received: from example.test "), "the greeting names the sender's domain: {raw}");
    let hit = site.hits().pop().unwrap();
    let signed =
        format!("{}.{}.{}", hit.header("webhook-id").unwrap(), hit.header("webhook-timestamp").unwrap(), hit.body);
    let signature = Hmac::<sha2::Sha256>::new_from_slice(KEY).unwrap().chain_update(signed).finalize().into_bytes();
    assert!(
        hit.header("webhook-signature") == Some(&format!("v1,{}", BASE64.encode(&signature)))
            && hit.body.contains(&failed)
    );

    desk.connect(&["slack"], &[&format!("{}-revoked", slack.url())]);
    let refused = desk.reprise(&["connections", "test", "slack"]).output();
    assert!(!format!("{}{}", refused.assert_exit(2).assert_mentions("404"), listed()).contains("stand-in-secret"));
}

#[test]
fn a_schedule_fires_once_with_two_coordinators() {
    let site = Site::start();
    let team = Team::on_services(&[("REPRISE_SLOTS", "1")]);
    let _other = Team::beside(&team);
    let desk = Desk::with_tests(&team, &site, &["cart"]);
    for wrong in [&["61 * * * *"][..], &["0 6 * * *", "--zone", "Paris"], &["0 6 * * *", "--plan", "none"]] {
        desk.reprise(&["schedules", "add", "nightly"]).args(wrong).output().assert_exit(2);
    }
    desk.ok(&["schedules", "add", "nightly", "0 0 29 2 *", "--zone", "Asia/Tokyo"]).assert_mentions("-02-28T15:00:00Z");
    let schedule = || desk.ok(&["schedules", "list", "--json"]).json()[0].clone();
    let make_due = |at: u32| {
        output(Command::new("psql").args([
            &team.variables["REPRISE_DATABASE_URL"],
            "-c",
            &format!("UPDATE schedules SET due_at = {at}"),
        ]))
    };
    // The same time twice is what a coordinator leaves that dies between starting the run and noting that.
    for (due_at, runs) in [(1000, 1), (1000, 1), (2000, 2)] {
        make_due(due_at);
        team.until("it has fired", || schedule()["due_at"] != due_at);
        desk.ok(&["runs", "watch", schedule()["last_run"].as_str().unwrap()]);
        assert_eq!(desk.ok(&["runs", "list", "--json"]).json().as_array().unwrap().len(), runs);
    }
}
