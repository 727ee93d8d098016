//! Checks: looking until one holds on a page that can be believed.

use super::Performer;
use super::finding::Wanted;
use crate::browser::activity::Dialog;
use crate::capture::Snapshot;
use crate::deadline::busy;
use crate::page_state::{Calm, PageState, Work};
use crate::tab::{Halt, Result, unless_gone};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::judge::{Held, judge};
use reprise_domain::matching::locate::{self, shown};
use reprise_domain::matching::{Observation, Passage, Query, Want, loose};
use reprise_domain::results::CheckEvidence;
use reprise_domain::traffic::Exemptions;
use reprise_language::secret::{MASK, Secret};
use reprise_language::sentence::{Check, Target};
use reprise_language::text;
use std::time::Duration;
use tokio::time::Instant;

/// What stays on the page this long while no request is open is a message, and not a sign of progress.
const MESSAGE: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The test's result rests on it.
    Confirm,
    /// It only says when to go on, so it need not account for what the page has not drawn or not received.
    Wait,
}

type Judged = std::result::Result<Held, Failure>;

impl Performer<'_, '_> {
    pub(super) async fn check(&mut self, check: &Check, purpose: Purpose) -> Result<()> {
        self.checks.clear();
        let before = self.scene.before.remove(&self.index);
        let was_whole = self.entry.as_ref().is_some_and(|entry| entry.whole);
        let held_before = before.as_ref().map(|before| judge(check, before, was_whole).is_ok());
        let (mut after, mut judged) = match self.watch(check, purpose, held_before, was_whole).await {
            Err(Halt::Dialog(dialog)) if self.expects_dialog && matches!(check, Check::Text { .. }) => {
                let shown = as_page(&dialog, &self.traces.url);
                let judged = judge(check, &shown, was_whole);
                (shown, judged)
            }
            watched => watched?,
        };
        if judged.is_ok() && purpose == Purpose::Confirm {
            judged = self.doubt_of_loose_words(check, before.as_ref()).map_or(judged, Err);
        }
        if let Some(target) = check.target().filter(|_| judged.is_ok() && !check.is_negative()) {
            self.scene.matched.push(target.clone());
        }
        let mut before = before;
        [Some(&mut after), before.as_mut()].into_iter().flatten().for_each(hide_passwords);
        self.traces.checks.push(CheckEvidence { check: check.clone(), before, after, whole: was_whole });
        match (judged, check) {
            (Ok(_), Check::Download(name)) => self.scene.tab.session.activity().update(|state| {
                // Each download is counted once, so a second check needs a second download.
                state.downloads.iter().position(|file| text::same(file, name)).map(|at| state.downloads.remove(at));
            }),
            (Ok(held), _) => self.learned.whole = held.whole,
            (Err(failure), Check::Text { text, scopes, present })
                if *present || failure.kind == FailureKind::NoScope =>
            {
                let target = Target { scopes: scopes.clone(), ..Target::named(text, None) };
                return Err(self.with_nearest(failure, &target).await.into());
            }
            (Err(failure), _) => {
                let target =
                    check.target().filter(|_| failure.kind != FailureKind::Mismatch).cloned().unwrap_or_default();
                return Err(self.with_nearest(failure, &target).await.into());
            }
        }
        Ok(())
    }

    /// Loose words confirm an absence only if they named something before it.
    fn doubt_of_loose_words(&self, check: &Check, before: Option<&Observation>) -> Option<Failure> {
        let (target, doubt) = loose::doubt(check)?;
        let was_there = before.is_some_and(|page| locate::all(target, page).is_ok_and(|found| !found.is_empty()));
        let has_matched =
            self.scene.matched.iter().any(|earlier| earlier.name == target.name && earlier.kind == target.kind);
        (!was_there && !has_matched).then_some(doubt)
    }

    async fn watch(
        &mut self,
        check: &Check,
        purpose: Purpose,
        held_before: Option<bool>,
        was_whole: bool,
    ) -> Result<(Observation, Judged)> {
        let calm = calm_for(check, held_before);
        let is_message = calm == Calm::Written && matches!(check, Check::Text { .. } | Check::Sees { .. });
        let whole_page = purpose == Purpose::Confirm && check.needs_the_whole_page();
        let mut query = Query { whole_page, ..Query::for_check(check) };
        // A message may come and go while the action's timers run. It counts, unless a write or a navigation followed.
        let mut glimpse: Option<((u64, u64), Observation, Held)> = None;
        // What the action has brought up and the page then takes down by itself, as it does a toast, was not absent.
        let has_own_timeout = self.steps[self.index].timeout.is_some();
        let may_be_outwaited = whole_page && check.is_negative() && held_before == Some(true) && !has_own_timeout;
        let mut shown_since = None;
        loop {
            let mut page_state = self.look(query.clone(), calm).await?;
            let mut page = page_state.observations.remove(0);
            let mut judged = judge(check, &page, was_whole);
            let may_be_glimpsed = is_message && held_before == Some(false) && is_only_timers(&page_state.work);
            let is_examined = page_state.work.busy.is_none() || (may_be_glimpsed && glimpse.is_none());
            if is_examined {
                let closer = unless_gone(self.judge_closely(check, &query, &page_state, &mut page, was_whole).await)?;
                let Some(closer) = closer.flatten() else { continue };
                judged = closer;
            }
            let work = page_state.work;
            match &judged {
                Err(failure) if may_be_outwaited && failure.kind == FailureKind::Mismatch && is_only_timers(&work) => {
                    if shown_since.get_or_insert_with(Instant::now).elapsed() >= MESSAGE {
                        let advice = "If it only shows progress, give the step a `timeout`";
                        let message = format!("{}, and came with the last action. {advice}", failure.message);
                        return Ok((page, Err(Failure { message, ..failure.clone() })));
                    }
                }
                _ => shown_since = None,
            }
            if !query.signals && judged.as_ref().is_err_and(|failure| failure.kind == FailureKind::Ambiguous) {
                query.signals = true;
                continue;
            }
            let tab = &self.scene.tab;
            let moment = (work.writes, tab.state(|state| state.tab(&tab.id).map_or(0, |tab| tab.arrivals)));
            match (&work.busy, &judged, glimpse.take().filter(|(then, ..)| *then == moment)) {
                (None, Ok(_), _) => {
                    // The test has seen the page react, so a field that it has emptied is one whose text it has taken.
                    for (_, lost) in page_state.lost_fields.iter().filter(|_| held_before == Some(false)) {
                        self.scene.filled.remove(&lost.node);
                    }
                    self.traces.snapshot = (!page_state.changed).then(Snapshot::default);
                    return Ok((page, judged));
                }
                (None, Err(_), Some((_, page, held))) => return Ok((page, Ok(held))),
                (Some(_), Ok(held), None) if may_be_glimpsed && is_examined => {
                    glimpse = Some((moment, page.clone(), *held))
                }
                (_, _, earlier) => glimpse = earlier,
            }
            if !self.deadline.wait(&mut self.scene.tab, &work).await? {
                return Ok((page, work.busy.map_or(judged, |what| Err(busy(&what)))));
            }
        }
    }

    /// Judges with all that one look cannot tell: what is concealed, undrawn or has failed to arrive. `None` if the page
    /// has to be looked at again first.
    async fn judge_closely(
        &mut self,
        check: &Check,
        query: &Query,
        page_state: &PageState,
        page: &mut Observation,
        was_whole: bool,
    ) -> Result<Option<Judged>> {
        for frame in &page_state.with_possible_hosts {
            if self.scene.tab.reveal_closed_roots(frame).await? {
                return Ok(None);
            }
        }
        let is_refuted = judge(check, page, was_whole)
            .is_err_and(|failure| failure.kind != FailureKind::NoScope && !matches!(check, Check::Count { .. }));
        let is_of_one_element = matches!(check, Check::Value { .. } | Check::Shows { .. });
        let judged = if page_state.with_lists.is_empty() || is_refuted || is_of_one_element {
            self.examine(check, page, &page_state.frames, was_whole).await?
        } else {
            self.examine_drawn(check, page, &page_state.frames).await?;
            self.sweep(check, query, page, &page_state.with_lists).await?;
            judge(check, page, was_whole)
        };
        let exemptions = Exemptions { environment: &self.job.environment, steps: self.steps, current: self.index };
        let tab = &self.scene.tab;
        let failed_read = || tab.state(|state| state.network.failed_read(&tab.id, &exemptions));
        Ok(Some(judged.and_then(|held| query.whole_page.then(failed_read).flatten().map_or(Ok(held), Err))))
    }

    pub(super) async fn remember(&mut self, target: &Target, name: &str) -> Result<()> {
        let read = self.with_element(Wanted::first(target, Want::Labelled), async |_, element, _| {
            Ok(match shown(element).trim() {
                "" => Err(Failure::new(
                    FailureKind::Mismatch,
                    format!("{target} is empty, so there is nothing to remember"),
                )),
                value => Ok(Secret::new(value)),
            })
        });
        let value = read.await?;
        self.scene.remembered.insert(name.to_owned(), value);
        Ok(())
    }
}

/// Something new on the page shows that the action took effect. Anything else could be left over from before it,
/// or be a page that has not finished, so it is believed only once the page has fetched what it asked for.
fn calm_for(check: &Check, held_before: Option<bool>) -> Calm {
    match (check, held_before) {
        _ if check.needs_the_whole_page() => Calm::Settled,
        (_, Some(true)) => Calm::Fetched,
        (Check::Value { .. } | Check::Shows { .. } | Check::State { .. }, None) => Calm::Fetched,
        _ => Calm::Written,
    }
}

fn is_only_timers(work: &Work) -> bool {
    !work.fetching && !work.writing && !work.loading && !work.leaving
}

/// While a native dialog is open, its message is all that can be seen.
fn as_page(dialog: &Dialog, url: &str) -> Observation {
    let passages = vec![Passage { pieces: vec![(0, dialog.message.clone())], ..Passage::default() }];
    Observation { url: url.to_owned(), passages, partial: true, ..Observation::default() }
}

fn hide_passwords(page: &mut Observation) {
    page.scrolled.iter_mut().for_each(hide_passwords);
    let secret = page.elements.iter_mut().filter(|element| element.secret);
    secret
        .flat_map(|element| &mut element.values)
        .filter(|value| !value.is_empty())
        .for_each(|value| *value = MASK.to_owned());
}
