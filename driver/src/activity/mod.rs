//! What a session's browser has reported, in the same terms for both back ends.

pub mod network;

use crate::frame::Frame;
use network::{Network, OpenRequest, Outgoing, Resource};
use reprise_domain::results::{ConsoleLine, Evidence, Request};
use reprise_domain::traffic::NetworkError;
use reprise_language::text::shorten;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::Instant;

/// Of console lines, errors and requests, each, for one step.
const MOST_KEPT: usize = 300;
const LONGEST_TEXT: usize = 2000;
/// A script or a frame that has not arrived by then is taken to be one that the page can do without.
const LATE: Duration = Duration::from_secs(10);
const LATE_PART: Duration = Duration::from_secs(3);
/// The page script tells of writes and sockets on the console, which outlasts the document. See `engine/page/src/notes.ts`.
const REQUEST_NOTE: &str = "reprise-request ";

#[derive(Clone, Default)]
pub struct Activity(watch::Sender<BrowserState>);

#[derive(Default)]
pub struct BrowserState {
    /// The open tabs, oldest first.
    pub tabs: Vec<TabState>,
    pub dialog: Option<Dialog>,
    /// The browser itself is gone.
    pub lost: bool,
    /// The names of finished downloads.
    pub downloads: Vec<String>,
    pub downloading: HashMap<String, String>,
    /// The name of each finished download, and where it is on the browser's machine.
    pub saved: Vec<(String, PathBuf)>,
    /// The first errors on the console, and uncaught exceptions.
    pub console_errors: Vec<String>,
    /// The test will answer a page that asks before it is left. Otherwise the page is left at once.
    pub answers_leaving: bool,
    /// The origins whose documents have been loaded, in a tab or in a frame.
    pub origins: BTreeSet<String>,
    pub picture: Option<FilmFrame>,
    pub network: Network,
    log: Evidence,
    dropped: bool,
}

#[derive(Default)]
pub struct TabState {
    pub id: String,
    pub opener: Option<String>,
    pub crashed: bool,
    /// It has been sent to a web address at least once.
    pub has_page: bool,
    /// Counts the top frame's navigations that have ended, in any way.
    pub arrivals: u64,
    pub http_status: Option<u16>,
    /// Why the top frame's last navigation got no answer.
    pub load_error: Option<String>,
    navigating: HashMap<String, Instant>,
    /// The status of a document that has answered but not yet replaced the one on screen.
    next_status: Option<u16>,
}

#[derive(Clone, Debug)]
pub struct Dialog {
    pub frame: Frame,
    pub kind: String,
    pub message: String,
    pub default: String,
}

impl Dialog {
    /// The kind of dialog with which a page asks before it is left.
    pub const LEAVING: &str = "beforeunload";
}

#[derive(Clone)]
pub struct FilmFrame {
    pub tab: String,
    pub base64: Arc<str>,
    /// Seconds since the Unix epoch.
    pub drawn_at: f64,
}

impl Activity {
    pub fn read<T>(&self, read: impl FnOnce(&BrowserState) -> T) -> T {
        read(&self.0.borrow())
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut BrowserState) -> T) -> T {
        let mut result = None;
        self.0.send_modify(|state| result = Some(change(state)));
        result.expect("send_modify always calls its closure")
    }

    /// Resolves as soon as `find` gives something.
    pub async fn until<T>(&self, mut find: impl FnMut(&BrowserState) -> Option<T>) -> T {
        let mut changes = self.0.subscribe();
        loop {
            if let Some(found) = find(&changes.borrow_and_update()) {
                return found;
            }
            // The sender is in `self`, so it cannot have closed.
            let _ = changes.changed().await;
        }
    }
}

impl BrowserState {
    pub fn with_one_tab(id: &str, lost: bool) -> Self {
        Self { tabs: vec![TabState { id: id.to_owned(), ..TabState::default() }], lost, ..Self::default() }
    }

    pub fn tab(&self, id: &str) -> Option<&TabState> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    pub fn tab_mut(&mut self, id: &str) -> Option<&mut TabState> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    pub fn tab_opened(&mut self, id: &str, opener: Option<&str>) {
        if self.tab(id).is_none() {
            self.tabs.push(TabState { id: id.to_owned(), opener: opener.map(str::to_owned), ..TabState::default() });
        }
    }

    pub fn frame_closed(&mut self, frame: &Frame) {
        self.navigation_ended(frame);
        self.abandon(|from, _| frame.takes_along(from));
        self.tabs.retain(|tab| tab.id != frame.id);
        self.dialog.take_if(|dialog| dialog.frame.tab == frame.id);
    }

    pub fn navigation_started(&mut self, frame: &Frame) {
        if let Some(tab) = self.tab_mut(&frame.tab) {
            tab.navigating.entry(frame.id.clone()).or_insert_with(Instant::now);
            tab.load_error.take_if(|_| frame.is_top());
        }
    }

    /// A new document has replaced the frame's last one.
    pub fn committed(&mut self, frame: &Frame) {
        self.navigation_started_at_least(frame);
        self.navigation_ended(frame);
        self.abandon(|from, resource| resource != Resource::Document && frame.takes_along(from));
        self.network.document_replaced(frame);
        if let Some(tab) = self.tab_mut(&frame.id) {
            tab.http_status = tab.next_status.take();
            tab.navigating.clear();
            self.network.failed.page_replaced(&frame.id);
        }
    }

    fn navigation_started_at_least(&mut self, frame: &Frame) {
        if let Some(tab) = self.tab_mut(&frame.tab) {
            tab.navigating.entry(frame.id.clone()).or_insert_with(Instant::now);
        }
    }

    /// The address changed within one document.
    pub fn moved(&mut self, frame: &Frame) {
        if !self.awaits_document(frame) {
            self.navigation_started_at_least(frame);
            self.navigation_ended(frame);
        }
    }

    /// The frame stopped loading, though a navigation that has only just begun may not have.
    pub fn stopped(&mut self, frame: &Frame) {
        if !self.awaits_document(frame) {
            self.navigation_ended(frame);
        }
    }

    fn awaits_document(&self, frame: &Frame) -> bool {
        self.network.open().any(|(_, open)| {
            let is_unanswered = open.resource == Resource::Document && open.request.status.is_none();
            open.frame == *frame && is_unanswered && open.since.elapsed() < LATE
        })
    }

    /// The frame's navigation has been called off at its own question.
    pub fn stayed(&mut self, frame: &Frame) {
        self.abandon(|from, resource| from == frame && resource == Resource::Document);
        self.navigation_ended(frame);
    }

    pub fn navigation_ended(&mut self, frame: &Frame) {
        if let Some(tab) = self.tab_mut(&frame.tab) {
            tab.arrivals += u64::from(tab.navigating.remove(&frame.id).is_some() && frame.is_top());
        }
    }

    pub fn is_navigating(&self, frame: &Frame) -> bool {
        let since = self.tab(&frame.tab).and_then(|tab| tab.navigating.get(&frame.id));
        since.is_some_and(|since| frame.is_top() || since.elapsed() < LATE) || self.awaits_document(frame)
    }

    /// A form that the frame sent and that has not been answered.
    pub fn is_submitting(&self, tab: &str) -> bool {
        self.network.open().any(|(_, OpenRequest { frame, resource, request, .. })| {
            frame.tab == tab && *resource == Resource::Document && request.method != "GET" && request.status.is_none()
        })
    }

    /// A script or style sheet that the frame is still waiting for.
    pub fn loading_code(&self, frame: &Frame) -> Option<String> {
        self.loading(|open| open.frame == *frame && open.resource == Resource::Code && open.since.elapsed() < LATE)
    }

    /// A script that the frame has asked for a moment ago, and whose code may be about to send a write.
    pub fn loading_chunk(&self, frame: &Frame) -> Option<String> {
        self.loading(|open| open.frame == *frame && open.resource == Resource::Code && open.since.elapsed() < LATE_PART)
    }

    /// A picture, a font, a sound or a hidden frame that the tab has asked for a moment ago, and may react to.
    pub fn loading_part(&self, tab: &str) -> Option<String> {
        self.loading(|open| {
            let is_part = match open.resource {
                Resource::Image | Resource::Document => true,
                Resource::Other => open.request.status.is_none(),
                _ => false,
            };
            is_part && open.frame.tab == tab && open.since.elapsed() < LATE_PART
        })
    }

    fn loading(&self, is_awaited: impl Fn(&OpenRequest) -> bool) -> Option<String> {
        self.network.open().find(|(_, open)| is_awaited(open)).map(|(_, open)| open.request.url.clone())
    }

    pub fn request_sent(&mut self, id: &str, frame: &Frame, outgoing: Outgoing<'_>) {
        let kept_url = clip(outgoing.url);
        self.network.sent(id, frame, outgoing, kept_url);
    }

    pub fn request_answered(&mut self, id: &str, status: u16) {
        let Some(open) = self.network.answered(id, status) else { return };
        if open.resource == Resource::Document {
            let frame = open.frame.clone();
            let origin = url::Url::parse(&open.request.url).map(|url| url.origin().ascii_serialization());
            self.origins.extend(origin.ok().filter(|_| status < 300));
            if let Some(tab) = self.tab_mut(&frame.id) {
                // Chromedriver may tell of the answer only after it has told of the new document.
                let is_shown = tab.http_status.is_none() && !tab.navigating.contains_key(&frame.id);
                *(if is_shown { &mut tab.http_status } else { &mut tab.next_status }) = Some(status);
                tab.has_page = true;
            }
            if matches!(status, 204 | 205) {
                self.navigation_ended(&frame);
            }
        }
    }

    pub fn request_ended(&mut self, id: &str, error: Option<&str>) {
        self.end_request(id, error, false);
    }

    fn end_request(&mut self, id: &str, error: Option<&str>, is_abandoned: bool) {
        let tabs = &self.tabs;
        let is_leaving = |frame: &Frame| {
            let own = tabs.iter().find(|tab| tab.id == frame.tab);
            is_abandoned
                || own.is_some_and(|tab| [&frame.id, &frame.tab].iter().any(|id| tab.navigating.contains_key(*id)))
        };
        let Some(OpenRequest { frame, resource, request, .. }) = self.network.ended(id, error, is_leaving) else {
            return;
        };
        let unanswered = resource == Resource::Document && request.status.is_none();
        if let Some(error) = error.filter(|error| unanswered && NetworkError::of(error) != NetworkError::Dropped)
            && let Some(tab) = self.tab_mut(&frame.id)
        {
            let hint = if NetworkError::of(error) == NetworkError::Proxy {
                " (it does not answer, or the runner keeps its tests from it)"
            } else {
                ""
            };
            tab.load_error = Some(format!("could not load {}: {error}{hint}", request.url));
            self.navigation_ended(&frame);
        }
        self.dropped |= keep(&mut self.log.requests, request);
    }

    /// A browser does not always say what became of a request whose document has gone.
    fn abandon(&mut self, is_over: impl Fn(&Frame, Resource) -> bool) {
        let over = self.network.open().filter(|(_, open)| is_over(&open.frame, open.resource));
        let over: Vec<String> = over.map(|(id, _)| id.clone()).collect();
        over.iter().for_each(|id| self.end_request(id, None, true));
    }

    pub fn download_ended(&mut self, id: &str, complete: bool, path: Option<PathBuf>) {
        let name = self.downloading.remove(id).filter(|_| complete);
        self.saved.extend(name.clone().zip(path));
        self.downloads.extend(name);
    }

    pub fn console(&mut self, level: &str, text: &str) {
        if let Some(note) = text.strip_prefix(REQUEST_NOTE).and_then(|json| serde_json::from_str(json).ok()) {
            return self.network.take_note(note);
        }
        if matches!(level, "error" | "assert") {
            keep(&mut self.console_errors, clip(text));
        }
        let level = if level == "warning" { "warn" } else { level };
        self.dropped |= keep(&mut self.log.console, ConsoleLine { level: level.to_owned(), text: clip(text) });
    }

    pub fn uncaught(&mut self, text: &str) {
        keep(&mut self.console_errors, clip(text));
        self.dropped |= keep(&mut self.log.errors, clip(text));
    }

    /// The addresses of the requests that are open, or that the evidence has yet to take.
    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        let open = self.network.open().map(|(_, open)| &open.request);
        self.log.requests.iter().chain(open).map(|request| request.url.as_str())
    }

    /// What has happened since the last call. With `last`, also the requests that are still open.
    pub fn take_evidence(&mut self, last: bool) -> Evidence {
        let mut evidence = std::mem::take(&mut self.log);
        let open = self.network.open().filter(|_| last).take(MOST_KEPT);
        evidence.requests.extend(open.map(|(_, OpenRequest { since, request, .. })| Request {
            duration_ms: since.elapsed().as_millis() as u32,
            ..request.clone()
        }));
        evidence.requests.sort_by_key(|request| request.started_at);
        if std::mem::take(&mut self.dropped) {
            evidence.missing.push(format!("console lines, errors or requests after the first {MOST_KEPT} of each"));
        }
        evidence
    }
}

/// Says whether the item had to be dropped.
fn keep<T>(list: &mut Vec<T>, item: T) -> bool {
    let full = list.len() >= MOST_KEPT;
    list.extend((!full).then_some(item));
    full
}

fn clip(text: &str) -> String {
    if text.len() <= LONGEST_TEXT { text.to_owned() } else { shorten(text, LONGEST_TEXT) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use network::RequestNote;
    use reprise_domain::traffic::{Exemptions, WriteCause};
    use reprise_language::suite::Environment;

    const SAVE: &str = "http://shop.test/save";

    /// Returns whether the test fails after the browser has told of these events, in one step.
    fn fails_after(events: &str) -> bool {
        let frame = Frame::top("tab");
        let mut state = BrowserState::with_one_tab("tab", false);
        let save = || Outgoing { method: "POST", url: SAVE, resource: Resource::Fetch, body: 1, text: None };
        let (method, url) = ("POST".to_owned(), SAVE.parse().unwrap());
        state.network.take_note(RequestNote::Write { method, url, cause: WriteCause::Action, files: String::new() });
        for event in events.split(' ') {
            match event {
                "sent" => state.request_sent("first", &frame, save()),
                "dropped" => state.request_ended("first", Some("NS_BINDING_ABORTED")),
                "leaving" => state.navigation_started(&frame),
                "left" => state.committed(&frame),
                "resent" => state.request_sent("second", &frame, save()),
                "other" => state.request_sent("second", &frame, Outgoing { body: 2, ..save() }),
                "taken" => state.request_answered("second", 200),
                other => panic!("{other} is no event"),
            }
        }
        let environment = Environment { base_url: SAVE.parse().ok(), ..Environment::default() };
        state.network.failed.failed_write(&Exemptions { environment: &environment, steps: &[], current: 0 }).is_some()
    }

    #[test]
    fn a_write_that_its_page_walks_away_from_fails_in_whatever_order_that_is_told() {
        for events in [
            "sent leaving dropped left",
            "sent dropped leaving left",
            "sent leaving left dropped",
            "sent dropped other taken leaving left",
            "sent leaving left",
        ] {
            assert!(fails_after(events), "{events}");
        }
    }

    #[test]
    fn a_write_that_the_page_withdraws_at_once_is_no_failure() {
        assert!(!fails_after("sent dropped"));
        assert!(!fails_after("leaving left sent dropped"));
        assert!(!fails_after("sent dropped resent taken leaving left"));
    }
}
