//! Looking, waiting and acting as the search in [`super::search`] directs, and recording the element that it chose.

use super::advice::advise;
use super::healing::HealAllowance;
use super::pins;
use super::search::{ChoiceReason, Clues, NextMove, Search, Wanted};
use crate::surface::{
    Chosen, Execution, Halt, Input, PageState, Quiescence, Result, Sought, Surface, Tried, unless_gone,
};
use reprise_domain::agent::subject::StepSubject;
use reprise_domain::failure::{Failure, FailureDetail, FailureKind};
use reprise_domain::matching::locate::{self, Found, Miss};
use reprise_domain::matching::{Element, Family, Observation, Query, Want};
use reprise_domain::recording::{Fingerprint, RecordedStep};
use reprise_domain::results::{Choice, ChosenBy, Confidence};
use reprise_domain::vocabulary::has_consequences;
use reprise_language::sentence::{Gesture, Verb};
use reprise_language::text::quoted;

/// Finds the elements of one sentence.
pub struct Finder<'f> {
    /// What is recorded for the sentence, with its placeholders filled.
    pub recorded: Option<RecordedStep>,
    /// The sentence's elements are to be described for the recording.
    pub records: bool,
    /// For a sentence of a model's plan, what the step's own sentence names.
    pub subject: Option<StepSubject>,
    pub allowance: HealAllowance<'f>,
    /// No element is clicked if any of its names says that it may pay, delete or send.
    pub is_wary: bool,
    /// Where the sentence's choices start among those of its step.
    pub first_choice: usize,
    /// What the sentence adds to the recording, with the page's own text.
    pub learned: RecordedStep,
}

/// What a sentence does with an element once it has been found.
#[derive(Clone, Copy)]
pub(super) enum ElementUse<'u> {
    Give(Input<'u>),
    /// Its value is read, and must not be empty.
    Read,
}

impl Finder<'_> {
    /// Finds the element and uses it, again and again until that works or the time is up.
    pub(super) async fn find(
        &mut self,
        wanted: Wanted<'_>,
        usage: ElementUse<'_>,
        surface: &mut dyn Surface,
        run: &mut Execution<'_>,
    ) -> Result<Element> {
        let pin = pins::pin_for(wanted, run);
        let recorded = self.recorded_element(wanted).cloned();
        let mut search = Search::new(wanted, pin.is_some(), self.may_heal(wanted));
        search.needs_signals = self.subject.is_some() || pins::rules_out_any(run);
        let mut has_sought = false;
        loop {
            let healed_to = self.known_heal(wanted).map(|heal| heal.to.clone());
            let mut queries = vec![Query { signals: search.needs_signals, ..self.query(wanted) }];
            queries.extend(healed_to.as_ref().map(|_| self.inventory(wanted)));
            queries.extend(pin.as_ref().map(|pin| pins::query(pin, wanted)));
            let mut page_state = run.look(surface, queries, search.quiescence()).await?;
            if surface.restore_lost_input(&page_state, run).await? {
                continue;
            }
            let lacking = self.narrow(wanted, &mut page_state, run);
            let observations = &page_state.observations;
            let clues = Clues {
                named: &observations[0],
                busy: page_state.work.busy.as_deref(),
                recorded: recorded.as_ref(),
                healed: healed_to.as_ref().zip(observations.get(1)),
                pinned: pin.as_ref().zip(observations.last()).and_then(|(pin, page)| pins::find(pin, wanted, page)),
            };
            let mut next = search.next(&clues);
            if let NextMove::Act(found, reason) = &next {
                if run.report_last_action(surface, &page_state.work).await {
                    continue;
                }
                match self.try_using(wanted, usage, (found, *reason), &page_state, surface, run).await? {
                    Ok(()) => return Ok(found.element.clone()),
                    Err(failure) => next = NextMove::Wait(failure),
                }
            }
            let is_missing = matches!(&next, NextMove::Wait(failure) if matches!(failure.kind, FailureKind::NotFound | FailureKind::NoScope));
            if is_missing && !has_sought && !page_state.work.fetching && run.deadline.has_waited_a_moment() {
                has_sought = true;
                if self.reveal(wanted, surface, run).await? {
                    continue;
                }
            }
            if let NextMove::Wait(failure) = next {
                let is_redirect_due = failure.kind == FailureKind::Busy && page_state.may_redirect;
                let work = if is_redirect_due { &page_state.work.awaiting_a_redirect() } else { &page_state.work };
                next = match run.deadline.wait(surface, work).await? {
                    true => NextMove::LookAgain,
                    false => search.time_is_up(off_subject(failure, lacking)),
                };
            }
            match next {
                NextMove::Fail(failure) => return Err(advise(failure, wanted, surface, run).await.into()),
                NextMove::Heal(failure) => match self.heal(wanted, surface, run).await? {
                    Ok(()) => run.deadline.restart(),
                    Err(refusal) => {
                        return Err(advise(refusal.added_to(failure), wanted, surface, run).await.into());
                    }
                },
                _ => {}
            }
        }
    }

    async fn reveal(&self, wanted: Wanted<'_>, surface: &mut dyn Surface, run: &mut Execution<'_>) -> Result<bool> {
        let is_in = |page: &Observation| {
            !matches!(locate::choose(wanted.target, wanted.want, page), Err(Miss::NotFound(_) | Miss::NoScope(_)))
        };
        let sought = Sought { query: &self.query(wanted), target: Some(wanted.target), is_in: &is_in };
        Ok(unless_gone(surface.reveal(&sought, run).await)?.unwrap_or(false))
    }

    async fn try_using(
        &mut self,
        wanted: Wanted<'_>,
        usage: ElementUse<'_>,
        (found, reason): (&Found<'_>, ChoiceReason),
        page_state: &PageState,
        surface: &mut dyn Surface,
        run: &mut Execution<'_>,
    ) -> Result<Tried<()>> {
        let target = wanted.target;
        let element = found.element;
        let chosen = Chosen { target, element, frame: page_state.frames.get(element.frame()).ok_or(Halt::Gone)? };
        let not_found = || Miss::NotFound(0).failure(target);
        let prepare = async {
            if reason == ChoiceReason::Healed {
                self.keep_heal_evidence(wanted, &page_state.observations[1], run);
                self.use_heal(wanted, chosen, surface, run).await?.map_err(|refusal| refusal.added_to(not_found()))?;
            }
            self.note_choice(wanted, found, reason, run);
            if reason != ChoiceReason::Pinned && !run.has_sent_input {
                self.record(wanted, found, surface).await?;
            }
            Ok(())
        };
        if unless_gone(prepare.await)?.is_none() {
            return Ok(Err(not_found()));
        }
        if !run.memory.matched.contains(target) {
            run.memory.matched.push(target.clone());
        }
        let input = match usage {
            ElementUse::Read if locate::shown(element).trim().is_empty() => {
                return Ok(Err(Failure::new(
                    FailureKind::Mismatch,
                    format!("{target} is empty, so there is nothing to remember"),
                )));
            }
            ElementUse::Read => return Ok(Ok(())),
            ElementUse::Give(input) => input,
        };
        self.refuse_unconfirmed(input, element)?;
        match surface.act_on(input, chosen, run).await {
            Err(Halt::Gone) if !run.has_sent_input => Ok(Err(not_found())),
            tried => tried,
        }
    }

    /// The step's words may be harmless while another of the element's names is not.
    fn refuse_unconfirmed(&self, input: Input, element: &Element) -> Result<()> {
        let is_click = matches!(input, Input::Toggle | Input::SetExpanded(_) | Input::Sort { .. })
            || matches!(input, Input::Point(gesture) if !matches!(gesture, Gesture::Hover | Gesture::Scroll));
        let Some(name) = element.names.iter().find(|name| self.is_wary && is_click && has_consequences(&name.text))
        else {
            return Ok(());
        };
        let message = format!(
            "nothing was clicked, and trying it again asks for a confirmation, since the element is also named {}",
            quoted(&name.text)
        );
        Err(Failure { detail: FailureDetail::Unconfirmed, ..Failure::new(FailureKind::Step, message) }.into())
    }

    pub(super) fn recorded_element(&self, wanted: Wanted<'_>) -> Option<&Fingerprint> {
        self.recorded.as_ref()?.elements.get(wanted.slot)
    }

    fn query(&self, wanted: Wanted<'_>) -> Query {
        Query { surroundings: self.subject.is_some(), ..Query::for_target(wanted.target, wanted.want) }
    }

    /// The query for the controls among which a heal looks.
    pub(super) fn inventory(&self, wanted: Wanted<'_>) -> Query {
        Query { surroundings: self.subject.is_some(), ..Query::inventory(&wanted.target.scopes) }
    }

    /// Drops the elements that a person has ruled out, and those that are not about what the step's free-form sentence
    /// named. Gives the words that the latter lack.
    pub(super) fn narrow(&self, wanted: Wanted<'_>, page_state: &mut PageState, run: &Execution) -> Option<String> {
        pins::drop_ruled_out(page_state, run);
        let (subject, recorded) = self.subject.as_ref().zip(self.recorded_element(wanted))?;
        let mut lacking = None;
        for page in &mut page_state.observations {
            page.elements
                .retain(|element| subject.lacking(recorded, element).map(|words| lacking = Some(words)).is_none());
        }
        lacking
    }

    /// Keeps for the evidence how the element was chosen.
    fn note_choice(
        &self,
        wanted: Wanted<'_>,
        Found { element, runners_up }: &Found<'_>,
        reason: ChoiceReason,
        run: &mut Execution,
    ) {
        let (by, why) = reason.explain();
        let is_models = run.is_planned() && by != ChosenBy::Heal && run.step().sentence.verb() == Verb::Model;
        let is_guessed = by == ChosenBy::Words && locate::is_guessed(wanted.target, wanted.want, element);
        let is_sure = !is_models && !is_guessed && by != ChosenBy::Heal;
        let choice = Choice {
            by: if is_models { ChosenBy::Model } else { by },
            confidence: Some(if is_sure { Confidence::High } else { Confidence::Medium }),
            secret: element.input_type == "password",
            element: element.to_string(),
            why: why.to_owned(),
            frame: element.frame().to_vec(),
            runners_up: runners_up.iter().map(ToString::to_string).collect(),
        };
        match run.log.choices.get_mut(self.first_choice + wanted.slot) {
            Some(earlier) => *earlier = choice,
            None => run.log.choices.push(choice),
        }
    }

    /// Describes the element for the recording, if the sentence is being recorded.
    async fn record(&mut self, wanted: Wanted<'_>, found: &Found<'_>, surface: &mut dyn Surface) -> Result<()> {
        if !self.records || wanted.want == Want::Labelled || self.learned.elements.len() > wanted.slot + 1 {
            return Ok(());
        }
        let element = found.element;
        let queries = [
            Query { signals: true, ..self.query(wanted) },
            Query { signals: false, ..Query::inventory(&wanted.target.scopes) },
        ];
        let page_state = surface.observe(&queries, Quiescence::Written).await?.ok_or(Halt::Gone)?;
        let [named, all] = &page_state.observations[..] else { return Err(Halt::Gone) };
        let described = named.elements.iter().find(|other| other.node == element.node).ok_or(Halt::Gone)?;
        let is_echo =
            |other: &&Element| other.family() == Family::Plain && !element.holds(other) && !other.holds(element);
        let echoed = element.family() != Family::Plain && found.runners_up.iter().any(is_echo);
        let controls = locate::in_scope(wanted.target, Want::Any, all).unwrap_or_default();
        let about = self.subject.as_ref().map(|subject| subject.anchors(described));
        self.learned.elements.truncate(wanted.slot);
        self.learned.elements.push(Fingerprint { echoed, about, ..Fingerprint::of(described, &controls) });
        Ok(())
    }
}

/// `lacking` is what a free-form sentence named, if elements were passed over for not having it.
fn off_subject(failure: Failure, lacking: Option<String>) -> Failure {
    let Some(words) = lacking.filter(|_| failure.kind == FailureKind::NotFound) else { return failure };
    let message = format!(
        "{} with {}, which the step names. If the page is right, delete the recording",
        failure.message,
        quoted(&words)
    );
    Failure { message, ..failure }
}
