//! Setting a slider that the page draws itself, by its keys or, if it takes none, by a click on its track.

use super::WebSurface;
use super::aiming::aim;
use super::page::{Needs, TrackPlace};
use super::pointing::click;
use super::pressing::{chord, strike};
use crate::surface::{Chosen, Execution, Halt, Quiescence, Result, Tried, tried};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::Element;
use reprise_driver::Frame;
use reprise_language::sentence::Gesture;
use reprise_language::text::quoted;

/// The keys that move a slider up and down, the coarser first.
const KEYS: [[&str; 2]; 2] = [["PageUp", "PageDown"], ["ArrowRight", "ArrowLeft"]];
/// The coarser keys are used only for a way that is longer than this many steps.
const MOST_SMALL_STEPS: f64 = 100.0;

pub async fn slide(
    web: &mut WebSurface<'_>,
    value: &str,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let target = chosen.target;
    let not_a_number =
        || Failure::new(FailureKind::Step, format!("{target} takes a number, and not {}", quoted(value)));
    let goal: f64 = value.trim().trim_end_matches('%').parse().map_err(|_| not_a_number())?;
    let frame = tried!(aim(&web.tab, chosen, Needs::FIELD).await).frame;
    let start = position(web, chosen).await?;
    let mut now = start;
    if web.tab.page(&frame).focus(chosen.element.node).await?.is_none() {
        web.begin_input(run);
        now = step_towards(web, goal, &frame, chosen, run).await?;
    }
    if now == start
        && !is_at(now, goal)
        && let Some(TrackPlace { node, x, y }) = web.tab.page(&frame).place_on_track(chosen.element.node, goal).await?
    {
        tried!(click(web, Gesture::ClickAt(x, y), chosen.with(&Element { node, ..Element::default() }), run).await);
        run.settle(web, Quiescence::Actable).await?;
        now = position(web, chosen).await?;
    }
    let failure = Failure::new(FailureKind::NoEffect, format!("{target} stops at {now}, and not at {goal}"));
    if is_at(now, goal) { Ok(Ok(())) } else { Err(failure.comparing(value, now.to_string()).into()) }
}

/// Presses keys for as long as they bring the slider nearer to the goal, and returns where it has come to.
async fn step_towards(
    web: &mut WebSurface<'_>,
    goal: f64,
    frame: &Frame,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<f64> {
    let [coarse, mut fine] = KEYS;
    let mut now = position(web, chosen).await?;
    let mut keys = fine;
    // Each key is pressed on its own, since a page may work out the next value from what it last drew.
    while !is_at(now, goal) && !run.deadline.left().is_zero() {
        strike(&web.tab, frame, &chord(keys[usize::from(goal < now)])?).await?;
        web.tab.page(frame).after_queued_tasks().await?;
        let mut next = position(web, chosen).await?;
        if next == now {
            web.tab.page(frame).after_paint().await?;
            run.settle(web, Quiescence::Actable).await?;
            next = position(web, chosen).await?;
        }
        let step = (next - now).abs();
        let left = (goal - next).abs();
        let has_come_nearer = left < (goal - now).abs();
        let is_backwards = (next - now) * (goal - now) < 0.0;
        now = next;
        if keys == coarse {
            keys = if has_come_nearer && left >= step { coarse } else { fine };
        } else if is_backwards && fine == KEYS[1] {
            // In a right-to-left page the arrows are the other way round.
            fine.reverse();
            keys = fine;
        } else if !has_come_nearer {
            break;
        } else if left / step > MOST_SMALL_STEPS {
            keys = coarse;
        }
    }
    Ok(now)
}

fn is_at(now: f64, goal: f64) -> bool {
    (now - goal).abs() < 1e-9
}

async fn position(web: &WebSurface<'_>, slider: Chosen<'_>) -> Result<f64> {
    let values = web.tab.page(&slider.frame.frame).values(slider.element.node).await.map_err(Halt::into_failure)?;
    let unknown = || Failure::new(FailureKind::NoEffect, format!("{} does not say what its value is", slider.target));
    Ok(values.into_iter().flatten().rev().find_map(|value| value.parse().ok()).ok_or_else(unknown)?)
}
