//! The plain JSON endpoints: those that start and read a run, for a CI system that has only `curl`, and those that
//! receive the webhooks of GitHub and GitLab.

use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::runs::IdempotencyKey;
use crate::services::Services;
use crate::vault;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use reprise_domain::access::Right;
use reprise_domain::notifications::message::document;
use reprise_language::files::config::parse_base_url;
use reprise_language::ids::RunId;
use reprise_language::settings::BrowserName;
use reprise_language::suite::{Context, Selection, SuiteOptions};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

const LONGEST_EVENT: usize = 2 << 20;
const LONGEST_REQUEST: usize = 1 << 20;

/// The body of `POST /v1/runs`. An unknown field is refused, because ignoring a misspelt one would run the wrong tests.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StartRequest {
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

impl StartRequest {
    fn into_options(self) -> Result<SuiteOptions> {
        let browser = |name: String| {
            BrowserName::from_word(&name).ok_or_else(|| Error::Invalid(format!("unknown browser `{name}`")))
        };
        Ok(SuiteOptions {
            selection: Selection {
                paths: self.paths,
                plan: self.plan,
                tags: self.tags,
                exclude_tags: self.exclude_tags,
                shard: None,
            },
            environment: self.environment,
            base_url: self.base_url.as_deref().map(parse_base_url).transpose()?,
            browser: self.browser.map(browser).transpose()?,
            context: Context {
                commit: self.commit,
                branch: self.branch,
                // An empty name means the project's only repository.
                repository: self.repository.or(self.pr.map(|_| String::new())),
                deployment: self.deployment,
                pr: self.pr.map(|number| number.to_string()),
                ..Context::default()
            },
            affected: self.affected || self.changed.is_some(),
            changed: self.changed,
            ..SuiteOptions::default()
        })
    }
}

pub fn routes() -> Router<Arc<Services>> {
    Router::new()
        .route("/v1/runs", post(start))
        .route("/v1/runs/{run}", get(read))
        .layer(DefaultBodyLimit::max(LONGEST_REQUEST))
}

/// Returns the routes for incoming webhooks, which are authenticated by their signatures instead of a token.
pub fn hook_routes() -> Router<Arc<Services>> {
    Router::new().route("/hooks/{id}", post(receive)).layer(DefaultBodyLimit::max(LONGEST_EVENT))
}

async fn start(
    State(services): State<Arc<Services>>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<impl IntoResponse> {
    let caller = caller.needs(Right::Write)?;
    let request = if body.is_empty() { Ok(StartRequest::default()) } else { serde_json::from_slice(&body) };
    let request = request.map_err(|error| Error::Invalid(format!("the request cannot be read: {error}")))?;
    let named = request.project.clone().unwrap_or_default();
    let options = request.into_options()?;
    let key = headers.get("idempotency-key").map(|key| IdempotencyKey {
        key: String::from_utf8_lossy(key.as_bytes()).into_owned(),
        digest: vault::hash(&body),
    });
    let project = services.projects.store.resolve(&caller, &named).await?;
    let run = services.runs.start(&caller, &project, options, key).await?;
    Ok((StatusCode::CREATED, [(header::LOCATION, format!("/v1/runs/{run}"))], described(&services, &run).await?))
}

async fn read(
    State(services): State<Arc<Services>>,
    Extension(caller): Extension<Caller>,
    Path(run): Path<String>,
) -> Result<Json<Value>> {
    let run = RunId::from(run);
    services.results.check_scope(&run, &caller.needs(Right::Read)?.token.scope).await?;
    described(&services, &run).await
}

async fn described(services: &Services, run: &RunId) -> Result<Json<Value>> {
    Ok(Json(document(&services.results.run(run).await?, services.connections.link(run))))
}

async fn receive(
    State(services): State<Arc<Services>>,
    Path(id): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Json<Value>> {
    Ok(Json(json!({"run": services.merge_hooks.receive(&id, &headers, &body).await?})))
}
