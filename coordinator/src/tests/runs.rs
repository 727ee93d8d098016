use super::*;
use crate::error::Error;
use crate::runs::IdempotencyKey;
use futures::TryStreamExt;
use reprise_domain::job::Handoff;
use reprise_domain::results::Verdict;
use reprise_language::secret::Secret;

#[tokio::test]
async fn a_test_gets_what_the_one_that_it_needs_has_remembered() {
    let server = Server::start().await;
    let second = format!("needs: [a]\n{STEPS}");
    let run = server.submit(project(&[("a.test.yaml", STEPS), ("b.test.yaml", &second)])).await;

    let first = server.take("one").await;
    let carry = Handoff {
        remembered: [("order".to_owned(), Secret::new("1042"))].into(),
        session: Some(Secret::new("cookie")),
    };
    server.end("one", &first.attempt, AttemptOutcome { carry, ..passed() }).await;
    let second = server.take("one").await;
    server.end("one", &second.attempt, passed()).await;

    assert_eq!((second.test.id.as_str(), second.inherited.remembered["order"].expose()), ("b", "1042"));
    assert_eq!(second.inherited.session, None, "only a login hands its session on");
    assert_eq!(server.ended(&run).await.review.unwrap().verdict, Verdict::Verified);
    let inputs: Vec<String> =
        crate::db::all(&server.services.db.pool, "SELECT name FROM inputs", Vec::new()).await.unwrap();
    assert_eq!(inputs, [""; 0], "the secrets go with the run's end");
}

#[tokio::test]
async fn a_key_makes_one_run_and_refuses_another_request() {
    let server = Server::start().await;
    let submit = async |digest: &str| {
        let key = Some(IdempotencyKey { key: "deploy-7".to_owned(), digest: digest.to_owned() });
        let request = SubmitRequest { submission: project(&[("a.test.yaml", STEPS)]), key, traceparent: String::new() };
        server.services.runs.submit(&server.admin, request).await
    };

    assert_eq!(submit("same").await.unwrap(), submit("same").await.unwrap());
    assert!(matches!(submit("other").await, Err(Error::Exists(_))));
}

#[tokio::test]
async fn a_watch_goes_on_from_any_cursor() {
    let server = Server::start().await;
    let run = server.submit(project(&[("a.test.yaml", STEPS)])).await;
    server.end("one", &server.take("one").await.attempt, passed()).await;
    let cursors = async |after: i64| {
        let events =
            server.services.watches.clone().watch(server.admin.clone(), run.clone(), after, false).await.unwrap();
        events.map_ok(|(cursor, _)| cursor).try_collect::<Vec<_>>().await.unwrap()
    };

    let all = cursors(0).await;
    assert!(all.len() >= 4, "{all:?}");
    for (index, cursor) in all.iter().enumerate() {
        assert_eq!(cursors(*cursor).await, all[index + 1..]);
    }
}

#[tokio::test]
async fn a_cancelled_run_is_not_verified() {
    let server = Server::start().await;
    let run = server.submit(project(&[("a.test.yaml", STEPS)])).await;

    server.services.scheduler.cancel(run.clone()).await.unwrap();

    let run = server.ended(&run).await;
    assert_eq!((run.state, run.tests[0].status), (RunState::Cancelled, Status::Unverifiable));
    assert_ne!(run.review.unwrap().verdict, Verdict::Verified);
}

#[tokio::test]
async fn a_stored_secret_fills_in_for_one_that_a_run_leaves_out() {
    let server = Server::start().await;
    let config = CONFIG.replace("base_url", "secrets: {password: {env: PASSWORD}}, base_url");
    let test = format!("{STEPS}  - I type \"{{{{secret.password}}}}\" into the \"Password\" field\n");
    let files = project(&[("reprise.yaml", &config), ("a.test.yaml", &test)]);
    server.services.secrets.set("shop", "PASSWORD", "plum-kettle".to_owned(), &Default::default()).await.unwrap();

    server.submit(files.clone()).await;
    assert_eq!(server.take("one").await.environment.secrets["password"].expose(), "plum-kettle");
    server
        .submit(Submission { variables: [("PASSWORD".to_owned(), Secret::new("its-own-one"))].into(), ..files })
        .await;
    assert_eq!(server.take("two").await.environment.secrets["password"].expose(), "its-own-one");
}
