//! Reading the rows that virtual lists have not drawn, by scrolling through them and putting them back.

use super::WebSurface;
use super::page::Swept;
use crate::surface::{Execution, ObservedCheck, Quiescence, Result, unless_gone};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::Observation;
use reprise_domain::matching::judge::judge;
use reprise_driver::Frame;
use reprise_language::sentence::Check;

/// Adds to `page` what each scroll position of its lists shows. It fails if a list cannot be read to its end.
pub async fn sweep(
    web: &mut WebSurface<'_>,
    observed: &ObservedCheck<'_>,
    page: &mut Observation,
    run: &mut Execution<'_>,
) -> Result<()> {
    for frame in &observed.page_state.with_lists {
        let swept = sweep_frame(web, frame, observed, page, run).await;
        unless_gone(web.tab.page(frame).end_sweep(false).await)?;
        swept?;
    }
    Ok(())
}

async fn sweep_frame(
    web: &mut WebSurface<'_>,
    frame: &Frame,
    observed: &ObservedCheck<'_>,
    page: &mut Observation,
    run: &mut Execution<'_>,
) -> Result<()> {
    let ObservedCheck { check, query, .. } = *observed;
    loop {
        match web.tab.page(frame).sweep_on(query, false).await? {
            Swept::Done => return Ok(()),
            Swept::Endless => return Err(unread("keeps growing as it is scrolled", "").into()),
            Swept::Undrawn => return Err(unread("is not drawn as it is scrolled", "").into()),
            Swept::More if run.deadline.left().is_zero() => {
                return Err(
                    unread("is too long to scroll through in time", ", give the step a longer `timeout`").into()
                );
            }
            Swept::More => {}
        }
        let view = run.look(web, vec![query.clone()], Quiescence::Written).await?.observations.remove(0);
        // What is not to be there need be found only once.
        let is_refuted = check.is_negative()
            && matches!(check, Check::Text { .. } | Check::Sees { .. } | Check::Count { .. } | Check::Compare { .. })
            && judge(check, &view, false).is_err_and(|failure| failure.kind != FailureKind::NoScope);
        let is_empty =
            view.passages.is_empty() && view.elements.is_empty() && view.columns.is_empty() && view.others.is_empty();
        if is_refuted || !is_empty || !view.areas.is_empty() {
            page.scrolled.push(view);
        }
        if is_refuted {
            return Ok(());
        }
    }
}

fn unread(flaw: &str, advice: &str) -> Failure {
    let message = format!(
        "a list on the page {flaw}, so Reprise cannot establish what is in all of it. Narrow the list first{advice}, or add a scope that leaves it out"
    );
    Failure::new(FailureKind::ErrorPage, message).comparing("a list that can be read whole", format!("one that {flaw}"))
}
