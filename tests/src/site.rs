//! The application under test: pages that a test supplies, and endpoints that record what a browser did.
//! The README of this crate lists the endpoints.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::to_bytes;
use axum::extract::ws::Message;
use axum::extract::{FromRequest, Multipart, Path, Query, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::any;
use serde::Deserialize;

use crate::Server;
use crate::server::TlsFront;

const SHELL: &str = include_str!("shell.html");
const ICON: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><rect width="16" height="16"/></svg>"#;
const STRICT_POLICY: &str = "default-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";
const JOB: Duration = Duration::from_millis(600);
const MAX_BODY: usize = 1 << 20;

/// The same pages on two origins that differ in host and port, so that frames from the second are out of process.
pub struct Site {
    content: Arc<Mutex<Content>>,
    main: Server,
    other: Server,
}

/// A request to `<folder>/hit/<name>`.
#[derive(Clone, Debug)]
pub struct Hit {
    pub folder: String,
    pub method: String,
    pub name: String,
    pub body: String,
    pub headers: HeaderMap,
}

#[derive(Default)]
struct Content {
    pages: HashMap<String, String>,
    queued_pages: HashMap<String, VecDeque<String>>,
    hits: Vec<Hit>,
    /// How often each address with `fail` has been asked for.
    tries: HashMap<String, u32>,
    /// When each job was first asked about.
    jobs: HashMap<String, Instant>,
}

/// Query parameters that change the answer of any address.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Controls {
    delay: u64,
    status: Option<u16>,
    fail: u32,
    to: Option<String>,
    download: Option<String>,
    cookie: Option<String>,
    csp: bool,
    protected: bool,
}

impl Site {
    pub fn start() -> Self {
        let content = Arc::new(Mutex::new(Content::default()));
        let router: Router =
            Router::new().route("/socket/{name}", any(socket)).fallback(answer).with_state(Arc::clone(&content));
        Self { content, main: Server::start(router.clone()), other: Server::start(router) }
    }

    pub fn url(&self) -> String {
        self.main.url()
    }

    /// The main origin over HTTPS, with a certificate that nothing trusts.
    pub fn behind_tls(&self) -> TlsFront {
        self.main.behind_tls()
    }

    pub fn other_port(&self) -> u16 {
        self.other.port()
    }

    /// Adds or replaces a page. `$MAIN` and `$OTHER` in it stand for the two origins.
    pub fn page(&self, path: &str, html: &str) {
        let other = format!("http://localhost:{}", self.other_port());
        let html = html.replace("$MAIN", &self.url()).replace("$OTHER", &other);
        lock(&self.content).pages.insert(path.to_owned(), html);
    }

    pub fn remove(&self, path: &str) {
        lock(&self.content).pages.remove(path);
    }

    /// Queues a page that answers one request, ahead of the lasting one.
    pub fn page_once(&self, path: &str, html: &str) {
        lock(&self.content).queued_pages.entry(path.to_owned()).or_default().push_back(html.to_owned());
    }

    /// The hits so far, in the order of their arrival.
    pub fn hits(&self) -> Vec<Hit> {
        lock(&self.content).hits.clone()
    }

    pub fn hit_lines(&self) -> Vec<String> {
        self.hits().iter().map(Hit::line).collect()
    }

    pub fn take_hits(&self) -> Vec<Hit> {
        std::mem::take(&mut lock(&self.content).hits)
    }
}

impl Hit {
    /// `POST save`, then the body if there was one.
    pub fn line(&self) -> String {
        let request = format!("{} {}", self.method, self.name);
        if self.body.is_empty() { request } else { format!("{request} {}", self.body) }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).and_then(|value| value.to_str().ok())
    }
}

async fn answer(State(content): State<Arc<Mutex<Content>>>, request: Request) -> Response {
    let controls = Query::<Controls>::try_from_uri(request.uri()).map(|query| query.0).unwrap_or_default();
    let path = request.uri().path().to_owned();
    let query = request.uri().query().unwrap_or_default().to_owned();
    let method = request.method().to_string();
    let headers = request.headers().clone();
    let body = read_body(request).await;

    let response = if let Some((folder, name)) = path.split_once("/hit/") {
        let hit = Hit { folder: folder.to_owned(), method, name: name.to_owned(), body, headers: headers.clone() };
        lock(&content).hits.push(hit);
        document("<h1>Done</h1>")
    } else if path.ends_with("/never") {
        std::future::pending::<Response>().await
    } else if path.ends_with("/job") {
        let has_ended = lock(&content).jobs.entry(path.clone()).or_insert_with(Instant::now).elapsed() >= JOB;
        if has_ended { "The job has ended" } else { "The job is running" }.into_response()
    } else if path.ends_with("/echo") {
        echo(&headers, &query, &body)
    } else if path.ends_with("/icon.svg") {
        ([(header::CONTENT_TYPE, "image/svg+xml")], ICON).into_response()
    } else {
        page(&content, &path)
    };

    if controls.protected && !headers.contains_key(header::AUTHORIZATION) {
        return (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, r#"Basic realm="site""#)]).into_response();
    }
    if controls.fail > 0 {
        let mut content = lock(&content);
        let tries = content.tries.entry(path).or_default();
        *tries += 1;
        if *tries <= controls.fail {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        }
    }
    if controls.delay > 0 {
        tokio::time::sleep(Duration::from_millis(controls.delay)).await;
    }
    controls.apply(response)
}

/// Records the handshake as a hit, and sends the socket its name. It answers one message with the same, after a job's time.
async fn socket(
    State(content): State<Arc<Mutex<Content>>>,
    Path(name): Path<String>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let hit = Hit { folder: String::new(), method: "GET".to_owned(), name: name.clone(), body: String::new(), headers };
    lock(&content).hits.push(hit);
    upgrade.on_upgrade(async |mut socket| {
        if socket.send(Message::text(name)).await.is_ok()
            && let Some(Ok(message)) = socket.recv().await
        {
            tokio::time::sleep(JOB).await;
            drop(socket.send(message).await);
        }
    })
}

impl Controls {
    fn apply(&self, mut response: Response) -> Response {
        if let Some(address) = &self.to {
            response = Redirect::to(address).into_response();
        }
        if let Some(status) = self.status {
            *response.status_mut() = StatusCode::from_u16(status).expect("a fixture asks for a valid status");
        }
        let headers = response.headers_mut();
        headers.insert(header::CACHE_CONTROL, header_value("no-store"));
        if let Some(name) = &self.download {
            headers.insert(header::CONTENT_TYPE, header_value("application/octet-stream"));
            headers.insert(header::CONTENT_DISPOSITION, header_value(&format!("attachment; filename=\"{name}\"")));
        }
        if let Some(value) = &self.cookie {
            headers.insert(header::SET_COOKIE, header_value(&format!("session={value}; Path=/; HttpOnly")));
        }
        if self.csp {
            headers.insert(header::CONTENT_SECURITY_POLICY, header_value(STRICT_POLICY));
        }
        response
    }
}

/// A multipart body is summarised as `file name=content`, because its boundary is random.
async fn read_body(request: Request) -> String {
    let is_multipart =
        request.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
    if !is_multipart {
        let bytes = to_bytes(request.into_body(), MAX_BODY).await.unwrap_or_default();
        return String::from_utf8_lossy(&bytes).into_owned();
    }
    let Ok(mut form) = Multipart::from_request(request, &()).await else {
        return "unreadable form".to_owned();
    };
    let mut parts = Vec::new();
    while let Ok(Some(field)) = form.next_field().await {
        let name = field.file_name().unwrap_or_default().to_owned();
        let text = field.text().await.unwrap_or_default();
        parts.push(format!("{name}={text}"));
    }
    parts.join("&")
}

fn page(content: &Mutex<Content>, path: &str) -> Response {
    let mut content = lock(content);
    let queued = content.queued_pages.get_mut(path).and_then(VecDeque::pop_front);
    let text = queued.or_else(|| content.pages.get(path).cloned());
    match text {
        Some(text) if path.ends_with(".js") => ([(header::CONTENT_TYPE, "text/javascript")], text).into_response(),
        Some(text) if text.starts_with("<!doctype") => Html(text).into_response(),
        Some(text) => document(&text),
        None => (StatusCode::NOT_FOUND, document("<h1>Not found</h1>")).into_response(),
    }
}

fn echo(headers: &HeaderMap, query: &str, body: &str) -> Response {
    let cookies = headers.get(header::COOKIE).and_then(|value| value.to_str().ok()).unwrap_or("none");
    let mut rows = vec![("Cookies", cookies), ("Query", query), ("Form", body)];
    rows.extend(headers.iter().map(|(name, value)| (name.as_str(), value.to_str().unwrap_or_default())));
    let mut html = String::from("<h1>Echo</h1><dl>");
    for (name, value) in rows {
        let value = value.replace('&', "&amp;").replace('<', "&lt;");
        html.push_str(&format!("<dt>{name}</dt><dd>{value}</dd>"));
    }
    document(&format!("{html}</dl>"))
}

fn document(body: &str) -> Response {
    Html(format!("{SHELL}{body}")).into_response()
}

fn header_value(text: &str) -> HeaderValue {
    HeaderValue::from_str(text).expect("a fixture asks for a valid header")
}

fn lock(content: &Mutex<Content>) -> MutexGuard<'_, Content> {
    content.lock().expect("no request panicked")
}
