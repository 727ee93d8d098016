//! A close look at what a check is about to pass on: whether a person could really see it, and whether it is all there.

use super::WebSurface;
use super::choosing::add_options;
use super::page::{ExaminedText, Visibility};
use super::sweeping::sweep;
use super::tab::Tab;
use crate::surface::{Execution, FramePath, Frames, Halt, Judged, ObservedCheck, Result};
use reprise_domain::failure::FailureKind;
use reprise_domain::matching::judge::{Witness, judge, witnesses};
use reprise_domain::matching::{Concealment, Observation, operands};
use reprise_language::sentence::Check;

/// After this many places, any other that the check would pass on counts as concealed.
const MOST_EXAMINED: usize = 100;

/// Of the elements that a count has counted, only the first few are examined.
const MOST_AT_ONCE: usize = 20;

/// Gives `None` if the page has to be looked at again first.
pub async fn judge_closely(
    web: &mut WebSurface<'_>,
    observed: &ObservedCheck<'_>,
    page: &mut Observation,
    run: &mut Execution<'_>,
) -> Result<Option<Judged>> {
    let ObservedCheck { check, query, page_state, was_whole } = *observed;
    for frame in &page_state.with_possible_hosts {
        if web.tab.page(frame).reveal_closed_roots().await? {
            return Ok(None);
        }
    }
    if let Check::Offers { target, offer, .. } = check {
        add_options(web, target, *offer, page, &page_state.frames, run).await?;
    }
    for (operand, own) in operands(check).iter().zip(&mut page.others) {
        for witness in witnesses(operand, own) {
            examine_one(&web.tab, witness, "", own, &page_state.frames).await?;
        }
    }
    // Rows that are not drawn can still put a count, a sum or a denial right.
    let may_be_put_right = check.is_count() || matches!(check, Check::Numbers { .. } | Check::Not(_));
    let is_refuted =
        judge(check, page, was_whole).is_err_and(|failure| failure.kind != FailureKind::NoScope && !may_be_put_right);

    let judged = if page_state.with_lists.is_empty() || is_refuted || check.reads_one_thing() {
        examine(&web.tab, observed, page).await?
    } else {
        // What is drawn now is examined before the lists are scrolled through.
        for witness in witnesses(check, page).into_iter().take(MOST_AT_ONCE) {
            examine_one(&web.tab, witness, "", page, &page_state.frames).await?;
        }
        sweep(web, observed, page, run).await?;
        judge(check, page, was_whole)
    };
    let failed_read = || web.tab.state(|state| state.network.failed_read(&web.tab.id, &run.exemptions()));
    Ok(Some(
        judged.and_then(|held| {
            (query.whole_page && query.fact.is_none()).then(failed_read).flatten().map_or(Ok(held), Err)
        }),
    ))
}

/// Judges the check again and again, marking in `page` what turns out to be concealed, until it fails or rests only on
/// what has been examined.
async fn examine(tab: &Tab<'_>, observed: &ObservedCheck<'_>, page: &mut Observation) -> Result<Judged> {
    let ObservedCheck { check, page_state, was_whole, .. } = *observed;
    let words = check
        .clone()
        .expected()
        .filter(|_| {
            !matches!(check, Check::Count { .. } | Check::Compare { .. } | Check::Every { .. } | Check::Numbers { .. })
        })
        .cloned()
        .unwrap_or_default();
    let mut examined = Vec::new();
    loop {
        let judged = judge(check, page, was_whole);
        let mut pending = witnesses(check, page);
        pending.truncate(MOST_AT_ONCE);
        pending.retain(|witness| !examined.contains(witness));
        if judged.is_err() || pending.is_empty() {
            return Ok(judged);
        }
        if examined.len() >= MOST_EXAMINED {
            conceal_all(page);
            return Ok(judge(check, page, was_whole));
        }
        for witness in pending {
            examine_one(tab, witness, &words, page, &page_state.frames).await?;
            examined.push(witness);
        }
    }
}

async fn examine_one(
    tab: &Tab<'_>,
    witness: Witness,
    words: &str,
    page: &mut Observation,
    frames: &Frames,
) -> Result<()> {
    match witness {
        Witness::Passage(at) => {
            let passage = &mut page.passages[at];
            let path = frames.get(&passage.frame).ok_or(Halt::Gone)?;
            let indexes = Vec::from_iter(passage.pieces.iter().map(|(index, _)| *index));
            for ExaminedText { index, finding } in tab.page(&path.frame).examine_text(&indexes, words).await? {
                passage.concealed.extend(through_hosts(tab, finding, path).await?.map(|why| (index, why)));
            }
        }
        Witness::Element(at) => {
            let element = &mut page.elements[at];
            let path = frames.get(element.frame()).ok_or(Halt::Gone)?;
            let visibility = tab.page(&path.frame).examine_element(element.node, words).await?;
            element.concealment = through_hosts(tab, visibility, path).await?;
        }
    }
    Ok(())
}

/// What shows in a frame may still be concealed by any of the documents around it.
async fn through_hosts(tab: &Tab<'_>, mut visibility: Visibility, path: &FramePath) -> Result<Option<Concealment>> {
    let mut hosts = path.hosts.iter().rev();
    loop {
        visibility = match (visibility, hosts.next()) {
            (Visibility::Concealed(why), _) => return Ok(Some(why)),
            (Visibility::Exposed(_), None) => return Ok(None),
            (Visibility::Exposed(inner), Some((host, handle))) => {
                tab.page(host).examine_through(*handle, inner).await?
            }
        };
    }
}

fn conceal_all(page: &mut Observation) {
    for passage in &mut page.passages {
        passage.concealed = passage.pieces.iter().map(|(index, _)| (*index, Concealment::Unexamined)).collect();
    }
    page.elements.iter_mut().for_each(|element| element.concealment = Some(Concealment::Unexamined));
}
