//! Making a used context as good as new, so that the next attempt gets a renderer that is already warm.
//!
//! Only the plain case is reset: one tab that has been to one origin. A context that holds anything else is thrown away.

use super::connection::BROWSER;
use super::context::BrowserContext;
use super::messages::*;
use crate::activity::BrowserState;
use crate::error::Result;
use crate::frame::Frame;
use crate::input::{Mouse, Point, Spot};
use crate::intercept::InterceptRules;
use crate::locking::lock;
use crate::session::Session;
use std::sync::Arc;

/// The context's one tab, if it has no other and nothing is going on in it.
fn plain_tab(state: &BrowserState) -> Option<String> {
    let [tab] = &state.tabs[..] else { return None };
    let is_quiet = state.network.open().next().is_none() && !state.is_navigating(&Frame::top(&tab.id));
    let is_sound = !tab.crashed && state.dialog.is_none() && !state.network.is_offline && state.downloading.is_empty();
    (is_quiet && is_sound).then(|| tab.id.clone())
}

/// Stops the page for good, or says that the context cannot be cleared.
pub async fn freeze(context: &Arc<BrowserContext>) -> Result<bool> {
    // A worker would go on running while its page's scripts are off.
    let has_no_worker = lock(&context.tables).targets.len() == 1;
    let Some(tab) =
        context.activity.read(plain_tab).filter(|_| has_no_worker && lock(&context.residue).can_be_cleared())
    else {
        return Ok(false);
    };
    // With its scripts off, the page can neither store nor send anything as it is left.
    context.send(&tab, DisableScripts { value: true }).await?;
    Ok(true)
}

/// Clears a frozen context, or says that it cannot be.
pub async fn reset(context: &Arc<BrowserContext>) -> Result<bool> {
    let Some(tab) = context.activity.read(plain_tab) else { return Ok(false) };
    let top = Frame::top(&tab);
    let forget = "sessionStorage.clear(); window.name = ''; location.origin";
    let Ok(Some(origin)) = context.evaluate(&top, forget).await else { return Ok(false) };
    if context.activity.read(plain_tab).is_none() || !lock(&context.residue).is_all_of(&origin) {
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
    if !lock(&context.residue).end_attempt() {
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
    Ok(true)
}
