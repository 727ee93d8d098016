//! The gRPC services and the plain HTTP endpoints, behind one check of the token.
//!
//! Each call checks the caller's right, converts its request, asks one service and converts the answer.

mod changes;
mod connections;
mod fleet;
mod marks;
mod plain;
mod projects;
mod runs;
mod tokens;
mod trust;
mod work;

use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::services::Services;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::IntoResponse;
use axum::{Extension, Router};
use reprise_domain::access::Right;
use reprise_domain::submission::Submission;
use reprise_language::ids::RunId;
use reprise_proto::v1::{
    self, changes_server, connections_server, fleet_server, marks_server, projects_server, runs_server, tokens_server,
    trust_server, work_server,
};
use reprise_proto::{Convert, DESCRIPTORS, MAX_MESSAGE_BYTES};
use std::sync::Arc;
use tonic::service::Routes;
use tonic::{Request, Response, Status};
use tonic_health::ServingStatus;

type RpcResult<T> = std::result::Result<Response<T>, Status>;

/// The one type that implements every gRPC service.
#[derive(Clone)]
struct Api(Arc<Services>);

pub fn trusting_routes(services: &Arc<Services>) -> Routes {
    project_routes(Api(services.clone())).into_axum_router().layer(Extension(Caller::inside())).into()
}

/// Returns the routes that a server exposes. All of them need a token, except the health checks, the webhooks, and the
/// web app, which signs its visitors in itself.
pub fn public_routes(services: &Arc<Services>, web_app: Router) -> Routes {
    let api = Api(services.clone());
    let reflection = || {
        let own = tonic_reflection::server::Builder::configure().register_encoded_file_descriptor_set(DESCRIPTORS);
        own.register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let grpc = project_routes(api.clone())
        .add_service(projects_server::ProjectsServer::new(api.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(connections_server::ConnectionsServer::new(api.clone()))
        .add_service(tokens_server::TokensServer::new(api.clone()))
        .add_service(fleet_server::FleetServer::new(api))
        .add_service(reflection().build_v1().expect("the descriptors are the build's own"))
        .add_service(reflection().build_v1alpha().expect("the descriptors are the build's own"));
    let guarded = grpc
        .into_axum_router()
        .merge(fleet::routes().merge(plain::routes()).with_state(services.clone()))
        .route_layer(from_fn_with_state(services.clone(), sign_in));
    with_health(services, guarded.merge(plain::hook_routes().with_state(services.clone())).merge(web_app))
}

/// Returns the gRPC services that both a server and an embedded coordinator offer.
fn project_routes(api: Api) -> Routes {
    Routes::new(runs_server::RunsServer::new(api.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(work_server::WorkServer::new(api.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(marks_server::MarksServer::new(api.clone()))
        .add_service(trust_server::TrustServer::new(api.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(changes_server::ChangesServer::new(api).max_decoding_message_size(MAX_MESSAGE_BYTES))
}

/// Adds the gRPC and HTTP health checks. A coordinator is healthy while its database answers, since it can work without
/// Kafka and Redis.
fn with_health(services: &Services, others: Router) -> Routes {
    let (reporter, service) = tonic_health::server::health_reporter();
    let health = services.scheduler.health();
    let mut followed = health.clone();
    tokio::spawn(async move {
        followed.mark_changed();
        while followed.changed().await.is_ok() {
            let status = if followed.borrow().is_ok() { ServingStatus::Serving } else { ServingStatus::NotServing };
            for name in ["", runs_server::SERVICE_NAME] {
                reporter.set_service_status(name, status).await;
            }
        }
    });
    let plain = move || {
        std::future::ready(match health.borrow().is_ok() {
            true => (StatusCode::OK, "ok\n"),
            false => (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n"),
        })
    };
    Routes::from(others.route("/healthz", axum::routing::get(plain))).add_service(service)
}

/// Identifies the caller by its bearer token. This middleware runs before any of the request's body is read.
async fn sign_in(
    State(services): State<Arc<Services>>,
    mut request: axum::extract::Request,
    next: Next,
) -> axum::response::Response {
    let [authorization, kind] = [header::AUTHORIZATION, header::CONTENT_TYPE]
        .map(|name| request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned());
    let caller = match authorization.split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => services.auth.identify(token).await,
        _ => Err(Error::Unauthenticated(
            "a token is needed: set REPRISE_TOKEN, or send the header `authorization: Bearer TOKEN`",
        )),
    };
    match caller {
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            next.run(request).await
        }
        Err(error) if kind.starts_with("application/grpc") => Status::from(error).into_http(),
        Err(error) => error.into_response(),
    }
}

fn caller<T>(request: &Request<T>, right: Right) -> Result<Caller> {
    request.extensions().get::<Caller>().cloned().ok_or(Error::Unauthenticated("a token is needed"))?.needs(right)
}

fn respond<W>(answer: impl Convert<W>) -> RpcResult<W> {
    Ok(Response::new(answer.to_wire()))
}

impl Api {
    /// Returns the run's id, or fails if the run is not in one of the caller's projects.
    async fn run(&self, caller: &Caller, run: &str) -> Result<RunId> {
        let id = run.into();
        self.0.results.check_scope(&id, &caller.token.scope).await?;
        Ok(id)
    }

    /// Returns the project that the caller means by `name`. An empty name means the caller's only project.
    async fn project(&self, caller: &Caller, name: &str) -> Result<String> {
        self.0.projects.store.resolve(caller, name).await
    }
}

fn submission_of(v1::ProjectFiles { sources, assets, recordings, .. }: v1::ProjectFiles) -> Submission {
    let recordings = recordings.into_iter().map(|(test, text)| (test.into(), text)).collect();
    Submission { sources, assets, recordings, ..Submission::default() }
}
