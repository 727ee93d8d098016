//! `--html`: one file with its pictures inside it, and no script.

use super::{duration, label, model_use, review, tally, time};
use crate::connection::Client;
use crate::exit::CommandError;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use reprise_domain::results::{Attempt, Evidence, Run, Status, StepResult, TestResult};
use reprise_proto::v1::evidence_ref::{OfStep, What};

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    run: &'a Run,
    /// The parts of the review, with `data:` URLs for their pictures.
    parts: Vec<review::Part>,
    tests: Vec<(&'a TestResult, Vec<Vec<StepView<'a>>>)>,
}

struct StepView<'a> {
    result: &'a StepResult,
    /// The step's picture, as a `data:` URL.
    picture: Option<String>,
    /// For a failed step, the errors and failed requests in the browser since the attempt's start or its previous
    /// failure.
    troubles: Vec<String>,
}

pub async fn document(run: &Run, connection: &Client) -> Result<String, CommandError> {
    let mut tests = Vec::new();
    for test in &run.tests {
        let mut attempts = Vec::new();
        for attempt in &test.attempts {
            attempts.push(steps(attempt, connection).await?);
        }
        tests.push((test, attempts));
    }
    tests.sort_by_key(|(test, _)| {
        (test.status != Status::Failed, matches!(test.status, Status::Passed | Status::Skipped))
    });
    let mut parts = run.review.as_ref().map(|recorded| review::parts(run, recorded)).unwrap_or_default();
    for entry in parts.iter_mut().flat_map(|part| &mut part.entries) {
        entry.picture = picture(entry.picture.take(), connection).await;
    }
    ReportPage { run, parts, tests }.render().map_err(CommandError::unable)
}

async fn steps<'a>(attempt: &'a Attempt, connection: &Client) -> Result<Vec<StepView<'a>>, CommandError> {
    let mut steps = Vec::new();
    let mut troubles = Vec::new();
    let last_failure = attempt.steps.iter().rfind(|step| step.status == Status::Failed).map_or(0, |step| step.number);
    for result in &attempt.steps {
        if result.number <= last_failure {
            let json = connection
                .evidence(What::Step(OfStep { attempt: attempt.id.to_string(), number: result.number }))
                .await?;
            troubles.extend(troubles_in(serde_json::from_slice(&json).map_err(CommandError::unable)?));
        }
        let picture = picture(result.picture.clone(), connection).await;
        let troubles = if result.status == Status::Failed { std::mem::take(&mut troubles) } else { Vec::new() };
        steps.push(StepView { result, picture, troubles });
    }
    Ok(steps)
}

fn troubles_in(Evidence { errors, console, requests, .. }: Evidence) -> impl Iterator<Item = String> {
    let requests = requests.into_iter().filter_map(|request| {
        let answer =
            request.status.filter(|status| *status >= 400).map(|status| status.to_string()).or(request.error)?;
        Some(format!("{} {} → {answer}", request.method, request.url))
    });
    let console =
        console.into_iter().filter(|line| line.level == "error").map(|line| format!("console: {}", line.text));
    requests.chain(errors.into_iter().map(|error| format!("uncaught: {error}"))).chain(console)
}

/// Fetches a picture as a `data:` URL. A picture that cannot be fetched is left out: evidence may have been deleted to
/// free space, which is no reason to lose the rest of the report.
async fn picture(key: Option<String>, connection: &Client) -> Option<String> {
    let bytes = connection.evidence(What::Key(key?)).await.ok()?;
    Some(format!("data:{};base64,{}", reprise_domain::job::picture_type(&bytes), BASE64_STANDARD.encode(&bytes)))
}
