//! One sentence while it is being carried out: its time, its looks at the page and what it leaves behind.

use super::{Deadline, PageState, Quiescence, Result, StepReporter, Surface, Work};
use crate::filling::Filler;
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::job::Job;
use reprise_domain::matching::facts::Fact;
use reprise_domain::matching::{Look, Observation, Query};
use reprise_domain::results::{CheckEvidence, Choice, Heal, HealEvidence, LearnedInput};
use reprise_domain::traffic::Exemptions;
use reprise_language::secret::Secret;
use reprise_language::sentence::{Check, Target};
use reprise_language::settings::model::Usage;
use reprise_language::test::Step;
use reprise_language::text;
use std::collections::{BTreeMap, HashMap, HashSet};
use tokio::time::Instant;

pub struct Execution<'e> {
    pub job: &'e Job,
    /// All the attempt's steps, and the index of the one that this sentence belongs to.
    pub steps: &'e [&'e Step],
    pub index: usize,
    /// The sentence as it is written, with its placeholders.
    pub text: &'e str,
    pub filler: &'e Filler,
    pub deadline: Deadline,
    /// This sentence's input has reached the page, so it must not be tried again.
    pub has_sent_input: bool,
    /// The checks that come straight after, with their steps' indexes.
    pub coming_checks: Vec<(usize, Check)>,
    /// The next action answers a dialog.
    pub expects_dialog: bool,
    pub memory: &'e mut StepMemory,
    pub log: &'e mut StepLog,
    pub reporter: &'e mut StepReporter,
}

/// What earlier steps leave for later ones.
#[derive(Default)]
pub struct StepMemory {
    /// The values of `I remember`, by their names.
    pub remembered: BTreeMap<String, Secret>,
    /// For each coming check, by its step's index, the page before the action that it follows.
    pub before: HashMap<usize, Observation>,
    /// The targets that have named something on a page, in an action or a check.
    pub matched: Vec<Target>,
}

/// What a step leaves for its report, whether or not it passes.
#[derive(Default)]
pub struct StepLog {
    /// Input has reached the page, so the step can be neither repeated nor skipped.
    pub has_sent_input: bool,
    /// Its input has opened a dialog, which the next step answers.
    pub has_opened_a_dialog: bool,
    pub url: String,
    pub choices: Vec<Choice>,
    pub checks: Vec<CheckEvidence>,
    pub heals: Vec<Heal>,
    /// What each heal, or refusal of one, was decided on.
    pub heal_evidence: Vec<HealEvidence>,
    pub given: Vec<LearnedInput>,
    /// The healed element, outlined, before it was acted on.
    pub picture: Option<Vec<u8>>,
    pub note: Option<String>,
    pub usage: Usage,
}

impl<'e> Execution<'e> {
    pub fn step(&self) -> &'e Step {
        self.steps[self.index]
    }

    /// Whether the sentence is a model's or a lesson's, and not the step's own.
    pub fn is_planned(&self) -> bool {
        self.text != self.step().bound
    }

    pub fn exemptions(&self) -> Exemptions<'e> {
        Exemptions { environment: &self.job.environment, steps: self.steps, current: self.index }
    }

    /// The content of a file that the test names.
    pub fn asset(&self, file: &str) -> Result<&'e [u8]> {
        let missing = || Failure::new(FailureKind::Step, format!("`{file}` did not come with the test"));
        Ok(self.job.assets.get(file).ok_or_else(missing)?)
    }

    /// Observes the page with at least one query. Until input is sent, the same look notes what the coming checks see.
    pub async fn look(
        &mut self,
        surface: &mut dyn Surface,
        mut queries: Vec<Query>,
        quiescence: Quiescence,
    ) -> Result<PageState> {
        if self.reporter.is_overdue() {
            self.release_report(surface, None).await;
        }
        let own = queries.len();
        if !self.has_sent_input {
            queries.extend(self.coming_checks.iter().map(|(_, check)| query_before(check)));
        }
        let mut page_state = self.deadline.look(surface, &queries, quiescence).await?;
        if page_state.observations.len() != queries.len() {
            return Err(Failure::new(FailureKind::Step, "the page's own scripts keep it from being read").into());
        }
        let indexes = self.coming_checks.iter().map(|(index, _)| *index);
        self.memory.before.extend(indexes.zip(page_state.observations.drain(own..)));
        self.log.url.clone_from(&page_state.observations[0].url);
        Ok(page_state)
    }

    /// Captures the page for the last action's report, now that it is ready for this one. Returns whether the look that
    /// found `work` is out of date.
    pub async fn report_last_action(&mut self, surface: &mut dyn Surface, work: &Work) -> bool {
        self.release_report(surface, Some(work.version)).await
    }

    /// Sending the last action's report may wait for the coordinator, which must not use up this step's time.
    async fn release_report(&mut self, surface: &mut dyn Surface, seen: Option<u64>) -> bool {
        let started = Instant::now();
        let may_have_changed = self.reporter.release(surface, &self.filler.mask, seen).await;
        self.deadline.extend(started.elapsed());
        may_have_changed
    }

    /// Waits for the last action's work to end.
    pub async fn settle(&mut self, surface: &mut dyn Surface, quiescence: Quiescence) -> Result<()> {
        loop {
            let work = self.look(surface, vec![Query::default()], quiescence).await?.work;
            let Some(what) = &work.busy else {
                if self.report_last_action(surface, &work).await {
                    continue;
                }
                return Ok(());
            };
            if !self.deadline.wait(surface, &work).await? {
                return Err(Failure::timed_out(what).into());
            }
        }
    }
}

/// The requests of the action before say nothing about the coming one, so they are not asked for.
fn query_before(check: &Check) -> Query {
    let mut query = Query::for_check(check);
    query.fact.take_if(|fact| matches!(fact, Fact::Requests { .. }));
    query
}

/// Adds to a failure the names on the page that are most like the words that found nothing.
pub async fn with_nearest(surface: &mut dyn Surface, failure: Failure, target: &Target) -> Failure {
    let words = match failure.kind {
        FailureKind::NotFound | FailureKind::Mismatch => target.words(),
        FailureKind::NoScope => target.scopes.iter().find_map(|scope| scope.words.as_deref()),
        _ => return failure,
    };
    let Some(words) = words else { return Failure { nearest: Vec::new(), ..failure } };
    let queries = [Query { signals: false, ..Query::inventory(&[]) }, Query { look: Look::Text, ..Query::default() }];
    let Ok(Some(PageState { observations, .. })) = surface.observe(&queries, Quiescence::Written).await else {
        return failure;
    };
    let elements = observations.iter().flat_map(|page| &page.elements).filter(|element| !element.name().is_empty());
    let mut names = Vec::from_iter(elements.map(|element| (element.name().to_owned(), element.to_string())));
    let lines = observations.iter().flat_map(Observation::lines);
    names.extend(lines.map(|line| (line.clone(), format!("the text {}", text::quoted(&line)))));
    let mut seen = HashSet::new();
    names.retain(|(name, _)| seen.insert(text::fold_label(name)));
    Failure { nearest: text::nearest(words, names, 4), ..failure }
}
