//! An order's confirmation, and an account's history.

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Redirect, Response};

use super::{not_found, render};
use crate::orders::{Order, to_csv};
use crate::store::Shop;
use crate::visitor::Visitor;

pub async fn show(
    State(shop): State<Shop>,
    Extension(visitor): Extension<Visitor>,
    Path(number): Path<usize>,
) -> Response {
    let orders = shop.store().orders(&visitor.owner);
    match orders.into_iter().find(|order| order.number == number) {
        Some(order) => render(OrderPage { visitor, order }),
        None => not_found(visitor),
    }
}

pub async fn list(State(shop): State<Shop>, Extension(visitor): Extension<Visitor>) -> Response {
    if visitor.account.is_none() {
        return Redirect::to("/sign-in").into_response();
    }
    let orders = shop.store().orders(&visitor.owner);
    render(HistoryPage { visitor, orders })
}

pub async fn download(State(shop): State<Shop>, Extension(visitor): Extension<Visitor>) -> Response {
    if visitor.account.is_none() {
        return Redirect::to("/sign-in").into_response();
    }
    let orders = shop.store().orders(&visitor.owner);
    let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, "attachment; filename=orders.csv")];
    (headers, to_csv(&orders)).into_response()
}

#[derive(Template)]
#[template(path = "order.html")]
struct OrderPage {
    visitor: Visitor,
    order: Order,
}

#[derive(Template)]
#[template(path = "orders.html")]
struct HistoryPage {
    visitor: Visitor,
    orders: Vec<Order>,
}
