//! What `reprise.yaml` puts into the browser: a role's session, headers, credentials and emulation.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reprise_tests::{Backend, Project, Site};

on_both_protocols!(
    a_role_keeps_the_storage_of_every_origin_or_signs_in_for_each_test,
    a_role_logs_in_once_and_lends_its_cookies_and_storage,
    headers_and_credentials_go_to_the_application_only,
    the_browsers_settings_are_emulated,
);

fn a_role_logs_in_once_and_lends_its_cookies_and_storage(backend: Backend) {
    let site = Site::start();
    site.page("/login", r#"<button onclick="localStorage.token = 'lent'; hit('login?cookie=ada')">Log in</button>"#);
    // The page clears the token, to show that a test gets a copy of the login's state.
    site.page("/account", "<script>hit(location.search.slice(1), localStorage.token); localStorage.clear()</script>");
    let project = Project::configured(&site, &[], "roles:\n  shopper: {login: login}\n");
    project.test("login", "", &[r#"I open "/login""#, r#"I click "Log in""#, r#"I see "Done""#]);
    let visitors = [
        ("first", "role: shopper"),
        ("second", "role: shopper"),
        ("third", "role: shopper"),
        ("guest", "needs: [first]"),
    ];
    for (id, fields) in visitors {
        project.test(id, fields, &[&format!(r#"I open "/account?{id}""#), r#"I see "Done""#]);
    }

    project.run(backend, &[]).assert_exit(0);

    let mut seen: Vec<String> =
        site.hits().iter().map(|hit| format!("{} ({})", hit.line(), hit.header("cookie").unwrap_or("none"))).collect();
    seen.sort();
    assert_eq!(
        seen,
        [
            "POST first lent (session=ada)",
            "POST guest (none)",
            "POST login (none)",
            "POST second lent (session=ada)",
            "POST third lent (session=ada)",
        ]
    );
}

fn headers_and_credentials_go_to_the_application_only(backend: Backend) {
    let site = Site::start();
    let same_host = format!("http://127.0.0.1:{}", site.other_port());
    site.page(
        "/",
        &format!(
            r#"<img src="$OTHER/hit/foreign-image?protected=true">
            <img src="{same_host}/hit/foreign-port">
            <img src="hit/own-image?to=$OTHER/hit/foreign-redirected-image">
            <iframe src="$OTHER/hit/foreign-frame"></iframe>
            <button onclick="hit('own-api?protected=true')">Ask</button>
            <a href="hit/own-link?to=$OTHER/hit/foreign-redirected-page">Leave</a>"#
        ),
    );
    let environment = ["headers: {X-Team: blue}", "basic_auth: {username: ada, password: open-sesame}"];
    let project = Project::configured(&site, &environment, "");
    project.test(
        "visit",
        "",
        &[
            r#"I open "/?protected=true""#,
            r#"I click "Ask""#,
            r#"I see "Done with own-api""#,
            r#"I click "Leave""#,
            r#"the URL contains "localhost""#,
        ],
    );

    project.run(backend, &[]).assert_exit(0);

    let hits = site.hits();
    for name in
        ["foreign-image", "foreign-port", "foreign-frame", "foreign-redirected-image", "foreign-redirected-page"]
    {
        assert!(hits.iter().any(|hit| hit.name == name), "{name} was never requested");
    }
    for hit in &hits {
        if hit.name.starts_with("own") {
            assert_eq!(hit.header("x-team"), Some("blue"), "{hit:?}");
        } else {
            assert_eq!((hit.header("x-team"), hit.header("authorization")), (None, None), "{hit:?}");
        }
    }
    let credentials = format!("Basic {}", STANDARD.encode("ada:open-sesame"));
    let authorised =
        hits.iter().any(|hit| hit.name == "own-api" && hit.header("authorization") == Some(credentials.as_str()));
    assert!(authorised, "{hits:#?}");
}

fn the_browsers_settings_are_emulated(backend: Backend) {
    let site = Site::start();
    site.page(
        "/",
        r#"<button onclick="describe()">Describe</button>
        <script>
          const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
          const dark = matchMedia("(prefers-color-scheme: dark)").matches;
          const describe = () => navigator.geolocation.getCurrentPosition(async ({ coords }) => {
            const { state } = await navigator.permissions.query({ name: "notifications" });
            hit("browser", `${navigator.language} ${timeZone} ${innerWidth}x${innerHeight} ${dark} ${coords.latitude} ${state}`);
          });
        </script>"#,
    );
    let browser = "browser: {locale: fr-FR, timezone: Asia/Tokyo, viewport: 900x600, color_scheme: dark, \
                   geolocation: {latitude: 60.5, longitude: 22.25}, permissions: [notifications]}";
    let project = Project::configured(&site, &[browser], "");
    project.test("describe", "", &[r#"I open "/""#, r#"I click "Describe""#, r#"I see "Done""#]);

    project.run(backend, &[]).assert_exit(0);

    assert_eq!(site.hit_lines(), ["POST browser fr-FR Asia/Tokyo 900x600 true 60.5 granted"]);
    let hits = site.hits();
    assert!(hits[0].header("accept-language").is_some_and(|languages| languages.starts_with("fr-FR")), "{hits:#?}");
}

#[test]
fn a_run_waits_for_the_ready_url_and_emulates_a_phone() {
    let site = Site::start();
    site.page("/", r#"<meta name="viewport" content="width=device-width"><h1>Shop</h1><script>hit("page", innerWidth + " " + ("ontouchstart" in window))</script>"#);
    let project = Project::configured(&site, &["ready_url: /hit/ready?delay=300", "browser: {device: phone}"], "");
    project.test("phone", "", &[r#"I open "/""#, r#"I see "Done""#]);

    project.run(Backend::Chromium, &[]).assert_exit(0);

    assert_eq!(site.hit_lines(), ["GET ready", "POST page 412 true"]);
}

fn a_role_keeps_the_storage_of_every_origin_or_signs_in_for_each_test(backend: Backend) {
    let site = Site::start();
    site.page(
        "/login",
        r#"<script>localStorage.token = "lent"; hit("login").then(() => location = "$MAIN/home")</script>"#,
    );
    site.page("/home", "Welcome");
    site.page("/account", "<script>hit(location.search.slice(1), localStorage.token)</script>");
    let roles = "roles:\n  shopper: {login: login}\n  clerk: {login: login, sign_in: each_test}\n";
    let project = Project::configured(&site, &[], roles);
    let other = format!("http://localhost:{}", site.other_port());
    project.test("login", "", &[&format!(r#"I open "{other}/login""#), r#"I see "Welcome""#]);
    project.test("shopper", "role: shopper", &[&format!(r#"I open "{other}/account?shopper""#), r#"I see "Done""#]);
    project.test("clerk", "role: clerk", &[&format!(r#"I open "{other}/account?clerk""#), r#"I see "Done""#]);
    project.test("unchecked", "role: clerk", &[r#"I open "/home""#]);

    let report = project.run(backend, &[]).report();

    report
        .assert_status("shopper", "passed")
        .assert_status("clerk", "passed")
        .assert_status("unchecked", "not_verified");
    let mut hits = site.hit_lines();
    hits.sort();
    assert_eq!(hits, ["POST clerk lent", "POST login", "POST login", "POST login", "POST shopper lent"]);
}
