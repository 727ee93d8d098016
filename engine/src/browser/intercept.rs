//! Which requests are answered in place of the server, and which get the environment's headers.

pub use super::seed::Seed;

use super::activity::Activity;
use super::lock;
use reprise_domain::job::Job;
use reprise_language::address;
use reprise_language::secret::Secret;
use reprise_language::sentence::{Action, Sentence};
use std::sync::{Arc, Mutex};
use url::{Origin, Url};

#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The application's origin, the only one that gets `headers`.
    pub origin: Option<Origin>,
    pub headers: Vec<(String, Secret)>,
    /// The latest that matches wins.
    pub stubs: Vec<Stub>,
    pub seed: Option<Seed>,
    /// A stub or a seed is to come. A worker that starts before interception does would escape it.
    pub expects_more: bool,
}

#[derive(Clone, Debug)]
pub struct Stub {
    /// A path or a whole address, in which `*` stands for anything.
    pub address: String,
    pub status: u16,
    pub page: bool,
}

pub type Headers = Vec<(String, String)>;

#[derive(Debug, PartialEq)]
pub enum Ruling {
    Answer {
        status: u16,
        headers: Headers,
        body: &'static str,
    },
    /// Send it on, with these headers in place of its own if there are any.
    Send(Option<Headers>),
}

/// A session's current rules, for whatever holds up its requests: the back end, and its relay if it has one.
#[derive(Clone, Default)]
pub struct Interceptor {
    pub rules: Arc<Mutex<Rules>>,
    pub activity: Activity,
}

impl Interceptor {
    /// Rules on a request, and notes whether it is answered in place of the server.
    pub fn rule_on(&self, method: &str, url: &str, headers: Headers) -> Ruling {
        let ruling = lock(&self.rules).rule(method, url, headers);
        self.activity.update(|state| state.network.note_ruling(method, url, matches!(ruling, Ruling::Answer { .. })));
        ruling
    }
}

impl Rules {
    /// Those that an attempt starts with.
    pub fn for_job(job: &Job) -> Self {
        let mut steps = job.test.steps.iter().chain(&job.test.after);
        let has_stubs = steps.any(|step| matches!(step.sentence, Sentence::Act(Action::Stub { .. })));
        Self {
            origin: job.environment.base_url.as_ref().map(Url::origin),
            headers: job.environment.headers.clone(),
            expects_more: has_stubs || job.defect.is_some(),
            ..Self::default()
        }
    }

    /// The parameters of DevTools' `Fetch.enable`.
    pub fn stages(&self) -> serde_json::Value {
        let replies = ["Document", "XHR", "Fetch"]
            .into_iter()
            .filter(|_| self.seed.as_ref().is_some_and(|seed| seed.value.is_some()));
        let replies = replies.map(|kind| serde_json::json!({"resourceType": kind, "requestStage": "Response"}));
        serde_json::json!({"patterns": Vec::from_iter(replies.chain([serde_json::json!({"urlPattern": "*"})]))})
    }

    pub fn is_empty(&self) -> bool {
        self.headers.is_empty() && self.stubs.is_empty() && self.seed.is_none() && !self.expects_more
    }

    pub fn rule(&self, method: &str, url: &str, headers: Headers) -> Ruling {
        let Ok(url) = Url::parse(url) else { return Ruling::Send(None) };
        let header =
            |name: &str| headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.clone());
        let is_preflight = method == "OPTIONS" && header("access-control-request-method").is_some();
        // The page must be allowed to read the status, from whichever origin it asks.
        let answering = |kind: Option<&str>| {
            let headers = [
                ("Content-Type", kind.map(str::to_owned)),
                ("Cache-Control", Some("no-store".to_owned())),
                ("Access-Control-Allow-Origin", header("origin")),
                ("Access-Control-Allow-Credentials", Some("true".to_owned())),
                ("Access-Control-Allow-Methods", header("access-control-request-method")),
                ("Access-Control-Allow-Headers", header("access-control-request-headers")),
            ];
            headers.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
        };
        let wants_a_page = || header("accept").is_some_and(|accepted| accepted.starts_with("text/html"));
        if let Some(answer) = self
            .seed
            .as_ref()
            .and_then(|seed| seed.answer(method, &url, answering(None), header("referer"), wants_a_page()))
        {
            return answer;
        }
        if let Some(stub) = self.stubs.iter().rev().find(|stub| address::fits(&stub.address, &url)) {
            let (kind, body) = if stub.page { ("text/html", "<!doctype html>") } else { ("application/json", "{}") };
            let headers = answering(Some(kind));
            let status = if is_preflight { 200 } else { stub.status };
            return Ruling::Answer { status, headers, body: if matches!(status, 204 | 304) { "" } else { body } };
        }
        Ruling::Send(self.headers_for(&url, headers))
    }

    /// The headers to send in place of a request's own, if they differ.
    fn headers_for(&self, url: &Url, mut headers: Headers) -> Option<Headers> {
        // A socket's origin is that of its handshake.
        let origin = Url::parse(&url.as_str().replacen("ws", "http", usize::from(url.scheme().starts_with("ws"))));
        if origin.is_ok_and(|url| self.origin == Some(url.origin())) && !self.headers.is_empty() {
            let has = |name: &str| headers.iter().any(|(key, _)| key.eq_ignore_ascii_case(name));
            // What the page sets itself, such as its own bearer token, stays.
            let absent: Vec<_> = self
                .headers
                .iter()
                .filter(|(name, _)| !name.eq_ignore_ascii_case("authorization") || !has(name))
                .collect();
            headers.retain(|(key, _)| !absent.iter().any(|(name, _)| name.eq_ignore_ascii_case(key)));
            headers.extend(absent.iter().map(|(name, value)| (name.clone(), value.expose().to_owned())));
            return Some(headers);
        }
        // A browser may carry added headers along a redirect to another origin.
        let count = headers.len();
        headers.retain(|(key, sent)| {
            !self.headers.iter().any(|(name, value)| name.eq_ignore_ascii_case(key) && value.expose() == sent)
        });
        (headers.len() < count).then_some(headers)
    }
}
