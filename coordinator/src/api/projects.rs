//! The gRPC service `Projects`, which stores a project's files and secrets on a server.

use super::{Api, RpcResult, caller, respond, submission_of};
use reprise_domain::access::Right;
use reprise_domain::change_sets::revisions::SeenFiles;
use reprise_proto::v1;
use tonic::{Request, Response};

const MOST_REVISIONS: u32 = 200;

#[tonic::async_trait]
impl v1::projects_server::Projects for Api {
    async fn push(&self, request: Request<v1::ProjectFiles>) -> RpcResult<v1::Empty> {
        let caller = caller(&request, Right::Write)?;
        let v1::ProjectFiles { project, bases, proposed, force, .. } = request.get_ref();
        let project = project.clone();
        let seen = (!force).then(|| SeenFiles { bases: bases.clone(), proposed: proposed.clone() });
        self.0.projects.push(&caller, &project, submission_of(request.into_inner()), seen).await?;
        respond(self.0.secrets.bind_new(&caller, &project, &self.0.projects.config(&project).await?).await?)
    }

    async fn list_revisions(&self, request: Request<v1::ListRevisionsRequest>) -> RpcResult<v1::RevisionList> {
        let v1::ListRevisionsRequest { project, before } = request.get_ref();
        let project = self.project(&caller(&request, Right::Read)?, project).await?;
        let before = if *before == 0 { u32::MAX } else { *before };
        respond(self.0.projects.revisions(&project, before, MOST_REVISIONS).await?)
    }

    async fn restore(&self, request: Request<v1::RestoreRequest>) -> RpcResult<v1::Empty> {
        let caller = caller(&request, Right::Write)?;
        let v1::RestoreRequest { project, number, latest } = request.into_inner();
        let project = self.project(&caller, &project).await?;
        respond(self.0.projects.restore(&caller, &project, number, latest).await?)
    }

    async fn set_secret(&self, request: Request<v1::SetSecretRequest>) -> RpcResult<v1::Empty> {
        let caller = caller(&request, Right::Administer)?;
        let v1::SetSecretRequest { secret, value } = request.into_inner();
        let v1::SecretRef { project, name } = secret.unwrap_or_default();
        caller.check_project(&project)?;
        respond(self.0.secrets.set(&project, &name, value, &self.0.projects.config(&project).await?).await?)
    }

    async fn delete_secret(&self, request: Request<v1::SecretRef>) -> RpcResult<v1::Empty> {
        let v1::SecretRef { project, name } = request.get_ref();
        caller(&request, Right::Administer)?.check_project(project)?;
        respond(self.0.secrets.delete(project, name).await?)
    }

    async fn allow_origin(&self, request: Request<v1::SecretOrigin>) -> RpcResult<v1::Empty> {
        let v1::SecretRef { project, name } = request.get_ref().secret.clone().unwrap_or_default();
        caller(&request, Right::Administer)?.check_project(&project)?;
        respond(self.0.secrets.allow(&project, &name, &request.get_ref().origin).await?)
    }

    async fn disallow_origin(&self, request: Request<v1::SecretOrigin>) -> RpcResult<v1::Empty> {
        let v1::SecretRef { project, name } = request.get_ref().secret.clone().unwrap_or_default();
        caller(&request, Right::Administer)?.check_project(&project)?;
        respond(self.0.secrets.disallow(&project, &name, &request.get_ref().origin).await?)
    }

    async fn list_secrets(&self, request: Request<v1::ProjectRef>) -> RpcResult<v1::SecretNames> {
        let project = &request.get_ref().project;
        caller(&request, Right::Read)?.check_project(project)?;
        let bindings = self.0.secrets.bindings(project).await?;
        let origins = bindings.iter().flat_map(|(name, binding)| {
            let secret = Some(v1::SecretRef { project: project.clone(), name: name.clone() });
            binding
                .origins
                .iter()
                .map(move |origin| v1::SecretOrigin { secret: secret.clone(), origin: origin.clone() })
        });
        Ok(Response::new(v1::SecretNames { origins: origins.collect(), names: bindings.into_keys().collect() }))
    }
}
