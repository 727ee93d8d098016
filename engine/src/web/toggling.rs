//! Checking, expanding and closing: clicks that must change a state.

use super::WebSurface;
use super::aiming::aim;
use super::page::{Needs, WidgetPart};
use super::pointing::{click, click_part, move_to};
use super::pressing::{chord, press_in, strike};
use crate::surface::{Chosen, Execution, Quiescence, Result, Tried, tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::{Element, Query, Want, locate};
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{ElementKind, Gesture};

/// Waits for the page to change, and fails with `failure` once the step's time is up.
pub async fn await_effect(web: &mut WebSurface<'_>, failure: &Failure, run: &mut Execution<'_>) -> Result<()> {
    let work = run.look(web, vec![Query::default()], Quiescence::Actable).await?.work;
    if run.deadline.wait(web, &work).await? { Ok(()) } else { Err(failure.clone().into()) }
}

fn unchanged(chosen: Chosen<'_>, wanted: bool, [on, off]: [&str; 2]) -> Failure {
    let [expected, actual] = if wanted { [on, off] } else { [off, on] };
    Failure::new(FailureKind::NoEffect, format!("{} is still {actual} after it was clicked", chosen.target))
        .comparing(expected, actual)
}

pub async fn set_checked(
    web: &mut WebSurface<'_>,
    checked: bool,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    if chosen.element.checked != Some(checked) {
        tried!(click_part(web, WidgetPart::Checkbox, "", chosen, run).await);
    }
    let failure = unchanged(chosen, checked, ["checked", "unchecked"]);
    // A box that the click removed, as a finished task may be, has done its work.
    while web
        .tab
        .page(&chosen.frame.frame)
        .toggle_state(chosen.element.node)
        .await?
        .is_some_and(|state| state.checked != Some(checked))
    {
        await_effect(web, &failure, run).await?;
    }
    while redrawn(web, chosen, Want::Checkable, run).await?.is_some_and(|twin| twin.checked != Some(checked)) {
        await_effect(web, &failure, run).await?;
    }
    Ok(Ok(()))
}

/// Returns the element that the page has drawn in place of the chosen one, if the step's words single it out.
async fn redrawn(
    web: &mut WebSurface<'_>,
    chosen: Chosen<'_>,
    want: Want,
    run: &mut Execution<'_>,
) -> Result<Option<Element>> {
    let Chosen { target, element, frame } = chosen;
    let is_by_position = target.ordinal.is_some() || target.scopes.iter().any(|scope| scope.ordinal.is_some());
    if is_by_position || web.tab.page(&frame.frame).toggle_state(element.node).await?.is_some() {
        return Ok(None);
    }
    let page_state = run.look(web, vec![Query::for_target(target, want)], Quiescence::Actable).await?;
    let found = locate::choose(target, want, &page_state.observations[0]).ok().map(|found| found.element);
    Ok(found.filter(|twin| twin.name() == element.name() && twin.text == element.text).cloned())
}

pub async fn set_expanded(
    web: &mut WebSurface<'_>,
    expanded: bool,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let Chosen { element, frame, .. } = chosen;
    match element.expanded {
        Some(state) if state == expanded => return Ok(Ok(())),
        // A click on the words of a node with a checkbox would check it, so such a node is left to its keys.
        Some(_) if element.role == AriaRole::TreeItem && has_only_a_checkbox(web, chosen).await? => {}
        Some(_) => tried!(click_part(web, WidgetPart::Expander, "", chosen, run).await),
        None => return set_unmarked(web, expanded, chosen, run).await,
    }
    let failure = unchanged(chosen, expanded, ["expanded", "collapsed"]);
    let mut may_try_keys = element.role == AriaRole::TreeItem;
    let mut has_settled = false;
    while web
        .tab
        .page(&frame.frame)
        .toggle_state(element.node)
        .await?
        .is_some_and(|state| state.expanded.unwrap_or(false) != expanded)
    {
        if !has_settled && may_try_keys {
            run.settle(web, Quiescence::Settled).await?;
            has_settled = true;
        } else if std::mem::take(&mut may_try_keys) {
            // If the node takes no keys either, the failure below says so.
            drop(press_in(web, if expanded { "ArrowRight" } else { "ArrowLeft" }, chosen, run).await?);
        } else {
            await_effect(web, &failure, run).await?;
        }
    }
    while redrawn(web, chosen, Want::Expandable, run).await?.is_some_and(|twin| twin.expanded == Some(!expanded)) {
        await_effect(web, &failure, run).await?;
    }
    Ok(Ok(()))
}

/// Whether a click on the element would check it, and it has no arrow to click instead.
async fn has_only_a_checkbox(web: &WebSurface<'_>, Chosen { element, frame, .. }: Chosen<'_>) -> Result<bool> {
    let page = web.tab.page(&frame.frame);
    let has_checkbox = page.part_of(element.node, WidgetPart::CheckedByWords, "").await?.is_some();
    Ok(has_checkbox && page.part_of(element.node, WidgetPart::Expander, "").await?.is_none())
}

/// Expands or collapses what does not say which it is, going by whether a click shows new text. If the first
/// click goes the wrong way, a second takes it back.
async fn set_unmarked(
    web: &mut WebSurface<'_>,
    expanded: bool,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let Chosen { target, element, frame } = chosen;
    let verb = if expanded { "expand" } else { "collapse" };
    let failure = Failure::new(FailureKind::NoEffect, format!("a click did not {verb} {target}"));
    if has_only_a_checkbox(web, chosen).await? {
        return Ok(Err(Failure::new(
            FailureKind::NotReady,
            format!("{target} is a checkbox, and has no arrow that would {verb} it"),
        )));
    }
    for _ in 0..2 {
        run.settle(web, Quiescence::Settled).await?;
        web.tab.page(&frame.frame).note_shown_text(element.node).await?;
        tried!(click_part(web, WidgetPart::Expander, "", chosen, run).await);
        let has_opened = loop {
            run.settle(web, Quiescence::Settled).await?;
            match web.tab.page(&frame.frame).has_text_come(element.node).await? {
                Some(has_come) => break has_come,
                None => await_effect(web, &failure, run).await?,
            }
        };
        if !web.tab.page(&frame.frame).is_shown(element.node).await? {
            break;
        } else if has_opened == expanded {
            return Ok(Ok(()));
        }
    }
    Err(failure.into())
}

pub async fn toggle(web: &mut WebSurface<'_>, chosen: Chosen<'_>, run: &mut Execution<'_>) -> Result<Tried<()>> {
    match (chosen.element.expanded, chosen.element.checked) {
        (Some(expanded), _) => set_expanded(web, !expanded, chosen, run).await,
        (None, checked) => set_checked(web, checked != Some(true), chosen, run).await,
    }
}

pub async fn close(web: &mut WebSurface<'_>, chosen: Chosen<'_>, run: &mut Execution<'_>) -> Result<Tried<()>> {
    let Chosen { target, element, frame } = chosen;
    let mut closer = web.tab.page(&frame.frame).part_of(element.node, WidgetPart::Closer, "").await?;
    let takes_escape = matches!(target.kind, Some(ElementKind::Dialog | ElementKind::Menu));
    if closer.is_none() && !takes_escape {
        // A tab's close button may show only under the pointer.
        move_to(web, &tried!(aim(&web.tab, chosen, Needs::default()).await)).await?;
        closer = web.tab.page(&frame.frame).part_of(element.node, WidgetPart::Closer, "").await?;
    }
    match closer {
        Some(node) => {
            tried!(click(web, Gesture::Click, chosen.with(&Element { node, ..Element::default() }), run).await)
        }
        None if takes_escape => {
            // A dialog that is still coming in may not listen to keys yet.
            run.settle(web, Quiescence::Settled).await?;
            web.tab.page(&frame.frame).begin_keys().await?;
            web.begin_input(run);
            strike(&web.tab, &frame.frame, &chord("Escape")?).await?;
        }
        None => return Ok(Err(Failure::new(FailureKind::NotReady, format!("{target} has no close button")))),
    }
    let failure = Failure::new(FailureKind::NoEffect, format!("{target} is still there after it was closed"));
    while web.tab.page(&frame.frame).is_shown(element.node).await?
        || redrawn(web, chosen, Want::Any, run).await?.is_some()
    {
        await_effect(web, &failure, run).await?;
    }
    Ok(Ok(()))
}
