//! The MCP tools that propose changes to tests. Only a person decides what becomes of a proposal.

use super::{Agent, Reply, ToolError, reply};
use reprise_domain::change_sets::files::ProjectFiles;
use reprise_domain::change_sets::fixes::Fixes;
use reprise_domain::change_sets::overview::Overview;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_proto::v1;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{schemars, tool, tool_router};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Proposing {
    /// Not main
    branch: String,
    /// A test's id, new or existing
    test: String,
    /// The whole file
    yaml: String,
    /// For the reviewer
    note: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Fixing {
    /// A run's id, or `last`
    run: String,
    /// By default the run's
    branch: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct OfBranch {
    branch: String,
}

#[tool_router(router = proposal_tools, vis = "pub(super)")]
impl Agent {
    #[tool(
        description = "Propose a test's whole file on a branch. It is verified only once run_tests passes it on that branch."
    )]
    async fn propose_test(&self, Parameters(Proposing { branch, test, yaml, note }): Parameters<Proposing>) -> Reply {
        reply(self.propose(&branch, &path_of(&self.files(&branch).await?.0, &test), yaml, note).await?)
    }

    #[tool(description = "Draft new words for the steps that a run found outdated, as proposals. It runs nothing.")]
    async fn propose_fixes(&self, Parameters(Fixing { run, branch }): Parameters<Fixing>) -> Reply {
        self.needs_kept_tests().await?;
        let request = v1::FixRequest { run: self.connection.reference(&run).await?.run, branch };
        let Fixes { drafted, left, checks, change_set, .. } =
            self.connection.read(async |wire| wire.changes().propose_fixes(request.clone()).await).await?;
        reply(json!({"drafted": drafted, "left": left, "checks": checks, "change_set": change_set}))
    }

    #[tool(
        description = "Read a branch's proposals: their diffs, the checks that they weaken, whether they are verified, and what a person has decided.",
        annotations(read_only_hint = true)
    )]
    async fn read_change_set(&self, Parameters(OfBranch { branch }): Parameters<OfBranch>) -> Reply {
        let set: Overview =
            self.connection.read(async |wire| wire.changes().get(self.connection.branch(&branch)).await).await?;
        reply(set)
    }
}

impl Agent {
    pub(super) async fn propose(
        &self,
        branch: &str,
        path: &str,
        text: String,
        note: Option<String>,
    ) -> Result<Overview, ToolError> {
        self.needs_kept_tests().await?;
        let note = note
            .map_or_else(|| "by a coding agent".to_owned(), |note| format!("by a coding agent, which says: {note}"));
        let request = v1::ProposeRequest {
            branch: Some(self.connection.branch(branch)),
            path: path.to_owned(),
            text: Some(text),
            note,
        };
        Ok(self.connection.read(async |wire| wire.changes().propose(request.clone()).await).await?)
    }

    pub(super) async fn needs_kept_tests(&self) -> Result<(), ToolError> {
        let elsewhere = "the server does not keep this project's tests, so it takes no proposals: write the file in this folder, or start `reprise mcp` with no server";
        self.files("").await?.1.then_some(()).ok_or(elsewhere.into())
    }
}

/// Returns the path of the test that an agent names by its id or its file. The result is always a test's path, so that
/// an agent cannot propose any other kind of file.
pub fn path_of(files: &ProjectFiles, test: &str) -> String {
    let id = if let Some(FileKind::Test(id)) = kind_of(test) { id } else { test.to_owned() };
    files
        .0
        .keys()
        .find(|path| kind_of(path) == Some(FileKind::Test(id.clone())))
        .cloned()
        .unwrap_or_else(|| format!("{id}.test.yaml"))
}
