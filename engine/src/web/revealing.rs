//! Bringing on screen what shows only under the pointer, or only when a virtual list is scrolled to it.

use super::WebSurface;
use super::aiming::aim;
use super::page::{Needs, Swept};
use super::pointing::move_to;
use crate::surface::{Chosen, Execution, Halt, PageState, Quiescence, Result, Sought, Surface, unless_gone};
use reprise_domain::matching::{Element, Query, Want, locate};
use reprise_driver::Frame;
use reprise_language::sentence::Target;

pub async fn reveal(web: &mut WebSurface<'_>, sought: &Sought<'_>, run: &mut Execution<'_>) -> Result<bool> {
    let queries = [sought.query.clone(), Query { hidden: true, ..sought.query.clone() }];
    let page_state = web.observe(&queries, Quiescence::Written).await?.ok_or(Halt::Gone)?;
    if hover(web, sought, &page_state).await? {
        return Ok(true);
    }
    for path in page_state.frames.values() {
        let found = scroll_through(web, &path.frame, sought, run).await;
        unless_gone(web.tab.page(&path.frame).end_sweep(matches!(found, Ok(true))).await)?;
        if found? {
            let page_state = web.observe(&queries, Quiescence::Written).await?.ok_or(Halt::Gone)?;
            if !(sought.is_in)(&page_state.observations[0]) {
                hover(web, sought, &page_state).await?;
            }
            return Ok(true);
        }
    }
    Ok(false)
}

/// Moves the pointer over the target's row, or else over the one hidden element with its name. Says whether it did.
async fn hover(web: &mut WebSurface<'_>, sought: &Sought<'_>, page_state: &PageState) -> Result<bool> {
    let (Some(target), [shown, hidden]) = (sought.target, &page_state.observations[..]) else { return Ok(false) };
    let row = locate::place_to_hover(target, shown);
    let by_name = Target { kind: None, ..target.clone() };
    let namesake = locate::choose(&by_name, Want::Any, hidden)
        .ok()
        .filter(|_| target.scopes.is_empty() && target.words().is_some());
    let Some(at) = row.as_ref().or(namesake.as_ref().map(|found| &found.element.at)) else { return Ok(false) };
    let (index, frame) = at.split_last().ok_or(Halt::Gone)?;
    let frame = page_state.frames.get(frame).ok_or(Halt::Gone)?;
    let page = web.tab.page(&frame.frame);
    let node = match &namesake {
        Some(found) => page.place_to_hover(found.element.node).await?,
        None => page.element_at_index(*index).await?,
    };
    let Some(node) = node else { return Ok(false) };
    let element = &Element { node, ..Element::default() };
    let Ok(aimed) =
        aim(&web.tab, Chosen { target, element, frame }, Needs { dropping: true, ..Needs::default() }).await?
    else {
        return Ok(false);
    };
    move_to(web, &aimed).await?;
    Ok(true)
}

/// Says whether it stopped at what is sought, or at the row in which that may show under the pointer.
async fn scroll_through(
    web: &mut WebSurface<'_>,
    frame: &Frame,
    sought: &Sought<'_>,
    run: &mut Execution<'_>,
) -> Result<bool> {
    while !run.deadline.left().is_zero()
        && matches!(web.tab.page(frame).sweep_on(sought.query, true).await?, Swept::More)
    {
        let page_state =
            web.observe(std::slice::from_ref(sought.query), Quiescence::Written).await?.ok_or(Halt::Gone)?;
        let page = page_state.observations.first().ok_or(Halt::Gone)?;
        if (sought.is_in)(page) || sought.target.is_some_and(|target| locate::place_to_hover(target, page).is_some()) {
            run.deadline.restart();
            return Ok(true);
        }
    }
    Ok(false)
}
