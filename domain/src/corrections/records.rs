//! Marks, lessons and examples as the commands that list them show them.

use super::example::Example;
use super::{MarkKind, MarkOutcome, Receipt};
use reprise_language::ids::{RunId, TestId};
use reprise_language::lessons::Lesson;
use serde::Serialize;

/// A mark that was made on a run.
#[derive(Serialize)]
pub struct MarkRecord {
    #[serde(flatten)]
    pub receipt: Receipt,
    /// Whether a later mark on the same step has replaced this one.
    pub replaced: bool,
}

/// A lesson, with figures on how well it has worked.
#[derive(Serialize)]
pub struct LearnedLesson {
    pub test: TestId,
    #[serde(flatten)]
    pub lesson: Lesson,
    pub effect: String,
    /// The number of runs that have passed while using the lesson.
    pub passes: i64,
    /// The number of marks that have confirmed the lesson.
    pub confirmations: i64,
    pub superseded_by: Option<String>,
    /// Whether its test no longer has its step.
    pub has_lapsed: bool,
}

/// A marked step, judged again by the current rules.
#[derive(Serialize)]
pub struct JudgedExample {
    pub mark: String,
    pub run: RunId,
    pub test: TestId,
    pub step: u32,
    pub label: MarkKind,
    pub outcome: MarkOutcome,
    /// Whether the current rules agree with the label, or `None` if no rule can judge the step without a browser.
    pub agrees: Option<bool>,
    /// Whether the rules agreed when the mark was made.
    pub agreed_then: Option<bool>,
    pub rules_say: Option<String>,
}

/// How the current rules do on an example, compared with how the rules did when it was marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Right,
    StillWrong,
    NewlyWrong,
    NotJudged,
}

impl JudgedExample {
    pub fn new(receipt: Receipt, example: &Example) -> Self {
        let Receipt { id, run, test, step, outcome, .. } = receipt;
        let (agrees, rules_say) = example.judge().unzip();
        Self {
            mark: id,
            run,
            test,
            step,
            label: example.label,
            outcome,
            agrees,
            agreed_then: example.agreed_then,
            rules_say,
        }
    }

    pub fn agreement(&self) -> Agreement {
        match (self.agrees, self.agreed_then) {
            (Some(true), _) => Agreement::Right,
            (Some(false), Some(true)) => Agreement::NewlyWrong,
            (Some(false), _) => Agreement::StillWrong,
            (None, _) => Agreement::NotJudged,
        }
    }
}
