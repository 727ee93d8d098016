//! A reverse proxy that breaks an application by rules.

use super::rule::FaultRule;
use anyhow::Result;
use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use reqwest::Client;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const MAX_BODY: usize = 1 << 20;

#[derive(Clone)]
pub struct Proxy {
    client: Client,
    upstream: String,
    faults: Arc<Mutex<InjectedFaults>>,
}

#[derive(Default)]
struct InjectedFaults {
    rules: Vec<FaultRule>,
    third_party: String,
    ended_sessions: Vec<String>,
}

impl Proxy {
    pub fn new(client: Client, upstream: String) -> Self {
        Self { client, upstream, faults: Arc::default() }
    }

    pub fn router(&self) -> Router {
        Router::new().fallback(answer).with_state(self.clone())
    }

    /// Of two rules that would answer one request, the earlier does.
    pub fn set(&self, rules: Vec<FaultRule>, third_party: String) {
        *self.faults() = InjectedFaults { rules, third_party, ended_sessions: Vec::new() };
    }

    async fn relay(&self, request: Request) -> Result<Response> {
        let (mut head, body) = request.into_parts();
        let body = to_bytes(body, MAX_BODY).await?;
        let rules = self.faults().meet(&mut head);
        let delay: u64 = rules.iter().map(|rule| rule.delay_ms).sum();
        if delay > 0 {
            tokio::time::sleep(Duration::from_millis(delay)).await;
        }
        match rules.iter().find_map(|rule| Some((rule, rule.status?))) {
            Some((rule, status)) => stand_in(rule, StatusCode::from_u16(status)?, head.uri.path()),
            None => self.forward(head, body, &rules).await,
        }
    }

    async fn forward(&self, head: Parts, mut body: Bytes, rules: &[FaultRule]) -> Result<Response> {
        for replacement in rules.iter().filter_map(|rule| rule.replace_sent.as_ref()) {
            body = Bytes::from(replacement.apply(&String::from_utf8_lossy(&body)));
        }
        let address = format!("{}{}", self.upstream, head.uri);
        let reply = self.client.request(head.method, address).headers(unframed(head.headers)).body(body).send().await?;
        let status = reply.status();
        let headers = unframed(reply.headers().clone());
        let bytes = reply.bytes().await?;

        let third_party = self.faults().third_party.clone();
        let body = match String::from_utf8(bytes.to_vec()) {
            Ok(text) => Body::from(rules.iter().fold(text, |text, rule| rule.rewrite(text, &third_party))),
            Err(_) => Body::from(bytes),
        };
        let mut response = Response::new(body);
        *response.status_mut() = status;
        *response.headers_mut() = headers;
        Ok(response)
    }

    fn faults(&self) -> MutexGuard<'_, InjectedFaults> {
        self.faults.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl InjectedFaults {
    /// The rules for this request, which loses its cookies if its session has ended.
    fn meet(&mut self, head: &mut Parts) -> Vec<FaultRule> {
        let met: Vec<FaultRule> =
            self.rules.iter().filter(|rule| rule.matches(&head.method, &head.uri)).cloned().collect();
        self.rules.retain(|rule| !(rule.once && rule.matches(&head.method, &head.uri)));
        if let Some(session) = session(&head.headers) {
            if met.iter().any(|rule| rule.ends_session) {
                self.ended_sessions.push(session.clone());
            }
            if self.ended_sessions.contains(&session) {
                head.headers.remove(header::COOKIE);
            }
        }
        met
    }
}

async fn answer(State(proxy): State<Proxy>, request: Request) -> Response {
    proxy.relay(request).await.unwrap_or_else(|error| {
        eprintln!("warning: the proxy failed by itself: {error:#}");
        StatusCode::BAD_GATEWAY.into_response()
    })
}

fn stand_in(rule: &FaultRule, status: StatusCode, path: &str) -> Result<Response> {
    let body = rule.body.clone().unwrap_or_else(|| format!("<h1>{status}</h1>"));
    let kind = if body.starts_with('{') {
        "application/json"
    } else if path.ends_with(".js") && status.is_success() {
        "text/javascript"
    } else {
        "text/html; charset=utf-8"
    };
    let headers = [(header::CONTENT_TYPE, kind), (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")];
    let mut response = (status, headers, body).into_response();
    if let Some(location) = &rule.location {
        response.headers_mut().insert(header::LOCATION, HeaderValue::from_str(location)?);
    }
    Ok(response)
}

fn session(headers: &HeaderMap) -> Option<String> {
    let cookies = headers.get(header::COOKIE)?.to_str().ok()?;
    cookies.split("; ").find(|cookie| cookie.contains("session")).map(str::to_owned)
}

/// A rewritten body has another length, and a compressed one could not be rewritten.
fn unframed(mut headers: HeaderMap) -> HeaderMap {
    let framing: [HeaderName; 4] =
        [header::CONNECTION, header::CONTENT_LENGTH, header::TRANSFER_ENCODING, header::ACCEPT_ENCODING];
    for name in framing {
        headers.remove(name);
    }
    headers
}
