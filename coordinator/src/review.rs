//! Reviews a run whose tests all have results. The outcome is another round of reruns, or the review that ends the run.

use crate::corrections::confirm_lessons;
use crate::db::{Transaction, execute, to_json, values};
use crate::error::{Error, Result};
use crate::integrations::PullRequests;
use crate::jobs::{Jobs, remove_inputs};
use crate::outbox;
use crate::quality::{Quality, RunNotes};
use crate::results::{Results, TestHistory, add_results, add_todos, write_listing};
use reprise_domain::results::{Diagnosis, Review, Run, RunState, Section, Status};
use reprise_domain::review::second_opinion::{Inquiry, InquiryProgress, system_prompt};
use reprise_domain::review::{self, Case, Rerun};
use reprise_domain::scheduling::OpenRun;
use reprise_language::ids::{RunId, TestId};
use reprise_language::settings::model::{Limits, Model, Usage};
use reprise_model::{Models, Payer, Prompt};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many unclear findings a model is asked about.
const MOST_INQUIRIES: usize = 5;
/// How many answers the model may give about each unclear finding.
const MOST_TURNS: usize = 4;

pub struct Reviewer {
    pub results: Arc<Results>,
    pub history: Arc<TestHistory>,
    pub jobs: Arc<Jobs>,
    pub notes: Arc<RunNotes>,
    pub quality: Arc<Quality>,
    pub pull_requests: Arc<PullRequests>,
    pub models: Arc<Models>,
}

/// The state that a run had in the schedule when its review began.
#[derive(Clone)]
pub struct ReviewRequest {
    pub run: RunId,
    pub rounds: u32,
    pub traceparent: String,
    is_stopped: bool,
    is_abandoned: bool,
    is_cut_short: bool,
    may_rerun: bool,
    error: Option<String>,
    spent: Usage,
}

pub enum ReviewOutcome {
    Rerun(BTreeMap<TestId, Rerun>),
    End(Box<Run>),
}

impl ReviewRequest {
    pub fn new(id: &RunId, run: &OpenRun) -> Self {
        Self {
            run: id.clone(),
            rounds: run.rounds,
            traceparent: run.plan.traceparent.clone(),
            is_stopped: run.is_stopped,
            is_abandoned: run.is_abandoned,
            is_cut_short: run.is_cut_short,
            may_rerun: run.may_rerun(),
            error: run.error.clone(),
            spent: run.spent,
        }
    }

    /// Whether the run is still as it was when the review began.
    pub fn is_current(&self, run: &OpenRun) -> bool {
        self.rounds == run.rounds && self.is_stopped == run.is_stopped && self.is_abandoned == run.is_abandoned
    }
}

impl Reviewer {
    pub async fn review(&self, request: &ReviewRequest) -> Result<ReviewOutcome> {
        let mut run = self.results.run(&request.run).await?;
        let cases = self.take_cases(&mut run).await?;
        run.state = if request.is_stopped || request.is_cut_short { RunState::Cancelled } else { RunState::Finished };
        let orphaned =
            request.is_abandoned.then(|| "the process that ran it ended before its review was recorded".into());
        run.error = request.error.clone().or(orphaned);
        if run.context.seeded {
            run.review = Some(Review {
                headline: "defects were seeded".to_owned(),
                summary: "Its failures are meant. `reprise sensitivity show` says what they show.".to_owned(),
                ..Review::default()
            });
            return Ok(ReviewOutcome::End(run.into()));
        }

        let may_ask = !request.is_stopped && !request.is_abandoned;
        let model = if may_ask { self.jobs.settings(&request.run).await?.strong } else { None };
        if request.may_rerun {
            let round = review::next_round(&cases, request.rounds, model.is_some());
            if !round.is_empty() {
                return Ok(ReviewOutcome::Rerun(round));
            }
        }

        let mut review = review::conclude(&run, &cases, &[]);
        if let Some(model) = model {
            let mut usage = Usage::default();
            let payer = Payer { run: &request.run, spent: request.spent };
            let opinions = self.second_opinions(model, payer, &run, &cases, &review, &mut usage).await;
            if !opinions.is_empty() {
                review = review::conclude(&run, &cases, &opinions);
            }
            review.usage = usage;
        }
        run.tests = cases.into_iter().map(|case| case.result).collect();
        self.notes.note_results(&run, &mut review).await?;
        run.review = Some(review);
        Ok(ReviewOutcome::End(run.into()))
    }

    /// Ends a run that cannot be reviewed, so that it does not stay open for ever.
    pub async fn give_up(&self, run: &RunId, error: &Error) -> ReviewOutcome {
        let head = self.results.head(run).await.unwrap_or_default();
        let error = Some(format!("it could not be reviewed: {error}"));
        ReviewOutcome::End(Run { id: run.clone(), state: RunState::Cancelled, error, ..head }.into())
    }

    /// Starts what follows a run once its end is stored, which is suite maintenance if the run asked for that.
    pub fn follow_up(&self, outcome: &ReviewOutcome) -> impl Future<Output = ()> + use<> {
        let maintained = match outcome {
            ReviewOutcome::End(run) if run.context.maintains && run.state == RunState::Finished => {
                Some((run.project.clone(), run.context.plan.clone()))
            }
            _ => None,
        };
        let quality = self.quality.clone();
        async move {
            if let Some((project, plan)) = maintained
                && let Err(error) = quality.maintain_plan(project, plan).await
            {
                tracing::warn!("suite maintenance has changed nothing: {error}");
            }
        }
    }

    /// Moves the run's tests into cases for the review's rules. If every attempt passed, no traces or history are read.
    async fn take_cases(&self, run: &mut Run) -> Result<Vec<Case>> {
        let mut cases: Vec<Case> = run.tests.drain(..).map(|result| Case { result, ..Case::default() }).collect();
        let is_clean =
            |case: &Case| matches!(case.result.status, Status::Passed | Status::Skipped) && !case.result.is_flaky();
        if cases.iter().all(is_clean) {
            return Ok(cases);
        }
        let mut traces = self.results.traces(&run.id).await?;
        let mut links = self.results.links(&run.id).await?;
        let past_of_run = self.history.past_of_run(run).await?;
        for case in &mut cases {
            case.traces =
                case.result.attempts.iter().map(|attempt| traces.remove(&attempt.id).unwrap_or_default()).collect();
            case.links = links.remove(&case.result.id).unwrap_or_default();
            if !is_clean(case) && !case.traces.is_empty() {
                case.past = self.history.past_of_test(run, &case.result.id, past_of_run.clone()).await?;
            }
        }
        Ok(cases)
    }

    /// Asks a model about the findings that have no cause. If the model is down or unsure, the review stays as the
    /// rules made it.
    async fn second_opinions(
        &self,
        model: Model,
        payer: Payer<'_>,
        run: &Run,
        cases: &[Case],
        review: &Review,
        usage: &mut Usage,
    ) -> Vec<Diagnosis> {
        let limits = Limits { retries: model.limits.retries.min(1), ..model.limits };
        let model = Model { limits, ..model };
        let mut opinions = Vec::new();
        let unclear: Vec<_> = review
            .findings
            .iter()
            .filter(|finding| finding.section == Section::Issues && finding.diagnosis.cause.is_none())
            .collect();
        let request = if unclear.is_empty() { None } else { self.pull_requests.words(run).await };
        for finding in unclear.into_iter().take(MOST_INQUIRIES) {
            let Some(case) = cases.iter().find(|case| case.result.id == finding.diagnosis.test) else { continue };
            let mut inquiry = Inquiry::new(case, &finding.diagnosis).with_request(request.as_ref());
            for _ in 0..MOST_TURNS {
                let prompt = Prompt { system: &system_prompt(), message: &inquiry.message(), picture: None };
                let Ok(answer) = self.models.ask(&model, payer, &prompt, usage).await else { return opinions };
                if let InquiryProgress::Ended(opinion) = inquiry.hear(&answer) {
                    let for_each_test = |opinion: Diagnosis| {
                        finding.tests.iter().map(move |test| Diagnosis { test: test.clone(), ..opinion.clone() })
                    };
                    opinions.extend(opinion.into_iter().flat_map(for_each_test));
                    break;
                }
            }
        }
        opinions
    }
}

/// Stores a run's end and its review. Its results become history, its needs become todos, and its inputs, which hold
/// its secrets, are deleted.
pub async fn store_ending(transaction: &mut Transaction, run: &Run) -> Result<()> {
    let review = run.review.clone().unwrap_or_default();
    let sql = "UPDATE runs SET state = $1, error = $2, finished_at = $3, review = $4 WHERE id = $5";
    execute(
        &mut **transaction,
        sql,
        values![run.state.as_str(), &run.error, run.finished_at, to_json(&review)?, &run.id],
    )
    .await?;
    remove_inputs(transaction, &run.id).await?;
    if run.context.seeded {
        return Ok(());
    }
    write_listing(transaction, run).await?;
    outbox::add_ending(transaction, run).await?;
    confirm_lessons(transaction, run).await?;
    add_results(transaction, run, &review).await?;
    add_todos(transaction, run, &review).await
}
