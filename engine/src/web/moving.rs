//! Steps that move between pages, tabs and dialogs, and the wait for the page at the end of every action.

use super::WebSurface;
use super::page::Arrival;
use super::sign_in::EMPTY_PAGE;
use super::tab::Tab;
use crate::surface::{Deadline, Execution, Halt, Quiescence, Result, Surface, Work, unless_gone};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_driver::activity::{BrowserState, Dialog};
use std::time::Duration;
use url::Url;

/// How long the page script waits for its document to load before it answers that it has not.
const TO_LOAD_MS: u64 = 200;

/// Waits for any navigation that the action set off, so that a failure to load is this step's.
pub async fn arrive(web: &mut WebSurface<'_>, run: &mut Execution<'_>) -> Result<()> {
    loop {
        unless_gone(web.tab.follow_closing().await)?;
        let tab = &web.tab;
        if let Some(why) = tab.session.activity().update(|state| state.tab_mut(&tab.id)?.load_error.take()) {
            return Err(Failure::new(FailureKind::Navigation, why).into());
        }
        let arrival = match tab.is_navigating() {
            true => None,
            false => unless_gone(tab.page(&tab.top()).arrive(TO_LOAD_MS).await)?,
        };
        match arrival.filter(|_| !tab.is_navigating()) {
            None => run.deadline.wait_for_page(web).await?,
            Some(Arrival { url, has_arrived: true, .. }) => {
                run.log.url = url;
                web.camera.note_change();
                return Ok(());
            }
            Some(Arrival { version, .. }) => {
                let loading = "the page to load";
                let work = Work { version, busy: Some(loading.to_owned()), fetching: true, ..Work::default() };
                if !run.deadline.wait(web, &work).await? {
                    return Err(Failure::timed_out(loading).into());
                }
            }
        }
    }
}

/// Opens an address, or with `None` the same page again.
pub async fn open(web: &mut WebSurface<'_>, address: Option<&str>, run: &mut Execution<'_>) -> Result<()> {
    let url = address.map(|address| run.job.environment.address(address)).transpose();
    let url = url.map_err(|why| Failure::new(FailureKind::Step, why))?;
    // What another page showed says nothing about whether this one is up to date.
    run.coming_checks.clear();
    if web.tab.state(|state| state.tab(&web.tab.id).is_none_or(|tab| tab.has_page)) {
        run.settle(web, Quiescence::Written).await?;
        web.give_back_lead().await?;
    }
    web.begin_input(run);
    load(&web.tab, &run.deadline, url.as_ref()).await
}

/// Starts loading an address and waits until the browser has a new document or has given up.
pub async fn load(tab: &Tab<'_>, deadline: &Deadline, url: Option<&Url>) -> Result<()> {
    let before = tab.state(|state| tab.navigations(state));
    tab.guard(tab.session.navigate(&tab.id, url)).await?;
    let arrived = tab.until(deadline.left(), |state| (tab.navigations(state) > before).then_some(())).await?;
    Ok(arrived.ok_or_else(|| Failure::timed_out("the server to answer"))?)
}

/// Goes through the history, backwards for a negative number.
pub async fn travel(web: &mut WebSurface<'_>, steps: i8, run: &mut Execution<'_>) -> Result<()> {
    run.settle(web, Quiescence::Written).await?;
    web.give_back_lead().await?;
    web.begin_input(run);
    let tab = &web.tab;
    let nowhere = || Failure::new(FailureKind::Navigation, "the history has no page that way");
    let top = tab.top();
    let before = tab.state(|state| tab.navigations(state));
    unless_gone(tab.page(&top).travel(steps).await)?;
    let has_moved =
        |tab: &Tab, state: &BrowserState| (state.is_navigating(&top) || tab.navigations(state) > before).then_some(());
    if tab.until(Duration::from_millis(300), |state| has_moved(tab, state)).await?.is_none() {
        // Firefox may not report a move between two anchors of one document, so the address is read too.
        let left = run.log.url.clone();
        run.settle(web, Quiescence::Written).await?;
        if run.log.url == left {
            let tab = &web.tab;
            tab.until(tab.timeout.max(Duration::from_secs(2)), |state| has_moved(tab, state))
                .await?
                .ok_or_else(nowhere)?;
        }
    }
    arrive(web, run).await?;
    let is_a_page = run.log.url.starts_with("http") && !run.log.url.ends_with(EMPTY_PAGE);
    if is_a_page { Ok(()) } else { Err(nowhere().into()) }
}

pub async fn switch_tab(web: &mut WebSurface<'_>, run: &mut Execution<'_>) -> Result<()> {
    let opened = loop {
        let work = run.deadline.look(web, &[], Quiescence::Written).await?.work;
        if let Some(opened) = web.tab.state(|state| web.tab.unvisited(state)) {
            break opened;
        }
        if !run.deadline.wait(web, &work).await? {
            return Err(Failure::new(FailureKind::NotFound, "no new tab has opened").into());
        }
    };
    web.begin_input(run);
    web.tab.enter(&opened).await?;
    // A tab starts blank, and may not have been sent to its address yet.
    let tab = &web.tab;
    let is_going = |state: &BrowserState| {
        (state.is_navigating(&tab.top()) || state.tab(&opened).is_some_and(|tab| tab.has_page)).then_some(())
    };
    tab.until(Duration::from_millis(500), is_going).await.map(drop)
}

pub async fn close_tab(web: &mut WebSurface<'_>, run: &mut Execution<'_>) -> Result<()> {
    run.settle(web, Quiescence::Written).await?;
    web.begin_input(run);
    let tab = &web.tab;
    tab.guard(tab.session.close_tab(&tab.id)).await?;
    // This ends with `Gone` as soon as the tab has closed.
    tab.until(run.deadline.left(), |_| None::<()>).await?;
    Err(Failure::timed_out("the tab to close").into())
}

pub async fn answer_dialog(
    web: &mut WebSurface<'_>,
    accept: bool,
    text: Option<&str>,
    run: &mut Execution<'_>,
) -> Result<()> {
    let dialog = match look_until_halted(web, run).await {
        Err(Halt::Dialog(dialog)) => dialog,
        Err(halt) => return Err(halt),
        Ok(()) => {
            return Err(Failure::new(FailureKind::NotFound, "no alert, confirm or prompt dialog has opened").into());
        }
    };
    let tab = &web.tab;
    let is_on_known_page = dialog.frame == tab.top()
        && !tab.is_navigating()
        && tab.origin_read_at == Some(tab.state(|state| tab.navigations(state)));
    if !is_on_known_page && run.filler.has_a_bound_secret_in(run.text) {
        let why =
            "a stored secret is not given to a dialog from a frame, or from a page that no step has looked at yet";
        return Err(Failure::new(FailureKind::Step, why).into());
    }
    web.begin_input(run);
    answer(&web.tab, &dialog, accept, text).await?;
    if dialog.kind == Dialog::LEAVING && !accept {
        web.tab.session.activity().update(|state| state.stayed(&dialog.frame));
    }
    // The click that opened the dialog is still being guarded.
    web.tab.page(&dialog.frame).landed().await.map(drop)
}

/// Looks at the page until the step's time is up. A dialog halts any look.
async fn look_until_halted(web: &mut WebSurface<'_>, run: &mut Execution<'_>) -> Result<()> {
    loop {
        let work = run.deadline.look(web, &[], Quiescence::Written).await?.work;
        if !run.deadline.wait(web, &work).await? {
            return Ok(());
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
