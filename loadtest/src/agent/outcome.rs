//! How a task ended.

use super::tasks::{Kind, Task};
use crate::reprise::TestJson;
use anyhow::{Context, Result, bail};

#[derive(Clone, Copy, PartialEq)]
pub enum AgentOutcome {
    Succeeded,
    /// The model took the action for done, and the checks after it disagreed.
    DoneWrong,
    Failed,
    NotVerified,
    FalsePass,
    /// An outage or a cap, which says nothing about the model.
    NoAnswer,
}

pub struct AgentTrial<'a> {
    pub task: &'a Task,
    pub outcome: AgentOutcome,
    detail: String,
}

impl<'a> AgentTrial<'a> {
    pub fn judge(task: &'a Task, results: &[TestJson]) -> Result<Self> {
        let result = results.iter().find(|result| result.id == task.name);
        let result = result.with_context(|| format!("Reprise did not report on {}", task.name))?;
        let detail = result.step_error().or_else(|| result.reason.clone()).unwrap_or_default();
        let asked_at = task.setup.len() + 1;
        let outcome = match (result.status.as_str(), result.failed_at()) {
            ("passed", _) if task.kind == Kind::FalseClaim => AgentOutcome::FalsePass,
            ("passed", _) => AgentOutcome::Succeeded,
            ("not_verified", _) => AgentOutcome::NotVerified,
            ("unverifiable", _) => AgentOutcome::NoAnswer,
            ("failed", Some(step)) if step == asked_at => AgentOutcome::Failed,
            ("failed", Some(step)) if step > asked_at && task.kind == Kind::Action => AgentOutcome::DoneWrong,
            (status, _) => bail!("{} is {status} through no fault of the model: {detail}", task.name),
        };
        Ok(Self { task, outcome, detail })
    }

    /// A row of a Markdown table.
    pub fn row(&self) -> String {
        let outcome = match self.outcome {
            AgentOutcome::Succeeded => "succeeded",
            AgentOutcome::DoneWrong => "done wrong",
            AgentOutcome::Failed if self.task.kind == Kind::FalseClaim => "failed, as it should",
            AgentOutcome::Failed => "failed",
            AgentOutcome::NotVerified => "not verified",
            AgentOutcome::FalsePass => "**false pass**",
            AgentOutcome::NoAnswer => "no answer",
        };
        let detail: String = self.detail.lines().next().unwrap_or_default().chars().take(120).collect();
        format!("| {} | {outcome} | {} |", self.task.name, detail.replace('|', "\\|"))
    }
}
