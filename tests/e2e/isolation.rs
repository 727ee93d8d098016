//! An attempt may get the browser context of the one before it, and must find nothing of that attempt in it.
//!
//! Each kind of leftover has three tests that run one after another. A test looks for the leftover, and then leaves it.

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use reprise_tests::{Backend, Project, Server};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Its name, an expression that is true if it is there, and a statement that leaves it.
const LEFTOVERS: [(&str, &str, &str); 24] = [
    ("cookie", "document.cookie", "document.cookie = 'a=1; max-age=600'"),
    ("server-cookie", "await read('/cookie')", "await read('/set-cookie')"),
    ("local", "localStorage.length", "localStorage.a = 1"),
    ("session", "sessionStorage.length", "sessionStorage.a = 1"),
    (
        "on-leaving",
        "sessionStorage.length + localStorage.length + document.cookie.length",
        "onpagehide = () => (sessionStorage.a = localStorage.a = document.cookie = 'a=1')",
    ),
    (
        "database",
        "(await indexedDB.databases()).length",
        "await new Promise((done) => (indexedDB.open('a').onsuccess = done))",
    ),
    ("cache", "(await caches.keys()).length", "await caches.open('a')"),
    (
        "file",
        "!(await (await navigator.storage.getDirectory()).keys().next()).done",
        "await (await navigator.storage.getDirectory()).getFileHandle('a', { create: true })",
    ),
    (
        "lock",
        "(await navigator.locks.query()).held.length",
        "navigator.locks.request('a', () => new Promise(() => {}))",
    ),
    (
        "service-worker",
        "(await navigator.serviceWorker.getRegistrations()).length",
        "await navigator.serviceWorker.register('/worker.js')",
    ),
    (
        "shared-worker",
        "await new Promise((done) => (new SharedWorker('/worker.js').port.onmessage = (told) => done(told.data)))",
        "",
    ),
    ("private-reply", "(await read('/private')) != (await read('/count'))", ""),
    ("private-redirect", "(await read('/moved')) != (await read('/count'))", ""),
    ("private-reply-forced", "(await read('/private', { cache: 'force-cache' })) != (await read('/count'))", ""),
    ("private-page", "(await inFrame('/private-page', '127.0.0.1')) != (await read('/count'))", ""),
    (
        "private-reply-preloaded",
        "await preload('/private?a'), (await read('/private?a')) != (await read('/count'))",
        "",
    ),
    (
        "private-reply-after-a-write",
        "await read('/private?b', { method: 'POST' }), (await read('/private?b')) != (await read('/count'))",
        "",
    ),
    (
        "private-reply-in-two-entries",
        "await read('/private-page?c'), (await inFrame('/private-page?c', '127.0.0.1')) != (await read('/count'))",
        "",
    ),
    ("private-reply-with-fragment", "(await read('/private?d#e')) != (await read('/count'))", ""),
    ("credentials", "await read('/basic/check')", "await signIn()"),
    ("history", "history.length != 2", "history.pushState(0, '', '#a')"),
    ("window-name", "window.name", "window.name = 'a'"),
    ("clipboard", "await navigator.clipboard.readText()", "await navigator.clipboard.writeText('a')"),
    ("other-origin", "await inFrame('/frame')", ""),
];

const PAGE: &str = r#"<!doctype html><link rel="icon" href="data:,"><script src="/shared.js"></script>
<button onmouseover="window.wasHovered ??= !window.hasLooked" onclick="this.textContent = 'Clicked'">Click</button>
<script type="module">
  const read = async (path, options) => (await fetch(path, options)).text();
  const preload = (href) => new Promise((onload) =>
    document.head.append(Object.assign(document.createElement("link"), { rel: "preload", as: "fetch", crossOrigin: "", href, onload })));
  const signIn = () => new Promise((done) => {
    const request = new XMLHttpRequest();
    request.open("GET", "/basic/ask", true, "ann", "secret");
    request.onloadend = done;
    request.send();
  });
  const inFrame = (path, host = "localhost") => new Promise((done) => {
    onmessage = (told) => done(told.data);
    document.body.append(Object.assign(document.createElement("iframe"), { src: location.origin.replace("127.0.0.1", host) + path }));
  });
  const isThere = (LOOK);
  LEAVE;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  window.hasLooked = true;
  document.body.append(isThere || window.wasHovered ? "Something is left" : "All is new");
</script>"#;

const FRAME: &str = "<script>parent.postMessage(localStorage.length, '*'); localStorage.a = 1</script>";
const WORKER: &str = "let visits = 0; self.onconnect = ({ ports }) => ports[0].postMessage(visits++);";

/// `shared_loads` counts the requests for a script that any user's cache may keep.
fn application(shared_loads: Arc<AtomicU32>) -> Router {
    let script = |code| ([(header::CONTENT_TYPE, "text/javascript"), (header::CACHE_CONTROL, "max-age=600")], code);
    let echo = |name| {
        move |headers: HeaderMap| async move { headers.get(name).map(|value| value.as_bytes().to_vec()).unwrap_or_default() }
    };
    let page = async |Path(name): Path<String>| {
        let (_, look, leave) = LEFTOVERS.into_iter().find(|(own, ..)| *own == name).expect("a known kind");
        Html(PAGE.replace("LOOK", look).replace("LEAVE", leave))
    };
    let ask = async |headers: HeaderMap| match headers.contains_key(header::AUTHORIZATION) {
        true => StatusCode::OK.into_response(),
        false => (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Basic")]).into_response(),
    };
    // These give the same number as `/count`, unless they come from the cache.
    let counter = Arc::new(AtomicU32::new(0));
    let private = |reply: fn(u32) -> Response| {
        let counter = counter.clone();
        get(async move || ([(header::CACHE_CONTROL, "private, max-age=600")], reply(counter.load(Ordering::Relaxed))))
    };
    Router::new()
        .route("/page/{name}", get(page))
        .route("/frame", get(Html(FRAME)))
        .route("/worker.js", get(script(WORKER)))
        .route(
            "/shared.js",
            get(move || {
                shared_loads.fetch_add(1, Ordering::Relaxed);
                std::future::ready(script(""))
            }),
        )
        .route("/cookie", get(echo("cookie")))
        .route("/set-cookie", get([(header::SET_COOKIE, "b=1; HttpOnly; Max-Age=600")]))
        .route(
            "/private",
            private(|count| count.to_string().into_response())
                .post((StatusCode::UNPROCESSABLE_ENTITY, [(header::CACHE_CONTROL, "private, max-age=600")])),
        )
        .route("/moved", private(|count| Redirect::permanent(&format!("/say/{count}")).into_response()))
        .route(
            "/private-page",
            private(|count| Html(format!("<script>parent.postMessage({count})</script>")).into_response()),
        )
        .route("/say/{text}", get(async |Path(text): Path<String>| text))
        .route("/count", get(async move || counter.fetch_add(1, Ordering::Relaxed).to_string()))
        .route("/basic/ask", get(ask))
        .route("/basic/check", get(echo("authorization")))
}

#[test]
fn nothing_passes_from_one_attempt_to_the_next() {
    let shared_loads = Arc::new(AtomicU32::new(0));
    let server = Server::start(application(shared_loads.clone()));
    let project = Project::empty();
    project.write("reprise.yaml", &format!("environments:\n  local:\n    base_url: {}\n", server.url()));
    for (name, ..) in LEFTOVERS {
        for turn in 1..=3 {
            let open = format!(r#"I open "/page/{name}""#);
            project.test(
                &format!("{name}-{turn}"),
                "",
                &[&open, r#"I see "All is new""#, r#"I click "Click""#, r#"I see "Clicked""#],
            );
        }
    }

    let report = project.run(Backend::Chromium, &["--workers", "1"]).report();

    let failed = Vec::from_iter(
        report.tests.iter().filter(|test| test.status != "passed").map(|test| (&test.id, test.summary())),
    );
    assert!(failed.is_empty(), "{failed:#?}");
    let contexts = shared_loads.load(Ordering::Relaxed);
    assert!(
        (10..=24).contains(&contexts),
        "72 attempts had {contexts} contexts, though few of them leave what cannot be reset"
    );
}
