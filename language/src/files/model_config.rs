//! The `model` and `heal` sections of `reprise.yaml`.

use super::config::{parse_base_url, required, secret};
use super::fields::{Named, Reader, parse_duration};
use super::yaml::YamlNode;
use crate::problem::Mistake;
use crate::settings::model::{HealLimits, Limits, Model, ModelProvider, Price};

#[derive(Clone, Debug, Default)]
pub struct DeclaredModels {
    pub default: Option<DeclaredModel>,
    pub strong: Option<DeclaredModel>,
}

#[derive(Clone, Debug)]
pub struct DeclaredModel {
    /// The model's settings. Its API key is not filled in until a run looks it up.
    pub model: Model,
    /// The environment variable that holds the model's API key.
    pub key: Option<Named>,
}

pub fn models(reader: &mut Reader, node: &YamlNode) -> DeclaredModels {
    let fields = reader.fields(node, "`model`", &["default", "strong", "limits"]);
    required(reader, fields.get("default"), &node.place, "default");
    let limits = fields.get("limits").map(|node| limits(reader, node)).unwrap_or_default();
    let mut tier = |name: &str| model(reader, fields.get(name)?, &limits);
    DeclaredModels { default: tier("default"), strong: tier("strong") }
}

fn model(reader: &mut Reader, node: &YamlNode, limits: &Limits) -> Option<DeclaredModel> {
    let fields = reader.fields(node, "a model", &["provider", "name", "url", "key", "vision", "price"]);
    let provider = required(reader, fields.get("provider"), &node.place, "provider")
        .and_then(|node| reader.choice(node, "`provider`", &ModelProvider::ALL));
    let name = required(reader, fields.get("name"), &node.place, "name").and_then(|node| reader.text(node, "`name`"));
    let url = reader.parsed(fields.get("url"), "`url`", parse_base_url);
    let key = fields.get("key").map(|node| secret(reader, node));
    let vision = reader.flag(fields.get("vision"), "`vision`").unwrap_or(false);
    let price = fields.get("price").and_then(|node| price(reader, node));
    if limits.spend.is_some() && !fields.contains_key("price") {
        reader.report(
            &node.place,
            "`spend` cannot be kept to without this model's price",
            "add `price: {input: …, output: …}` in dollars a million tokens",
        );
    }
    let (usual_url, usual_key) = provider?.defaults().unzip();
    let url = url.or_else(|| usual_url?.parse().ok());
    if url.is_none() {
        required(reader, fields.get("url"), &node.place, "url");
    }
    // The provider's default key variable is not used with a custom `url`, so that the key never goes to another host.
    let usual_key = usual_key
        .filter(|_| !fields.contains_key("url"))
        .map(|name| Named { name: name.to_owned(), place: node.place.clone() });
    let model = Model { provider: provider?, name: name?, url: url?, key: None, vision, price, limits: limits.clone() };
    Some(DeclaredModel { model, key: key.or(usual_key) })
}

fn price(reader: &mut Reader, node: &YamlNode) -> Option<Price> {
    let fields = reader.fields(node, "`price`", &["input", "output"]);
    let mut side = |name: &str| {
        required(reader, fields.get(name), &node.place, name);
        reader.parsed(fields.get(name), "a price", dollars)
    };
    let input = side("input");
    let output = side("output");
    Some(Price { input: input?, output: output? })
}

fn limits(reader: &mut Reader, node: &YamlNode) -> Limits {
    let known =
        ["requests_per_minute", "tokens_per_minute", "in_flight", "turns", "timeout", "retries", "spend", "tokens"];
    let fields = reader.fields(node, "`limits`", &known);
    let usual = Limits::default();
    let mut number = |name: &str, least: u32| {
        reader.parsed(fields.get(name), &format!("`{name}`"), |text| whole_number(text, least))
    };
    Limits {
        requests_per_minute: number("requests_per_minute", 1).unwrap_or(usual.requests_per_minute),
        tokens_per_minute: number("tokens_per_minute", 1).unwrap_or(usual.tokens_per_minute),
        in_flight: number("in_flight", 1).unwrap_or(usual.in_flight),
        turns: number("turns", 1).unwrap_or(usual.turns),
        retries: number("retries", 0).unwrap_or(usual.retries),
        tokens: number("tokens", 1).unwrap_or(usual.tokens),
        timeout: reader.parsed(fields.get("timeout"), "`timeout`", parse_duration).unwrap_or(usual.timeout),
        spend: reader.parsed(fields.get("spend"), "`spend`", dollars),
    }
}

pub fn heal_limits(reader: &mut Reader, node: &YamlNode) -> HealLimits {
    let fields = reader.fields(node, "`heal`", &["per_test", "rounds"]);
    let usual = HealLimits::default();
    HealLimits {
        per_test: reader
            .parsed(fields.get("per_test"), "`per_test`", |text| whole_number(text, 0))
            .unwrap_or(usual.per_test),
        rounds: reader.parsed(fields.get("rounds"), "`rounds`", |text| whole_number(text, 1)).unwrap_or(usual.rounds),
    }
}

fn whole_number(text: &str, least: u32) -> Result<u32, Mistake> {
    text.replace('_', "")
        .parse()
        .ok()
        .filter(|number| *number >= least)
        .ok_or_else(|| format!("use a whole number from {least}, with no separators").into())
}

fn dollars(text: &str) -> Result<f64, Mistake> {
    let amount = text.trim_start_matches('$').parse::<f64>().ok().filter(|amount| amount.is_finite() && *amount >= 0.0);
    amount.ok_or_else(|| "use dollars with a decimal point, such as 2.50".into())
}
