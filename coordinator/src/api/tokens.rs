//! The gRPC service `Tokens`, which creates, lists and revokes access tokens.

use super::{Api, RpcResult, caller, respond};
use reprise_domain::access::Right;
use reprise_proto::{Convert, v1};
use tonic::{Request, Response};
#[tonic::async_trait]
impl v1::tokens_server::Tokens for Api {
    async fn create(&self, request: Request<v1::Token>) -> RpcResult<v1::NewToken> {
        let caller = caller(&request, Right::Administer)?;
        let v1::Token { name, role, projects, .. } = request.into_inner();
        let made =
            self.0.auth.create_token(&caller, &name, Convert::from_wire(role)?, projects.into_iter().collect()).await?;
        Ok(Response::new(v1::NewToken { id: made.id, token: made.text.expose().to_owned() }))
    }

    async fn list(&self, request: Request<v1::Empty>) -> RpcResult<v1::TokenList> {
        let tokens =
            self.0.auth.tokens(&caller(&request, Right::Administer)?).await?.into_iter().map(|token| v1::Token {
                projects: token.scope.projects().cloned().collect(),
                role: token.role.to_wire(),
                id: token.id,
                name: token.name,
                created_at: token.created_at,
                revoked_at: token.revoked_at,
            });
        Ok(Response::new(v1::TokenList { tokens: tokens.collect() }))
    }

    async fn revoke(&self, request: Request<v1::TokenRef>) -> RpcResult<v1::Empty> {
        let v1::TokenRef { id, force } = request.get_ref();
        respond(self.0.auth.revoke_token(&caller(&request, Right::Administer)?, id, *force).await?)
    }
}
