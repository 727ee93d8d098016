//! Tokens, and the sessions of the web app that are opened with them.

mod caller;

pub use caller::{Caller, Token};

use crate::clock::now;
use crate::db::{Database, all, execute, first, rows, to_json, values};
use crate::error::{Error, Result};
use crate::names::{check_name, random_name};
use crate::vault;
use reprise_domain::access::{ProjectScope, TokenRole};
use reprise_language::secret::Secret;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::time::Instant;

/// How long a token that was revoked at another coordinator may still work here.
const REMEMBERED: Duration = Duration::from_secs(1);
pub const SESSION_SECONDS: i64 = 7 * 24 * 3600;
const TOKENS: &str = "SELECT id, name, role, projects AS scope, created_at, revoked_at FROM tokens";

rows!(Token { id, name, role, scope, created_at, revoked_at });

pub struct Auth {
    db: Database,
    /// The tokens that were recently found valid, keyed by their hashes.
    recent: Mutex<HashMap<String, (Token, Instant)>>,
}

/// A token that has just been made. Its text cannot be shown again.
pub struct NewToken {
    pub id: String,
    pub text: Secret,
}

impl Auth {
    pub fn new(db: Database) -> Self {
        Self { db, recent: Mutex::default() }
    }

    pub async fn identify(&self, token: &str) -> Result<Caller> {
        let hash = hash(token);
        Ok(Caller { token: self.look_up(&hash).await?, hash: Some(hash) })
    }

    /// Fails if the caller's token has since been revoked. Long calls, such as watching a run, check this repeatedly.
    pub async fn reconfirm(&self, caller: &Caller) -> Result<()> {
        match &caller.hash {
            Some(hash) => self.look_up(hash).await.map(drop),
            None => Ok(()),
        }
    }

    /// Opens a web session and returns the value of its cookie. Revoking the caller's token also ends the session.
    pub async fn begin_session(&self, caller: &Caller) -> Result<Secret> {
        let session = vault::random_secret();
        let row =
            values![hash(session.expose()), caller.hash.clone().unwrap_or_default(), now() + SESSION_SECONDS * 1000];
        execute(&self.db.pool, "DELETE FROM sessions WHERE expires_at < $1", values![now()]).await?;
        execute(&self.db.pool, "INSERT INTO sessions VALUES ($1, $2, $3)", row).await?;
        Ok(session)
    }

    pub async fn resume_session(&self, session: &str) -> Result<Option<Caller>> {
        let sql = "SELECT token_hash FROM sessions WHERE hash = $1 AND expires_at > $2";
        let found: Option<String> = first(&self.db.pool, sql, values![hash(session), now()]).await?;
        let Some(hash) = found else { return Ok(None) };
        match self.look_up(&hash).await {
            Err(Error::Unauthenticated(_)) => Ok(None),
            token => Ok(Some(Caller { token: token?, hash: Some(hash) })),
        }
    }

    pub async fn end_session(&self, session: &str) -> Result<()> {
        execute(&self.db.pool, "DELETE FROM sessions WHERE hash = $1", values![hash(session)]).await.map(drop)
    }

    pub async fn create_token(
        &self,
        caller: &Caller,
        name: &str,
        role: TokenRole,
        scope: ProjectScope,
    ) -> Result<NewToken> {
        check_name("token's name", name)?;
        scope.projects().try_for_each(|project| check_name("project", project))?;
        if !caller.token.scope.includes(&scope) {
            return Err(Error::Forbidden("a token can only make tokens for its own projects: name them".to_owned()));
        }
        let token = Token::new(random_name(10), name, role, scope);
        let text = new_text();
        self.add(&token, &text, false).await?;
        Ok(NewToken { id: token.id, text })
    }

    /// Stores `given` as an admin token, unless it is already known. If none is given and no token exists yet, creates
    /// an admin token and returns its text.
    pub async fn first_token(&self, given: Option<&Secret>) -> Result<Option<Secret>> {
        let admin = |id| Token::new(id, "admin", TokenRole::Admin, ProjectScope::default());
        if let Some(given) = given {
            return self.add(&admin(random_name(10)), given, false).await.map(|_| None);
        }
        // Two coordinators that start together both use the id `first`, so only one of them creates a token.
        let text = new_text();
        Ok(self.add(&admin("first".to_owned()), &text, true).await?.then_some(text))
    }

    /// Revokes the token whose id or name is `which`. The last admin token for all projects takes `force`.
    pub async fn revoke_token(&self, caller: &Caller, which: &str, force: bool) -> Result<()> {
        let mut live = self.tokens(caller).await?;
        live.retain(|token| token.revoked_at.is_none());
        let token = match Vec::from_iter(live.iter().filter(|token| token.id == which || token.name == which))[..] {
            [] => return Err(Error::NotFound(format!("there is no live token `{which}`"))),
            [token] => token,
            _ => return Err(Error::Invalid(format!("several tokens are named `{which}`: give the id of one"))),
        };
        if !force && token.is_the_last_admin(&live) {
            return Err(Error::Invalid(format!(
                "`{which}` is the last admin token, so nobody could make another. Make one first, or add --force"
            )));
        }
        execute(&self.db.pool, "UPDATE tokens SET revoked_at = $1 WHERE id = $2", values![now(), &token.id]).await?;
        self.recent().clear();
        Ok(())
    }

    /// Returns the tokens whose projects are all within the caller's own scope.
    pub async fn tokens(&self, caller: &Caller) -> Result<Vec<Token>> {
        let mut tokens: Vec<Token> = all(&self.db.pool, &format!("{TOKENS} ORDER BY created_at"), values![]).await?;
        tokens.retain(|token| caller.token.scope.includes(&token.scope));
        Ok(tokens)
    }

    async fn look_up(&self, hash: &str) -> Result<Token> {
        if let Some((token, found_at)) = self.recent().get(hash)
            && found_at.elapsed() < REMEMBERED
        {
            return Ok(token.clone());
        }
        let sql = format!("{TOKENS} WHERE hash = $1 AND revoked_at IS NULL");
        let token: Option<Token> = first(&self.db.pool, &sql, values![hash]).await?;
        let token = token.ok_or(Error::Unauthenticated("the token is unknown or has been revoked"))?;
        self.recent().insert(hash.to_owned(), (token.clone(), Instant::now()));
        Ok(token)
    }

    /// Stores a token. Returns `false` and stores nothing if the token is already known, or if `only_if_first` is set
    /// and any token exists.
    async fn add(&self, token: &Token, text: &Secret, only_if_first: bool) -> Result<bool> {
        let sql = "INSERT INTO tokens (id, name, hash, role, projects, created_at) SELECT $1, $2, $3, $4, $5, $6 \
                   WHERE $7 = 0 OR NOT EXISTS (SELECT 1 FROM tokens) ON CONFLICT DO NOTHING";
        let Token { id, name, role, scope, created_at, .. } = token;
        let row = values![id, name, hash(text.expose()), role.as_str(), to_json(scope)?, *created_at, only_if_first];
        Ok(execute(&self.db.pool, sql, row).await? > 0)
    }

    fn recent(&self) -> MutexGuard<'_, HashMap<String, (Token, Instant)>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn new_text() -> Secret {
    Secret::new(format!("reprise_{}", vault::random_secret().expose()))
}

fn hash(token: &str) -> String {
    vault::hash(token.trim().as_bytes())
}
