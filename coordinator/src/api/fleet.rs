//! Reports how much work there is and which runners are there to do it, over gRPC and over HTTP for KEDA and
//! Prometheus.

use super::{Api, RpcResult, caller};
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::scheduler::FleetStatus;
use crate::services::Services;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Json, Router};
use reprise_domain::access::Right;
use reprise_domain::scheduling::Abilities;
use reprise_language::settings::{BrowserName, parse_label};
use reprise_proto::{abilities, v1, wire_abilities};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use tonic::{Request, Response};

#[tonic::async_trait]
impl v1::fleet_server::Fleet for Api {
    async fn status(&self, request: Request<v1::FleetRequest>) -> RpcResult<v1::FleetStatus> {
        // A runner's token is accepted too, so that an autoscaler needs only the token of the runners that it starts.
        let caller = caller(&request, Right::Read).or_else(|_| caller(&request, Right::Work))?;
        let v1::FleetRequest { browsers, labels } = request.into_inner();
        let FleetStatus { ready, running, open_runs, runners } =
            self.0.scheduler.fleet(caller.token.scope, abilities(browsers, &labels)?).await?;
        let runners = runners.into_iter().map(|runner| {
            let (browsers, labels) = wire_abilities(&runner.profile.abilities);
            v1::fleet_status::Runner {
                name: runner.profile.name,
                slots: runner.profile.slots,
                busy: runner.busy,
                browsers,
                labels,
            }
        });
        Ok(Response::new(v1::FleetStatus { ready, running, open_runs, runners: runners.collect() }))
    }
}

pub fn routes() -> Router<Arc<Services>> {
    Router::new().route("/v1/demand", get(demand)).route("/metrics", get(metrics))
}

/// The query string of `/v1/demand`. Each field is a comma-separated list.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct DemandQuery {
    browser: String,
    labels: String,
}

async fn demand(
    State(services): State<Arc<Services>>,
    Extension(caller): Extension<Caller>,
    Query(query): Query<DemandQuery>,
) -> Result<Json<Value>> {
    let [browsers, labels] =
        [&query.browser, &query.labels].map(|list| list.split(',').filter(|word| !word.is_empty()));
    let browser =
        |name| BrowserName::from_word(name).ok_or_else(|| Error::Invalid(format!("unknown browser `{name}`")));
    let able = Abilities {
        browsers: browsers.map(browser).collect::<Result<_>>()?,
        labels: labels.map(|label| Ok(parse_label(label)?)).collect::<Result<_>>()?,
    };
    if able.browsers.is_empty() && !able.labels.is_empty() {
        return Err(Error::Invalid("give `browser` along with `labels`".to_owned()));
    }
    let FleetStatus { ready, running, .. } = services.scheduler.fleet(caller.token.scope, able).await?;
    Ok(Json(json!({"demand": ready + running, "ready": ready, "running": running})))
}

async fn metrics(
    State(services): State<Arc<Services>>,
    Extension(caller): Extension<Caller>,
) -> Result<impl IntoResponse> {
    let scope = caller.needs(Right::Read)?.token.scope;
    if !scope.is_all() {
        return Err(Error::Forbidden("the metrics cover all projects, so they need a token for all".to_owned()));
    }
    let text = services.scheduler.metrics.text(&services.scheduler.fleet(scope, Abilities::default()).await?);
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
