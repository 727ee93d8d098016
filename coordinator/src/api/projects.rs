//! The gRPC service `Projects`, which stores a project's files and secrets on a server.

use super::{Api, RpcResult, caller, respond, submission_of};
use reprise_domain::access::Right;
use reprise_proto::v1;
use tonic::{Request, Response};

#[tonic::async_trait]
impl v1::projects_server::Projects for Api {
    async fn push(&self, request: Request<v1::ProjectFiles>) -> RpcResult<v1::Empty> {
        let caller = caller(&request, Right::Write)?;
        let project = request.get_ref().project.clone();
        respond(self.0.projects.push(&caller, &project, submission_of(request.into_inner())).await?)
    }

    async fn set_secret(&self, request: Request<v1::SetSecretRequest>) -> RpcResult<v1::Empty> {
        let caller = caller(&request, Right::Administer)?;
        let v1::SetSecretRequest { secret, value } = request.into_inner();
        let v1::SecretRef { project, name } = secret.unwrap_or_default();
        caller.check_project(&project)?;
        respond(self.0.secrets.set(&project, &name, value).await?)
    }

    async fn delete_secret(&self, request: Request<v1::SecretRef>) -> RpcResult<v1::Empty> {
        let v1::SecretRef { project, name } = request.get_ref();
        caller(&request, Right::Administer)?.check_project(project)?;
        respond(self.0.secrets.delete(project, name).await?)
    }

    async fn list_secrets(&self, request: Request<v1::ProjectRef>) -> RpcResult<v1::SecretNames> {
        let project = &request.get_ref().project;
        caller(&request, Right::Read)?.check_project(project)?;
        Ok(Response::new(v1::SecretNames { names: self.0.secrets.names(project).await? }))
    }
}
