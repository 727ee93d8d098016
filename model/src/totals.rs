//! Tokens and dollars, as a budget adds them up.

use reprise_language::settings::model::Usage;

#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub tokens: f64,
    pub dollars: f64,
}

impl Totals {
    pub fn with(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self { tokens: join(self.tokens, other.tokens), dollars: join(self.dollars, other.dollars) }
    }
}

impl From<Usage> for Totals {
    fn from(usage: Usage) -> Self {
        Self { tokens: usage.tokens as f64, dollars: usage.cost.unwrap_or(0.0) }
    }
}
