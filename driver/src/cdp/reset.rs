//! Making a used context as good as new, so that the next attempt gets a renderer that is already warm.
//!
//! Only the plain case is reset: one tab that has been to one origin. A context that holds anything else is thrown away.

use super::connection::BROWSER;
use super::context::{BrowserContext, TargetKind};
use super::messages::*;
use crate::activity::BrowserState;
use crate::error::Result;
use crate::frame::Frame;
use crate::input::{Mouse, Point, Spot};
use crate::intercept::InterceptRules;
use crate::locking::lock;
use crate::session::Session;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A renderer is replaced after this many attempts, in case it leaks memory.
const MOST_ATTEMPTS: u32 = 50;

/// What the attempts in a context have left in it.
#[derive(Default)]
pub struct Residue {
    attempts: u32,
    tabs: u32,
    /// The origins in which scripts have run since the last reset.
    origins: BTreeSet<String>,
    /// It holds something that cannot be cleared.
    is_lasting: bool,
}

impl Residue {
    pub fn note_target(&mut self, kind: TargetKind) {
        self.tabs += u32::from(kind == TargetKind::Tab);
        self.is_lasting |= self.tabs > 1 || !matches!(kind, TargetKind::Tab | TargetKind::DedicatedWorker);
    }

    pub fn note_origin(&mut self, origin: &str) {
        self.origins.extend(origin.starts_with("http").then(|| origin.to_owned()));
    }

    pub fn note_reply(&mut self, resource_type: &str, reply: &CdpResponse) {
        self.is_lasting |= is_remembered(resource_type, reply);
    }
}

/// Whether the browser may remember a reply in a way that a later attempt could notice. What HTTP lets every user share
/// is left in the cache, if it is a script, a style sheet, a font or an image.
fn is_remembered(resource_type: &str, CdpResponse { status, url, headers }: &CdpResponse) -> bool {
    let header = |name: &str| {
        headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_lowercase())
    };
    let control = header("cache-control").unwrap_or_default();
    let says = |directive: &str| control.split([',', '\n']).any(|own| own.trim() == directive);
    let has_credentials =
        header("www-authenticate").is_some() || url.split('/').nth(2).is_some_and(|host| host.contains('@'));
    let sets_a_policy =
        header("accept-ch").is_some() || (url.starts_with("https") && header("strict-transport-security").is_some());
    let is_always_checked = (says("no-cache") || says("max-age=0")) && !control.contains("stale-while-revalidate");
    let may_be_fresh =
        control.contains("max-age") || header("expires").is_some() || matches!(status, 300 | 301 | 308 | 410);
    // A date tells two users' versions of a reply apart only by luck, where an entity tag does so by their content.
    let goes_by_date = header("last-modified").is_some() && !(is_always_checked && header("etag").is_some());
    let is_cached = !says("no-store") && (goes_by_date || (may_be_fresh && !is_always_checked));
    let is_shared =
        matches!(resource_type, "Script" | "Stylesheet" | "Font" | "Image") && !says("private") && *status < 300;
    url.starts_with("http") && (has_credentials || sets_a_policy || (is_cached && !is_shared))
}

/// Clears the context, or says that it cannot be.
pub async fn reset(context: &Arc<BrowserContext>) -> Result<bool> {
    let is_plain = |state: &BrowserState| {
        let [tab] = &state.tabs[..] else { return None };
        let is_quiet = state.network.open().next().is_none() && !state.is_navigating(&Frame::top(&tab.id));
        let is_sound =
            !tab.crashed && state.dialog.is_none() && !state.network.is_offline && state.downloading.is_empty();
        (is_quiet && is_sound).then(|| tab.id.clone())
    };
    let can_be_cleared =
        |residue: &Residue| !residue.is_lasting && residue.origins.len() <= 1 && residue.attempts < MOST_ATTEMPTS;
    // A worker would go on running while its page's scripts are off.
    let has_no_worker = lock(&context.tables).targets.len() == 1;
    let Some(tab) =
        context.activity.read(is_plain).filter(|_| has_no_worker && can_be_cleared(&lock(&context.residue)))
    else {
        return Ok(false);
    };
    // With its scripts off, the page can neither store nor send anything as it is left.
    context.send(&tab, DisableScripts { value: true }).await?;
    let top = Frame::top(&tab);
    let forget = "sessionStorage.clear(); window.name = ''; location.origin";
    let Ok(Some(origin)) = context.evaluate(&top, forget).await else { return Ok(false) };
    if context.activity.read(is_plain).is_none() || lock(&context.residue).origins.iter().any(|other| *other != origin)
    {
        return Ok(false);
    }
    let outside = Point { x: -1.0, y: -1.0 };
    drop(context.send(
        &tab,
        super::session::mouse_event(Mouse::Move { to: Spot { in_tab: outside, in_frame: outside }, held: false }, 0),
    ));
    context.send(&tab, StopScreencast {}).await?;
    let arrivals = |state: &BrowserState| state.tab(&tab).map(|tab| tab.arrivals);
    let before = context.activity.read(arrivals);
    context.send(&tab, Navigate { url: "about:blank".to_owned() }).await?;
    context.activity.until(|state| (state.lost || arrivals(state) != before).then_some(())).await;
    // Once the blank page answers, the browser has also put it in the history.
    if context.evaluate(&top, "location.href").await?.as_deref() != Some("about:blank") {
        return Ok(false);
    }
    tokio::try_join!(
        context.send(&tab, ClearOrigin { origin, storage_types: "all" }),
        context.connection.send(BROWSER, ClearCookies { browser_context_id: context.id.clone() }),
        context.send(&tab, ResetHistory {}),
        context.send(&tab, DisableScripts { value: false }),
        context.intercept(InterceptRules::default()),
    )?;
    if context.send(&tab, GetHistory {}).await?.entries.len() != 1 {
        return Ok(false);
    }
    *lock(&context.modifiers) = 0;
    context.activity.update(|state| {
        *state = BrowserState::with_one_tab(&tab, state.lost);
    });
    let mut residue = lock(&context.residue);
    residue.origins.clear();
    residue.attempts += 1;
    Ok(!residue.is_lasting)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_remembered_unless_it_is_checked_each_time_or_is_a_shared_file() {
        for (resource_type, status, headers, expected) in [
            ("Document", 200, "", false),
            ("Fetch", 200, "etag: a", false),
            ("Fetch", 200, "cache-control: no-cache|etag: a|last-modified: then", false),
            ("Document", 200, "cache-control: max-age=0, no-store|expires: then", false),
            ("Script", 200, "cache-control: max-age=600", false),
            ("Image", 200, "last-modified: then", false),
            ("Image", 200, "Cache-Control: private, max-age=600", true),
            ("Fetch", 200, "cache-control: max-age=600", true),
            ("Document", 200, "last-modified: then", true),
            ("Fetch", 200, "cache-control: max-age=0, stale-while-revalidate=60", true),
            ("Document", 301, "", true),
            ("Document", 401, "www-authenticate: Basic", true),
        ] {
            let pairs = headers.split('|').filter_map(|line| line.split_once(": "));
            let headers = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
            let reply = CdpResponse { status, url: "http://shop.test/".to_owned(), headers };
            assert_eq!(is_remembered(resource_type, &reply), expected, "{resource_type} {status} {:?}", reply.headers);
        }
    }
}
