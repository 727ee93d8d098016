//! One request to a provider.

use crate::retry::CallFailure;
use crate::{EgressPolicy, MAX_OUTPUT_TOKENS, Prompt};
use base64::prelude::{BASE64_STANDARD, Engine};
use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ChatOptions, ChatRequest, ContentPart};
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, Error, ModelIden, ServiceTarget, webc};
use reprise_domain::job::picture_type;
use reprise_language::settings::model::{Model, ModelProvider};
use url::Url;

pub struct Answer {
    pub text: String,
    /// The number of input tokens, if the server counted them.
    pub input: Option<u64>,
    pub output: Option<u64>,
}

pub async fn call(model: &Model, prompt: &Prompt<'_>, egress_policy: &EgressPolicy) -> Result<Answer, CallFailure> {
    let http = egress_policy.client(&model.url).map_err(CallFailure::lasting)?;
    let http = http.build().map_err(|error| CallFailure::lasting(error.to_string()))?;
    let client = Client::builder().with_reqwest(http).build().map_err(trouble)?;
    let adapter = if model.provider == ModelProvider::Anthropic { AdapterKind::Anthropic } else { AdapterKind::OpenAI };
    let target = ServiceTarget {
        endpoint: Endpoint::from_owned(format!("{}/", model.url.as_str().trim_end_matches('/'))),
        auth: AuthData::from_single(model.key.as_ref().map_or("none", |key| key.expose().trim())),
        model: ModelIden::new(adapter, model.name.clone()),
    };
    let message = match prompt.picture {
        None => ChatMessage::user(prompt.message),
        Some(bytes) => {
            let picture = ContentPart::from_binary_base64(picture_type(bytes), BASE64_STANDARD.encode(bytes), None);
            ChatMessage::user(vec![ContentPart::from_text(prompt.message), picture])
        }
    };
    let request = ChatRequest::new(vec![message]).with_system(prompt.system);
    let options = ChatOptions::default().with_max_tokens(MAX_OUTPUT_TOKENS);
    let response = client.exec_chat(target, request, Some(&options)).await.map_err(trouble)?;
    let count = |tokens: Option<i32>| tokens.and_then(|tokens| u64::try_from(tokens).ok());
    Ok(Answer {
        input: count(response.usage.prompt_tokens),
        output: count(response.usage.completion_tokens),
        text: response.into_texts().concat(),
    })
}

/// Converts an error of the client library. Its messages quote whole requests, so none of them is passed on.
fn trouble(error: Error) -> CallFailure {
    match error {
        Error::WebModelCall { webc_error, .. } | Error::WebAdapterCall { webc_error, .. } => match webc_error {
            webc::Error::ResponseFailedStatus { status, body, headers } => {
                CallFailure::from_answer(status.as_u16(), &headers, &body)
            }
            webc::Error::Reqwest(error) if error.is_builder() => {
                CallFailure::lasting("its key or address cannot be sent")
            }
            webc::Error::Reqwest(_) => CallFailure::passing("the connection to it failed"),
            _ => CallFailure::passing("its answer was not whole JSON"),
        },
        _ => CallFailure::lasting("its answer was not in the provider's format"),
    }
}

/// Returns an HTTP client builder for `url`. It bypasses any proxy if the URL is on this machine.
pub fn http_client(url: &Url) -> reqwest::ClientBuilder {
    let builder = reqwest::Client::builder();
    // Plain HTTP needs no certificates, and reading the system's takes longer than a short test.
    let builder = if url.scheme() == "http" { builder.tls_certs_only([]) } else { builder };
    match url.host_str() {
        Some("localhost" | "127.0.0.1" | "[::1]") => builder.no_proxy(),
        _ => builder,
    }
}
