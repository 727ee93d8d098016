//! The cart's page, and the endpoint that the script adds products through.

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{Redirect, Response};
use axum::{Extension, Form, Json};
use serde::{Deserialize, Serialize};

use super::render;
use crate::cart::{Line, MAX_QUANTITY};
use crate::catalogue::{self, SIZES};
use crate::store::Shop;
use crate::visitor::Visitor;

pub async fn show(Extension(visitor): Extension<Visitor>) -> Response {
    render(CartPage { visitor })
}

pub async fn add(
    State(shop): State<Shop>,
    Extension(visitor): Extension<Visitor>,
    Json(addition): Json<Addition>,
) -> (StatusCode, Json<Reply>) {
    let line = match addition.to_line() {
        Ok(line) => line,
        Err(message) => {
            return (StatusCode::UNPROCESSABLE_ENTITY, Json(Reply { count: visitor.cart.count(), message }));
        }
    };
    let message = format!("Added {} to your cart", line.product.name);
    let mut store = shop.store();
    let cart = store.cart_mut(visitor.owner);
    cart.add(line);
    (StatusCode::OK, Json(Reply { count: cart.count(), message }))
}

pub async fn remove(
    State(shop): State<Shop>,
    Extension(visitor): Extension<Visitor>,
    Form(removal): Form<Removal>,
) -> Redirect {
    shop.store().cart_mut(visitor.owner).remove(&removal.product, &removal.size);
    Redirect::to("/cart")
}

pub async fn empty(State(shop): State<Shop>, Extension(visitor): Extension<Visitor>) -> Redirect {
    shop.store().take_cart(&visitor.owner);
    Redirect::to("/cart")
}

#[derive(Deserialize)]
pub struct Addition {
    product: String,
    size: String,
    quantity: u32,
}

impl Addition {
    fn to_line(&self) -> Result<Line, String> {
        let product = catalogue::find(&self.product).ok_or("We do not sell that product")?;
        let size = SIZES.into_iter().find(|size| *size == self.size).ok_or("We do not sell that size")?;
        if !(1..=MAX_QUANTITY).contains(&self.quantity) {
            return Err(format!("Choose a quantity from 1 to {MAX_QUANTITY}"));
        }
        Ok(Line { product, size, quantity: self.quantity })
    }
}

#[derive(Serialize)]
pub struct Reply {
    count: u32,
    message: String,
}

#[derive(Deserialize)]
pub struct Removal {
    product: String,
    size: String,
}

#[derive(Template)]
#[template(path = "cart.html")]
struct CartPage {
    visitor: Visitor,
}
