//! Acting on the element that a recorded one has become.

use super::Performer;
use super::finding::Wanted;
use crate::capture;
use crate::model_client::ModelClient;
use crate::page_state::{Calm, Located, PageState};
use crate::tab::{Halt, Result, Tab};
use reprise_domain::agent::{ModelReply, ModelRequest};
use reprise_domain::healing::{self, Candidate, HealDecision};
use reprise_domain::matching::{Element, Family, Observation, Query, Want, locate, wording};
use reprise_domain::recording::{Fingerprint, Healer, KeptHeal};
use reprise_domain::results::{Heal, HealEvidence, LearnedInput};
use reprise_language::sentence::{Ordinal, Target};
use reprise_language::settings::model::HealLimits;
use reprise_language::text::count;

/// How many of a page's controls are kept with a heal's evidence.
const MOST_KEPT: usize = 200;

#[derive(Clone, Copy)]
pub struct Healing<'s> {
    pub allowed: bool,
    /// The heals that this attempt has used, and the rounds of them that its recording holds.
    pub so_far: u32,
    pub rounds: u32,
    pub limits: HealLimits,
    pub model_client: Option<ModelClient<'s>>,
    /// The sentence, for a model to read.
    pub sentence: &'s str,
}

impl Performer<'_, '_> {
    pub(super) fn may_heal(&self, wanted: Wanted<'_>) -> bool {
        self.healing.allowed && wanted.want != Want::Labelled && self.recorded(wanted).is_some()
    }

    /// The heal that this attempt has made for the element, or else the one that an earlier run kept.
    pub(super) fn known_heal(&self, wanted: Wanted<'_>) -> Option<&KeptHeal> {
        let mut heals = self.learned.heals.iter().chain(self.entry.iter().flat_map(|entry| &entry.heals));
        heals.find(|heal| self.may_heal(wanted) && heal.element == wanted.slot)
    }

    /// Decides what the recorded element has become. The error, which may be empty, says why nothing.
    pub(super) async fn heal(&mut self, wanted: Wanted<'_>) -> Result<std::result::Result<(), String>> {
        let Some(recorded) = self.recorded(wanted).cloned() else { return Ok(Err(String::new())) };
        let inventory = self.inventory(wanted);
        let mut page_state = self.deadline.look(&mut self.scene.tab, &[inventory], Calm::Written).await?;
        self.drop_ruled_out(&mut page_state);
        self.keep_to_subject(wanted, &mut page_state);
        let page = page_state.observations.first().ok_or(Halt::Gone)?;
        if page.http_status.is_some_and(|status| status >= 400 && status != 422) {
            return Ok(Err(String::new()));
        }
        let controls = locate::in_scope(wanted.target, wanted.want, page).unwrap_or_default();
        let mut rejected = self.entry.as_ref().map(|entry| entry.rejected.clone()).unwrap_or_default();
        rejected.extend(
            self.guidance.iter().flat_map(|guidance| &guidance.never_heal_to).map(|name| self.filler.refill(name)),
        );
        self.keep_heal_evidence(wanted, page);
        let verdict = healing::heal(&recorded, &controls, &rejected);
        let Healing { rounds, limits, .. } = self.healing;
        // An element that has only moved since it was healed needs no new round.
        let is_again = |heal: &&KeptHeal| matches!(&verdict, HealDecision::Healed(candidate) if heal.to.agrees_with(candidate.element));
        let kept = self.known_heal(wanted).filter(is_again).map(|heal| heal.round);
        let (candidate, by) = match verdict {
            HealDecision::Gone(why) => return Ok(Err(why.unwrap_or_default())),
            _ if rounds >= limits.rounds && kept.is_none() => {
                return Ok(Err(format!(
                    "this test has needed new heals in {} already: review them with `reprise heals list`",
                    count(rounds as usize, "run")
                )));
            }
            HealDecision::Healed(candidate) => (candidate, Healer::Rules),
            HealDecision::Unsure(candidates) => match self.ask_which(&recorded, &candidates).await? {
                Some(candidate) => (candidate, Healer::Model),
                None => {
                    return Ok(Err(format!(
                        "the closest is {}, with score {} and margin {}",
                        candidates[0].element, candidates[0].score, candidates[0].margin
                    )));
                }
            },
        };
        let Candidate { element, score, margin, .. } = candidate;
        let target = words_for(&mut self.scene.tab, element, wanted.want, Some(wanted.target)).await?;
        let words =
            target.map(|target| Target { scopes: Vec::new(), ..target }.written(|text| self.filler.generalise(text)));
        self.learned.heals.push(KeptHeal {
            element: wanted.slot,
            words,
            score,
            margin,
            by,
            round: kept.unwrap_or(rounds + 1),
            to: Fingerprint::of(element, &controls),
        });
        Ok(Ok(()))
    }

    /// `page` is an inventory. What was typed into its fields is left out.
    pub(super) fn keep_heal_evidence(&mut self, wanted: Wanted<'_>, page: &Observation) {
        let Some(recorded) = self.recorded(wanted).cloned() else { return };
        let controls = locate::in_scope(wanted.target, wanted.want, page).unwrap_or_default().into_iter();
        let controls = controls.filter(|control| control.family() == Family::of(&recorded.role)).take(MOST_KEPT);
        let controls = controls.map(|control| Element { values: Vec::new(), ..control.clone() }).collect();
        self.traces.heal_evidence.retain(|earlier| earlier.recorded != recorded);
        self.traces.heal_evidence.push(HealEvidence { recorded, controls });
    }

    /// The model chooses only among elements that have passed every guard.
    async fn ask_which<'e>(
        &mut self,
        recorded: &Fingerprint,
        candidates: &[Candidate<'e>],
    ) -> Result<Option<Candidate<'e>>> {
        let Some(model_client) = self.healing.model_client else { return Ok(None) };
        let find = |element: &Element| candidates.iter().find(|candidate| candidate.element.node == element.node);
        let tab = &mut self.scene.tab;
        let sentence = self.healing.sentence;
        let page = match crate::model_client::view(self.job, tab, sentence, |element| find(element).is_some()).await {
            Err(Halt::Failed(failure)) if failure.kind == reprise_domain::failure::FailureKind::Agent => {
                return Ok(None);
            }
            page => page?,
        };
        let turn = ModelRequest {
            task: "heal",
            sentence,
            values: self.filler.public_values(sentence),
            done_so_far: &[],
            notes: self.guidance.map_or(&[], |guidance| &guidance.notes),
            recorded: Some(recorded),
            page: &page,
        };
        Ok(match model_client.ask(tab, self.filler, &turn, &mut self.traces.usage).await? {
            Ok(ModelReply::Heal { r#ref }) => page.element(r#ref).and_then(find).cloned(),
            _ => None,
        })
    }

    /// Reports a heal that is about to be acted on, with a picture of its element. The error says why it may not be.
    pub(super) async fn use_heal(
        &mut self,
        wanted: Wanted<'_>,
        element: &Element,
        located: &Located,
    ) -> Result<std::result::Result<(), String>> {
        let (Some(kept), Some(recorded)) = (self.known_heal(wanted), self.recorded(wanted)) else { return Ok(Ok(())) };
        let heal = Heal {
            from: recorded.describe(),
            to: kept.to.describe(),
            score: kept.score,
            margin: kept.margin,
            by: kept.by,
        };
        let name = self.filler.generalise(&kept.to.alias());
        if self.traces.heals.contains(&heal) {
            return Ok(Ok(()));
        }
        if self.healing.so_far >= self.healing.limits.per_test {
            let most = count(self.healing.limits.per_test as usize, "heal");
            return Ok(Err(format!("it seems to be {element} now, but a test may use only {most} (`heal.per_test`)")));
        }
        let tab = &mut self.scene.tab;
        tab.call::<()>(&located.frame, "outline", (element.node,)).await?;
        self.traces.picture = capture::screenshot(tab, &self.filler.mask).await.ok();
        tab.call::<()>(&located.frame, "outline", (0,)).await?;
        self.healing.so_far += 1;
        self.traces.heals.push(heal);
        self.traces.given.push(LearnedInput::Heal(name));
        Ok(Ok(()))
    }
}

/// The element of a known heal, in a page state whose second observation is an inventory.
pub(super) fn healed_element<'o>(
    heal: &KeptHeal,
    wanted: Wanted<'_>,
    page_state: &'o PageState,
) -> Option<&'o Element> {
    healing::find_again(&heal.to, &locate::in_scope(wanted.target, wanted.want, page_state.observations.get(1)?).ok()?)
}

/// The plainest target that names this very element on the page as it is.
pub async fn words_for(
    tab: &mut Tab<'_>,
    element: &Element,
    want: Want,
    replaced: Option<&Target>,
) -> Result<Option<Target>> {
    let targets = wording::candidates(element, replaced);
    let queries: Vec<Query> = targets.iter().map(|target| Query::for_target(target, want)).collect();
    let Some(page_state) = tab.look(&queries, Calm::Written).await? else { return Ok(None) };
    let names_it = |target: &Target, page| {
        let found = locate::choose(target, want, page).map(|found| found.element);
        found.is_ok_and(|found| found.node == element.node || (!found.href.is_empty() && found.href == element.href))
    };
    let tried = || targets.iter().zip(&page_state.observations);
    let numbered = tried().take(1).flat_map(|(target, page)| {
        (1..=page.elements.len())
            .map(move |number| (Target { ordinal: Some(Ordinal::Nth(number)), ..target.clone() }, page))
    });
    Ok(tried()
        .map(|(target, page)| (target.clone(), page))
        .chain(numbered)
        .find(|(target, page)| names_it(target, page))
        .map(|(target, _)| target))
}
