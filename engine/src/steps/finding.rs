//! Waiting until a step's words name one element, and that element can be reached.

use super::healing::healed_element;
use super::{Performer, pins};
use crate::browser::{Point, Spot};
use crate::deadline::{Deadline, busy};
use crate::page_state::{Calm, Located, PageState};
use crate::tab::{Halt, Result, unless_gone};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::locate::{self, Found, Miss};
use reprise_domain::matching::{Element, Family, Look, Query, Want, concealment};
use reprise_domain::recording::Fingerprint;
use reprise_domain::results::{Choice, ChosenBy, Confidence};
use reprise_language::sentence::{Target, TargetName, Verb};
use reprise_language::text;
use serde::{Deserialize, Serialize};

pub const REDIRECT: &str = "a redirect";

/// An element that a step may now act on.
#[derive(Clone, Debug)]
pub struct Reached {
    pub located: Located,
    /// Where input reaches it.
    pub spot: Spot,
}

/// `Needs` in `page/src/aim.ts`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Needs {
    pub enabled: bool,
    pub field: bool,
    pub guard: bool,
}

impl Needs {
    pub const FIELD: Self = Self { enabled: true, field: true, guard: false };
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Answer<T> {
    Blocked(Obstacle),
    Ready(T),
}

#[derive(Debug, Deserialize)]
pub struct Obstacle {
    obstacle: String,
    #[serde(default)]
    role: String,
    #[serde(default)]
    name: String,
}

/// One of a sentence's targets.
#[derive(Clone, Copy)]
pub struct Wanted<'t> {
    pub target: &'t Target,
    pub want: Want,
    /// Which of the sentence's targets it is, from 0.
    pub slot: usize,
}

impl<'t> Wanted<'t> {
    pub fn first(target: &'t Target, want: Want) -> Self {
        Self { target, want, slot: 0 }
    }
}

/// How an element was chosen, and the same in words.
type Why = (ChosenBy, &'static str);

/// The outcome of trying to act: done, or not yet with the reason, in which case nothing has reached the page.
pub type Tried<T> = std::result::Result<T, Failure>;

impl Performer<'_, '_> {
    /// Finds the target and tries `attempt` on it, again and again until that works or the time is up.
    pub(super) async fn with_element<T>(
        &mut self,
        wanted: Wanted<'_>,
        attempt: impl AsyncFn(&mut Self, &Element, &Located) -> Result<Tried<T>>,
    ) -> Result<T> {
        let has_subject = self.subject.is_some();
        let mut query = Query {
            signals: self.rules_out_any() || has_subject,
            surroundings: has_subject,
            ..Query::for_target(wanted.target, wanted.want)
        };
        let pin = self.pin(wanted);
        let mut calm = if wanted.want == Want::Labelled { Calm::Fetched } else { Calm::Actable };
        let mut may_heal = self.may_heal(wanted);
        let mut has_waited_for_pin = false;
        loop {
            let heal = self.known_heal(wanted).cloned();
            let inventory = heal.as_ref().map(|_| self.inventory(wanted));
            let queries =
                [query.clone()].into_iter().chain(inventory).chain(pin.iter().map(|pin| pins::query(pin, wanted)));
            let mut page_state = self.look_at(queries.collect(), calm).await?;
            if Box::pin(self.refill_lost_fields(&page_state)).await? {
                continue;
            }
            self.drop_ruled_out(&mut page_state);
            let lacking = self.keep_to_subject(wanted, &mut page_state);
            let pinned =
                pin.as_ref().zip(page_state.observations.last()).and_then(|(pin, page)| pins::find(pin, wanted, page));
            let mut chosen = match pinned {
                Some(element) => {
                    Ok((Found { element, runners_up: Vec::new() }, (ChosenBy::Pin, "a person has pinned it")))
                }
                // The pinned element may only be late, and must not lose to one that the words name.
                None if pin.is_some() && !has_waited_for_pin => {
                    has_waited_for_pin = calm == Calm::Idle && page_state.work.busy.is_none();
                    has_waited_for_pin |=
                        calm == Calm::Idle && !self.deadline.wait(&mut self.scene.tab, &page_state.work).await?;
                    calm = if has_waited_for_pin { Calm::Actable } else { Calm::Idle };
                    continue;
                }
                None => self.choose(wanted, &page_state),
            };
            let is_nameless = matches!(chosen, Err(Miss::NotFound(0)));
            if let Some(element) =
                heal.filter(|_| is_nameless).and_then(|heal| healed_element(&heal, wanted, &page_state))
            {
                let why = "the step's words name nothing, and the recorded element has become this";
                chosen = Ok((Found { element, runners_up: Vec::new() }, (ChosenBy::Heal, why)));
                self.keep_heal_evidence(wanted, &page_state.observations[1]);
            }
            if pinned.is_some() && calm == Calm::Idle {
                calm = Calm::Actable;
                continue;
            }
            let failure = match (&page_state.work.busy, chosen) {
                (Some(what), _) => busy(what),
                (None, Err(Miss::InvalidSelector)) => return Err(Miss::InvalidSelector.failure(wanted.target).into()),
                // Where each one stands may settle the tie, and is needed to list them.
                (None, Err(Miss::Tied(_))) if !std::mem::replace(&mut query.signals, true) => continue,
                (None, Err(miss @ Miss::NotFound(_))) => off_subject(miss.failure(wanted.target), lacking),
                (None, Err(miss)) => miss.failure(wanted.target),
                // Plain text may only be standing in for a control that is still on its way.
                (None, Ok((found, _))) if calm == Calm::Actable && self.may_be_premature(wanted, found.element) => {
                    calm = Calm::Settled;
                    continue;
                }
                (None, Ok((found, why))) => {
                    let element = found.element;
                    let sent = self.sent;
                    let located = page_state.frames.get(element.frame()).ok_or(Halt::Gone)?;
                    let tried = async {
                        if is_nameless && let Err(why) = self.use_heal(wanted, element, located).await? {
                            return Err(unhealed(Miss::NotFound(0).failure(wanted.target), &why).into());
                        }
                        self.note(wanted, &found, why).await?;
                        attempt(self, element, located).await
                    };
                    match tried.await {
                        Ok(Ok(done)) => {
                            self.scene.matched.push(wanted.target.clone());
                            return Ok(done);
                        }
                        Ok(Err(failure)) => failure,
                        Err(Halt::Gone) if self.sent == sent => Miss::NotFound(0).failure(wanted.target),
                        Err(halt) => return Err(halt),
                    }
                }
            };
            let work = if failure.kind == FailureKind::Busy && page_state.may_redirect {
                page_state.work.awaiting(REDIRECT)
            } else {
                page_state.work
            };
            if self.deadline.wait(&mut self.scene.tab, &work).await? {
                continue;
            }
            // Only now is it certain that the element is not merely late.
            if !(is_nameless && failure.kind == FailureKind::NotFound && std::mem::take(&mut may_heal)) {
                return Err(self.with_nearest(failure, wanted.target).await.into());
            }
            match self.heal(wanted).await? {
                Ok(()) => self.deadline = Deadline::new(self.scene.tab.timeout, false),
                Err(why) => return Err(self.with_nearest(unhealed(failure, &why), wanted.target).await.into()),
            }
        }
    }

    /// Waits until the target is visible, still and uncovered.
    pub(super) async fn reach(&mut self, wanted: Wanted<'_>, needs: Needs) -> Result<Reached> {
        self.with_element(wanted, async |this, element, located| {
            this.aim(wanted.target, element.node, located, needs).await
        })
        .await
    }

    pub(super) async fn aim(
        &self,
        target: &Target,
        node: u64,
        located: &Located,
        needs: Needs,
    ) -> Result<Tried<Reached>> {
        let tab = &self.scene.tab;
        let mut answer: Answer<Point> = tab.call(&located.frame, "aim", (node, needs)).await?;
        let mut in_frame = None;
        let mut hosts = located.hosts.iter().rev();
        loop {
            let point = match answer {
                Answer::Ready(point) => point,
                Answer::Blocked(obstacle) => return Ok(Err(obstacle.failure(target))),
            };
            let in_frame = *in_frame.get_or_insert(point);
            let Some((host, handle)) = hosts.next() else {
                return Ok(Ok(Reached { located: located.clone(), spot: Spot { in_frame, in_tab: point } }));
            };
            answer = tab.call(host, "aimThrough", (handle, point, needs)).await?;
        }
    }

    pub(super) fn recorded(&self, wanted: Wanted<'_>) -> Option<&Fingerprint> {
        self.entry.as_ref()?.elements.get(wanted.slot)
    }

    /// The controls among which a heal looks.
    pub(super) fn inventory(&self, wanted: Wanted<'_>) -> Query {
        Query { surroundings: self.subject.is_some(), ..Query::inventory(&wanted.target.scopes) }
    }

    /// Drops the elements that are not about what the step's free-form sentence named, and gives the words that they lack.
    pub(super) fn keep_to_subject(&self, wanted: Wanted<'_>, page_state: &mut PageState) -> Option<String> {
        let (subject, recorded) = self.subject.as_ref().zip(self.recorded(wanted))?;
        let mut lacking = None;
        for page in &mut page_state.observations {
            page.elements
                .retain(|element| subject.lacking(recorded, element).map(|words| lacking = Some(words)).is_none());
        }
        lacking
    }

    /// The words decide. The recording only settles a tie between elements that the words fit equally.
    fn choose<'o>(
        &self,
        wanted: Wanted<'_>,
        page_state: &'o PageState,
    ) -> std::result::Result<(Found<'o>, Why), Miss<'o>> {
        let recorded = self.recorded(wanted);
        match locate::choose(wanted.target, wanted.want, &page_state.observations[0]) {
            Ok(found)
                if found.element.family() == Family::Plain && recorded.is_some_and(|recorded| recorded.echoed) =>
            {
                Err(Miss::NotFound(0))
            }
            Ok(found) => {
                let why = match recorded.map(|recorded| recorded.agrees_with(found.element)) {
                    None => (ChosenBy::Words, "the step's words name it"),
                    Some(true) => (ChosenBy::Recording, "the step's words name it, and it is as recorded"),
                    Some(false) => (ChosenBy::Words, "the step's words name it, though another was recorded"),
                };
                Ok((found, why))
            }
            Err(Miss::Tied(mut tied)) => {
                let Some(element) = recorded.and_then(|recorded| recorded.singles_out(&tied)) else {
                    return Err(Miss::Tied(tied));
                };
                tied.retain(|other| other.at != element.at);
                Ok((
                    Found { element, runners_up: tied },
                    (ChosenBy::Recording, "the step's words name several, and only this one is as recorded"),
                ))
            }
            Err(miss) => Err(miss),
        }
    }

    fn may_be_premature(&self, wanted: Wanted<'_>, element: &Element) -> bool {
        let is_plain = element.family() == Family::Plain
            && wanted.target.kind.is_none()
            && !matches!(wanted.target.name, TargetName::Css(_));
        is_plain && !self.recorded(wanted).is_some_and(|recorded| recorded.agrees_with(element))
    }

    /// Keeps how the element was chosen, and describes it if the step is being recorded.
    async fn note(&mut self, wanted: Wanted<'_>, found: &Found<'_>, (by, why): Why) -> Result<()> {
        let slot = wanted.slot;
        let Found { element, runners_up } = found;
        let runners_up = runners_up.iter().map(ToString::to_string).collect();
        let confidence = match by {
            ChosenBy::Heal => Confidence::Medium,
            ChosenBy::Words if locate::is_guessed(wanted.target, wanted.want, element) => Confidence::Medium,
            _ => Confidence::High,
        };
        let is_models = self.is_planned
            && by != ChosenBy::Heal
            && matches!(self.job.test.steps.iter().chain(&self.job.test.after).nth(self.index), Some(step) if step.sentence.verb() == Verb::Model);
        let choice = Choice {
            by: if is_models { ChosenBy::Model } else { by },
            confidence: Some(if is_models { Confidence::Medium } else { confidence }),
            secret: element.input_type == "password",
            element: element.to_string(),
            why: why.to_owned(),
            frame: element.frame().to_vec(),
            runners_up,
        };
        match self.traces.choices.get_mut(self.first_choice + slot) {
            Some(earlier) => *earlier = choice,
            None => self.traces.choices.push(choice),
        }
        if !self.records
            || by == ChosenBy::Pin
            || self.sent
            || wanted.want == Want::Labelled
            || self.learned.elements.len() > slot + 1
        {
            return Ok(());
        }
        let queries = [
            Query {
                signals: true,
                surroundings: self.subject.is_some(),
                ..Query::for_target(wanted.target, wanted.want)
            },
            Query { signals: false, ..Query::inventory(&wanted.target.scopes) },
        ];
        let page_state = self.scene.tab.look(&queries, Calm::Written).await?.ok_or(Halt::Gone)?;
        let [named, all] = &page_state.observations[..] else { return Err(Halt::Gone) };
        let described = named.elements.iter().find(|other| other.node == element.node).ok_or(Halt::Gone)?;
        let is_echo =
            |other: &&Element| other.family() == Family::Plain && !element.holds(other) && !other.holds(element);
        let echoed = element.family() != Family::Plain && found.runners_up.iter().any(is_echo);
        let controls = locate::in_scope(wanted.target, Want::Any, all).unwrap_or_default();
        self.learned.elements.truncate(slot);
        let about = self.subject.as_ref().map(|subject| subject.anchors(described));
        self.learned.elements.push(Fingerprint { echoed, about, ..Fingerprint::of(described, &controls) });
        Ok(())
    }

    /// Adds the names on the page that are most like the words that found nothing.
    pub(super) async fn with_nearest(&mut self, failure: Failure, target: &Target) -> Failure {
        let words = match failure.kind {
            FailureKind::NotFound | FailureKind::Mismatch => target.words(),
            FailureKind::NoScope => target.scopes.iter().find_map(|scope| scope.words.as_deref()),
            _ => return failure,
        };
        let queries =
            [Query { signals: false, ..Query::inventory(&[]) }, Query { look: Look::Text, ..Query::default() }];
        let Ok(Some(Some(page_state))) = unless_gone(self.scene.tab.look(&queries, Calm::Written).await) else {
            return failure;
        };
        let elements =
            page_state.observations.iter().flat_map(|page| &page.elements).filter(|element| !element.name().is_empty());
        let mut names: Vec<(String, String)> =
            elements.map(|element| (element.name().to_owned(), element.to_string())).collect();
        let lines = page_state.observations.iter().flat_map(|page| page.lines());
        names.extend(lines.map(|line| (line.clone(), format!("the text {}", text::quoted(&line)))));
        let mut seen = std::collections::HashSet::new();
        names.retain(|(name, _)| seen.insert(text::fold_label(name)));
        Failure { nearest: words.map(|words| text::nearest(words, names, 4)).unwrap_or_default(), ..failure }
    }
}

impl Obstacle {
    pub fn failure(&self, target: &Target) -> Failure {
        let state = match self.obstacle.as_str() {
            "covered" => {
                let cover = concealment::cover(&self.role, &self.name);
                let failure = Failure::new(FailureKind::Covered, format!("{target} is covered by {cover}"));
                return failure.comparing("nothing in the way", cover);
            }
            "leaving" => return busy(REDIRECT),
            "disabled" => "is disabled",
            "read_only" => "is read-only",
            "moving" => "keeps moving",
            "unfocused" => "does not take the focus",
            "gone" => "keeps being replaced",
            _ => "cannot be reached by the pointer",
        };
        Failure::new(FailureKind::NotReady, format!("{target} {state}")).comparing("ready for input", state)
    }
}

/// `lacking` is what a free-form sentence named, if elements were passed over for not having it.
fn off_subject(failure: Failure, lacking: Option<String>) -> Failure {
    let Some(words) = lacking else { return failure };
    let message = format!(
        "{} with {}, which the step names. If the page is right, delete the recording",
        failure.message,
        text::quoted(&words)
    );
    Failure { message, ..failure }
}

fn unhealed(failure: Failure, why: &str) -> Failure {
    let message =
        if why.is_empty() { failure.message.clone() } else { format!("{}, and did not heal: {why}", failure.message) };
    Failure { message, ..failure }
}
