//! Which requests are answered in place of the server, and which get the environment's headers.

use crate::activity::Activity;
use crate::locking::lock;
use crate::tls::Trust;
use reprise_language::address;
use reprise_language::secret::Secret;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use url::{Origin, Url};

#[derive(Clone, Debug, Default)]
pub struct InterceptRules {
    /// The application's origin, the only one that gets `headers`.
    pub origin: Option<Origin>,
    pub headers: Vec<(String, Secret)>,
    /// The latest that matches wins.
    pub stubs: Vec<Stub>,
    /// It is asked before the stubs are.
    pub responder: Option<Arc<dyn Responder>>,
    /// A stub or a responder is to come. A worker that starts before interception does would escape it.
    pub expects_more: bool,
    /// The test may check the bodies of requests.
    pub keeps_bodies: bool,
    /// A browser cannot be given other authorities for one session, so any but the machine's take a relay.
    pub trust: Trust,
}

#[derive(Clone, Debug)]
pub struct Stub {
    /// A path or a whole address, in which `*` stands for anything.
    pub address: String,
    pub status: u16,
    pub page: bool,
}

pub type Headers = Vec<(String, String)>;

/// Something that may answer a request in place of the server.
pub trait Responder: Debug + Send + Sync {
    /// Gives `None` to let the request through.
    fn answer(&self, request: &HeldRequest) -> Option<StandInReply>;

    /// Whether it wants to see the server's HTML and JSON replies. Only CDP can show them.
    fn changes_replies(&self) -> bool {
        false
    }

    /// Gives the body to show the page, or `None` to leave the reply as it is.
    fn change_reply(&self, _body: &str) -> Option<String> {
        None
    }
}

/// A request that the browser is holding back.
pub struct HeldRequest<'r> {
    pub method: &'r str,
    pub url: &'r Url,
    pub headers: &'r Headers,
}

/// A reply that does not come from the server.
#[derive(Debug, PartialEq)]
pub struct StandInReply {
    pub status: u16,
    pub headers: Headers,
    pub body: &'static str,
}

impl HeldRequest<'_> {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Makes a reply whose status the page is allowed to read, from whichever origin it has asked.
    pub fn reply(&self, status: u16, content_type: &str, body: &'static str) -> StandInReply {
        let headers = [
            ("Content-Type", Some(content_type)),
            ("Cache-Control", Some("no-store")),
            ("Access-Control-Allow-Origin", self.header("origin")),
            ("Access-Control-Allow-Credentials", Some("true")),
            ("Access-Control-Allow-Methods", self.header("access-control-request-method")),
            ("Access-Control-Allow-Headers", self.header("access-control-request-headers")),
        ];
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
        StandInReply { status, headers: headers.collect(), body: if matches!(status, 204 | 304) { "" } else { body } }
    }
}

impl Responder for Stub {
    fn answer(&self, request: &HeldRequest) -> Option<StandInReply> {
        let is_preflight = request.method == "OPTIONS" && request.header("access-control-request-method").is_some();
        let status = if is_preflight { 200 } else { self.status };
        let (content_type, body) =
            if self.page { ("text/html", "<!doctype html>") } else { ("application/json", "{}") };
        address::fits(&self.address, request.url).then(|| request.reply(status, content_type, body))
    }
}

/// What becomes of a request that has been held back.
#[derive(Debug, PartialEq)]
pub enum Interception {
    Answer(StandInReply),
    /// Send it on, with these headers in place of its own if there are any.
    Send(Option<Headers>),
}

/// A session's current rules, for whatever holds up its requests: the back end, and its relay if it has one.
#[derive(Clone, Default)]
pub struct Interceptor {
    pub rules: Arc<Mutex<InterceptRules>>,
    pub activity: Activity,
}

impl Interceptor {
    /// Rules on a request, and notes whether it is answered in place of the server.
    pub fn rule_on(&self, method: &str, url: &str, headers: Headers) -> Interception {
        let ruling = lock(&self.rules).rule(method, url, headers);
        self.activity.update(|state| state.network.note_ruling(method, url, matches!(ruling, Interception::Answer(_))));
        ruling
    }
}

impl InterceptRules {
    pub fn is_empty(&self) -> bool {
        self.headers.is_empty() && !self.answers_any() && !self.expects_more
    }

    /// Whether some requests may be answered in place of the server.
    pub fn answers_any(&self) -> bool {
        !self.stubs.is_empty() || self.responder.is_some()
    }

    /// Decides what becomes of a request.
    pub fn rule(&self, method: &str, url: &str, headers: Headers) -> Interception {
        let Ok(url) = Url::parse(url) else { return Interception::Send(None) };
        let request = HeldRequest { method, url: &url, headers: &headers };
        let stubs = self.stubs.iter().rev().map(|stub| stub as &dyn Responder);
        match self.responder.as_deref().into_iter().chain(stubs).find_map(|responder| responder.answer(&request)) {
            Some(answer) => Interception::Answer(answer),
            None => Interception::Send(self.headers_for(&url, headers)),
        }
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
