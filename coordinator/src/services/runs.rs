//! The `Runs` service, which clients use.

use super::{Answer, caller};
use crate::store::Page;
use crate::{Coordinator, evidence, submit, vault};
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use prost::Message;
use reprise_domain::access::Right;
use reprise_language::ids::{AttemptId, RunId};
use reprise_proto::v1::evidence_ref::What;
use reprise_proto::{CHUNK_BYTES, trace, v1};
use tonic::{Request, Response, Status};

#[tonic::async_trait]
impl v1::runs_server::Runs for Coordinator {
    type WatchStream = BoxStream<'static, Result<v1::RunEvent, Status>>;
    type FetchEvidenceStream = BoxStream<'static, Result<v1::Chunk, Status>>;

    async fn submit(&self, request: Request<v1::SubmitRequest>) -> Answer<v1::RunRef> {
        let caller = caller(&request, Right::Write)?;
        let given = request.metadata().get(trace::HEADER).and_then(|value| trace::well_formed(value.to_str().ok()?));
        let span = tracing::info_span!(parent: None, "submit", otel.kind = "server", run = tracing::field::Empty);
        let span = trace::under(given.as_deref().unwrap_or_default(), span);
        let traceparent = trace::of(&span).or(given).unwrap_or_else(trace::invented);
        let mut request = request.into_inner();
        let (key, variables) = (std::mem::take(&mut request.idempotency_key), std::mem::take(&mut request.variables));
        let key = Some(key).filter(|key| !key.is_empty());
        let digest = key.as_ref().map(|_| vault::hash(&request.encode_to_vec())).unwrap_or_default();
        let submission = v1::SubmitRequest { variables, ..request }.try_into()?;
        let run = Self::submit(self, &caller, submit::Request { submission, key, digest, traceparent }).await?;
        span.record("run", run.as_str());
        Ok(Response::new(v1::RunRef { run: run.to_string() }))
    }

    async fn get(&self, request: Request<v1::RunRef>) -> Answer<v1::Run> {
        let id = self.allowed(&request, Right::Read, &request.get_ref().run).await?;
        Ok(Response::new(self.store.run(&id).await?.into()))
    }

    async fn list(&self, request: Request<v1::ListRequest>) -> Answer<v1::ListResponse> {
        let (caller, v1::ListRequest { page_size, page_token, project }) =
            (caller(&request, Right::Read)?, request.into_inner());
        let after = page_token.split_once('/').and_then(|(at, id)| Some((at.parse().ok()?, id.to_owned())));
        if after.is_none() && !page_token.is_empty() {
            return Err(Status::invalid_argument("the page token is not one that List gave"));
        }
        let size = if page_size == 0 { 20 } else { page_size.min(1000) };
        let mut runs = self.store.latest_runs(Page { scope: caller.narrowed(project)?, after, size: size + 1 }).await?;
        let has_more = runs.len() > size as usize;
        runs.truncate(size as usize);
        let next_page_token =
            runs.last().filter(|_| has_more).map(|run| format!("{}/{}", run.started_at, run.id)).unwrap_or_default();
        Ok(Response::new(v1::ListResponse { runs: runs.into_iter().map(Into::into).collect(), next_page_token }))
    }

    async fn watch(&self, request: Request<v1::WatchRequest>) -> Answer<Self::WatchStream> {
        let v1::WatchRequest { run, cursor, skip_steps } = request.get_ref();
        let (id, cursor) = (self.allowed(&request, Right::Read, run).await?, (*cursor).clamp(0, i64::MAX / 2));
        let events = Self::watch(self, caller(&request, Right::Read)?, id, cursor, *skip_steps).await?;
        Ok(Response::new(events.map_ok(|(cursor, event)| v1::RunEvent { cursor, ..event.into() }).err_into().boxed()))
    }

    async fn cancel(&self, request: Request<v1::RunRef>) -> Answer<v1::Empty> {
        let id = self.allowed(&request, Right::Write, &request.get_ref().run).await?;
        Self::cancel(self, id).await?;
        Ok(Response::new(v1::Empty {}))
    }

    async fn list_todos(&self, request: Request<v1::ProjectFilter>) -> Answer<v1::Todos> {
        let scope = caller(&request, Right::Read)?.narrowed(request.into_inner().project)?;
        Ok(Response::new(v1::Todos {
            todos: self.store.open_todos(&scope).await?.into_iter().map(Into::into).collect(),
        }))
    }

    async fn close_todo(&self, request: Request<v1::TodoRef>) -> Answer<v1::Empty> {
        let scope = caller(&request, Right::Write)?.token.scope;
        self.store.close_todo(request.into_inner().id, &scope, crate::now()).await?;
        Ok(Response::new(v1::Empty {}))
    }

    async fn fetch_evidence(&self, request: Request<v1::EvidenceRef>) -> Answer<Self::FetchEvidenceStream> {
        let bytes =
            match request.get_ref().what.as_ref().ok_or_else(|| Status::invalid_argument("give a key or a step"))? {
                What::Key(key) => {
                    self.allowed(&request, Right::Read, evidence::run_of(key).as_str()).await?;
                    self.evidence.get(key).await?
                }
                What::Step(step) => {
                    let attempt = AttemptId::from(&step.attempt);
                    self.allowed(&request, Right::Read, attempt.run().as_str()).await?;
                    self.store.evidence(&attempt, step.number).await?.into_bytes()
                }
            };
        let chunks: Vec<_> = bytes.chunks(CHUNK_BYTES).map(|chunk| Ok(v1::Chunk { data: chunk.to_vec() })).collect();
        Ok(Response::new(stream::iter(chunks).boxed()))
    }
}

impl Coordinator {
    pub(super) async fn allowed<T: Sync>(&self, request: &Request<T>, right: Right, run: &str) -> crate::Result<RunId> {
        let (scope, id) = (caller(request, right)?.token.scope, run.into());
        self.store.check_scope(&id, &scope).await.map(|()| id)
    }
}
