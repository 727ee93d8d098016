//! What the engine needs of a browser, and the two back ends that provide it.

pub mod activity;
mod cdp;
mod gate;
pub mod intercept;
mod network;
pub mod pool;
mod process;
pub mod programs;
pub mod ready;
mod relay;
mod seed;
mod webdriver;

use activity::Activity;
use async_trait::async_trait;
use intercept::Rules;
use reprise_language::sentence::keys::Key;
use reprise_language::settings::BrowserSettings;
use serde::{Deserialize, Serialize};
use url::Url;

/// The script that runs in every document. `page/build.js` writes it.
pub const PAGE_SCRIPT: &str = include_str!("../../page/bundle.js");

/// How this machine starts its browsers.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub driver: Driver,
    pub headed: bool,
    /// It cannot hold a grid's browsers, which are on other machines.
    pub egress_policy: reprise_model::EgressPolicy,
    pub files: crate::Files,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Driver {
    /// CDP for Chromium and WebDriver for Firefox.
    #[default]
    Fastest,
    WebDriver,
    /// A WebDriver server that is already running.
    Grid(Url),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Launch(String),
    #[error("the browser crashed or was closed")]
    Lost,
    /// The document, frame or tab went away under the call.
    #[error("the page changed")]
    Gone,
    #[error("{0}")]
    Script(String),
    #[error("the browser refused a command: {0}")]
    Refused(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// A running browser.
#[async_trait]
trait Browser: Send + Sync {
    fn is_alive(&self) -> bool;
    /// `rules` are those that the session is going to be given, which may take a relay.
    async fn open(&self, settings: &BrowserSettings, rules: &Rules) -> Result<Box<dyn Session>>;
    async fn close(&self);
}

/// One attempt's tabs, with cookies and storage of their own. It starts with one blank tab.
#[async_trait]
pub trait Session: Send + Sync {
    fn activity(&self) -> &Activity;
    /// Awaits the expression, and gives its value if that is a string.
    async fn evaluate(&self, frame: &Frame, expression: &str) -> Result<Option<String>>;
    /// The frame inside the element that the expression gives.
    async fn frame_in(&self, frame: &Frame, element: &str) -> Result<Frame>;
    /// Calls `receiver` with each closed shadow root of the elements that `hosts` gives. Says whether there was any.
    async fn pass_closed_roots(&self, frame: &Frame, hosts: &str, receiver: &str) -> Result<bool>;
    /// Starts loading an address, or the same page again. The activity tells how it goes.
    async fn navigate(&self, tab: &str, url: Option<&Url>) -> Result<()>;
    async fn mouse(&self, frame: &Frame, moves: &[Mouse]) -> Result<()>;
    async fn keys(&self, frame: &Frame, strokes: &[Stroke]) -> Result<()>;
    /// Puts text at the caret in one go. `false` if this back end has no way to.
    async fn insert_text(&self, frame: &Frame, text: &str) -> Result<bool>;
    async fn answer_dialog(&self, frame: &Frame, accept: bool, text: Option<&str>) -> Result<()>;
    async fn new_tab(&self) -> Result<String>;
    async fn show_tab(&self, tab: &str) -> Result<()>;
    async fn close_tab(&self, tab: &str) -> Result<()>;
    /// The viewport of the tab that was last shown, as a JPEG or a PNG.
    async fn screenshot(&self, tab: &str) -> Result<Vec<u8>>;
    /// Starts sending the tab's pictures to the activity as they are drawn. `false` if this back end cannot.
    async fn film(&self, tab: &str) -> Result<bool>;
    async fn cookies(&self) -> Result<Vec<Cookie>>;
    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<()>;
    /// Replaces the rules for changing and answering requests.
    async fn intercept(&self, rules: Rules) -> Result<()>;
    /// Whether a seeded defect can change a value in a reply.
    fn can_change_replies(&self) -> bool {
        false
    }
    async fn close(&self) -> Result<()>;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub tab: String,
    /// A tab's top frame has the tab's id.
    pub id: String,
}

impl Frame {
    pub fn top(tab: &str) -> Self {
        Self { tab: tab.to_owned(), id: tab.to_owned() }
    }

    /// What stands for a worker's frame. `tab` is empty for a worker that tabs share.
    pub fn of_worker(tab: &str) -> Self {
        Self { tab: tab.to_owned(), id: "worker".to_owned() }
    }

    pub fn is_top(&self) -> bool {
        self.tab == self.id
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// One point, both in its frame and in the tab, since the back ends differ in which they take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    pub in_frame: Point,
    pub in_tab: Point,
}

#[derive(Clone, Copy, Debug)]
pub enum Mouse {
    Move { to: Spot, held: bool },
    Down { at: Spot, right: bool, count: u8 },
    Up { at: Spot, right: bool, count: u8 },
}

#[derive(Clone, Debug)]
pub enum Stroke {
    Down(Key),
    Up(Key),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    pub secure: bool,
    pub http_only: bool,
    /// `Strict`, `Lax` or `None`.
    pub same_site: Option<String>,
    /// Seconds since the Unix epoch.
    pub expires: Option<u64>,
}

/// A string field of a protocol message; empty if it is absent.
fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A poisoned lock holds only tables that stay valid whichever line panicked.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
