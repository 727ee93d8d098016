//! Starting and reading a run with plain JSON, for a CI system or a deploy hook that has only `curl`.

use crate::access::Caller;
use crate::{Coordinator, Error, Result, vault};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use reprise_domain::access::Right;
use reprise_domain::notifications::message::document;
use reprise_domain::submission::Submission;
use reprise_language::ids::RunId;
use reprise_proto::v1;
use serde::Deserialize;
use serde_json::Value;

const LONGEST_REQUEST: usize = 1 << 20;

/// A misspelt field would run other tests than were meant, so it is refused.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Start {
    project: Option<String>,
    paths: Vec<String>,
    plan: Option<String>,
    tags: Vec<String>,
    exclude_tags: Vec<String>,
    environment: Option<String>,
    base_url: Option<String>,
    browser: Option<String>,
    commit: Option<String>,
    branch: Option<String>,
    pr: Option<u64>,
    repository: Option<String>,
    deployment: Option<String>,
    affected: bool,
    changed: Option<Vec<String>>,
}

impl Coordinator {
    pub(super) fn plain_routes(&self) -> Router {
        Router::new()
            .route("/v1/runs", post(start))
            .route("/v1/runs/{run}", get(read))
            .layer(DefaultBodyLimit::max(LONGEST_REQUEST))
            .with_state(self.clone())
    }
}

async fn start(
    State(coordinator): State<Coordinator>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<impl IntoResponse> {
    let caller = caller.needs(Right::Write)?;
    let asked = if body.is_empty() { Ok(Start::default()) } else { serde_json::from_slice(&body) };
    let Start {
        project,
        paths,
        plan,
        tags,
        exclude_tags,
        environment,
        base_url,
        browser,
        commit,
        branch,
        pr,
        repository,
        deployment,
        affected,
        changed,
    } = asked.map_err(|error| Error::Invalid(format!("the request cannot be read: {error}")))?;
    let repository = repository.or(pr.map(|_| String::new()));
    let context = Some(v1::Context {
        commit,
        branch,
        repository,
        deployment,
        pr: pr.map(|number| number.to_string()),
        ..Default::default()
    });
    let (affected, changed) = (affected || changed.is_some(), changed.map(|paths| v1::ChangedFiles { paths }));
    let options = Some(v1::Options {
        paths,
        plan,
        tags,
        exclude_tags,
        environment,
        base_url,
        browser,
        context,
        affected,
        changed,
        ..Default::default()
    });
    let submission = Submission::try_from(v1::SubmitRequest { options, ..Default::default() })
        .map_err(|status| Error::Invalid(status.message().to_owned()))?;
    let key = headers
        .get("idempotency-key")
        .map(|key| (String::from_utf8_lossy(key.as_bytes()).into_owned(), vault::hash(&body)));
    let run = coordinator
        .start_once(&caller, &coordinator.project_for(&caller, project).await?, submission.options, key)
        .await?;
    Ok((StatusCode::CREATED, [(header::LOCATION, format!("/v1/runs/{run}"))], described(&coordinator, &run).await?))
}

async fn read(
    State(coordinator): State<Coordinator>,
    Extension(caller): Extension<Caller>,
    Path(run): Path<String>,
) -> Result<Json<Value>> {
    let run = RunId::from(run);
    coordinator.store.check_scope(&run, &caller.needs(Right::Read)?.token.scope).await?;
    described(&coordinator, &run).await
}

async fn described(coordinator: &Coordinator, run: &RunId) -> Result<Json<Value>> {
    Ok(Json(document(&coordinator.store.run(run).await?, coordinator.link(run))))
}
