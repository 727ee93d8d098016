//! What a visitor means to buy.

use crate::catalogue::Product;
use crate::money::Money;

pub const MAX_QUANTITY: u32 = 99;

#[derive(Clone, Default)]
pub struct Cart {
    pub lines: Vec<Line>,
}

#[derive(Clone)]
pub struct Line {
    pub product: &'static Product,
    pub size: &'static str,
    pub quantity: u32,
}

impl Cart {
    pub fn add(&mut self, new: Line) {
        match self.lines.iter_mut().find(|line| line.is(new.product.slug, new.size)) {
            Some(line) => line.quantity = (line.quantity + new.quantity).min(MAX_QUANTITY),
            None => self.lines.push(new),
        }
    }

    pub fn remove(&mut self, slug: &str, size: &str) {
        self.lines.retain(|line| !line.is(slug, size));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn count(&self) -> u32 {
        self.lines.iter().map(|line| line.quantity).sum()
    }

    pub fn total(&self) -> Money {
        self.lines.iter().map(Line::amount).sum()
    }
}

impl Line {
    pub fn amount(&self) -> Money {
        self.product.price * self.quantity
    }

    fn is(&self, slug: &str, size: &str) -> bool {
        self.product.slug == slug && self.size == size
    }
}
