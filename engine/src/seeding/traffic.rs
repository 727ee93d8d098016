//! What a seeded defect does to the application's requests and replies.

use super::ActiveDefect;
use regex::{Captures, Regex};
use reprise_domain::defects::{Fault, scramble};
use reprise_domain::results::path_pattern;
use reprise_driver::intercept::{HeldRequest, Responder, StandInReply};
use std::sync::Arc;
use url::Url;

#[derive(Debug)]
pub struct SeededTraffic {
    defect: Arc<ActiveDefect>,
    /// It finds the text to change in replies, and the markup to leave alone. Without it, the endpoint is answered.
    value: Option<Regex>,
}

impl SeededTraffic {
    /// `value` is the text to change in replies.
    pub fn new(defect: Arc<ActiveDefect>, value: Option<&str>) -> Self {
        let words = value.map(|value| Vec::from_iter(value.split_whitespace().map(regex::escape)).join(r"\s+"));
        let value =
            words.and_then(|words| Regex::new(&format!(r"(?is)<(?:title|style)\b.*?</|<[a-z/][^<>]*>|({words})")).ok());
        Self { defect, value }
    }
}

impl Responder for SeededTraffic {
    fn answer(&self, request: &HeldRequest) -> Option<StandInReply> {
        if self.changes_replies() {
            // A page may save by itself what it has been shown.
            let is_save = self.defect.has_struck() && matches!(request.method, "PUT" | "PATCH" | "DELETE");
            return is_save.then(|| request.reply(503, "text/plain", ""));
        }
        let (endpoint, status, location) = match &self.defect.defect.fault {
            Fault::DeadControl => return None,
            Fault::DroppedWrite { endpoint, reply } => {
                (endpoint, reply.status, reply.headers.first().map(|(_, to)| to))
            }
            Fault::ServerError { endpoint } | Fault::ChangedValue { endpoint, .. } => (endpoint, 500, None),
        };
        if request.method != endpoint.method || path_pattern(request.url.path()) != endpoint.path {
            return None;
        }
        self.defect.strike();
        let wants_a_page = request.header("accept").is_some_and(|accepted| accepted.starts_with("text/html"));
        let (content_type, body) =
            if wants_a_page { ("text/html", "<h1>Internal Server Error</h1>") } else { ("application/json", "{}") };
        let mut reply = request.reply(status, content_type, if (300..400).contains(&status) { "" } else { body });
        reply.headers.extend(
            location.map(|then| ("Location".to_owned(), relocate(then, request.url, request.header("referer")))),
        );
        Some(reply)
    }

    fn changes_replies(&self) -> bool {
        self.value.is_some()
    }

    fn change_reply(&self, body: &str) -> Option<String> {
        let change =
            |found: &Captures| found.get(1).map_or_else(|| found[0].to_owned(), |value| scramble(value.as_str()));
        let changed = Some(self.value.as_ref()?.replace_all(body, change)).filter(|changed| changed != body)?;
        self.defect.strike();
        Some(changed.into_owned())
    }
}

/// The page that the write led to when the test passed may be of a record that was made then, and is still there. So its id
/// becomes that of the record that this request is about, or else one that no record has.
fn relocate(then: &str, request: &Url, referer: Option<&str>) -> String {
    let referer = referer.and_then(|referer| Url::parse(referer).ok());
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
