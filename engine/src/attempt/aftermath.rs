//! What the review will want to know about a failure, asked of the page while it is still there.

use super::Attempt;
use crate::deadline::Deadline;
use crate::page_state::{Calm, PageState};
use crate::tab::Result;
use reprise_domain::failure::FailureKind;
use reprise_domain::matching::judge::judge;
use reprise_domain::matching::{Look, Query, Want, locate};
use reprise_language::sentence::{Action, Sentence};
use reprise_language::text::shorten;
use std::time::Duration;
use tokio::time::Instant;

/// How long a page that still has a timer running is given to show that it was only late.
const GRACE: Duration = Duration::from_secs(3);
const MOST_LINES: usize = 150;

impl Attempt<'_> {
    pub(super) async fn look_into(&mut self, index: usize, kind: FailureKind) -> Result<()> {
        if !kind.is_absence() && !matches!(kind, FailureKind::Ambiguous | FailureKind::NoEffect) {
            return Ok(());
        }
        let queries =
            [Query { look: Look::Text, ..Query::default() }, Query { signals: false, ..Query::inventory(&[]) }];
        let Some(PageState { observations, .. }) = self.scene.tab.look(&queries, Calm::Written).await? else {
            return Ok(());
        };
        let [text, controls] = &observations[..] else { return Ok(()) };
        let masked = |text: &str| shorten(&self.filler.mask.text(text), 300);
        self.trace.text = text.lines().iter().take(MOST_LINES).map(|line| masked(line)).collect();
        self.trace.asks_for_password = controls.elements.iter().any(|control| control.input_type == "password");
        self.trace.unfilled =
            controls.elements.iter().find(|control| control.invalid).map(|field| masked(&field.to_string()));
        self.trace.came_late = self.comes_late(index).await?;
        Ok(())
    }

    async fn comes_late(&mut self, index: usize) -> Result<bool> {
        let Ok(mut sentence) = self.filler.sentence(&self.steps[index].sentence) else { return Ok(false) };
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
        let was_whole = self.entries[index].as_ref().is_some_and(|entry| entry.whole);
        let tab = &mut self.scene.tab;
        let deadline = Instant::now() + GRACE;
        tab.timeout = GRACE;
        let mut was_absent = false;
        while let Some(page_state) =
            tab.look(std::slice::from_ref(&query), Calm::Idle).await?.filter(|_| Instant::now() < deadline)
        {
            let is_there = page_state.observations.first().is_some_and(|page| match (check, &target) {
                (Some(check), _) => judge(check, page, was_whole).is_ok(),
                (None, target) => target.as_ref().is_some_and(|target| {
                    locate::choose(target, Want::Any, page).is_ok_and(|found| !found.element.disabled)
                }),
            });
            if is_there || page_state.work.busy.is_none() {
                return Ok(is_there && (was_absent || check.is_some()));
            }
            was_absent = true;
            Deadline::new(GRACE, false).wait(tab, &page_state.work).await?;
        }
        Ok(false)
    }
}
