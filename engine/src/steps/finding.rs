//! Waiting until a step's words name one element, and that element can be reached.

use super::Performer;
use crate::browser::{Point, Spot};
use crate::patience::busy;
use crate::sight::{Calm, Located, Sight};
use crate::tab::{Result, unless_gone};
use reprise_domain::page::locate::{self, Found, Miss};
use reprise_domain::page::{self, Element, Family, Look, Query, Want};
use reprise_domain::recording::Fingerprint;
use reprise_domain::result::{Choice, Failure, FailureKind};
use reprise_domain::sentence::{Name, Target};
use reprise_domain::text;
use serde::{Deserialize, Serialize};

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
    /// Which of the step's recorded elements it is; `None` for one that is not recorded.
    pub slot: Option<usize>,
}

impl<'t> Wanted<'t> {
    pub fn first(target: &'t Target, want: Want) -> Self {
        Self { target, want, slot: Some(0) }
    }
}

/// The outcome of trying to act: done, or not yet with the reason, in which case nothing has reached the page.
pub type Tried<T> = std::result::Result<T, Failure>;

impl Performer<'_, '_> {
    /// Finds the target and tries `attempt` on it, again and again until that works or the time is up.
    pub(super) async fn with_element<T>(
        &mut self,
        wanted: Wanted<'_>,
        attempt: impl AsyncFn(&mut Self, &Element, &Located) -> Result<Tried<T>>,
    ) -> Result<T> {
        let mut query = Query::for_target(wanted.target, wanted.want);
        let mut calm = if wanted.want == Want::Labelled { Calm::Fetched } else { Calm::Actable };
        loop {
            let sight = self.look(query.clone(), calm).await?;
            let failure = match (&sight.work.busy, self.choose(wanted, &sight)) {
                (Some(what), _) => busy(what),
                (None, Err(Miss::InvalidSelector)) => return Err(Miss::InvalidSelector.failure(wanted.target).into()),
                // Where each one stands may settle the tie, and is needed to list them.
                (None, Err(Miss::Tied(_))) if !std::mem::replace(&mut query.signals, true) => continue,
                (None, Err(miss)) => miss.failure(wanted.target),
                // Plain text may only be standing in for a control that is still on its way.
                (None, Ok((found, _))) if calm == Calm::Actable && self.may_be_premature(wanted, found.element) => {
                    calm = Calm::Settled;
                    continue;
                }
                (None, Ok((found, why))) => {
                    let element = found.element;
                    let located = sight.frames.get(element.frame()).ok_or(crate::tab::Halt::Gone)?;
                    let sent = self.traces.sent;
                    let tried = match self.note(wanted, &found, why).await {
                        Ok(()) => attempt(self, element, located).await,
                        Err(halt) => Err(halt),
                    };
                    match tried {
                        Ok(Ok(done)) => return Ok(done),
                        Ok(Err(failure)) => failure,
                        Err(crate::tab::Halt::Gone) if self.traces.sent == sent => {
                            Miss::NotFound(0).failure(wanted.target)
                        }
                        Err(halt) => return Err(halt),
                    }
                }
            };
            if !self.patience.wait(&mut self.scene.tab, &sight.work).await? {
                return Err(self.with_nearest(failure, wanted.target).await.into());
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
        let (mut in_frame, mut hosts) = (None, located.hosts.iter().rev());
        loop {
            let point = match answer {
                Answer::Ready(point) => point,
                Answer::Blocked(obstacle) => return Ok(Err(obstacle.failure(target))),
            };
            let in_frame = *in_frame.get_or_insert(point);
            let Some((host, handle)) = hosts.next() else {
                return Ok(Ok(Reached { located: located.clone(), spot: Spot { in_frame, in_tab: point } }));
            };
            answer = tab.call(host, "aimThrough", (handle, point, true)).await?;
        }
    }

    fn recorded(&self, wanted: Wanted<'_>) -> Option<&Fingerprint> {
        self.entry.as_ref()?.elements.get(wanted.slot?)
    }

    /// The words decide. The recording only settles a tie between elements that the words fit equally.
    fn choose<'o>(
        &self,
        wanted: Wanted<'_>,
        sight: &'o Sight,
    ) -> std::result::Result<(Found<'o>, &'static str), Miss<'o>> {
        let recorded = self.recorded(wanted);
        match locate::choose(wanted.target, wanted.want, &sight.observations[0]) {
            Ok(found) => {
                let why = match recorded.map(|recorded| recorded.agrees_with(found.element)) {
                    None => "the step's words name it",
                    Some(true) => "the step's words name it, and it is as recorded",
                    Some(false) => "the step's words name it, though another was recorded",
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
                    "the step's words name several, and only this one is as recorded",
                ))
            }
            Err(miss) => Err(miss),
        }
    }

    fn may_be_premature(&self, wanted: Wanted<'_>, element: &Element) -> bool {
        let is_plain = element.family() == Family::Plain
            && wanted.target.kind.is_none()
            && !matches!(wanted.target.name, Name::Css(_));
        is_plain && !self.recorded(wanted).is_some_and(|recorded| recorded.agrees_with(element))
    }

    /// Keeps how the element was chosen, and describes it if the step is being recorded.
    async fn note(&mut self, wanted: Wanted<'_>, found: &Found<'_>, why: &str) -> Result<()> {
        let Some(slot) = wanted.slot else { return Ok(()) };
        let Found { element, runners_up } = found;
        let runners_up = runners_up.iter().map(ToString::to_string).collect();
        self.traces.choices.truncate(slot);
        self.traces.choices.push(Choice {
            element: element.to_string(),
            why: why.to_owned(),
            frame: element.frame().to_vec(),
            runners_up,
        });
        if !self.records || wanted.want == Want::Labelled {
            return Ok(());
        }
        let queries = [
            Query { signals: true, ..Query::for_target(wanted.target, wanted.want) },
            Query { signals: false, ..Query::inventory(&[]) },
        ];
        let sight = self.scene.tab.look(&queries, Calm::Written).await?.ok_or(crate::tab::Halt::Gone)?;
        let [named, all] = &sight.observations[..] else { return Err(crate::tab::Halt::Gone) };
        let described = named.elements.iter().find(|other| other.node == element.node).ok_or(crate::tab::Halt::Gone)?;
        self.traces.elements.truncate(slot);
        self.traces.elements.push(Fingerprint::of(described, &all.elements));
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
        let Ok(Some(Some(sight))) = unless_gone(self.scene.tab.look(&queries, Calm::Written).await) else {
            return failure;
        };
        let elements =
            sight.observations.iter().flat_map(|page| &page.elements).filter(|element| !element.name().is_empty());
        let mut names: Vec<(String, String)> =
            elements.map(|element| (element.name().to_owned(), element.to_string())).collect();
        for passage in sight.observations.iter().flat_map(|page| &page.passages) {
            let text: String = passage.pieces.iter().map(|(_, text)| text.as_str()).collect();
            names.extend(
                text.lines()
                    .filter(|line| !line.trim().is_empty())
                    .map(|line| (line.trim().to_owned(), format!("the text {}", text::quoted(line)))),
            );
        }
        let mut seen = std::collections::HashSet::new();
        names.retain(|(name, _)| seen.insert(text::fold_label(name)));
        Failure { nearest: words.map(|words| text::nearest(words, names, 4)).unwrap_or_default(), ..failure }
    }
}

impl Obstacle {
    pub fn failure(&self, target: &Target) -> Failure {
        let state = match self.obstacle.as_str() {
            "covered" => {
                let cover = match self.name.as_str() {
                    "" => page::describe(&self.role, ""),
                    name => format!("the {} {}", page::noun(&self.role), text::quoted(name)),
                };
                let failure = Failure::new(FailureKind::Covered, format!("{target} is covered by {cover}"));
                return failure.comparing("nothing in the way", cover);
            }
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
