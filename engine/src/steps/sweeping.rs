//! Reading the rows that virtual lists have not drawn, by scrolling through them and putting them back.

use super::Performer;
use crate::browser::Frame;
use crate::page_state::Calm;
use crate::tab::{Result, unless_gone};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::judge::judge;
use reprise_domain::matching::{Observation, Query};
use reprise_language::sentence::Check;
use serde::Deserialize;

/// `Swept` in `page/src/protocol.ts`.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Swept {
    More,
    Done,
    Endless,
    Undrawn,
}

impl Performer<'_, '_> {
    /// Adds to `page` what each scroll position of the frames' lists shows. It fails if a list cannot be read to its end.
    pub(super) async fn sweep(
        &mut self,
        check: &Check,
        query: &Query,
        page: &mut Observation,
        frames: &[Frame],
    ) -> Result<()> {
        for frame in frames {
            let swept = self.sweep_frame(check, query, page, frame).await;
            unless_gone(self.scene.tab.call::<()>(frame, "endSweep", ()).await)?;
            swept?;
        }
        Ok(())
    }

    async fn sweep_frame(&mut self, check: &Check, query: &Query, page: &mut Observation, frame: &Frame) -> Result<()> {
        loop {
            match self.scene.tab.call(frame, "sweepOn", (query,)).await? {
                Swept::Done => return Ok(()),
                Swept::Endless => return Err(unread("keeps growing as it is scrolled", "").into()),
                Swept::Undrawn => return Err(unread("is not drawn as it is scrolled", "").into()),
                Swept::More if self.deadline.left().is_zero() => {
                    return Err(
                        unread("is too long to scroll through in time", ", give the step a longer `timeout`").into()
                    );
                }
                Swept::More => {}
            }
            let view = self.look(query.clone(), Calm::Written).await?.observations.remove(0);
            // What is not to be there need be found only once.
            let is_refuted = check.is_negative()
                && judge(check, &view, false).is_err_and(|failure| failure.kind != FailureKind::NoScope);
            let is_empty = view.passages.is_empty() && view.elements.is_empty() && view.columns.is_empty();
            if is_refuted || !is_empty || !view.areas.is_empty() {
                page.scrolled.push(view);
            }
            if is_refuted {
                return Ok(());
            }
        }
    }
}

fn unread(flaw: &str, advice: &str) -> Failure {
    let message = format!(
        "a list on the page {flaw}, so Reprise cannot establish what is in all of it. Narrow the list first{advice}, or add a scope that leaves it out"
    );
    Failure::new(FailureKind::ErrorPage, message).comparing("a list that can be read whole", format!("one that {flaw}"))
}
