//! How well a configured model does free-form tasks in the demo shop.

use crate::agent::{AgentOutcome, AgentTrial, Kind, TASKS};
use crate::folder::{self, BenchFolder};
use crate::loopback::Server;
use crate::reprise::{BenchProject, Reprise, RunJson};
use anyhow::{Context, Result, ensure};
use clap::Args;
use reprise_shop::{DEMO_EMAIL, DEMO_PASSWORD};
use std::fs;
use std::path::PathBuf;

#[derive(Args)]
pub struct AgentOptions {
    /// A YAML file that holds only the `model:` block of a reprise.yaml
    #[arg(long, value_name = "FILE")]
    config: PathBuf,

    /// The tier to measure
    #[arg(long, default_value = "default", value_parser = ["default", "strong"], value_name = "TIER")]
    model: String,

    /// Write the project to this folder and keep it, with its recordings and evidence
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

pub async fn run(reprise: &Reprise, options: AgentOptions) -> Result<()> {
    let model =
        fs::read_to_string(&options.config).with_context(|| format!("cannot read {}", options.config.display()))?;
    let workspace = BenchFolder::new(options.keep)?;
    let shop = Server::start(reprise_shop::app()).await?;
    let project = BenchProject { folder: workspace.join("agent"), base_url: shop.url(), tests: TASKS.len() };
    // A recording from an earlier run would answer in the model's place.
    ensure!(!project.folder.exists(), "{} exists; remove it or keep this run elsewhere", project.folder.display());
    write_project(&project, &model)?;

    eprintln!("running {} tasks", TASKS.len());
    let report = reprise.report(&project, &["--model", options.model.as_str()]).await?;
    let trials = TASKS.iter().map(|task| AgentTrial::judge(task, &report.tests)).collect::<Result<Vec<_>>>()?;

    println!("{}\n\n| Task | Outcome | Detail |\n|---|---|---|", summary(&trials, &report));
    for trial in &trials {
        println!("{}", trial.row());
    }
    ensure!(count(&trials, AgentOutcome::FalsePass) == 0, "a false claim passed");
    let unanswered = count(&trials, AgentOutcome::NoAnswer);
    ensure!(unanswered == 0, "the figures are incomplete: the model did not answer in {unanswered} of the tasks");
    Ok(())
}

fn write_project(project: &BenchProject, model: &str) -> Result<()> {
    // The model comes first, so that an error in it has the line number of the user's own file.
    let settings = format!(
        "{model}
project: agent
environments:
  local:
    base_url: {}
    variables: {{email: {DEMO_EMAIL}, password: {DEMO_PASSWORD}}}
",
        project.base_url
    );
    folder::write(&project.folder.join("reprise.yaml"), &settings)?;
    for task in TASKS {
        folder::write(&project.folder.join(format!("{}.test.yaml", task.name)), &task.test_text())?;
    }
    Ok(())
}

/// False claims stay out of the success rate, since a model that can do nothing would get them all right.
fn summary(trials: &[AgentTrial<'_>], report: &RunJson) -> String {
    let claims = trials.iter().filter(|trial| trial.task.kind == Kind::FalseClaim).count();
    let succeeded = count(trials, AgentOutcome::Succeeded);
    let possible = trials.len() - claims;
    let rate = 100.0 * succeeded as f64 / possible as f64;
    let cost = report.model_cost.map_or_else(|| "no price set".to_owned(), |dollars| format!("${dollars:.4}"));
    let passed = count(trials, AgentOutcome::FalsePass);
    let calls = report.model_calls;
    let tokens = report.model_tokens;
    format!(
        "| Success | False passes | Calls | Tokens | Cost |\n|---|---|---|---|---|\n\
         | {succeeded} of {possible} ({rate:.0}%) | {passed} of {claims} | {calls} | {tokens} | {cost} |"
    )
}

fn count(trials: &[AgentTrial<'_>], outcome: AgentOutcome) -> usize {
    trials.iter().filter(|trial| trial.outcome == outcome).count()
}
