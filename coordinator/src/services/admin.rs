//! The `Projects` and `Tokens` services.

use super::{Answer, caller};
use crate::submit::{check_name, check_path};
use crate::{Coordinator, Error};
use reprise_domain::access::Right;
use reprise_domain::submission::Submission;
use reprise_language::files::project;
use reprise_language::suite::Refusal;
use reprise_proto::v1;
use tonic::{Request, Response};

#[tonic::async_trait]
impl v1::projects_server::Projects for Coordinator {
    async fn push(&self, request: Request<v1::ProjectFiles>) -> Answer<v1::Empty> {
        let (caller, v1::ProjectFiles { project, sources, assets, recordings }) =
            (caller(&request, Right::Write)?, request.into_inner());
        check_name("project", &project).and(caller.check_project(&project))?;
        sources.keys().chain(assets.keys()).chain(recordings.keys()).try_for_each(|path| check_path(path))?;
        let files =
            Submission::try_from(v1::SubmitRequest { sources, assets, recordings, ..v1::SubmitRequest::default() })?;
        let check = move || {
            let mut refusal = files.read_recordings().err().unwrap_or_default();
            if project::read(&files.sources, &mut refusal.problems).tests.is_empty() {
                refusal.usage.push("there is no test among the files".to_owned());
            }
            if refusal == Refusal::default() { Ok(files) } else { Err(Error::Invalid(refusal.to_string())) }
        };
        self.store.replace_files(&project, self.off_thread(check).await?).await?;
        self.note_files(&project, &caller.token.name).await?;
        Ok(Response::new(v1::Empty {}))
    }

    async fn set_secret(&self, request: Request<v1::SetSecretRequest>) -> Answer<v1::Empty> {
        let (caller, v1::SetSecretRequest { secret, value }) =
            (caller(&request, Right::Administer)?, request.into_inner());
        let v1::SecretRef { project, name } = secret.unwrap_or_default();
        caller.check_project(&project)?;
        self.keep_secret(&project, &name, value).await?;
        Ok(Response::new(v1::Empty {}))
    }

    async fn delete_secret(&self, request: Request<v1::SecretRef>) -> Answer<v1::Empty> {
        let v1::SecretRef { project, name } = request.get_ref();
        caller(&request, Right::Administer)?.check_project(project)?;
        self.store.delete_secret(project, name).await?;
        Ok(Response::new(v1::Empty {}))
    }

    async fn list_secrets(&self, request: Request<v1::ProjectRef>) -> Answer<v1::SecretNames> {
        let project = &request.get_ref().project;
        caller(&request, Right::Read)?.check_project(project)?;
        Ok(Response::new(v1::SecretNames {
            names: self.store.secrets(project).await?.into_iter().map(|(name, _)| name).collect(),
        }))
    }
}

#[tonic::async_trait]
impl v1::tokens_server::Tokens for Coordinator {
    async fn create(&self, request: Request<v1::Token>) -> Answer<v1::NewToken> {
        let (caller, v1::Token { name, role, projects, .. }) =
            (caller(&request, Right::Administer)?, request.into_inner());
        let (id, token) = self.create_token(&caller, &name, &role, projects.into_iter().collect()).await?;
        Ok(Response::new(v1::NewToken { id, token: token.expose().to_owned() }))
    }

    async fn list(&self, request: Request<v1::Empty>) -> Answer<v1::TokenList> {
        let tokens = self.tokens_of(&caller(&request, Right::Administer)?).await?.into_iter().map(|token| v1::Token {
            projects: token.scope.projects().cloned().collect(),
            role: token.role.as_str().to_owned(),
            id: token.id,
            name: token.name,
            created_at: token.created_at,
            revoked_at: token.revoked_at,
        });
        Ok(Response::new(v1::TokenList { tokens: tokens.collect() }))
    }

    async fn revoke(&self, request: Request<v1::TokenRef>) -> Answer<v1::Empty> {
        self.revoke_token(&caller(&request, Right::Administer)?, &request.get_ref().id).await?;
        Ok(Response::new(v1::Empty {}))
    }
}
