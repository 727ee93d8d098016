//! The gRPC service `Marks`, which takes marks on steps and manages the lessons that they leave.

use super::{Api, RpcResult, caller, respond};
use crate::corrections::MarkRequest;
use reprise_domain::access::Right;
use reprise_domain::corrections::Mark;
use reprise_proto::v1::forgotten::Outcome;
use reprise_proto::{Convert, v1};
use tonic::{Request, Response};

#[tonic::async_trait]
impl v1::marks_server::Marks for Api {
    async fn mark(&self, request: Request<v1::MarkRequest>) -> RpcResult<v1::Receipt> {
        let caller = caller(&request, Right::Write)?;
        let v1::MarkRequest { run, test, step, kind, note, expectation, action, preview, propose } =
            request.into_inner();
        let mark = Mark { kind: Convert::from_wire(kind)?, note, expectation, action };
        let request =
            MarkRequest { run: run.into(), test, step, mark, is_preview: preview, proposes: propose, seen: None };
        respond(self.0.corrections.mark(&caller, request).await?)
    }

    async fn history(&self, request: Request<v1::RunRef>) -> RpcResult<v1::MarkHistory> {
        let run = self.run(&caller(&request, Right::Read)?, &request.get_ref().run).await?;
        respond(self.0.corrections.marks(&run).await?)
    }

    async fn list_lessons(&self, request: Request<v1::ProjectRef>) -> RpcResult<v1::LessonList> {
        let project = self.project(&caller(&request, Right::Read)?, &request.get_ref().project).await?;
        respond(self.0.corrections.lessons(&project).await?)
    }

    async fn forget(&self, request: Request<v1::LessonRef>) -> RpcResult<v1::Forgotten> {
        let caller = caller(&request, Right::Write)?;
        let v1::LessonRef { project, id, propose } = request.into_inner();
        let project = self.project(&caller, &project).await?;
        let outcome = if propose {
            Outcome::ChangeSet(self.0.corrections.propose_forgetting(&caller, &project, id).await?.to_wire())
        } else {
            Outcome::Lesson(self.0.corrections.forget(&caller, &project, id).await?.to_wire())
        };
        Ok(Response::new(v1::Forgotten { outcome: Some(outcome) }))
    }

    async fn evaluate(&self, request: Request<v1::ProjectFilter>) -> RpcResult<v1::Evaluation> {
        let scope = caller(&request, Right::Read)?.narrowed(request.into_inner().project)?;
        respond(self.0.corrections.evaluate(&scope).await?)
    }
}
