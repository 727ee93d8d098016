//! Tracks the requests of an attempt that failed and were not retried with success.
//!
//! A page may say "Note saved" while its own POST answers 500. The engine tells [`FailedRequests`] how each request
//! ends, and asks it before an absence check and at the end of the test.

use crate::failure::{Failure, FailureKind};
use reprise_language::address;
use reprise_language::suite::Environment;
use reprise_language::test::Step;
use serde::Deserialize;
use std::collections::HashMap;
use std::fmt;
use url::Url;

const MOST_KEPT: usize = 1000;
/// Words in a URL that suggest a long poll, where the server keeps a request waiting until it has news.
const LONG_POLL: &str =
    "poll polling longpoll longpolling wait subscribe stream listen watch comet socket sockjs timeout";
/// Words in a URL that suggest an analytics report, whose answer no page waits for.
const ANALYTICS: &str = "analytics beacon collect insights log metrics ping pixel rum telemetry track tracking vitals";
/// The names of parameters that differ from one try to the next only so that no cache answers.
const CACHE_BUSTERS: [&str; 9] = ["_", "t", "ts", "time", "timestamp", "cb", "nocache", "rand", "v"];

/// A request that was sent, described well enough to recognise a retry of it.
#[derive(Clone, Debug)]
pub struct Sent {
    pub method: String,
    pub url: Url,
    /// A digest of the request's body, or the body's length if the browser reports no more than that.
    pub body: u64,
    /// The names and sizes of the files in the request's body.
    pub files: String,
    /// Whether the request was sent while a step was typing, as a search or a draft is.
    pub is_typed: bool,
    /// The tab that sent the request. It is empty for a worker that tabs share.
    pub tab: String,
    /// The index of the last step that had acted when the request was sent.
    pub step: usize,
}

/// The way that a request ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Answered(u16),
    /// The connection failed before an answer, with this error.
    Unanswered(String),
    /// The reply began and then broke off, with this error.
    BrokenOff(String),
    /// The request was for a socket, which did not open.
    Refused,
    /// The page stopped waiting for the answer.
    GivenUp,
    /// The page went away before the answer.
    Abandoned,
    StillOpen,
}

/// What set off a write, as the page reports it. If one address has several causes, the last in this order holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum WriteCause {
    /// The page sent the write as it loaded.
    Load,
    /// The write repeats by itself, as a heartbeat does.
    Poll,
    /// The write is made to outlive its page, as a beacon is.
    Parting,
    Action,
}

#[derive(Debug, Default)]
pub struct FailedRequests {
    failed: Vec<(Sent, Ending)>,
    causes: HashMap<(String, String), WriteCause>,
    /// For each endpoint that has answered, the index of the step during which it last did.
    answered_in: HashMap<(String, String), usize>,
}

/// The addresses whose failures say nothing against a test: those of third parties, and those under `allow_errors`.
pub struct Exemptions<'a> {
    pub environment: &'a Environment,
    pub steps: &'a [&'a Step],
    /// The index of the step that is being judged.
    pub current: usize,
}

impl Sent {
    /// Makes a request with no body, from no tab in particular.
    pub fn new(method: &str, url: Url, step: usize) -> Self {
        Self {
            method: method.to_owned(),
            url,
            body: 0,
            files: String::new(),
            is_typed: false,
            tab: String::new(),
            step,
        }
    }

    pub fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }

    /// Returns whether the request's path or query has one of `words`, which are separated by spaces.
    fn has_a_word_of(&self, words: &str) -> bool {
        let address = self.url[url::Position::BeforePath..].to_lowercase();
        address.split(|c: char| !c.is_alphabetic()).any(|own| words.split(' ').any(|word| word == own))
    }

    /// Whether this request's success makes up for an earlier one.
    pub fn makes_good(&self, earlier: &Self, ending: &Ending) -> bool {
        let query = |url: &Url| {
            let is_number = |text: &str| text.len() >= 10 && text.chars().all(|c| c.is_ascii_digit() || c == '.');
            let busts_caches = |part: &str| match part.split_once('=') {
                Some((name, value)) => CACHE_BUSTERS.contains(&name) && is_number(value),
                None => is_number(part),
            };
            let parts = url.query().unwrap_or_default().split('&');
            Vec::from_iter(parts.filter(|part| !busts_caches(part)).map(str::to_owned))
        };
        let is_same_endpoint = self.method == earlier.method
            && self.url.origin() == earlier.url.origin()
            && self.url.path() == earlier.url.path();
        // One address may take many different POSTs, as GraphQL's does, while a later PUT replaces an earlier one.
        let is_same_content = (self.body == earlier.body && self.files == earlier.files)
            || matches!(self.method.as_str(), "PUT" | "DELETE");
        let was_superseded = match ending {
            Ending::GivenUp => !earlier.is_write() || earlier.is_typed,
            other => *other == Ending::Refused,
        };
        is_same_endpoint && (was_superseded || (is_same_content && query(&self.url) == query(&earlier.url)))
    }
}

impl FailedRequests {
    pub fn record(&mut self, sent: Sent, ending: Ending) {
        match ending {
            Ending::Answered(..400) => self.failed.retain(|(earlier, ending)| !sent.makes_good(earlier, ending)),
            Ending::Answered(..500) => {}
            // A refused socket is no failure if the page gets the same news by polling the socket's address.
            Ending::Refused if self.answered_in.contains_key(&endpoint(&sent.method, &sent.url)) => {}
            _ => {
                // Keep only the latest of a repeated failure, so that a failing poll does not crowd out a request that
                // failed once.
                let is_repeat = |(earlier, _): &(Sent, Ending)| {
                    earlier.step == sent.step && sent.makes_good(earlier, &Ending::StillOpen)
                };
                self.failed.retain(|entry| !is_repeat(entry));
                if self.failed.len() < MOST_KEPT || sent.is_write() {
                    self.failed.push((sent, ending));
                }
            }
        }
    }

    pub fn note_answer(&mut self, sent: &Sent, step: usize) {
        if self.answered_in.len() >= MOST_KEPT {
            self.answered_in.clear();
        }
        self.answered_in.insert(endpoint(&sent.method, &sent.url), step);
    }

    pub fn note_cause(&mut self, method: &str, url: &Url, cause: WriteCause) {
        let known = self.causes.entry(endpoint(method, url)).or_insert(cause);
        *known = cause.max(*known);
    }

    /// Returns what set off a write, or `None` if no page has reported it, as for a form's or a worker's write.
    pub fn cause(&self, sent: &Sent) -> Option<WriteCause> {
        self.causes.get(&endpoint(&sent.method, &sent.url)).copied()
    }

    /// Forgets the failed reads of a tab whose page has been replaced, since they do not affect the next page.
    pub fn page_replaced(&mut self, tab: &str) {
        let is_lasting = |sent: &Sent, ending: &Ending| sent.is_write() && !matches!(ending, Ending::BrokenOff(_));
        self.failed.retain(|(sent, ending)| is_lasting(sent, ending) || (sent.tab != tab && !sent.tab.is_empty()));
    }

    /// Returns a failure for the first write that a step set off and that never succeeded.
    pub fn failed_write(&self, exemptions: &Exemptions) -> Option<Failure> {
        let counts = |(sent, ending): &&(Sent, Ending)| {
            let is_owed = match (self.cause(sent), ending) {
                (_, Ending::BrokenOff(_)) | (Some(WriteCause::Poll), _) => false,
                (cause, Ending::Abandoned) => cause == Some(WriteCause::Action) && !sent.has_a_word_of(ANALYTICS),
                _ => true,
            };
            sent.is_write() && is_owed && !exemptions.cover(sent)
        };
        let (sent, ending) = self.failed.iter().find(counts)?;
        let what = format!("{} {} {ending}", sent.method, sent.url.path());
        let message = format!("after step {}, {what}, and no later try succeeded. {}", sent.step + 1, remedy(sent));
        Some(Failure::new(FailureKind::FailedWrite, message).comparing("a write that succeeds", what))
    }

    pub fn has_a_write(&self) -> bool {
        self.failed.iter().any(|(sent, _)| sent.is_write())
    }

    /// Returns a failure for the first request whose content a tab's page is still missing. `overdue` are the reads
    /// that the last action set off and that are still open. They count too, unless they look like long polls.
    pub fn failed_read(&self, tab: &str, overdue: &[&Sent], exemptions: &Exemptions) -> Option<Failure> {
        let is_long_poll = |sent: &Sent| {
            let is_renewal = self.answered_in.get(&endpoint(&sent.method, &sent.url)) == Some(&sent.step);
            is_renewal || sent.has_a_word_of(LONG_POLL)
        };
        let hung = overdue.iter().filter(|sent| !is_long_poll(sent)).map(|sent| (*sent, &Ending::StillOpen));
        let counts = |(sent, ending): &(&Sent, &Ending)| {
            let is_read = !sent.is_write() || matches!(ending, Ending::BrokenOff(_));
            is_read && (sent.tab == tab || sent.tab.is_empty()) && !exemptions.cover(sent)
        };
        let (sent, ending) = self.failed.iter().map(|(sent, ending)| (sent, ending)).chain(hung).find(counts)?;
        let what = format!("{} {} {ending}", sent.method, sent.url.path());
        let message = format!("{what}, so what is missing from the page proves nothing. {}", remedy(sent));
        Some(Failure::new(FailureKind::ErrorPage, message).comparing("a page with all its data", what))
    }
}

impl Exemptions<'_> {
    /// Returns whether the request's failure is exempt. A step's `allow_errors` covers the requests that it set off,
    /// and a check's also covers those of the action before it.
    pub fn cover(&self, sent: &Sent) -> bool {
        let later = self.steps.iter().skip(sent.step + 1).take_while(|step| step.sentence.is_check());
        let current = self.steps.get(self.current).filter(|step| step.sentence.is_check());
        let steps = self.steps.get(sent.step).into_iter().chain(later).chain(current);
        let mut patterns = steps.flat_map(|step| &step.allow_errors).chain(&self.environment.allow_errors);
        !self.environment.is_own(&sent.url) || patterns.any(|pattern| address::fits(pattern, &sent.url))
    }
}

fn endpoint(method: &str, url: &Url) -> (String, String) {
    (method.to_owned(), url[..url::Position::AfterPath].to_owned())
}

/// Returns advice with an `allow_errors` line to paste. It has `*` for each part of the path that may differ on the
/// next run.
fn remedy(sent: &Sent) -> String {
    let is_id = |part: &str| part.contains(char::is_numeric) && !(part.starts_with('v') && part.len() <= 3);
    let parts: Vec<&str> = sent.url.path().split('/').map(|part| if is_id(part) { "*" } else { part }).collect();
    format!(
        "If that is expected, add to the step, the test or the environment: allow_errors: [\"{}\"]",
        parts.join("/")
    )
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Answered(status) => write!(f, "answered {status}"),
            Self::Unanswered(error) => write!(f, "got no answer ({error})"),
            Self::BrokenOff(error) => write!(f, "broke off in the middle of its reply ({error})"),
            Self::Refused => write!(f, "did not open as a socket"),
            Self::GivenUp => write!(f, "got no answer before the page gave up"),
            Self::Abandoned => write!(f, "got no answer before the page went away"),
            Self::StillOpen => write!(f, "got no answer"),
        }
    }
}

/// What a browser's code for a failed request means, such as `net::ERR_ABORTED` or `NS_BINDING_ABORTED`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkError {
    /// The page dropped the request, or moved on.
    Dropped,
    /// Firefox itself stopped the request.
    Stopped,
    /// The egress proxy could not reach the server, or was not allowed to.
    Proxy,
    Other,
}

impl NetworkError {
    pub fn of(code: &str) -> Self {
        let signs = [("ABORTED", Self::Dropped), ("ABORT", Self::Stopped), ("SOCKS", Self::Proxy)];
        signs.into_iter().find(|(sign, _)| code.contains(sign)).map_or(Self::Other, |(_, error)| error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is `METHOD ADDRESS BODY STATUS`, sent by the first step.
    fn after(lines: &[&str]) -> FailedRequests {
        let mut requests = FailedRequests::default();
        for line in lines {
            let [method, address, body, status] = Vec::from_iter(line.split(' '))[..] else { panic!("{line}") };
            let url = Url::parse("http://shop.test").unwrap().join(address).unwrap();
            let sent = Sent { body: body.parse().unwrap(), tab: "t".into(), ..Sent::new(method, url, 0) };
            requests.note_answer(&sent, 0);
            requests.record(sent, status.parse().map_or(Ending::Unanswered(status.into()), Ending::Answered));
        }
        requests
    }

    fn environment(allowed: &[&str]) -> Environment {
        let allow_errors = allowed.iter().map(|pattern| (*pattern).to_owned()).collect();
        Environment { base_url: "http://shop.test".parse().ok(), allow_errors, ..Environment::default() }
    }

    #[test]
    fn only_the_same_write_makes_a_failed_one_good() {
        let environment = environment(&["/noisy/*"]);
        let exemptions = Exemptions { environment: &environment, steps: &[], current: 0 };
        for (lines, fails) in [
            (&["POST /notes 1 500"][..], true),
            (&["POST /notes 1 reset"], true),
            (&["POST /notes 1 422"], false),
            (&["POST /notes 1 503", "POST /notes 1 201"], false),
            (&["POST /notes 1 201", "POST /notes 1 500"], true),
            (&["POST /notes 1 500", "POST /notes 1 409"], true),
            (&["POST /graphql 1 500", "POST /graphql 2 200"], true),
            (&["POST /api?do=save 1 500", "POST /api?do=log 1 200"], true),
            (&["POST /notes?_=1700000000001 1 500", "POST /notes?_=1700000000900 1 200"], false),
            (&["POST /stock?ean=4006381333931 1 500", "POST /stock?ean=5901234123457 1 200"], true),
            (&["PUT /notes/1 1 500", "PUT /notes/1 2 200"], false),
            (&["PUT /notes/1 1 500", "PUT /notes/2 1 200"], true),
            (&["POST /notes 1 500", "GET /notes 0 200"], true),
            (&["GET /notes 0 500"], false),
            (&["POST /noisy/7 1 500"], false),
            (&["POST http://shop.test:8000/notes 1 500"], true),
            (&["POST http://ads.example/collect 1 500"], false),
        ] {
            assert_eq!(after(lines).failed_write(&exemptions).is_some(), fails, "{lines:?}");
        }
    }

    #[test]
    fn a_heartbeat_is_not_set_off_by_a_step() {
        let environment = environment(&[]);
        let exemptions = Exemptions { environment: &environment, steps: &[], current: 0 };
        let url = "http://shop.test/beat".parse().unwrap();
        let mut requests = after(&["POST /beat 0 500"]);
        for (cause, fails) in [(WriteCause::Load, true), (WriteCause::Poll, false), (WriteCause::Action, true)] {
            requests.note_cause("POST", &url, cause);
            assert_eq!(requests.failed_write(&exemptions).is_some(), fails, "{cause:?}");
        }
    }

    #[test]
    fn a_failed_read_lasts_as_long_as_its_page() {
        let environment = environment(&[]);
        let exemptions = Exemptions { environment: &environment, steps: &[], current: 0 };
        let mut requests = after(&["GET /api/v1/crates/17 0 500", "POST /notes 0 500"]);
        let failure = requests.failed_read("t", &[], &exemptions).unwrap();
        assert!(failure.message.ends_with(r#"allow_errors: ["/api/v1/crates/*"]"#), "{}", failure.message);
        assert!(requests.failed_read("another", &[], &exemptions).is_none());
        requests.page_replaced("t");
        assert!(requests.failed_read("t", &[], &exemptions).is_none());
        assert!(requests.failed_write(&exemptions).is_some());
    }

    #[test]
    fn an_open_read_counts_unless_it_is_a_long_poll() {
        let environment = environment(&[]);
        let exemptions = Exemptions { environment: &environment, steps: &[], current: 0 };
        let requests = after(&["GET /news?since=1 0 200"]);
        for (address, step, fails) in [
            ("/crates", 0, true),
            ("/subscriptions", 0, true),
            ("/news?since=2", 0, false),
            ("/news?since=2", 1, true),
            ("/bus?transport=polling", 0, false),
        ] {
            let open = Sent::new("GET", format!("http://shop.test{address}").parse().unwrap(), step);
            assert_eq!(requests.failed_read("t", &[&open], &exemptions).is_some(), fails, "{address}");
        }
    }
}
