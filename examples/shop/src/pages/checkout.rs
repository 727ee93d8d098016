//! The form that turns a cart into an order.

use askama::Template;
use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};

use super::{Choice, choices, is_filled, problems, render};
use crate::money::Money;
use crate::orders::{Delivery, Shipping};
use crate::store::Shop;
use crate::visitor::Visitor;

const COUNTRIES: [&str; 5] = ["Canada", "France", "Japan", "Portugal", "United States"];

pub async fn show(Extension(visitor): Extension<Visitor>) -> Response {
    if visitor.cart.is_empty() {
        return Redirect::to("/cart").into_response();
    }
    let name = visitor.account.as_ref().map(|account| account.name.clone()).unwrap_or_default();
    page(visitor, Delivery { name, ..Delivery::default() }, Vec::new())
}

pub async fn submit(
    State(shop): State<Shop>,
    Extension(visitor): Extension<Visitor>,
    Form(form): Form<Delivery>,
) -> Response {
    let problems = problems(&[
        (is_filled(&form.name), "Enter your full name"),
        (is_filled(&form.street), "Enter your street"),
        (is_filled(&form.city), "Enter your city"),
        (COUNTRIES.contains(&form.country.as_str()), "Choose a country that we deliver to"),
    ]);
    if !problems.is_empty() {
        return page(visitor, form, problems);
    }
    let placed = shop.store().place_order(visitor.owner, form);
    match placed {
        Some(number) => Redirect::to(&format!("/orders/{number}")).into_response(),
        None => Redirect::to("/cart").into_response(),
    }
}

fn page(visitor: Visitor, form: Delivery, problems: Vec<&'static str>) -> Response {
    let countries = choices(&COUNTRIES, &form.country);
    let methods = Shipping::ALL
        .into_iter()
        .map(|method| Method { name: method.name(), cost: method.cost(), chosen: method == form.shipping })
        .collect();
    render(CheckoutPage { visitor, form, countries, methods, problems })
}

#[derive(Template)]
#[template(path = "checkout.html")]
struct CheckoutPage {
    visitor: Visitor,
    form: Delivery,
    countries: Vec<Choice>,
    methods: Vec<Method>,
    problems: Vec<&'static str>,
}

struct Method {
    name: &'static str,
    cost: Money,
    chosen: bool,
}
