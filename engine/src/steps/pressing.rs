//! Pressing keys.

use super::Performer;
use super::finding::{Needs, Obstacle, REDIRECT, Wanted};
use crate::browser::{Frame, Stroke};
use crate::deadline::busy;
use crate::page_state::Calm;
use crate::tab::Result;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::{Element, Family, Observation, Query, Want, locate};
use reprise_language::sentence::keys::{self, Key};
use reprise_language::sentence::{self, Target};

impl Performer<'_, '_> {
    pub(super) async fn press(&mut self, keys: &str, target: Option<&Target>) -> Result<()> {
        let name = keys;
        let keys = chord(keys)?;
        let frame = match target {
            Some(target) => {
                let focus = self.with_element(Wanted::first(target, Want::Any), async |this, element, located| {
                    if let Err(failure) = this.aim(target, element.node, located, Needs::FIELD).await? {
                        return Ok(Err(failure));
                    }
                    let refusal: Option<Obstacle> =
                        this.scene.tab.call(&located.frame, "focus", (element.node,)).await?;
                    Ok(refusal.map_or_else(|| Ok(located.frame.clone()), |obstacle| Err(obstacle.failure(target))))
                });
                focus.await?
            }
            None => self.focused_frame(name).await?,
        };
        self.begin_input();
        self.strike(&frame, &keys).await?;
        self.scene.tab.call(&frame, "afterQueuedTasks", ()).await
    }

    /// Waits until the page is ready for the key with this name, and gives the frame that has the focus.
    async fn focused_frame(&mut self, name: &str) -> Result<Frame> {
        let namesake = Target::named(name, None);
        loop {
            let page_state = self.look(Query::for_target(&namesake, Want::Any), Calm::Actable).await?;
            if Box::pin(self.refill_lost_fields(&page_state)).await? {
                continue;
            }
            let work = if page_state.may_redirect && page_state.work.busy.is_none() {
                page_state.work.awaiting(REDIRECT)
            } else {
                page_state.work
            };
            let Some(what) = &work.busy else {
                self.require_a_key(&namesake, &page_state.observations[0])?;
                break;
            };
            if !self.deadline.wait(&mut self.scene.tab, &work).await? {
                return Err(busy(what).into());
            }
        }
        let tab = &self.scene.tab;
        let mut frame = tab.top();
        while let Some(handle) = tab.call::<Option<u64>>(&frame, "beginKeys", ()).await? {
            frame = tab.frame_in(&frame, handle).await?;
        }
        Ok(frame)
    }

    /// `I press "Delete"` beside a button of that name may mean either.
    fn require_a_key(&self, namesake: &Target, page: &Observation) -> Result<()> {
        let is_pressed = |element: &&Element| element.family() == Family::Pressed && !element.blocked;
        let control = locate::all(namesake, page).unwrap_or_default().into_iter().find(is_pressed);
        match control.filter(|_| !self.is_planned && !sentence::says_key(self.healing.sentence)) {
            Some(control) => {
                let message = format!(
                    "{namesake} is ambiguous, as it names both a key and {control}. Say `I press the {namesake} key` or `I click {control}`"
                );
                Err(Failure::new(FailureKind::Ambiguous, message).into())
            }
            None => Ok(()),
        }
    }

    /// Presses the keys in order and releases them in reverse.
    pub(super) async fn strike(&self, frame: &Frame, keys: &[Key]) -> Result<()> {
        let strokes: Vec<Stroke> =
            keys.iter().cloned().map(Stroke::Down).chain(keys.iter().rev().cloned().map(Stroke::Up)).collect();
        let tab = &self.scene.tab;
        tab.guard(tab.session.keys(frame, &strokes)).await
    }
}

pub(super) fn chord(text: &str) -> Result<Vec<Key>> {
    Ok(keys::chord(text).map_err(|why| Failure::new(FailureKind::Step, why))?)
}
