//! Who is calling, and what they may do.

use crate::store::tokens::Token;
use crate::submit::check_name;
use crate::{Coordinator, Error, Result, now, random_name, vault};
use reprise_domain::access::{ProjectScope, Right, TokenRole};
use reprise_language::secret::Secret;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::time::Instant;

/// How long a token that was revoked at another coordinator may still work here.
const REMEMBERED: Duration = Duration::from_secs(1);

const SESSION_SECONDS: i64 = 7 * 24 * 3600;

#[derive(Clone)]
pub struct Caller {
    pub token: Token,
    /// `None` within the process.
    hash: Option<String>,
}

/// The tokens that have lately been found good, by hash.
#[derive(Default)]
pub struct Known(Mutex<HashMap<String, (Token, Instant)>>);

impl Caller {
    /// The process itself.
    pub fn inside() -> Self {
        Self {
            token: new_token(
                &std::env::var("USER").unwrap_or_else(|_| "local".to_owned()),
                TokenRole::Admin,
                ProjectScope::default(),
                String::new(),
            ),
            hash: None,
        }
    }

    /// What a schedule or a webhook starts its runs as.
    pub fn named(name: &str) -> Self {
        Self { token: new_token(name, TokenRole::Member, ProjectScope::default(), String::new()), hash: None }
    }

    pub fn needs(self, right: Right) -> Result<Self> {
        let what = match right {
            _ if self.token.role.has(right) => return Ok(self),
            Right::Read => "read runs",
            Right::Write => "start or change anything",
            Right::Administer => "keep tokens, secrets or connections",
            Right::Work => "take attempts",
        };
        Err(Error::Forbidden(format!("a {} token cannot {what}", self.token.role.as_str())))
    }

    pub fn check_project(&self, project: &str) -> Result<()> {
        match self.token.scope.has(project) {
            true => Ok(()),
            false => Err(Error::Forbidden(format!("the token is not for the project `{project}`"))),
        }
    }

    /// The one project if it is named, and otherwise all of the caller's.
    pub fn narrowed(&self, project: Option<String>) -> Result<ProjectScope> {
        let Some(project) = project else { return Ok(self.token.scope.clone()) };
        self.check_project(&project).map(|()| [project].into_iter().collect())
    }
}

impl Coordinator {
    pub(crate) async fn identify(&self, token: &str) -> Result<Caller> {
        let hash = hash(token);
        Ok(Caller { token: self.look_up(&hash).await?, hash: Some(hash) })
    }

    /// Gives the cookie's value, and for how many seconds it holds. It ends with its token at the latest.
    pub(crate) async fn begin_session(&self, caller: &Caller) -> Result<(Secret, i64)> {
        let (session, token) = (vault::random_secret(), caller.hash.as_deref().unwrap_or_default());
        self.store.add_session(&hash(session.expose()), token, now(), now() + SESSION_SECONDS * 1000).await?;
        Ok((session, SESSION_SECONDS))
    }

    pub(crate) async fn resume(&self, session: &str) -> Result<Option<Caller>> {
        let Some(hash) = self.store.session(&hash(session), now()).await? else { return Ok(None) };
        match self.look_up(&hash).await {
            Err(Error::Unknown(_)) => Ok(None),
            token => Ok(Some(Caller { token: token?, hash: Some(hash) })),
        }
    }

    pub(crate) async fn end_session(&self, session: &str) -> Result<()> {
        self.store.end_session(&hash(session)).await
    }

    /// For a call that lasts.
    pub(crate) async fn reconfirm(&self, caller: &Caller) -> Result<()> {
        match &caller.hash {
            Some(hash) => self.look_up(hash).await.map(drop),
            None => Ok(()),
        }
    }

    async fn look_up(&self, hash: &str) -> Result<Token> {
        let known = self.known().get(hash).filter(|(_, at)| at.elapsed() < REMEMBERED).map(|(token, _)| token.clone());
        if let Some(token) = known {
            return Ok(token);
        }
        let token =
            self.store.live_token(hash).await?.ok_or(Error::Unknown("the token is unknown or has been revoked"))?;
        self.known().insert(hash.to_owned(), (token.clone(), Instant::now()));
        Ok(token)
    }

    /// Gives the token's id, and the token.
    pub(crate) async fn create_token(
        &self,
        caller: &Caller,
        name: &str,
        role: &str,
        scope: ProjectScope,
    ) -> Result<(String, Secret)> {
        let role = TokenRole::from_word(role)
            .ok_or_else(|| Error::Invalid("the role is admin, member, read-only or runner".to_owned()))?;
        check_name("token's name", name)?;
        scope.projects().try_for_each(|project| check_name("project", project))?;
        if !caller.token.scope.includes(&scope) {
            return Err(Error::Forbidden("a token can only make tokens for its own projects: name them".to_owned()));
        }
        let (token, secret) = (new_token(name, role, scope, random_name(10)), new_secret());
        self.store.add_token(&token, &hash(secret.expose()), false).await?;
        Ok((token.id, secret))
    }

    /// Makes `given` an admin token, unless it is known. With none given, makes one if there is no token yet, and gives it.
    pub async fn first_token(&self, given: Option<&Secret>) -> Result<Option<Secret>> {
        // Two coordinators that start together propose the same id, so one of them wins.
        let (id, secret) =
            given.map_or_else(|| ("first".to_owned(), new_secret()), |given| (random_name(10), given.clone()));
        let token = new_token("admin", TokenRole::Admin, ProjectScope::default(), id);
        let is_new = self.store.add_token(&token, &hash(secret.expose()), given.is_none()).await?;
        Ok((is_new && given.is_none()).then_some(secret))
    }

    /// By its id or its name.
    pub(crate) async fn revoke_token(&self, caller: &Caller, which: &str) -> Result<()> {
        let live = self.tokens_of(caller).await?.into_iter().filter(|token| token.revoked_at.is_none());
        match &live.filter(|token| token.id == which || token.name == which).collect::<Vec<_>>()[..] {
            [] => return Err(Error::NotFound(format!("there is no live token `{which}`"))),
            [token] => self.store.revoke_token(&token.id, now()).await?,
            _ => return Err(Error::Invalid(format!("several tokens are named `{which}`: give the id of one"))),
        }
        self.known().clear();
        Ok(())
    }

    /// Those that reach no further than the caller's own.
    pub(crate) async fn tokens_of(&self, caller: &Caller) -> Result<Vec<Token>> {
        Ok(self.store.tokens().await?.into_iter().filter(|token| caller.token.scope.includes(&token.scope)).collect())
    }

    fn known(&self) -> MutexGuard<'_, HashMap<String, (Token, Instant)>> {
        self.known.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn new_token(name: &str, role: TokenRole, scope: ProjectScope, id: String) -> Token {
    Token { id, name: name.to_owned(), role, scope, created_at: now(), revoked_at: None }
}

fn new_secret() -> Secret {
    Secret::new(format!("reprise_{}", vault::random_secret().expose()))
}

fn hash(token: &str) -> String {
    vault::hash(token.trim().as_bytes())
}
