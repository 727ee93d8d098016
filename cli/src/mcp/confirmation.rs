//! A step that may pay, delete or send is taken only once it has been confirmed.

use super::ToolError;
use rmcp::handler::server::common::FromContextPart;
use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::{InputRequiredResult, InputResponses, ProtocolVersion};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, schemars};
use serde::Deserialize;
use serde_json::json;
use std::cell::RefCell;

const CONSENT: &str = "consent";
const NOT_ALLOWED: &str = "Nothing was done: the person has not allowed it.";

/// The confirmation code that was last given out, with the request that it was given for.
#[derive(Default)]
pub struct PendingConfirmations(RefCell<Option<(String, String)>>);

/// The MCP client that has called a tool.
pub struct CallingClient {
    context: RequestContext<RoleServer>,
    /// If the call repeats one that needed input: the state that was handed out, and the person's answers.
    answered: Option<(String, InputResponses)>,
}

#[derive(Deserialize, schemars::JsonSchema)]
struct Consent {
    /// Let the agent take these steps
    allow: bool,
}

rmcp::elicit_safe!(Consent);

impl<S> FromContextPart<ToolCallContext<'_, S>> for CallingClient {
    fn from_context_part(call: &mut ToolCallContext<S>) -> Result<Self, ErrorData> {
        let answered = call.request_state.take().zip(call.input_responses.take());
        Ok(Self { context: call.request_context.clone(), answered })
    }
}

impl PendingConfirmations {
    /// Fails unless the steps are confirmed. If the MCP client can ask its user, only that user's answer counts.
    /// Otherwise the call is refused with a code, which confirms a repeat of the same `request`, once.
    pub async fn demand(
        &self,
        client: &CallingClient,
        request: String,
        steps: Vec<String>,
        code: Option<String>,
    ) -> Result<(), ToolError> {
        if steps.is_empty() {
            return Ok(());
        }
        let asked = json!([request, steps]).to_string();
        let elicitation = client.context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
        if elicitation.is_some_and(|modes| modes.supports_form()) {
            let question = format!("An agent asks to take these steps in the application:\n{}", steps.join("\n"));
            return self.ask_the_person(client, asked, question).await;
        } else if code.is_some_and(|code| self.redeem(code, &asked)) {
            return Ok(());
        }
        let next = "Nothing was done. Show these steps to your user. Only if they agree, repeat the call with this `confirmation`.";
        Err(json!({"needs_confirmation": steps, "confirmation": self.issue(asked), "next": next}).to_string().into())
    }

    async fn ask_the_person(&self, client: &CallingClient, asked: String, question: String) -> Result<(), ToolError> {
        if client.context.protocol_version().is_none_or(|version| version < ProtocolVersion::V_2026_07_28) {
            let is_allowed = matches!(client.context.peer.elicit(question).await, Ok(Some(Consent { allow: true })));
            return is_allowed.then_some(()).ok_or_else(|| NOT_ALLOWED.into());
        }
        // From this version on a server sends no requests. It answers with its question, and the client calls again.
        if let Some((state, answers)) = &client.answered
            && self.redeem(state.clone(), &asked)
        {
            let allows =
                |answer: &serde_json::Value| answer["action"] == "accept" && answer["content"]["allow"] == true;
            return answers.get(CONSENT).is_some_and(allows).then_some(()).ok_or_else(|| NOT_ALLOWED.into());
        }
        let allow = json!({"type": "boolean", "description": "Let the agent take these steps"});
        let schema = json!({"type": "object", "properties": {"allow": allow}, "required": ["allow"]});
        let form = json!({"mode": "form", "message": question, "requestedSchema": schema});
        let requests = serde_json::from_value(json!({CONSENT: {"method": "elicitation/create", "params": form}}));
        let requests = requests.map_err(|error| error.to_string())?;
        Err(ToolError::NeedsInput(InputRequiredResult::new(Some(requests), Some(self.issue(asked))).into()))
    }

    fn issue(&self, asked: String) -> String {
        let code = format!("{:016x}", fastrand::u64(..));
        self.0.replace(Some((code.clone(), asked)));
        code
    }

    fn redeem(&self, code: String, asked: &str) -> bool {
        self.0.take().is_some_and(|issued| issued.0 == code && issued.1 == asked)
    }
}
