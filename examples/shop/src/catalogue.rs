//! What the shop sells.

use crate::money::Money;

#[derive(Debug)]
pub struct Product {
    pub slug: &'static str,
    pub name: &'static str,
    pub category: &'static str,
    pub price: Money,
    pub description: &'static str,
}

pub fn find(slug: &str) -> Option<&'static Product> {
    PRODUCTS.iter().find(|product| product.slug == slug)
}

/// The products with every word of `query` in their name or category.
pub fn search(query: &str) -> Vec<&'static Product> {
    let query = query.to_lowercase();
    PRODUCTS
        .iter()
        .filter(|product| {
            let text = format!("{} {}", product.name, product.category).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        })
        .collect()
}

/// Every product comes in these sizes, at one price.
pub const SIZES: [&str; 3] = ["Small", "Medium", "Large"];

pub static PRODUCTS: &[Product] = &[
    Product {
        slug: "blue-mug",
        name: "Blue mug",
        category: "Kitchen",
        price: Money::cents(1200),
        description: "Stoneware with a deep cobalt glaze and a handle that fits four fingers.",
    },
    Product {
        slug: "copper-pan",
        name: "Copper pan",
        category: "Kitchen",
        price: Money::cents(6400),
        description: "Hammered by hand and lined with tin, for sauces that need watching.",
    },
    Product {
        slug: "glass-jug",
        name: "Glass jug",
        category: "Kitchen",
        price: Money::cents(1850),
        description: "Blown from old bottles, so no two are quite the same green.",
    },
    Product {
        slug: "linen-apron",
        name: "Linen apron",
        category: "Textiles",
        price: Money::cents(2900),
        description: "Washed until soft, with crossed straps and two deep pockets.",
    },
    Product {
        slug: "oak-tray",
        name: "Oak tray",
        category: "Home",
        price: Money::cents(3400),
        description: "Cut from a single board and finished with linseed oil.",
    },
    Product {
        slug: "seed-tin",
        name: "Seed tin",
        category: "Garden",
        price: Money::cents(750),
        description: "Keeps next spring dry and away from the mice.",
    },
    Product {
        slug: "terracotta-pot",
        name: "Terracotta pot",
        category: "Garden",
        price: Money::cents(900),
        description: "Unglazed and frost-proof, with a saucer to match.",
    },
    Product {
        slug: "white-mug",
        name: "White mug",
        category: "Kitchen",
        price: Money::cents(1100),
        description: "Thin porcelain that lets the light through.",
    },
    Product {
        slug: "willow-basket",
        name: "Willow basket",
        category: "Home",
        price: Money::cents(4200),
        description: "Woven tightly enough for logs, laundry or apples.",
    },
    Product {
        slug: "wool-blanket",
        name: "Wool blanket",
        category: "Textiles",
        price: Money::cents(11000),
        description: "Undyed lambswool in a herringbone weave.",
    },
];
