//! Creating an account.

use askama::Template;
use axum::extract::State;
use axum::response::{Redirect, Response};
use axum::{Extension, Form};
use serde::Deserialize;

use super::{is_filled, problems, render};
use crate::accounts::is_email;
use crate::store::Shop;
use crate::visitor::{Visitor, with_session};

pub async fn show(Extension(visitor): Extension<Visitor>) -> Response {
    render(SignUpPage { visitor, form: Registration::default(), problems: Vec::new() })
}

pub async fn submit(
    State(shop): State<Shop>,
    Extension(visitor): Extension<Visitor>,
    Form(form): Form<Registration>,
) -> Response {
    let problems = problems(&[
        (is_filled(&form.name), "Enter your full name"),
        (is_email(&form.email), "Enter a valid email address"),
        (form.password.chars().count() >= 8, "Choose a password of at least 8 characters"),
    ]);
    if !problems.is_empty() {
        return render(SignUpPage { visitor, form, problems });
    }
    let mut store = shop.store();
    match store.accounts.register(&form.name, &form.email, &form.password) {
        Some(account) => with_session(&store.sign_in(&visitor.session, account), Redirect::to("/")),
        None => render(SignUpPage { visitor, form, problems: vec!["That email address already has an account"] }),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Registration {
    name: String,
    email: String,
    password: String,
}

#[derive(Template)]
#[template(path = "sign_up.html")]
struct SignUpPage {
    visitor: Visitor,
    form: Registration,
    problems: Vec<&'static str>,
}
