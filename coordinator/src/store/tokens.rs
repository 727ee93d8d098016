//! Tokens, of which only hashes are kept.

use super::sql::{Value, all, execute, values};
use super::{Store, word};
use crate::Result;
use reprise_domain::access::{ProjectScope, TokenRole};

#[derive(Clone, Debug)]
pub struct Token {
    pub id: String,
    pub name: String,
    pub role: TokenRole,
    pub scope: ProjectScope,
    pub created_at: i64,
    pub revoked_at: Option<i64>,
}

impl Store {
    /// Gives `false` if the token is known already, or with `only_if_first` if any is.
    pub async fn add_token(&self, token: &Token, hash: &str, only_if_first: bool) -> Result<bool> {
        let sql = "INSERT INTO tokens (id, name, hash, role, projects, created_at) SELECT $1, $2, $3, $4, $5, $6 \
                   WHERE $7 = 0 OR NOT EXISTS (SELECT 1 FROM tokens) ON CONFLICT DO NOTHING";
        let (role, projects) = (token.role.as_str(), serde_json::to_string(&token.scope)?);
        let values = values![&token.id, &token.name, hash, role, projects, token.created_at, only_if_first];
        Ok(execute(&self.pool, sql, values).await? > 0)
    }

    pub async fn live_token(&self, hash: &str) -> Result<Option<Token>> {
        Ok(self.tokens_where("hash = $1 AND revoked_at IS NULL", values![hash]).await?.pop())
    }

    pub async fn tokens(&self) -> Result<Vec<Token>> {
        self.tokens_where("1 = 1 ORDER BY created_at", values![]).await
    }

    pub async fn revoke_token(&self, id: &str, at: i64) -> Result<()> {
        execute(&self.pool, "UPDATE tokens SET revoked_at = $1 WHERE id = $2", values![at, id]).await.map(drop)
    }

    /// Removes those that have expired, too.
    pub async fn add_session(&self, hash: &str, token_hash: &str, now: i64, expires_at: i64) -> Result<()> {
        execute(&self.pool, "DELETE FROM sessions WHERE expires_at < $1", values![now]).await?;
        execute(&self.pool, "INSERT INTO sessions VALUES ($1, $2, $3)", values![hash, token_hash, expires_at])
            .await
            .map(drop)
    }

    /// The hash of its token.
    pub async fn session(&self, hash: &str, now: i64) -> Result<Option<String>> {
        let sql = "SELECT token_hash FROM sessions WHERE hash = $1 AND expires_at > $2";
        Ok(all::<(String,)>(&self.pool, sql, values![hash, now]).await?.pop().map(|(hash,)| hash))
    }

    pub async fn end_session(&self, hash: &str) -> Result<()> {
        execute(&self.pool, "DELETE FROM sessions WHERE hash = $1", values![hash]).await.map(drop)
    }

    async fn tokens_where(&self, condition: &str, values: Vec<Value>) -> Result<Vec<Token>> {
        let sql = format!("SELECT id, name, role, projects, created_at, revoked_at FROM tokens WHERE {condition}");
        let token =
            |(id, name, role, projects, created_at, revoked_at): (String, String, String, String, i64, Option<i64>)| {
                let (role, scope) = (word("role", &role, TokenRole::from_word)?, serde_json::from_str(&projects)?);
                Ok(Token { id, name, role, scope, created_at, revoked_at })
            };
        all(&self.pool, &sql, values).await?.into_iter().map(token).collect()
    }
}
