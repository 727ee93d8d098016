//! Who is calling, and what they may do.

use crate::clock::now;
use crate::error::{Error, Result};
use reprise_domain::access::{ProjectScope, Right, TokenRole};
/// An access token without its secret text. Only a hash of that text is stored.
#[derive(Clone, Debug)]
pub struct Token {
    pub id: String,
    pub name: String,
    pub role: TokenRole,
    pub scope: ProjectScope,
    pub created_at: i64,
    pub revoked_at: Option<i64>,
}

impl Token {
    pub(super) fn new(id: String, name: &str, role: TokenRole, scope: ProjectScope) -> Self {
        Self { id, name: name.to_owned(), role, scope, created_at: now(), revoked_at: None }
    }

    /// Whether this is the only one of `all` that is a live admin token for every project.
    pub fn is_the_last_admin(&self, all: &[Self]) -> bool {
        let rules_all =
            |token: &&Self| token.revoked_at.is_none() && token.role == TokenRole::Admin && token.scope.is_all();
        all.iter().filter(rules_all).map(|token| &token.id).eq([&self.id])
    }
}

#[derive(Clone)]
pub struct Caller {
    pub token: Token,
    /// The hash of the token's text. A caller inside the process has none.
    pub(super) hash: Option<String>,
}

impl Caller {
    /// Returns the caller that stands for this process itself, which may do anything.
    pub fn inside() -> Self {
        let user = std::env::var("USER").unwrap_or_else(|_| "local".to_owned());
        Self { token: Token::new(String::new(), &user, TokenRole::Admin, ProjectScope::default()), hash: None }
    }

    /// Returns the caller under whose name a schedule or a webhook starts its runs.
    pub fn named(name: &str) -> Self {
        Self { token: Token::new(String::new(), name, TokenRole::Member, ProjectScope::default()), hash: None }
    }

    /// Returns the caller if its role has the right, and fails otherwise.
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

    /// Returns a scope of only the named project or, if none is named, of all the caller's projects.
    pub fn narrowed(&self, project: Option<String>) -> Result<ProjectScope> {
        let Some(project) = project else { return Ok(self.token.scope.clone()) };
        self.check_project(&project).map(|()| [project].into_iter().collect())
    }
}
