//! The tools that list, read and run tests.

use super::confirmation::CallingClient;
use super::{Agent, Reply, ToolError, reply};
use crate::exit::Exit;
use crate::order::RunOrder;
use reprise_domain::change_sets::files::{self, ProjectFiles};
use reprise_domain::change_sets::listing::list_tests;
use reprise_domain::change_sets::unreviewed::unreviewed_steps;
use reprise_domain::notifications::message::document;
use reprise_language::files::project::{FileKind, kind_of};
use reprise_language::problem::suggest;
use reprise_language::suite::{Context, Selection, SuiteOptions};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{schemars, tool, tool_router};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct OnBranch {
    /// With this branch's proposals
    branch: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReadParameters {
    /// The id or the file of a test, or of shared steps
    id: String,
    /// With this branch's proposals
    branch: Option<String>,
}

#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct RunParameters {
    /// Ids, files or folders. With none, every test
    tests: Vec<String>,
    plan: Option<String>,
    tags: Vec<String>,
    /// Run with this branch's proposals. A pass verifies them
    branch: Option<String>,
    /// From a refusal, once the user has agreed
    confirmation: Option<String>,
}

#[tool_router(router = test_tools, vis = "pub(super)")]
impl Agent {
    #[tool(
        description = "List the project's tests, each with the state of its proposal.",
        annotations(read_only_hint = true)
    )]
    async fn list_tests(&self, Parameters(OnBranch { branch }): Parameters<OnBranch>) -> Reply {
        let branch = branch.unwrap_or_default();
        reply(list_tests(&self.files(&branch).await?.0, self.connection.change_set(&branch).await?.as_ref()))
    }

    #[tool(
        description = "List the shared steps that a test can bring in with `use`.",
        annotations(read_only_hint = true)
    )]
    async fn list_shared_steps(&self, Parameters(OnBranch { branch }): Parameters<OnBranch>) -> Reply {
        let shared = |(path, text): (String, String)| match kind_of(&path)? {
            FileKind::Shared(id) => {
                Some(json!({"id": id, "file": path, "placeholders": reprise_language::placeholder::names(&text)}))
            }
            _ => None,
        };
        reply(
            self.files(&branch.unwrap_or_default()).await?.0.texts().into_iter().filter_map(shared).collect::<Value>(),
        )
    }

    #[tool(description = "Read the YAML of a test or of shared steps.", annotations(read_only_hint = true))]
    async fn read_test(&self, Parameters(ReadParameters { id, branch }): Parameters<ReadParameters>) -> Reply {
        let (all, _) = self.files(&branch.unwrap_or_default()).await?;
        let id_of =
            |path: &str| if let FileKind::Test(id) | FileKind::Shared(id) = kind_of(path)? { Some(id) } else { None };
        let found = all.0.iter().rfind(|(path, _)| id_of(path).is_some_and(|own| own == id || **path == id));
        let (path, content) = found.ok_or_else(|| {
            format!("there is no `{id}`: {}", suggest(&id, all.0.keys().filter_map(|path| id_of(path))))
        })?;
        reply(json!({"file": path, "text": files::text(content)}))
    }

    #[tool(description = "Run tests in a browser, wait for the review, and give the verdict with each test's result.")]
    async fn run_tests(
        &self,
        Parameters(RunParameters { tests, plan, tags, branch, confirmation }): Parameters<RunParameters>,
        client: CallingClient,
    ) -> Reply {
        let selection = Selection { paths: tests, plan, tags, ..Selection::default() };
        let branch = branch.unwrap_or_default();
        let (proposed, is_kept) = self.files(&branch).await?;
        let steps = self.unreviewed_steps(&proposed, &selection).await?;
        self.confirmations.demand(&client, format!("run {branch} {selection:?}"), steps, confirmation).await?;
        reply(self.run(selection, &branch, is_kept).await?)
    }
}

impl Agent {
    /// Returns the branch's files, and whether the coordinator keeps them. If the server keeps no tests, the files are
    /// this folder's.
    pub(super) async fn files(&self, branch: &str) -> Result<(ProjectFiles, bool), ToolError> {
        let kept = ProjectFiles(self.connection.pull(branch, false).await?.files);
        match self.remote.is_set()
            && !kept.0.keys().any(|path| matches!(kind_of(path), Some(FileKind::Test(_) | FileKind::Config)))
        {
            true if self.folder.is_project() => Ok((self.folder.everything()?.1.into(), false)),
            true => Err("the server keeps no tests for this project, and there are none in this folder".into()),
            false => Ok((kept, true)),
        }
    }

    /// Returns the consequential steps, in the chosen tests and those that they need, that are new or differ from main.
    pub(super) async fn unreviewed_steps(
        &self,
        proposed: &ProjectFiles,
        selection: &Selection,
    ) -> Result<Vec<String>, ToolError> {
        Ok(unreviewed_steps(&self.files("").await?.0, proposed, selection)?)
    }

    pub(super) async fn run(&self, selection: Selection, branch: &str, is_kept: bool) -> Result<Value, ToolError> {
        let context = Context {
            branch: Some(branch.to_owned()).filter(|name| !name.is_empty()),
            triggered_by: Some("a coding agent".to_owned()),
            ..Context::default()
        };
        let order = RunOrder::new(SuiteOptions { selection, context, ..self.options.clone() }, &self.folder);
        let mut result = Value::Null;
        let _alone = self.running.lock().await;
        let note = async |_: &_, run: &_| {
            result = document(run, None);
            Ok(Exit::Success)
        };
        RunOrder { is_stored: is_kept, is_attended: false, connection: Some(&self.connection), ..order }
            .carry_out(&self.remote, note)
            .await?;
        Ok(result)
    }
}
