//! Orders that have been placed.

use serde::Deserialize;

use crate::cart::Cart;
use crate::money::Money;

#[derive(Clone)]
pub struct Order {
    pub number: usize,
    pub cart: Cart,
    pub delivery: Delivery,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Delivery {
    pub name: String,
    pub street: String,
    pub city: String,
    pub country: String,
    pub shipping: Shipping,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
pub enum Shipping {
    #[default]
    Standard,
    Express,
}

impl Order {
    pub fn total(&self) -> Money {
        self.cart.total() + self.delivery.shipping.cost()
    }
}

impl Shipping {
    pub const ALL: [Self; 2] = [Self::Standard, Self::Express];

    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "Standard",
            Self::Express => "Express",
        }
    }

    pub fn cost(self) -> Money {
        match self {
            Self::Standard => Money::cents(0),
            Self::Express => Money::cents(900),
        }
    }
}

/// One row for each line of each order. No field holds a visitor's own words, so none needs quoting.
pub fn to_csv(orders: &[Order]) -> String {
    let mut csv = String::from("order,product,size,quantity,amount\r\n");
    for order in orders {
        for line in &order.cart.lines {
            let number = order.number;
            let product = line.product.name;
            let amount = line.amount();
            csv.push_str(&format!("{number},{product},{},{},{amount}\r\n", line.size, line.quantity));
        }
    }
    csv
}
