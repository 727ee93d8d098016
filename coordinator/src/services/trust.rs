//! The `Trust` service.

use super::{Answer, caller, document};
use crate::Coordinator;
use crate::access::Caller;
use crate::trust::{SuiteHistory, Upkeep};
use reprise_domain::access::Right;
use reprise_domain::quality::Topic;
use reprise_domain::submission::Submission;
use reprise_proto::v1;
use reprise_proto::v1::maintain_request::Action;
use serde_json::json;
use tonic::{Request, Response, Status};

#[tonic::async_trait]
impl v1::trust_server::Trust for Coordinator {
    async fn report(&self, request: Request<v1::TrustRequest>) -> Answer<v1::Document> {
        let (caller, v1::TrustRequest { tests, report, run }) = (caller(&request, Right::Read)?, request.into_inner());
        let topic = Topic::from_word(&report)
            .ok_or_else(|| Status::invalid_argument(format!("there is no report `{report}`")))?;
        let mut suite_history = self.suite_history_of(&caller, tests).await?;
        document(self.trust_report(&mut suite_history, topic, run.map(Into::into)).await?.0)
    }

    async fn triage(&self, request: Request<v1::TriageRequest>) -> Answer<v1::Document> {
        let (caller, v1::TriageRequest { tests, test, decision, reason }) =
            (caller(&request, Right::Write)?, request.into_inner());
        document(json!(
            Self::triage(self, &self.suite_history_of(&caller, tests).await?, &test, &decision, &reason).await?
        ))
    }

    async fn flag(&self, request: Request<v1::FlagRequest>) -> Answer<v1::Empty> {
        let (caller, v1::FlagRequest { tests, test, quarantined }) =
            (caller(&request, Right::Write)?, request.into_inner());
        Self::flag(self, &self.suite_history_of(&caller, tests).await?, &test, quarantined).await?;
        Ok(Response::new(v1::Empty {}))
    }

    async fn maintain(&self, request: Request<v1::MaintainRequest>) -> Answer<v1::Document> {
        let (caller, v1::MaintainRequest { tests, action }) = (caller(&request, Right::Write)?, request.into_inner());
        let upkeep = match action {
            Some(Action::Accept(test)) => Upkeep::Accept(test),
            Some(Action::Retire(v1::maintain_request::Retirement { test, reason })) => Upkeep::Retire { test, reason },
            None => Upkeep::Update,
        };
        document(json!(Self::maintain(self, &self.suite_history_of(&caller, tests).await?, upkeep).await?))
    }
}

impl Coordinator {
    async fn suite_history_of(
        &self,
        caller: &Caller,
        tests: Option<v1::SubmitRequest>,
    ) -> Result<SuiteHistory, Status> {
        Ok(self.suite_history(caller, Submission::try_from(tests.unwrap_or_default())?.into()).await?)
    }
}
