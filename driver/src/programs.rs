//! Where the browsers and their drivers are on this machine.

use crate::error::Error;
use crate::launch::Driver;
use crate::proxy::EgressProxy;
use reprise_language::settings::BrowserName;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug)]
pub struct Program {
    pub name: &'static str,
    /// The environment variable that overrides the search.
    pub variable: &'static str,
    candidates: &'static [&'static str],
    /// The command that installs it on Debian or Ubuntu.
    pub install: &'static str,
}

const CHROMIUMS: [&str; 9] = [
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

/// The headless shell if there is one, since it opens a page three times as fast.
pub const HEADLESS_CHROMIUM: Program = Program {
    name: "Chromium",
    variable: "REPRISE_CHROMIUM",
    candidates: &CHROMIUMS,
    install: "sudo apt-get install chromium-headless-shell (on Ubuntu: `make browser` in Reprise's source)",
};

pub const CHROMIUM: Program = Program {
    name: "Chromium with windows",
    variable: "REPRISE_CHROMIUM",
    candidates: CHROMIUMS.split_at(2).1,
    install: "sudo apt-get install chromium",
};

pub const CHROMEDRIVER: Program = Program {
    name: "chromedriver",
    variable: "REPRISE_CHROMEDRIVER",
    candidates: &["chromedriver"],
    install: "sudo apt-get install chromium-driver",
};

pub const FIREFOX: Program = Program {
    name: "Firefox",
    variable: "REPRISE_FIREFOX",
    candidates: &["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
    install: "sudo apt-get install firefox-esr",
};

pub const GECKODRIVER: Program = Program {
    name: "geckodriver",
    variable: "REPRISE_GECKODRIVER",
    candidates: &["geckodriver"],
    install: "cargo install --locked geckodriver",
};

/// A program is missing. The message says how to get it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum MissingProgram {
    #[error("{} is `{}`, which is not a program. Correct it, or unset it and run: {}", .0.variable, .1.display(), .0.install)]
    WrongPath(Program, PathBuf),
    #[error("{} is not installed. Set {} to its path, or run: {}", .0.name, .0.variable, .0.install)]
    NotInstalled(Program),
}

impl From<MissingProgram> for Error {
    fn from(missing: MissingProgram) -> Self {
        Self::Launch(missing.to_string())
    }
}

impl Program {
    pub fn find(&self) -> Result<PathBuf, MissingProgram> {
        match std::env::var_os(self.variable).filter(|path| !path.is_empty()) {
            Some(path) => which::which(&path).map_err(|_| MissingProgram::WrongPath(*self, path.into())),
            None => {
                let found = self.candidates.iter().find_map(|candidate| which::which(candidate).ok());
                found.ok_or(MissingProgram::NotInstalled(*self))
            }
        }
    }
}

/// Whether all that it takes to drive this browser is here.
pub fn find_for(browser: BrowserName, driver: &Driver) -> Result<(), MissingProgram> {
    let needed: &[Program] = match (browser, driver) {
        (_, Driver::Grid { .. }) => &[],
        (BrowserName::Chromium, Driver::Fastest) => &[HEADLESS_CHROMIUM],
        (BrowserName::Chromium, Driver::WebDriver) => &[HEADLESS_CHROMIUM, CHROMEDRIVER],
        (BrowserName::Firefox, _) => &[FIREFOX, GECKODRIVER],
    };
    needed.iter().try_for_each(|program| program.find().map(drop))
}

/// The switches that Chromium gets on either back end.
pub(crate) fn chromium_switches(headed: bool, egress_proxy: Option<&EgressProxy>) -> Vec<String> {
    // A page keeps its process and its frame from one load to the next within a site: each new one costs more than a
    // whole step.
    let features = "BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,\
        OriginKeyedProcessesByDefault,SpareRendererForSitePerProcess,PaintHolding,Translate,MediaRouter,\
        OptimizationHints,HttpsUpgrades,AutofillServerCommunication,DialMediaRouteProvider,PasswordLeakDetection";
    let always = "site-per-process disable-back-forward-cache allow-pre-commit-input no-first-run \
        no-default-browser-check disable-background-networking disable-component-update disable-sync disable-quic \
        disable-extensions disable-default-apps disable-breakpad disable-crash-reporter disable-dev-shm-usage \
        disable-background-timer-throttling disable-backgrounding-occluded-windows disable-renderer-backgrounding \
        disable-ipc-flooding-protection disable-hang-monitor disable-popup-blocking disable-prompt-on-repost \
        disable-field-trial-config disable-smooth-scrolling password-store=basic use-mock-keychain mute-audio \
        force-color-profile=srgb enable-automation";
    // With no mouse attached, a headless browser would tell pages that nothing can hover.
    let headless = "headless disable-gpu in-process-gpu enable-features=NetworkServiceInProcess2 hide-scrollbars \
        blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
    let switches = always.split_whitespace().chain(headless.split_whitespace().filter(|_| !headed));
    // Chromium refuses to run its sandbox as root.
    let unsandboxed = crate::os::is_root() || std::env::var_os("REPRISE_NO_SANDBOX").is_some();
    let switches = switches.chain(unsandboxed.then_some("no-sandbox")).map(|switch| format!("--{switch}"));
    let proxied = |egress_proxy: &EgressProxy| {
        [
            format!("--proxy-server=socks5://127.0.0.1:{}", egress_proxy.port),
            // Unless told so, Chromium takes no proxy to loopback and link-local addresses.
            format!("--proxy-bypass-list=<-loopback>;{}", egress_proxy.bypassed.join(";")),
            "--force-webrtc-ip-handling-policy=disable_non_proxied_udp".to_owned(),
        ]
    };
    let switches = switches.chain(crate::proxy::relay::trust_switch());
    switches
        .chain([format!("--disable-features={features}")])
        .chain(egress_proxy.into_iter().flat_map(proxied))
        .collect()
}
