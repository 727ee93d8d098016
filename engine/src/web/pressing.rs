//! Pressing keys.

use super::WebSurface;
use super::aiming::{aim, blocked};
use super::page::Needs;
use super::tab::Tab;
use crate::surface::FramePath;
use crate::surface::{Chosen, Execution, Quiescence, Result, Surface, Tried, tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::{Element, Family, Observation, Query, Want, locate};
use reprise_driver::Frame;
use reprise_driver::input::Stroke;
use reprise_language::sentence::keys::{self, Key};
use reprise_language::sentence::{self, Target};

/// Presses a key or a chord wherever the focus is.
pub async fn press(web: &mut WebSurface<'_>, name: &str, run: &mut Execution<'_>) -> Result<()> {
    let keys = chord(name)?;
    wait_until_ready_for(web, name, run).await?;
    send(web, &focused_frame(&web.tab, run).await?, &keys, run).await
}

/// Begins an action in the frame that has the focus. It fails if the sentence has a secret that may not go there.
pub async fn focused_frame(tab: &Tab<'_>, run: &Execution<'_>) -> Result<Frame> {
    let mut path = FramePath { frame: tab.top(), hosts: Vec::new() };
    while let Some(handle) = tab.page(&path.frame).begin_keys().await? {
        let inner = tab.page(&path.frame).frame_in(handle).await?;
        path.hosts.push((std::mem::replace(&mut path.frame, inner), handle));
    }
    super::looking::check_secrets_for(tab, &path, run).await?;
    Ok(path.frame)
}

/// Gives an element the focus, and presses a key or a chord in it.
pub async fn press_in(
    web: &mut WebSurface<'_>,
    name: &str,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let keys = chord(name)?;
    let frame = tried!(aim(&web.tab, chosen, Needs::FIELD).await).frame;
    if let Some(obstacle) = web.tab.page(&frame).focus(chosen.element.node).await? {
        return Ok(Err(blocked(chosen.target, obstacle)));
    }
    send(web, &frame, &keys, run).await.map(Ok)
}

async fn send(web: &mut WebSurface<'_>, frame: &Frame, keys: &[Key], run: &mut Execution<'_>) -> Result<()> {
    web.begin_input(run);
    strike(&web.tab, frame, keys).await?;
    web.tab.page(frame).after_queued_tasks().await
}

async fn wait_until_ready_for(web: &mut WebSurface<'_>, key: &str, run: &mut Execution<'_>) -> Result<()> {
    let namesake = Target::named(key, None);
    loop {
        let page_state = run.look(web, vec![Query::for_target(&namesake, Want::Any)], Quiescence::Actable).await?;
        if web.restore_lost_input(&page_state, run).await? {
            continue;
        }
        let is_redirect_due = page_state.may_redirect && page_state.work.busy.is_none();
        let work = if is_redirect_due { page_state.work.awaiting_a_redirect() } else { page_state.work };
        if work.busy.is_none() && run.report_last_action(web, &work).await {
            continue;
        }
        let Some(what) = &work.busy else { return require_a_key(&namesake, &page_state.observations[0], run) };
        if !run.deadline.wait(web, &work).await? {
            return Err(Failure::timed_out(what).into());
        }
    }
}

/// `I press "Delete"` beside a button of that name may mean either.
fn require_a_key(namesake: &Target, page: &Observation, run: &Execution) -> Result<()> {
    let is_pressed = |element: &&Element| {
        element.family() == Family::Pressed && !element.blocked && !locate::is_guessed(namesake, Want::Any, element)
    };
    let control = locate::all(namesake, page).unwrap_or_default().into_iter().find(is_pressed);
    let Some(control) = control.filter(|_| !run.is_planned() && !sentence::says_key(run.text)) else { return Ok(()) };
    let message = format!(
        "{namesake} is ambiguous, as it names both a key and {control}. Say `I press the {namesake} key` or `I click {control}`"
    );
    Err(Failure::new(FailureKind::Ambiguous, message).into())
}

/// Presses the keys in order and releases them in reverse.
pub async fn strike(tab: &Tab<'_>, frame: &Frame, keys: &[Key]) -> Result<()> {
    let strokes: Vec<Stroke> =
        keys.iter().cloned().map(Stroke::Down).chain(keys.iter().rev().cloned().map(Stroke::Up)).collect();
    tab.guard(tab.session.keys(frame, &strokes)).await
}

pub fn chord(text: &str) -> Result<Vec<Key>> {
    Ok(keys::chord(text).map_err(|why| Failure::new(FailureKind::Step, why))?)
}
