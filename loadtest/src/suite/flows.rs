//! Five journeys through the shop. Each loads four pages, and none touches another test's data.

use super::BenchStep::{
    CartCount, ClickButton, ClickInRow, ClickLink, DoNotSee, Open, See, SeeHeading, SeeLink, Select, TermShows, Type,
    UrlContains,
};
use super::{BenchStep, BenchTest, STEPS, UNIQUE};
use reprise_shop::catalogue::{PRODUCTS, Product, SIZES};

/// Gives the steps of a journey's nth variation.
type Flow = fn(usize) -> [BenchStep; STEPS];

const FLOWS: [(&str, Flow); 5] =
    [("search", search), ("checkout", checkout), ("remove", remove), ("contact", contact), ("sign-up", sign_up)];

const NAMES: [&str; 4] = ["Ines Duarte", "Tomas Lind", "Marta Okafor", "Kenji Mori"];
const CITIES: [&str; 3] = ["Halifax", "Victoria", "Saskatoon"];
const TOPICS: [&str; 3] = ["A return", "Wholesale", "Something else"];

pub fn generate(count: usize) -> Vec<BenchTest> {
    (0..count)
        .map(|index| {
            let (flow, steps) = pick(&FLOWS, index);
            let variation = index / FLOWS.len();
            BenchTest { flow, number: variation + 1, steps: steps(variation) }
        })
        .collect()
}

fn search(variation: usize) -> [BenchStep; STEPS] {
    let product = product(variation);
    let quantity: u32 = pick(&[2, 3, 4, 5], variation);
    [
        Open("/".to_owned()),
        Type { field: "Search products", value: product.name.to_lowercase() },
        ClickButton("Search"),
        ClickLink(product.name),
        Select { field: "Size", option: pick(&SIZES, variation) },
        Type { field: "Quantity", value: quantity.to_string() },
        ClickButton("Add to cart"),
        CartCount(quantity),
        ClickLink("Cart"),
        TermShows { term: "Total", value: (product.price * quantity).to_string() },
    ]
}

fn checkout(variation: usize) -> [BenchStep; STEPS] {
    let product = product(variation + 3);
    [
        Open(format!("/products/{}", product.slug)),
        ClickButton("Add to cart"),
        CartCount(1),
        ClickLink("Cart"),
        ClickLink("Check out"),
        Type { field: "Full name", value: pick(&NAMES, variation).to_owned() },
        Type { field: "Street", value: format!("{} Mill Lane", variation + 1) },
        Type { field: "City", value: pick(&CITIES, variation).to_owned() },
        ClickButton("Place order"),
        TermShows { term: "Total", value: product.price.to_string() },
    ]
}

fn remove(variation: usize) -> [BenchStep; STEPS] {
    let product = product(variation + 6);
    [
        Open("/".to_owned()),
        ClickLink("Price"),
        UrlContains("sort=price"),
        ClickInRow { button: "Add to cart", row: product.name },
        CartCount(1),
        ClickLink("Cart"),
        SeeLink(product.name),
        ClickInRow { button: "Remove", row: product.name },
        See("Your cart is empty".to_owned()),
        DoNotSee(product.name),
    ]
}

fn contact(variation: usize) -> [BenchStep; STEPS] {
    let topic = pick(&TOPICS, variation);
    [
        Open("/".to_owned()),
        ClickLink("Contact"),
        Type { field: "Full name", value: pick(&NAMES, variation).to_owned() },
        Type { field: "Email", value: format!("customer{variation}@example.test") },
        Select { field: "Topic", option: topic },
        Type { field: "Message", value: format!("Is the {} in stock?", product(variation).name) },
        ClickButton("Send message"),
        TermShows { term: "Topic", value: topic.to_owned() },
        ClickLink("Back to the products"),
        SeeHeading("Products"),
    ]
}

fn sign_up(variation: usize) -> [BenchStep; STEPS] {
    let name = pick(&NAMES, variation);
    [
        Open("/".to_owned()),
        ClickLink("Sign up"),
        Type { field: "Full name", value: name.to_owned() },
        Type { field: "Email", value: format!("customer-{UNIQUE}@example.test") },
        Type { field: "Password", value: format!("pear-saucer-{variation}") },
        ClickButton("Create account"),
        See(format!("Signed in as {name}")),
        ClickLink("Orders"),
        SeeHeading("Your orders"),
        See("You have no orders yet".to_owned()),
    ]
}

fn product(index: usize) -> &'static Product {
    &PRODUCTS[index % PRODUCTS.len()]
}

fn pick<T: Copy>(items: &[T], index: usize) -> T {
    items[index % items.len()]
}
