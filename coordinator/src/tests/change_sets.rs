use super::*;
use crate::change_sets::Branch;
use crate::error::Error;
use reprise_domain::change_sets::set::{ChangeSetState, Decision};
use reprise_language::suite::SuiteOptions;

const FILE: &str = "home.test.yaml";

async fn with_a_stored_test() -> Server {
    let server = Server::start().await;
    server.services.projects.push(&server.admin, "shop", project(&[(FILE, STEPS)]), None).await.unwrap();
    server
}

async fn propose(server: &Server, branch: &str, expected: &str) -> Branch {
    let sets = &server.services.change_sets;
    let branch = sets.branch(&server.admin, "shop", branch).await.unwrap();
    sets.propose_file(&branch, FILE.to_owned(), Some(STEPS.replace("Products", expected)), String::new())
        .await
        .unwrap();
    branch
}

async fn on_main(server: &Server) -> String {
    server.services.projects.workspace("shop").await.unwrap().files()[FILE].clone()
}

#[tokio::test]
async fn a_proposal_reaches_main_only_once_it_is_accepted_and_merged() {
    let server = with_a_stored_test().await;
    let sets = &server.services.change_sets;
    let branch = propose(&server, "rename", "Catalogue").await;

    assert!(sets.end(&branch, ChangeSetState::Merged, None).await.is_err());
    sets.decide(&branch, Decision::Accept, &[(FILE, None)]).await.unwrap();
    assert_eq!(on_main(&server).await, STEPS);
    sets.end(&branch, ChangeSetState::Merged, None).await.unwrap();
    assert!(on_main(&server).await.contains("Catalogue"));
}

#[tokio::test]
async fn the_second_of_two_merges_of_one_file_is_refused() {
    let server = with_a_stored_test().await;
    let sets = &server.services.change_sets;
    let first = propose(&server, "one", "Catalogue").await;
    let second = propose(&server, "two", "Goods").await;
    for branch in [&first, &second] {
        sets.decide(branch, Decision::Accept, &[(FILE, None)]).await.unwrap();
    }

    sets.end(&first, ChangeSetState::Merged, None).await.unwrap();

    assert!(matches!(sets.end(&second, ChangeSetState::Merged, None).await, Err(Error::Outdated(_))));
    assert!(on_main(&server).await.contains("Catalogue"));
}

#[tokio::test]
async fn a_pass_on_the_branch_verifies_only_the_version_that_it_ran() {
    let server = with_a_stored_test().await;
    let branch = propose(&server, "rename", "Catalogue").await;
    let is_verified = async || server.services.change_sets.overview(&branch).await.unwrap().proposals[0].verified;
    let mut options = SuiteOptions::default();
    options.context.branch = Some("rename".to_owned());

    let run = server.services.runs.start(&server.admin, "shop", options, None).await.unwrap();
    let job = server.take("one").await;
    assert!(job.test.steps[1].text.contains("Catalogue") && !is_verified().await);
    server.end("one", &job.attempt, passed()).await;
    server.ended(&run).await;
    assert!(is_verified().await);

    propose(&server, "rename", "Goods").await;
    assert!(!is_verified().await);
}

#[tokio::test]
async fn a_failure_shows_beside_an_earlier_pass_until_the_next_pass() {
    let server = with_a_stored_test().await;
    let branch = propose(&server, "rename", "Catalogue").await;

    for (status, failures) in [(Status::Passed, 0), (Status::Failed, 1), (Status::Passed, 0)] {
        server.run_stored(Some("rename"), status).await;
        let proposal = server.services.change_sets.overview(&branch).await.unwrap().proposals.remove(0);
        assert_eq!((proposal.verified, proposal.failures.len()), (true, failures));
    }
}

#[tokio::test]
async fn a_merge_or_a_close_is_of_the_change_set_that_was_shown() {
    let server = with_a_stored_test().await;
    let sets = &server.services.change_sets;
    let branch = propose(&server, "rename", "Catalogue").await;
    let shown = sets.decide(&branch, Decision::Accept, &[(FILE, None)]).await.unwrap().version;
    let later = sets.propose_file(&branch, "new.test.yaml".into(), Some(STEPS.into()), String::new()).await.unwrap();

    assert!(matches!(sets.end(&branch, ChangeSetState::Merged, Some(&shown)).await, Err(Error::Outdated(_))));
    sets.end(&branch, ChangeSetState::Closed, Some(&later.version)).await.unwrap();
    propose(&server, "rename", "Catalogue").await;
    assert!(matches!(sets.end(&branch, ChangeSetState::Closed, Some(&later.version)).await, Err(Error::Outdated(_))));
}
