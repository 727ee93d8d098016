//! How much work there is and who is there to do it: over gRPC, for KEDA and for Prometheus.

use super::Answer;
use crate::access::Caller;
use crate::{Coordinator, Error, Result};
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Json, Router};
use reprise_domain::access::Right;
use reprise_domain::scheduling::RunPlan;
use reprise_proto::v1::fleet_status::Runner;
use reprise_proto::{abilities, ability_words, v1};
use serde::Deserialize;
use serde_json::{Value, json};
use tonic::{Request, Response};

#[tonic::async_trait]
impl v1::fleet_server::Fleet for Coordinator {
    async fn status(&self, request: Request<v1::FleetRequest>) -> Answer<v1::FleetStatus> {
        // A scaler may do with the token of the runners that it starts.
        let caller = super::caller(&request, Right::Read).or_else(|_| super::caller(&request, Right::Work))?;
        Ok(Response::new(self.fleet(caller, request.into_inner()).await?))
    }
}

impl Coordinator {
    pub(super) fn fleet_routes(&self) -> Router {
        Router::new().route("/v1/demand", get(demand)).route("/metrics", get(metrics)).with_state(self.clone())
    }

    /// Counts only the caller's projects.
    pub(crate) async fn fleet(&self, caller: Caller, filter: v1::FleetRequest) -> Result<v1::FleetStatus> {
        let able = abilities(&filter.browsers, &filter.labels)
            .map_err(|status| Error::Invalid(status.message().to_owned()))?;
        let counts = move |plan: &RunPlan| {
            caller.token.scope.has(&plan.project) && (able.browsers.is_empty() || able.cover(&plan.pool))
        };
        self.tell(move |turn| {
            let mut status = v1::FleetStatus::default();
            for (_, demand) in turn.board().demand().filter(|(plan, _)| counts(plan)) {
                status.ready += demand.ready as u32;
                status.running += demand.running as u32;
                status.open_runs += 1;
            }
            for (id, (node, _)) in turn.nodes() {
                let ((browsers, labels), busy) = (ability_words(&node.abilities), turn.board().load(id) as u32);
                status.runners.push(Runner { name: node.name.clone(), slots: node.slots, busy, browsers, labels });
            }
            Ok(status)
        })
        .await
    }
}

/// Lists with commas between.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Filter {
    browser: Option<String>,
    labels: Option<String>,
}

async fn demand(
    State(coordinator): State<Coordinator>,
    Extension(caller): Extension<Caller>,
    Query(filter): Query<Filter>,
) -> Result<Json<Value>> {
    let [browsers, labels] = [filter.browser, filter.labels].map(|list| {
        list.unwrap_or_default().split(',').filter(|word| !word.is_empty()).map(str::to_owned).collect::<Vec<_>>()
    });
    if browsers.is_empty() && !labels.is_empty() {
        return Err(Error::Invalid("give `browser` along with `labels`".to_owned()));
    }
    let v1::FleetStatus { ready, running, .. } =
        coordinator.fleet(caller, v1::FleetRequest { browsers, labels }).await?;
    Ok(Json(json!({"demand": ready + running, "ready": ready, "running": running})))
}

async fn metrics(
    State(coordinator): State<Coordinator>,
    Extension(caller): Extension<Caller>,
) -> Result<impl IntoResponse> {
    let caller = caller.needs(Right::Read)?;
    if !caller.token.scope.is_all() {
        return Err(Error::Forbidden("the metrics cover all projects, so they need a token for all".to_owned()));
    }
    let text = coordinator.metrics.text(&coordinator.fleet(caller, v1::FleetRequest::default()).await?);
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
