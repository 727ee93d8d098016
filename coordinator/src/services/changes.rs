//! The `Changes` service.

use super::{Answer, caller, document};
use crate::Coordinator;
use crate::access::Caller;
use crate::changes::Branch;
use reprise_domain::access::Right;
use reprise_domain::change_sets::overview::Overview;
use reprise_domain::change_sets::set::{ChangeSetState, Known};
use reprise_domain::submission::Submission;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::suite::change_set_key;
use reprise_proto::v1;
use serde_json::json;
use tonic::{Request, Response, Status};

#[tonic::async_trait]
impl v1::changes_server::Changes for Coordinator {
    async fn push(&self, request: Request<v1::PushRequest>) -> Answer<v1::Document> {
        let (caller, v1::PushRequest { files, branch, bases, seen }) =
            (caller(&request, Right::Write)?, request.into_inner());
        let v1::ProjectFiles { project, sources, assets, recordings } = files.unwrap_or_default();
        let (branch, mut files) = (
            self.branch(&caller, project, branch).await?,
            Submission::try_from(v1::SubmitRequest { sources, assets, recordings, ..Default::default() })?,
        );
        files.read_recordings().map_err(|refusal| Status::invalid_argument(refusal.to_string()))?;
        self.store.add_lessons_to(&branch.project, &mut files.sources).await?;
        let known =
            Known { bases, seen: seen.into_iter().map(|(path, seen)| (path, (seen.key, seen.version))).collect() };
        document(json!(self.push_branch(&branch, files.into(), &known).await?))
    }

    async fn propose(&self, request: Request<v1::ProposeRequest>) -> Answer<v1::Document> {
        let (caller, v1::ProposeRequest { branch, path, text, note }) =
            (caller(&request, Right::Write)?, request.into_inner());
        document(json!(self.propose_file(&self.named_branch(&caller, branch).await?, &path, text, &note).await?))
    }

    async fn propose_fixes(&self, request: Request<v1::FixRequest>) -> Answer<v1::Document> {
        let run = self.allowed(&request, Right::Write, &request.get_ref().run).await?;
        document(json!(
            Self::propose_fixes(self, &caller(&request, Right::Write)?, &run, request.into_inner().branch).await?
        ))
    }

    async fn pull(&self, request: Request<v1::PullRequest>) -> Answer<v1::PulledFiles> {
        let (caller, v1::PullRequest { branch, only_sources }) = (caller(&request, Right::Read)?, request.into_inner());
        let v1::BranchRef { project, branch } = branch.unwrap_or_default();
        let project = self.project_for(&caller, Some(project)).await?;
        let (main, set) =
            self.main_and_set(&mut *self.store.connection().await?, &project, change_set_key(&branch)).await?;
        let (mut files, mut bases) = (set.overlay(&main).0, main.versions());
        for (path, proposal) in set.proposals.iter().filter(|(_, proposal)| !proposal.is_rejected()) {
            bases.remove(path);
            bases.extend(proposal.base.clone().map(|base| (path.clone(), base)));
        }
        // `reprise.yaml` may hold a password or a header's value.
        let may_configure = caller.token.role.has(Right::Write);
        files.retain(|path, _| kind_of(path).map_or(!only_sources, |kind| may_configure || kind != FileKind::Config));
        Ok(Response::new(v1::PulledFiles { files, bases }))
    }

    async fn list(&self, request: Request<v1::ProjectRef>) -> Answer<v1::Document> {
        let project = self.project_for(&caller(&request, Right::Read)?, Some(request.into_inner().project)).await?;
        document(json!(self.store.change_sets(&project).await?))
    }

    async fn get(&self, request: Request<v1::BranchRef>) -> Answer<v1::Document> {
        let caller = caller(&request, Right::Read)?;
        let overview: Overview = self.overview(&self.named_branch(&caller, Some(request.into_inner())).await?).await?;
        document(json!(overview.for_role(caller.token.role)))
    }

    async fn decide(&self, request: Request<v1::DecideRequest>) -> Answer<v1::Document> {
        let (caller, v1::DecideRequest { branch, decision, proposals }) =
            (caller(&request, Right::Write)?, request.into_inner());
        let proposals = Vec::from_iter(
            proposals.iter().map(|(name, seen)| (name.as_str(), Some(seen.as_str()).filter(|seen| !seen.is_empty()))),
        );
        document(json!(Self::decide(self, &self.named_branch(&caller, branch).await?, &decision, &proposals).await?))
    }

    async fn merge(&self, request: Request<v1::BranchRef>) -> Answer<v1::Document> {
        self.end(request, ChangeSetState::Merged).await
    }

    async fn close(&self, request: Request<v1::BranchRef>) -> Answer<v1::Document> {
        self.end(request, ChangeSetState::Closed).await
    }
}

impl Coordinator {
    async fn named_branch<'c>(&self, caller: &'c Caller, named: Option<v1::BranchRef>) -> crate::Result<Branch<'c>> {
        let v1::BranchRef { project, branch } = named.unwrap_or_default();
        self.branch(caller, project, branch).await
    }

    async fn end(&self, request: Request<v1::BranchRef>, state: ChangeSetState) -> Answer<v1::Document> {
        let caller = caller(&request, Right::Write)?;
        document(json!(self.end_set(&self.named_branch(&caller, Some(request.into_inner())).await?, state).await?))
    }
}
