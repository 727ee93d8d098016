//! The shop's addresses, and what its pages have in common.

mod cart;
mod checkout;
mod contact;
mod orders;
mod products;
mod sign_in;
mod sign_up;

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};

use crate::store::Shop;
use crate::visitor::Visitor;

pub fn routes() -> Router<Shop> {
    Router::new()
        .route("/", get(products::list))
        .route("/products/{slug}", get(products::show))
        .route("/api/cart", post(cart::add))
        .route("/cart", get(cart::show))
        .route("/cart/remove", post(cart::remove))
        .route("/cart/empty", post(cart::empty))
        .route("/checkout", get(checkout::show).post(checkout::submit))
        .route("/orders", get(orders::list))
        .route("/orders.csv", get(orders::download))
        .route("/orders/{number}", get(orders::show))
        .route("/sign-in", get(sign_in::show).post(sign_in::submit))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/sign-up", get(sign_up::show).post(sign_up::submit))
        .route("/contact", get(contact::show).post(contact::submit))
        .fallback(|Extension(visitor): Extension<Visitor>| async move { not_found(visitor) })
}

fn render(page: impl Template) -> Response {
    match page.render() {
        Ok(html) => Html(html).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

/// The messages of the rules that a form breaks.
fn problems(rules: &[(bool, &'static str)]) -> Vec<&'static str> {
    rules.iter().filter(|(holds, _)| !holds).map(|(_, message)| *message).collect()
}

fn is_filled(field: &str) -> bool {
    !field.trim().is_empty()
}

/// One option of a `select`.
struct Choice {
    name: &'static str,
    chosen: bool,
}

fn choices(names: &[&'static str], chosen: &str) -> Vec<Choice> {
    names.iter().map(|&name| Choice { name, chosen: name == chosen }).collect()
}

#[derive(Template)]
#[template(path = "not_found.html")]
struct NotFoundPage {
    visitor: Visitor,
}

fn not_found(visitor: Visitor) -> Response {
    (StatusCode::NOT_FOUND, render(NotFoundPage { visitor })).into_response()
}
