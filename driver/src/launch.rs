//! How this machine starts its browsers.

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

/// The protocol by which browsers are driven.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Driver {
    /// CDP for Chromium and WebDriver for Firefox.
    #[default]
    Fastest,
    WebDriver,
    /// A WebDriver server that is already running.
    Grid(Url),
}
