//! Signing in and out.

use askama::Template;
use axum::extract::State;
use axum::response::{Redirect, Response};
use axum::{Extension, Form};
use serde::Deserialize;

use super::render;
use crate::store::Shop;
use crate::visitor::{Visitor, with_session};

pub async fn show(Extension(visitor): Extension<Visitor>) -> Response {
    render(SignInPage { visitor, email: String::new(), problems: Vec::new() })
}

pub async fn submit(
    State(shop): State<Shop>,
    Extension(visitor): Extension<Visitor>,
    Form(form): Form<Credentials>,
) -> Response {
    let mut store = shop.store();
    match store.accounts.authenticate(&form.email, &form.password) {
        Some(account) => with_session(&store.sign_in(&visitor.session, account), Redirect::to("/")),
        None => render(SignInPage { visitor, email: form.email, problems: vec!["The email or password is wrong"] }),
    }
}

pub async fn sign_out(State(shop): State<Shop>, Extension(visitor): Extension<Visitor>) -> Redirect {
    shop.store().sign_out(&visitor.session);
    Redirect::to("/")
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Credentials {
    email: String,
    password: String,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage {
    visitor: Visitor,
    email: String,
    problems: Vec<&'static str>,
}
