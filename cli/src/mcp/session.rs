//! A browser on this machine in which an agent tries sentences one after another, and keeps those that worked.

use super::confirmation::CallingClient;
use super::proposals::path_of;
use super::{Agent, Reply, ToolError, pictured, reply};
use reprise_domain::change_sets::files::ProjectFiles;
use reprise_domain::change_sets::set::MAIN_BRANCHES;
use reprise_domain::consequence::consequential;
use reprise_domain::failure::FailureDetail;
use reprise_domain::lineage::Lineage;
use reprise_domain::results::StepResult;
use reprise_domain::submission::Submission;
use reprise_engine::{Engine, SessionReply, SessionRequest};
use reprise_language::files::edit::set_steps;
use reprise_language::problem::Mistake;
use reprise_language::secret::Secret;
use reprise_language::sentence::Direct;
use reprise_language::suite::{self, RecordedPlan, Selection, Suite, SuiteOptions};
use reprise_language::test::Test;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{schemars, tool, tool_router};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

const NO_SESSION: &str = "there is no session: call start_session first";

pub struct OpenSession {
    draft: Draft,
    requests: mpsc::Sender<SessionRequest>,
    /// The task that holds the browser. Its result says why the browser has gone.
    browser: JoinHandle<Result<(), reprise_runner::SessionEnded>>,
}

/// The test that is being written, made of the steps that have worked so far.
struct Draft {
    branch: String,
    path: String,
    /// The text of the test's file, whose steps are to be replaced.
    source: String,
    kept: Vec<Value>,
    /// How many steps `kept` comes to, with shared steps expanded.
    length: usize,
    /// The sentences whose elements have turned out to be consequential: they may pay, delete or send.
    grave: Vec<String>,
    project: Submission,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Starting {
    /// The id of the test to write. An existing one keeps all but its steps
    test: String,
    /// The branch to propose it on. Not main
    branch: String,
    /// A new test's name
    name: Option<String>,
    /// A new test's role, which the browser starts signed in as
    role: Option<String>,
    /// From a refusal, once the user has agreed
    confirmation: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Trying {
    /// Each a sentence such as `I click "Save"`, or a step's keys such as {"use": "sign-in"}. Give a click together with the answer to its dialog
    steps: Vec<Value>,
    /// From a refusal, once the user has agreed
    confirmation: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Keeping {
    /// For the reviewer
    note: Option<String>,
    /// From a refusal, once the user has agreed
    confirmation: Option<String>,
}

#[tool_router(router = session_tools, vis = "pub(super)")]
impl Agent {
    #[tool(
        description = "Open a blank browser in which to write one test, in place of any earlier session. The tests that it needs are run first."
    )]
    async fn start_session(
        &self,
        Parameters(Starting { test, branch, name, role, confirmation }): Parameters<Starting>,
        client: CallingClient,
    ) -> Reply {
        let mut open = self.session.lock().await;
        if branch.is_empty() || MAIN_BRANCHES.contains(&branch.as_str()) {
            return Err("name a branch other than main, for the proposal to be reviewed on".into());
        }
        self.needs_kept_tests().await?;
        let (files, _) = self.files(&branch).await?;
        let path = path_of(&files, &test);
        let config = files.read().0.config.unwrap_or_default();
        let mut project = Submission {
            options: SuiteOptions {
                selection: Selection { paths: vec![path.clone()], ..Selection::default() },
                ..self.options.clone()
            },
            ..files.into()
        };
        project.variables = config
            .variables()
            .filter_map(|name| Some((name.to_owned(), Secret::new(std::env::var(name).ok()?))))
            .collect();
        let fields = [("name", name), ("role", role)]
            .into_iter()
            .filter_map(|(field, value)| Some(format!("{field}: {}\n", json!(value?))));
        let draft = Draft {
            source: project.sources.get(&path).cloned().unwrap_or_else(|| fields.collect()),
            kept: Vec::new(),
            length: 0,
            grave: Vec::new(),
            branch,
            path,
            project,
        };
        let (suite, own) = draft.prepare(&[json!("I reload the page")])?;
        let needed = Selection { paths: own.upstream().map(ToString::to_string).collect(), ..Selection::default() };
        let steps = if needed.paths.is_empty() {
            Vec::new()
        } else {
            self.unreviewed_steps(&draft.project.clone().into(), &needed).await?
        };
        self.confirmations
            .demand(&client, format!("start {} {}", draft.branch, draft.path), steps, confirmation)
            .await?;
        futures::future::OptionFuture::from(open.take().map(OpenSession::end)).await;
        let engine = Engine::new(self.folder.launch(), Default::default());
        let project = draft.project.clone();
        let (requests, heard) = mpsc::channel(1);
        let browser = tokio::task::spawn_local(async move {
            let held = reprise_runner::hold_session(&engine, &suite, own, &project, heard).await;
            engine.close().await;
            held
        });
        *open = Some(OpenSession { draft, requests, browser });
        run_in_session(&mut open, Vec::new(), false).await?;
        reply(json!({"next": r#"Call try_steps, starting with a step such as I open "/"."#}))
    }

    #[tool(
        description = "Take steps in the session's browser, up to the first that fails, and show the page. Those that work are kept."
    )]
    async fn try_steps(
        &self,
        Parameters(Trying { steps, confirmation }): Parameters<Trying>,
        client: CallingClient,
    ) -> Reply {
        let mut open = self.session.lock().await;
        let draft = &open.as_ref().ok_or(NO_SESSION)?.draft;
        let ends = (1..=steps.len())
            .map(|count| Ok(draft.prepare(&steps[..count])?.1.steps.len() - draft.length))
            .collect::<Result<Vec<_>, ToolError>>()?;
        let all = draft.prepare(&steps)?.1.steps;
        let first = draft.length;
        let needs_a_run = |step: &&reprise_language::test::Step| {
            step.sentence.asset().is_some()
                || matches!(step.sentence.direct(), Some(Direct::Query { .. } | Direct::AwaitMail { .. }))
        };
        if let Some(step) = all[first..].iter().find(needs_a_run) {
            return Err(format!(
                "a session has no files, database or mailbox, so use propose_test and run_tests for: {}",
                step.text
            )
            .into());
        }
        let grave = BTreeMap::from_iter(draft.grave_in(&all, first).chain(consequential(&all, first)));
        self.confirmations
            .demand(
                &client,
                json!(["try", draft.path, draft.kept, steps]).to_string(),
                grave.values().cloned().collect(),
                confirmation,
            )
            .await?;
        let SessionReply { steps: results, page, .. } = run_in_session(
            &mut open,
            (first..all.len()).map(|at| (all[at].clone(), grave.contains_key(&at))).collect(),
            false,
        )
        .await?;
        let worked = results.iter().take_while(|result| result.failure.is_none()).count();
        let draft = &mut open.as_mut().ok_or(NO_SESSION)?.draft;
        let is_grave = |result: &StepResult| {
            result.failure.as_ref().is_some_and(|failure| failure.detail == FailureDetail::Unconfirmed)
        };
        draft.grave.extend(
            all[first..]
                .iter()
                .zip(&results)
                .filter(|(_, result)| is_grave(result))
                .map(|(step, _)| step.bound.clone()),
        );
        for (step, end) in steps.into_iter().zip(ends).filter(|(_, end)| *end <= worked) {
            draft.kept.push(step);
            draft.length = first + end;
        }
        let result = |result: &StepResult| json!({"text": result.text, "status": result.status, "note": result.note, "failure": result.failure});
        reply(json!({"steps": Value::from_iter(results.iter().map(result)), "kept": draft.kept, "page": page}))
    }

    #[tool(
        description = "Show the session's page: its text, its controls and a screenshot.",
        annotations(read_only_hint = true)
    )]
    async fn see_page(&self) -> Reply {
        let SessionReply { page, picture, .. } =
            run_in_session(&mut *self.session.lock().await, Vec::new(), true).await?;
        pictured(page, picture)
    }

    #[tool(
        description = "End the session, propose its steps as the test, and verify that exact version by running it from its start in a new browser."
    )]
    async fn keep_session(
        &self,
        Parameters(Keeping { note, confirmation }): Parameters<Keeping>,
        client: CallingClient,
    ) -> Reply {
        let mut open = self.session.lock().await;
        let draft = &open.as_ref().ok_or(NO_SESSION)?.draft;
        if draft.kept.is_empty()
            || !draft
                .prepare(&[])?
                .1
                .steps
                .iter()
                .any(|step| !step.optional && (step.sentence.is_check() || step.is_under_then))
        {
            return Err(r#"the session has confirmed nothing yet: try a check such as I see "Saved""#.into());
        }
        let branch = draft.branch.clone();
        let path = draft.path.clone();
        let text = set_steps(&draft.source, &draft.kept);
        let own = draft.prepare(&[])?.1;
        let mut proposed: ProjectFiles = self.files(&branch).await?.0;
        proposed.put(&path, Some(text.clone().into_bytes()));
        // The tests that need this test are run too, as part of verifying it.
        let tests = proposed.read().0.tests;
        let downstream = Lineage::downstream(tests.values());
        let paths = downstream.reach([&own.id]).into_iter().map(|id| tests[id].about.file.clone()).collect();
        let selection = Selection { paths, ..Selection::default() };
        let mut steps = self.unreviewed_steps(&proposed, &selection).await?;
        steps.extend(draft.grave_in(&own.steps, 0).map(|(_, step)| step));
        self.confirmations
            .demand(&client, json!(["keep", branch, path, text]).to_string(), steps, confirmation)
            .await?;
        self.propose(&branch, &path, text, note).await?;
        futures::future::OptionFuture::from(open.take().map(OpenSession::end)).await;
        let run = self.run(selection, &branch, true).await?;
        let proposal = self
            .connection
            .change_set(&branch)
            .await?
            .into_iter()
            .flat_map(|set| set.proposals)
            .find(|proposal| proposal.path == path);
        let next = if proposal.is_some() {
            "Tell your user. Only a person can accept and merge it."
        } else {
            "These are the steps that main has, so nothing is proposed."
        };
        reply(json!({"proposal": proposal, "run": run, "next": next}))
    }

    #[tool(description = "Close the session's browser, and propose nothing.")]
    async fn end_session(&self) -> Reply {
        self.session.lock().await.take().ok_or(NO_SESSION)?.end().await;
        reply(json!({"ended": true}))
    }
}

impl OpenSession {
    /// Closes the session. If it had already ended with an error, returns the reason.
    pub async fn end(self) -> Option<String> {
        drop(self.requests);
        self.browser.await.ok()?.err().map(|why| why.to_string())
    }
}

async fn run_in_session(
    open: &mut Option<OpenSession>,
    steps: Vec<(reprise_language::test::Step, bool)>,
    wants_a_picture: bool,
) -> Result<SessionReply, ToolError> {
    let (reply, seen) = oneshot::channel();
    let _ = open.as_ref().ok_or(NO_SESSION)?.requests.send(SessionRequest { steps, wants_a_picture, reply }).await;
    match seen.await {
        Ok(seen) => Ok(seen),
        Err(_) => {
            Err(format!("the session has ended: {}", open.take().ok_or(NO_SESSION)?.end().await.unwrap_or_default())
                .into())
        }
    }
}

impl Draft {
    fn grave_in(&self, steps: &[reprise_language::test::Step], first: usize) -> impl Iterator<Item = (usize, String)> {
        let grave = steps.iter().enumerate().skip(first).filter(|(_, step)| self.grave.contains(&step.bound));
        grave.map(|(at, step)| (at, format!("{}: its element may pay, delete or send", step.bound)))
    }

    /// Returns the suite, and the draft's test within it, as they would be with the steps in `more` added. The suite is
    /// checked as it would be for a run.
    fn prepare(&self, more: &[Value]) -> Result<(Suite, Test), ToolError> {
        let mut sources = self.project.sources.clone();
        sources.insert(self.path.clone(), set_steps(&self.source, &[&self.kept, more].concat()));
        let suite = suite::prepare(&sources, &self.project.options, &Uploads(&self.project))
            .map_err(|refusal| refusal.to_string())?;
        let own = suite.tests.iter().find(|test| test.about.file == self.path).cloned();
        Ok((suite, own.ok_or("that is not a test's id")?))
    }
}

/// A view of a project in which every upload is assumed to exist, since a local project's uploads are not pulled with
/// its other files.
struct Uploads<'p>(&'p Submission);

impl suite::Surroundings for Uploads<'_> {
    fn variable(&self, name: &str) -> Option<Secret> {
        self.0.variable(name)
    }

    fn asset(&self, _: &str) -> Result<(), Mistake> {
        Ok(())
    }

    fn recorded_plans(&self, test: &Test) -> Vec<RecordedPlan> {
        self.0.recorded_plans(test)
    }
}
