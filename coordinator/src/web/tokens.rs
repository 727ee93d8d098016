//! The page that makes and revokes access tokens.

use super::{PageFrame, PageResult, Visit, render, show};
use crate::auth::Token;
use crate::error::Error;
use askama::Template;
use reprise_domain::access::Right;

#[derive(Template)]
#[template(path = "tokens.html")]
struct TokensPage<'v> {
    frame: PageFrame,
    visit: &'v Visit,
    tokens: Vec<Token>,
    made: Option<String>,
}

impl TokensPage<'_> {
    fn question(&self, token: &Token) -> String {
        question(token, &self.tokens)
    }
}

fn question(token: &Token, all: &[Token]) -> String {
    let warning =
        if token.is_the_last_admin(all) { " It is the last admin token, so nobody could make another." } else { "" };
    format!("Revoke {} for good?{warning}", token.name)
}

pub async fn page(visit: Visit) -> PageResult {
    let services = &visit.services;
    let mut made = None;
    visit.may(Right::Administer)?;
    visit.is_server().then_some(()).ok_or_else(|| Error::NotFound("only a server has tokens".to_owned()))?;
    let tokens = services.auth.tokens(&visit.caller).await?;
    let revoked = tokens.iter().find(|token| [&token.id, &token.name].iter().any(|own| *own == visit.sent("id")));
    if let Some(question) = revoked.and_then(|token| visit.ask_first(&question(token, &tokens))) {
        return question;
    }
    let work = async {
        if visit.sent("do") == "revoke" {
            return services
                .auth
                .revoke_token(&visit.caller, visit.sent("id"), true)
                .await
                .map(|()| "The token is revoked.".to_owned());
        }
        let projects = visit
            .sent("projects")
            .split(',')
            .map(|name| name.trim().to_owned())
            .filter(|name| !name.is_empty())
            .collect();
        let token = services
            .auth
            .create_token(&visit.caller, visit.sent("name"), visit.sent("role").parse()?, projects)
            .await?;
        made = Some(token.text.expose().to_owned());
        Ok("The token is made. It is shown only once, so copy it now.".to_owned())
    };
    let frame = visit.frame("settings", "Tokens", visit.act(Right::Administer, work).await);
    let page = TokensPage { frame, visit: &visit, tokens: services.auth.tokens(&visit.caller).await?, made };
    render(&page.frame, &page)
}
