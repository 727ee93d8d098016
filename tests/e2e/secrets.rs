//! A secret reaches the application and nothing else.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reprise_tests::model::{Fixture, KEY, Provider, Reply};
use reprise_tests::{Backend, Project, Site};

/// URL, JSON and HTML encodings all leave letters and digits alone, so a search for either end of the secret
/// finds it in each of them, and also when it was cut short.
const ENDS: [&str; 2] = ["Kestrel4471", "Plover9283"];
const SECRET: &str = r#"Kestrel4471 "&<é>\ +%/'~(Plover9283"#;

const PAGE: &str = r#"
    <label>Password <input id="field" type="password"></label>
    <button onclick="leak(field.value)">Sign in</button>
    <button onclick="throw new Error(field.value)">Break</button>
    <dl><dt>Greeting</dt><dd id="greeting">none</dd></dl>
    <a id="profile" href="/">Profile</a>
    <script>
      function leak(password) {
        greeting.textContent = document.title = "Hello " + password;
        profile.title = password;
        profile.href = "echo?" + new URLSearchParams({ password });
        history.replaceState(null, "", "?password=" + encodeURIComponent(password));
        console.log(password, { password });
        console.error(JSON.stringify({ password }));
        say(JSON.stringify({ password }));
        fetch("echo?status=401&raw=" + password);
        hit("login?" + new URLSearchParams({ password }), password);
      }
    </script>"#;

on_both_protocols!(a_secret_appears_nowhere_in_any_encoding, a_picture_does_not_depend_on_the_secret);

fn a_picture_does_not_depend_on_the_secret(backend: Backend) {
    let site = Site::start();
    site.page("/", r#"<label>Key <input oninput="shown.textContent = this.value" style="caret-color: transparent"></label><pre id="shown"></pre>"#);
    let picture = |placeholder: &str, value: &str| {
        let variable = format!("variables: {{key: {value}}}");
        let project = Project::configured(&site, &["secrets: {key: {env: KEY}}", &variable], "");
        let typing = format!(r#"I type "{{{{{placeholder}}}}}" into "Key""#);
        project.test("types", "", &[r#"I open "/""#, &typing, r#"{then: I see "Never", timeout: 100ms}"#]);
        let secret = if placeholder == "key" { "unrelated-value" } else { value };
        project.prepare_run(backend, &[]).env("KEY", secret).output().assert_exit(1);
        let files = reprise_tests::files_under(&project.path(".reprise/evidence"));
        std::fs::read(
            files.iter().find(|file| file.extension().is_some_and(|ending| ending != "html")).expect("a picture"),
        )
        .expect("it is readable")
    };
    assert!(
        picture("secret.key", "kestrel") == picture("secret.key", "plovers"),
        "the pictures tell the secrets apart"
    );
    assert!(
        picture("secret.key", "kestrel") != picture("key", "kestrel"),
        "the picture would not have shown the text anyway"
    );
}

fn a_secret_appears_nowhere_in_any_encoding(backend: Backend) {
    let site = Site::start();
    site.page("/", PAGE);
    let project = Project::configured(&site, &["secrets: {password: {env: FIXTURE_PASSWORD}}"], "");
    project.write(
        "sign-in.steps.yaml",
        r#"steps:
  - I open "/"
  - I type "{{secret.password}}" into "Password"
  - I click "Sign in"
  - I see "Done"
"#,
    );
    project.test("passes", "", &["use: sign-in", r#"I click "Profile""#, r#"I see the "Echo" heading"#]);
    // Each failure puts the secret in a different part of a message.
    let failures = [
        ("value", r#"the "Greeting" shows "Goodbye""#),
        ("address", r#"the URL contains "nowhere""#),
        ("expected", r#"I see "Goodbye {{secret.password}}""#),
        ("nearest", r#"I click the "Kestrel" link"#),
    ];
    for (id, step) in failures {
        project.test(id, "", &["use: sign-in", r#"I click "Break""#, &format!("and: {step}\n    timeout: 500ms")]);
    }

    let args = ["--evidence", "all", "--junit", "junit.xml", "--html", "report.html"];
    let output = project.prepare_run(backend, &args).env("FIXTURE_PASSWORD", SECRET).output();

    let report = output.assert_exit(1).report();
    report.assert_status("passes", "passed");
    for (id, _) in failures {
        report.assert_status(id, "failed");
    }
    assert_eq!(site.hit_lines(), vec![format!("POST login {SECRET}"); 5]);
    assert!(project.recording("passes").contains("{{secret.password}}"));

    let shown = project.reprise(&["runs", "show", &report.run]).output();
    shown.assert_exit(0);
    let mut places = vec![
        ("the output of run".to_owned(), output.to_string()),
        ("the output of runs show".to_owned(), shown.to_string()),
    ];
    places.extend(project.contents());
    for written in ["junit.xml", "report.html", ".reprise/evidence"] {
        assert!(places.iter().any(|(place, _)| place.contains(written)), "there is no {written} to search");
    }
    assert_no_leak(&places);
}

#[test]
fn a_model_types_a_secret_without_seeing_it() {
    const SIGN_IN: &str = r#"I sign in with the password "{{secret.password}}""#;
    let fixture = Fixture::start(Provider::Anthropic);
    fixture.test("typed", PAGE, &[SIGN_IN, r#"I see "Done""#]);
    // The last turn is shown a page with the secret in its text, title, address and a link.
    let turns = [Reply::type_into("Password", "{{secret.password}}"), Reply::click("Sign in"), Reply::done()];
    fixture.model.script(SIGN_IN, &turns);

    let output = fixture.prepare_run(&["--html", "report.html"]).env("FIXTURE_PASSWORD", SECRET).output();

    output.report().assert_all_passed(1);
    assert_eq!(fixture.hits("typed"), [format!("POST login {SECRET}")]);
    assert!(fixture.project.recording("typed").contains("{{secret.password}}"));
    let calls = fixture.model.take_calls();
    assert!(calls[2].prompt["page"]["text"].to_string().contains("Hello"), "{:#}", calls[2].prompt);

    let mut places = fixture.project.contents();
    places.push(("the output of run".to_owned(), output.to_string()));
    places.extend(calls.iter().map(|call| ("a request to the model".to_owned(), call.body.to_string())));
    assert_no_leak(&places);
    for (place, text) in &places {
        assert!(!text.contains(KEY), "the provider's key is in {place}");
    }
}

#[track_caller]
fn assert_no_leak(places: &[(String, String)]) {
    let leaks: Vec<String> =
        places.iter().filter_map(|(place, text)| Some(format!("{place}: {}", find_secret(text)?))).collect();
    assert!(leaks.is_empty(), "the secret leaked:\n{}", leaks.join("\n"));
}

/// The text around a trace of the secret. Case is ignored, because matching works on lower-cased text.
fn find_secret(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase();
    let mut traces: Vec<String> = ENDS.iter().map(|end| end.to_ascii_lowercase()).collect();
    // Base 64 spells the same bytes in three ways, by their offset.
    traces.extend((0..3).map(|offset| STANDARD.encode(&SECRET.as_bytes()[offset..offset + 12]).to_ascii_lowercase()));
    let at = traces.iter().find_map(|trace| text.find(trace.as_str()))?;
    let around = &text.as_bytes()[at.saturating_sub(60)..text.len().min(at + 80)];
    Some(String::from_utf8_lossy(around).into_owned())
}

#[test]
fn credentials_that_nobody_declared_are_masked_and_still_matched() {
    let site = Site::start();
    site.page("/", r#"<a href="/back?code=C0DE-q81zz#access_token=FRAG-q81zz">Sign in</a>"#);
    site.page(
        "/back",
        r#"<script>
          console.log(new URLSearchParams(location.search).get("code"));
          fetch("/echo?api_key=QUERY-q81zz").then(() => say("Signed in with " + location.hash.split("=")[1]));
        </script>"#,
    );
    site.page("/link.js", r#"{"next": "https://files.test/a?x=1\u0026signature=REPLY-q81zz"}"#);
    let project = Project::new(&site);
    let steps = [
        r#"I open "/""#,
        r#"I click "Sign in""#,
        r#"the URL contains "code=C0DE""#,
        r#"I send a GET request to "/link.js""#,
        r#"the response field "next" contains "signature=REPLY""#,
        r#"{then: I see "Signed out", timeout: 300ms}"#,
    ];
    project.test("oauth", "", &steps);

    let output = project.run(Backend::Chromium, &["--html", "report.html", "--junit", "report.xml"]);

    assert_eq!(output.report().test("oauth").step(6).status, "failed");
    let said = [("the output".to_owned(), output.stdout.clone() + &output.stderr)];
    for (place, text) in project.contents().into_iter().chain(said) {
        assert!(!text.contains("q81zz"), "a credential is in {place}");
    }
}

#[test]
fn a_credential_in_an_address_that_the_page_takes_between_two_actions_is_masked() {
    let site = Site::start();
    site.page(
        "/",
        r#"<button onclick="fetch('echo?delay=200').then(show)">Make a key</button>
        <script>
          function show() {
            const key = "KEY-" + "q81zz";
            history.pushState(null, "", "/done?token=" + key);
            document.body.innerHTML = `<p>${key}</p><button onclick="location = '/'">Done</button>`;
          }
        </script>"#,
    );
    let project = Project::new(&site);
    project.test(
        "key",
        "",
        &[r#"I open "/""#, r#"I click "Make a key""#, r#"I click "Done""#, r#"I see "Make a key""#],
    );

    project.run(Backend::Chromium, &[]).report().assert_all_passed(1);

    let contents = project.contents();
    assert!(contents.iter().any(|(_, text)| text.contains(">Done</button>")), "the page with the key has no snapshot");
    for (place, text) in contents {
        assert!(!text.contains("KEY-q81zz"), "the key is in {place}");
    }
}
