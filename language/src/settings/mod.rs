//! The settings that `reprise.yaml` can give, once they have been read.

pub mod model;

use crate::problem::Mistake;
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct ReviewSettings {
    /// How long after its last attempt a run may wait for a rerun.
    pub deadline: Duration,
    pub gate_regressions: bool,
}

impl Default for ReviewSettings {
    fn default() -> Self {
        Self { deadline: Duration::from_secs(4 * 3600), gate_regressions: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BrowserSettings {
    pub name: BrowserName,
    pub viewport: (u32, u32),
    pub locale: Option<String>,
    pub timezone: Option<String>,
    pub user_agent: Option<String>,
    /// Whether to emulate a phone, with a touch screen and a viewport that follows the page's `<meta name=viewport>`.
    pub mobile: bool,
    pub scale: f64,
    /// What pages may do without asking, by the names of the Permissions API.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub permissions: Vec<String>,
    /// A latitude and a longitude.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub geolocation: Option<(f64, f64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color_scheme: Option<ColorScheme>,
}

/// Which certificates an environment's servers may have, besides those that the machine trusts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum TlsSettings {
    #[default]
    Usual,
    /// Also those signed by an authority in this file of the project.
    Authority(String),
    Unverified,
}

crate::worded! {
    ColorScheme {
        #[default]
        Light = "light",
        Dark = "dark",
    }
}

impl Default for BrowserSettings {
    fn default() -> Self {
        Self {
            name: BrowserName::default(),
            viewport: (1280, 720),
            locale: None,
            timezone: None,
            user_agent: None,
            mobile: false,
            scale: 1.0,
            permissions: Vec::new(),
            geolocation: None,
            color_scheme: None,
        }
    }
}

crate::worded! {
    BrowserName {
        #[default]
        Chromium = "chromium",
        Firefox = "firefox",
    }
}

/// The percentage of seeded defects that the tests of each priority must catch, in order from critical to low.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SensitivityBars(pub [u32; 4]);

impl Default for SensitivityBars {
    fn default() -> Self {
        Self([100, 100, 80, 0])
    }
}

/// Checks a runner label and converts it to lower case, since labels ignore letter case.
pub fn parse_label(text: &str) -> Result<String, Mistake> {
    let label = text.trim().to_ascii_lowercase();
    let is_plain = label.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    (is_plain && (1..=63).contains(&label.len()))
        .then_some(label)
        .ok_or_else(|| "a label is up to 63 letters, digits, `-`, `_` and `.`".into())
}
