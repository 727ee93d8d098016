//! The `Marks` service.

use super::{Answer, caller, document};
use crate::Coordinator;
use reprise_domain::access::Right;
use reprise_domain::corrections::{Mark, MarkKind};
use reprise_proto::v1;
use serde_json::{Value, json};
use tonic::{Request, Status};

#[tonic::async_trait]
impl v1::marks_server::Marks for Coordinator {
    async fn mark(&self, request: Request<v1::MarkRequest>) -> Answer<v1::Document> {
        let caller = caller(&request, Right::Write)?;
        let v1::MarkRequest { run, test, step, kind, note, expectation, action, preview, propose } =
            request.into_inner();
        let kind = MarkKind::from_word(&kind)
            .ok_or_else(|| Status::invalid_argument("the kind is false-fail, false-pass or confirmed-bug"))?;
        document(json!(
            Self::mark(
                self,
                &caller,
                &run.into(),
                (&test, step),
                Mark { kind, note, expectation, action },
                preview,
                propose
            )
            .await?
        ))
    }

    async fn history(&self, request: Request<v1::RunRef>) -> Answer<v1::Document> {
        let run = self.allowed(&request, Right::Read, &request.get_ref().run).await?;
        let entry = |(receipt, is_replaced)| {
            let mut entry = json!(receipt);
            entry["replaced"] = Value::Bool(is_replaced);
            entry
        };
        document(self.store.marks(&run).await?.into_iter().map(entry).collect())
    }

    async fn list_lessons(&self, request: Request<v1::ProjectRef>) -> Answer<v1::Document> {
        let project = self.project_for(&caller(&request, Right::Read)?, Some(request.into_inner().project)).await?;
        document(json!(self.learned(&project).await?))
    }

    async fn forget(&self, request: Request<v1::LessonRef>) -> Answer<v1::Document> {
        let (caller, v1::LessonRef { project, id, propose }) = (caller(&request, Right::Write)?, request.into_inner());
        let project = self.project_for(&caller, Some(project)).await?;
        if propose {
            return document(json!(self.propose_forgetting(&caller, project, &id).await?));
        }
        document(json!(self.edit(&caller, &project, move |workspace| workspace.forget(&id)).await?))
    }

    async fn evaluate(&self, request: Request<v1::ProjectFilter>) -> Answer<v1::Document> {
        let scope = caller(&request, Right::Read)?.narrowed(request.into_inner().project)?;
        let judged = self.store.examples(&scope).await?.into_iter().map(|(receipt, example)| {
            let (agrees, rules_say) = example.judge().unzip();
            json!({
                "mark": receipt.id, "run": receipt.run, "test": receipt.test, "step": receipt.step, "label": example.label,
                "outcome": receipt.outcome, "agrees": agrees, "agreed_then": example.agreed_then, "rules_say": rules_say,
            })
        });
        document(judged.collect())
    }
}
