//! Tests that really break each other, in real applications, and the reruns that show it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::{Html, Response};
use axum::routing::get;
use reprise_shop::{DEMO_EMAIL, DEMO_PASSWORD};
use reprise_tests::{Backend, Project, Server, Service};
use tokio::sync::{Barrier, Semaphore};

const BUYERS: [(&str, &str); 2] = [("blue-mug", "$12.00"), ("oak-tray", "$34.00")];
const BYSTANDERS: usize = 20;

#[test]
fn two_tests_that_share_a_cart_pass_alone_and_are_named() {
    let traffic = Arc::new(Traffic { seen: Mutex::default(), meeting: Barrier::new(BUYERS.len() + 1) });
    let shop = Server::start(reprise_shop::app().layer(middleware::from_fn_with_state(Arc::clone(&traffic), watch)));
    let project = shared_cart_project(&shop);

    let other_run = project.prepare_run(Backend::Chromium, &["bystanders", "--workers", "1"]).spawn();
    let report = project.run_with_reruns(&["buyers"]).assert_exit(0).report();
    other_run.wait().assert_exit(0).report().assert_all_passed(BYSTANDERS);

    let finding = report.only_finding();
    assert_eq!(finding.cause.as_deref(), Some("test_data"), "{finding:#?}");
    assert_eq!(finding.ids(), ["buyers/blue-mug", "buyers/oak-tray"]);
    assert!(finding.suggestion.as_deref().unwrap().contains("locks:"), "{finding:#?}");
    let seen = traffic.seen.lock().unwrap().clone();
    let mut first_rerun = seen.len();
    for (product, _) in BUYERS {
        assert!(finding.text().contains(product), "{finding:#?}");
        let test = report.test(&format!("buyers/{product}"));
        assert_eq!(test.outcomes().first(), Some(&"failed"));
        let rerun = test.attempts.last().unwrap();
        assert!(rerun.status == "passed" && rerun.alone && rerun.hypothesis.is_some(), "{test:#?}");

        let last = |line: String| seen.iter().rposition(|other| *other == line).unwrap();
        let start = last(format!("/products/{product}?by={product}"));
        let end = last(format!("/cart?by={product}"));
        assert!(seen[start..end].iter().all(|line| line.ends_with(product)), "{product} was not alone: {seen:#?}");
        first_rerun = first_rerun.min(start);
    }
    assert!(seen[first_rerun..].iter().any(|line| line.ends_with("bystander")), "the rerun was starved: {seen:#?}");
}

#[test]
fn tests_that_another_signed_out_pass_after_a_fresh_login_as_one_finding() {
    const SIGNED_OUT: [&str; 2] = ["user-filter", "user-search"];
    let admin = Service::django_admin("old");
    let gate = gate();
    let project = Project::copy_of("tests/apps/django-admin/project");
    project.replace("reprise.yaml", "    variables:", "    timeout: 1s\n    variables:");
    let reset = project.read("user-reset-password.test.yaml");
    let (_, steps) = reset.split_once("  - use: create-user").unwrap();
    let url = gate.url();
    project.write(
        "user-reset-password.test.yaml",
        &format!("role: admin\nsteps:\n  - use: create-user{steps}after:\n  - I open \"{url}/open\"\n"),
    );
    // `needs` would order them too, but a rerun through it would set the password again.
    for id in SIGNED_OUT {
        project.replace(&format!("{id}.test.yaml"), "steps:\n", &format!("steps:\n  - I open \"{url}/wait\"\n"));
    }

    let args = ["user-reset-password", SIGNED_OUT[0], SIGNED_OUT[1], "--workers", "3", "--base-url", &admin.url()];
    let report = project.run_with_reruns(&args).assert_exit(0).report();

    report.assert_all_passed(4);
    assert_eq!(report.test("user-reset-password").outcomes(), ["passed"]);
    let finding = report.only_finding();
    for id in SIGNED_OUT {
        assert_eq!(report.test(id).outcomes().first(), Some(&"failed"));
        assert!(finding.ids().contains(&id), "{finding:#?}");
    }
    assert!(admin.log().matches("POST /admin/login/").count() > 1, "{}", admin.log());
}

struct Traffic {
    /// The addresses that say which test asked for them.
    seen: Mutex<Vec<String>>,
    meeting: Barrier,
}

impl Traffic {
    fn note(&self, address: &str) {
        self.seen.lock().expect("no request panicked").push(address.to_owned());
    }

    fn count(&self, start: &str) -> usize {
        self.seen.lock().expect("no request panicked").iter().filter(|address| address.starts_with(start)).count()
    }
}

/// Holds the first look at the cart until both buyers have filled it and the other run has begun.
async fn watch(State(traffic): State<Arc<Traffic>>, request: Request, next: Next) -> Response {
    let address = request.uri().to_string();
    if !address.contains("?by=") {
        return next.run(request).await;
    }
    let is_first = traffic.count(&address) == 0;
    traffic.note(&address);
    if !address.starts_with("/products/") {
        let reruns_began = traffic.count("/products/") > BUYERS.len();
        if is_first {
            traffic.meeting.wait().await;
        } else if address.starts_with("/cart") || !reruns_began {
            // Gives an intruder time to show, and keeps the other run going until the reruns.
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
        traffic.note(&address);
    }
    next.run(request).await
}

fn shared_cart_project(shop: &Server) -> Project {
    let project = Project::empty();
    let environment = format!("  local:\n    base_url: {}\n    timeout: 500ms\n", shop.url());
    project.write("reprise.yaml", &format!("environments:\n{environment}roles:\n  shopper: {{login: sign-in}}\n"));
    project.test(
        "sign-in",
        "",
        &[
            r#"I open "/sign-in""#,
            &format!(r#"I type "{DEMO_EMAIL}" into "Email""#),
            &format!(r#"I type "{DEMO_PASSWORD}" into "Password""#),
            r#"I click the "Sign in" button"#,
            r#"I see the "Orders" link"#,
        ],
    );
    for (product, total) in BUYERS {
        project.test(
            &format!("buyers/{product}"),
            "role: shopper\nafter:\n  - I open \"/cart\"\n  - I click \"Empty the cart\"",
            &[
                &format!(r#"I open "/products/{product}?by={product}""#),
                r#"I click "Add to cart""#,
                &format!(r#"I open "/cart?by={product}""#),
                &format!(r#"the "Total" shows "{total}""#),
            ],
        );
    }
    for number in 0..BYSTANDERS {
        let steps = [r#"I open "/contact?by=bystander""#, r#"I see "Contact us""#];
        project.test(&format!("bystanders/visit-{number}"), "", &steps);
    }
    project
}

/// `/wait` answers only once `/open` has been asked for.
fn gate() -> Server {
    async fn wait(State(gate): State<Arc<Semaphore>>) -> Html<&'static str> {
        // No permit ever comes: closing the semaphore is what ends this wait and all later ones.
        let _closed = gate.acquire().await;
        Html("<h1>Open</h1>")
    }
    async fn open(State(gate): State<Arc<Semaphore>>) -> Html<&'static str> {
        gate.close();
        Html("<h1>Open</h1>")
    }
    Server::start(
        Router::new().route("/wait", get(wait)).route("/open", get(open)).with_state(Arc::new(Semaphore::new(0))),
    )
}
