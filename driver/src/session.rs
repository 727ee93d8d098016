//! What every back end provides.

use crate::activity::Activity;
use crate::error::Result;
use crate::frame::Frame;
use crate::input::{Mouse, Stroke};
use crate::intercept::InterceptRules;
use async_trait::async_trait;
use reprise_language::settings::BrowserSettings;
use serde::{Deserialize, Serialize};
use url::Url;

/// A running browser.
#[async_trait]
pub(crate) trait Browser: Send + Sync {
    fn is_alive(&self) -> bool;
    /// `rules` are those that the session is going to be given, which may take a relay.
    async fn open(&self, settings: &BrowserSettings, rules: &InterceptRules) -> Result<Box<dyn Session>>;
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
    async fn set_offline(&self, offline: bool) -> Result<()>;
    /// The body of a request whose event did not give it. The rules must have had `keeps_bodies`.
    async fn request_body(&self, id: &str) -> Option<String>;
    /// Whether the paths of downloads are this machine's.
    fn is_on_this_machine(&self) -> bool;

    /// Replaces the rules for changing and answering requests.
    async fn intercept(&self, rules: InterceptRules) -> Result<()>;
    /// Whether a seeded defect can change a value in a reply.
    fn can_change_replies(&self) -> bool {
        false
    }
    /// Stops the page for good. `false` if the session cannot be reset, and it must then be closed.
    async fn freeze(&self) -> Result<bool> {
        Ok(false)
    }
    /// Makes a frozen session as it was when it was new. `false` if that cannot be done, and it must then be closed.
    async fn reset(&self) -> Result<bool> {
        Ok(false)
    }
    async fn close(&self) -> Result<()>;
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
