//! Starting chromedriver or geckodriver, and what to ask it for.

use crate::error::Result;
use crate::os::ProcessGroup;
use crate::programs;
use crate::proxy::EgressProxy;
use reprise_language::settings::{BrowserName, ColorScheme};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::process::Command;
use url::Url;

/// Gives the driver's address, the browser that it should start, and its processes.
pub async fn start(name: BrowserName, headed: bool) -> Result<(Url, PathBuf, ProcessGroup)> {
    let (browser, driver, arguments, announcement) = match name {
        BrowserName::Firefox => (
            programs::FIREFOX,
            programs::GECKODRIVER,
            &["--port=0", "--websocket-port=0"][..],
            "Listening on 127.0.0.1:",
        ),
        BrowserName::Chromium => {
            let browser = if headed { programs::CHROMIUM } else { programs::HEADLESS_CHROMIUM };
            (browser, programs::CHROMEDRIVER, &["--port=0"][..], "successfully on port ")
        }
    };
    let binary = browser.find()?;
    let mut command = Command::new(driver.find()?);
    command.args(arguments);
    let mut group = ProcessGroup::new()?;
    group.start(command).await?;
    for _ in 0..3000 {
        let log = group.log();
        let port = log
            .split_once(announcement)
            .and_then(|(_, rest)| rest.split_once(['.', '\n']))
            .map(|(port, _)| port.trim());
        if let Some(url) = port.and_then(|port| Url::parse(&format!("http://127.0.0.1:{port}")).ok()) {
            return Ok((url, binary, group));
        }
        if group.has_ended() {
            break;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    Err(group.abandon(driver.name, "it opened no port").await)
}

pub fn capabilities(
    name: BrowserName,
    headed: bool,
    binary: Option<&Path>,
    egress_proxy: Option<&EgressProxy>,
    color_scheme: Option<ColorScheme>,
) -> Map<String, Value> {
    // Both browsers call dark 0 and light 1.
    let scheme = color_scheme.map(|scheme| u8::from(scheme == ColorScheme::Light));
    let (browser, key, mut options) = match name {
        BrowserName::Chromium => {
            let mut switches = programs::chromium_switches(headed, egress_proxy);
            switches.extend(scheme.map(|scheme| format!("--blink-settings=preferredColorScheme={scheme}")));
            ("chrome", "goog:chromeOptions", json!({"args": switches}))
        }
        BrowserName::Firefox => {
            let mut preferences = json!({
                // As in Chromium, a page that is gone back to loads again.
                "browser.sessionhistory.max_total_viewers": 0,
                // A content process takes longer to start than a short test does to run, so as few are used as may be.
                "dom.ipc.processCount.webIsolated": 1,
                "dom.ipc.processCount": 1,
                "dom.ipc.keepProcessesAlive.web": 1,
                "dom.ipc.processPrelaunch.enabled": false,
                // A session's relay has to see loopback too.
                "network.proxy.allow_hijacking_localhost": binary.is_some(),
                "browser.newtab.preload": false,
                "browser.pagethumbnails.capturing_disabled": true,
                "browser.cache.disk.enable": false,
                "places.history.enabled": false,
                "toolkit.storage.synchronous": 0,
                "general.smoothScroll": false,
                "browser.download.alwaysOpenPanel": false,
                "pdfjs.disabled": true,
                "dom.disable_beforeunload": false,
                "ui.primaryPointerCapabilities": 6,
                "ui.allPointerCapabilities": 6,
                "dom.min_background_timeout_value": 4,
                "dom.confirm_repost.testing.always_accept": true,
            });
            let proxied = |egress_proxy: &EgressProxy| {
                [
                    ("network.proxy.type", json!(1)),
                    ("network.proxy.socks", json!("127.0.0.1")),
                    ("network.proxy.socks_port", json!(egress_proxy.port)),
                    ("network.proxy.socks5_remote_dns", json!(true)),
                    ("network.proxy.failover_direct", json!(false)),
                    ("media.peerconnection.ice.proxy_only", json!(true)),
                ]
            };
            egress_proxy.into_iter().flat_map(proxied).for_each(|(name, value)| preferences[name] = value);
            if let Some(scheme) = scheme {
                preferences["layout.css.prefers-color-scheme.content-override"] = json!(scheme);
            }
            let arguments: &[&str] = if headed { &[] } else { &["-headless"] };
            ("firefox", "moz:firefoxOptions", json!({"args": arguments, "prefs": preferences}))
        }
    };
    if let Some(binary) = binary {
        options["binary"] = json!(binary);
    }
    let all = [
        ("browserName", json!(browser)),
        ("webSocketUrl", json!(true)),
        // The engine does its own waiting, and answers dialogs only when a step says so.
        ("pageLoadStrategy", json!("none")),
        ("unhandledPromptBehavior", json!({"default": "ignore", "beforeUnload": "ignore"})),
        (key, options),
    ];
    all.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Adds a grid's own capabilities. Objects are merged key by key, and lists such as `args` are joined.
pub fn merge(into: &mut Map<String, Value>, own: Map<String, Value>) {
    for (key, value) in own {
        match (into.get_mut(&key), value) {
            (Some(Value::Object(known)), Value::Object(more)) => merge(known, more),
            (Some(Value::Array(known)), Value::Array(more)) => known.extend(more),
            (_, value) => drop(into.insert(key, value)),
        }
    }
}
