//! A repair or a mark holds in the next run, or is refused.

use super::*;
use crate::error::Error;
use reprise_domain::change_sets::set::{ChangeSetState, Decision};
use reprise_domain::workspace::Recorded;
use reprise_language::lessons::Pin;

const BUYING: &str = "steps:\n  - I click \"Buy\"\n  - I see \"{{product}} added\"\n";
const BUY: &str = "steps:\n  - I open \"/\"\n  - {use: buying, with: {product: Mug}}\n  - I see \"Cart\"\n";

async fn after_a_run() -> (Server, Run) {
    let server = Server::start().await;
    let mut files = project(&[("buy.test.yaml", BUY), ("buying.steps.yaml", BUYING)]);
    files.recordings.insert("buy".into(), healed("Buy", "Purchase"));
    server.services.projects.push(&server.admin, "shop", files, None).await.unwrap();
    let (run, _) = server.run_stored(None, Status::Passed).await;
    (server, run)
}

async fn next_steps(server: &Server) -> Vec<Step> {
    server.run_stored(Some("repairs"), Status::Passed).await.1
}

fn wait(seconds: u32, until: Option<&str>) -> Repair {
    Repair::Wait { seconds, until: until.map(str::to_owned) }
}

fn wait_of(step: &Step) -> Option<u64> {
    Some(step.guidance.as_ref()?.wait?.as_secs())
}

#[tokio::test]
async fn a_correction_a_pin_and_a_wait_can_use_a_shared_step_s_argument() {
    let (server, run) = after_a_run().await;

    server.mark(&run, 3, r#"I see "{{product}} is in the cart""#).await.unwrap();
    server.repair(&run, 2, Repair::Locate(0, r#"the "Buy {{product}}" button"#.into()), None).await.unwrap();
    server.repair(&run, 2, wait(9, Some(r#""{{product}}" is visible"#)), None).await.unwrap();

    let steps = next_steps(&server).await;
    let guidance = steps[1].guidance.clone().unwrap();
    assert_eq!(steps[2].bound, r#"I see "Mug is in the cart""#);
    assert_eq!(guidance.first[0].0, r#"I wait until "Mug" is visible"#);
    assert!(matches!(&guidance.pins[&0], Pin::Locator(target) if target.words() == Some("Buy Mug")));
}

#[tokio::test]
async fn what_would_stop_or_miss_the_next_run_is_refused() {
    let (server, run) = after_a_run().await;

    for (repair, why) in [
        (Repair::Edit(r#"I clik "Buy""#.into()), "not a sentence"),
        (Repair::Edit(r#"I click "{{prodct}}""#.into()), "unknown placeholder"),
        (Repair::Locate(0, r#"the "{{prodct}}" button"#.into()), "unknown placeholder"),
        (Repair::Locate(0, "#buy[".into()), "not a CSS selector"),
        (wait(5, Some(r#""{{prodct}}" is gone"#)), "unknown placeholder"),
    ] {
        let refusal = server.repair(&run, 2, repair, None).await.unwrap_err().to_string();
        assert!(refusal.contains(why), "{refusal}");
    }
    assert!(server.mark(&run, 3, r#"I see "{{prodct}}""#).await.is_err());
    assert!(server.services.change_sets.list("shop").await.unwrap().is_empty());
}

#[tokio::test]
async fn an_old_run_changes_a_line_only_as_its_reader_has_seen_it() {
    const EDITED: &str = r#"I see "Basket""#;
    let (server, run) = after_a_run().await;
    server.repair(&run, 4, Repair::Edit(EDITED.into()), None).await.unwrap();

    for repair in [Repair::Edit(r#"I see "Bag""#.into()), wait(7, None)] {
        assert!(matches!(server.repair(&run, 4, repair, None).await, Err(Error::Outdated(_))));
    }
    server.repair(&run, 4, wait(7, None), Some(EDITED)).await.unwrap();

    let step = next_steps(&server).await.remove(3);
    assert_eq!((step.text.as_str(), wait_of(&step)), (EDITED, Some(7)));
}

#[tokio::test]
async fn a_mark_that_is_sent_again_is_applied_again_once_its_fix_has_gone() {
    let (server, run) = after_a_run().await;
    let sets = &server.services.change_sets;
    let branch = sets.branch(&server.admin, "shop", "repairs").await.unwrap();

    for step in [3, 4] {
        let first = server.mark(&run, step, r#"I see "Done""#).await.unwrap();
        assert_eq!(server.mark(&run, step, r#"I see "Done""#).await.unwrap().id, first.id);
        sets.end(&branch, ChangeSetState::Closed, None).await.unwrap();
        server.mark(&run, step, r#"I see "Done""#).await.unwrap();
        assert_eq!(next_steps(&server).await[step as usize - 1].bound, r#"I see "Done""#);
    }
}

#[tokio::test]
async fn a_new_wait_replaces_the_old_one_and_follows_an_accepted_heal() {
    let (server, run) = after_a_run().await;
    let Services { change_sets: sets, projects, corrections, .. } = &*server.services;
    server.repair(&run, 2, wait(60, None), None).await.unwrap();
    assert!(server.repair(&run, 2, wait(5, None), None).await.unwrap().contains("replaces the wait"));
    let branch = sets.branch(&server.admin, "shop", "repairs").await.unwrap();
    sets.decide(&branch, Decision::Accept, &[("lessons/buy.lessons.yaml", None)]).await.unwrap();
    sets.end(&branch, ChangeSetState::Merged, None).await.unwrap();
    let workspace = projects.workspace("shop").await.unwrap();
    let shown = workspace.healed().into_iter().flat_map(Recorded::pending_heals).next().unwrap();
    assert!(workspace.check_heal(&shown.test, 2, &shown.version()).is_ok());
    assert!(workspace.check_heal(&shown.test, 2, "another").is_err());

    projects.edit(&server.admin, "shop", move |workspace| workspace.accept_heal(&shown.test, 2)).await.unwrap();

    let step = next_steps(&server).await.remove(1);
    assert_eq!((step.text.as_str(), wait_of(&step)), (r#"I click "Purchase""#, Some(5)));
    assert!(!corrections.lessons("shop").await.unwrap()[0].has_lapsed);
    let by_hand = Some(BUYING.to_owned());
    projects.edit(&server.admin, "shop", |workspace| workspace.write("buying.steps.yaml", by_hand)).await.unwrap();
    assert!(corrections.lessons("shop").await.unwrap()[0].has_lapsed);
}

#[tokio::test]
async fn a_pin_does_not_follow_words_that_may_name_another_element() {
    let (server, run) = after_a_run().await;
    server.repair(&run, 2, Repair::Locate(0, "#order".into()), None).await.unwrap();

    let done = server.repair(&run, 2, Repair::Edit(r#"I click "Draft""#.into()), None).await.unwrap();

    assert!(done.contains("lapse"), "{done}");
    assert_eq!(next_steps(&server).await[1].guidance, None);
}
