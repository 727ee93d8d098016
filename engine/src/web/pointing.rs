//! Clicking, hovering and dragging.

use super::WebSurface;
use super::aiming::{Aimed, aim};
use super::page::{Landing, Needs, WidgetPart};
use super::pressing::chord;
use crate::surface::{Chosen, Execution, Halt, Result, Tried, tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::{Element, Family};
use reprise_driver::Frame;
use reprise_driver::input::{Mouse, Point, Spot, Stroke};
use reprise_language::sentence::{Gesture, Side, Stretch};

/// Drag libraries start only after the pointer has moved a little, and follow it in steps.
const DRAG_STEPS: u8 = 8;
const FIRST_MOVE: f64 = 10.0;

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
    let at = if let Gesture::ClickAt(x, y) = gesture { Some(Point { x: x.into(), y: y.into() }) } else { None };
    let is_field = chosen.element.editable || chosen.element.family() == Family::Filled;
    let needs = Needs { enabled: true, field: is_field, guard: true, at, ..Needs::default() };
    let Aimed { frame, spot: at } = tried!(aim(&web.tab, chosen, needs).await);
    let right = gesture == Gesture::RightClick;
    let clicks = if gesture == Gesture::DoubleClick { 2 } else { 1 };
    let presses = (1..=clicks).flat_map(|count| [Mouse::Down { at, right, count }, Mouse::Up { at, right, count }]);
    let moves: Vec<Mouse> = [Mouse::Move { to: at, held: false }].into_iter().chain(presses).collect();
    let had_sent_input = run.has_sent_input;
    web.begin_input(run);
    if let Gesture::ClickWith(modifier) = gesture {
        let key = chord(modifier.as_str())?.remove(0);
        web.tab.guard(web.tab.session.keys(&frame, &[Stroke::Down(key.clone())])).await?;
        mouse(web, &frame, &moves).await?;
        web.tab.guard(web.tab.session.keys(&frame, &[Stroke::Up(key)])).await?;
    } else {
        mouse(web, &frame, &moves).await?;
    }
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

/// Clicks the part of a widget that has a certain job, or the widget itself if it has no such part. `words` say which,
/// if it may have several.
pub async fn click_part(
    web: &mut WebSurface<'_>,
    part: WidgetPart,
    words: &str,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let node = web.tab.page(&chosen.frame.frame).part_of(chosen.element.node, part, words).await?;
    let element = Element { node: node.unwrap_or(chosen.element.node), ..chosen.element.clone() };
    click(web, Gesture::Click, chosen.with(&element), run).await
}

pub async fn move_to(web: &WebSurface<'_>, Aimed { frame, spot }: &Aimed) -> Result<()> {
    mouse(web, frame, &[Mouse::Move { to: *spot, held: false }]).await?;
    web.tab.page(frame).after_paint().await
}

pub async fn scroll(
    web: &mut WebSurface<'_>,
    stretch: Stretch,
    frame: &Frame,
    node: u64,
    run: &mut Execution<'_>,
) -> Result<()> {
    let pages = match stretch {
        Stretch::PageDown => 1,
        Stretch::PageUp => -1,
        Stretch::End => i16::MAX,
        Stretch::Start => i16::MIN,
    };
    web.begin_input(run);
    web.tab.page(frame).scroll(node, pages).await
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

pub async fn drag_by(
    web: &mut WebSurface<'_>,
    offset: Point,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    tried!(grab(web, chosen, run).await);
    let start = web.grabbed.clone().ok_or(Halt::Gone)?;
    carry_to(web, Aimed { spot: shifted(start.spot, offset), ..start }).await.map(Ok)
}

pub async fn drop_on(web: &mut WebSurface<'_>, side: Option<Side>, chosen: Chosen<'_>) -> Result<()> {
    let needs = Needs { dropping: true, ..Needs::default() };
    let Aimed { frame, spot } = aim(&web.tab, chosen, needs).await.map_err(Halt::into_failure)??;
    let Some((side, start)) = side.zip(web.grabbed.as_ref()) else { return carry_to(web, Aimed { frame, spot }).await };
    let [_, _, width, height] = web.tab.page(&frame).row_box(chosen.element.node).await?;
    let from = start.spot.in_tab;
    let (length, towards_start) = match side {
        Side::Above | Side::Below => (height, from.y - spot.in_tab.y),
        Side::Left | Side::Right => (width, from.x - spot.in_tab.x),
    };
    let sign = if matches!(side, Side::Above | Side::Left) { -1.0 } else { 1.0 };
    // A sortable list gives the dragged item the place of the one that it is over. So an item that comes from the wanted
    // side stops just short of the target, and one that comes from the other side goes nearly past it.
    let share = if towards_start * sign > 0.0 { 0.7 } else { 0.35 };
    let distance = sign * share * f64::from(length);
    let offset = if matches!(side, Side::Above | Side::Below) {
        Point { x: 0.0, y: distance }
    } else {
        Point { x: distance, y: 0.0 }
    };
    carry_to(web, Aimed { frame, spot: shifted(spot, offset) }).await
}

fn shifted(spot: Spot, by: Point) -> Spot {
    let shift = |point: Point| Point { x: (point.x + by.x).max(0.0), y: (point.y + by.y).max(0.0) };
    Spot { in_frame: shift(spot.in_frame), in_tab: shift(spot.in_tab) }
}

/// Moves the pointer from where the drag began, and releases it.
async fn carry_to(web: &mut WebSurface<'_>, Aimed { frame, spot: end }: Aimed) -> Result<()> {
    let start = web.grabbed.take().ok_or_else(|| Failure::new(FailureKind::Step, "nothing is being dragged"))?;
    let between = |from: Point, to: Point, part: f64| Point {
        x: from.x + (to.x - from.x) * part,
        y: from.y + (to.y - from.y) * part,
    };
    // The first move is short, since a library may measure the drag from where it decided that one had begun.
    let length = (end.in_tab.x - start.spot.in_tab.x).hypot(end.in_tab.y - start.spot.in_tab.y);
    let steps = (1..=DRAG_STEPS).chain([DRAG_STEPS; 2]).map(|step| f64::from(step) / f64::from(DRAG_STEPS));
    for part in [(FIRST_MOVE / length).min(0.1)].into_iter().chain(steps) {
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
