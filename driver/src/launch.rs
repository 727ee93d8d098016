//! How this machine starts its browsers.

use reprise_language::settings::{BrowserName, ColorScheme};
use reprise_model::EgressPolicy;
use url::Url;

#[derive(Clone, Debug)]
pub struct LaunchOptions {
    pub driver: Driver,
    pub headed: bool,
    /// It cannot hold a grid's browsers, which are on other machines.
    pub egress_policy: EgressPolicy,
    /// The script that runs in every document, before the page's own.
    pub page_script: &'static str,
}

/// All that must be known of a browser before it is started. Over WebDriver, a colour scheme holds for a whole browser.
pub type BrowserKind = (BrowserName, Option<ColorScheme>);

/// The protocol by which browsers are driven.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Driver {
    /// CDP for Chromium and WebDriver for Firefox.
    #[default]
    Fastest,
    WebDriver,
    /// A WebDriver server that is already running.
    Grid {
        url: Url,
        /// Capabilities of the grid's own, which are merged into those that Reprise asks for.
        capabilities: serde_json::Map<String, serde_json::Value>,
    },
}
