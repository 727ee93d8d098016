//! Acting on the element that a recorded one has become. `reprise_domain::healing` decides which that is.

use super::finding::Finder;
use super::model::{self, ModelClient};
use super::search::Wanted;
use crate::surface::{Chosen, Execution, Halt, Quiescence, Result, Surface};
use reprise_domain::agent::{ModelReply, ModelRequest};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::healing::{self, Candidate, HealDecision};
use reprise_domain::matching::{Element, Family, Observation, Query, Want, locate, wording};
use reprise_domain::recording::{Fingerprint, Healer, KeptHeal, Recording};
use reprise_domain::results::{Heal, HealEvidence, LearnedInput};
use reprise_language::sentence::{Ordinal, Target};
use reprise_language::text::count;

/// How many of a page's controls are kept with a heal's evidence.
const MOST_KEPT: usize = 200;

/// How much healing a sentence may do.
pub struct HealAllowance<'h> {
    pub is_allowed: bool,
    /// How many heals the attempt has used.
    pub used: u32,
    /// It is asked when the rules find several candidates.
    pub model_client: Option<ModelClient<'h>>,
}

/// Why an element was not healed.
#[derive(Debug, thiserror::Error)]
pub(super) enum HealRefusal {
    #[error("nothing on the page is like it")]
    NoCandidate,
    #[error("{0}")]
    Vetoed(String),
    #[error("the closest is {element}, with score {score} and margin {margin}")]
    Unsure { element: String, score: f64, margin: f64 },
    #[error("this test has needed new heals in {} already: review them with `reprise heals list`", count(*.0 as usize, "run"))]
    TooManyRounds(u32),
    #[error("it seems to be {element} now, but a test may use only {} (`heal.per_test`)", count(*.limit as usize, "heal"))]
    TooManyHeals { element: String, limit: u32 },
}

type Healed = std::result::Result<(), HealRefusal>;

impl HealRefusal {
    pub fn added_to(self, failure: Failure) -> Failure {
        match self {
            Self::NoCandidate => failure,
            refusal => Failure { message: format!("{}, and did not heal: {refusal}", failure.message), ..failure },
        }
    }
}

impl Finder<'_> {
    pub(super) fn may_heal(&self, wanted: Wanted<'_>) -> bool {
        self.allowance.is_allowed && wanted.want != Want::Labelled && self.recorded_element(wanted).is_some()
    }

    /// The heal that this attempt has made for the element, or else the one that an earlier run kept.
    pub(super) fn known_heal(&self, wanted: Wanted<'_>) -> Option<&KeptHeal> {
        let mut heals = self.learned.heals.iter().chain(self.recorded.iter().flat_map(|recorded| &recorded.heals));
        heals.find(|heal| self.may_heal(wanted) && heal.element == wanted.slot)
    }

    /// Decides what the recorded element has become, which is then the known heal.
    pub(super) async fn heal(
        &mut self,
        wanted: Wanted<'_>,
        surface: &mut dyn Surface,
        run: &mut Execution<'_>,
    ) -> Result<Healed> {
        let Some(recorded) = self.recorded_element(wanted).cloned() else { return Ok(Err(HealRefusal::NoCandidate)) };
        let mut page_state = run.deadline.look(surface, &[self.inventory(wanted)], Quiescence::Written).await?;
        self.narrow(wanted, &mut page_state, run);
        let page = page_state.observations.first().ok_or(Halt::Gone)?;
        if page.http_status.is_some_and(|status| status >= 400 && status != 422) {
            return Ok(Err(HealRefusal::NoCandidate));
        }
        let controls = locate::in_scope(wanted.target, wanted.want, page).unwrap_or_default();
        let mut rejected = self.recorded.as_ref().map(|recorded| recorded.rejected.clone()).unwrap_or_default();
        let marked_wrong = run.step().guidance.iter().flat_map(|guidance| &guidance.never_heal_to);
        rejected.extend(marked_wrong.map(|name| run.filler.refill(name)));
        self.keep_heal_evidence(wanted, page, run);
        let decision = healing::heal(&recorded, &controls, &rejected);
        let rounds = run.job.recording.as_ref().map_or(0, Recording::heal_rounds);
        // An element that has only moved since it was healed needs no new round.
        let is_again = |heal: &&KeptHeal| matches!(&decision, HealDecision::Healed(candidate) if heal.to.agrees_with(candidate.element));
        let kept_round = self.known_heal(wanted).filter(is_again).map(|heal| heal.round);
        let (candidate, by) = match decision {
            HealDecision::Gone(veto) => return Ok(Err(veto.map_or(HealRefusal::NoCandidate, HealRefusal::Vetoed))),
            _ if rounds >= run.job.environment.heal.rounds && kept_round.is_none() => {
                return Ok(Err(HealRefusal::TooManyRounds(rounds)));
            }
            HealDecision::Healed(candidate) => (candidate, Healer::Rules),
            HealDecision::Unsure(candidates) => match self.ask_which(&recorded, &candidates, surface, run).await? {
                Some(candidate) => (candidate, Healer::Model),
                None => {
                    let Candidate { element, score, margin, .. } = candidates[0];
                    return Ok(Err(HealRefusal::Unsure { element: element.to_string(), score, margin }));
                }
            },
        };
        let Candidate { element, score, margin, .. } = candidate;
        let target = words_for(surface, element, wanted.want, Some(wanted.target)).await?;
        let words =
            target.map(|target| Target { scopes: Vec::new(), ..target }.written(|text| run.filler.generalise(text)));
        let round = kept_round.unwrap_or(rounds + 1);
        let to = Fingerprint::of(element, &controls);
        self.learned.heals.push(KeptHeal { element: wanted.slot, words, score, margin, by, round, to });
        Ok(Ok(()))
    }

    /// `page` is an inventory. What was typed into its fields is left out.
    pub(super) fn keep_heal_evidence(&self, wanted: Wanted<'_>, page: &Observation, run: &mut Execution) {
        let Some(recorded) = self.recorded_element(wanted).cloned() else { return };
        let controls = locate::in_scope(wanted.target, wanted.want, page).unwrap_or_default().into_iter();
        let controls = controls.filter(|control| control.family() == Family::of(&recorded.role)).take(MOST_KEPT);
        let controls = controls.map(|control| Element { values: Vec::new(), ..control.clone() }).collect();
        run.log.heal_evidence.retain(|earlier| earlier.recorded != recorded);
        run.log.heal_evidence.push(HealEvidence { recorded, controls });
    }

    /// The model chooses only among elements that have passed every guard.
    async fn ask_which<'c>(
        &self,
        recorded: &Fingerprint,
        candidates: &[Candidate<'c>],
        surface: &mut dyn Surface,
        run: &mut Execution<'_>,
    ) -> Result<Option<Candidate<'c>>> {
        let Some(model_client) = self.allowance.model_client else { return Ok(None) };
        let find = |element: &Element| candidates.iter().find(|candidate| candidate.element.node == element.node);
        let sentence = run.text;
        let page =
            match model::view(run.job, surface, run.deadline.timeout(), sentence, |element| find(element).is_some())
                .await
            {
                Err(Halt::Failed(failure)) if failure.kind == FailureKind::Agent => return Ok(None),
                page => page?,
            };
        let request = ModelRequest {
            task: "heal",
            sentence,
            values: run.filler.public_values(sentence),
            done_so_far: &[],
            notes: run.step().guidance.as_ref().map_or(&[], |guidance| &guidance.notes),
            recorded: Some(recorded),
            page: &page,
        };
        Ok(match model_client.ask(surface, run.filler, &request, &mut run.log.usage).await? {
            Ok(ModelReply::Heal { r#ref }) => page.element(r#ref).and_then(find).cloned(),
            _ => None,
        })
    }

    /// Reports a heal that is about to be acted on, with a picture of its element.
    pub(super) async fn use_heal(
        &mut self,
        wanted: Wanted<'_>,
        chosen: Chosen<'_>,
        surface: &mut dyn Surface,
        run: &mut Execution<'_>,
    ) -> Result<Healed> {
        let (Some(kept), Some(recorded)) = (self.known_heal(wanted), self.recorded_element(wanted)) else {
            return Ok(Ok(()));
        };
        let heal = Heal {
            from: recorded.describe(),
            to: kept.to.describe(),
            score: kept.score,
            margin: kept.margin,
            by: kept.by,
        };
        let name = run.filler.generalise(&kept.to.alias());
        if run.log.heals.contains(&heal) {
            return Ok(Ok(()));
        }
        let limit = run.job.environment.heal.per_test;
        if self.allowance.used >= limit {
            return Ok(Err(HealRefusal::TooManyHeals { element: chosen.element.to_string(), limit }));
        }
        // A heal is reported with or without its picture.
        run.log.picture = surface.screenshot(&run.filler.mask, Some(chosen)).await.ok();
        self.allowance.used += 1;
        run.log.heals.push(heal);
        run.log.given.push(LearnedInput::Heal(name));
        Ok(Ok(()))
    }
}

/// The plainest target that names this very element on the page as it is.
pub async fn words_for(
    surface: &mut dyn Surface,
    element: &Element,
    want: Want,
    replaced: Option<&Target>,
) -> Result<Option<Target>> {
    let targets = wording::candidates(element, replaced);
    let queries: Vec<Query> = targets.iter().map(|target| Query::for_target(target, want)).collect();
    let Some(page_state) = surface.observe(&queries, Quiescence::Written).await? else { return Ok(None) };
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
