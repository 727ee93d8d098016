//! A small server-rendered shop for Reprise to test. Its state lives in memory and it takes no payment.

pub mod catalogue;
pub mod money;

mod accounts;
mod assets;
mod cart;
mod orders;
mod pages;
mod store;
mod visitor;

use axum::{Router, middleware};

pub use accounts::{DEMO_EMAIL, DEMO_PASSWORD};

/// The whole shop, with state of its own: the demo account, and no carts or orders.
pub fn app() -> Router {
    let shop = store::Shop::default();
    let identify = middleware::from_fn_with_state(shop.clone(), visitor::identify);
    pages::routes().layer(identify).with_state(shop).merge(assets::routes())
}
