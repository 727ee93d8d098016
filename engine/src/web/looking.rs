//! One look at a tab: the same queries put to its top document and to each visible frame.

use super::page::FrameReport;
use super::tab::Tab;
use crate::surface::Execution;
use crate::surface::{FramePath, Halt, PageState, Quiescence, Result, Work, unless_gone};
use futures::future::OptionFuture;
use reprise_domain::matching::{Position, Query};
use reprise_driver::Frame;
use reprise_driver::activity::BrowserState;
use std::time::Duration;
use tokio::time::Instant;
use url::Url;

const DEEPEST_FRAME: usize = 8;
/// Styles and frames can change what is visible without waking the top document.
const POLL_MS: u64 = 50;
/// How long a message from one frame is given to reach another.
const TO_DELIVER: Duration = Duration::from_millis(50);

/// Gives `None` while the tab is between two documents.
pub async fn look(tab: &mut Tab<'_>, queries: &[Query], quiescence: Quiescence) -> Result<Option<PageState>> {
    unless_gone(tab.follow_closing().await)?;
    let navigations = |tab: &Tab| {
        tab.state(|state| state.tab(&tab.id).filter(|_| !state.is_navigating(&tab.top())).map(|tab| tab.arrivals))
    };
    let Some(before) = navigations(tab) else { return Ok(None) };
    let page_state = unless_gone(look_through_frames(tab, queries, quiescence).await)?;
    Ok(page_state
        .filter(|_| navigations(tab) == Some(before))
        .map(|page_state| PageState { navigations: before, ..page_state }))
}

/// Waits for the navigation that is under way, or a moment if the browser has not yet told of it.
pub async fn wait_for_document(tab: &Tab<'_>, limit: Duration) -> Result<()> {
    let top = tab.top();
    if tab.is_navigating() {
        unless_gone(tab.until(limit, |state| (!state.is_navigating(&top)).then_some(())).await)?;
    } else {
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
    Ok(())
}

/// A frame that has no address of its own, as an editor's may not, has the origin of the one around it.
pub async fn origin(tab: &Tab<'_>, frame: Option<&FramePath>) -> Result<Url> {
    let top = tab.top();
    let mut frames = vec![frame.map_or(top, |path| path.frame.clone())];
    frames.extend(frame.into_iter().flat_map(|path| &path.hosts).rev().map(|(host, _)| host.clone()));
    for frame in &frames {
        // No script can redefine `location`.
        let address = tab.guard(tab.session.evaluate(frame, "location.href")).await?;
        if let Some(url) = address.and_then(|address| Url::parse(&address).ok()).filter(|url| url.scheme() != "about") {
            return Ok(url);
        }
    }
    Ok(Url::parse("about:blank").expect("a constant address"))
}

/// Fails if the sentence has a stored secret that may not go to this frame. It may be another site's, or the page may
/// have moved on since the step began.
pub async fn check_secrets_for(tab: &Tab<'_>, frame: &FramePath, run: &Execution<'_>) -> Result<()> {
    if run.filler.has_a_bound_secret_in(run.text) {
        run.filler.check_for(run.text, &origin(tab, Some(frame)).await?)?;
    }
    Ok(())
}

pub async fn give_back_lead(tab: &mut Tab<'_>) -> Result<()> {
    if std::mem::take(&mut tab.may_have_lead) {
        unless_gone(tab.page(&tab.top()).give_back_lead().await)?;
    }
    Ok(())
}

/// Ends when the document changes, or when a script that it was waiting for arrives.
pub async fn wait_for_change(tab: &Tab<'_>, work: &Work) -> Result<()> {
    let top = &tab.top();
    if let Some(jump) = work.jump_ms {
        return unless_gone(tab.page(top).run_ahead(work.version, jump).await).map(drop);
    }
    let code_arrived = tab.state(|state| state.loading_code(top)).map(|url| {
        tab.session.activity().until(move |state| (state.loading_code(top).as_ref() != Some(&url)).then_some(()))
    });
    let page = tab.page(top);
    tokio::select! {
        changed = page.changed(work.version, POLL_MS) => unless_gone(changed).map(drop),
        Some(()) = OptionFuture::from(code_arrived) => Ok(()),
    }
}

async fn look_through_frames(tab: &mut Tab<'_>, queries: &[Query], quiescence: Quiescence) -> Result<PageState> {
    let started = Instant::now();
    let mut page_state = PageState::default();
    let mut queue = vec![(Position::new(), FramePath { frame: tab.top(), hosts: Vec::new() })];
    while let Some((position, path)) = queue.pop() {
        let frame = &path.frame;
        let report = match tab.state(|state| state.is_navigating(frame)) {
            true => None,
            false => unless_gone(tab.page(frame).observe(queries, quiescence, tab.timeout.as_millis() as u64).await)?,
        };
        let Some(mut report) = report else {
            if frame.is_top() {
                return Err(Halt::Gone);
            }
            miss_a_frame(&mut page_state, quiescence);
            continue;
        };
        tab.state(|state| add_loading(&mut report.work, state, frame, quiescence));
        // Frames are read one after another. Work that has only just ended in this one may have sent a message to a
        // document that has been read already.
        let ended_during_look = report.quiet_ms / 1000.0 < (started.elapsed() + TO_DELIVER).as_secs_f64();
        if quiescence == Quiescence::Settled && !frame.is_top() && ended_during_look {
            report.work.busy.get_or_insert_with(|| "a frame's message".into());
        }
        if let Some(copied) = report.copied.take() {
            tab.clipboard = copied;
        }
        for (handle, index) in std::mem::take(&mut report.frames) {
            let inner = match position.len() < DEEPEST_FRAME {
                true => unless_gone(tab.page(frame).frame_in(handle).await)?,
                false => None,
            };
            let hosts = [&path.hosts[..], &[(frame.clone(), handle)]].concat();
            match inner {
                Some(frame) => queue.push(([&position[..], &[index]].concat(), FramePath { frame, hosts })),
                None => report.observations.iter_mut().for_each(|observation| observation.partial = true),
            }
        }
        add_frame(&mut page_state, &position, frame, report, quiescence);
        page_state.frames.insert(position, path);
    }
    for FramePath { frame, .. } in page_state.frames.values().filter(|_| !tab.clipboard.is_empty()) {
        unless_gone(tab.page(frame).set_clipboard(&tab.clipboard).await)?;
    }
    tab.state(|state| add_tab(&mut page_state, state, &tab.id));
    Ok(page_state)
}

/// Whether the quiescence waits for scripts, style sheets and frames that are on their way.
fn heeds_loading(quiescence: Quiescence) -> bool {
    !matches!(quiescence, Quiescence::Written | Quiescence::Finished)
}

/// Adds what the browser knows the frame to be loading, which the frame's script cannot see.
fn add_loading(work: &mut Work, state: &BrowserState, frame: &Frame, quiescence: Quiescence) {
    let code = state.loading_code(frame);
    work.fetching |= code.is_some();
    work.busy = work.busy.take().or(code.filter(|_| heeds_loading(quiescence))).or_else(|| match quiescence {
        Quiescence::Finished => state.loading_chunk(frame),
        Quiescence::Settled => state.loading_part(&frame.tab),
        _ => None,
    });
}

/// Adds what only the browser knows of the tab as a whole.
fn add_tab(page_state: &mut PageState, state: &BrowserState, tab: &str) {
    let work = &mut page_state.work;
    if state.is_submitting(tab) {
        work.busy = Some("a form to be answered".into());
        work.fetching = true;
        work.writing = true;
    }
    work.fetching |= !state.downloading.is_empty();
    let keeps_real_time = state.tabs.len() > 1 || state.network.open().next().is_some();
    work.may_change_unseen |= keeps_real_time;
    // A page that has had a write refused may be backing off, to give the server time.
    work.jump_ms.take_if(|_| keeps_real_time || work.fetching || state.network.failed.has_a_write());
    for observation in &mut page_state.observations {
        observation.http_status = state.tab(tab).and_then(|tab| tab.http_status);
        observation.downloads.clone_from(&state.downloads);
    }
}

fn add_frame(page_state: &mut PageState, position: &[u32], frame: &Frame, report: FrameReport, quiescence: Quiescence) {
    page_state.with_lists.extend(report.has_lists.then(|| frame.clone()));
    page_state.with_possible_hosts.extend(report.has_possible_hosts.then(|| frame.clone()));
    page_state.lost_fields.extend(report.lost_fields.iter().map(|field| (frame.clone(), *field)));
    page_state.may_redirect |= report.may_redirect;
    if position.is_empty() {
        page_state.observations = report.observations;
        page_state.work = report.work;
        page_state.changed = report.changed;
        return;
    }
    for (all, inner) in page_state.observations.iter_mut().zip(report.observations) {
        all.absorb(position, inner);
    }
    let work = &mut page_state.work;
    let inner = report.work;
    // A slow advertisement should not hold up a check that something else has already met.
    if heeds_loading(quiescence) || !inner.loading {
        work.busy = work.busy.take().or(inner.busy);
    }
    work.fetching |= inner.fetching;
    work.writing |= inner.writing || inner.leaving;
    work.writes += inner.writes;
    work.may_change_unseen |= inner.may_change_unseen;
}

fn miss_a_frame(page_state: &mut PageState, quiescence: Quiescence) {
    page_state.observations.iter_mut().for_each(|observation| observation.partial = true);
    page_state.work.fetching = true;
    if matches!(quiescence, Quiescence::Fetched | Quiescence::Settled | Quiescence::Idle) {
        page_state.work.busy.get_or_insert_with(|| "a frame to load".into());
    }
}
