//! What a seeded defect does to the browser's traffic.

use super::intercept::{Headers, Ruling};
use regex::{Captures, Regex};
use reprise_domain::defects::{Endpoint, Fault, scramble};
use reprise_domain::results::path_pattern;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use url::Url;

#[derive(Clone, Debug)]
pub struct Seed {
    endpoint: Endpoint,
    status: u16,
    location: Option<String>,
    /// Finds the text to change in replies, and the markup to leave alone. With none, the endpoint is answered instead.
    pub value: Option<Regex>,
    has_struck: Arc<AtomicBool>,
}

impl Seed {
    pub fn new(fault: &Fault, value: Option<&str>) -> Option<Self> {
        let (endpoint, status, location) = match fault {
            Fault::DeadControl => return None,
            Fault::DroppedWrite { endpoint, reply } => {
                (endpoint, reply.status, reply.headers.first().map(|(_, to)| to.clone()))
            }
            Fault::ServerError { endpoint } | Fault::ChangedValue { endpoint, .. } => (endpoint, 500, None),
        };
        let words = value.map(|value| Vec::from_iter(value.split_whitespace().map(regex::escape)).join(r"\s+"));
        let value =
            words.and_then(|words| Regex::new(&format!(r"(?is)<(?:title|style)\b.*?</|<[a-z/][^<>]*>|({words})")).ok());
        Some(Self { endpoint: endpoint.clone(), status, location, value, has_struck: Arc::default() })
    }

    pub fn has_struck(&self) -> bool {
        self.has_struck.load(Ordering::Relaxed)
    }

    pub(super) fn answer(
        &self,
        method: &str,
        url: &Url,
        mut headers: Headers,
        referer: Option<String>,
        wants_a_page: bool,
    ) -> Option<Ruling> {
        // A page may save by itself what it has been shown.
        if self.value.is_some() && self.has_struck() && matches!(method, "PUT" | "PATCH" | "DELETE") {
            return Some(Ruling::Answer { status: 503, headers, body: "" });
        } else if self.value.is_some()
            || method != self.endpoint.method
            || path_pattern(url.path()) != self.endpoint.path
        {
            return None;
        }
        self.has_struck.store(true, Ordering::Relaxed);
        let (kind, body) =
            if wants_a_page { ("text/html", "<h1>Internal Server Error</h1>") } else { ("application/json", "{}") };
        headers.push(("Content-Type".to_owned(), kind.to_owned()));
        headers.extend(self.location.as_ref().map(|then| ("Location".to_owned(), relocate(then, url, referer))));
        Some(Ruling::Answer {
            status: self.status,
            headers,
            body: if matches!(self.status, 204 | 300..400) { "" } else { body },
        })
    }

    /// `None` if the reply does not hold the value.
    pub fn change(&self, reply: &str) -> Option<String> {
        let change =
            |found: &Captures| found.get(1).map_or_else(|| found[0].to_owned(), |value| scramble(value.as_str()));
        let changed = Some(self.value.as_ref()?.replace_all(reply, change)).filter(|changed| changed != reply)?;
        self.has_struck.store(true, Ordering::Relaxed);
        Some(changed.into_owned())
    }
}

/// The page that the write led to when the test passed may be of a record that was made then, and is still there. So its id
/// becomes that of the record that this request is about, or else one that no record has.
fn relocate(then: &str, request: &Url, referer: Option<String>) -> String {
    let referer = referer.and_then(|referer| Url::parse(&referer).ok());
    let shape = path_pattern(then);
    let mut parts = Vec::new();
    for (part, shape) in then.split('/').zip(shape.split('/')) {
        let above = format!("{}/", parts.join("/"));
        let own = [request]
            .into_iter()
            .chain(&referer)
            .filter_map(|url| url.path().strip_prefix(&above)?.split('/').next())
            .find(|own| own.contains(char::is_numeric));
        parts.push(if shape == "*" && part.contains(char::is_numeric) { own.unwrap_or("987654321") } else { part });
    }
    parts.join("/")
}
