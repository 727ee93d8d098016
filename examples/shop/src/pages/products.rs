//! The product table and each product's page.

use std::cmp::Reverse;

use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query};
use axum::response::Response;
use serde::Deserialize;

use super::{Choice, choices, not_found, render};
use crate::cart::MAX_QUANTITY;
use crate::catalogue::{self, Product, SIZES};
use crate::visitor::Visitor;

const DEFAULT_SIZE: &str = "Medium";

pub async fn list(Extension(visitor): Extension<Visitor>, Query(listing): Query<Listing>) -> Response {
    let mut products = catalogue::search(&listing.q);
    let (price_order, next_sort) = match listing.sort {
        Sort::Name => ("none", "price"),
        Sort::Price => {
            products.sort_by_key(|product| product.price);
            ("ascending", "price-descending")
        }
        Sort::PriceDescending => {
            products.sort_by_key(|product| Reverse(product.price));
            ("descending", "price")
        }
    };
    render(ListPage { visitor, query: listing.q, products, price_order, next_sort, default_size: DEFAULT_SIZE })
}

pub async fn show(Extension(visitor): Extension<Visitor>, Path(slug): Path<String>) -> Response {
    let Some(product) = catalogue::find(&slug) else {
        return not_found(visitor);
    };
    render(ProductPage { visitor, product, sizes: choices(&SIZES, DEFAULT_SIZE), max_quantity: MAX_QUANTITY })
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Listing {
    q: String,
    sort: Sort,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Sort {
    #[default]
    Name,
    Price,
    PriceDescending,
}

#[derive(Template)]
#[template(path = "products.html")]
struct ListPage {
    visitor: Visitor,
    query: String,
    products: Vec<&'static Product>,
    price_order: &'static str,
    next_sort: &'static str,
    default_size: &'static str,
}

#[derive(Template)]
#[template(path = "product.html")]
struct ProductPage {
    visitor: Visitor,
    product: &'static Product,
    sizes: Vec<Choice>,
    max_quantity: u32,
}
