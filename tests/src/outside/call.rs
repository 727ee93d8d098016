//! One request to a stand-in, and the ways to answer it.

use std::collections::HashMap;

use axum::Json;
use axum::extract::Query;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use serde_json::Value;

pub struct Call {
    pub method: Method,
    pub uri: Uri,
    /// Null unless it is JSON.
    pub body: Value,
    pub bytes: usize,
    headers: HeaderMap,
    query: HashMap<String, String>,
}

/// The answer to a client's mistake. The reason is for the test's author, as some services give none.
pub struct Refusal {
    pub status: u16,
    pub body: Value,
    pub reason: String,
}

pub struct Page {
    pub items: Value,
    pub next: Option<usize>,
    /// The value of the `Link` header.
    pub links: String,
}

impl Call {
    pub fn new(method: Method, uri: Uri, headers: HeaderMap, body: &[u8]) -> Self {
        let query = Query::<HashMap<String, String>>::try_from_uri(&uri).map(|query| query.0).unwrap_or_default();
        Self { method, uri, body: serde_json::from_slice(body).unwrap_or_default(), bytes: body.len(), headers, query }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    pub fn query(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    pub fn text(&self, field: &str) -> &str {
        self.body[field].as_str().unwrap_or_default()
    }

    pub fn is_json(&self) -> bool {
        self.header("content-type").starts_with("application/json") && self.body.is_object()
    }

    /// GitHub and GitLab both cut an oversized `per_page` to 100 without saying so.
    pub fn page(&self, items: Vec<Value>, default_size: usize) -> Page {
        let positive = |name: &str| self.query(name).parse::<usize>().ok().filter(|number| *number > 0);
        let number = positive("page").unwrap_or(1);
        let size = positive("per_page").unwrap_or(default_size).min(100);
        let last = items.len().div_ceil(size).max(1);
        let next = (number < last).then(|| number + 1);

        let pairs = self.uri.query().unwrap_or_default().split('&');
        let kept = pairs.filter(|pair| !pair.is_empty() && !pair.starts_with("page="));
        let query: String = kept.flat_map(|pair| [pair, "&"]).collect();
        let address = format!("http://{}{}?{query}", self.header("host"), self.uri.path());
        let links: Vec<String> = [("prev", (number > 1).then(|| number - 1)), ("next", next), ("last", Some(last))]
            .into_iter()
            .filter_map(|(relation, page)| page.map(|page| format!("<{address}page={page}>; rel=\"{relation}\"")))
            .collect();
        let items = items.into_iter().skip((number - 1).saturating_mul(size)).take(size).collect();
        Page { items: Value::Array(items), next, links: links.join(", ") }
    }
}

/// A string is sent as plain text, and any other value as JSON.
pub fn reply(status: u16, headers: &[(&'static str, String)], body: Value) -> Response {
    let status = StatusCode::from_u16(status).expect("a status has three digits");
    let headers = AppendHeaders(headers.to_vec());
    match body {
        Value::String(text) => (status, headers, text).into_response(),
        body => (status, headers, Json(body)).into_response(),
    }
}

pub fn is_web_address(text: &str) -> bool {
    (text.starts_with("http://") || text.starts_with("https://")) && !text.contains(char::is_whitespace)
}
