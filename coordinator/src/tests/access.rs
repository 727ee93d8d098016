use super::*;
use crate::error::Error;
use reprise_domain::access::{ProjectScope, TokenRole};

fn only(project: &str) -> ProjectScope {
    [project.to_owned()].into_iter().collect()
}

#[tokio::test]
async fn revoking_a_token_ends_its_calls_and_its_sessions() {
    let server = Server::start().await;
    let auth = &server.services.auth;
    let token = auth.create_token(&server.admin, "ci", TokenRole::Member, only("shop")).await.unwrap();
    let caller = auth.identify(token.text.expose()).await.unwrap();
    let session = auth.begin_session(&caller).await.unwrap();
    assert!(auth.resume_session(session.expose()).await.unwrap().is_some());

    auth.revoke_token(&server.admin, "ci", false).await.unwrap();

    assert!(matches!(auth.reconfirm(&caller).await, Err(Error::Unauthenticated(_))));
    assert!(auth.resume_session(session.expose()).await.unwrap().is_none());
}

#[tokio::test]
async fn a_token_reaches_no_further_than_its_projects() {
    let server = Server::start().await;
    let auth = &server.services.auth;
    let run = server.submit(project(&[("a.test.yaml", STEPS)])).await;
    let token = auth.create_token(&server.admin, "blog", TokenRole::Admin, only("blog")).await.unwrap();
    let stranger = auth.identify(token.text.expose()).await.unwrap();

    let widened = auth.create_token(&stranger, "all", TokenRole::Member, ProjectScope::default()).await;
    let pushed = server.services.projects.push(&stranger, "shop", project(&[("a.test.yaml", STEPS)]), None).await;
    let seen = server.services.results.check_scope(&run, &stranger.token.scope).await;

    assert!(matches!(
        (widened, pushed, seen),
        (Err(Error::Forbidden(_)), Err(Error::Forbidden(_)), Err(Error::NotFound(_)))
    ));
}

#[tokio::test]
async fn only_the_first_start_makes_an_admin_token() {
    let server = Server::start().await;
    let auth = &server.services.auth;
    assert!(auth.first_token(None).await.unwrap().is_some());
    assert!(auth.first_token(None).await.unwrap().is_none());
}
