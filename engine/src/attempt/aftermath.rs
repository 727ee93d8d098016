//! What people and the review will want to know about a failure, asked of the page while it is still there.

use super::on_screen::ScreenStep;
use crate::surface::{Deadline, Halt, Quiescence, Result};
use reprise_domain::failure::FailureKind;
use reprise_domain::matching::judge::judge;
use reprise_domain::matching::pointing::Lookalikes;
use reprise_domain::matching::{Element, Look, Observation, Query, Want, locate};
use reprise_domain::results::Control;
use reprise_language::roles::AriaRole;
use reprise_language::sentence::{Action, Sentence};
use reprise_language::text::shorten;
use std::time::Duration;
use tokio::time::Instant;

/// How long a page that still has a timer running is given to show that it was only late.
const GRACE: Duration = Duration::from_secs(3);
const MOST_LINES: usize = 150;
/// How many of a failing page's controls can be pointed to.
const MOST_CONTROLS: usize = 300;

/// The page on which a step has failed. It is not masked.
pub struct FailedPage {
    pub lines: Vec<String>,
    controls: Vec<Element>,
}

/// Gives `None` if the page cannot be read, or has no bearing on a failure of this kind.
pub async fn read_page(this: &mut ScreenStep<'_, '_>, kind: FailureKind) -> Option<FailedPage> {
    if !kind.is_absence() && !matches!(kind, FailureKind::Ambiguous | FailureKind::NoEffect) {
        return None;
    }
    let queries = [Query { look: Look::Text, ..Query::default() }, Query { signals: false, ..Query::inventory(&[]) }];
    let page_state = this.surface.observe(&queries, Quiescence::Written).await.ok()??;
    let [text, controls]: [Observation; 2] = page_state.observations.try_into().ok()?;
    Some(FailedPage { lines: text.lines(), controls: controls.elements })
}

pub async fn add_to_trace(this: &mut ScreenStep<'_, '_>, FailedPage { lines, controls }: FailedPage) {
    let trace = &mut this.progress.trace;
    let masked = |text: &str| shorten(&this.progress.filler.mask.text(text), 300);
    trace.text = lines.iter().take(MOST_LINES).map(|line| masked(line)).collect();
    trace.asks_for_password = controls.iter().any(|control| control.input_type == "password");
    trace.unfilled = controls.iter().find(|control| control.invalid).map(|field| masked(&field.to_string()));
    this.progress.trace.came_late = comes_late(this).await.unwrap_or(false);
}

/// Whether what the step was waiting for comes within a short while after all.
async fn comes_late(this: &mut ScreenStep<'_, '_>) -> Result<bool> {
    let Ok(mut sentence) = this.progress.filler.sentence(&this.step.sentence) else { return Ok(false) };
    let target = sentence.targets().first().map(|target| (**target).clone());
    let check = match &sentence {
        Sentence::Check(check) | Sentence::Act(Action::WaitUntil(check)) => Some(check),
        _ => None,
    };
    let Some(query) =
        check.map(Query::for_check).or(target.as_ref().map(|target| Query::for_target(target, Want::Any)))
    else {
        return Ok(false);
    };
    let was_whole = this.progress.entries[this.index].as_ref().is_some_and(|entry| entry.whole);
    let is_there = |page: &Observation| match (check, &target) {
        (Some(check), _) => judge(check, page, was_whole).is_ok(),
        (None, Some(target)) => locate::choose(target, Want::Any, page).is_ok_and(|found| !found.element.disabled),
        (None, None) => false,
    };
    let ends_at = Instant::now() + GRACE;
    this.surface.set_timeout(GRACE);
    let mut was_absent = false;
    while let Some(page_state) =
        this.surface.observe(std::slice::from_ref(&query), Quiescence::Idle).await?.filter(|_| Instant::now() < ends_at)
    {
        let has_come = page_state.observations.first().is_some_and(is_there);
        if has_come || page_state.work.busy.is_none() {
            return Ok(has_come && (was_absent || check.is_some()));
        }
        was_absent = true;
        Deadline::new(GRACE).wait(this.surface, &page_state.work).await?;
    }
    Ok(false)
}

/// The controls in a failure's picture, for a person to point to.
pub async fn controls(this: &mut ScreenStep<'_, '_>) -> Result<Vec<Control>> {
    let page_state = this.surface.observe(&[Query::inventory(&[])], Quiescence::Written).await?.ok_or(Halt::Gone)?;
    let page = &page_state.observations.first().ok_or(Halt::Gone)?.elements;
    let mut controls = Vec::new();
    for (position, frame) in &page_state.frames {
        let own = Vec::from_iter(
            page.iter().filter(|element| element.frame() == position && element.role != AriaRole::Heading),
        );
        let boxes = this.surface.boxes(frame, &own).await?;
        controls.extend(own.into_iter().zip(boxes));
    }
    let (width, height) = this.progress.job.environment.browser.viewport;
    let is_pictured = |[left, top, wide, high]: [i32; 4]| {
        left + wide > 0 && top + high > 0 && left < width as i32 && top < height as i32
    };
    controls.sort_by_key(|(element, place)| (!is_pictured(*place), element.at.clone()));
    let lookalikes = Lookalikes::on(page);
    let control = |(element, place)| {
        let pointer = lookalikes.pointer_to(element)?.map_text(&|text| this.progress.filler.generalise(text));
        Some(Control { pointer, place: Some(place).filter(|place| is_pictured(*place)) })
    };
    Ok(controls.into_iter().take(MOST_CONTROLS).filter_map(control).collect())
}
