//! A close look at what a check is about to pass on: whether a person could really see it.

use super::Performer;
use crate::page_state::{Frames, Located};
use crate::tab::{Halt, Result};
use reprise_domain::failure::Failure;
use reprise_domain::matching::judge::{Held, Witness, judge, witnesses};
use reprise_domain::matching::{Concealment, Observation};
use reprise_language::sentence::Check;
use serde::{Deserialize, Serialize};

/// After this many places, any other that the check would pass on counts as concealed.
const MOST_EXAMINED: usize = 100;
/// Of the elements that a count has counted, only the first few are examined.
const MOST_AT_ONCE: usize = 20;

/// `Exposure` in `page/src/protocol.ts`.
#[derive(Debug, Serialize, Deserialize)]
struct Exposure {
    points: Vec<crate::browser::Point>,
    ink: Option<[f64; 4]>,
    scrolled: bool,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Finding {
    Exposed(Exposure),
    Concealed(Concealment),
}

#[derive(Deserialize)]
struct Examined {
    index: u32,
    finding: Finding,
}

impl Performer<'_, '_> {
    /// Judges the check again and again, marking in `page` what turns out to be concealed, until it fails or rests only on
    /// what has been examined. `page` must come from the last look.
    pub(super) async fn examine(
        &self,
        check: &Check,
        page: &mut Observation,
        frames: &Frames,
        was_whole: bool,
    ) -> Result<std::result::Result<Held, Failure>> {
        let words = check.clone().expected().filter(|_| !matches!(check, Check::Count { .. })).cloned();
        let words = words.unwrap_or_default();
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
                self.examine_one(witness, &words, page, frames).await?;
                examined.push(witness);
            }
        }
    }

    /// Examines the part of what a count counts that is drawn now, before its lists are scrolled through.
    pub(super) async fn examine_drawn(&self, check: &Check, page: &mut Observation, frames: &Frames) -> Result<()> {
        for witness in witnesses(check, page).into_iter().take(MOST_AT_ONCE) {
            self.examine_one(witness, "", page, frames).await?;
        }
        Ok(())
    }

    async fn examine_one(&self, witness: Witness, words: &str, page: &mut Observation, frames: &Frames) -> Result<()> {
        let tab = &self.scene.tab;
        match witness {
            Witness::Passage(at) => {
                let passage = &mut page.passages[at];
                let located = frames.get(&passage.frame).ok_or(Halt::Gone)?;
                let indexes = Vec::from_iter(passage.pieces.iter().map(|(index, _)| index));
                let pieces: Vec<Examined> = tab.call(&located.frame, "examineText", (indexes, words)).await?;
                for Examined { index, finding } in pieces {
                    passage.concealed.extend(self.through_hosts(finding, located).await?.map(|why| (index, why)));
                }
            }
            Witness::Element(at) => {
                let element = &mut page.elements[at];
                let located = frames.get(element.frame()).ok_or(Halt::Gone)?;
                let finding = tab.call(&located.frame, "examineElement", (element.node, words)).await?;
                element.concealment = self.through_hosts(finding, located).await?;
            }
        }
        Ok(())
    }

    /// What shows in a frame may still be concealed by any of the documents around it.
    async fn through_hosts(&self, mut finding: Finding, located: &Located) -> Result<Option<Concealment>> {
        let mut hosts = located.hosts.iter().rev();
        loop {
            finding = match (finding, hosts.next()) {
                (Finding::Concealed(why), _) => return Ok(Some(why)),
                (Finding::Exposed(_), None) => return Ok(None),
                (Finding::Exposed(inner), Some((host, handle))) => {
                    self.scene.tab.call(host, "examineThrough", (handle, inner)).await?
                }
            };
        }
    }
}

fn conceal_all(page: &mut Observation) {
    for passage in &mut page.passages {
        passage.concealed = passage.pieces.iter().map(|(index, _)| (*index, Concealment::Unexamined)).collect();
    }
    page.elements.iter_mut().for_each(|element| element.concealment = Some(Concealment::Unexamined));
}
