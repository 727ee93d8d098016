//! Checks: looking until one holds on a page that can be believed.

use super::advice::{advise, note_on_text};
use super::search::Wanted;
use crate::surface::{
    Execution, Halt, Judged, ObservedCheck, Quiescence, Result, Sought, Surface, Work, unless_gone, with_nearest,
};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::judge::{Held, judge};
use reprise_domain::matching::{Observation, Passage, Query, Want, facts, locate, loose};
use reprise_domain::results::CheckEvidence;
use reprise_driver::activity::Dialog;
use reprise_language::secret::MASK;
use reprise_language::sentence::{Check, Target};
use std::time::Duration;
use tokio::time::Instant;

/// What stays on the page this long while no request is open is a message, and not a sign of progress.
const MESSAGE: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckPurpose {
    /// The test's result rests on it.
    Confirm,
    /// It only says when to go on, so it need not account for what the page has not drawn or not received.
    Wait,
}

/// A message that was seen while the action's timers ran. It counts though it goes again, unless a write or a navigation
/// follows.
struct Glimpse {
    /// The counts of writes and of navigations when it was seen.
    moment: (u64, u64),
    page: Observation,
    held: Held,
}

/// Waits until the check holds, and keeps what it saw as evidence. `was_whole` is what the recording says of it.
pub async fn check(
    check: &Check,
    purpose: CheckPurpose,
    was_whole: bool,
    surface: &mut dyn Surface,
    run: &mut Execution<'_>,
) -> Result<Held> {
    run.coming_checks.clear();
    let mut before = run.memory.before.remove(&run.index);
    let held_before = before.as_ref().map(|before| judge(check, before, was_whole).is_ok());
    let (mut after, mut judged) = match watch(check, purpose, held_before, was_whole, surface, run).await {
        Err(Halt::Dialog(dialog)) if run.expects_dialog && matches!(check, Check::Text { .. }) => {
            let shown = as_page(&dialog, &run.log.url);
            let judged = judge(check, &shown, was_whole);
            (shown, judged)
        }
        watched => watched?,
    };
    if judged.is_ok() && purpose == CheckPurpose::Confirm {
        judged = doubt_of_loose_words(check, before.as_ref(), &run.memory.matched).map_or(judged, Err);
    }
    if let Some(target) = check.target().filter(|_| judged.is_ok() && !check.is_negative()) {
        run.memory.matched.push(target.clone());
    }
    [Some(&mut after), before.as_mut()].into_iter().flatten().for_each(|page| {
        hide_passwords(page);
        facts::redact(check, page);
    });
    run.log.checks.push(CheckEvidence { check: check.clone(), before, after, whole: was_whole });
    let failure = match judged {
        Ok(held) => return Ok(held),
        Err(failure) => failure,
    };
    if let Some(target) =
        check.target().filter(|_| matches!(failure.kind, FailureKind::NotFound | FailureKind::Ambiguous))
    {
        return Err(advise(failure, Wanted::first(target, Want::of(check)), surface, run).await.into());
    }
    let failure = match check {
        Check::Text { text, present: true, .. } => Failure { note: note_on_text(text, surface).await, ..failure },
        _ => failure,
    };
    let sought = match check {
        Check::Text { text, scopes, present } if *present || failure.kind == FailureKind::NoScope => {
            Target { scopes: scopes.clone(), ..Target::named(text, None) }
        }
        _ => check.target().filter(|_| failure.kind != FailureKind::Mismatch).cloned().unwrap_or_default(),
    };
    Err(with_nearest(surface, failure, &sought).await.into())
}

/// Loose words such as `an error message` may match nothing even when the thing is there. So they confirm an absence only
/// if they matched before the last action, or in an earlier step, whose targets are in `matched`.
fn doubt_of_loose_words(check: &Check, before: Option<&Observation>, matched: &[Target]) -> Option<Failure> {
    let (target, doubt) = loose::doubt(check)?;
    let was_there = before.is_some_and(|page| locate::all(target, page).is_ok_and(|found| !found.is_empty()));
    let has_matched = matched.iter().any(|earlier| earlier.name == target.name && earlier.kind == target.kind);
    (!was_there && !has_matched).then_some(doubt)
}

/// Looks until the check holds or the time is up. Gives the page that the result rests on.
async fn watch(
    check: &Check,
    purpose: CheckPurpose,
    held_before: Option<bool>,
    was_whole: bool,
    surface: &mut dyn Surface,
    run: &mut Execution<'_>,
) -> Result<(Observation, Judged)> {
    let quiescence = quiescence_for(check, held_before);
    let is_news = held_before == Some(false);
    let is_message = quiescence == Quiescence::Written && matches!(check, Check::Text { .. } | Check::Sees { .. });
    let whole_page = purpose == CheckPurpose::Confirm && check.needs_the_whole_page();
    let mut query = Query { whole_page, ..Query::for_check(check) };
    let mut glimpse: Option<Glimpse> = None;
    // An error toast that the action brings up goes again by itself. An absence check must not pass by waiting that out.
    let may_be_outwaited = whole_page
        && check.is_negative()
        && query.fact.is_none()
        && held_before == Some(true)
        && run.step().timeout.is_none();
    let mut shown_since = None;
    let mut has_sought = check.needs_the_whole_page() && !check.reads_one_thing();
    loop {
        let mut page_state = run.look(surface, vec![query.clone()], quiescence).await?;
        let mut page = page_state.observations.remove(0);
        let work = &page_state.work;
        let observed = ObservedCheck { check, query: &query, page_state: &page_state, was_whole };
        let may_be_glimpsed = is_message && is_news && work.is_only_timers();
        let is_examined = work.busy.is_none() || (may_be_glimpsed && glimpse.is_none());
        let judged = if is_examined {
            let Some(judged) = unless_gone(surface.judge_closely(&observed, &mut page, run).await)?.flatten() else {
                continue;
            };
            judged
        } else {
            judge(check, &page, was_whole)
        };
        if let Some(failure) = lingering_message(&judged, work, &mut shown_since).filter(|_| may_be_outwaited) {
            return Ok((page, Err(failure)));
        }
        if !query.signals && judged.as_ref().is_err_and(|failure| failure.kind == FailureKind::Ambiguous) {
            query.signals = true;
            continue;
        }
        let lacks_scope = |judged: &Judged| judged.as_ref().is_err_and(|failure| failure.kind == FailureKind::NoScope);
        if !has_sought && lacks_scope(&judged) && !work.fetching && run.deadline.has_waited_a_moment() {
            has_sought = true;
            let is_in = |page: &Observation| !lacks_scope(&judge(check, page, was_whole));
            unless_gone(surface.reveal(&Sought { query: &query, target: None, is_in: &is_in }, run).await)?;
            continue;
        }
        let moment = (work.writes, page_state.navigations);
        match (&work.busy, &judged, glimpse.take().filter(|glimpse| glimpse.moment == moment)) {
            (None, Ok(_), _) => {
                surface.note_passed(&observed, is_news);
                return Ok((page, judged));
            }
            (None, Err(_), Some(Glimpse { page, held, .. })) => return Ok((page, Ok(held))),
            (Some(_), Ok(held), None) if may_be_glimpsed && is_examined => {
                glimpse = Some(Glimpse { moment, page: page.clone(), held: *held })
            }
            (_, _, earlier) => glimpse = earlier,
        }
        // What should be absent must not be got rid of by running ahead the timer that takes it down.
        let work = &Work { jump_ms: work.jump_ms.filter(|_| judged.is_ok() || !may_be_outwaited), ..work.clone() };
        if !run.deadline.wait(surface, work).await? {
            return Ok((page, work.busy.as_ref().map_or(judged, |what| Err(Failure::timed_out(what)))));
        }
    }
}

/// Gives a failure once what should be absent has stayed for [`MESSAGE`] with nothing but timers running.
fn lingering_message(judged: &Judged, work: &Work, shown_since: &mut Option<Instant>) -> Option<Failure> {
    let Some(failure) =
        judged.as_ref().err().filter(|failure| failure.kind == FailureKind::Mismatch && work.is_only_timers())
    else {
        *shown_since = None;
        return None;
    };
    (shown_since.get_or_insert_with(Instant::now).elapsed() >= MESSAGE).then(|| {
        let advice = "If it only shows progress, give the step a `timeout`";
        Failure { message: format!("{}, and came with the last action. {advice}", failure.message), ..failure.clone() }
    })
}

/// Something new on the page shows that the action took effect. Anything else could be left over from before it,
/// or be a page that has not finished, so it is believed only once the page has fetched what it asked for.
fn quiescence_for(check: &Check, held_before: Option<bool>) -> Quiescence {
    match (check, held_before) {
        _ if check.needs_the_whole_page() => Quiescence::Settled,
        (_, Some(true)) => Quiescence::Fetched,
        (
            Check::Value { .. }
            | Check::Shows { .. }
            | Check::State { .. }
            | Check::Compare { .. }
            | Check::Numbers { .. }
            | Check::Placed { .. }
            | Check::Offers { .. },
            None,
        ) => Quiescence::Fetched,
        _ => Quiescence::Written,
    }
}

/// While a native dialog is open, its message is all that can be seen.
fn as_page(dialog: &Dialog, url: &str) -> Observation {
    let passages = vec![Passage { pieces: vec![(0, dialog.message.clone())], ..Passage::default() }];
    Observation { url: url.to_owned(), passages, partial: true, ..Observation::default() }
}

fn hide_passwords(page: &mut Observation) {
    page.scrolled.iter_mut().chain(&mut page.others).for_each(hide_passwords);
    let secret = page.elements.iter_mut().filter(|element| element.secret);
    secret
        .flat_map(|element| element.values.iter_mut().chain(&mut element.attribute))
        .filter(|value| !value.is_empty())
        .for_each(|value| *value = MASK.to_owned());
}
