//! Frames in other processes, pop-ups, workers and sockets: stubs, headers and evidence hold for them all.

use reprise_tests::{Backend, Project, Site};

macro_rules! on_every_back_end {
    ($($test:ident),+ $(,)?) => {
        on_both_protocols!($($test),+);
        mod chromedriver {
            $(#[test]
            fn $test() {
                super::$test(reprise_tests::Backend::ChromiumWebDriver);
            })+
        }
    };
}

on_every_back_end!(
    a_stub_holds_for_every_target_and_the_service_worker_stays,
    headers_go_with_the_applications_workers_and_sockets_only,
    headers_go_with_a_secure_socket_whose_certificate_is_trusted,
    an_attempt_has_a_clipboard_of_its_own,
);

const SERVICE_WORKER: &str = r#"
    oninstall = () => skipWaiting();
    onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => event.respondWith(event.request.url.endsWith("/who") ? new Response("Worker") : fetch(event.request));"#;
const REGISTER: &str = r#"
    navigator.serviceWorker.oncontrollerchange = () => say("Controlled");
    navigator.serviceWorker.register("/service.js?protected=PROTECTED");"#;

fn a_stub_holds_for_every_target_and_the_service_worker_stays(backend: Backend) {
    let site = Site::start();
    let post = r#"const post = (name) => fetch("/hit/order", {method: "POST", body: name}).then((reply) => `${name} ${reply.status}`);"#;
    let unused = std::net::TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).expect("a port").port();
    site.page("/service.js", SERVICE_WORKER);
    site.page("/dedicated.js", &format!(r#"{post} onmessage = () => post("dedicated").then(postMessage)"#));
    site.page(
        "/shared.js",
        &format!(r#"{post} onconnect = ({{ports: [port]}}) => port.onmessage = () => post("shared").then((text) => port.postMessage(text))"#),
    );
    site.page(
        "/inner",
        &format!(r#"<button onclick="post('frame').then(say)">Ask in the frame</button><script>{post}</script>"#),
    );
    site.page("/popup", &format!(r#"<script>{post} post("popup").then(say)</script>"#));
    site.page(
        "/",
        &format!(
            r#"<iframe src="$OTHER/inner"></iframe><button onclick="ask()">Ask</button><a href="/popup" target="_blank">Pop</a>
            <script>
              {post} {}
              const workers = [new Worker("/dedicated.js"), new SharedWorker("/shared.js").port];
              workers.forEach((worker) => (worker.onmessage = (event) => say(event.data)));
              function ask() {{
                workers.forEach((worker) => worker.postMessage(1));
                post("page").then(say);
                fetch("http://127.0.0.1:{unused}/hit/order").then((reply) => say(`absent ${{reply.status}}`));
                fetch("/who").then((reply) => reply.text()).then(say);
              }}
            </script>"#,
            REGISTER.replace("PROTECTED", "false")
        ),
    );
    let project = Project::new(&site);
    let steps = [
        r#"I open "/""#,
        r#"I see "Controlled""#,
        r#"requests to "/hit/order" answer 503"#,
        r#"I click "Ask""#,
        r#"I see "Worker""#,
        r#"I see "page 503""#,
        r#"I see "dedicated 503""#,
        r#"I see "shared 503""#,
        r#"I see "absent 503""#,
        r#"I click "Ask in the frame""#,
        r#"I see "frame 503""#,
        r#"I click "Pop""#,
        "I switch to the new tab",
        r#"I see "popup 503""#,
    ];
    project.test("stubbed", "", &steps);

    project.run(backend, &[]).report().assert_all_passed(1);

    assert_eq!(site.hit_lines(), [""; 0]);
}

fn headers_go_with_the_applications_workers_and_sockets_only(backend: Backend) {
    let site = Site::start();
    site.page("/service.js", SERVICE_WORKER);
    site.page(
        "/shared.js",
        r#"onconnect = ({ports: [port]}) => fetch("/hit/own-shared?protected=true").then((reply) => port.postMessage(reply.status))"#,
    );
    site.page(
        "/",
        &format!(
            r#"<script>
              {}
              new SharedWorker("/shared.js?protected=true").port.onmessage = (event) => say(`Shared ${{event.data}}`);
              new WebSocket(`ws://${{location.host}}/socket/own-socket`).onmessage = (event) => say(event.data);
              new WebSocket("$OTHER/socket/foreign-socket".replace("http", "ws")).onmessage = (event) => say(event.data);
            </script>"#,
            REGISTER.replace("PROTECTED", "true")
        ),
    );
    let environment = ["headers: {X-Team: blue}", "basic_auth: {username: ada, password: open-sesame}"];
    let project = Project::configured(&site, &environment, "");
    let seen = ["Controlled", "Shared 200", "own-socket", "foreign-socket"].map(|text| format!(r#"I see "{text}""#));
    project.test("visit", "", &[r#"I open "/""#, &seen[0], &seen[1], &seen[2], &seen[3]]);

    project.run(backend, &[]).report().assert_all_passed(1);

    let hits = site.hits();
    assert_eq!(hits.len(), 3, "{hits:#?}");
    for hit in hits {
        let is_own = hit.name.starts_with("own");
        assert_eq!(
            (hit.header("x-team").is_some(), hit.header("authorization").is_some()),
            (is_own, is_own),
            "{hit:?}"
        );
    }
}

fn headers_go_with_a_secure_socket_whose_certificate_is_trusted(backend: Backend) {
    let site = Site::start();
    let secure = site.behind_tls();
    site.page(
        "/",
        &format!(
            r#"<script>
              const socket = new WebSocket("wss://127.0.0.1:{}/socket/secure");
              socket.onmessage = (event) => say(event.data);
              socket.onerror = () => say("Refused");
            </script>"#,
            secure.port
        ),
    );
    let project = Project::configured(&site, &["headers: {X-Team: blue}"], "");
    project.write("trusted.pem", &secure.certificate);
    let base_url = format!("https://127.0.0.1:{}", secure.port);
    let run = |expected: &str| {
        project.test("socket", "", &[&format!(r#"I open "{}/""#, site.url()), &format!(r#"I see "{expected}""#)]);
        project.prepare_run(backend, &["--base-url", &base_url])
    };

    run("Refused").output().report().assert_all_passed(1);
    let trusted = project.path("trusted.pem");
    run("secure").env("SSL_CERT_FILE", trusted.to_str().expect("a plain path")).output().report().assert_all_passed(1);

    assert_eq!(Vec::from_iter(site.hits().iter().map(|hit| hit.header("x-team"))), [Some("blue")]);
}

fn an_attempt_has_a_clipboard_of_its_own(backend: Backend) {
    let site = Site::start();
    site.page(
        "/copy",
        r#"<input aria-label="Key" value="K-17"><button onclick="navigator.clipboard.writeText('K-18')">Copy</button>"#,
    );
    site.page("/paste", r#"<input aria-label="Note">"#);
    let project = Project::new(&site);
    let paste = [r#"I open "/paste""#, r#"I press "Control+V" in "Note""#];
    let by_keys = [r#"I open "/copy""#, r#"I press "Control+A" in "Key""#, r#"I press "Control+C""#];
    let by_button = [r#"I open "/copy""#, r#"I click "Copy""#];
    let holds = ["K-17", "K-18"].map(|value| format!(r#"the "Note" field has the value "{value}""#));
    project.test("first", "", &[&by_keys[..], &paste, &[&holds[0]], &by_button, &paste, &[&holds[1]]].concat());
    project.test("second", "needs: [first]", &[&paste[..], &[r#"the "Note" field is empty"#]].concat());

    project.run(backend, &[]).report().assert_all_passed(2);
}

#[test]
fn a_frame_of_another_site_has_a_process_and_evidence_of_its_own() {
    let site = Site::start();
    // With site isolation, a frame that is busy does not stop its host's timers.
    site.page(
        "/",
        r#"<script>
          let ticks = [];
          setInterval(() => ticks.push(Date.now()), 20);
          onmessage = ({data: [from, to]}) => say(ticks.some((at) => from + 50 < at && at < to - 50) ? "Apart" : "Together");
        </script><iframe src="$OTHER/inner"></iframe>"#,
    );
    site.page("/worker.js", r#"console.log("from the worker"); fetch("/echo?by=worker").then(() => postMessage(1))"#);
    site.page(
        "/inner",
        r#"<script>
          new Worker("/worker.js").onmessage = () => {
            const from = Date.now();
            while (Date.now() < from + 800);
            parent.postMessage([from, Date.now()], "*");
          };
        </script>"#,
    );
    let project = Project::new(&site);
    project.test("apart", "", &[r#"I open "/""#, r#"I see "Apart""#]);

    project.run(Backend::Chromium, &[]).report().assert_all_passed(1);

    let show = |step| project.reprise(&["runs", "show", "last", "--test", "apart", "--step", step]).output().stdout;
    let evidence = show("1") + &show("2");
    assert!(evidence.contains("from the worker") && evidence.contains("/echo?by=worker"), "{evidence}");
}
