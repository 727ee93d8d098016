//! The `Runs` service, which clients use.

use crate::Coordinator;
use futures::StreamExt;
use futures::stream::{self, BoxStream};
use reprise_domain::result::{RunEvent, RunState};
use reprise_proto::v1::evidence_ref::What;
use reprise_proto::{CHUNK_BYTES, v1};
use tonic::{Request, Response, Status};

type Answer<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl v1::runs_server::Runs for Coordinator {
    type WatchStream = BoxStream<'static, Result<v1::RunEvent, Status>>;
    type FetchEvidenceStream = BoxStream<'static, Result<v1::Chunk, Status>>;

    async fn submit(&self, request: Request<v1::SubmitRequest>) -> Answer<v1::RunRef> {
        Ok(Response::new(v1::RunRef { run: self.0.submit(request.into_inner().try_into()?).await?.to_string() }))
    }

    async fn get(&self, request: Request<v1::RunRef>) -> Answer<v1::Run> {
        Ok(Response::new(self.0.store.run(&request.into_inner().run.into()).await?.into()))
    }

    async fn list(&self, request: Request<v1::ListRequest>) -> Answer<v1::ListResponse> {
        let runs = self.0.store.latest_runs(request.into_inner().limit.clamp(1, 1000)).await?;
        Ok(Response::new(v1::ListResponse { runs: runs.into_iter().map(Into::into).collect() }))
    }

    async fn watch(&self, request: Request<v1::RunRef>) -> Answer<Self::WatchStream> {
        let id = request.into_inner().run.into();
        let events = match self.0.feed(&id).await {
            Some(feed) => feed.watch().boxed(),
            None => {
                let run = self.0.store.run(&id).await?;
                if run.state == RunState::Running {
                    return Err(Status::failed_precondition(format!("run `{id}` belongs to another process")));
                }
                let tests = run.tests.clone().into_iter().map(RunEvent::TestFinished);
                stream::iter(
                    [RunEvent::Started(Box::new(run.clone()))]
                        .into_iter()
                        .chain(tests)
                        .chain([RunEvent::Finished(Box::new(run))]),
                )
                .boxed()
            }
        };
        Ok(Response::new(events.map(|event| Ok(event.into())).boxed()))
    }

    async fn cancel(&self, request: Request<v1::RunRef>) -> Answer<v1::Empty> {
        self.0.cancel(&request.into_inner().run.into()).await;
        Ok(Response::new(v1::Empty {}))
    }

    async fn list_todos(&self, _: Request<v1::Empty>) -> Answer<v1::Todos> {
        Ok(Response::new(v1::Todos { todos: self.0.store.open_todos().await?.into_iter().map(Into::into).collect() }))
    }

    async fn close_todo(&self, request: Request<v1::TodoRef>) -> Answer<v1::Empty> {
        self.0.store.close_todo(request.into_inner().id, crate::now()).await?;
        Ok(Response::new(v1::Empty {}))
    }

    async fn fetch_evidence(&self, request: Request<v1::EvidenceRef>) -> Answer<Self::FetchEvidenceStream> {
        let bytes = match request.into_inner().what.ok_or_else(|| Status::invalid_argument("give a key or a step"))? {
            What::Key(key) => self.0.evidence.get(&key).await?,
            What::Step(step) => self.0.store.evidence(&step.attempt.into(), step.number).await?.into_bytes(),
        };
        let chunks: Vec<_> = bytes.chunks(CHUNK_BYTES).map(|chunk| Ok(v1::Chunk { data: chunk.to_vec() })).collect();
        Ok(Response::new(stream::iter(chunks).boxed()))
    }
}
