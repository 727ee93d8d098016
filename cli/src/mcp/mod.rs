//! `reprise mcp`: tools for a coding agent. None of them accepts, merges or pushes to main.

mod confirmation;
mod proposals;
mod results;
mod session;
mod suite;

use crate::arguments::{Mcp, Remote};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::signals::Interrupts;
use base64::prelude::*;
use reprise_language::problem::Mistake;
use reprise_language::suite::SuiteOptions;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::tool::{IntoCallToolResult, ToolCallContext};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorCode, Implementation,
    InputRequiredResult, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt, tool_handler};
use serde::Serialize;
use serde_json::Value;
use std::sync::Arc;
use tokio::sync::Mutex;

const SKILL: &str = include_str!("../../../integrations/skill/SKILL.md");
/// Marks an error that carries a question. It never leaves this process.
const NEEDS_INPUT: ErrorCode = ErrorCode(1);

struct Agent {
    folder: Folder,
    remote: Remote,
    connection: Client,
    /// The environment and the base URL that the person who started `reprise mcp` has chosen.
    options: SuiteOptions,
    session: Arc<Mutex<Option<session::OpenSession>>>,
    confirmations: confirmation::PendingConfirmations,
    /// Held during a run, so that runs go one at a time. They share one coordinator, and would otherwise take each
    /// other's runners.
    running: Mutex<()>,
    tools: ToolRouter<Self>,
}

/// Why a tool has not done its work.
enum ToolError {
    /// The words are for the agent to read and act on.
    Refused(String),
    /// The client is to ask its user, and call again.
    NeedsInput(Box<InputRequiredResult>),
}

type Reply = Result<CallToolResult, ToolError>;

pub async fn serve(Mcp { env, base_url, skill }: Mcp, remote: &Remote) -> Result<Exit, CommandError> {
    if skill {
        crate::report::to_stdout(SKILL.trim_end());
        return Ok(Exit::Success);
    }
    let folder = Folder::find(&[])?;
    if !remote.is_set() && !folder.is_project() {
        return Err(CommandError::Usage(
            "there is no project here: start it in a project's folder, or with --server".to_owned(),
        ));
    }
    let mut interrupts = Interrupts::listen()?;
    let session = Arc::default();
    let agent = Agent {
        connection: Client::open(remote, &folder).await?,
        remote: remote.clone(),
        options: SuiteOptions { environment: env, base_url, ..SuiteOptions::default() },
        session: Arc::clone(&session),
        confirmations: Default::default(),
        running: Mutex::default(),
        tools: Agent::test_tools() + Agent::result_tools() + Agent::session_tools() + Agent::proposal_tools(),
        folder,
    };
    // This runs in a `LocalSet`, because a runner's futures cannot move between threads.
    let work = async {
        let serving = async {
            agent
                .serve(rmcp::transport::stdio())
                .await
                .map_err(CommandError::unable)?
                .waiting()
                .await
                .map_err(CommandError::unable)
        };
        let ended = tokio::select! { ended = serving => ended.map(|_| Exit::Success), _ = interrupts.next() => Ok(Exit::Interrupted) };
        if let Some(open) = session.try_lock().ok().and_then(|mut open| open.take()) {
            open.end().await;
        }
        ended
    };
    tokio::task::LocalSet::new().run_until(work).await
}

#[tool_handler(router = self.tools)]
impl ServerHandler for Agent {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        match self.tools.call(ToolCallContext::new(self, request, context)).await {
            Err(ErrorData { code: NEEDS_INPUT, data: Some(question), .. }) => serde_json::from_value(question)
                .map(CallToolResponse::InputRequired)
                .map_err(|error| ErrorData::internal_error(error.to_string(), None)),
            answer => answer,
        }
    }

    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools().build();
        let instructions = SKILL.rsplit("---\n").next().unwrap_or_default();
        ServerConfig::new(tools)
            .with_server_info(Implementation::new("reprise", reprise_proto::VERSION))
            .with_instructions(instructions.trim())
    }
}

fn reply(value: impl Serialize) -> Reply {
    pictured(serde_json::json!(value), None)
}

fn pictured(value: Value, picture: Option<Vec<u8>>) -> Reply {
    let picture = picture
        .map(|bytes| ContentBlock::image(BASE64_STANDARD.encode(&bytes), reprise_domain::job::picture_type(&bytes)));
    Ok(CallToolResult::success([ContentBlock::text(value.to_string())].into_iter().chain(picture).collect()))
}

impl IntoCallToolResult for ToolError {
    fn into_call_tool_result(self) -> Result<CallToolResponse, ErrorData> {
        match self {
            Self::Refused(why) => Ok(CallToolResult::error(vec![ContentBlock::text(why)]).into()),
            // The router takes only a finished result from a tool's error, so `call_tool` unpacks this one.
            Self::NeedsInput(question) => Err(ErrorData::new(NEEDS_INPUT, "", Some(serde_json::json!(question)))),
        }
    }
}

impl From<CommandError> for ToolError {
    fn from(failure: CommandError) -> Self {
        Self::Refused(failure.message())
    }
}

impl From<String> for ToolError {
    fn from(why: String) -> Self {
        Self::Refused(why)
    }
}

impl From<&str> for ToolError {
    fn from(why: &str) -> Self {
        Self::Refused(why.to_owned())
    }
}

impl From<Mistake> for ToolError {
    fn from(mistake: Mistake) -> Self {
        Self::Refused(mistake.into())
    }
}

impl From<tonic::Status> for ToolError {
    fn from(status: tonic::Status) -> Self {
        CommandError::from(status).into()
    }
}
