use super::*;

const LEASE_SECONDS: i64 = LEASE_MS / 1000;

async fn one_test_on(runner: &str) -> (Server, RunId, Job) {
    let server = Server::start().await;
    let run = server.submit(project(&[("home.test.yaml", STEPS)])).await;
    let job = server.take(runner).await;
    (server, run, job)
}

async fn losses(server: &Server, run: &RunId) -> usize {
    server.run(run).await.tests[0].lost.len()
}

#[tokio::test]
async fn a_silent_runner_loses_its_attempt_after_its_lease_and_the_grace() {
    let (server, run, _) = one_test_on("silent").await;

    server.pass(LEASE_SECONDS + 2).await;
    assert_eq!(losses(&server, &run).await, 0);
    server.pass(1).await;
    assert_eq!(losses(&server, &run).await, 1);
}

#[tokio::test]
async fn any_call_renews_a_lease() {
    let (server, run, _) = one_test_on("talkative").await;

    for _ in 0..3 {
        server.pass(LEASE_SECONDS).await;
        server.services.scheduler.claim(node("talkative"), Vec::new()).await.unwrap();
    }
    assert_eq!(losses(&server, &run).await, 0);
}

#[tokio::test]
async fn a_runner_that_wakes_after_its_lease_cannot_pass_the_test() {
    let (server, run, stale) = one_test_on("sleeper").await;
    server.pass(LEASE_SECONDS + 3).await;
    let fresh = server.take("heir").await;
    assert_ne!(fresh.attempt, stale.attempt);

    server.end("sleeper", &stale.attempt, passed()).await;
    server.end("sleeper", &fresh.attempt, passed()).await;
    assert_eq!(server.run(&run).await.tests[0].status, Status::Pending);

    server.end("heir", &fresh.attempt, passed()).await;
    let test = server.ended(&run).await.tests.remove(0);
    assert_eq!((test.status, test.attempts.len(), test.attempts[0].runner.as_str()), (Status::Passed, 1, "heir"));
}

#[tokio::test]
async fn an_outage_of_every_coordinator_gives_each_runner_a_whole_new_lease() {
    let (server, run, _) = one_test_on("patient").await;

    server.jump(10 * LEASE_MS).await;
    server.pass(LEASE_SECONDS + 2).await;
    assert_eq!(losses(&server, &run).await, 0);
    server.pass(1).await;
    assert_eq!(losses(&server, &run).await, 1);
}

#[tokio::test]
async fn a_test_that_loses_three_runners_is_unverifiable() {
    let (server, run, _) = one_test_on("first").await;

    for next in ["second", "third"] {
        server.pass(LEASE_SECONDS + 3).await;
        server.take(next).await;
    }
    server.pass(LEASE_SECONDS + 3).await;

    let test = server.ended(&run).await.tests.remove(0);
    assert_eq!((test.status, test.lost.len()), (Status::Unverifiable, 3));
}
