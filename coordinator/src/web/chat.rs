//! The page of a run's chat: the review's reasoning, questions about it, and the command that starts a plan.

use super::run::{RunHeader, SOME};
use super::{PageFrame, PageResult, Visit, render, show};
use crate::results::AttemptSpan;
use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use reprise_domain::access::Right;
use reprise_domain::review::chat::{Exchange, LONGEST_QUESTION};
use reprise_language::problem::Mistake;

#[derive(Template)]
#[template(path = "chat.html")]
struct ChatPage<'v> {
    frame: PageFrame,
    visit: &'v Visit,
    head: RunHeader,
    reruns: Vec<AttemptSpan>,
    exchanges: Vec<Exchange>,
    /// The name of the model that answers questions, or the reason why there is none.
    model: std::result::Result<String, Mistake>,
}

pub async fn page(Path(id): Path<String>, visit: Visit) -> PageResult {
    let services = &visit.services;
    let head = RunHeader::read(&visit, &id, "chat").await?;
    let talk =
        async { services.chat.say(&visit.caller, &head.run, visit.sent("question")).await.map(|()| String::new()) };
    let notice = visit.act(Right::Write, talk).await;
    if matches!(notice, Some((true, _))) {
        return Ok(Redirect::to(&format!("/runs/{}/chat#latest", head.run.id)).into_response());
    }
    let mut reruns = services.listings.spans(&head.run.id, true).await?;
    reruns.retain(|span| span.hypothesis.is_some());
    let page = ChatPage {
        frame: head.frame(&visit, notice),
        visit: &visit,
        model: services.chat.model(&head.run.project).await?.map(|model| model.name),
        exchanges: services.chat.exchanges(&head.run.id).await?,
        head,
        reruns,
    };
    render(&page.frame, &page)
}
