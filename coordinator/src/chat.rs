//! A run's chat: questions to a model about its review, and the command that starts a plan.

use crate::auth::Caller;
use crate::clock::now;
use crate::db::{Database, all, execute, to_json, values};
use crate::error::{Error, Result};
use crate::projects::Projects;
use crate::results::Results;
use crate::runs::Runs;
use reprise_domain::results::{Run, Status};
use reprise_domain::review::chat::{self, Exchange, LONGEST_QUESTION, SYSTEM_PROMPT};
use reprise_language::ids::RunId;
use reprise_language::problem::Mistake;
use reprise_language::settings::model::{Limits, Model, Usage};
use reprise_language::suite::{Selection, SuiteOptions};
use reprise_language::text::count;
use reprise_model::{Models, Payer, Prompt};
use std::sync::Arc;

pub struct Chat {
    pub db: Database,
    pub results: Arc<Results>,
    pub projects: Arc<Projects>,
    pub runs: Arc<Runs>,
    pub models: Arc<Models>,
}

impl Chat {
    pub async fn exchanges(&self, run: &RunId) -> Result<Vec<Exchange>> {
        all(&self.db.pool, "SELECT exchange FROM chat WHERE run_id = $1 ORDER BY at", values![run]).await
    }

    /// Answers a question or carries out a command, and adds both to the run's chat.
    pub async fn say(&self, caller: &Caller, run: &Run, question: &str) -> Result<()> {
        if !(1..=LONGEST_QUESTION).contains(&question.chars().count()) {
            return Err(Error::Invalid(format!("a question has 1 to {LONGEST_QUESTION} characters")));
        }
        let config = self.projects.config(&run.project).await?;
        let answered = match chat::command(question, &Vec::from_iter(config.plans.keys().map(String::as_str))) {
            Some((plan, environment)) => self.start_plan(caller, &run.project, plan, environment).await?,
            None => self.ask_model(run, question).await?,
        };
        let exchange = Exchange { by: caller.token.name.clone(), question: question.to_owned(), ..answered };
        execute(&self.db.pool, "INSERT INTO chat VALUES ($1, $2, $3)", values![&run.id, now(), to_json(&exchange)?])
            .await
            .map(drop)
    }

    /// Returns the project's strong model, or else its default model. If neither can be used, the inner error says what
    /// is missing.
    pub async fn model(&self, project: &str) -> Result<std::result::Result<Model, Mistake>> {
        let models = self.projects.config(project).await?.models;
        let Some(declared) = models.strong.or(models.default) else {
            return Ok(Err("no `model` is set in reprise.yaml".into()));
        };
        // Retry at most once, because a person is waiting for the answer.
        let limits = Limits { retries: declared.model.limits.retries.min(1), ..declared.model.limits.clone() };
        let model = Model { limits, ..declared.model };
        let Some(variable) = &declared.key else { return Ok(Ok(model)) };
        let key = match self.projects.store.variable(project, &variable.name, Some(&model.url)).await {
            Err(Error::Invalid(refusal)) => return Ok(Err(refusal.into())),
            key => key?,
        };
        Ok(match key {
            Some(key) => Ok(Model { key: Some(key), ..model }),
            None if self.projects.store.is_folder() => {
                Err(format!("its key {} is not in the environment of `reprise ui`", variable.name).into())
            }
            None => Err(format!("its key {} is not among the project's stored secrets", variable.name).into()),
        })
    }

    async fn start_plan(
        &self,
        caller: &Caller,
        project: &str,
        plan: Option<String>,
        environment: Option<String>,
    ) -> Result<Exchange> {
        let what = plan.clone().unwrap_or_else(|| "all tests".to_owned());
        let options = SuiteOptions {
            selection: Selection { plan, ..Selection::default() },
            environment,
            ..SuiteOptions::default()
        };
        let started = self.results.head(&self.runs.start(caller, project, options, None).await?).await?;
        let tests = count(self.results.all_tests(&started.id).await?.len(), "test");
        let answer = format!("Started {what} on {}, with {tests}.", started.environment);
        Ok(Exchange { answer, started: Some(started.id), ..Exchange::default() })
    }

    async fn ask_model(&self, run: &Run, question: &str) -> Result<Exchange> {
        let model = self
            .model(&run.project)
            .await?
            .map_err(|why| Error::Invalid(format!("a question needs a model, and {why}")))?;
        let run = Run { tests: self.results.all_tests(&run.id).await?, ..run.clone() };
        let mut tests = Vec::new();
        for test in self.results.whole_tests(&run.id, &chat::relevant(&run, question)).await?.into_values() {
            let telling =
                test.attempts.iter().rfind(|attempt| attempt.status == Status::Failed).or(test.attempts.last());
            let trace = self.results.trace(&telling.map(|attempt| attempt.id.clone()).unwrap_or_default()).await?;
            tests.push((test, trace));
        }
        let message = chat::message(&run, &tests, &self.exchanges(&run.id).await?, question);
        let prompt = Prompt { system: SYSTEM_PROMPT, message: &message, picture: None };
        let payer = Payer { run: &run.id, spent: Usage::default() };
        let said = self.models.ask(&model, payer, &prompt, &mut Usage::default()).await;
        let (answer, links) = chat::hear(&run, &said.map_err(|why| Error::Invalid(why.to_string()))?);
        Ok(Exchange { answer, links, ..Exchange::default() })
    }
}
