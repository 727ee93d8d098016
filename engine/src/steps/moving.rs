//! Steps that move between pages, tabs and dialogs, and the wait for the page at the end of every action.

use super::Performer;
use crate::browser::activity::{Dialog, State};
use crate::capture::Snapshot;
use crate::deadline::{Deadline, busy};
use crate::page_state::{Calm, Work};
use crate::tab::{Halt, Result, Tab, unless_gone};
use reprise_domain::failure::{Failure, FailureKind};
use serde::Deserialize;
use std::time::Duration;
use url::Url;

#[derive(Deserialize)]
struct Arrival {
    url: String,
    /// Absent while the page is loading or leaving.
    snapshot: Option<Snapshot>,
    version: u64,
}

impl Performer<'_, '_> {
    /// Waits for any navigation that the action set off, so that a failure to load is this step's.
    pub(super) async fn arrive(&mut self) -> Result<()> {
        loop {
            let tab = &mut self.scene.tab;
            unless_gone(tab.follow_closing().await)?;
            let top = tab.top();
            if let Some(why) = tab.session.activity().update(|state| state.tab_mut(&top.tab)?.load_error.take()) {
                return Err(Failure::new(FailureKind::Navigation, why).into());
            }
            let is_navigating = |tab: &Tab| tab.state(|state| state.is_navigating(&top));
            let arrival = match is_navigating(tab) {
                true => None,
                false => unless_gone(tab.call::<Arrival>(&top, "arrive", (200, self.new_snapshot)).await)?,
            };
            match arrival.filter(|_| !is_navigating(tab)) {
                None => self.deadline.wait_for_document(tab).await?,
                Some(Arrival { url, snapshot: Some(snapshot), .. }) => {
                    self.traces.url = url;
                    self.traces.snapshot = Some(snapshot);
                    return Ok(());
                }
                Some(Arrival { version, .. }) => {
                    let work = Work { version, busy: Some(String::new()), fetching: true, ..Work::default() };
                    if !self.deadline.wait(tab, &work).await? {
                        return Err(busy("the page to load").into());
                    }
                }
            }
        }
    }

    /// Opens an address, or with `None` the same page again.
    pub(super) async fn open(&mut self, address: Option<&String>) -> Result<()> {
        let url = address.map(|address| self.job.environment.address(address)).transpose();
        let url = url.map_err(|why| Failure::new(FailureKind::Step, why))?;
        // What another page showed says nothing about whether this one is up to date.
        self.checks.clear();
        if self.scene.tab.state(|state| state.tab(&self.scene.tab.id).is_none_or(|tab| tab.has_page)) {
            self.settle(Calm::Written).await?;
        }
        self.begin_input();
        load(&self.scene.tab, &self.deadline, url.as_ref()).await
    }

    pub(super) async fn travel(&mut self, steps: i8) -> Result<()> {
        self.settle(Calm::Written).await?;
        self.begin_input();
        let tab = &self.scene.tab;
        let nowhere = || Failure::new(FailureKind::Navigation, "the history has no page that way");
        let top = tab.top();
        let before = tab.state(|state| arrivals(state, &tab.id));
        unless_gone(tab.call::<()>(&top, "travel", (steps,)).await)?;
        let moved = |state: &State| (state.is_navigating(&top) || arrivals(state, &tab.id) > before).then_some(());
        tab.until(tab.timeout.max(Duration::from_secs(2)), moved).await?.ok_or_else(nowhere)?;
        self.arrive().await?;
        self.new_snapshot = true;
        if self.traces.url.starts_with("http") && !self.traces.url.ends_with(crate::sign_in::EMPTY_PAGE) {
            Ok(())
        } else {
            Err(nowhere().into())
        }
    }

    pub(super) async fn switch_tab(&mut self) -> Result<()> {
        let opened = loop {
            let page_state = self.deadline.look(&mut self.scene.tab, &[], Calm::Written).await?;
            let tab = &mut self.scene.tab;
            if let Some(opened) = tab.state(|state| tab.unvisited(state)) {
                break opened;
            }
            if !self.deadline.wait(tab, &page_state.work).await? {
                return Err(Failure::new(FailureKind::NotFound, "no new tab has opened").into());
            }
        };
        self.begin_input();
        self.new_snapshot = true;
        self.scene.tab.enter(&opened).await?;
        // A tab starts blank, and may not have been sent to its address yet.
        let tab = &self.scene.tab;
        let is_going = |state: &State| {
            (state.is_navigating(&tab.top()) || state.tab(&opened).is_some_and(|tab| tab.has_page)).then_some(())
        };
        tab.until(Duration::from_millis(500), is_going).await.map(drop)
    }

    pub(super) async fn close_tab(&mut self) -> Result<()> {
        self.settle(Calm::Written).await?;
        self.begin_input();
        self.new_snapshot = true;
        let tab = &self.scene.tab;
        tab.guard(tab.session.close_tab(&tab.id)).await?;
        // This ends with `Gone` as soon as the tab has.
        tab.until(self.deadline.left(), |_| None::<()>).await?;
        Err(busy("the tab to close").into())
    }

    pub(super) async fn answer_dialog(&mut self, accept: bool, text: Option<&str>) -> Result<()> {
        let dialog = match self.wait_for_dialog().await {
            Err(Halt::Dialog(dialog)) => dialog,
            other => return other,
        };
        self.begin_input();
        answer(&self.scene.tab, &dialog, accept, text).await?;
        self.scene.tab.call(&dialog.frame, "landed", ()).await.map(|_: String| ())
    }

    /// Ends with the dialog as its halt.
    async fn wait_for_dialog(&mut self) -> Result<()> {
        loop {
            let page_state = self.deadline.look(&mut self.scene.tab, &[], Calm::Written).await?;
            if !self.deadline.wait(&mut self.scene.tab, &page_state.work).await? {
                return Err(Failure::new(FailureKind::NotFound, "no alert, confirm or prompt dialog has opened").into());
            }
        }
    }
}

pub async fn answer(tab: &Tab<'_>, dialog: &Dialog, accept: bool, text: Option<&str>) -> Result<()> {
    // Cleared first, so that a dialog which this answer opens in turn is not lost.
    tab.session.activity().update(|state| state.dialog = None);
    let text = (dialog.kind == "prompt").then(|| text.unwrap_or(&dialog.default));
    match tab.guard(tab.session.answer_dialog(&dialog.frame, accept, text)).await {
        Err(Halt::Dialog(_)) => Ok(()),
        other => other,
    }
}

/// Starts loading an address and waits until the browser has a new document or has given up.
pub async fn load(tab: &Tab<'_>, deadline: &Deadline, url: Option<&Url>) -> Result<()> {
    let before = tab.state(|state| arrivals(state, &tab.id));
    tab.guard(tab.session.navigate(&tab.id, url)).await?;
    let arrived = tab.until(deadline.left(), |state| (arrivals(state, &tab.id) > before).then_some(())).await?;
    Ok(arrived.ok_or_else(|| busy("the server to answer"))?)
}

fn arrivals(state: &State, tab: &str) -> u64 {
    state.tab(tab).map_or(0, |tab| tab.arrivals)
}
