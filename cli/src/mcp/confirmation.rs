//! A step that may pay, delete or send is taken only once it has been confirmed.

use super::ToolError;
use rmcp::service::ElicitationMode;
use rmcp::{Peer, RoleServer, schemars};
use serde::Deserialize;
use serde_json::json;
use std::cell::RefCell;

/// The confirmation code that was last given out, with the request that it was given for.
#[derive(Default)]
pub struct PendingConfirmations(RefCell<Option<(String, String)>>);

#[derive(Deserialize, schemars::JsonSchema)]
struct Consent {
    /// Let the agent take these steps
    allow: bool,
}

rmcp::elicit_safe!(Consent);

impl PendingConfirmations {
    /// Fails unless the steps are confirmed. If the MCP client can ask its user, only that user's answer counts.
    /// Otherwise the call is refused with a code, which confirms a repeat of the same `request`, once.
    pub async fn demand(
        &self,
        client: &Peer<RoleServer>,
        request: String,
        steps: Vec<String>,
        code: Option<String>,
    ) -> Result<(), ToolError> {
        if steps.is_empty() {
            return Ok(());
        } else if client.supported_elicitation_modes().contains(&ElicitationMode::Form) {
            return match client
                .elicit(format!("An agent asks to take these steps in the application:\n{}", steps.join("\n")))
                .await
            {
                Ok(Some(Consent { allow: true })) => Ok(()),
                _ => Err("Nothing was done: the person has not allowed it.".into()),
            };
        }
        let asked = json!([request, steps]).to_string();
        if code.is_some_and(|code| self.0.take() == Some((code, asked.clone()))) {
            return Ok(());
        }
        let code = format!("{:016x}", fastrand::u64(..));
        self.0.replace(Some((code.clone(), asked)));
        let next = "Nothing was done. Show these steps to your user. Only if they agree, repeat the call with this `confirmation`.";
        Err(json!({"needs_confirmation": steps, "confirmation": code, "next": next}).to_string().into())
    }
}
