//! The requests of a session's pages and workers: which are open, and how each has ended.

use crate::frame::Frame;
use reprise_domain::failure::Failure;
use reprise_domain::matching::facts::SentRequest;
use reprise_domain::results::{Request, RequestKind};
use reprise_domain::traffic::{Ending, Exemptions, FailedRequests, NetworkError, Sent, WriteCause};
use serde::Deserialize;
use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;
use tokio::time::Instant;
use url::Url;

/// A request that its page cancels sooner than this has been replaced, rather than given up on.
const GIVEN_UP_AFTER: Duration = Duration::from_millis(500);
/// A write that the loading of a page sent and that is open for longer is taken for a long poll.
const START_UP_WRITE: Duration = Duration::from_secs(3);
/// A little less than the time for which an absence check waits for a read.
const OVERDUE_READ: Duration = Duration::from_secs(9);

const MOST_LOGGED: usize = 2000;
const LONGEST_LOGGED_BODY: usize = 1 << 20;

/// What a request is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Document,
    /// A script or a style sheet.
    Code,
    Fetch,
    EventSource,
    Beacon,
    Image,
    Other,
}

/// A request as a back end tells of it.
pub struct Outgoing<'a> {
    pub method: &'a str,
    pub url: &'a str,
    pub resource: Resource,
    /// A digest of its body, or its length where the browser tells no more.
    pub body: u64,
    /// Its body, unless it has one that the event does not give.
    pub text: Option<&'a str>,
}

/// A request as a check on requests reads it.
#[derive(Clone)]
pub struct LoggedRequest {
    pub id: String,
    /// The index of the last step that had acted when it was sent.
    pub step: usize,
    pub request: SentRequest,
}

pub struct OpenRequest {
    pub frame: Frame,
    pub since: Instant,
    pub resource: Resource,
    /// What the evidence keeps of it.
    pub request: Request,
    sent: Sent,
}

/// What the page script says of a request on the console.
#[derive(Deserialize, ts_rs::TS)]
#[serde(untagged)]
pub enum RequestNote {
    /// `files` has the names and sizes of the files in its body.
    Write {
        method: String,
        url: Url,
        cause: WriteCause,
        files: String,
    },
    Socket {
        socket: Url,
        is_open: bool,
    },
}

#[derive(Default)]
pub struct Network {
    pub failed: FailedRequests,
    /// The index of the last step that has acted.
    step: usize,
    /// That step types, so the page may drop a request for one with more of the text.
    pub is_typing: bool,
    /// The test has gone offline, so a request that fails is no fault.
    pub is_offline: bool,
    /// The latest requests, oldest first. It is `None` unless the test may check them.
    pub log: Option<VecDeque<LoggedRequest>>,
    open: HashMap<String, OpenRequest>,
    /// The files of the writes that a page has told of and that have not been answered, oldest first.
    uploads: HashMap<Url, VecDeque<String>>,
    /// The methods and addresses that were last answered in place of the server. A service worker passes a request on as
    /// a new one, so ids would not do.
    stubbed: HashSet<(String, String)>,
    /// The writes that were dropped at once during this step, with their frames.
    dropped_writes: Vec<(Frame, Sent)>,
}

impl Network {
    pub fn begin_step(&mut self, index: usize) {
        self.step = index;
        self.is_typing = false;
        self.dropped_writes.clear();
    }

    /// Firefox drops a page's requests as it begins to leave, and tells of the two in either order. So a write that is
    /// dropped in the step in which its document goes was abandoned, and not withdrawn by the page.
    pub fn document_replaced(&mut self, frame: &Frame) {
        for (_, sent) in self.dropped_writes.extract_if(.., |(from, _)| frame.takes_along(from)) {
            self.failed.record(sent, Ending::Abandoned);
        }
    }

    pub fn step(&self) -> usize {
        self.step
    }

    /// Returns the requests from a step on, and whether the log still has all of them.
    pub fn logged_since(&self, step: usize) -> (Vec<LoggedRequest>, bool) {
        let since = Vec::from_iter(self.log.iter().flatten().filter(|logged| logged.step >= step).cloned());
        let is_whole = self.log.is_some() && since.len() < MOST_LOGGED;
        (since, is_whole)
    }

    pub fn open(&self) -> impl Iterator<Item = (&String, &OpenRequest)> {
        self.open.iter()
    }

    pub fn sent(&mut self, id: &str, frame: &Frame, outgoing: Outgoing<'_>, kept_url: String) {
        let Outgoing { method, url, resource, body, text } = outgoing;
        let Some(url) = Url::parse(url).ok().filter(|url| url.scheme().starts_with("http")) else { return };
        // A request that is made offline never leaves the browser.
        if let Some(log) = self.log.as_mut().filter(|_| !self.is_offline) {
            let body = text.filter(|text| text.len() <= LONGEST_LOGGED_BODY).map(str::to_owned);
            let request = SentRequest { method: method.to_owned(), url: url.to_string(), body };
            log.push_back(LoggedRequest { id: id.to_owned(), step: self.step, request });
            log.drain(..log.len().saturating_sub(MOST_LOGGED));
        }
        let kind = match resource {
            Resource::Document => RequestKind::Document,
            Resource::Code => RequestKind::Code,
            Resource::Fetch => RequestKind::Fetch,
            _ => RequestKind::Other,
        };
        let started_at = jiff::Timestamp::now().as_millisecond();
        let request = Request { method: method.to_owned(), url: kept_url, kind, started_at, ..Request::default() };
        let sent = Sent { body, tab: frame.tab.clone(), is_typed: self.is_typing, ..Sent::new(method, url, self.step) };
        self.open.insert(
            id.to_owned(),
            OpenRequest { frame: frame.clone(), since: Instant::now(), resource, request, sent },
        );
    }

    pub fn note_ruling(&mut self, method: &str, url: &str, is_stubbed: bool) {
        let key = (method.to_owned(), url.split('#').next().unwrap_or(url).to_owned());
        if is_stubbed {
            self.stubbed.insert(key)
        } else {
            self.stubbed.remove(&key)
        };
    }

    pub fn take_note(&mut self, note: RequestNote) {
        match note {
            RequestNote::Write { method, url, cause, files } => {
                self.failed.note_cause(&method, &url, cause);
                if !files.is_empty() {
                    self.uploads.entry(url).or_default().push_back(files);
                }
            }
            RequestNote::Socket { .. } if self.is_offline => {}
            RequestNote::Socket { socket, is_open } => {
                let ending = if is_open { Ending::Answered(101) } else { Ending::Refused };
                self.failed.record(Sent::new("GET", socket, self.step), ending);
            }
        }
    }

    pub fn answered(&mut self, id: &str, status: u16) -> Option<&OpenRequest> {
        let open = self.open.get_mut(id)?;
        let key = (open.sent.method.clone(), open.sent.url[..url::Position::AfterQuery].to_owned());
        open.request.stubbed = self.stubbed.contains(&key);
        if open.request.status.replace(status).is_none() && open.matters() {
            open.sent.files = take_upload(&mut self.uploads, &open.sent);
            self.failed.note_answer(&open.sent, self.step);
            self.dropped_writes
                .retain(|(_, dropped)| status >= 400 || !open.sent.makes_good(dropped, &Ending::GivenUp));
            self.failed.record(open.sent.clone(), Ending::Answered(status));
        }
        Some(open)
    }

    /// `is_abandoned` says that its document has gone or is going.
    pub fn ended(
        &mut self,
        id: &str,
        error: Option<&str>,
        is_abandoned: impl Fn(&Frame) -> bool,
    ) -> Option<OpenRequest> {
        let mut open = self.open.remove(id)?;
        open.request.duration_ms = open.since.elapsed().as_millis() as u32;
        open.request.error = error.map(str::to_owned);
        if open.request.status.is_none() {
            open.sent.files = take_upload(&mut self.uploads, &open.sent);
        }
        let is_aborted = |error: &str| matches!(NetworkError::of(error), NetworkError::Dropped | NetworkError::Stopped);
        let fault = error.filter(|error| !is_aborted(error)).map(str::to_owned);
        // A later step may well make the page drop what it was waiting for.
        let was_dropped_by_page = open.sent.step == self.step && open.resource == Resource::Fetch;
        let ending = match (open.request.status, fault) {
            (None, Some(error)) => Some(Ending::Unanswered(error)),
            (Some(..300), Some(error)) => Some(Ending::BrokenOff(error)),
            (None, None) if was_dropped_by_page && is_abandoned(&open.frame) => {
                open.sent.is_write().then_some(Ending::Abandoned)
            }
            (None, None) if was_dropped_by_page && error.is_some() => {
                (open.since.elapsed() >= GIVEN_UP_AFTER).then_some(Ending::GivenUp)
            }
            _ => None,
        };
        let is_dropped_write = was_dropped_by_page && open.sent.is_write() && open.request.status.is_none();
        match ending {
            _ if !open.matters() || self.is_offline => {}
            Some(ending) => self.failed.record(open.sent.clone(), ending),
            None if is_dropped_write && error.is_some() && self.dropped_writes.len() < MOST_LOGGED => {
                self.dropped_writes.push((open.frame.clone(), open.sent.clone()));
            }
            None => {}
        }
        Some(open)
    }

    /// Why the absence of something from a tab's page proves nothing, if a read behind it has failed or hangs.
    pub fn failed_read(&self, tab: &str, exemptions: &Exemptions) -> Option<Failure> {
        let is_overdue = |open: &&OpenRequest| {
            let is_unanswered = open.resource == Resource::Fetch && open.request.status.is_none();
            is_unanswered && open.sent.step == self.step && open.since.elapsed() >= OVERDUE_READ
        };
        let overdue = Vec::from_iter(self.open.values().filter(is_overdue).map(|open| &open.sent));
        self.failed.failed_read(tab, &overdue, exemptions)
    }

    /// Whether a write that no page waits for, such as a worker's or a beacon, is still to be answered. One that has been
    /// open for `limit` is recorded as failed instead.
    pub fn has_unwatched_writes(&mut self, exemptions: &Exemptions, limit: Duration) -> bool {
        let mut is_waiting = false;
        for open in self.open.values().filter(|open| open.sent.is_write() && open.request.status.is_none()) {
            match self.failed.cause(&open.sent) {
                _ if !open.matters() || exemptions.cover(&open.sent) => {}
                Some(WriteCause::Poll) => {}
                Some(WriteCause::Load | WriteCause::Action) => is_waiting |= open.since.elapsed() < START_UP_WRITE,
                _ if open.since.elapsed() < limit => is_waiting = true,
                _ => self.failed.record(open.sent.clone(), Ending::StillOpen),
            }
        }
        is_waiting
    }
}

/// The page's note of a write may come just before or just after the browser's, so it is looked for at the write's end.
fn take_upload(uploads: &mut HashMap<Url, VecDeque<String>>, sent: &Sent) -> String {
    uploads.get_mut(&sent.url).filter(|_| sent.is_write()).and_then(VecDeque::pop_front).unwrap_or_default()
}

impl OpenRequest {
    /// Pictures and fonts are no data, and a page that has not loaded fails its own step.
    fn matters(&self) -> bool {
        let is_page = self.resource == Resource::Document && self.frame.is_top() && !self.sent.is_write();
        !self.request.stubbed && !is_page && !matches!(self.resource, Resource::Image | Resource::Other)
    }
}
