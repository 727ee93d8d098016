//! The gRPC service `Trust`, which reports on the quality of tests and maintains them.

use super::{Api, RpcResult, caller, respond};
use crate::auth::Caller;
use crate::quality::{SuiteHistory, Upkeep};
use reprise_domain::access::Right;
use reprise_domain::submission::Submission;
use reprise_proto::v1::maintain_request::{Action, Retirement};
use reprise_proto::{Convert, v1};
use tonic::{Request, Status};

#[tonic::async_trait]
impl v1::trust_server::Trust for Api {
    async fn report(&self, request: Request<v1::TrustRequest>) -> RpcResult<v1::TrustReport> {
        let caller = caller(&request, Right::Read)?;
        let v1::TrustRequest { tests, report, run } = request.into_inner();
        let topic = Convert::from_wire(report)?;
        respond(self.0.quality.report(self.suite(&caller, tests).await?, topic, run.map(Into::into)).await?)
    }

    async fn triage(&self, request: Request<v1::TriageRequest>) -> RpcResult<v1::Sensitivity> {
        let caller = caller(&request, Right::Write)?;
        let v1::TriageRequest { tests, test, decision, reason } = request.into_inner();
        let suite = self.suite(&caller, tests).await?;
        respond(self.0.quality.triage(&suite, &test, Convert::from_wire(decision)?, &reason).await?)
    }

    async fn flag(&self, request: Request<v1::FlagRequest>) -> RpcResult<v1::Empty> {
        let caller = caller(&request, Right::Write)?;
        let v1::FlagRequest { tests, test, quarantined } = request.into_inner();
        respond(self.0.quality.flag(&self.suite(&caller, tests).await?, &test, quarantined).await?)
    }

    async fn maintain(&self, request: Request<v1::MaintainRequest>) -> RpcResult<v1::Maintenance> {
        let caller = caller(&request, Right::Write)?;
        let v1::MaintainRequest { tests, action } = request.into_inner();
        let upkeep = match action {
            Some(Action::Accept(test)) => Upkeep::Accept(test),
            Some(Action::Retire(Retirement { test, reason })) => Upkeep::Retire { test, reason },
            None => Upkeep::Update,
        };
        respond(self.0.quality.maintain(&self.suite(&caller, tests).await?, upkeep).await?)
    }
}

impl Api {
    async fn suite(&self, caller: &Caller, tests: Option<v1::SubmitRequest>) -> Result<SuiteHistory, Status> {
        Ok(self.0.quality.suite(caller, Submission::try_from(tests.unwrap_or_default())?.into()).await?)
    }
}
