//! How a task ended.

use anyhow::{Context, Result, bail};

use super::tasks::{Kind, Task};
use crate::reprise::TestResult;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Succeeded,
    /// The model took the action for done, and the checks after it disagreed.
    DoneWrong,
    Failed,
    NotVerified,
    FalsePass,
    /// An outage or a cap, which says nothing about the model.
    NoAnswer,
}

pub struct Trial<'a> {
    pub task: &'a Task,
    pub outcome: Outcome,
    detail: String,
}

impl<'a> Trial<'a> {
    pub fn judge(task: &'a Task, results: &[TestResult]) -> Result<Self> {
        let result = results.iter().find(|result| result.id == task.name);
        let result = result.with_context(|| format!("Reprise did not report on {}", task.name))?;
        let detail = result.step_error().or_else(|| result.reason.clone()).unwrap_or_default();
        let asked_at = task.setup.len() + 1;
        let outcome = match (result.status.as_str(), result.failed_at()) {
            ("passed", _) if task.kind == Kind::FalseClaim => Outcome::FalsePass,
            ("passed", _) => Outcome::Succeeded,
            ("not_verified", _) => Outcome::NotVerified,
            ("unverifiable", _) => Outcome::NoAnswer,
            ("failed", Some(step)) if step == asked_at => Outcome::Failed,
            ("failed", Some(step)) if step > asked_at && task.kind == Kind::Action => Outcome::DoneWrong,
            (status, _) => bail!("{} is {status} through no fault of the model: {detail}", task.name),
        };
        Ok(Self { task, outcome, detail })
    }

    /// A row of a Markdown table.
    pub fn row(&self) -> String {
        let outcome = match self.outcome {
            Outcome::Succeeded => "succeeded",
            Outcome::DoneWrong => "done wrong",
            Outcome::Failed if self.task.kind == Kind::FalseClaim => "failed, as it should",
            Outcome::Failed => "failed",
            Outcome::NotVerified => "not verified",
            Outcome::FalsePass => "**false pass**",
            Outcome::NoAnswer => "no answer",
        };
        let detail: String = self.detail.lines().next().unwrap_or_default().chars().take(120).collect();
        format!("| {} | {outcome} | {} |", self.task.name, detail.replace('|', "\\|"))
    }
}
