//! The tools that read a run, correct its verdict, and manage what was learned.

use super::confirmation::CallingClient;
use super::{Agent, Reply, ToolError, pictured, reply};
use reprise_domain::change_sets::overview::Overview;
use reprise_domain::corrections::records::{LearnedLesson, MarkRecord};
use reprise_domain::corrections::{MarkKind, Receipt};
use reprise_domain::notifications::message::document;
use reprise_domain::results::Run;
use reprise_language::lessons::Lesson;
use reprise_proto::v1::evidence_ref::{OfStep, What};
use reprise_proto::v1::forgotten::Outcome;
use reprise_proto::{Convert, v1};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{schemars, tool, tool_router};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct OfRun {
    /// A run's id, or `last`
    run: String,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct OfTest {
    /// A run's id, or `last`
    run: String,
    /// A test's id
    test: String,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct OfEvidence {
    /// A run's id, or `last`
    run: String,
    /// A test's id
    test: String,
    /// Counted from 1. By default the one that failed, or else the last
    step: Option<u32>,
    /// Counted from 1. By default the last that failed, or else the last
    attempt: Option<usize>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Marking {
    /// A run's id, or `last`
    run: String,
    test: String,
    /// Counted from 1
    step: u32,
    /// false-fail, false-pass or confirmed-bug
    kind: String,
    /// Why
    note: Option<String>,
    /// The check that the step should make, or only the text that it should expect
    corrected_expectation: Option<String>,
    /// The action that the step should take, or that a check needs before it
    corrected_action: Option<String>,
    /// From a refusal, once the user has agreed
    confirmation: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct OfLesson {
    /// From list_lessons
    id: String,
    /// From a refusal, once the user has agreed
    confirmation: Option<String>,
}

#[tool_router(router = result_tools, vis = "pub(super)")]
impl Agent {
    #[tool(description = "List the latest runs.", annotations(read_only_hint = true))]
    async fn list_runs(&self) -> Reply {
        let line = |run: &Run| json!({"run": run.id, "result": run.title(), "tests": crate::report::tally(run), "branch": run.context.branch, "commit": run.context.commit});
        reply(self.connection.list(20).await?.iter().map(line).collect::<Value>())
    }

    #[tool(
        description = "Read a run's review: its verdict, its findings and each test's result.",
        annotations(read_only_hint = true)
    )]
    async fn read_review(&self, Parameters(OfRun { run }): Parameters<OfRun>) -> Reply {
        reply(document(&self.connection.run(&run).await?, None))
    }

    #[tool(
        description = "Explain why one test did not pass: the cause, the evidence for it, and what to do.",
        annotations(read_only_hint = true)
    )]
    async fn diagnose(&self, Parameters(OfTest { run, test }): Parameters<OfTest>) -> Reply {
        let run = self.connection.run(&run).await?;
        let test = run.test_named(&test)?;
        let review = run.review.as_ref().ok_or("the run has no review yet")?;
        let attempts = test.attempts.iter().map(|attempt| json!({"status": attempt.status, "hypothesis": attempt.hypothesis, "failed_step": attempt.failed_step()}));
        reply(
            json!({"status": test.status, "reason": test.reason, "diagnosis": review.diagnosis(&test.id), "attempts": Value::from_iter(attempts)}),
        )
    }

    #[tool(
        description = "Read one step's evidence: its screenshot if it has one, its requests, the console, and how its element was chosen.",
        annotations(read_only_hint = true)
    )]
    async fn read_evidence(
        &self,
        Parameters(OfEvidence { run, test, step, attempt }): Parameters<OfEvidence>,
    ) -> Reply {
        let run = self.connection.run(&run).await?;
        let attempts = &run.test_named(&test)?.attempts;
        let usual = || attempts.iter().rfind(|attempt| attempt.failed_step().is_some()).or(attempts.last());
        let attempt = attempt
            .map_or_else(usual, |number| attempts.get(number.checked_sub(1)?))
            .ok_or("the test has no such attempt")?;
        let usual = || attempt.failed_step().or(attempt.steps.iter().rfind(|step| !step.clean_up));
        let step = step
            .map_or_else(usual, |number| attempt.steps.iter().find(|step| step.number == number))
            .ok_or("the attempt has no such step")?;
        let json = self
            .connection
            .evidence(What::Step(OfStep { attempt: attempt.id.to_string(), number: step.number }))
            .await?;
        let mut evidence: serde_json::Map<String, Value> =
            serde_json::from_slice(&json).map_err(|error| error.to_string())?;
        // These fields only serve to judge the step again by rule, and are many times the size of the rest.
        evidence.retain(|field, _| !["checks", "heals", "controls"].contains(&field.as_str()));
        let picture = futures::future::OptionFuture::from(
            step.picture.clone().map(|key| self.connection.evidence(What::Key(key))),
        )
        .await;
        pictured(json!({"step": step, "evidence": evidence}), picture.transpose()?)
    }

    #[tool(
        description = "Say what marking a step's result would change, and change nothing.",
        annotations(read_only_hint = true)
    )]
    async fn preview_mark(&self, Parameters(marking): Parameters<Marking>) -> Reply {
        self.mark(marking, true).await
    }

    #[tool(
        description = "Mark a step's result as wrong, or its bug as real. Preview it first. Its fix is a proposal, on the run's branch or else on `repairs`."
    )]
    async fn apply_mark(&self, Parameters(marking): Parameters<Marking>, client: CallingClient) -> Reply {
        let Marking { run, test, step, kind, corrected_expectation, corrected_action, confirmation, .. } = &marking;
        let what = format!(
            "mark step {step} of {test} in run {run} {kind}, to say {}",
            json!([corrected_expectation, corrected_action])
        );
        self.confirm_unless_proposed(&client, what, confirmation.clone()).await?;
        self.mark(marking, false).await
    }

    #[tool(description = "List a run's marks, and what each changed.", annotations(read_only_hint = true))]
    async fn list_marks(&self, Parameters(OfRun { run }): Parameters<OfRun>) -> Reply {
        let run = self.connection.reference(&run).await?;
        let answer: Vec<MarkRecord> =
            self.connection.read(async |wire| wire.marks().history(run.clone()).await).await?;
        reply(answer)
    }

    #[tool(description = "List what repairs and marks have taught.", annotations(read_only_hint = true))]
    async fn list_lessons(&self) -> Reply {
        let lessons: Vec<LearnedLesson> =
            self.connection.read(async |wire| wire.marks().list_lessons(self.connection.project_ref()).await).await?;
        reply(lessons)
    }

    #[tool(description = "Propose to undo a lesson, on the branch `repairs`.")]
    async fn forget_lesson(
        &self,
        Parameters(OfLesson { id, confirmation }): Parameters<OfLesson>,
        client: CallingClient,
    ) -> Reply {
        let propose = self.confirm_unless_proposed(&client, format!("forget the lesson {id}"), confirmation).await?;
        let lesson = v1::LessonRef { project: self.connection.branch("").project, id, propose };
        match self.connection.call(async |wire| wire.marks().forget(lesson.clone()).await).await?.outcome {
            Some(Outcome::Lesson(lesson)) => reply(Lesson::from_wire(lesson)?),
            Some(Outcome::ChangeSet(set)) => reply(Overview::from_wire(set)?),
            None => Err("the server's answer is of an unknown kind".into()),
        }
    }
}

impl Agent {
    /// Returns whether a change to lessons will be a proposal. If not, it first demands confirmation, because on a
    /// server that does not keep the tests, a lesson applies to every run at once with no review.
    async fn confirm_unless_proposed(
        &self,
        client: &CallingClient,
        what: String,
        code: Option<String>,
    ) -> Result<bool, ToolError> {
        let is_kept = self.files("").await.is_ok_and(|(_, is_kept)| is_kept);
        let steps = Vec::from_iter((!is_kept).then(|| format!("{what}, which holds for everyone's runs at once")));
        self.confirmations.demand(client, what, steps, code).await.map(|()| is_kept)
    }

    async fn mark(
        &self,
        Marking { run, test, step, kind, note, corrected_expectation: expectation, corrected_action: action, .. }: Marking,
        preview: bool,
    ) -> Reply {
        let request = v1::MarkRequest {
            run: self.connection.reference(&run).await?.run,
            note: note.unwrap_or_default(),
            test,
            step,
            kind: kind.parse::<MarkKind>()?.to_wire(),
            expectation,
            action,
            preview,
            propose: true,
        };
        let answer: Receipt = self.connection.read(async |wire| wire.marks().mark(request.clone()).await).await?;
        reply(answer)
    }
}
