//! A run's chat: the review's reasoning, questions about it, and the command that starts a plan.

use super::run::{Head, SOME};
use super::{Frame, Page, Visit, render, show};
use crate::store::listings::Span;
use crate::{Error, Result};
use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use reprise_domain::access::Right;
use reprise_domain::results::{Run, Status};
use reprise_domain::review::chat::{self, Exchange, LONGEST_QUESTION, SYSTEM_PROMPT};
use reprise_language::settings::model::{Model, Usage};
use reprise_language::suite::{Options, Selection};
use reprise_model::{Payer, Prompt};

#[derive(Template)]
#[template(path = "chat.html")]
struct Chat<'v> {
    frame: Frame,
    visit: &'v Visit,
    head: Head,
    reruns: Vec<Span>,
    exchanges: Vec<Exchange>,
    /// Its name, or what is lacking.
    model: std::result::Result<String, String>,
}

pub async fn page(Path(id): Path<String>, visit: Visit) -> Page {
    let (head, store) = (Head::read(&visit, &id, "chat").await?, &visit.coordinator.store);
    let (model, exchanges) = (model(&visit, &head.run.project).await?, store.chat(&head.run.id).await?);
    let talk = async {
        let exchange = reply(&visit, &head.run, &model, &exchanges).await?;
        store.add_to_chat(&head.run.id, &exchange, crate::now()).await.map(|()| String::new())
    };
    let notice = visit.act(Right::Write, talk).await;
    if matches!(notice, Some((true, _))) {
        return Ok(Redirect::to(&format!("/runs/{}/chat#latest", head.run.id)).into_response());
    }
    let mut reruns = store.spans(&head.run.id, true).await?;
    reruns.retain(|span| span.hypothesis.is_some());
    let page = Chat {
        frame: visit.frame("runs", head.title(), notice),
        visit: &visit,
        model: model.map(|model| model.name),
        head,
        reruns,
        exchanges,
    };
    render(&page.frame, &page)
}

async fn reply(
    visit: &Visit,
    run: &Run,
    model: &std::result::Result<Model, String>,
    earlier: &[Exchange],
) -> Result<Exchange> {
    let (coordinator, question) = (&visit.coordinator, visit.sent("question"));
    if !(1..=LONGEST_QUESTION).contains(&question.chars().count()) {
        return Err(Error::Invalid(format!("a question has 1 to {LONGEST_QUESTION} characters")));
    }
    let asked = Exchange { by: visit.caller.token.name.clone(), question: question.to_owned(), ..Exchange::default() };
    let config = coordinator.config(&run.project).await?;
    if let Some((plan, environment)) = chat::command(question, &Vec::from_iter(config.plans.keys().map(String::as_str)))
    {
        let options = Options {
            selection: Selection { plan: plan.clone(), ..Selection::default() },
            environment,
            ..Options::default()
        };
        let started = coordinator.store.head(&coordinator.start(&visit.caller, &run.project, options).await?).await?;
        let tests = show::count(coordinator.store.counts(&started.id).await?.values().sum(), "test");
        let answer =
            format!("Started {} on {}, with {tests}.", plan.as_deref().unwrap_or("all tests"), started.environment);
        return Ok(Exchange { answer, started: Some(started.id), ..asked });
    }
    let model = model.as_ref().map_err(|why| Error::Invalid(format!("a question needs a model, and {why}")))?;
    let run = Run { tests: coordinator.store.all_tests(&run.id).await?, ..run.clone() };
    let mut tests = Vec::new();
    for test in coordinator.store.whole_tests(&run.id, &chat::relevant(&run, question)).await?.into_values() {
        let telling = test.attempts.iter().rfind(|attempt| attempt.status == Status::Failed).or(test.attempts.last());
        let trace = coordinator.store.trace(&telling.map(|attempt| attempt.id.clone()).unwrap_or_default()).await?;
        tests.push((test, trace));
    }
    let prompt =
        Prompt { system: SYSTEM_PROMPT, message: &chat::message(&run, &tests, earlier, question), picture: None };
    let payer = Payer { run: &run.id, spent: Usage::default() };
    let said = coordinator
        .models
        .ask(model, payer, &prompt, &mut Usage::default())
        .await
        .map_err(|why| Error::Invalid(why.to_string()))?;
    let (answer, links) = chat::hear(&run, &said);
    Ok(Exchange { answer, links, ..asked })
}

/// The project's strong model, or else its default.
async fn model(visit: &Visit, project: &str) -> Result<std::result::Result<Model, String>> {
    let models = visit.coordinator.config(project).await?.models;
    let Some(declared) = models.strong.or(models.default) else {
        return Ok(Err("no `model` is set in reprise.yaml".to_owned()));
    };
    let limits = reprise_language::settings::model::Limits {
        retries: declared.model.limits.retries.min(1),
        ..declared.model.limits.clone()
    };
    let Some(variable) = &declared.key else { return Ok(Ok(Model { limits, ..declared.model })) };
    let place = if visit.coordinator.is_server() {
        "among the project's stored secrets"
    } else {
        "in the environment of `reprise ui`"
    };
    let key = visit
        .coordinator
        .variable(project, &variable.name)
        .await?
        .ok_or_else(|| format!("its key {} is not {place}", variable.name));
    Ok(key.map(|key| Model { key: Some(key), limits, ..declared.model }))
}
