//! The gRPC service `Changes`, which proposes, reviews and merges changes to a project's stored tests.

use super::{Api, RpcResult, caller, respond, submission_of};
use crate::auth::Caller;
use crate::change_sets::{Branch, Pulled};
use crate::error::Result;
use reprise_domain::access::Right;
use reprise_domain::change_sets::set::{ChangeSetState, Known};
use reprise_proto::{Convert, v1};
use tonic::{Request, Response};

#[tonic::async_trait]
impl v1::changes_server::Changes for Api {
    async fn push(&self, request: Request<v1::PushRequest>) -> RpcResult<v1::ChangeSet> {
        let caller = caller(&request, Right::Write)?;
        let v1::PushRequest { files, branch, bases, seen } = request.into_inner();
        let files = files.unwrap_or_default();
        let branch = self.0.change_sets.branch(&caller, &files.project, &branch).await?;
        let seen = seen.into_iter().map(|(path, seen)| (path, (seen.key, seen.version))).collect();
        respond(self.0.change_sets.push(&branch, submission_of(files), &Known { bases, seen }).await?)
    }

    async fn propose(&self, request: Request<v1::ProposeRequest>) -> RpcResult<v1::ChangeSet> {
        let caller = caller(&request, Right::Write)?;
        let v1::ProposeRequest { branch, path, text, note } = request.into_inner();
        let branch = self.branch(&caller, &branch.unwrap_or_default()).await?;
        respond(self.0.change_sets.propose_file(&branch, path, text, note).await?)
    }

    async fn propose_fixes(&self, request: Request<v1::FixRequest>) -> RpcResult<v1::Fixes> {
        let caller = caller(&request, Right::Write)?;
        let v1::FixRequest { run, branch } = request.into_inner();
        let run = self.0.results.run(&self.run(&caller, &run).await?).await?;
        respond(self.0.change_sets.propose_fixes(&caller, run, branch).await?)
    }

    async fn pull(&self, request: Request<v1::PullRequest>) -> RpcResult<v1::PulledFiles> {
        let caller = caller(&request, Right::Read)?;
        let v1::PullRequest { branch, only_sources } = request.into_inner();
        let v1::BranchRef { project, branch, .. } = branch.unwrap_or_default();
        let Pulled { files, bases } = self.0.change_sets.pull(&caller, &project, &branch, only_sources).await?;
        Ok(Response::new(v1::PulledFiles { files: files.0, bases }))
    }

    async fn list(&self, request: Request<v1::ProjectRef>) -> RpcResult<v1::ChangeSetList> {
        let project = self.project(&caller(&request, Right::Read)?, &request.get_ref().project).await?;
        respond(self.0.change_sets.list(&project).await?)
    }

    async fn get(&self, request: Request<v1::BranchRef>) -> RpcResult<v1::ChangeSet> {
        let caller = caller(&request, Right::Read)?;
        let branch = self.branch(&caller, request.get_ref()).await?;
        respond(self.0.change_sets.overview(&branch).await?.for_role(caller.token.role))
    }

    async fn decide(&self, request: Request<v1::DecideRequest>) -> RpcResult<v1::ChangeSet> {
        let caller = caller(&request, Right::Write)?;
        let v1::DecideRequest { branch, decision, proposals } = request.into_inner();
        let branch = self.branch(&caller, &branch.unwrap_or_default()).await?;
        let proposals = Vec::from_iter(
            proposals.iter().map(|(name, seen)| (name.as_str(), (!seen.is_empty()).then_some(seen.as_str()))),
        );
        respond(self.0.change_sets.decide(&branch, Convert::from_wire(decision)?, &proposals).await?)
    }

    async fn merge(&self, request: Request<v1::BranchRef>) -> RpcResult<v1::ChangeSet> {
        let branch = self.branch(&caller(&request, Right::Write)?, request.get_ref()).await?;
        respond(self.0.change_sets.end(&branch, ChangeSetState::Merged, request.get_ref().version.as_deref()).await?)
    }

    async fn close(&self, request: Request<v1::BranchRef>) -> RpcResult<v1::ChangeSet> {
        let branch = self.branch(&caller(&request, Right::Write)?, request.get_ref()).await?;
        respond(self.0.change_sets.end(&branch, ChangeSetState::Closed, request.get_ref().version.as_deref()).await?)
    }
}

impl Api {
    async fn branch(&self, caller: &Caller, named: &v1::BranchRef) -> Result<Branch> {
        self.0.change_sets.branch(caller, &named.project, &named.branch).await
    }
}
