//! A language model as a run uses it, and the limits on models and heals.

use crate::secret::Secret;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use url::Url;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub provider: ModelProvider,
    pub name: String,
    pub url: Url,
    pub key: Option<Secret>,
    pub vision: bool,
    pub price: Option<Price>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelProvider {
    Anthropic,
    OpenAi,
    Compatible,
}

/// A model's prices, in dollars per million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub requests_per_minute: u32,
    pub tokens_per_minute: u32,
    pub in_flight: u32,
    /// The most exchanges with the model that one step may have.
    pub turns: u32,
    /// The timeout of one call to the model.
    pub timeout: Duration,
    pub retries: u32,
    /// The most dollars that one run may spend. `tokens` is the same limit in tokens.
    pub spend: Option<f64>,
    pub tokens: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HealLimits {
    pub per_test: u32,
    /// The number of runs in which a test may make new heals before a person has to look at them.
    pub rounds: u32,
}

crate::worded! {
    /// Which of a project's models a run uses.
    Tier {
        #[default]
        Default = "default",
        Strong = "strong",
        None = "none",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub calls: u32,
    pub tokens: u64,
    /// The estimated cost in dollars, or `None` if no call had a price.
    pub cost: Option<f64>,
}

impl ModelProvider {
    pub const ALL: [(&'static str, Self); 3] =
        [("anthropic", Self::Anthropic), ("openai", Self::OpenAi), ("openai-compatible", Self::Compatible)];

    /// Returns the provider's default URL, and the environment variable that usually holds its key.
    pub fn defaults(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Anthropic => Some(("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY")),
            Self::OpenAi => Some(("https://api.openai.com/v1", "OPENAI_API_KEY")),
            Self::Compatible => None,
        }
    }
}

impl Model {
    /// Returns the usage of one call with these numbers of input and output tokens.
    pub fn usage(&self, input: u64, output: u64) -> Usage {
        let cost = self.price.map(|price| (input as f64 * price.input + output as f64 * price.output) / 1e6);
        Usage { calls: 1, tokens: input + output, cost }
    }
}

impl Default for Limits {
    fn default() -> Self {
        let timeout = Duration::from_secs(60);
        Self {
            requests_per_minute: 60,
            tokens_per_minute: 200_000,
            in_flight: 4,
            turns: 12,
            timeout,
            retries: 4,
            spend: None,
            tokens: 2_000_000,
        }
    }
}

impl Default for HealLimits {
    fn default() -> Self {
        Self { per_test: 3, rounds: 3 }
    }
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let cost = [self.cost, other.cost].into_iter().flatten().reduce(|a, b| a + b);
        Self { calls: self.calls + other.calls, tokens: self.tokens + other.tokens, cost }
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), |a, b| a + b)
    }
}
