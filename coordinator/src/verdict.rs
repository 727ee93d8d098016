//! Reviewing a run whose tests all have results: another round of reruns, or the review that ends it.

use crate::store::write::ABANDONED;
use crate::{Coordinator, Error, Result};
use reprise_domain::results::{Diagnosis, Review, Run, RunState, Section};
use reprise_domain::review::second_opinion::{Inquiry, InquiryProgress, SYSTEM_PROMPT};
use reprise_domain::review::{self, Case, Rerun};
use reprise_domain::scheduling::OpenRun;
use reprise_language::ids::{RunId, TestId};
use reprise_language::settings::model::{Limits, Model, Usage};
use reprise_model::{Payer, Prompt};
use reprise_proto::trace;
use std::collections::BTreeMap;
use tracing::Instrument;

/// How many unclear findings a model is asked about, and how many answers it gets for each.
const MOST_INQUIRIES: usize = 5;
const MOST_TURNS: usize = 4;

/// What the board said of the run when its review began.
#[derive(Clone)]
pub struct Brief {
    pub run: RunId,
    rounds: u32,
    is_stopped: bool,
    is_abandoned: bool,
    may_rerun: bool,
    error: Option<String>,
    spent: Usage,
    traceparent: String,
}

pub enum Decision {
    Rerun(BTreeMap<TestId, Rerun>),
    End(Box<Run>),
}

impl Brief {
    pub fn new(id: &RunId, run: &OpenRun) -> Self {
        let OpenRun { rounds, is_stopped, is_abandoned, spent, .. } = *run;
        let (error, traceparent) = (run.error.clone(), run.plan.traceparent.clone());
        Self {
            run: id.clone(),
            may_rerun: run.may_rerun(),
            rounds,
            is_stopped,
            is_abandoned,
            error,
            spent,
            traceparent,
        }
    }

    pub fn is_of(&self, run: &OpenRun) -> bool {
        (self.rounds, self.is_stopped, self.is_abandoned) == (run.rounds, run.is_stopped, run.is_abandoned)
    }
}

impl Coordinator {
    /// If the database is away, the review is simply begun again.
    pub(crate) async fn review(&self, brief: Brief) {
        let span = tracing::info_span!(parent: None, "review", run = brief.run.as_str(), round = brief.rounds);
        let span = trace::under(&brief.traceparent, span);
        let decision = match self.deliberate(&brief).instrument(span.clone()).await {
            Ok(decision) => decision,
            Err(Error::Database(_)) if self.is_server() => return,
            Err(error) => {
                let error = Some(format!("it could not be reviewed: {error}"));
                Decision::End(Box::new(Run {
                    id: brief.run.clone(),
                    state: RunState::Cancelled,
                    error,
                    ..self.store.head(&brief.run).await.unwrap_or_default()
                }))
            }
        };
        drop(span);
        let maintained = match &decision {
            Decision::End(run) if run.context.maintains && run.state == RunState::Finished => {
                Some((run.project.clone(), run.context.plan.clone()))
            }
            _ => None,
        };
        let decided = self.ask(move |turn| Box::pin(async move { turn.decide(&brief, decision).await })).await;
        if let Some((project, plan)) = maintained.filter(|_| decided.is_ok())
            && let Err(error) = self.maintain_plan(project, plan).await
        {
            tracing::warn!("suite maintenance has changed nothing: {error}");
        }
    }

    async fn deliberate(&self, brief: &Brief) -> Result<Decision> {
        let (mut head, cases) = self.store.cases(self.store.run(&brief.run).await?).await?;
        let is_cut_short = |case: &Case| case.result.reason.as_deref() == Some(ABANDONED);
        let is_cancelled = brief.is_stopped || (brief.is_abandoned && cases.iter().any(is_cut_short));
        head.state = if is_cancelled { RunState::Cancelled } else { RunState::Finished };
        let orphaned =
            brief.is_abandoned.then(|| "the process that ran it ended before its review was recorded".into());
        head.error = brief.error.clone().or(orphaned);
        if head.context.seeded {
            let (headline, summary) = (
                "defects were seeded".to_owned(),
                "Its failures are meant. `reprise sensitivity show` says what they show.".to_owned(),
            );
            head.review = Some(Review { headline, summary, ..Review::default() });
            return Ok(Decision::End(Box::new(head)));
        }
        let model = if brief.is_stopped || brief.is_abandoned { None } else { self.settings(&brief.run).await?.strong };
        if brief.may_rerun {
            let round = review::next_round(&cases, brief.rounds, model.is_some());
            if !round.is_empty() {
                return Ok(Decision::Rerun(round));
            }
        }
        let mut review = review::conclude(&head, &cases, &[]);
        if let Some(model) = model {
            let (mut usage, payer) = (Usage::default(), Payer { run: &brief.run, spent: brief.spent });
            let opinions = self.second_opinions(model, payer, &head, &cases, &review, &mut usage).await;
            if !opinions.is_empty() {
                review = review::conclude(&head, &cases, &opinions);
            }
            review.usage = usage;
        }
        head.tests = cases.into_iter().map(|case| case.result).collect();
        self.note_results(&head, &mut review).await?;
        head.review = Some(review);
        Ok(Decision::End(Box::new(head)))
    }

    /// A model that is down or unsure leaves the review as the rules made it.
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
        let (model, mut opinions) = (Model { limits, ..model }, Vec::new());
        let unclear: Vec<_> = review
            .findings
            .iter()
            .filter(|finding| finding.section == Section::Issues && finding.diagnosis.cause.is_none())
            .collect();
        let request = if unclear.is_empty() { None } else { self.words_of_request(run).await };
        for finding in unclear.into_iter().take(MOST_INQUIRIES) {
            let Some(case) = cases.iter().find(|case| case.result.id == finding.diagnosis.test) else { continue };
            let mut inquiry = Inquiry::new(case, &finding.diagnosis).with_request(request.as_ref());
            for _ in 0..MOST_TURNS {
                let prompt = Prompt { system: SYSTEM_PROMPT, message: &inquiry.message(), picture: None };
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
