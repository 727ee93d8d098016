//! What a scripted model can do with one call.

use std::time::Duration;

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub enum Reply {
    /// Only Reprise knows an element's number, so `ref` may hold some of its fields instead: `{"name": "Save"}`.
    Json(Value),
    Text(&'static str),
    /// Text that ends where the model ran out of tokens.
    CutOff(&'static str),
    /// A 200 whose body ends half-way.
    BrokenBody,
    Fault(Fault),
    Late(Duration, Box<Reply>),
    Hang,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    RateLimited,
    Overloaded,
    Internal,
    BadKey,
    OutOfMoney,
}

impl Reply {
    pub fn click(name: &str) -> Self {
        Self::Json(json!({"do": "click", "ref": {"name": name}}))
    }

    pub fn type_into(name: &str, text: &str) -> Self {
        Self::Json(json!({"do": "type", "ref": {"name": name}, "text": text}))
    }

    pub fn open(address: &str) -> Self {
        Self::Json(json!({"do": "open", "address": address}))
    }

    pub fn heal(name: &str) -> Self {
        Self::Json(json!({"do": "heal", "ref": {"name": name}}))
    }

    pub fn verify(check: &str) -> Self {
        Self::Json(json!({"do": "verify", "checks": [check]}))
    }

    pub fn done() -> Self {
        Self::Json(json!({"do": "done", "depends_on_data": false}))
    }

    pub fn cannot(reason: &str) -> Self {
        Self::Json(json!({"do": "cannot", "reason": reason}))
    }

    pub fn after(self, delay: Duration) -> Self {
        Self::Late(delay, Box::new(self))
    }
}

/// Replaces the description in `ref` by the number that the element has in this prompt.
pub(super) fn with_reference(mut reply: Value, prompt: &Value) -> Value {
    let Some(wanted) = reply["ref"].as_object() else { return reply };
    let mut elements = prompt["page"]["elements"].as_array().into_iter().flatten();
    let Some(element) = elements.find(|element| wanted.iter().all(|(key, value)| element.get(key) == Some(value)))
    else {
        return json!({"do": "cannot", "reason": format!("the script was offered no element like {}", reply["ref"])});
    };
    reply["ref"] = element["ref"].clone();
    reply
}
