//! Clicking, hovering and dragging.

use super::WebSurface;
use super::aiming::{Aimed, aim};
use super::page::{Landing, Needs};
use crate::surface::{Chosen, Execution, Halt, Result, Tried, tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_driver::Frame;
use reprise_driver::input::{Mouse, Point, Spot};
use reprise_language::sentence::Gesture;

/// Drag libraries start only after the pointer has moved a little, and follow it in steps.
const DRAG_STEPS: u8 = 6;

pub async fn point(
    web: &mut WebSurface<'_>,
    gesture: Gesture,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    if !matches!(gesture, Gesture::Hover | Gesture::Scroll) {
        return click(web, gesture, chosen, run).await;
    }
    let Aimed { frame, spot } = tried!(aim(&web.tab, chosen, Needs::default()).await);
    web.begin_input(run);
    if gesture == Gesture::Hover {
        mouse(web, &frame, &[Mouse::Move { to: spot, held: false }]).await?;
    }
    web.tab.page(&frame).after_paint().await.map(Ok)
}

/// The page stops a click that is about to land on something else, so trying again then is safe.
pub async fn click(
    web: &mut WebSurface<'_>,
    gesture: Gesture,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let needs = Needs { enabled: true, field: chosen.element.editable, guard: true };
    let Aimed { frame, spot: at } = tried!(aim(&web.tab, chosen, needs).await);
    let right = gesture == Gesture::RightClick;
    let clicks = if gesture == Gesture::DoubleClick { 2 } else { 1 };
    let presses = (1..=clicks).flat_map(|count| [Mouse::Down { at, right, count }, Mouse::Up { at, right, count }]);
    let moves: Vec<Mouse> = [Mouse::Move { to: at, held: false }].into_iter().chain(presses).collect();
    let had_sent_input = run.has_sent_input;
    web.begin_input(run);
    mouse(web, &frame, &moves).await?;
    let landing = web.tab.page(&frame).landed().await?;
    let mut was_stopped = landing == Landing::Missed;
    for (host, _) in &chosen.frame.hosts {
        was_stopped |= web.tab.page(host).stopped_input().await?;
    }
    let target = chosen.target;
    if landing == Landing::Hit {
        Ok(Ok(()))
    } else if was_stopped {
        run.has_sent_input = had_sent_input;
        Ok(Err(Failure::new(
            FailureKind::NotReady,
            format!("{target} moves away or is covered when the pointer comes"),
        )))
    } else {
        Err(Failure::new(FailureKind::NoEffect, format!("the click did not reach {target}")).into())
    }
}

pub async fn grab(web: &mut WebSurface<'_>, chosen: Chosen<'_>, run: &mut Execution<'_>) -> Result<Tried<()>> {
    let start = tried!(aim(&web.tab, chosen, Needs { enabled: true, ..Needs::default() }).await);
    let at = start.spot;
    web.begin_input(run);
    mouse(web, &start.frame, &[Mouse::Move { to: at, held: false }, Mouse::Down { at, right: false, count: 1 }])
        .await?;
    web.grabbed = Some(start);
    Ok(Ok(()))
}

pub async fn drop_on(web: &mut WebSurface<'_>, chosen: Chosen<'_>) -> Result<()> {
    let start = web.grabbed.take().ok_or_else(|| Failure::new(FailureKind::Step, "nothing is being dragged"))?;
    let Aimed { frame, spot: end } = aim(&web.tab, chosen, Needs::default()).await.map_err(Halt::into_failure)??;
    let between = |from: Point, to: Point, part: f64| Point {
        x: from.x + (to.x - from.x) * part,
        y: from.y + (to.y - from.y) * part,
    };
    for step in (1..=DRAG_STEPS).chain([DRAG_STEPS]) {
        let part = f64::from(step) / f64::from(DRAG_STEPS);
        let in_frame =
            if frame == start.frame { between(start.spot.in_frame, end.in_frame, part) } else { end.in_frame };
        let to = Spot { in_frame, in_tab: between(start.spot.in_tab, end.in_tab, part) };
        mouse(web, &frame, &[Mouse::Move { to, held: true }]).await?;
        web.tab.page(&frame).after_paint().await?;
    }
    mouse(web, &frame, &[Mouse::Up { at: end, right: false, count: 1 }]).await?;
    web.tab.page(&frame).finish_drag(end.in_frame).await
}

async fn mouse(web: &WebSurface<'_>, frame: &Frame, moves: &[Mouse]) -> Result<()> {
    web.tab.guard(web.tab.session.mouse(frame, moves)).await
}
