//! Recording a run's review, which is what ends the run.

use crate::store::Store;
use crate::{Result, now};
use reprise_domain::model::{Limits, Model, Usage};
use reprise_domain::result::Run;
use reprise_domain::review::second_opinion::{Inquiry, Progress, SYSTEM_PROMPT};
use reprise_domain::review::{self, Case, Diagnosis, Review, Section};
use reprise_model::{Models, Prompt};
use tokio_util::sync::CancellationToken;

/// How many unclear findings a model is asked about, and how many answers it gets for each.
const MOST_INQUIRIES: usize = 5;
const MOST_TURNS: usize = 4;

/// `head` is the run without its tests, in the state that it ends in. Gives the whole run.
pub async fn record(store: &Store, mut head: Run, model: Option<&Model>, cancel: &CancellationToken) -> Result<Run> {
    let cases = store.cases(&head).await?;
    let mut review = review::conclude(&head, &cases, &[]);
    if let Some(model) = model {
        let mut usage = Usage::default();
        let opinions = cancel
            .run_until_cancelled(second_opinions(model, &head, &cases, &review, &mut usage))
            .await
            .unwrap_or_default();
        if !opinions.is_empty() {
            review = review::conclude(&head, &cases, &opinions);
        }
        review.usage = usage;
    }
    (head.tests, head.review, head.finished_at) =
        (cases.into_iter().map(|case| case.result).collect(), Some(review), Some(now()));
    store.finish_run(&head).await?;
    Ok(head)
}

/// A model that is down or unsure leaves the review as the rules made it.
async fn second_opinions(
    model: &Model,
    run: &Run,
    cases: &[Case],
    review: &Review,
    usage: &mut Usage,
) -> Vec<Diagnosis> {
    let spent: Usage = cases.iter().map(|case| case.result.usage()).sum();
    let limits = Limits {
        tokens: model.limits.tokens.saturating_sub(spent.tokens.try_into().unwrap_or(u32::MAX)),
        spend: model.limits.spend.map(|cap| cap - spent.cost.unwrap_or(0.0)),
        retries: model.limits.retries.min(1),
        ..model.limits.clone()
    };
    let (models, model, mut opinions) = (Models::default(), Model { limits, ..model.clone() }, Vec::new());
    let unclear = review
        .findings
        .iter()
        .filter(|finding| finding.section == Section::Issues && finding.diagnosis.cause.is_none());
    for finding in unclear.take(MOST_INQUIRIES) {
        let Some(case) = cases.iter().find(|case| case.result.id == finding.diagnosis.test) else { continue };
        let mut inquiry = Inquiry::new(case, &finding.diagnosis);
        for _ in 0..MOST_TURNS {
            let prompt = Prompt { system: SYSTEM_PROMPT, message: &inquiry.message(), picture: None };
            let Ok(answer) = models.ask(&model, &run.id, &prompt, usage).await else { return opinions };
            if let Progress::Ended(opinion) = inquiry.hear(&answer) {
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
