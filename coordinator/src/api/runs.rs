//! The gRPC service `Runs`, with which clients start, watch and read runs.

use super::{Api, RpcResult, caller, respond};
use crate::results::RunPage;
use crate::runs::{IdempotencyKey, SubmitRequest};
use crate::{evidence, vault};
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use prost::Message;
use reprise_domain::access::Right;
use reprise_language::ids::AttemptId;
use reprise_proto::v1::evidence_ref::What;
use reprise_proto::{CHUNK_BYTES, Convert, trace, v1};
use tonic::{Request, Response, Status};

const USUAL_PAGE: u32 = 20;
const LARGEST_PAGE: u32 = 1000;

#[tonic::async_trait]
impl v1::runs_server::Runs for Api {
    type WatchStream = BoxStream<'static, Result<v1::RunEvent, Status>>;
    type FetchEvidenceStream = BoxStream<'static, Result<v1::Chunk, Status>>;

    async fn submit(&self, request: Request<v1::SubmitRequest>) -> RpcResult<v1::RunRef> {
        let caller = caller(&request, Right::Write)?;
        let given = request.metadata().get(trace::HEADER).and_then(|value| trace::well_formed(value.to_str().ok()?));
        let span = tracing::info_span!(parent: None, "submit", otel.kind = "server", run = tracing::field::Empty);
        let span = trace::under(given.as_deref().unwrap_or_default(), span);
        let traceparent = trace::of(&span).or(given).unwrap_or_else(trace::invented);

        // The request's digest leaves out the secrets, so that the stored digest cannot be used to guess them.
        let mut request = request.into_inner();
        let key = std::mem::take(&mut request.idempotency_key);
        let variables = std::mem::take(&mut request.variables);
        let key = (!key.is_empty()).then(|| IdempotencyKey { key, digest: vault::hash(&request.encode_to_vec()) });
        let submission = v1::SubmitRequest { variables, ..request }.try_into()?;

        let run = self.0.runs.submit(&caller, SubmitRequest { submission, key, traceparent }).await?;
        span.record("run", run.as_str());
        Ok(Response::new(v1::RunRef { run: run.to_string() }))
    }

    async fn get(&self, request: Request<v1::RunRef>) -> RpcResult<v1::Run> {
        let id = self.run(&caller(&request, Right::Read)?, &request.get_ref().run).await?;
        respond(self.0.results.run(&id).await?)
    }

    async fn list(&self, request: Request<v1::ListRequest>) -> RpcResult<v1::ListResponse> {
        let caller = caller(&request, Right::Read)?;
        let v1::ListRequest { page_size, page_token, project } = request.into_inner();
        let after = page_token.split_once('/').and_then(|(at, id)| Some((at.parse().ok()?, id.to_owned())));
        if after.is_none() && !page_token.is_empty() {
            return Err(Status::invalid_argument("the page token is not one that List gave"));
        }
        let size = if page_size == 0 { USUAL_PAGE } else { page_size.min(LARGEST_PAGE) };
        let mut runs =
            self.0.results.latest_runs(RunPage { scope: caller.narrowed(project)?, after, size: size + 1 }).await?;
        let has_more = runs.len() > size as usize;
        runs.truncate(size as usize);
        let next_page_token =
            runs.last().filter(|_| has_more).map(|run| format!("{}/{}", run.started_at, run.id)).unwrap_or_default();
        Ok(Response::new(v1::ListResponse { runs: runs.to_wire(), next_page_token }))
    }

    async fn watch(&self, request: Request<v1::WatchRequest>) -> RpcResult<Self::WatchStream> {
        let caller = caller(&request, Right::Read)?;
        let v1::WatchRequest { run, cursor, skip_steps } = request.into_inner();
        let id = self.run(&caller, &run).await?;
        let events = self.0.watches.clone().watch(caller, id, cursor.clamp(0, i64::MAX / 2), skip_steps).await?;
        Ok(Response::new(
            events.map_ok(|(cursor, event)| v1::RunEvent { cursor, event: Some(event.to_wire()) }).err_into().boxed(),
        ))
    }

    async fn cancel(&self, request: Request<v1::RunRef>) -> RpcResult<v1::Empty> {
        let id = self.run(&caller(&request, Right::Write)?, &request.get_ref().run).await?;
        respond(self.0.scheduler.cancel(id).await?)
    }

    async fn list_todos(&self, request: Request<v1::ProjectFilter>) -> RpcResult<v1::Todos> {
        let scope = caller(&request, Right::Read)?.narrowed(request.into_inner().project)?;
        respond(self.0.todos.open(&scope).await?)
    }

    async fn close_todo(&self, request: Request<v1::TodoRef>) -> RpcResult<v1::Empty> {
        let scope = caller(&request, Right::Write)?.token.scope;
        respond(self.0.todos.close(request.into_inner().id, &scope).await?)
    }

    async fn fetch_evidence(&self, request: Request<v1::EvidenceRef>) -> RpcResult<Self::FetchEvidenceStream> {
        let caller = caller(&request, Right::Read)?;
        let bytes = match request.into_inner().what.ok_or_else(|| Status::invalid_argument("give a key or a step"))? {
            What::Key(key) => {
                let run = evidence::run_of(&key);
                self.run(&caller, run.as_str()).await?;
                let bytes = self.0.evidence.get(&key).await?;
                // A snapshot that is taken away from its run's folder needs the page's own styles inside it.
                match key.ends_with(".html") {
                    true => self
                        .0
                        .evidence
                        .with_sheets(&run, &String::from_utf8_lossy(&bytes), reprise_domain::styles::is_own)
                        .await
                        .into_bytes(),
                    false => bytes,
                }
            }
            What::Step(step) => {
                let attempt = AttemptId::from(step.attempt);
                self.run(&caller, attempt.run().as_str()).await?;
                self.0.results.evidence_json(&attempt, step.number).await?.into_bytes()
            }
        };
        let chunks: Vec<_> = bytes.chunks(CHUNK_BYTES).map(|chunk| Ok(v1::Chunk { data: chunk.to_vec() })).collect();
        Ok(Response::new(stream::iter(chunks).boxed()))
    }
}
